"""The columns that say who a row is about, in rosters, responses and gradebooks alike."""

import re
from collections.abc import Sequence
from functools import cache

from exgen.files.spreadsheet import as_typed
from exgen.files.tables import Row, find_column, heading
from exgen.model.students import Student

# Each list is in order of preference.
_ID_HEADINGS = (
    "SIS User ID",
    "SIS ID",
    "student id",
    "student id number",
    "student number",
    "student no",
    "id number",
    "ID-Nummer",
    "numéro d'identification",
    "número de ID",
    "número de identificação",
    "codice identificativo",
    "Matrikelnummer",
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
_EMAIL_HEADINGS = (
    *("email", "email address", "student email", "mail", "E-Mail-Adresse", "e-mailadres"),
    *("adresse de courriel", "adresse e-mail", "dirección de correo", "indirizzo email"),
    *("dirección de correo electrónico", "endereço de e-mail"),
)
_NAME_HEADINGS = ("name", "full name", "student name", "student")
_FIRST_NAME_HEADINGS = (
    *("first name", "given name", "given names", "forename", "first"),
    *("Vorname", "prénom", "voornaam"),
)
_LAST_NAME_HEADINGS = (
    *("last name", "surname", "family name", "last"),
    *("Nachname", "nom de famille", "nom", "achternaam"),
)

# A form's own wording: "What is your student number?"
_ASKS_FOR_ID = re.compile(
    r"(?!points|feedback)\D{0,24}(student(id|number)|yourid)(?!.*(score|feedback)$).*"
)

EMAIL = re.compile(r"(?<![^\s<>:,;])[^\s<>:,;@]+@[^\s<>,;@]+")
_GAPS = re.compile(r"[\s\x00-\x1f]+")
_NO_ID = re.compile(r"\W*|#?N/A|#[A-Z/0]+[!?]", re.IGNORECASE)
# The two ways to make a spreadsheet keep leading zeros: ="00417" and '00417.
_PROTECTED_ID = re.compile(r"=\"(.*)\"|'(\d+)")


class Identity:
    def __init__(self, header: Sequence[str]) -> None:
        if None not in (find_column(header, "start time"), find_column(header, "completion time")):
            header = _without_forms_fields(header)
        asked = (at for at, text in enumerate(header) if _ASKS_FOR_ID.fullmatch(heading(text)))
        self.id_column = find_column(header, *_ID_HEADINGS)
        if self.id_column is None or heading(header[self.id_column]) == "username":
            self.id_column = next(asked, self.id_column)
        name = find_column(header, *_NAME_HEADINGS, "your name")
        self.name_column = None if name == self.id_column else name
        self._first = find_column(header, *_FIRST_NAME_HEADINGS)
        self._last = find_column(header, *_LAST_NAME_HEADINGS)
        emails = {heading(text) for text in (*_EMAIL_HEADINGS, "your email", "email2")}
        self._emails = [at for at, text in enumerate(header) if heading(text) in emails]
        self._login = find_column(header, "SIS Login ID", "username")
        self._from_canvas = find_column(header, "SIS Login ID", "section_id") is not None
        self._canvas_id = find_column(header, "ID") if self._from_canvas else None
        self.present = self.id_column is not None or bool(self._emails)
        details = (self.id_column, self.name_column, self._first, self._last, self._login)
        self._columns = (*details, self._canvas_id, *self._emails)
        # A table with a row an answer names each student many times.
        self._student_in = cache(self._read)

    def student(self, row: Row) -> Student:
        """The row's details as written. Its email may not be an address."""
        return self._student_in(*map(row.at, self._columns))

    def canvas_id(self, row: Row) -> str:
        """Canvas's own number for the person, which is their id too if they have no SIS id."""
        return as_typed(row.at(self._canvas_id))

    def _read(self, *cells: str) -> Student:
        student_id, name, first, last, login, canvas_id, *typed = map(as_typed, cells)
        if self._from_canvas and name.count(",") == 1:
            last, first = name.split(",")
        if protected := _PROTECTED_ID.fullmatch(student_id):
            student_id = protected[1] or protected[2] or ""
        addresses = (found[0] for text in (*typed, login) if (found := EMAIL.search(text)))
        return Student(
            canvas_id if _NO_ID.fullmatch(student_id) else student_id,
            _GAPS.sub(" ", _full_name(name, first, last)).strip(),
            next(addresses, "".join(typed[:1])),
        )

    def is_canvas_extra(self, row: Row) -> bool:
        """Recognise the rows of settings, and the test student, who has no id outside Canvas."""
        if not self._from_canvas:
            return False
        student_id, name = self.student(row)[:2]
        if self._canvas_id is not None and row.cells[self._canvas_id]:
            return name == "Test Student" and student_id == row.cells[self._canvas_id]
        return not student_id and heading(name) in ("", "pointspossible", "manualposting")


def _without_forms_fields(header: Sequence[str]) -> list[str]:
    """The first column of Microsoft Forms is headed ID, but counts the responses."""
    return ["" if at == 0 and heading(text) == "id" else text for at, text in enumerate(header)]


def _full_name(name: str, first: str, last: str) -> str:
    if first and last:
        return f"{first} {last}"
    # Beside a column for one half of the name, `Name` may hold the other half.
    return name if first + last in name else f"{first} {name} {last}"
