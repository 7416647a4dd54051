"""Read a class list: a plain roster, or an export from Moodle or Canvas."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from exgen.errors import ExgenError
from exgen.students import Student
from exgen.submissions.tables import Table, find_column, heading, read_tables

MAX_STUDENTS = 50_000

# Each list is in order of preference.
ID_HEADINGS = (
    "SIS User ID",
    "student id",
    "student id number",
    "student number",
    "student no",
    "id number",
    "matriculation number",
    "OrgDefinedId",
    "sid",
    "id",
    "user id",
    "username",
    "netid",
    "login",
    "student",
)
EMAIL_HEADINGS = ("email", "email address", "student email", "mail")
_NAME_HEADINGS = ("name", "full name", "student name", "student")
_FIRST_NAME_HEADINGS = ("first name", "given name", "given names", "forename", "first")
_LAST_NAME_HEADINGS = ("last name", "surname", "family name", "last")

_EMAIL = re.compile(r"(?<![^\s<>:,;])[^\s<>:,;@]+@[^\s<>,;@]+")
_GAPS = re.compile(r"[\s\x00-\x1f]+")
_NO_ID = re.compile(r"\W*|#?N/A|#[A-Z/0]+[!?]", re.IGNORECASE)
_ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
# The two ways to make a spreadsheet keep leading zeros: ="00417" and '00417.
_PROTECTED_ID = re.compile(r"=\"(.*)\"|'(\d+)")


def read_roster(path: Path, warn: Callable[[str], None]) -> list[Student]:
    """Read the students in the order listed. An email address stands in for a missing id."""
    students: list[Student] = []
    places: dict[tuple[str, str], str] = {}
    for table in read_tables([path], _is_header, warn):
        for place, listed in _listed(table, warn):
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
            "(such as id,name,email), then a row for each student."
        )
    return students


def _is_header(cells: Sequence[str]) -> bool:
    # A row with an address in it is a student, or the instructor's details above the header.
    return find_column(cells, *ID_HEADINGS, *EMAIL_HEADINGS) is not None and not any(
        map(_EMAIL.fullmatch, cells)
    )


def _listed(table: Table, warn: Callable[[str], None]) -> Iterator[tuple[str, Student]]:
    """Yield each student's place and details, as they are written."""
    header = table.header
    id_column = find_column(header, *ID_HEADINGS)
    name_column = find_column(header, *_NAME_HEADINGS)
    login_column = find_column(header, "SIS Login ID")
    from_canvas = login_column is not None
    columns = (
        id_column,
        None if name_column == id_column else name_column,
        find_column(header, *_FIRST_NAME_HEADINGS),
        find_column(header, *_LAST_NAME_HEADINGS),
        find_column(header, *EMAIL_HEADINGS),
        login_column,
        find_column(header, "ID") if from_canvas else None,
    )
    for row in table.rows:
        student_id, name, first, last, email, login, canvas_id = (
            "" if column is None else row.cells[column] for column in columns
        )
        if from_canvas and name.count(",") == 1:
            last, first = name.split(",")
        name = _GAPS.sub(" ", _full_name(name, first, last)).strip()
        if from_canvas:
            if _is_canvas_extra(name, student_id, canvas_id):
                continue
            student_id = student_id or canvas_id
            email = email or (login if "@" in login else "")
        if " " in student_id and not (name or email) and name_column not in (None, id_column):
            # Words alone on a row are a footnote or a misplaced name, not an id.
            student_id, name = "", student_id
        if student_id or name or email:
            yield table.place(row), Student(student_id, name, email)
        else:
            warn(f"{table.place(row)}: skipped, as it has no id, name or email.")


def _full_name(name: str, first: str, last: str) -> str:
    if first and last:
        return f"{first} {last}"
    # Beside a column for one half of the name, `Name` may hold the other half.
    return name if first + last in name else f"{first} {name} {last}"


def _is_canvas_extra(name: str, student_id: str, canvas_id: str) -> bool:
    """Recognise the rows of settings, and the test student, who has no id outside Canvas."""
    if canvas_id:
        return name == "Test Student" and student_id in ("", canvas_id)
    return not student_id and heading(name) in ("", "pointspossible", "manualposting")


def _checked(place: str, listed: Student, warn: Callable[[str], None]) -> Student:
    address = _EMAIL.search(listed.email)
    email = address[0] if address else ""
    student_id = listed.id
    if protected := _PROTECTED_ID.fullmatch(student_id):
        student_id = protected[1] or protected[2] or ""
    if _NO_ID.fullmatch(student_id):
        student_id = email
    if not student_id:
        raise ExgenError(
            f"{place}: '{listed.name or listed.email or listed.id}' has no id or email address. "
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
    return Student(student_id, listed.name, email)
