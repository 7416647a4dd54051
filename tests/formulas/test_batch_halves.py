"""A batch works in fractions only where rounding could go either way."""

from fractions import Fraction

import numpy as np

from exgen import rounded
from exgen.formulas import exact
from exgen.formulas.batch import Batch, Column
from exgen.formulas.tree import named


def test_only_halves_are_settled_in_fractions(monkeypatch):
    settled, evaluate = [], exact.evaluate

    def recorded(formula, steps, known):
        settled.append(known["x"])
        return evaluate(formula, steps, known)

    monkeypatch.setattr(exact, "evaluate", recorded)
    batch = Batch({}, {"x": Column(np.array([-21, -35, 0, 7, 21, 28, 35, 40]), 2)})
    assert batch.values(rounded(named("x") / 0.14, 0)).tolist() == [-2, -3, 0, 1, 2, 2, 3, 3]
    assert sorted(settled) == [Fraction(units, 100) for units in (-35, -21, 7, 21, 35)]
