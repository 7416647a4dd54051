"""A compiled formula, run in floats, has the value that exact arithmetic gives it."""

from dataclasses import replace

import pytest
from lxml import etree

from exgen import ExgenError, ceil, sign, sqrt, where
from exgen.exporters.lms.qti21.elements import ROOT, assign, node, outcome, template
from exgen.exporters.lms.qti21.formulas import Compiler
from exgen.formulas.operators import OPERATORS
from exgen.formulas.tree import CONDITIONS
from exgen.model.definition import Definition
from tests.formulas.formulas import ROWS, exactly, formulas, w, x, y, z
from tests.lms.qti21_engine import Session

KNOWN = ROWS[0]


def in_qti(formula):
    compiler = Compiler(Definition("any", "", "", 6, givens=list(KNOWN)))
    result = assign("result", compiler.compile(formula, {}).expression)
    declared = (outcome(name, kind) for name, kind in compiler.variables.items())
    rules = node("responseProcessing", *compiler.rules, result)
    item = template(node("assessmentItem", outcome("result"), *declared, rules, **ROOT))
    return Session(etree.fromstring(item.format(known=KNOWN)), {}).values["result"]


CLOSE_CALLS = [
    1 / (z - x - y),
    sqrt(z - x - y),
    sign(x + y - z),
    ceil((x + y) * 10),
    where(x + y <= z, 1, 2),
    where(x + y == z, 1, 2),
    where(z < x + y, 1, 2),
    where(x**12 * y < x**12 * z, 1, 2),
    where(w > 0, sqrt(w), 5),
    where(sqrt(w) > 0, 1, 2),
    where((w > 0) & (sqrt(w) > 0), 1, 2),
    where((sqrt(w) > 0) & (w > 0), 1, 2),
    where((w < 0) | (sqrt(w) > 0), 1, 2),
    where((sqrt(w) > 0) | (w < 0), 1, 2),
]


def assert_agrees(formula):
    exact = exactly(formula, KNOWN)
    expected = None if exact is None else pytest.approx(float(exact), rel=1e-9, abs=0)
    assert in_qti(formula) == expected, formula.as_data()


@pytest.mark.parametrize("formula", CLOSE_CALLS)
def test_ties_and_guards_are_settled_as_exact_arithmetic_does(formula):
    assert_agrees(formula)


@pytest.mark.parametrize("name", [name for name, operator in OPERATORS.items() if operator.qti])
def test_a_formula_has_its_exact_value_or_is_undefined_in_both(name):
    for formula in formulas(name, 30):
        if all(OPERATORS[node.op].qti for node in formula.nodes() if node.args):
            assert_agrees(where(formula, 1, 0) if name in CONDITIONS else formula)


def test_an_operator_that_qti_lacks_is_refused_by_name(monkeypatch):
    monkeypatch.setitem(OPERATORS, "sqrt", replace(OPERATORS["sqrt"], qti=None))
    with pytest.raises(ExgenError, match="QTI cannot work out sqrt"):
        in_qti(1 + sqrt(x))
