"""`grade`, `review` and `simulate`."""

import signal
from pathlib import Path
from typing import Any

import click

import exgen
from exgen.cli.options import PATH
from exgen.cli.terminal import note, progress
from exgen.garbage import A_CLASS, seldom_collected


@click.command()
@click.argument("build", type=PATH, metavar="DIR")
@click.argument("responses", type=PATH, nargs=-1, required=True)
@click.option("--out", type=PATH, help="The folder to write. Default: DIR/graded.")
@click.option(
    "--attempt",
    type=click.Choice(["best", "first", "last"]),
    help="Which of several attempts counts. Default: the best in a quiz, otherwise the last.",
)
@click.option(
    "--extensions", type=PATH, help="A table of student and deadline. Later runs remember it."
)
@click.option(
    "--mark-anyway",
    is_flag=True,
    help="Go on, though the answers seem made up, or another assignment's.",
)
@click.option("--gradebook", type=PATH, help="Your LMS's gradebook download, to fill in.")
@click.option("--column", metavar="HEADING", help="Its column. Default: the assignment's title.")
@click.option("--out-of", type=float, metavar="POINTS", help="That column's maximum, if unstated.")
@click.option(
    "--never-lower/--allow-lower",
    default=None,
    help="Whether grading again may lower a total. Later runs remember this.",
)
@click.option("--as-built", is_flag=True, help="Ignore edits to the assignment since its build.")
@click.option(
    "--allow-missing", is_flag=True, help="Go on without answers that were marked before."
)
@click.option("--pdf", is_flag=True, help="Write the feedback as PDF too.")
@seldom_collected(A_CLASS)  # its imports too
def grade(build: Path, responses: tuple[Path, ...], **options: Any) -> None:
    """Mark RESPONSES (files, folders or zips) against the build in DIR.

    For sheets withdrawn by --reissue, give DIR/manifest-1.json in place of DIR.

    After changing points, policy or a key, run `exgen build` again first.
    """
    with progress("Grading") as report:
        grades = exgen.grade(build, *responses, progress=report, **options)
    _tell(grades)


@click.command()
@click.argument("build", type=PATH, metavar="DIR")
@click.argument("responses", type=PATH, nargs=-1)
@click.option("--graded", type=PATH, help="The folder that was graded into. Default: DIR/graded.")
@click.option(
    "--points", type=PATH, multiple=True, help="A table of points to take in, such as Gradescope's."
)
@click.option(
    "--merge", type=PATH, multiple=True, help="An assistant's copy of the folder to take in."
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any that is free.")
@click.option("--open/--no-open", default=True, help="Whether to open the page in a browser.")
@click.option(
    "--page/--no-page", default=True, help="With no page, just write the scores and feedback."
)
def review(build: Path, responses: tuple[Path, ...], **options: Any) -> None:
    """Settle in a browser what needs a person, after grading DIR.

    Each decision is saved at once. Ctrl-C ends it, and writes the scores and feedback.

    RESPONSES are needed only if they have moved since they were graded.
    """

    def ready(address: str) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        click.echo(
            f"Review at {address}\nCtrl-C ends it, and writes the scores and feedback. If it ends "
            "any other way, run this command again with --no-page."
        )

    _tell(exgen.review(build, *responses, ready=ready, warn=note, **options))


def _tell(grades: "exgen.Grades") -> None:
    from exgen.cli.summary import summarize

    summarize(grades)
    for text in grades.notes:
        note(text)
    if grades.trial:  # last, where no note can bury it
        click.secho("SIMULATED: none of these marks is real.", bold=True, reverse=True)


@click.command()
@click.argument("build", type=PATH, metavar="DIR")
def simulate(build: Path) -> None:
    """Make up answers to the build in DIR, to try `grade` on."""
    click.echo(f"Wrote {exgen.simulate(build)}")
