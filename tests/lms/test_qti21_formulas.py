"""A compiled formula, run in floats, has the value that exact arithmetic gives it."""

from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import etree

from exgen import Formula, ceil, maximum, minimum, sign, sqrt, where
from exgen.exporters.lms.qti21.elements import ROOT, assign, node, outcome, template
from exgen.exporters.lms.qti21.formulas import Compiler
from exgen.formulas.exact import evaluate
from exgen.model.definition import Definition
from tests.lms.qti21_engine import Session

# Tenths, whose sums and products often tie exactly and seldom do in floats.
KNOWN = {"x": "0.1", "y": "0.2", "z": "0.3", "w": "-0.7"}
x, y, z, w = (Formula("name", value=name) for name in KNOWN)


def conditions(numbers):
    simple = st.builds(Formula, st.sampled_from(["lt", "le", "eq"]), numbers, numbers)
    joined = st.builds(Formula, st.sampled_from(["and", "or"]), simple, simple)
    return simple | joined | joined.map(Formula.__invert__)


def compound(numbers):
    return st.one_of(
        st.builds(Formula, st.sampled_from(["add", "sub", "mul", "div"]), numbers, numbers),
        st.builds(lambda f, a, b: f(a, b), st.sampled_from([maximum, minimum]), numbers, numbers),
        st.builds(Formula, st.sampled_from(["neg", "abs", "sqrt", "sign", "ceil"]), numbers),
        st.builds(pow, numbers, st.integers(2, 3)),
        st.builds(where, conditions(numbers), numbers, numbers),
    )


leaves = st.sampled_from([x, y, z, w, x + y, z - x, x * 3, z / x, x + y - z, sqrt(z) ** 2])


def in_qti(formula):
    compiler = Compiler(Definition("any", "", "", 6, givens=list(KNOWN)))
    result = assign("result", compiler.compile(formula, {}).expression)
    declared = (outcome(name, kind) for name, kind in compiler.variables.items())
    rules = node("responseProcessing", *compiler.rules, result)
    item = template(node("assessmentItem", outcome("result"), *declared, rules, **ROOT))
    return Session(etree.fromstring(item.format(known=KNOWN)), {}).values["result"]


@settings(max_examples=300)
@given(st.recursive(leaves, compound, max_leaves=8))
@example(1 / (z - x - y))
@example(sqrt(z - x - y))
@example(sign(x + y - z))
@example(ceil((x + y) * 10))
@example(where(x + y <= z, 1, 2))
@example(where(x + y == z, 1, 2))
@example(where(z < x + y, 1, 2))
@example(where(x**12 * y < x**12 * z, 1, 2))
@example(where(w > 0, sqrt(w), 5))
@example(where(sqrt(w) > 0, 1, 2))
@example(where((w > 0) & (sqrt(w) > 0), 1, 2))
@example(where((sqrt(w) > 0) & (w > 0), 1, 2))
@example(where((w < 0) | (sqrt(w) > 0), 1, 2))
@example(where((sqrt(w) > 0) | (w < 0), 1, 2))
def test_a_formula_has_its_exact_value_or_is_undefined_in_both(formula):
    try:
        exact = evaluate(formula, {}, {name: Fraction(text) for name, text in KNOWN.items()})
    except ArithmeticError:
        assert in_qti(formula) is None
    else:
        assert in_qti(formula) == pytest.approx(float(exact), rel=1e-9, abs=0)
