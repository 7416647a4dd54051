"""Marking one typed number against its windows."""

import re
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from typing import NamedTuple

from graders.marks import DEFAULT_POLICY, FULL, Mark, Outcome, Policy
from graders.typed import UnreadableError, read_number

_MOST_PLACES = 30
NOISE = 10**8  # a float's error is under one part in this many of the last place asked
_EXACT = Context(prec=MAX_PREC)
_DECIMALS = re.compile(r"[.,](\d+)\s*$")


class Window(NamedTuple):
    """Both ends are included."""

    low: Decimal
    high: Decimal

    def holds(self, value: Fraction) -> bool:
        # Several times quicker than comparing a decimal with a fraction.
        numerator, denominator = value.as_integer_ratio()
        times = _EXACT.multiply
        return times(self.low, denominator) <= numerator <= times(self.high, denominator)


class NumberKey(NamedTuple):
    value: Decimal  # to more places than were asked
    places: int
    windows: tuple[Window, ...]  # the key's own, then those of other accepted methods
    mistakes: tuple[tuple[str, Window], ...] = ()
    imprecise: tuple[Decimal, ...] = ()


def places_typed(typed: str, value: Fraction) -> int | None:
    """Zeros at the end count where they are typed. None for a value such as 1/3."""
    numerator, denominator = value.as_integer_ratio()
    if found := _DECIMALS.search(typed):
        places = len(found[1])
        if abs(numerator) % denominator * 10**places == int(found[1]) * denominator:
            return places
    return next((p for p in range(_MOST_PLACES) if not 10**p % denominator), None)


def _without_noise(value: Fraction, places: int) -> Fraction:
    """0.72 for the 0.7199999999999998 that software prints."""
    if value.denominator < NOISE:
        return value
    nearest = round(value, places)
    return nearest if abs(value - nearest) * NOISE < Fraction(10) ** -places else value


def grade_number(typed: str, key: NumberKey, policy: Policy = DEFAULT_POLICY) -> Mark:
    try:
        value = read_number(typed, policy.decimal_mark)
    except UnreadableError as error:
        return Mark(Outcome.UNREADABLE, note=str(error))
    if value is None:
        return Mark(Outcome.BLANK)
    value = _without_noise(value, key.places)
    for window in key.windows:
        if window.holds(value):
            return Mark(Outcome.CORRECT, FULL, value)
    for mistake, window in key.mistakes:
        if window.holds(value):
            return Mark(Outcome.MISTAKE, policy.for_mistake(mistake), value, mistakes=(mistake,))
    places = places_typed(typed, value) or 0
    if any(value == short and places <= -int(short.as_tuple().exponent) for short in key.imprecise):
        return Mark(Outcome.IMPRECISE, policy.imprecise, value)
    return Mark(Outcome.WRONG, value=value)
