"""The part of the authoring interface that declares samples."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from exgen.authoring.grid import LARGEST, Grid
from exgen.authoring.sample import Sample
from exgen.authoring.wording import Wording
from exgen.errors import ExgenError, check_known
from exgen.formulas.exact import evaluate
from exgen.formulas.operators import ceil
from exgen.formulas.tree import Formula, Operand, as_decimal, as_formula, named
from exgen.model.definition import Definition
from exgen.model.sample import MOST_ROWS, SampleModel, Variable, samples_in
from exgen.samples.measures import beyond_data


class Sampling(Wording):
    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        self.samples: dict[str, Sample] = {}

    def sample(self, name: str, rows: Operand) -> Sample:
        """Raw data, different for each variant. It adds the given `name_seed`."""
        self._declare(name)
        model = SampleModel(name, self._checked(rows))
        possible = (model.rows >= 2) & (model.rows <= MOST_ROWS) & (ceil(model.rows) == model.rows)
        if not model.rows.names() and not evaluate(possible, {}, {}):
            raise ExgenError(f"a sample has a whole number of rows from 2 to {MOST_ROWS:,}.")
        self._limit(f"{name} has a whole number of rows from 2 to {MOST_ROWS:,}", possible)
        self._given(model.seed, r"\text{seed}", Grid(range(1, LARGEST + 1), 0))
        self.definition.samples[name] = model
        self.samples[name] = Sample(self, model)
        self.samples[name].book.check_drawn(model.rows)
        return self.samples[name]

    def step(self, name: str, symbol: str, formula: Operand) -> Formula:
        step = super().step(name, symbol, formula)
        for sample in self.samples.values():
            if isinstance(formula, Formula) and formula in sample.book.routes:
                self.route(step, sample.book.routes[formula])
        return step

    def _with_stated_data(self, stated: dict[str, Any]) -> dict[str, Any]:
        """An example's values, with a seed in place of each sample's columns.

        The givens that only say how data are drawn may then be left out.
        """
        definition, sizes = self.definition, {}
        for name, model in definition.samples.items():
            if name in stated:
                self.samples[name].book.close()
                model.stated.append(_in_units(model, stated.pop(name)))
                sizes[model] = len(next(iter(model.stated[-1].values())))
                stated[model.seed] = -len(model.stated)
                if model.rows.value in self.grids:
                    stated.setdefault(model.rows.value, sizes[model])
            elif model.seed not in stated:
                raise ExgenError(f'the example needs its data: {name}={{"column": [...]}}.')
        formulas = [*(named(n) for n in stated if n in definition.steps), *(m.rows for m in sizes)]
        needed = {name for formula in formulas for name in beyond_data(definition, formula)}
        for name, grid in self.grids.items() if sizes else ():
            if name not in needed:
                stated.setdefault(name, grid.value(grid.units[len(grid.units) // 2]))
        if self.grids.keys() <= stated.keys():
            known = {name: Fraction(as_decimal(stated[name])) for name in self.grids}
            for model, size in sizes.items():
                if (rows := evaluate(model.rows, definition.steps, known)) != size:
                    raise ExgenError(f"{model.name} has {rows} rows here, but {size} are given.")
        return stated


def _in_units(model: SampleModel, columns: object) -> dict[str, list[int]]:
    if not isinstance(columns, Mapping):
        first = next(iter(model.columns))
        raise ExgenError(f'give the data by column: {model.name}={{"{first}": [...]}}.')
    check_known("column", model.columns, *columns)
    sizes = {len(values) if isinstance(values, Sequence) else 0 for values in columns.values()}
    if len(columns) < len(model.columns) or len(sizes) > 1 or 0 in sizes:
        raise ExgenError(f"give a list of one length for each of {', '.join(model.columns)}.")
    return {h: [_units(h, v, value) for value in columns[h]] for h, v in model.columns.items()}


def _units(heading: str, variable: Variable, value: str | float | Decimal) -> int:
    if variable.labels:
        check_known("group", variable.labels, value)
        return variable.labels.index(value)
    units = as_decimal(value).scaleb(variable.places)
    if units != int(units):
        raise ExgenError(f"{value} has more than the {variable.places} places of '{heading}'.")
    return int(units)


def per_row(ex: Sampling, formula: Operand) -> Formula:
    """A formula of one sample's columns, once it is known that it can be worked out."""
    for name in samples_in(as_formula(formula)) & ex.samples.keys():
        book = ex.samples[name].book
        book.close()
        return book.per_row(formula)
    raise ExgenError("a column of a sample, or a formula of one, is needed here.")
