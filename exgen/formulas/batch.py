"""One formula for many variants, in floats, with every close call settled exactly."""

from __future__ import annotations

import math
import sys
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, assert_never

import numpy as np
from numpy.typing import NDArray

from exgen.formulas import exact
from exgen.formulas.calls import call
from exgen.formulas.operators import OPERATORS
from exgen.formulas.rounding import round_half_away
from exgen.formulas.tree import Formula, reached, resting_on

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]

_FLOAT_DOUBT = 1e-11  # relative; far above the error of a few dozen float operations
_LARGEST = 1e14  # in units of the last place: beyond it, floats no longer tell them apart


def decimal_places(number: Decimal | str) -> int:
    return max(0, -int(Decimal(number).as_tuple().exponent))


class Column(NamedTuple):
    """Decimal numbers, as whole multiples of their last place."""

    units: Integers
    places: int

    @staticmethod
    def parse(texts: Sequence[str]) -> Column:
        places = max(map(decimal_places, texts))
        units = [int(Decimal(text).scaleb(places)) for text in texts]
        return Column(np.array(units, dtype=np.int64), places)

    def floats(self) -> Floats:
        return self.units / 10.0**self.places

    def texts(self) -> list[str]:
        distinct, positions = np.unique(self.units, return_inverse=True)
        pattern, scale = f"%.{self.places}f", 10**self.places
        written = [sys.intern(pattern % (units / scale)) for units in distinct.tolist()]
        return [written[position] for position in positions.tolist()]


