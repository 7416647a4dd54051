"""The range of a function step, against trying every corner."""

import itertools
import math
import statistics

import numpy as np
import pytest

from exgen.formulas.calls import call_range
from exgen.formulas.intervals import Interval


def spread(values):
    mean = sum(values) / len(values)
    return math.sqrt(sum((value - mean) ** 2 for value in values))


FUNCTIONS = {
    "median": statistics.median,
    "range": lambda v: max(v) - min(v),
    "spread": spread,
    "two medians": lambda v: statistics.median(v[:5]) - statistics.median(v[5:]),
    "interleaved medians": lambda v: statistics.median(v[::2]) - statistics.median(v[1::2]),
    "deviations": lambda v: sum(abs(x - statistics.median(v)) for x in v),
    "products": lambda v: sum(a * b for a, b in itertools.pairwise(v)),
    "waves": lambda v: math.sin(sum(i * x for i, x in enumerate(v))),
}


def searched(function, centres, half_width):
    ends = [Interval(np.array([c - half_width]), np.array([c + half_width])) for c in centres]
    return [float(end[0]) for end in call_range(lambda *values: function(values), ends)]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_many_arguments_reach_what_every_corner_does(name):
    chance, function = np.random.default_rng(1), FUNCTIONS[name]
    for _ in range(6):
        centres = chance.integers(-2, 4, 10).tolist()  # with many ties
        corners = itertools.product(*((c - 1e-4, c + 1e-4) for c in centres))
        values = list(map(function, corners))
        expected = pytest.approx([min(values), max(values)], abs=1e-7, rel=0)
        assert searched(function, centres, 1e-4) == expected


@pytest.mark.parametrize(("half_width", "most"), [(0, 1), (1e-4, 16 * 50)])
def test_the_calls_are_linear_in_the_arguments(half_width, most):
    calls = []
    found = searched(lambda v: calls.append(v) or sum(v), range(50), half_width)
    assert found == pytest.approx([1225 - 50 * half_width, 1225 + 50 * half_width], abs=1e-9, rel=0)
    assert len(calls) <= most


@pytest.mark.parametrize("count", [1, 12])
def test_an_undefined_corner_leaves_no_range(count):
    assert np.isnan(searched(lambda v: v[-1] if v[-1] > 0 else math.nan, [0] * count, 1e-4)).all()
