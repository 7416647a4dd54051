from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exgen import ExgenError, Formula, ceil, maximum, sign, sqrt, where
from exgen.formulas.batch import Batch, Column
from exgen.formulas.exact import UndefinedError, evaluate
from tests.course import outcomes, variants

a, b = Formula("name", value="a"), Formula("name", value="b")


def batch(**texts):
    return Batch({}, {name: Column.parse([text]) for name, text in texts.items()})


def rounded(formula, places, **texts):
    column, ends = batch(**texts).rounded(formula, places)
    return column.texts()[0], bool(ends[0])


@pytest.mark.parametrize(
    ("formula", "places", "expected"),
    [
        (a, 2, ("2.68", False)),
        (-a, 2, ("-2.68", False)),
        (a / 3 * 3, 2, ("2.68", False)),
        (sqrt(a) ** 2, 2, ("2.68", False)),
        (sqrt(a) ** 2, 3, ("2.675", True)),
        (a - Decimal("1e-13"), 2, ("2.67", False)),
        (a + Decimal("1e-17"), 3, ("2.675", False)),
        (Decimal("2.674") - a, 2, ("0.00", False)),
        (ceil(a / 3 * 3 * 1000), 0, ("2675", True)),
    ],
)
def test_rounding_is_half_away_from_zero_and_exact(formula, places, expected):
    assert rounded(formula, places, a="2.675") == expected


@given(st.decimals("-9.99", "9.99", places=2), st.sampled_from(["0.8", "1.6", "-0.4", "3", "0.7"]))
def test_quotients_round_as_the_decimal_module_does(top, bottom):
    with localcontext(prec=50):
        expected = (top / Decimal(bottom)).quantize(Decimal("0.001"), ROUND_HALF_UP)
    assert Decimal(rounded(a / b, 3, a=str(top), b=bottom)[0]) == expected


@given(st.decimals("0.01", "0.99", places=2), st.decimals("0.01", "0.99", places=2))
def test_ties_are_ties_however_they_are_reached(x, y):
    numbers = batch(a=str(x), b=str(y))
    for left, right in ((a + b - b, a), (a / b * b, a), (sqrt(a) * sqrt(b), sqrt(a * b))):
        assert numbers.holds((left == right) & (left <= right) & ~(left < right))[0]
        assert numbers.values(sign(left - right))[0] == 0
        assert not numbers.defined(1 / (left - right))[0]


def test_an_undefined_value_fails_a_condition_and_its_opposite():
    numbers = batch(a="-1")
    assert not numbers.holds(sqrt(a) < 1)[0]
    assert not numbers.holds(~(sqrt(a) < 1))[0]
    assert numbers.values(where(a > 0, sqrt(a), maximum(a, 2)))[0] == 2
    with pytest.raises(UndefinedError, match="square root of a negative"):
        evaluate(sqrt(a), {}, {"a": Fraction(-1)})


def test_python_logic_on_a_formula_is_refused_with_the_cure():
    with pytest.raises(ExgenError, match=r"\(a < b\) & \(b < c\)"):
        _ = 0 < a < 1


def test_the_kkt_tie_that_floats_misjudge_holds():
    assert not abs(0.80 - 0.96 * (0.83 - 0.08)) <= 0.08
    (variant,) = variants("lasso.one_active", "holds", rho="0.96", c1="0.83", c2="0.80", lam="0.08")
    assert [key.answer for key in variant.keys] == ["0.7500", "0.0800", "holds"]


def test_the_window_covers_each_route_and_no_more():
    (variant,) = variants("lasso.two_active", rho="0.84", c1="0.61", c2="0.67", lam="0.11")
    assert (variant.keys[1].low, variant.keys[1].high) == ("0.4754", "0.4756")


def test_a_result_that_ends_has_no_width():
    (variant,) = variants("lasso.one_active", rho="0.90", c1="0.80", c2="0.73", lam="0.20")
    assert outcomes(variant, b1="0.6001") == ["wrong"]
    assert outcomes(variant, b1="0.6", resid2="0.1901") == ["correct", "wrong"]
