"""Timestamps, read as every time that they may mean."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from exgen.model.settings import END_OF_DAY

if TYPE_CHECKING:
    from dateparser.languages.locale import Locale

EITHER_ORDER = (False, True)
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([/.-])(\d{1,2})[/.-]\d{2,4}")
_HAS_A_YEAR = re.compile(r"\d{4}|\d[/.-]\d+[/.-]\d")
# dateutil reads GMT+1 as POSIX does, an hour behind; Google Forms means an hour ahead.
_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC)(?=[-+]\d)")
_ZONES = (timedelta(hours=-14), timedelta(hours=12))
_TIME_OF_DAY = re.compile(
    r"\d[:h]\d\d|\d\s*[ap]\.?m|[ T]\d\d?\.\d\d\b(?![./-]\d{4})", re.IGNORECASE
)
_NONE, _DAY = timedelta(0), timedelta(days=1)
_NO_DAY = re.compile(r"\D*\d{4}\D*")
_LONGEST = 100
# How a spreadsheet stores a time, and shows it once the cell has lost its format.
_DAYS = re.compile(r"[45]\d{4}[.,]\d+")
_DAY_ZERO = datetime(1899, 12, 30)
# What translation leaves of the Russian "2027 г." and the Finnish "16.50".
_YEAR_WORD, _DOTTED_TIME = re.compile(r"\byear\b\.?"), re.compile(r"(?<= )(\d\d?)\.(\d\d) *$")


class Stamp(NamedTuple):
    """A time as written, and whether its file may put the day first, the month, or either."""

    text: str = ""
    day_first: tuple[bool, bool] = EITHER_ORDER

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
    return EITHER_ORDER


def instants(stamp: Stamp, zone: tzinfo | None) -> list[datetime]:
    """The extremes of when it may be, in UTC; none if it is not a time.

    With no zone, it is taken as written, and a deadline must be too.
    """
    found: list[datetime] = []
    for time, name in _written(stamp):
        if time.tzinfo and zone:
            found.append(time)
            continue
        ends = [time] if _has_a_time(stamp) else [time, datetime.combine(time, END_OF_DAY)]
        own = [end.replace(tzinfo=zone or UTC, fold=fold) for end in ends for fold in (0, 1)]
        found += own
        # Canvas writes UTC wherever the class is, and a name such as IST fits several zones.
        if name and (name not in [each.tzname() for each in own] if zone else name == "UTC"):
            found += (time.replace(tzinfo=UTC) + shift for shift in _ZONES)
    return [time.astimezone(UTC) for time in found]


def as_limits(stamp: Stamp) -> set[datetime]:
    """What it may mean as a deadline, where a day lasts to its end."""
    times = (time for time, _ in _written(stamp))
    return {time if _has_a_time(stamp) else datetime.combine(time, END_OF_DAY) for time in times}


def _has_a_time(stamp: Stamp) -> bool:
    return bool(_TIME_OF_DAY.search(stamp.text) or _DAYS.fullmatch(stamp.text))


@lru_cache(maxsize=4096)
def _readings(stamp: Stamp) -> tuple[datetime, ...]:
    """The extremes of what the text may mean; none if it is not a time."""
    return tuple(
        time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC) + zone
        for time, _ in _written(stamp)
        for zone in _ZONES
    )


@lru_cache(maxsize=4096)
def _written(stamp: Stamp) -> tuple[tuple[datetime, str], ...]:
    """The time and the name of its zone, in each order of day and month; none if it is no time."""
    if (
        len(stamp.text) > _LONGEST
        or not _HAS_A_YEAR.search(stamp.text)
        or _NO_DAY.fullmatch(stamp.text)
    ):
        return ()
    text = _BEFORE_OFFSET.sub("", stamp.text)
    if _DAYS.fullmatch(text):
        text = str(_DAY_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400)))
    if times := _parsed(text, stamp.day_first):
        return times
    # One word may be two months: listopada is November in Polish, and October in Croatian.
    read = [times for one in _in_english(text) if (times := _parsed(one, stamp.day_first))]
    read.sort(key=lambda times: times[0][0].replace(tzinfo=None))
    return (read[0][0], read[-1][1]) if read else ()


def _in_english(text: str) -> set[str]:
    from dateparser.conf import settings

    words = (one.translate(text, settings=settings) for one in _languages(re.sub(r"\d", "1", text)))
    return {_DOTTED_TIME.sub(r"\1:\2", _YEAR_WORD.sub("", one)) for one in words}


@lru_cache(maxsize=256)
def _languages(text: str) -> list["Locale"]:
    from dateparser.conf import settings
    from dateparser.languages.loader import default_loader

    every = default_loader.get_locales()
    return [one for one in every if one.is_applicable(text, strip_timezone=True, settings=settings)]


def _parsed(text: str, day_first: tuple[bool, bool]) -> tuple[tuple[datetime, str], ...]:
    orders = day_first if _DAY_AND_MONTH.match(text) else (False, False)
    one, other = (_in_one_order(text, order) for order in orders)
    return (one, other) if one and other else ()


@lru_cache(maxsize=65_536)  # a table's times are tried in each order before one is chosen
def _in_one_order(text: str, day_first: bool) -> tuple[datetime, str] | None:
    from dateutil.parser import parse

    names = [""]

    def offset_of(name: str | None, offset: int | None) -> int | None:
        names.append(name or "")
        return offset

    with suppress(ValueError, ArithmeticError):
        time = parse(text, dayfirst=day_first, tzinfos=offset_of)
        if 1970 < time.year < 3000 and abs(time.utcoffset() or _NONE) < _DAY:
            return time, names[-1]
    return None
