"""The columns that say who a row is about, in rosters, responses and gradebooks alike."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from exgen.errors import ExgenError
from exgen.files.spreadsheet import as_typed
from exgen.files.tables import Row, Table, find_column, heading
from exgen.model.students import Role, Student
from exgen.people.worksheet import Worksheet
from exgen.phrases import some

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
    "registration",
    "registration number",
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

END_OF_LINE = "End-of-Line Indicator"
# Week 1 [Total Pts: 10 Score] |100001
BLACKBOARD_ITEM = re.compile(r"(?P<title>.+) \[(?P<about>[^][]*)\] ?\|\d+")
_BLACKBOARD_HEADINGS = ("Availability", "Last Access", "Username")

# A form's own wording: "What is your student number?"
_ASKS_FOR_ID = re.compile(
    r"(?!points|feedback)\D{0,24}(student(id|number)|yourid)(?!.*(score|feedback)$).*"
)

EMAIL = re.compile(r"(?<![^\s<>:,;])[^\s<>:,;@]+@[^\s<>,;@]+")
_GAPS = re.compile(r"[\s\x00-\x1f]+")
_NO_ID = re.compile(r"\W*|#?N/A|#[A-Z/0]+[!?]", re.IGNORECASE)
# The two ways to make a spreadsheet keep leading zeros: ="00417" and '00417.
_PROTECTED_ID = re.compile(r"=\"(.*)\"|'(\d+)")


_DATE = re.compile(r"\d{1,4}[/.-]\s?\d{1,2}[/.-]\s?\d{1,4}\b.*|[45]\d{4}[.,]\d+")
_SENDER = re.compile(r".+@.+|[^\W\d]+")  # or the word for anonymous
_COUNT = re.compile(r"[1-9]\d{0,4}")
_ROW_NUMBER = re.compile(r"[1-9]\d{0,2}")

NamedColumns = Mapping[Role, Sequence[str]]  # the headings that the instructor has given


class Identity:
    """`rows` let a column be known by what it holds, whatever the language of its heading."""

    def __init__(
        self, header: Sequence[str], rows: Sequence[Row] = (), named: NamedColumns | None = None
    ) -> None:
        self.from_forms = _from_forms(header, rows)
        if self.from_forms and heading(header[0]) == "id":
            header = ["", *header[1:]]  # it counts the responses
        elif Worksheet.of(Table("", tuple(header), tuple(rows))):
            header = ["", "full name", *header[2:]]
        self.from_brightspace = find_column(header, END_OF_LINE) is not None
        self.from_blackboard = any(map(BLACKBOARD_ITEM.fullmatch, header)) or all(
            find_column(header, text) is not None for text in _BLACKBOARD_HEADINGS
        )
        chosen = named or {}

        def column(role: Role, *usual: str) -> int | None:
            return find_column(header, *chosen.get(role, usual))

        asked = (at for at, text in enumerate(header) if _ASKS_FOR_ID.fullmatch(heading(text)))
        self.id_column = column("id", *_ID_HEADINGS)
        if "id" not in chosen and (
            self.id_column is None or heading(header[self.id_column]) == "username"
        ):
            self.id_column = next(asked, self.id_column)
        name = column("name", *_NAME_HEADINGS, "your name")
        self.name_column = None if name == self.id_column else name
        self._first = column("first_name", *_FIRST_NAME_HEADINGS)
        self._last = column("last_name", *_LAST_NAME_HEADINGS)
        emails = chosen.get("email", (*_EMAIL_HEADINGS, "your email", "email2"))
        self._emails = _headed(header, emails) or _holding_emails(header, rows, self.id_column)
        self._login = find_column(header, "SIS Login ID", "username")
        self._from_canvas = find_column(header, "SIS Login ID", "section_id") is not None
        self._canvas_id = find_column(header, "ID") if self._from_canvas else None
        taken = (self.id_column, self.name_column, self._canvas_id)
        ids = _headed(header, [*chosen.get("id", ()), *_ID_HEADINGS, "SIS Login ID"])
        self._other_ids = [at for at in ids if at not in taken]
        self.present = self.id_column is not None or bool(self._emails)
        details = (self.id_column, self.name_column, self._first, self._last, self._login)
        self._columns = (*details, self._canvas_id, *self._emails)
        # A table with a row an answer names each student many times.
        self._student_in = cache(self._read)

    @staticmethod
    def of(table: Table, named: NamedColumns | None = None) -> "Identity":
        for role, headings in (named or {}).items():
            for text in headings:
                if find_column(table.header, text) is None:
                    raise ExgenError(
                        f"{table.source}: no column is headed '{text}', which roster_columns "
                        f"gives for {role}. Its headings are {some(table.header)}."
                    )
        return Identity(table.header, table.rows, named)

    def student(self, row: Row) -> Student:
        """The row's details as written. Its email may not be an address."""
        return self._student_in(*map(row.at, self._columns))

    def other_ids(self, row: Row) -> list[str]:
        """What else the row says that the student may be known by. A row number is no id."""
        ids = (self._id_in(as_typed(row.at(at))) for at in self._other_ids)
        return [text for text in ids if text and not _ROW_NUMBER.fullmatch(text)]

    def canvas_id(self, row: Row) -> str:
        """Canvas's own number for the person, which is their id too if they have no SIS id."""
        return as_typed(row.at(self._canvas_id))

    def login(self, row: Row) -> str:
        return self._id_in(as_typed(row.at(self._login)))

    def _read(self, *cells: str) -> Student:
        student_id, name, first, last, login, canvas_id, *typed = map(as_typed, cells)
        if self._from_canvas and name.count(",") == 1:
            last, first = name.split(",")
        addresses = (found[0] for text in (*typed, login) if (found := EMAIL.search(text)))
        # There everybody has a username, but not always a number.
        spare = login if self.from_brightspace or self.from_blackboard else canvas_id
        return Student(
            self._id_in(student_id) or self._id_in(spare),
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

    def _id_in(self, cell: str) -> str:
        if protected := _PROTECTED_ID.fullmatch(cell):
            cell = protected[1] or protected[2] or ""
        if _NO_ID.fullmatch(cell):
            return ""
        return cell.removeprefix("#") if self.from_brightspace else cell


def _headed(header: Sequence[str], accepted: Sequence[str]) -> list[int]:
    wanted = set(map(heading, accepted))
    return [at for at, text in enumerate(header) if heading(text) in wanted]


def _holding_emails(header: Sequence[str], rows: Sequence[Row], ids: int | None) -> list[int]:
    """The first column of addresses that are each person's own, unlike their tutor's."""
    for at in range(len(header)):
        held = [row for row in rows if "@" in row.cells[at] and EMAIL.fullmatch(row.cells[at])]
        if held and at != ids and 2 * len(held) > sum(bool(row.cells[at]) for row in rows):
            addresses, people = ({row.at(column) for row in held} for column in (at, ids))
            if len(addresses) >= 0.9 * len(people):
                return [at]
    return []


def _from_forms(header: Sequence[str], rows: Sequence[Row]) -> bool:
    """In every language, Microsoft Forms starts with Id, two times and the email."""
    if None not in (find_column(header, "start time"), find_column(header, "completion time")):
        return True
    if len(header) < 4 or heading(header[0]) != "id":
        return False
    counts = [int(row.cells[0]) for row in rows if _COUNT.fullmatch(row.cells[0])]
    alike = sum(
        all(map(_DATE.fullmatch, row.cells[1:3])) and bool(_SENDER.fullmatch(row.cells[3]))
        for row in rows
    )
    return 2 * min(alike, len(counts)) > len(rows) and min(counts) < 1000


def _full_name(name: str, first: str, last: str) -> str:
    if first and last:
        return f"{first} {last}"
    # Beside a column for one half of the name, `Name` may hold the other half.
    return name if first + last in name else f"{first} {name} {last}"
