"""What one row of a file says that somebody answered."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from fractions import Fraction
from typing import Literal, NamedTuple

from exgen.students import Student

_DAY_AND_MONTH = re.compile(r"(\d{1,2})[/.-](\d{1,2})[/.-]\d{2,4}")


class Stamp(NamedTuple):
    """A time as written, and whether its file may put the day first, the month, or either."""

    text: str = ""
    day_first: tuple[bool, bool] = (False, True)

    def readings(self) -> list[datetime] | None:
        """The time under each of the two orders; None if it cannot be read."""
        from dateutil.parser import parse

        numeric = bool(_DAY_AND_MONTH.match(self.text))
        if not re.search(r"\d{4}|\d[/.-]\d+[/.-]\d", self.text):
            return None
        try:
            times = [
                parse(self.text, dayfirst=day_first and numeric, tzinfos=lambda _, offset: offset)
                for day_first in self.day_first
            ]
        except (ValueError, OverflowError):
            return None
        return [time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC) for time in times]


def date_order(column: Iterable[str]) -> tuple[bool, bool]:
    """One 16/2/2026 settles how the whole column is read."""
    for found in filter(None, map(_DAY_AND_MONTH.match, column)):
        if max(int(found[1]), int(found[2])) > 12:
            return (int(found[1]) > 12,) * 2
    return (False, True)


@dataclass(frozen=True, slots=True)
class Submission:
    place: str
    who: Student  # as typed
    answers: dict[str, str]  # by label; a part that the file has no column for is left out
    sheet: str = ""
    stamp: Stamp = Stamp()  # noqa: RUF009 (a tuple)
    long: bool = False  # a row an answer, where a blank may simply have no row
    # The rest comes from an LMS report, in which each row is one attempt.
    state: Literal["", "finished", "unfinished", "absent"] = ""
    variants: dict[str, str] = field(default_factory=dict)  # codes, by label
    doubts: dict[str, str] = field(default_factory=dict)  # why an answer is unreadable, by label
    lms_share: Fraction | None = None  # the LMS's own mark, out of 1
    lms_rounding: Fraction = Fraction(0)  # how much of that share its rounding may explain
