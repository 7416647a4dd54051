"""The range of results that honest rounding can give, for many variants at once."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from exgen.formulas.batch import Batch, Flags, Floats, call
from exgen.formulas.tree import Formula, resting_on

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


def hull(*values: Floats) -> Interval:
    return Interval(reduce(np.minimum, values), reduce(np.maximum, values))


def _product(a: Interval, b: Interval) -> Interval:
    return hull(*(x * y for x in a for y in b))


def _quotient(a: Interval, b: Interval) -> Interval:
    return hull(*(x / y for x in a for y in b)).only(b.low * b.high > 0)


def _absolute(a: Interval) -> Interval:
    return Interval(np.maximum(np.maximum(a.low, -a.high), 0), np.maximum(-a.low, a.high))


def _power(a: Interval, exponent: Interval) -> Interval:
    base = a.only(exponent.low % 2 == 1, _absolute(a))
    return Interval(base.low**exponent.low, base.high**exponent.low)


def _either(condition: Interval, a: Interval, b: Interval) -> Interval:
    return a.only(condition.low == 1, b.only(condition.high == 0, hull(*a, *b)))


def _truth(surely: Flags, possibly: Flags) -> Interval:
    return Interval(surely.astype(np.float64), possibly.astype(np.float64))


def _rising(function: np.ufunc) -> Callable[..., Interval]:
    return lambda *args: Interval(*map(function, *args))


_OPERATIONS: dict[str, Callable[..., Interval]] = {
    "add": _rising(np.add),
    "sub": lambda a, b: Interval(a.low - b.high, a.high - b.low),
    "mul": _product,
    "div": _quotient,
    "pow": _power,
    "neg": lambda a: Interval(-a.high, -a.low),
    "abs": _absolute,
    "sqrt": lambda a: Interval(np.sqrt(np.maximum(a.low, 0)), np.sqrt(a.high)),
    "sign": _rising(np.sign),
    "ceil": _rising(np.ceil),
    "max": _rising(np.maximum),
    "min": _rising(np.minimum),
    "where": _either,
    "lt": lambda a, b: _truth(a.high < b.low, a.low < b.high),
    "le": lambda a, b: _truth(a.high <= b.low, a.low <= b.high),
    "eq": lambda a, b: _truth((a.low == b.high) & (a.high == b.low), a.meets(b)),
    "and": _rising(np.minimum),
    "or": _rising(np.maximum),
    "not": lambda a: Interval(1 - a.high, 1 - a.low),
}
_CALCULATED = frozenset({"add", "sub", "mul", "div", "pow", "sqrt", "call"})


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


class HonestWork:
    """Each result kept to the working places, and each earlier answer reused as it was asked."""

    def __init__(
        self,
        batch: Batch,
        working_places: int,
        asked: Mapping[str, int],
        routes: Mapping[str, Sequence[Formula]],
        usual: HonestWork | None = None,
    ) -> None:
        """`usual` is the work on the batch from which this one has some steps replaced."""
        self.batch = batch
        self._working_places = working_places
        self._asked = asked
        self._routes = routes
        self._steps: dict[str, Interval] = {}
        self._ranges: dict[Formula, Interval] = {}
        self._usual = usual
        ways = {name: [step, *routes.get(name, ())] for name, step in batch.steps.items()}
        self._changed = resting_on(batch.changed, ways)
        # Routes may lean on each other (b1 from b2, b2 from b1), so they go one step deep.
        self._direct: HonestWork = self
        if routes:
            self._direct = HonestWork(batch, working_places, asked, {}, usual and usual._direct)

    def step(self, name: str) -> Interval:
        """The step's range over every route that leads to its value in each variant."""
        if name not in self._steps:
            formula = self.batch.steps[name]
            found = self.range(formula)
            for route in self._routes.get(name, ()):
                valid = agree(self.batch.values(formula), self.batch.values(route))
                found = hull(*found, *self._direct.range(route)).only(valid, found)
            self._steps[name] = found.kept_to(self._asked[name]) if name in self._asked else found
        return self._steps[name]

    def range(self, node: Formula) -> Interval:
        if self._usual and self._changed.isdisjoint(node.names()):
            return self._usual.range(node)
        if node not in self._ranges:
            self._ranges[node] = self._work_out(node)
        return self._ranges[node]

    def _work_out(self, node: Formula) -> Interval:
        if node.op == "name" and node.value in self.batch.steps:
            return self.step(node.value)
        if not node.args:
            return Interval(self.batch.values(node), self.batch.values(node))
        args = [self.range(arg) for arg in node.args]
        with np.errstate(all="ignore"):
            if node.op == "call":
                corners = (call(node.value, corner) for corner in itertools.product(*args))
                found = hull(self.batch.values(node), *corners)
            else:
                found = _OPERATIONS[node.op](*args)
            return (
                found.kept_to(self._places(node, args, found)) if node.op in _CALCULATED else found
            )

    def _places(self, node: Formula, args: list[Interval], found: Interval) -> Floats | int:
        """The working places, or more for a result so small that they would lose its digits."""
        digits = significant_digits(self._working_places)
        size = np.maximum(-found.low, found.high)
        if not (size < 10.0 ** (digits - 1 - self._working_places)).any():
            return self._working_places
        places = places_for(digits, size)
        if node.op in ("add", "sub"):
            # Further out, what is left of a difference is float error.
            terms = np.abs([*args[0], *args[1]]).max(axis=0)
            places = np.minimum(places, places_for(8, terms))
        return places.clip(self._working_places, 100)
