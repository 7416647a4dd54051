"""A given that is typed as an answer buys nothing later, and an honest slip still does."""

import math
from decimal import Decimal
from pathlib import Path

import pytest

import exgen
from graders import Reason
from tests.course import marker, outcomes, variants

BAYES, BOUNDARY = (
    str(Path(__file__).with_name("exercises") / name)
    for name in ("predictive_value.py", "boundary.py")
)


def test_the_base_rate_does_not_buy_the_sensitivity():
    (variant,) = variants(BAYES, base=7, hit=93, alarm=12)
    mark = marker(BAYES).mark(variant, {"positive": "0.07", "value": "0.93"})[1]
    assert (mark.credit, mark.reason) == (0, Reason.CONVENIENT)


@pytest.mark.parametrize(
    ("positive", "value"),
    [("0.0702", "0.927"), ("0.0697", "0.934"), ("0.9302", "0.070"), ("0.9330", "0.070")],
)
def test_a_given_that_is_moved_a_little_cancels_itself_all_the_same(positive, value):
    (variant,) = variants(BAYES, base=7, hit=93, alarm=12)
    mark = marker(BAYES).mark(variant, {"positive": positive, "value": value})[1]
    assert (mark.credit, mark.reason) == (0, Reason.CONVENIENT)


def test_a_number_beside_a_given_that_it_cannot_cancel_is_carried():
    (variant,) = variants("lasso.one_active", rho="0.90", c1="0.80", c2="0.73", lam="0.20")
    assert outcomes(variant, b1="0.7312", resid2="0.0719") == ["wrong", "carried"]


@pytest.mark.parametrize("copy", ["22.4", "22.41"])  # near misses of 22.75
def test_the_new_value_as_the_boundary_buys_neither_a_half_nor_a_class(copy):
    (variant,) = variants(BOUNDARY, m1="20.0", m2="24.0", x="22.4")
    marks = marker(BOUNDARY).mark(variant, {"boundary": copy, "p": "0.5"})
    assert (marks[1].credit, marks[1].reason) == (0, Reason.CONVENIENT)
    (variant,) = variants(BOUNDARY, m1="20.0", m2="24.0", x="23.1")
    first = "AB"[variant.keys[2].options.index("first")]
    marks = marker(BOUNDARY).mark(variant, {"boundary": "23.1", "side": first})
    assert (marks[2].credit, marks[2].reason) == (0, Reason.UNFOUNDED)


@pytest.mark.parametrize("slip", ["22.57", "22.45", "21.25", "20.75"])
def test_honest_errors_beside_a_given_are_carried(slip):
    (variant,) = variants(BOUNDARY, m1="20.0", m2="24.0", x="22.4")
    p = f"{1 / (1 + math.exp(float(slip) - 22.4)):.3f}"
    assert marker(BOUNDARY).mark(variant, {"boundary": slip, "p": p})[1].outcome == "carried"


def test_a_given_that_the_later_part_does_not_use_leaves_its_work_to_do():
    (variant,) = variants(BAYES, base=7, hit=93, alarm=12)
    typed = {"positive": "0.12", "value": str(Decimal("0.0651") / Decimal("0.12"))}
    assert marker(BAYES).mark(variant, typed)[1].outcome == "carried"


def test_a_near_miss_with_a_given_s_digits_is_no_copy():
    (variant,) = variants(BAYES, base=14, hit=90, alarm=2)  # the key is 0.1432
    assert marker(BAYES).mark(variant, {"positive": "0.1401", "value": "0.899"})[1].credit == 1


def test_check_finds_no_shared_answers_that_pay():
    (report,) = exgen.check(BOUNDARY, count=100).reports
    assert report.gamed.share < 0.05
