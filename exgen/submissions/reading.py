"""Every submission in some files, folders and zips."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from exgen.errors import ExgenError
from exgen.manifest import Manifest
from exgen.submissions import responses
from exgen.submissions.files import read_files
from exgen.submissions.submission import Submission
from exgen.submissions.tables import tables_in


def read_submissions(
    paths: Sequence[Path], manifest: Manifest, warn: Callable[[str], None]
) -> list[Submission]:
    labels = manifest.labels()
    submissions: list[Submission] = []
    for file in read_files(paths):
        for table in tables_in(file, partial(responses.is_header, labels=labels), warn):
            submissions += responses.read_responses(table, labels, warn)
    if not submissions:
        raise ExgenError(
            f"{', '.join(map(str, paths))}: no answers were found. A file needs a header with "
            f"student (or email, or sheet) and {labels[0]} to {labels[-1]}, as in "
            "responses-template.csv, then a row for each student."
        )
    return submissions
