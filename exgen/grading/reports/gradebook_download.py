"""The instructor's own export of a gradebook: its students, and the column to fill."""

import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.spreadsheet import as_typed, read_points
from exgen.files.tables import Row, Table, find_column, heading, read_tables
from exgen.people.columns import Identity
from exgen.people.roster import is_roster_header
from exgen.phrases import some

# Canvas heads a column `Title (123)`, and Moodle `Quiz: Title (Real)`.
_ITEM = re.compile(r"(.+?)\s*\(([^()]+)\)", re.DOTALL)
_NOT_POINTS = ("percentage", "letter", "feedback")
_CANVAS_TOTAL = re.compile(r"(Current|Final) (Score|Points|Grade)")
_THOUSANDS = re.compile(r"[.,\s](?=.*[.,])|\s")


def read_export(path: Path, warn: Warn) -> Table:
    tables = list(read_tables([path], is_roster_header, warn))
    if len(tables) != 1:
        raise ExgenError(
            f"{path}: it holds {len(tables)} tables of students, but a gradebook has one, with a "
            "column for the id or the email address. Export the gradebook again, as CSV."
        )
    return tables[0]


def read_score(cell: str) -> Fraction | None:
    """The last point or comma is the decimal mark."""
    return read_points(_THOUSANDS.sub("", cell))


class Export:
    """A Moodle export, or any other table with a row for each student."""

    places = 4

    def __init__(self, table: Table) -> None:
        self.table = table
        self.identity = Identity(table.header)

    @staticmethod
    def of(table: Table) -> "Export":
        canvas = heading(table.header[0]) in ("student", "lastname") and all(
            find_column(table.header, name) is not None for name in ("ID", "Section")
        )
        return CanvasExport(table) if canvas else Export(table)

    def students(self) -> Iterator[Row]:
        return iter(self.table.rows)

    def find(self, wanted: str) -> int | None:
        """The column of points with this heading or title."""
        header = self.table.header
        fits = [at for at in self.items() if header[at] == wanted]
        fits = fits or [at for at in self.items() if _words(wanted) in _titles(header[at])]
        points = [at for at in fits if _shown_as(header[at]) not in _NOT_POINTS]
        names = some([f"'{header[at]}'" for at in points or fits])
        if fits and not points:
            raise ExgenError(
                f"{self.table.source}: {names} does not hold points. Export the grades again, "
                "with the display type Real."
            )
        if len(points) > 1:
            raise ExgenError(
                f"{self.table.source}: more than one column fits '{wanted}': {names}. "
                "Give the whole heading of one with --column."
            )
        return points[0] if points else None

    def items(self) -> list[int]:
        """The columns that may hold grades."""
        people = (self.identity.id_column, self.identity.name_column)
        return [at for at in range(len(self.table.header)) if at not in people]

    def is_activity(self, column: int, title: str) -> bool:
        """Whether Moodle fills the column itself. `title`, the assignment's, may have a colon."""
        titles = _titles(self.table.header[column])
        return len(titles) == 3 and titles[1] != _words(title)

    def others(self) -> list[str]:
        """The headings that are plainly those of points."""
        return [text for text in self.table.header if _shown_as(text) not in ("", *_NOT_POINTS)]

    def out_of(self, column: int) -> Fraction | None:
        """The most points, where the export states them."""
        return None

    def top(self, column: int | None, title: str, out_of: str) -> list[list[str]]:
        """The rows above the students."""
        return [self.line(Row(0, self.table.header), column, title)]

    def line(self, row: Row, column: int | None, score: str) -> list[str]:
        """Other grades are left out, so that an old export cannot undo newer marking."""
        cells = [
            score if at == column else as_typed(cell)
            for at, (text, cell) in enumerate(zip(self.table.header, row.cells, strict=True))
            if at == column or at == self.identity.id_column or not _ITEM.fullmatch(text)
        ]
        return [*cells, score] if column is None else cells


class CanvasExport(Export):
    places = 2

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        header = table.header
        self._names = [0, 1] if heading(header[0]) == "lastname" else [0]
        # Canvas refuses SIS User ID unless SIS Login ID follows it.
        has_login = find_column(header, "SIS Login ID") is not None
        kept = ["ID", *(["SIS User ID", "SIS Login ID"] if has_login else []), "Section"]
        self._kept = {name: at for name in kept if (at := find_column(header, name)) is not None}
        self._possible = next((r for r in table.rows if self._is(r, "pointspossible")), None)

    def students(self) -> Iterator[Row]:
        extras = ("", "pointspossible", "manualposting")
        for row in self.table.rows:
            if not (self._is(row, *extras) or self.identity.is_canvas_extra(row)):
                yield row

    def items(self) -> list[int]:
        header = self.table.header
        after = range(self._kept["Section"] + 1, len(header))
        return [at for at in after if not _CANVAS_TOTAL.search(header[at])]

    def out_of(self, column: int) -> Fraction | None:
        return read_score(self._possible.cells[column]) if self._possible else None

    def top(self, column: int | None, title: str, out_of: str) -> list[list[str]]:
        if column is None and _CANVAS_TOTAL.search(title):
            raise ExgenError(
                f"{self.table.source}: Canvas ignores a column headed '{title}'. "
                "Give another heading with --column."
            )
        possible = ["    Points Possible", *[""] * len(self._kept), out_of]
        return [["Student", *self._kept, title], possible]

    def line(self, row: Row, column: int | None, score: str) -> list[str]:
        name = ", ".join(filter(None, (row.cells[at] for at in self._names)))
        return [*map(as_typed, [name, *(row.cells[at] for at in self._kept.values())]), score]

    def _is(self, row: Row, *names: str) -> bool:
        known = any(row.cells[at] for at in self._kept.values())
        return not known and heading(row.cells[0]) in names


def _words(text: str) -> list[str]:
    """Week 1.1 is not Week 11."""
    return re.findall(r"[^\W\d_]+|\d+", text.casefold())


def _titles(text: str) -> list[list[str]]:
    item = _ITEM.fullmatch(text)
    if not item:
        return [_words(text)]
    # Only Moodle puts the kind of activity in front.
    kindless = [] if item[2].isdecimal() else item[1].split(": ", 1)[1:]
    return list(map(_words, [text, item[1], *kindless]))


def _shown_as(text: str) -> str:
    item = _ITEM.fullmatch(text)
    return item[2].lower() if item else ""
