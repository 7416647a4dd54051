"""`grade` and `simulate`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import exgen
from exgen.cli.terminal import note, progress, table

if TYPE_CHECKING:
    from exgen.results.model import Grades

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("build", type=_PATH, metavar="DIR")
@click.argument("responses", type=_PATH, nargs=-1, required=True)
@click.option("--out", type=_PATH, help="The folder to write. Default: DIR/graded.")
@click.option(
    "--attempt",
    type=click.Choice(["best", "first", "last"]),
    default="best",
    show_default=True,
    help="Which of several attempts in an LMS counts.",
)
def grade(build: Path, responses: tuple[Path, ...], **options: Any) -> None:
    """Mark RESPONSES (files, folders or zips) against the build in DIR."""
    with progress("Grading"):
        grades = exgen.grade(build, *responses, **options)
    _summarize(grades)
    for text in grades.notes:
        note(text)


@click.command()
@click.argument("build", type=_PATH, metavar="DIR")
def simulate(build: Path) -> None:
    """Make up answers to the build in DIR, to try `grade` on."""
    click.echo(f"Wrote {exgen.simulate(build)}")


def _summarize(grades: "Grades") -> None:
    from graders import Outcome

    parts = [p for result in grades.students if result.state == "submitted" for p in result.parts]
    counts = Counter((part.label, part.mark.outcome) for part in parts)
    outcomes = [outcome for outcome in Outcome if any(outcome is seen for _, seen in counts)]
    rows = [
        [label, *(str(counts[label, outcome]) for outcome in outcomes)]
        for label in grades.manifest.labels()
    ]
    table(["part", *outcomes], rows)
    statuses = Counter(result.status for result in grades.students)
    tally = [f"{status}: {count}" for status, count in statuses.items()]
    tally += [f"rows not marked: {len(grades.unmatched)}"] if grades.unmatched else []
    click.echo(f"\nStudents {', '.join(tally) or 'found: 0'}")
    if totals := [points for result in grades.students if (points := result.points) is not None]:
        mean, most = float(sum(totals) / len(totals)), float(grades.students[0].max_points)
        click.echo(f"Mean: {mean:.2f} out of {most:g}")
    click.echo(f"Wrote {grades.folder}")
