"""The instructor's own export of a gradebook: its students, and the column to fill."""

import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.spreadsheet import as_typed, read_points
from exgen.files.tables import Row, Table, find_column, heading
from exgen.people.columns import BLACKBOARD_ITEM, END_OF_LINE, Identity
from exgen.people.roster import class_lists
from exgen.people.worksheet import Worksheet
from exgen.phrases import some

OVERWRITE = (
    "If it skips grades, upload again and tick “Allow updating records that have been modified "
    "more recently”."
)

# Canvas heads a column `Title (123)`, and Moodle `Quiz: Title (Real)`.
_ITEM = re.compile(r"(.+?)\s*\(([^()]+)\)", re.DOTALL)
_NOT_POINTS = ("percentage", "letter", "feedback")
_CANVAS_TOTAL = re.compile(r"(Current|Final) (Score|Points|Grade)")
# Week 1 Points Grade <Numeric MaxPoints:10 Weight:5>
_BRIGHTSPACE_ITEM = re.compile(r"(?P<title>.+) Points Grade(?: <(?P<about>.*)>)?", re.I)
_STATED_MAXIMUM = re.compile(r"(?:MaxPoints|^[^:]+): ?(\d[\d.,]*)", re.I)
_PEOPLE = ("orgdefinedid", "username", "studentid", "lastname", "firstname", "email")
_ENGLISH_TIME = re.compile(r"-|\w+day, .*")
_THOUSANDS = re.compile(r"[.,\s](?=.*[.,])|\s")


def read_export(path: Path, warn: Warn) -> Table:
    tables = list(class_lists(path, warn))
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
    ungraded = re.compile(r"-?")  # a cell with no grade in it

    def __init__(self, table: Table) -> None:
        self.table = table
        self.identity = Identity(table.header)

    @staticmethod
    def of(table: Table) -> "Export":
        if worksheet := Worksheet.of(table):
            return WorksheetExport(worksheet)
        identity = Identity(table.header)
        if identity.from_brightspace:
            return BrightspaceExport(table)
        if identity.from_blackboard:
            return BlackboardExport(table)
        canvas = heading(table.header[0]) in ("student", "lastname") and all(
            find_column(table.header, name) is not None for name in ("ID", "Section")
        )
        return CanvasExport(table) if canvas else Export(table)

    def advice(self) -> Iterator[str]:
        """What would keep the LMS from importing the file."""
        return iter(())

    def students(self) -> Iterator[Row]:
        return iter(self.table.rows)

    def find(self, wanted: str) -> int | None:
        """The column of points with this heading or title."""
        header = self.table.header
        fits = [at for at in self.items() if header[at] == wanted]
        fits = fits or [at for at in self.items() if _words(wanted) in self.titles(at)]
        points = [at for at in fits if self.shown_as(at) not in _NOT_POINTS]
        names = some([f"'{header[at]}'" for at in points or fits])
        if fits and not points:
            raise ExgenError(
                f"{self.table.source}: {names} does not hold points. Export the grades again, "
                "as points (in Moodle, with the display type Real)."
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

    def titles(self, column: int) -> list[list[str]]:
        """What the column may be called, in words."""
        return _titles(self.table.header[column])

    def shown_as(self, column: int) -> str:
        return _shown_as(self.table.header[column])

    def is_activity(self, column: int, title: str) -> bool:
        """Whether Moodle fills the column itself. `title`, the assignment's, may have a colon."""
        titles = self.titles(column)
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


class WorksheetExport(Export):
    """A Moodle Assignment's grading worksheet, which has one grade."""

    def __init__(self, worksheet: Worksheet) -> None:
        super().__init__(worksheet.table)
        self.identity = Identity.of(worksheet.table)
        self._worksheet = worksheet

    def find(self, wanted: str) -> int:
        if self._worksheet.grade is None:
            raise ExgenError(
                f"{self.table.source}: the worksheet has no maximum grade, or its grades are not "
                "numbers. With the Assignment's type of grade set to Point, download it again."
            )
        return self._worksheet.grade

    def is_activity(self, column: int, title: str) -> bool:
        return False

    def out_of(self, column: int) -> Fraction | None:
        return self._worksheet.maximum

    def line(self, row: Row, column: int | None, score: str) -> list[str]:
        """Comments are left out, as Moodle would put the old ones back."""
        at, cells = self.find(""), list(map(as_typed, row.cells))
        return [*cells[:at], score, cells[at + 1], cells[self._worksheet.graded]]

    def advice(self) -> Iterator[str]:
        times = (row.cells[self._worksheet.graded] for row in self.table.rows)
        if not all(map(_ENGLISH_TIME.fullmatch, times)):
            yield f"Moodle may not read this worksheet's dates back. {OVERWRITE}"


class _TitledExport(Export):
    """Its headings hold a title, and then the maximum."""

    item: re.Pattern[str]

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        found = enumerate(map(self.item.fullmatch, table.header))
        self._items = {at: item for at, item in found if item}
        self._people = [at for at, text in enumerate(table.header) if heading(text) in _PEOPLE]

    def items(self) -> list[int]:
        return list(self._items)

    def titles(self, column: int) -> list[list[str]]:
        return [_words(self._items[column]["title"])]

    def shown_as(self, column: int) -> str:
        """A percentage, a letter or a calculated column is named for that in its heading."""
        about = self._items[column]["about"] or ""
        return (
            "letter" if re.search("(?i)Percentage|Letter|Text|Complete|up to", about) else "points"
        )

    def others(self) -> list[str]:
        return [item["title"] for at, item in self._items.items() if self.shown_as(at) == "points"]

    def out_of(self, column: int) -> Fraction | None:
        stated = _STATED_MAXIMUM.search(self._items[column]["about"] or "")
        return read_score(stated[1]) if stated else None

    def line(self, row: Row, column: int | None, score: str) -> list[str]:
        return [*(as_typed(row.cells[at]) for at in self._people), score]


class BrightspaceExport(_TitledExport):
    item = _BRIGHTSPACE_ITEM

    def top(self, column: int | None, title: str, out_of: str) -> list[list[str]]:
        added = " Points Grade" * (column is None)
        return [[*(self.table.header[at] for at in self._people), title + added, END_OF_LINE]]

    def line(self, row: Row, column: int | None, score: str) -> list[str]:
        return [*super().line(row, column, score), "#"]


class BlackboardExport(_TitledExport):
    item = BLACKBOARD_ITEM
    ungraded = re.compile(r"-?|(Needs Grading|In Progress).*", re.IGNORECASE)

    def find(self, wanted: str) -> int:
        if (column := super().find(wanted)) is None:
            others = f", or give one of {some(self.others())} with --column" * bool(self.others())
            raise ExgenError(
                f"{self.table.source}: no column fits '{wanted}', and Blackboard would import a "
                f"new one as text, worth no points. Create it there and download again{others}."
            )
        return column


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
