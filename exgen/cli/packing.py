"""`pack`."""

from pathlib import Path
from typing import Any

import click

import exgen
from exgen.cli.options import PATH
from exgen.cli.terminal import note, progress
from exgen.phrases import counted

_ZIP = "Upload it with “Upload multiple feedback files in a zip”."
_NEXT = {
    "moodle-sheets.zip": _ZIP,
    "moodle-grades.csv": "Upload this first, with “Upload grading worksheet”.",
    "moodle-feedback.zip": _ZIP,
    "canvas-feedback.zip": "Upload it once, with “Re-Upload Submissions”.",
    "class.html": "Post it for the class to download. It opens only with a student's details.",
    "mail-sheets.csv": "Give it to your mail merge.",
    "mail-feedback.csv": "Give it to your mail merge.",
}


@click.command()
@click.argument("build", type=PATH, metavar="DIR")
@click.argument("what", type=click.Choice(["sheets", "feedback"]))
@click.option(
    "--for",
    "for_",
    required=True,
    type=click.Choice(["moodle", "canvas", "page", "mail"]),
    help="`page` is one page of sheets for any LMS. `canvas` takes only feedback.",
)
@click.option(
    "--from", "from_", type=PATH, help="Moodle's grading worksheet, or Canvas's submissions zip."
)
@click.option("--now", is_flag=True, help="Pack feedback though work may still arrive.")
@click.option("--graded", type=PATH, help="The folder that grade wrote. Default: DIR/graded.")
def pack(build: Path, what: str, **options: Any) -> None:
    """Pack each student's own sheet or feedback from the build in DIR, for one upload."""
    with progress("Packing") as report:
        packed = exgen.pack(build, what, progress=report, **options)
    click.echo(f"Packed {what} for {counted(len(packed.students), 'student')}.")
    for file in packed.files:
        if file.parent == packed.folder:
            click.echo(f"{file}\n  {_NEXT.get(file.name, 'Who is left out, and why.')}")
    for text in packed.notes:
        note(text)
