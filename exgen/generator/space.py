"""The givens that a request allows, and which of them make a good variant."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property

import numpy as np

from exgen.authoring.exercise import Exercise
from exgen.authoring.grid import Grid
from exgen.authoring.requirement import Requirement
from exgen.formulas.batch import Batch, Column, Flags, Integers
from exgen.formulas.exact import UndefinedError, evaluate
from exgen.formulas.tree import Formula, named, reached
from exgen.generator import streams
from exgen.samples.rows import row_counts
from exgen.solver.flaws import find_flaws
from exgen.solver.windows import Windows

_SURVEYED = 2_000_000  # a space of up to this many combinations is searched in full
_SOLVED_IN_VAIN = 50_000
_LEAST_COST, _ROWS_A_DRAW = 10, 50  # of a draw with a sample, in plain draws


class Space:
    def __init__(
        self, exercise: Exercise, narrowed: Mapping[str, Grid], *, wishes: bool = True
    ) -> None:
        self.exercise = exercise
        self.narrowed = narrowed
        self._wishes = wishes
        self.grids = {**exercise.grids, **narrowed}
        self.size = math.prod(len(grid.units) for grid in self.grids.values())
        self.fixed = all(grid.fixed for grid in self.grids.values())

    @cached_property
    def cost(self) -> int:
        """How many times fewer draws to take at once, and in all, because each has its data."""
        models = self.exercise.definition.samples.values()
        if not models:
            return 1
        some = self.draw(np.arange(8, dtype=np.uint64))
        rows = sum(row_counts(model, some).max() for model in models)
        return max(_LEAST_COST, int(rows) // _ROWS_A_DRAW)

    @property
    def surveyed(self) -> int:
        """How many candidates a sweep has. With fewer than `size`, it is only a sample."""
        return min(self.size, _SURVEYED if self.cost == 1 else _SURVEYED // (10 * self.cost))

    def requirements(self, case: str) -> list[Requirement]:
        """Those that apply, the case last. Only needs apply to givens that are fixed."""
        exercise = self.exercise
        free = {name for name, grid in self.grids.items() if not grid.fixed}
        kept = [
            requirement
            for requirement in (*exercise.limits, *exercise.requirements)
            if requirement.kind == "need"
            or (
                (self._wishes or requirement.kind == "margin")
                and free.intersection(exercise.definition.reached(requirement.condition))
            )
        ]
        if case:
            # Fixed givens on the boundary of "holds" do hold, though a draw would avoid them.
            shown = exercise.case_list[case].condition if self.fixed else exercise.in_case(case)
            kept.append(Requirement(f"case {case}", shown, "need"))
        return kept

    def draw(self, words: streams.Words) -> Batch:
        """A candidate for each random word."""
        positions = {}
        for name, grid in self.grids.items():
            label = np.array([streams.key(name)], dtype=np.uint64)
            chance = streams.mix(words, label) % np.uint64(len(grid.units))
            positions[name] = chance.astype(np.int64)
        return self._at(positions, len(words))

    def meeting(self, case: str, batch: Batch) -> Integers:
        """The rows that meet every requirement."""
        rows = np.arange(batch.size)
        for requirement in self.requirements(case):
            holds = batch.holds(requirement.condition)
            rows, batch = rows[holds], batch.take(holds)
        return rows

    def sound(self, batch: Batch) -> Flags:
        """Which rows have no flaw."""
        sound = np.ones(batch.size, dtype=bool)
        for flaw in find_flaws(Windows(self.exercise, batch)) if batch.size else ():
            if flaw.rejects(self.fixed):
                sound &= ~flaw.rows
        return sound

    def survey(self, case: str, key: int) -> Iterator[Batch]:
        """Good variants from all over the space, until it or the search is exhausted."""
        in_vain = 0
        for batch in self.sweep(key):
            rows = self.meeting(case, batch)
            for start in range(0, len(rows), 10_000):
                meeting = batch.take(rows[start : start + 10_000])
                good = meeting.take(self.sound(meeting))
                in_vain = 0 if good.size else in_vain + meeting.size
                if good.size:
                    yield good
                elif in_vain > _SOLVED_IN_VAIN // self.cost:
                    return

    def has(self, case: str) -> bool:
        return next(self.survey(case, 0), None) is not None

    def meets(self, case: str) -> bool:
        """Whether any draw meets the requirements, flawed or not."""
        return any(self.meeting(case, batch).size for batch in self.sweep(0))

    def why_empty(self, case: str) -> str:
        """Name the requirement that rejects most draws, and the one that stops the rest."""
        batch = next(self.sweep(0, first=20_000))
        conditions = {f"the requirement '{r.name}'": r.condition for r in self.requirements(case)}
        rejected = {name: ~batch.holds(condition) for name, condition in conditions.items()}
        left = batch.take(self.meeting(case, batch))
        if left.size:
            flaws = [f for f in find_flaws(Windows(self.exercise, left)) if f.rejects(self.fixed)]
            flaw = max(flaws, key=lambda flaw: int(flaw.rows.sum()))
            step = isinstance(flaw.about, str) and flaw.about in left.steps and flaw.about
            worst = (step and _undefined(left, named(step), flaw.rows)) or flaw.name
            if self.fixed:
                return f"With these givens, {worst}."
            return f"Of the draws that meet the requirements, most are rejected because {worst}."
        most = max(rejected, key=lambda name: int(rejected[name].sum()))
        if cause := _undefined(batch, conditions[most], rejected[most]):
            return f"{'With these givens' if self.fixed else 'In most draws'}, {cause}."
        if rejected[most].all():
            return f"{'The givens fail' if self.fixed else 'Every draw fails'} {most}."
        rest = ~rejected[most]
        second = max(rejected, key=lambda name: int((rejected[name] & rest).sum()))
        share = min(rejected[most].mean(), 0.999)
        return f"{share:.1%} of the draws fail {most}, and most of the others fail {second}."

    def sweep(self, key: int, first: int = 1000) -> Iterator[Batch]:
        """Candidates in growing batches: each one once, if the space is small enough."""
        # A stride near the golden section and prime to the size visits each combination once.
        stride = math.isqrt(self.size**2 * 382 // 1000) + 1
        while math.gcd(stride, self.size) != 1:
            stride += 1
        start, count, end = 0, -(-first // self.cost), self.surveyed
        while start < end:
            counters = np.arange(start, min(start + count, end))
            start, count = start + count, min(4 * count, max(200_000 // self.cost**2, 200))
            if self.size > end:
                keys = np.array([key], dtype=np.uint64)
                yield self.draw(streams.mix(keys, counters.astype(np.uint64)))
            else:
                flat, positions = (counters * stride + key % self.size) % self.size, {}
                for name, grid in reversed(self.grids.items()):
                    flat, positions[name] = np.divmod(flat, len(grid.units))
                yield self._at(positions, len(counters))

    def _at(self, positions: Mapping[str, Integers], size: int) -> Batch:
        steps = self.exercise.definition.steps
        columns: dict[str, Column] = {}
        for name, grid in self.grids.items():
            if isinstance(grid.units, range):
                units = grid.units.start + grid.units.step * positions[name]
            else:
                units = np.array(grid.units)[positions[name]]
            if grid.around is not None:
                centre = np.nan_to_num(Batch(steps, columns).values(grid.around))
                units = units + np.rint(centre * 10**grid.places).astype(np.int64)
            columns[name] = Column(units, grid.places)
        return Batch(steps, columns, size)


def _undefined(batch: Batch, formula: Formula, rows: Flags) -> str:
    """If most of the rows leave the formula without a value, the first step at fault and why."""
    undefined = np.flatnonzero(np.isnan(batch.values(formula)) & rows)
    if 2 * len(undefined) <= rows.sum():
        return ""
    (givens,), under = batch.take(undefined[:1]).rows(), reached(formula, batch.steps)
    known = {name: Fraction(text) for name, text in givens.items()}
    steps = {name: step for name, step in batch.steps.items() if name in under}
    for name, step in (steps | {"a requirement": formula}).items():
        try:
            evaluate(step, batch.steps, known)
        except UndefinedError as error:
            return f"{name} is undefined: it leads to {error}"
    return ""
