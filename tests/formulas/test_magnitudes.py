"""Steps far smaller or larger than a correlation."""

import math
from fractions import Fraction

import pytest

from exgen import Exercise, ExgenError, sqrt
from exgen.tools.catalogue import sample
from tests.course import variants


def only_variant(ex, **givens):
    (variant,) = sample(ex, None, givens, "s", 1, lambda note: None)
    return variant


def test_a_tiny_factor_keeps_its_digits():
    ex = Exercise("binomial", "")
    p = ex.given("p", "p", "0.10", "0.30", "0.01")
    power = ex.step("power", "p^8", p**8)
    chance = ex.step("chance", "P", math.comb(40, 8) * power * ((1 - p) ** 8) ** 4)
    ex.number(chance, "", places=4)
    variant = only_variant(ex, p="0.15")
    (key,) = variant.keys
    assert variant.values["power"] == "0.00000025629"
    assert key.answer == f"{math.comb(40, 8) * 0.15**8 * 0.85**32:.4f}"
    assert 0 < float(key.high) - float(key.low) < 0.0005


def test_tiny_terms_are_added_and_printed_with_their_digits():
    ex = Exercise("posterior", "")
    p = ex.given("p", "p", "0.10", "0.30", "0.01")
    a, b = ex.step("a", "a", (p**12) ** 2), ex.step("b", "b", ((p + 0.01) ** 12) ** 2)
    ex.number(ex.step("share", "s", a / (a + b)), "", places=3)
    variant = only_variant(ex, p="0.15")
    (key,) = variant.keys
    assert float(variant.values["a"]) == pytest.approx(0.15**24, rel=1e-4, abs=0)
    assert key.answer == f"{0.15**24 / (0.15**24 + 0.16**24):.3f}"
    assert float(key.high) - float(key.low) < 0.005


def test_fixed_givens_whose_window_means_nothing_are_refused():
    ex = Exercise("cancelling", "")
    x = ex.given("x", "x", 1000, 90000)
    ex.number(ex.step("gap", "g", (sqrt(x + 0.01) - sqrt(x)) * 10**5), "", places=2)
    with pytest.raises(ExgenError, match="can move gap by more than 2%"):
        only_variant(ex, x=80000)


def test_a_huge_step_is_exact_and_so_are_its_ties():
    ex = Exercise("incomes", "")
    x = ex.given("x", "x", "20000.0", "90000.0", "0.1")
    square = ex.step("square", "S", x * x * 7)
    ex.number(ex.step("third", "t", square / 3), "", places=2)
    ex.require("a tie", square / 3 * 3 == (x + 0.1) * (x - 0.1) * 7 + 0.07)
    for variant in sample(ex, None, {}, "s", 40, lambda note: None):
        exact = 7 * Fraction(variant.givens["x"]) ** 2
        assert Fraction(variant.values["square"]) == exact
        assert abs(Fraction(variant.keys[0].answer) - exact / 3) <= Fraction(1, 200)
    assert only_variant(ex, x="54321.7").values["square"] == "20655929636.23"


def test_a_whole_number_accepts_only_its_neighbours():
    ex = Exercise("trials", "")
    p = ex.given("p", "p", "0.01", "0.20", "0.01")
    ex.number(ex.step("trials", "n", 60 / p), "", places=0)
    (key,) = only_variant(ex, p="0.07").keys
    assert (key.low, key.answer, key.high) == ("857", "857", "858")


def test_negative_correlations_get_stories_that_allow_them():
    usual = {variant.story for variant in variants("stepwise.first_step", "x1", count=60)}
    negative = {variant.story for variant in variants("stepwise.first_step", "negative", count=60)}
    assert "lungs" in usual and len(negative) == 3 and usual.isdisjoint(negative)
