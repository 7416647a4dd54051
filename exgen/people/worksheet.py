"""A Moodle Assignment's grading worksheet.

Its headings are in the teacher's language, so it is known by what its columns hold, in this order:
`Participant 12`, the name, the site's identity fields, the status, the grade, its maximum, whether
it can be changed, the time of the submission, the time of the grade, and comments.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from string import digits
from typing import NamedTuple

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.sources import File
from exgen.files.spreadsheet import read_points
from exgen.files.tables import Row, Table, tables_in

_FEWEST_COLUMNS = 6
_PARTICIPANT = re.compile(r"[^\W\d][^\d@]{1,40}[1-9][0-9]{0,11}")
_TIME = re.compile(r"'?-|(?=.*\d{4})(?=.*\d\D{1,3}\d\d).{12,80}")
_GRADE = re.compile(r"[-\d.,]*")
_WORDS = re.compile(r"[^\W\d]\D*")


class Worksheet(NamedTuple):
    """The places of the columns. `Identity.of(table)` says who a row is about."""

    table: Table
    grade: int | None  # None if the Assignment has a scale or no grade; the maximum is next to it
    submitted: int | None  # None if it takes no submissions. A cell is a time, or `-`
    graded: int

    @staticmethod
    def of(table: Table) -> "Worksheet | None":
        if (width := len(table.header)) < _FEWEST_COLUMNS:
            return None
        # A total or a footnote may have been added, but every address is a participant's.
        rows = tuple(row for row in table.rows if _PARTICIPANT.fullmatch(row.cells[0]))
        words = {row.cells[0].rstrip(digits) for row in rows}
        if len(words) != 1 or _addresses(rows) != _addresses(table.rows):
            return None
        grade = next((at for at in range(width - 4, 1, -1) if _is_grade(rows, at)), None)
        times = [at for at in range((grade or 1) + 3, width) if _all(_TIME, rows, at)]
        # Overrides add dates before the grade, so without a grade only the last is sure.
        times = times[-1:] if grade is None else times[:2]
        # Without a grade, only Moodle's long word tells `Participant 12` from an id like `ab12`.
        if not times or (grade is None and len(words.pop()) < 8):
            return None
        submitted = times[0] if times[1:] else None
        return Worksheet(table._replace(rows=rows), grade, submitted, times[-1])

    @property
    def maximum(self) -> Fraction | None:
        return None if self.grade is None else read_points(self.table.rows[0].cells[self.grade + 1])


def participant(row: Row) -> str:
    """Moodle deals this number afresh for each Assignment, so it is nobody's id."""
    return row.cells[0][len(row.cells[0].rstrip(digits)) :]


def worksheets_in(file: File, warn: Warn) -> Iterator[Worksheet]:
    """Any other file has none, and causes no note or error."""
    notes: list[str] = []
    with suppress(ExgenError):
        if found := list(filter(None, map(Worksheet.of, tables_in(file, is_header, notes.append)))):
            for note in notes:
                warn(note)
            yield from found


def is_header(cells: Sequence[str]) -> bool:
    """Many other rows pass too: `Worksheet.of` decides."""
    headings = list(filter(None, cells))
    return len(headings) >= _FEWEST_COLUMNS and not any("@" in text for text in headings)


def _all(pattern: re.Pattern[str], rows: Sequence[Row], at: int) -> bool:
    return all(pattern.fullmatch(row.cells[at]) for row in rows)


def _addresses(rows: Sequence[Row]) -> int:
    return sum("@" in "".join(row.cells) for row in rows)


def _is_grade(rows: Sequence[Row], at: int) -> bool:
    """One maximum follows it, and then a word such as Yes."""
    if not (_all(_GRADE, rows, at) and _all(_WORDS, rows, at + 2)):
        return False
    maxima = {read_points(row.cells[at + 1]) for row in rows}
    return len(maxima) == 1 and (maxima.pop() or 0) > 0
