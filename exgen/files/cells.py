"""Turn delimited text, workbooks and JSON into numbered rows of text."""

import csv
import io
import json
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from itertools import islice
from typing import Literal, NamedTuple

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.sources import MAX_FILE_BYTES, TABLE_SUFFIXES, File, unpacked
from exgen.files.workbooks import UNCALCULATED, extents, with_uncalculated_shown

MAX_ROWS = 1_000_000
MAX_CELLS = 20_000_000
MAX_TITLE_ROWS = 50

HeaderTest = Callable[[Sequence[str]], bool]
Unit = Literal["line", "row", "item"]

_ZIP_START = b"PK\x03\x04"
_XLS_START = b"\xd0\xcf\x11\xe0"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))
_SPLIT_DECIMAL = re.compile(r"(?<![\w.])\d+,\d+(?![\d.])")


class NumericCell(str):
    """A cell that was stored as a number, so that its point can only be a decimal point."""

    __slots__ = ()


class Row(NamedTuple):
    """A row's cells, and its line in a text file, row in a sheet or place in a JSON list."""

    line: int
    cells: tuple[str, ...]

    def at(self, column: int | None) -> str:
        """The cell in a column that the table may not have."""
        return "" if column is None else self.cells[column]


class Cells(NamedTuple):
    """The rows of a file or sheet that are not empty, title and header included."""

    source: str
    rows: list[Row]
    unit: Unit


def read_grids(file: File, is_header: HeaderTest, warn: Warn) -> list[Cells]:
    """Read a file's grids; there are none if it is not a table."""
    if file.suffix not in TABLE_SUFFIXES:
        return []
    if file.fault:
        raise ExgenError(f"{file.name}: {file.fault}")
    # The content decides, since some systems name their tab-separated exports `.xls`.
    if file.data.startswith((_ZIP_START, _XLS_START)):
        return _workbook(file, warn)
    return _json(file, warn) if file.suffix == ".json" else [_delimited(file, is_header, warn)]


def find_header(rows: Iterable[Row], is_header: HeaderTest) -> Row | None:
    """Find the first row that passes; one with a lone cell may be a title, so it comes last."""
    passing = (row for row in islice(rows, MAX_TITLE_ROWS + 1) if is_header(row.cells))
    return min(passing, key=lambda row: _filled(row) == 1, default=None)


def check_extent(source: str, rows: int, columns: int = 1) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise ExgenError(
            f"{source}: it is past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. "
            "Delete stray cells, or split it into smaller files."
        )


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _clean(text: str) -> str:
    if not text or isinstance(text, NumericCell):
        return text
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return text.strip()


def _delimited(file: File, is_header: HeaderTest, warn: Warn) -> Cells:
    lines = _lines(file, warn)
    # One student's overlong answer must not stop the class.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    # A tab comes first, so that a file of one column keeps its decimal commas.
    delimiters = "\t,;"
    if stated := re.fullmatch(r'"?sep=([^\w"])"?[,;\s]*', lines[0], re.IGNORECASE):
        delimiters, lines[0] = stated[1], ""
    # The header shows the delimiter. Counting would be misled by titles and decimal commas.
    headers = {
        delimiter: header
        for delimiter in delimiters
        if (header := find_header(_records(file, lines, delimiter, strict=False), is_header))
    }
    if not headers:
        return Cells(file.name, [], "line")
    delimiter, header = max(
        headers.items(), key=lambda each: (_filled(each[1]), len(each[1].cells))
    )
    check_extent(file.name, 1, sum(line.count(delimiter) for line in lines))
    rows = list(_records(file, lines, delimiter, strict=True))
    _check_shifts(file, [row for row in rows if row.line > header.line], header, lines, delimiter)
    return Cells(file.name, rows, "line")


def _lines(file: File, warn: Warn) -> list[str]:
    lines = re.split(r"\r\n?|\n", file.text(warn), maxsplit=MAX_ROWS + 1)
    check_extent(file.name, len(lines) - 1)
    return lines


def _records(file: File, lines: list[str], delimiter: str, *, strict: bool) -> Iterator[Row]:
    space_after_quote = re.compile(f'" +(?={re.escape(delimiter)}|$)')
    reader = csv.reader(
        (space_after_quote.sub('"', line) + "\n" for line in lines),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=strict,
    )
    line = 1
    try:
        for record in reader:
            clean = str.strip if "".join(record).isascii() else _clean
            # A quiz's report repeats each question's text for every student who drew it.
            if any(cells := tuple(map(sys.intern, map(clean, record)))):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise _unclosed_quote(file, line) from error


def _unclosed_quote(file: File, line: int) -> ExgenError:
    return ExgenError(
        f'{file.name}, line {line}: a quote (") is not closed at the end of its cell. '
        "Close the quote or remove it."
    )


