"""A sample's rows for many variants at once, laid end to end."""

import math
import zlib
from itertools import pairwise

import numpy as np

from exgen.formulas.batch import Batch, Column, Flags, Floats
from exgen.formulas.tree import Formula
from exgen.model.sample import MOST_ROWS, SampleModel, Variable, samples_in
from exgen.samples.noise import noise

_DIGITS = 13  # kept of a value that does not end, such as a logarithm
_LARGEST = 10.0**_DIGITS  # in units of the last place


def row_counts(model: SampleModel, variants: Batch) -> Floats:
    """0 where the givens ask for no possible sample."""
    rows = variants.values(model.rows)
    whole = np.rint(rows)
    return np.where((abs(rows - whole) < 1e-9) & (rows >= 1) & (rows <= MOST_ROWS), whole, 0)


class Rows(Batch):
    """A batch with an entry for each row, in which columns and noise are givens."""

    def __init__(self, model: SampleModel, variants: Batch) -> None:
        self._model = model
        self._variants = variants
        self._counts = row_counts(model, variants).astype(np.int64)
        ends = np.cumsum(self._counts)
        self.spans = [slice(*span) for span in pairwise([0, *ends.tolist()])]
        position = np.arange(ends[-1]) - np.repeat(ends - self._counts, self._counts)
        own = {
            name: Column(np.repeat(units, self._counts), places)
            for name, (units, places) in variants.givens.items()
        }
        own[f"{model.name}.#"] = Column(position + 1, 0)
        super().__init__(variants.steps, own)
        seeds = np.rint(own[model.seed].floats()).astype(np.int64)
        self._undefined = np.zeros(self.size, dtype=bool)
        for heading, variable in model.columns.items():
            for name in variable.formula.names():
                if "." in name and name not in own:
                    stream = name.partition(".")[2]
                    own[name] = noise(stream, seeds.view(np.uint64), position.view(np.uint64))
            column, undefined = self._drawn(variable)
            for number, stated in enumerate(model.stated, start=1):
                rows = (seeds == -number) & (position < len(stated[heading]))
                column.units[rows] = np.array(stated[heading])[position[rows]]
                undefined[rows] = False
            own[f"{model.name}.{heading}"] = column
            self._undefined |= undefined

    def values(self, formula: Formula) -> Floats:
        if formula.names() and not samples_in(formula):
            return np.repeat(self._variants.values(formula), self._counts)
        return super().values(formula)

    def term(self, formula: Formula, span: slice) -> Column:
        """A formula's values in one variant's rows."""
        if formula.op == "name" and samples_in(formula):
            units, places = self.givens[formula.value]
            return Column(units[span], places)
        if formula not in self._computed:
            self._computed[formula] = self.values(formula)
        values, most = self._computed[formula][span], self.most_places(formula)
        size = float(np.abs(values).max())
        if not size < _LARGEST:
            raise ArithmeticError
        room = _DIGITS - 1 - math.floor(math.log10(size or 1))
        places = int(min(most[span].max() if isinstance(most, np.ndarray) else most, room, 22))
        return Column(np.rint(values * 10.0**places).astype(np.int64), places)

    def is_whole(self, span: slice) -> bool:
        """Whether a variant has rows, and a value in each cell."""
        return span.stop > span.start and not self._undefined[span].any()

    def _drawn(self, variable: Variable) -> tuple[Column, Flags]:
        scaled = self.values(variable.formula) * 10.0**variable.places
        undefined = ~(np.abs(scaled) < _LARGEST)
        scaled[undefined] = 0
        units = np.rint(scaled)
        # Only near a tie could the last bits matter, and there the rounding is exact.
        close = np.abs(scaled - units) > 0.499999 - 1e-11 * np.abs(scaled)
        if close.any():
            units[close] = self.take(close).rounded(variable.formula, variable.places)[0].units
        for bound, limit in ((variable.least, np.maximum), (variable.most, np.minimum)):
            if bound is not None:
                units = limit(units, int(bound.scaleb(variable.places)))
        return Column(units.astype(np.int64), variable.places), undefined


def checksum(model: SampleModel, *columns: Column) -> int:
    """Of all that one variant's file holds."""
    heads = [[name, str(v.places), *v.labels] for name, v in model.columns.items()]
    found = zlib.crc32("\n".join(map(",".join, heads)).encode())
    for column in columns:
        found = zlib.crc32(column.units.astype("<i8").tobytes(), found)
    return found
