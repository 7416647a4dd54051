"""`gradebook.csv`: the instructor's export, filled in for importing again.

An LMS may take an empty cell as an order to erase, and an export may be older than the grades that
it now holds. So a student with nothing final to pass on gets no row at all.
"""

from collections import Counter
from fractions import Fraction

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.spreadsheet import csv_bytes, points_text
from exgen.files.tables import Row, Table
from exgen.grading.grades import Gradebook, Marked, StudentResult
from exgen.grading.reports.gradebook_download import Export, read_score
from exgen.model.students import Student
from exgen.people.directory import AmbiguousError, Directory
from exgen.people.sameness import names_clash, same_email
from exgen.phrases import some

FILE_NAME = "gradebook.csv"

_UNCLEAR = "Left out, as it is unclear who it is"
_EXEMPT = ("EX", "N/A", "EXCLUDED", "EXEMPT")


def fill(
    marked: Marked, table: Table, column: str | None, out_of: Fraction | None, warn: Warn
) -> tuple[bytes, Gradebook]:
    """The file, and what is in it. `warn` hears of everybody who was left out."""
    export, assignment = Export.of(table), marked.manifest.settings.title
    wanted = column or assignment
    at = export.find(wanted)
    title = wanted if at is None else table.header[at]
    rows = list(export.students())
    existing = {row.line: "" if at is None else row.cells[at] for row in rows}
    scale = _scale(Fraction(marked.manifest.points), export, at, out_of, existing, warn)
    lists: dict[str, list[str]] = {}
    lines = export.top(at, title, points_text(scale))
    header_rows = len(lines)
    for row, result in _matched(marked, export, rows, lists, warn):
        old = existing[row.line]
        if why := _withheld(result, old):
            lists.setdefault(f"Left as it is in the LMS, {why}", []).append(result.student.id)
            continue
        points = (result.points or 0) / result.max_points * scale
        lines.append(scored(export, row, at, points, result.student, lists))
    if at is None:
        others = f" If it is one of {some(export.others())}, give that with --column."
        warn(
            f"{FILE_NAME}: No column fits '{wanted}', so one is added. "
            f"Its maximum in the LMS must be {points_text(scale)}." + others * bool(export.others())
        )
    elif export.is_activity(at, assignment):
        warn(
            f"{FILE_NAME}: '{title}' is the column of a Moodle activity. Grades imported there "
            "become overrides, so later attempts and regrades no longer reach it. For a column of "
            f'its own, grade again with --column "{assignment} regraded".'
        )
    for advice in export.advice():
        warn(f"{FILE_NAME}: {advice}")
    for what, names in lists.items():
        warn(f"{FILE_NAME}: {what} ({len(names)}): {some(names)}.")
    return csv_bytes(lines[0], lines[1:]), Gradebook(title, scale, len(lines) - header_rows)


def scored(
    export: Export,
    row: Row,
    at: int | None,
    points: Fraction,
    student: Student,
    lists: dict[str, list[str]],
) -> list[str]:
    """A student's line. `lists` hears of a grade that it would change."""
    score, before = points_text(points, export.places), read_score(row.at(at))
    if before is not None and abs(before - Fraction(score)) > Fraction(1, 200):
        moved = f"{student.id} ({points_text(before)} to {score})"
        direction = "Lowers" if Fraction(score) < before else "Raises"
        lists.setdefault(f"{direction} a grade that the export has", []).append(moved)
    return export.line(row, at, score)


def _scale(
    own: Fraction,
    export: Export,
    at: int | None,
    asked: Fraction | None,
    cells: dict[int, str],
    warn: Warn,
) -> Fraction:
    """What full marks are worth in the column, which must be one of points."""
    if at is None:
        return asked or own
    source, title = export.table.source, export.table.header[at]
    stated = export.out_of(at)
    if stated and asked and stated != asked:
        raise ExgenError(
            f"{source}: '{title}' is out of {points_text(stated)}. Leave --out-of out, or change "
            "the points in the LMS and export again."
        )
    for line, cell in cells.items():
        score = read_score(cell)
        place = f"{source}, {export.table.unit} {line}: '{title}' holds '{cell:.20}'"
        if score is None and cell.upper() not in _EXEMPT and not export.ungraded.fullmatch(cell):
            raise ExgenError(f"{place}, not points. Choose a column of points with --column.")
        if score is not None and not (stated or asked) and round(score, 2) > round(own, 2):
            raise ExgenError(
                f"{place}, but this assignment has only {points_text(own)} points. "
                "Give the column's maximum with --out-of."
            )
    if not (stated or asked):
        warn(
            f"{FILE_NAME}: The export does not say what '{title}' is out of. If its maximum in "
            f"the LMS is not {points_text(own)}, give it with --out-of."
        )
    return stated or asked or own


def _matched(
    marked: Marked, export: Export, rows: list[Row], lists: dict[str, list[str]], warn: Warn
) -> list[tuple[Row, StudentResult]]:
    """The rows that fit exactly one student, who fits no other row."""
    results = {result.student: result for result in marked.students}
    people = [export.identity.student(row) for row in rows]
    canvas_ids = list(map(export.identity.canvas_id, rows))
    typed_ids = Counter(p.id for p, own in zip(people, canvas_ids, strict=True) if p.id != own)
    directory = Directory(results, typed_ids, warn)
    by_canvas_id = {r.canvas_id: r.student for r in marked.students if r.canvas_id}
    roster = set(marked.manifest.students)
    by_id = {student.id.casefold(): student for student in results if not student.id.isdecimal()}
    found: list[tuple[Row, Student]] = []
    for row, who, canvas_id in zip(rows, people, canvas_ids, strict=True):
        shown = who.id or who.email or who.name
        try:
            student = by_canvas_id.get(canvas_id) or directory.find(who, canvas_id=canvas_id)
            student = student or by_id.get(export.identity.login(row).casefold())
            if student:
                _check_same(who, canvas_id, results[student], student in roster)
        except AmbiguousError as error:
            lists.setdefault(_UNCLEAR, []).append(f"{shown}: {error}")
            continue
        if student:
            found.append((row, student))
        else:
            lists.setdefault("In the export, but not in this class", []).append(shown)
    if not found and _UNCLEAR not in lists:
        raise ExgenError(
            f"{export.table.source}: none of its students is in this class. Export the gradebook "
            "of this course, with the id or email address that the roster has."
        )
    counts = Counter(student for _, student in found)
    for student, result in results.items():
        if counts[student]:  # The LMS may import by an id that a stranger's row has too.
            counts[student] = max(counts[student], typed_ids[student.id])
        if counts[student] > 1:
            lists.setdefault("Left out, as several rows fit them", []).append(student.id)
        elif not counts[student] and result.points is not None:
            lists.setdefault("Marked, but not in the export", []).append(student.id)
    return [(row, results[student]) for row, student in found if counts[student] == 1]


def _check_same(who: Student, canvas_id: str, result: StudentResult, listed: bool) -> None:
    """Without a roster, nothing has checked the id that a student typed."""
    student = result.student
    if canvas_id and result.canvas_id:
        if canvas_id != result.canvas_id:
            raise AmbiguousError(f"{student.id} took the quiz with another Canvas id")
    elif not (listed or same_email(who, student)) and names_clash(who.name, student.name):
        raise AmbiguousError(f"the answers with this id are those of {student.name}")


def _withheld(result: StudentResult, existing: str) -> str:
    if result.state != "submitted" and result.awarded is None:
        return "as these files have no finished work of theirs"
    if existing.upper() in _EXEMPT:
        return "as they are excused there"
    return "until their review is done" if result.status == "review" else ""
