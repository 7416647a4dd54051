"""What `grade` says on the terminal."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

import click

from exgen.cli.terminal import printable, table
from exgen.files.spreadsheet import points_text
from exgen.grading.grades import Change, Grades, total
from graders import Outcome

_MOST_ROWS = 15
_WIDEST_REASON = 100


def summarize(grades: Grades) -> None:
    _outcomes(grades)
    _totals(grades)
    _lms_differences(grades)
    if grades.regraded:
        _changes(grades)
    click.echo()
    if waiting := sum(result.status == "review" for result in grades.students):
        click.secho(
            f"Awaiting review: {waiting}. Run `exgen review`, or give each row a reading, points "
            f"or ok in {grades.folder / 'review.csv'}, then grade again.",
            bold=True,
        )
    if book := grades.gradebook:
        click.echo(
            f"Gradebook{' of SIMULATED marks' * grades.trial}: "
            f"{book.filled} of {len(grades.students)} students under "
            f"'{printable(book.column)}', out of {points_text(book.out_of)}."
        )
    click.echo(f"Wrote {grades.folder}")


def _outcomes(grades: Grades) -> None:
    parts = (p for result in grades.students if result.state == "submitted" for p in result.parts)
    counts = Counter((part.label, part.mark.outcome) for part in parts)
    outcomes = [outcome for outcome in Outcome if any(outcome is seen for _, seen in counts)]
    rows = [
        [label, *(str(counts[label, outcome]) for outcome in outcomes)]
        for label in grades.manifest.labels()
    ]
    table(["part", *outcomes], rows)


def _totals(grades: Grades) -> None:
    statuses = Counter(result.status for result in grades.students)
    tally = [f"{status}: {count}" for status, count in statuses.items()] or ["found: 0"]
    tally += [f"rows not marked: {len(grades.unmatched)}"] if grades.unmatched else []
    click.echo(f"\nStudents {', '.join(tally)}")
    sure = (result.points for result in grades.students if not result.in_doubt)
    if totals := [points for points in sure if points is not None]:
        mean, most = float(total(totals) / len(totals)), grades.students[0].max_points
        click.echo(f"Mean: {mean:.2f} out of {points_text(most)}")


def _lms_differences(grades: Grades) -> None:
    rows = [
        [*result.student[:2], _points(result.lms_points), _points(result.points)]
        for result in grades.students
        if result.differs_from_lms
    ]
    if rows:
        click.echo(f"\nMarks that differ from the LMS's (its highest attempt): {len(rows)}")
        _some_rows(["student", "name", "LMS", "exgen"], rows, "lms-differences.csv")


def _changes(grades: Grades) -> None:
    if not grades.changes:
        click.echo(
            "\nNo marks moved since the last run. "
            "(New points, policy or keys count only after `exgen build`.)"
        )
        return
    # Bad news first, since only so many rows are shown.
    order = ["no longer marked", "down", "up", "newly marked", "same share"]
    changes = sorted(grades.changes, key=lambda change: order.index(_direction(change)))
    counts = Counter(map(_direction, changes))
    tally = ", ".join(f"{direction}: {count}" for direction, count in counts.items())
    click.secho(f"\nMarks that moved since the last run ({tally})", bold=True)
    rows = [
        [
            change.student.id,
            _out_of(change.before, change.max_before),
            _out_of(change.after, change.max_after),
            textwrap.shorten("; ".join(change.reasons), _WIDEST_REASON, placeholder=" ..."),
        ]
        for change in changes
    ]
    _some_rows(["student", "before", "after", "why"], rows, "changes.csv")
    if any(change.reversible for change in changes):
        click.echo("To keep the earlier totals, grade again with --never-lower.")


def _direction(change: Change) -> str:
    if change.before is None or change.after is None:
        return "no longer marked" if change.after is None else "newly marked"
    rise = change.after / change.max_after - change.before / change.max_before
    return "up" if rise > 0 else "down" if rise else "same share"


def _some_rows(header: Sequence[str], rows: Sequence[Sequence[str]], file: str) -> None:
    table(header, rows[:_MOST_ROWS])
    if len(rows) > _MOST_ROWS:
        click.echo(f"... and {len(rows) - _MOST_ROWS} more in {file}")


def _points(points: Fraction | None) -> str:
    return "-" if points is None else points_text(points, 2)


def _out_of(points: Fraction | None, most: Fraction) -> str:
    return "-" if points is None else f"{_points(points)}/{_points(most)}"
