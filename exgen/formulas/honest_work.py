"""The range of results that honest rounding can give, for many variants at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from exgen.formulas.batch import Batch, Floats
from exgen.formulas.calls import call_range
from exgen.formulas.intervals import (
    Interval,
    Precision,
    agree,
    hull,
    places_for,
    significant_digits,
)
from exgen.formulas.operators import OPERATORS
from exgen.formulas.tree import Formula, resting_on


class HonestWork:
    """Each result kept to the working places, and each earlier answer reused as it was asked."""

    def __init__(
        self,
        batch: Batch,
        working_places: int,
        asked: Mapping[str, Precision],
        routes: Mapping[str, Sequence[Formula]],
        usual: HonestWork | None,
        tolerances: Mapping[str, Formula],
    ) -> None:
        """`usual` is the work on the batch from which this one has some steps replaced."""
        self.batch = batch
        self._working_places = working_places
        self._asked = asked
        self._routes = routes
        self._tolerances = tolerances  # of the steps that come from a figure or from software
        self._ranges: dict[Formula, Interval] = {}
        self._usual = usual
        passing = (name for name in batch.steps if name not in batch.givens)
        ways = {name: [batch.steps[name], *routes.get(name, ())] for name in passing}
        self._changed = resting_on(batch.changed, ways)
        # Routes may lean on each other (b1 from b2, b2 from b1), so they go one step deep.
        self._unrouted = None
        if routes:
            self._unrouted = HonestWork(
                batch, working_places, asked, {}, usual and usual._direct, tolerances
            )

    @property
    def _direct(self) -> HonestWork:
        """Not stored, since a cycle would keep a batch's arrays until garbage is collected."""
        return self._unrouted or self

    def step(self, name: str) -> Interval:
        """The step's range over every route that leads to its value in each variant."""
        formula = self.batch.steps[name]
        if name in self._tolerances:
            value, within = map(self.batch.values, (formula, self._tolerances[name]))
            found = Interval(value - within, value + within)
        else:
            found = self.range(formula)
        for route in self._routes.get(name, ()):
            valid = agree(self.batch.values(formula), self.batch.values(route))
            found = hull(*found, *self._direct.range(route)).only(valid, found)
        return self._asked[name].kept(found) if name in self._asked else found

    def range(self, node: Formula) -> Interval:
        if self._usual and self._changed.isdisjoint(node.names()):
            return self._usual.range(node)
        if node not in self._ranges:
            self._ranges[node] = self._work_out(node)
        return self._ranges[node]

    def _work_out(self, node: Formula) -> Interval:
        if node.op == "name" and node.value in self.batch.steps:
            return self.step(node.value)
        if not node.args or node.op == "printed":
            return Interval(self.batch.values(node), self.batch.values(node))
        args = [self.range(arg) for arg in node.args]
        with np.errstate(all="ignore"):
            if node.op == "call":
                found = hull(self.batch.values(node), *call_range(node.value, args))
            else:
                found = OPERATORS[node.op].interval(*args)
                if not OPERATORS[node.op].calculated:
                    return found
            return found.kept_to(self._places(node, args, found))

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
