"""Marking one typed number against its windows."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from graders.marks import DEFAULT_POLICY, FULL, Mark, Outcome, Policy
from graders.typed import UnreadableError, read_number

_MOST_PLACES = 30
_DECIMALS = re.compile(r"[.,](\d+)\s*$")


class Window(NamedTuple):
    """Both ends are included."""

    low: Decimal
    high: Decimal

    def holds(self, value: Fraction) -> bool:
        return self.low <= value <= self.high


class NumberKey(NamedTuple):
    value: Decimal  # to more places than were asked
    places: int
    windows: tuple[Window, ...]  # the key's own, then those of other accepted methods
    mistakes: tuple[tuple[str, Window], ...] = ()
    imprecise: tuple[Decimal, ...] = ()


def places_typed(typed: str, value: Fraction) -> int | None:
    """Zeros at the end count where they are typed. None for a value such as 1/3."""
    found = _DECIMALS.search(typed)
    if found and abs(value) % 1 == Fraction(int(found[1]), 10 ** len(found[1])):
        return len(found[1])
    return next((p for p in range(_MOST_PLACES) if not 10**p % value.denominator), None)


def grade_number(typed: str, key: NumberKey, policy: Policy = DEFAULT_POLICY) -> Mark:
    try:
        value = read_number(typed, policy.decimal_mark)
    except UnreadableError as error:
        return Mark(Outcome.UNREADABLE, note=str(error))
    if value is None:
        return Mark(Outcome.BLANK)
    if any(window.holds(value) for window in key.windows):
        return Mark(Outcome.CORRECT, FULL, value)
    for mistake, window in key.mistakes:
        if window.holds(value):
            return Mark(Outcome.MISTAKE, policy.for_mistake(mistake), value, mistakes=(mistake,))
    places = places_typed(typed, value) or 0
    if any(value == short and places <= -int(short.as_tuple().exponent) for short in key.imprecise):
        return Mark(Outcome.IMPRECISE, policy.imprecise, value)
    return Mark(Outcome.WRONG, value=value)