def _check_shifts(
    file: File, body: list[Row], header: Row, lines: list[str], delimiter: str
) -> None:
    """Refuse rows that parse, but with cells out of place."""
    width = len(header.cells)
    narrowest = min((len(row.cells) for row in body), default=0)
    for line, cells in body:
        # Two stray quotes pair up, and swallow the whole rows between them.
        spanned = lines[line - 1 : line + "".join(cells).count("\n")]
        if len(spanned) > 1 and all(text.count(delimiter) + 1 == width for text in spanned):
            raise _unclosed_quote(file, line)
        # An empty cell too many is harmless only where every row ends in a spare comma.
        if (
            delimiter == ","
            and len(cells) > width
            and (len(cells) > narrowest or _SPLIT_DECIMAL.search(",".join(cells)))
        ):
            raise ExgenError(
                f"{file.name}, line {line}: it has {len(cells)} cells, but the header has {width}. "
                'Put a cell that holds a comma in quotes, as in "0,5", or remove the spare comma.'
            )


def _workbook(file: File, warn: Warn) -> list[Cells]:
    from python_calamine import CalamineError, CalamineWorkbook

    data = _checked_workbook(file, warn) if file.data.startswith(_ZIP_START) else file.data
    grids = []
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                if sheet.end is None:
                    continue
                source = f"{file.name}, sheet '{name}'"
                check_extent(source, sheet.end[0] + 1, sheet.end[1] + 1)
                values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                filled = (row if row.count("") < len(row) else [] for row in values)
                if rows := _numbered(map(_spreadsheet_text, row) for row in filled):
                    grids.append(Cells(source, rows, "row"))
    except BaseException as error:
        # Some damage makes the reader panic, with an exception that cannot be imported.
        if not (isinstance(error, CalamineError) or type(error).__name__ == "PanicException"):
            raise
        raise ExgenError(
            f"{file.name}: the workbook cannot be read ({error}). "
            "Save it again as XLSX or CSV, without a password."
        ) from error
    return grids


def _checked_workbook(file: File, warn: Warn) -> bytes:
    members = unpacked(file)
    for rows, columns in extents(members):
        check_extent(f"{file.name}, with cells down to row {rows}", rows, columns)
    if shown := with_uncalculated_shown(members):
        warn(
            f"{file.name}: some formulas have no stored value, and are read as {UNCALCULATED} "
            "Open the workbook in a spreadsheet and save it, to store them."
        )
    return shown or file.data


def _numbered(rows: Iterable[Iterable[str]], start: int = 1) -> list[Row]:
    cleaned = (tuple(map(_clean, row)) for row in rows)
    return [Row(line, cells) for line, cells in enumerate(cleaned, start) if any(cells)]


def _spreadsheet_text(value: object) -> str:
    if isinstance(value, float):
        # Spreadsheets show 15 significant digits; the rest is binary noise.
        return NumericCell(int(value) if value.is_integer() else f"{Decimal(f'{value:.15g}'):f}")
    if isinstance(value, date | time):
        return value.isoformat()
    # An error such as #DIV/0! carries its text as `value`.
    return str(getattr(value, "value", value))


def read_json(file: File, warn: Warn) -> object:
    """Numbers arrive as text, and objects as tuples of pairs, so that a repeated key is seen."""
    try:
        return json.loads(
            file.text(warn),
            parse_float=NumericCell,
            parse_int=NumericCell,
            parse_constant=str,
            object_pairs_hook=tuple,
        )
    except json.JSONDecodeError as error:
        raise ExgenError(
            f"{file.name}, line {error.lineno}: this is not valid JSON ({error.msg}). "
            "Correct it, or export it again."
        ) from error
    except RecursionError as error:
        raise ExgenError(f"{file.name}: it is nested too deeply. Use a flat list.") from error


def json_text(value: object) -> str:
    """A value from `read_json` as a cell. A list, such as of ticks, is joined."""
    if isinstance(value, NumericCell):
        return value
    items = value if isinstance(value, list) else [value]
    text = "; ".join(
        "(nested data)" if isinstance(item, list | tuple) else str(item)
        for item in items
        if item is not None
    )
    # JSON can spell half of a character, which no file could then be written with.
    return text.encode("utf-8", "replace").decode("utf-8")


def _json(file: File, warn: Warn) -> list[Cells]:
    items = read_json(file, warn)
    if isinstance(items, list) and len(items) == 1 and isinstance(items[0], list):
        items = items[0]  # Moodle wraps its rows in a list of sheets.
    if not isinstance(items, list) or not all(isinstance(item, tuple) for item in items):
        return []
    header = {key.strip().casefold(): key for item in items for key, _ in item}
    check_extent(file.name, len(items), len(header))
    rows: list[Iterable[str]] = [map(json_text, header.values())]
    for number, item in enumerate(items, 1):
        cells = {key.strip().casefold(): json_text(value) for key, value in item}
        if len(cells) < len(item):
            raise ExgenError(f"{file.name}, item {number}: a key is repeated. Keep just one.")
        rows.append([cells.get(key, "") for key in header])
    return [Cells(file.name, _numbered(rows, start=0), "item")]
