"""Timestamps, which are only ever compared, and never where their order is in doubt."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

_DAY_AND_MONTH = re.compile(r"(\d{1,2})([/.-])(\d{1,2})[/.-]\d{2,4}")
_HAS_A_YEAR = re.compile(r"\d{4}|\d[/.-]\d+[/.-]\d")
# dateutil reads GMT+1 as POSIX does, an hour behind; Google Forms means an hour ahead.
_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC)(?=[-+]\d)")
_ZONES = (timedelta(hours=-14), timedelta(hours=12))
_LONGEST = 100
# How a spreadsheet stores a time, and shows it once the cell has lost its format.
_DAYS = re.compile(r"[45]\d{4}[.,]\d+")
_DAY_ZERO = datetime(1899, 12, 30)


class Stamp(NamedTuple):
    """A time as written, and whether its file may put the day first, the month, or either."""

    text: str = ""
    day_first: tuple[bool, bool] = (False, True)

    def before(self, other: "Stamp") -> bool:
        """Whether this is the earlier, in any order of day and month and any unstated zone."""
        mine, theirs = _readings(self), _readings(other)
        return bool(mine and theirs) and all(a < b for a, b in zip(mine, theirs, strict=True))

    def sort_key(self) -> tuple[datetime, ...]:
        return _readings(self)


def date_order(column: Iterable[str]) -> tuple[bool, bool]:
    """One 16/2/2026 settles how the whole column is read. Dots always follow the day first."""
    for found in filter(None, map(_DAY_AND_MONTH.match, column)):
        first, second = int(found[1]), int(found[3])
        if max(first, second) > 12 or found[2] == ".":
            return (second <= 12,) * 2
    return (False, True)


@lru_cache(maxsize=4096)
def _readings(stamp: Stamp) -> tuple[datetime, ...]:
    """The extremes of what the text may mean; none if it is not a time."""
    from dateutil.parser import parse

    if len(stamp.text) > _LONGEST or not _HAS_A_YEAR.search(stamp.text):
        return ()
    text = _BEFORE_OFFSET.sub("", stamp.text)
    if _DAYS.fullmatch(text):
        text = str(_DAY_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400)))
    orders = stamp.day_first if _DAY_AND_MONTH.match(text) else (False, False)
    try:
        times = {
            day_first: parse(text, dayfirst=day_first, tzinfos=lambda _, offset: offset)
            for day_first in set(orders)
        }
        return tuple(
            time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC) + zone
            for time in map(times.__getitem__, orders)
            for zone in _ZONES
        )
    except (ValueError, ArithmeticError):
        return ()
