"""`review.csv` as a file: written for a spreadsheet, and read as the spreadsheet saved it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.sources import File
from exgen.files.spreadsheet import as_typed, csv_bytes, read_points
from exgen.files.tables import Row, Table, find_column, tables_in

FILE_NAME = "review.csv"
ACCEPT = "ok"

_COLUMNS = (
    "student",
    "name",
    "part",
    "response",
    "reason",
    "max_points",
    "points",
    "comment",
    "check",
)
_NEEDED = ("student", "part", "points")
_LONGEST_SHOWN = 1000
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


@dataclass(slots=True)
class Entry:
    """A row. An empty `part` means the whole submission."""

    student: str
    name: str = ""
    part: str = ""
    response: str = ""
    reason: str = ""
    max_points: str = ""
    points: str = ""  # out of `max_points`; or ACCEPT
    comment: str = ""
    check: str = ""  # names the student, part, variant and response that the row is about
    others: dict[str, str] = field(default_factory=dict)  # in columns that the instructor added
    place: str = ""

    @property
    def filled(self) -> bool:
        return bool(self.points or self.comment or self.others)


def read_entries(file: File, warn: Warn = lambda note: None) -> list[Entry]:
    tables = list(tables_in(file, _is_header, warn))
    if not tables:
        raise ExgenError(
            f"{file.name}: it has no header with {', '.join(_NEEDED)}. Put the header back. "
            "Or delete the file, and it is written again with the decisions of the last run."
        )
    return [entry for table in tables for entry in _entries(table)]


def entries_bytes(entries: Sequence[Entry]) -> bytes:
    added = list(dict.fromkeys(heading for entry in entries for heading in entry.others))
    rows = (
        [getattr(entry, column) for column in _COLUMNS] + [entry.others.get(h, "") for h in added]
        for entry in entries
    )
    return csv_bytes([*_COLUMNS, *added], rows)


def one_line(text: str) -> str:
    """Nothing that a student types may make the file unreadable when it comes back."""
    return _CONTROL.sub(" ", text[:_LONGEST_SHOWN]) + "..." * (len(text) > _LONGEST_SHOWN)


def _is_header(cells: Sequence[str]) -> bool:
    return all(find_column(cells, column) is not None for column in _NEEDED)


def _entries(table: Table) -> list[Entry]:
    ours = {name: at for name in _COLUMNS if (at := find_column(table.header, name)) is not None}
    added: dict[str, int] = {}
    for at, text in enumerate(table.header):
        if at not in ours.values():
            added[text if text and text not in added else f"{text} column {at + 1}".strip()] = at

    def entry(row: Row) -> Entry:
        cells = [as_typed(cell) for cell in row.cells]
        own = {name: cells[at] for name, at in ours.items()}
        own |= {name: _tidy_points(own.get(name, "")) for name in ("points", "max_points")}
        own["check"] = own.get("check", "").lower()
        others = {heading: cells[at] for heading, at in added.items() if cells[at]}
        return Entry(**own, others=others, place=table.place(row))

    return list(map(entry, table.rows))


def _tidy_points(cell: str) -> str:
    if cell.lower() == ACCEPT:
        return ACCEPT
    return cell if read_points(cell) is None else cell.replace(",", ".")