class Batch:
    """Evaluates formulas on columns of givens. An undefined value is NaN."""

    def __init__(
        self, steps: Mapping[str, Formula], givens: Mapping[str, Column], size: int = 1
    ) -> None:
        """`size` counts only where there are no givens."""
        self.steps = steps
        self.givens = givens
        self.size = next((len(column.units) for column in givens.values()), size)
        self.changed: set[str] = set()
        self._usual: Batch | None = None
        self._computed: dict[Formula, Floats] = {}
        self._places: dict[Formula, Floats | float] = {}

    def take(self, rows: Flags | Integers) -> Batch:
        givens = {name: Column(c.units[rows], c.places) for name, c in self.givens.items()}
        return Batch(self.steps, givens, 0 if givens else np.empty(self.size)[rows].size)

    def replacing(self, replacements: Mapping[str, Formula]) -> Batch:
        """The same givens with other steps. What these leave alone is not worked out again."""
        printed = {
            name: self.rounded(step, int(step.args[1].value))[0]
            for name, step in self.steps.items()
            if step.op == "printed" and name not in replacements
        }
        other = Batch({**self.steps, **replacements}, {**self.givens, **printed}, self.size)
        other._usual = self
        passing = {name: [step] for name, step in self.steps.items() if name not in printed}
        other.changed = resting_on(replacements, passing)
        return other

    def values(self, formula: Formula) -> Floats:
        if formula not in self._computed:
            if self._usual and self.changed.isdisjoint(formula.names()):
                return self._usual.values(formula)
            with np.errstate(all="ignore"):
                self._computed[formula] = self._compute(formula)
        return self._computed[formula]

    def holds(self, condition: Formula) -> Flags:
        holds: Flags = self.values(condition) == 1
        return holds

    def defined(self, formula: Formula, places: int = 0) -> Flags:
        return np.abs(self.values(formula)) < _LARGEST / 10.0**places

    def rounded(self, formula: Formula, places: int) -> tuple[Column, Flags]:
        """Round half away from zero, and tell which values end within `places`."""
        halves = np.where(self.defined(formula, places), self._settled(formula, 2 * 10**places), 0)
        units = round_half_away(halves / 2)
        return Column(units.astype(np.int64), places), halves == 2 * units

    def rounded_each(self, formula: Formula, places: Floats | Integers) -> tuple[Floats, Flags]:
        """Like `rounded`, with each variant in units of a last place of its own."""
        units, ends = np.empty(self.size), np.empty(self.size, dtype=bool)
        for count in set(places.astype(int).tolist()):  # np.unique would import numpy.ma
            rows = places == count
            own = self if rows.all() else self.take(rows)
            column, ends[rows] = own.rounded(formula * Decimal(10) ** count, 0)
            units[rows] = column.units
        return units, ends

    def rows(self) -> list[dict[str, str]]:
        """Each variant's givens, as they are printed."""
        columns = (column.texts() for column in self.givens.values())
        rows = zip(*columns, strict=True) if self.givens else [()] * self.size
        return [dict(zip(self.givens, row, strict=True)) for row in rows]

    def _compute(self, node: Formula) -> Floats:
        match node.op:
            case "number":
                return np.full(self.size, float(node.value))
            case "name" if node.value in self.givens:
                return self.givens[node.value].floats()
            case "name":
                return self.values(self.steps[node.value])
            case "call":
                return call(node.value, [self._settled(arg) for arg in node.args])
        operator = OPERATORS[node.op]
        match operator.jumps:
            case "never":
                args = list(map(self.values, node.args))
            case "at zero":
                args = list(map(self.signed, node.args))
            case "at whole numbers":
                args = list(map(self._settled, node.args))
            case "at halves":
                # Whole numbers are no ties here, and settling them in fractions would be slow.
                halves = (2 * np.floor(self.values(arg)) + 1 for arg in node.args)
                args = [self._settled(a, 2, h) / 2 for a, h in zip(node.args, halves, strict=True)]
            case "at a tie":
                return operator.batch(self.signed(node.args[0] - node.args[1]), 0)
            case _:
                assert_never(operator.jumps)
        for position, relation, limit, _ in operator.domain:
            near = self._settled(node.args[position], whole=np.full(self.size, float(limit)))
            moved = near != self.values(node.args[position])
            settled = np.where(moved, near, args[position])
            args[position] = np.where(relation(near, limit), settled, np.nan)
        return operator.batch(*args)

    def signed(self, formula: Formula) -> Floats:
        """The values, each on its true side of 0."""
        return self._settled(formula, whole=np.zeros(self.size))

    def _settled(self, formula: Formula, scale: int = 1, whole: Floats | None = None) -> Floats:
        """The values times `scale`, each on its true side of `whole`, by default the nearest."""
        scaled = self.values(formula) * scale
        # A difference is no more precise than its terms.
        term = self.values(formula.args[0] if formula.op in ("add", "sub") else formula)
        with np.errstate(invalid="ignore"):
            whole, size = np.rint(scaled) if whole is None else whole, np.abs(scaled)
            doubt = _FLOAT_DOUBT * np.maximum(scale * np.maximum(1, np.abs(term)), size)
            close = np.flatnonzero((np.abs(scaled - whole) < doubt) & (size < 2 * _LARGEST))
        if not close.size:
            return scaled
        # A short decimal cannot come this close and miss, so only the rest need fractions.
        scaled[close] = whole[close]
        least_miss = np.minimum(scale * 10.0 ** -self.most_places(formula), 0.2)
        rows = close[(doubt * 10 > least_miss)[close]]
        if rows.size:
            names = [name for name in reached(formula, self.steps) if name in self.givens]
            units = np.column_stack([whole[rows], *(self.givens[n].units[rows] for n in names)])
            distinct, positions = np.unique(units, axis=0, return_inverse=True)
            settled = [
                self._exactly(formula, dict(zip(names, row, strict=True)), scale, near)
                for near, *row in distinct.astype(np.int64).tolist()
            ]
            scaled[rows] = np.array(settled)[positions.ravel()]
        return scaled

    def _exactly(self, formula: Formula, units: dict[str, int], scale: int, whole: int) -> float:
        known = {name: Fraction(n, 10 ** self.givens[name].places) for name, n in units.items()}
        try:
            value = exact.evaluate(formula, self.steps, known) * scale
        except exact.UndefinedError:
            return math.nan
        if float(value) != whole or value == whole:
            return float(value)
        return math.nextafter(whole, math.inf if value > whole else -math.inf)

    def most_places(self, node: Formula) -> Floats | float:
        """The most decimal places that the formula can have."""
        if node not in self._places:
            self._places[node] = self._count_places(node)
        return self._places[node]

    def _count_places(self, node: Formula) -> Floats | float:
        match node.op:
            case "number":
                return decimal_places(node.value)
            case "name" if node.value in self.givens:
                return self.givens[node.value].places
            case "name":
                return self.most_places(self.steps[node.value])
            case "call":
                return math.inf
        return OPERATORS[node.op].places(self, *node.args)
