"""`review.csv` as a file: written for a spreadsheet, and read as the spreadsheet saved it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.sources import File, read_files
from exgen.files.spreadsheet import as_typed, csv_bytes, read_points
from exgen.files.tables import Row, Table, find_column, tables_in
from exgen.grading.review.store import ACCEPT, Decision

FILE_NAME = "review.csv"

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
    "reading",
)
_NEEDED = ("student", "part", "points")
_LONGEST_SHOWN = 1000
_EDITION = re.compile(r"~(\d{1,9})$")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


class ReviewFile:
    """The file as it was when the run began."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._file = next(read_files([self.path])) if self.path.exists() else None

    def rows(self, warn: Warn) -> list[Decision] | None:
        """None if there is no file."""
        for other in sorted(self.path.parent.glob("review?*")):
            if other != self.path:
                warn(f"{other} is not read. Save your decisions as {FILE_NAME}.")
        if self._file is None:
            return None
        tables = list(tables_in(self._file, _is_header, warn))
        if not tables:
            raise ExgenError(
                f"{self.path}: it has no header with {', '.join(_NEEDED)}. Put the header back. "
                "Or delete the file, and it is written again with the decisions of the last run."
            )
        return [row for table in tables for row in _decisions(table)]

    def check_untouched(self) -> None:
        now = self.path.read_bytes() if self.path.exists() else None
        if now != (self._file and self._file.data):
            raise ExgenError(f"{self.path}: it was saved while grading ran. Run again.")


def rows_bytes(decisions: Sequence[Decision], edition: int) -> bytes:
    ending = f"~{edition}" if edition else ""
    added = list(dict.fromkeys(heading for decision in decisions for heading in decision.others))
    rows = (
        [
            decision.check and decision.full_check + ending
            if column == "check"
            else getattr(decision, column)
            for column in _COLUMNS
        ]
        + [decision.others.get(h, "") for h in added]
        for decision in decisions
    )
    return csv_bytes([*_COLUMNS, *added], rows)


def as_read_back(points: str, reading: str, comment: str) -> tuple[str, str, str]:
    """What is typed elsewhere is kept in this form, or its row would seem to have been edited."""
    row = Decision("any", points=whole(points), reading=whole(reading), comment=whole(comment))
    (table,) = tables_in(File(FILE_NAME, rows_bytes([row], 0)), _is_header, lambda note: None)
    (row,) = _decisions(table)
    return row.points, row.reading, row.comment


def one_line(text: str) -> str:
    """Nothing that a student types may make the file unreadable when it comes back."""
    return _CONTROL.sub(" ", text[:_LONGEST_SHOWN]) + "..." * (len(text) > _LONGEST_SHOWN)


def whole(text: str) -> str:
    """Prose, with its lines."""
    return "\n".join(_CONTROL.sub(" ", line) for line in text.splitlines())


def _is_header(cells: Sequence[str]) -> bool:
    return all(find_column(cells, column) is not None for column in _NEEDED)


def _decisions(table: Table) -> list[Decision]:
    ours = {name: at for name in _COLUMNS if (at := find_column(table.header, name)) is not None}
    added: dict[str, int] = {}
    for at, text in enumerate(table.header):
        if at not in ours.values():
            added[text if text and text not in added else f"{text} column {at + 1}".strip()] = at

    def decision(row: Row) -> Decision:
        cells = [as_typed(cell) for cell in row.cells]
        own = {name: cells[at] for name, at in ours.items()}
        own |= {name: _tidy_points(own.get(name, "")) for name in ("points", "max_points")}
        check = own.get("check", "").lower()
        others = {heading: cells[at] for heading, at in added.items() if cells[at]}
        edition = int(found[1]) if (found := _EDITION.search(check)) else 0
        typed = Decision(**own, others=others, place=table.place(row), shown=None, edition=edition)
        return typed.with_check(_EDITION.sub("", check))

    rows = list(map(decision, table.rows))
    # A row that was added by hand is as old as its file.
    edition = max((row.edition or 0 for row in rows), default=0)
    return [row if row.check else replace(row, edition=edition) for row in rows]


def _tidy_points(cell: str) -> str:
    if cell.lower() == ACCEPT:
        return ACCEPT
    return cell if read_points(cell) is None else cell.replace(",", ".")
