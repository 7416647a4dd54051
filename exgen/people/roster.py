"""Read a class list: a plain roster, or an export from an LMS."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.cells import HeaderTest
from exgen.files.sources import read_files
from exgen.files.tables import Table, find_column, tables_in
from exgen.model.students import Student, loosely
from exgen.people.columns import EMAIL, Identity, NamedColumns
from exgen.people.worksheet import worksheets_in

MAX_STUDENTS = 50_000

_ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)


def read_roster(path: Path, warn: Warn, named: NamedColumns | None = None) -> list[Student]:
    """Read the students in the order listed. An email address stands in for a missing id."""
    students: list[Student] = []
    places: dict[tuple[str, str], str] = {}
    given = [text for headings in (named or {}).values() for text in headings]

    def is_header(cells: Sequence[str]) -> bool:
        return is_roster_header(cells) or find_column(cells, *given) is not None

    for table in class_lists(path, warn, is_header):
        for place, listed in _listed(table, Identity.of(table, named), warn):
            student = _checked(place, listed, warn)
            for kind, value in (("id", student.id), ("email", student.email.casefold())):
                if value and (kind, value) in places:
                    first = places[kind, value].removeprefix(f"{table.source}, ")
                    raise ExgenError(
                        f"{place}: duplicate student: the {kind} '{value}' is also on {first}. "
                        "Remove one of the two, or correct it."
                    )
                places[kind, value] = place
            students.append(student)
            if len(students) > MAX_STUDENTS:
                raise ExgenError(
                    f"{path}: it lists more than the limit of {MAX_STUDENTS:,} students. "
                    "Split the class between assignments."
                )
    if not students:
        raise ExgenError(
            f"{path}: no students were found. A roster needs a header with 'id' or 'email' "
            "(such as id,name,email), then a row for each student. For other headings, give the "
            'assignment a line such as roster_columns = { id = "Numer albumu" }.'
        )
    return _without_shared_ids(students)


def _without_shared_ids(students: list[Student]) -> list[Student]:
    """A second id serves only if it is nobody else's."""
    holders = Counter(text for s in students for text in {loosely(i) for i in (s.id, *s.other_ids)})
    return [
        s._replace(other_ids=tuple(text for text in s.other_ids if holders[loosely(text)] == 1))
        for s in students
    ]


def is_roster_header(cells: Sequence[str]) -> bool:
    # A row with an address in it is a student, or the instructor's details above the header.
    return Identity(cells).present and not any(map(EMAIL.fullmatch, cells))


def class_lists(
    path: Path, warn: Warn, is_header: HeaderTest = is_roster_header
) -> Iterator[Table]:
    """The tables with a row for each student. A worksheet's headings may be in any language."""
    for file in read_files([path]):
        notes: list[str] = []
        tables = list(tables_in(file, is_header, notes.append))
        if not tables and (worksheets := list(worksheets_in(file, warn))):
            tables, notes = [worksheet.table for worksheet in worksheets], []
        for note in notes:
            warn(note)
        yield from tables


def _listed(table: Table, identity: Identity, warn: Warn) -> Iterator[tuple[str, Student]]:
    """Yield each student's place and details, as they are written."""
    for row in table.rows:
        if identity.is_canvas_extra(row):
            continue
        student = identity.student(row)
        if " " in student.id and not any(student[1:]) and identity.name_column is not None:
            # Words alone on a row are a footnote or a misplaced name, not an id.
            student = Student("", student.id)
        if any(student):
            yield table.place(row), student._replace(other_ids=tuple(identity.other_ids(row)))
        else:
            warn(f"{table.place(row)}: skipped, as it has no id, name or email.")


def _checked(place: str, listed: Student, warn: Warn) -> Student:
    email = listed.email if EMAIL.fullmatch(listed.email) else ""
    student_id = listed.id or email
    if not student_id:
        raise ExgenError(
            f"{place}: '{listed.name or listed.email}' has no id or email address. "
            "Add one, or remove the row."
        )
    if _ROUNDED_ID.fullmatch(student_id):
        raise ExgenError(
            f"{place}: a spreadsheet has rounded an id to {student_id}. "
            "Download the roster again, or format its id column as text."
        )
    if re.search(r"[,;\t\n]", student_id):
        raise ExgenError(
            f"{place}: the id {student_id!r} looks like several cells run together. "
            "Give each its own column and heading, with the same separator on every line."
        )
    if listed.email and not email:
        warn(f"{place}: '{listed.email}' is not an email address, so it was left out.")
    others = (text for text in dict.fromkeys(listed.other_ids) if text not in (student_id, email))
    return Student(student_id, listed.name, email, other_ids=tuple(others))
