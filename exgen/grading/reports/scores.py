"""`scores.csv`, `marks.csv`, `changes.csv` and `lms-differences.csv`."""

from collections.abc import Iterator
from fractions import Fraction

from exgen.files.spreadsheet import csv_bytes, points_text
from exgen.grading.grades import Grades, StudentResult


def optional_points(points: Fraction | None) -> str:
    return "" if points is None else points_text(points)


def files(grades: Grades) -> Iterator[tuple[str, bytes]]:
    timed = grades.manifest.settings.deadline is not None
    scores = (
        (
            r.student.id,
            r.student.name,
            optional_points(r.points),
            points_text(r.max_points),
            r.status,
            *(_lateness(r) if timed else ()),
        )
        for r in grades.students
    )
    late = ("days_late", "late_penalty") if timed else ()
    yield (
        "scores.csv",
        csv_bytes(("student", "name", "points", "max_points", "status", *late), scores),
    )
    marks = (
        (
            result.student.id,
            part.label,
            part.response,
            part.mark.outcome,
            " ".join(part.mark.mistakes),
            points_text(part.points),
            (part.doubts and part.doubt) or part.mark.note,
            part.reading,
        )
        for result in grades.students
        for part in result.parts
    )
    header = ("student", "part", "response", "outcome", "mistake", "points", "note", "reading")
    yield "marks.csv", csv_bytes(header, marks)
    yield "changes.csv", _changes(grades)
    differences = [
        (*r.student[:2], *map(optional_points, (r.lms_points, r.points, r.max_points)))
        for r in grades.students
        if r.differs_from_lms
    ]
    if differences:
        columns = ("student", "name", "lms_points", "points", "max_points")
        yield "lms-differences.csv", csv_bytes(columns, differences)


def _lateness(result: StudentResult) -> tuple[str, str]:
    if result.state != "submitted":
        return "", ""
    unsettled = result.late.doubts and not result.late.days
    return "" if unsettled else str(result.late.days), points_text(result.penalty)


def _changes(grades: Grades) -> bytes:
    rows = (
        (
            change.student.id,
            change.student.name,
            optional_points(change.before),
            points_text(change.max_before),
            optional_points(change.after),
            points_text(change.max_after),
            "; ".join(change.reasons),
        )
        for change in grades.changes
    )
    header = ("student", "name", "before", "max_before", "after", "max_after", "reason")
    return csv_bytes(header, rows)
