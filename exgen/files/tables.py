"""Files as users save them, read as tables of text."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.cells import (
    Cells,
    HeaderTest,
    NumericCell,
    Row,
    Unit,
    check_extent,
    find_header,
    read_grids,
)
from exgen.files.sources import File, read_files
from exgen.files.spreadsheet import as_typed

__all__ = ["Row", "Table", "as_written", "find_column", "heading", "read_tables", "tables_in"]


class Table(NamedTuple):
    """A file or sheet. Every row is as wide as the header, whose headings may repeat."""

    source: str
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    unit: Unit = "line"

    def place(self, row: Row) -> str:
        """Say where a row is, for a message."""
        return f"{self.source}, {self.unit} {row.line}"


def as_written(cell: str, decimal_mark: str | None) -> str:
    """An answer as its student wrote it, before a spreadsheet stored it."""
    return (
        cell.replace(".", decimal_mark or ".") if isinstance(cell, NumericCell) else as_typed(cell)
    )


@lru_cache(maxsize=4096)
def heading(text: str) -> str:
    """Reduce a heading to its letters and digits, so that `Student_ID` equals `student id`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def find_column(header: Sequence[str], *accepted: str) -> int | None:
    """Find the leftmost column with one of these headings, preferring those given first."""
    headings = [heading(text) for text in header]
    return next((headings.index(name) for name in map(heading, accepted) if name in headings), None)


def read_tables(paths: Iterable[Path], is_header: HeaderTest, warn: Warn) -> Iterator[Table]:
    """Read every table in these files, folders and zips.

    A table starts at the row that `is_header` accepts. A file or sheet without one is reported to
    `warn`; a table that might be misread raises ExgenError.
    """
    for file in read_files(paths):
        yield from tables_in(file, is_header, warn)


def tables_in(file: File, is_header: HeaderTest, warn: Warn) -> Iterator[Table]:
    """Read the tables of one file."""
    grids = read_grids(file, is_header, warn)
    if not grids:
        warn(
            f"{file.name}: skipped, as it holds no table "
            "(CSV, TSV, TXT, XLSX, XLS, ODS or a JSON list of objects)."
        )
    for grid in grids:
        if header := find_header(grid.rows, is_header):
            yield _table(grid, header)
        else:
            warn(f"{grid.source}: skipped, as no row has the expected headings.")


def _table(grid: Cells, header: Row) -> Table:
    width = max(number for number, text in enumerate(header.cells, 1) if text)
    check_extent(grid.source, len(grid.rows), width)
    table = Table(grid.source, header.cells[:width], (), grid.unit)
    rows = []
    for row in grid.rows:
        if row.line <= header.line:
            continue
        if stray := next(filter(None, row.cells[width:]), None):
            raise ExgenError(
                f"{table.place(row)}: '{stray:.40}' lies beyond the last heading, so cells may "
                "have shifted. Move them back, or give that column a heading."
            )
        cells = row.cells[:width] + ("",) * (width - len(row.cells))
        # Exports that were pasted together repeat the header.
        if cells != table.header:
            rows.append(Row(row.line, cells))
    return table._replace(rows=tuple(rows))
