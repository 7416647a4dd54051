"""Every submission in some files, folders and zips."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.sources import SCAN_SUFFIXES, File, read_files
from exgen.files.tables import Table, tables_in
from exgen.grading.scans.reader import ScanReader
from exgen.grading.submissions import canvas, moodle, responses
from exgen.grading.submissions.answers_file import AnswersReader, is_answers_file
from exgen.grading.submissions.lms import Pools
from exgen.grading.submissions.receipts import with_receipts
from exgen.grading.submissions.submission import Submission, Uploader
from exgen.grading.submissions.uploads import is_cover_note, upload_of, with_accounts
from exgen.grading.submissions.withdrawn import OtherIssues
from exgen.model.manifest import Manifest
from exgen.model.students import Student
from exgen.people.worksheet import Worksheet, worksheets_in

_DATE = re.compile(r"20\d\d([01]\d[0-3]\d)?")


def read_submissions(
    paths: Sequence[Path],
    manifest: Manifest,
    issues: OtherIssues,
    warn: Warn,
    gradebook: Table | None = None,
    scans: ScanReader | None = None,
) -> list[Submission]:
    skipped: list[str] = []

    def note(text: str) -> None:
        skipped.append(text)
        warn(text)

    worksheets: list[tuple[str, Worksheet]] = []
    submissions = list(_submissions(paths, manifest, issues, worksheets, scans, note))
    if any(not submission.fault for submission in submissions):
        timed = with_receipts(submissions, worksheets)
        return list(with_accounts(timed, (sheet for _, sheet in worksheets), gradebook))
    if submissions:
        first = submissions[0]
        raise ExgenError(f"no file can be marked. For one, {first.place}: {first.fault}.")
    if worksheets:
        raise ExgenError(
            f"{worksheets[0][0]}: a Moodle worksheet holds times, and no answers. Give the zip "
            "from 'Download all submissions' too."
        )
    labels = manifest.labels()
    raise ExgenError(
        f"{', '.join(map(str, paths))}: no answers were found. A table needs a header with student "
        f"(or email, or sheet) and {labels[0]} to {labels[-1]}, as in responses-template.csv, then "
        "a row for each student. From a quiz, give Moodle's Responses report or Canvas's Student "
        "Analysis." + "".join(f"\n{text}" for text in skipped[:3])
    )


def _submissions(
    paths: Sequence[Path],
    manifest: Manifest,
    issues: OtherIssues,
    worksheets: list[tuple[str, Worksheet]],
    scans: ScanReader | None,
    warn: Warn,
) -> Iterator[Submission]:
    """`worksheets` receives those that are among the files."""
    reader, pools = AnswersReader(manifest, issues, warn), Pools(manifest, issues)
    drop_boxes: set[str] = set()
    attached: set[Uploader | None] = set()  # those who handed in a file
    others: list[tuple[File, str, Uploader]] = []
    for file in read_files(paths):
        box, uploader = upload_of(file.name)
        attached.update([] if is_cover_note(file.name) else [uploader])
        if is_answers_file(file):
            drop_boxes.update([box] if uploader else [])
            yield replace(reader.read(file, uploader), source=file.name)
        elif scans and _is_scan(file, uploader, paths):
            try:
                scans.add(file)
            except ExgenError as error:
                # A stray picture in a folder of answers must not stop the class.
                if Path(file.name) in paths:
                    raise
                warn(f"Skipped {error}")
        elif uploader:
            others.append((file, box, uploader))
        else:
            notes: list[str] = []
            rows = list(_in_tables(file, manifest, pools, notes.append))
            found = [] if rows else [(file.name, sheet) for sheet in worksheets_in(file, warn)]
            worksheets += found
            for note in () if found else notes:
                warn(note)
            yield from rows
    yield from scans.submissions(warn) if scans else ()
    for file, box, uploader in others:
        if uploader in attached and is_cover_note(file.name):
            continue
        # Beside answers files, a student's spreadsheet must not speak for the class, or stop it.
        if box in drop_boxes:
            fault = "it is not an answers file saved by a sheet"
            yield Submission(file.name, Student(""), {}, uploader=uploader, fault=fault)
        else:
            for submission in _in_tables(file, manifest, pools, warn):
                yield replace(submission, uploader=uploader)


def _is_scan(file: File, uploader: Uploader | None, given: Sequence[Path]) -> bool:
    """Not a student's upload, though a camera's IMG_20270312_101500_1.jpg is named like one."""
    if file.suffix not in SCAN_SUFFIXES:
        return False
    return not uploader or Path(file.name) in given or bool(_DATE.fullmatch(uploader.number))


def _in_tables(file: File, manifest: Manifest, pools: Pools, warn: Warn) -> Iterator[Submission]:
    labels = manifest.labels()

    def is_header(cells: Sequence[str]) -> bool:
        reports = (lms.is_header(cells) for lms in (moodle, canvas))
        return responses.is_header(cells, labels) or any(reports)

    for table in tables_in(file, is_header, warn):
        if canvas.recognises(table):
            rows = canvas.read_report(table, pools, warn)
        elif moodle.recognises(table):
            rows = moodle.read_report(table, pools, warn)
        else:
            rows = responses.read_responses(table, labels, pools.decimal_mark, warn)
        yield from (replace(row, source=file.name, table=table.source) for row in rows)
