"""Bounds on values, and the decimal places to which they are kept."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import product, starmap
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from exgen.formulas.batch import Flags, Floats

_NOISE = 1e-7  # of a last place: float error, which must not widen a value that ends there


class Interval(NamedTuple):
    """Bounds on a value. For a condition, `low` is "surely" and `high` is "possibly"."""

    low: Floats
    high: Floats

    def in_units(self, places: Floats | int) -> Interval:
        """The nearest whole multiples of the last place that enclose the interval."""
        low, high = self.low * 10.0**places, self.high * 10.0**places
        noise = _NOISE + 1e-14 * np.abs(high)
        return Interval(np.floor(low + noise), np.ceil(high - noise))

    def kept_to(self, places: Floats | int) -> Interval:
        low, high = self.in_units(places)
        return Interval(low / 10.0**places, high / 10.0**places)

    def meets(self, other: Interval) -> Flags:
        return (self.low <= other.high) & (other.low <= self.high)

    def only(self, rows: Flags, otherwise: Interval | None = None) -> Interval:
        low, high = otherwise or (np.nan, np.nan)
        return Interval(np.where(rows, self.low, low), np.where(rows, self.high, high))


class Precision(NamedTuple):
    """How an answer is asked for: to significant figures, if there are any, or else to places."""

    places: int
    figures: int = 0

    def kept(self, found: Interval) -> Interval:
        if not self.figures:
            return found.kept_to(self.places)
        low, high = (found.kept_to(places_for(self.figures, end).clip(-99, 99)) for end in found)
        return Interval(low.low, high.high)


def hull(*values: Floats) -> Interval:
    return Interval(reduce(np.minimum, values), reduce(np.maximum, values))


def at_corners(function: Callable[..., Floats]) -> Callable[..., Interval]:
    """The interval of a function that has no turning point in any one argument."""

    def interval(*args: Interval) -> Interval:
        ends = (own[:1] if np.array_equal(*own, equal_nan=True) else own for own in args)
        return hull(*starmap(function, product(*ends)))

    return interval


def significant_digits(working_places: int) -> int:
    """How many a student keeps at least, however small a result is."""
    return min(working_places, 4)


def places_for(digits: int, values: Floats) -> Floats:
    """The decimal places that give each value so many significant digits."""
    places: Floats = digits - 1 - np.floor(np.log10(np.where(abs(values) > 0, abs(values), 1)))
    return places


def agree(a: Floats, b: Floats) -> Flags:
    """Whether two routes lead to the same value, but for float error."""
    return np.isclose(a, b, rtol=1e-9, atol=1e-9)
