"""The pieces of each operator's record agree with each other, over random formulas."""

import math
import re
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

import exgen
from exgen.formulas import operators
from exgen.formulas.batch import Batch, Column
from exgen.formulas.honest_work import HonestWork
from exgen.formulas.intervals import Interval
from exgen.formulas.notation import working_line
from exgen.formulas.operators import OPERATORS
from exgen.formulas.tree import CONDITIONS
from tests.formulas.formulas import LOOK_UPS, ROWS, exactly, formulas

each_operator = pytest.mark.parametrize("name", OPERATORS)

# How a reader takes the notation, in Python and with no help from exgen.
READINGS = {
    r"\lvert": "abs(",
    r"\rvert": ")",
    r"\lceil": "ceil(",
    r"\rceil": ")",
    r"\lfloor": "floor(",
    r"\rfloor": ")",
    r"\ln": "log",
    r"\left": "",
    r"\right": "",
    r"\times": "*",
    r"\,": "*",
    "^": "**",
    "{": "(",
    "}": ")",
    "\\": "",
}
FUNCTIONS = vars(math) | {
    "round": lambda x, n=0: math.copysign(math.floor(abs(x) * 10**n + Fraction(1, 2)), x) / 10**n,
    "frac": lambda above: lambda below: above / below,
    "sign": lambda x: (x > 0) - (x < 0),
}


def batch():
    return Batch({}, {name: Column.parse([row[name] for row in ROWS]) for name in ROWS[0]})


def defined(name):
    """Each formula with its exact value, on each row of givens where it has one."""
    found = [
        (formula, at, value)
        for formula in formulas(name)
        for at, row in enumerate(ROWS)
        if (value := exactly(formula, row)) is not None
    ]
    assert len(found) > 30
    return found


@each_operator
def test_the_batch_has_the_exact_value_or_both_are_undefined(name):
    for formula in formulas(name):
        exact = [math.nan if (v := exactly(formula, row)) is None else float(v) for row in ROWS]
        expected = pytest.approx(exact, rel=1e-9, abs=1e-12, nan_ok=True)
        assert batch().values(formula).tolist() == expected, formula.as_data()


@each_operator
def test_the_exact_value_lies_in_the_range_of_honest_work(name):
    work, judged = HonestWork(batch(), 3, {}, {}, None, {}), 0
    for formula, at, value in defined(name):
        low, high = (bound[at] for bound in work.range(formula))
        # There is no range where rounding can take a divisor to 0, and such a draw is not kept.
        if low <= high:
            noise = 1e-9 * max(1, abs(value))
            assert low - noise <= value <= high + noise, (formula.as_data(), ROWS[at])
            judged += 1
    assert judged > 30


@each_operator
def test_an_interval_holds_the_result_for_any_arguments_within_theirs(name):
    operator, chance = OPERATORS[name], np.random.default_rng(0)
    draws = {
        "number": lambda: chance.integers(-30, 31, (3, 2000)) / 10,
        "condition": lambda: chance.integers(0, 2, (3, 2000)) / 1,
        "exponent": lambda: np.tile(chance.integers(1, 5, 2000) / 1, (3, 1)),
        "places": lambda: np.tile(chance.integers(0, 3, 2000) / 1, (3, 1)),
        "count": lambda: np.tile(chance.integers(0, 5, 2000) / 1, (3, 1)),
        "probability": lambda: chance.integers(0, 21, (3, 2000)) / 20,
        "df": lambda: chance.integers(2, 30, 2000) + chance.integers(0, 3, (3, 2000)) / 100,
    }
    ordered = [np.sort(draws[kind](), axis=0) for kind in operator.takes]
    inside = [middle for _, middle, _ in ordered]
    with np.errstate(all="ignore"):
        low, high = operator.interval(*(Interval(low, high) for low, _, high in ordered))
        result = operator.batch(*inside)
    judged = np.isfinite(result) & (low <= high)
    assert judged.sum() > 100
    assert ((low - 1e-12 <= result) & (result <= high + 1e-12))[judged].all()


@each_operator
def test_a_value_ends_within_the_places_that_are_counted(name):
    numbers = batch()
    for formula, at, value in defined(name):
        places = np.broadcast_to(numbers.most_places(formula), len(ROWS))[at]
        assert places == math.inf or (value * 10 ** int(places)).denominator == 1


def read(tex, row):
    tex = re.sub(r"\{\{(\(?)(\w)(\)?)\}\}", lambda slot: slot[1] + row[slot[2]] + slot[3], tex)
    tex = re.sub(r"\\operatorname\{(\w+)\}", r"\1", tex)
    for written, meant in READINGS.items():
        tex = tex.replace(written, meant)
    tex = re.sub(r"\b[\d.]+", r"Fraction('\g<0>')", tex)
    givens = {name: Fraction(text) for name, text in row.items()}
    return eval(tex, FUNCTIONS | givens | {"Fraction": Fraction})


@pytest.mark.parametrize("name", sorted(OPERATORS.keys() - CONDITIONS - LOOK_UPS.keys()))
def test_the_working_reads_back_to_the_value_in_symbols_and_in_numbers(name):
    for formula, at, value in defined(name):
        tests = [node.args[0] for node in formula.nodes() if node.op == "where"]
        branches = {test.as_data(): bool(exactly(test, ROWS[at])) for test in tests}
        symbols = {name: name for name in "xyzws"}
        steps = SimpleNamespace(
            steps={"s": formula}, symbols=symbols, function_steps=[], readings={}
        )
        line = re.sub(
            r"\\\\ &|\\(begin|end)\{aligned\}", "", working_line(steps, "s", branches, set())
        )
        for stage in line.split("=")[1:-1]:
            assert read(stage, ROWS[at]) == pytest.approx(float(value), rel=1e-9, abs=1e-9), stage


def test_each_function_beside_the_records_is_public():
    written = {
        name
        for name, thing in vars(operators).items()
        if getattr(thing, "__module__", "") == operators.__name__ and not name.startswith("_")
    }
    assert written == set(operators.__all__) <= set(dir(exgen))
    assert all(getattr(exgen, name) is getattr(operators, name) for name in written)
