"""CSV files that a spreadsheet opens as they were meant."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from exgen.formulas.rounding import rounded_text

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SUSPECT = frozenset((" ", *_FORMULA_STARTS))
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?|-")
_POINTS = re.compile(r"[-+]?(\d{1,9}([.,]\d{0,20})?|[.,]\d{1,20})", re.ASCII)


def as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running a cell; a number is left a number."""
    runs = cell.lstrip(" ").startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if runs else cell


def as_typed(cell: str) -> str:
    """Undo `as_text`, for a file of ours that comes back."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    buffer = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="")
    writer = csv.writer(buffer)
    writer.writerow(map(as_text, header))
    writer.writerows([as_text(c) if c[:1] in _SUSPECT else c for c in row] for row in rows)
    content = buffer.detach().getvalue()
    # Excel needs a byte-order mark to read UTF-8; other readers are happier without one.
    return content if content.isascii() else codecs.BOM_UTF8 + content


def read_points(cell: str) -> Fraction | None:
    """A plain number with either decimal mark; None for anything else."""
    return Fraction(cell.replace(",", ".")) if _POINTS.fullmatch(cell) else None


@lru_cache(maxsize=4096)
def points_text(points: Fraction, places: int = 4) -> str:
    return rounded_text(points, places).rstrip("0").rstrip(".")
