"""Statistics as function steps of the givens. Results are remembered, and the data are not."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from exgen.formulas.batch import Batch, Column, Floats
from exgen.formulas.calls import OfColumns
from exgen.formulas.intervals import Interval, hull
from exgen.formulas.precision import UndefinedError
from exgen.formulas.tree import Formula
from exgen.model.definition import Definition
from exgen.model.sample import SampleModel
from exgen.samples.rows import Rows, row_counts

Work = Callable[..., Sequence[float]]
"""From a `Column` for each term to some results. An `ArithmeticError` means that there are none."""
Givens = tuple[float, ...]

_ROWS_AT_ONCE = 50_000
_REMEMBERED = 100_000
_PLACES = 6  # the most that a given has


@dataclass(eq=False)
class Measure:
    """Work on one variant's data, such as a sum or a whole fit."""

    work: Work
    terms: Sequence[Formula]
    among: Formula | None  # the condition that selects its rows
    givens: Sequence[str]  # all that the data and the terms rest on
    results: dict[Givens, Sequence[float]] = field(default_factory=dict)  # empty if undefined

    def of(self, rows: Rows, span: slice) -> Sequence[float]:
        if not rows.is_whole(span):
            return ()
        try:
            columns = [rows.term(term, span) for term in self.terms]
            if self.among is not None:
                kept = rows.term(self.among, span).units != 0
                columns = [Column(units[kept], places) for units, places in columns]
            return self.work(*columns)
        except ArithmeticError:
            return ()


@dataclass(eq=False)
class Measures:
    """All those of one sample. They are taken together, since drawing the data costs most."""

    model: SampleModel
    steps: Mapping[str, Formula]
    listed: list[Measure] = field(default_factory=list)

    def results(self, measure: Measure, variants: Sequence[Givens]) -> list[Sequence[float]]:
        if missing := [own for own in dict.fromkeys(variants) if own not in measure.results]:
            if len(measure.results) > _REMEMBERED:
                measure.results = {v: measure.results[v] for v in {*variants}.difference(missing)}
            self._take(measure.givens, missing)
        return [measure.results[own] for own in variants]

    def _take(self, names: Sequence[str], variants: Sequence[Givens]) -> None:
        table = np.array(variants)
        units = np.rint(table * 10**_PLACES).astype(np.int64)
        batch = Batch(self.steps, {n: Column(units[:, at], _PLACES) for at, n in enumerate(names)})
        size = int(_ROWS_AT_ONCE // max(row_counts(self.model, batch).max(), 1))
        for start in range(0, batch.size, size):
            chunk = np.arange(start, min(start + size, batch.size))
            rows = Rows(self.model, batch.take(chunk))
            for measure in self.listed:
                if {*measure.givens} <= {*names}:
                    keys = table[chunk][:, list(map(names.index, measure.givens))].tolist()
                    for key, span in zip(map(tuple, keys), rows.spans, strict=True):
                        if key not in measure.results:
                            measure.results[key] = measure.of(rows, span)


@dataclass(frozen=True, eq=False)
class Statistic(OfColumns):
    """One of a measure's results. Its arguments are the measure's givens."""

    name: str
    measures: Measures
    measure: Measure
    # Of the result, then of any that honest software gives instead. With none, it is 1 where the
    # measure has results, and otherwise 0.
    positions: Sequence[int]

    def __call__(self, *givens: float) -> float:
        if math.isnan(value := self._of([givens])[0][0]):
            model = self.measures.model
            raise UndefinedError(
                f"some row of {model.name} in which a column has no value, or one past 13 digits"
                if self.name == model.checksum
                else f"data for which {self.name} has no value"
            )
        return value

    def values(self, arguments: Sequence[Floats]) -> Floats:
        return self._columns(arguments)[0]

    def range(self, arguments: Sequence[Floats]) -> Interval:
        return hull(*self._columns(arguments))

    def _columns(self, arguments: Sequence[Floats]) -> list[Floats]:
        variants = list(zip(*(argument.tolist() for argument in arguments), strict=True))
        return list(np.array(self._of(variants), dtype=np.float64))

    def _of(self, variants: Sequence[Givens]) -> list[list[float]]:
        found = self.measures.results(self.measure, variants)
        picked = [[own[at] if own else math.nan for own in found] for at in self.positions]
        return picked or [[float(bool(own)) for own in found]]


def beyond_data(definition: Definition, formula: Formula) -> list[str]:
    """The names on which a formula rests, for someone who has the data and not their model."""
    calls = {n: s for n, s in definition.steps.items() if isinstance(s.value, Statistic)}
    found = definition.reached(formula, stop_at=calls)
    for statistic in [calls[name].value for name in found if name in calls]:
        measure = statistic.measure
        for term in (*measure.terms, *([] if measure.among is None else [measure.among])):
            found += beyond_data(definition, term)
    return found
