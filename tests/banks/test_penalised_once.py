"""A student who makes one named mistake, and works on from it, pays for it once."""

from collections import Counter
from math import sqrt

import pytest
from scipy import stats

from exgen.authoring.bank import built_in_files
from tests.course import exercise, marks, outcomes, variants

# With it the cross-validation error is the training error, which the part before has asked for.
LEAVES_NO_WORK = {("resampling.leave_one_out", "residual_kept")}


def test_a_mistake_that_a_later_part_goes_on_with_costs_once():
    twice = set()
    for name in built_in_files():
        definition = exercise(name).definition
        for part in definition.parts:
            for route, _, uses in definition.carried_ways(part.id):
                twice |= {
                    (name, mistake.id)
                    for mistake in definition.own_mistakes(part.id)
                    if not (route or mistake.slip)
                    and any(m is mistake for use in uses for m in definition.own_mistakes(use))
                }
    assert twice == LEAVES_NO_WORK


@pytest.mark.parametrize(
    ("name", "mistake", "parts"),
    [
        ("resampling.cross_validation", "summed", ("cv_3", "cv_4")),
        ("inference.sample_size", "not_squared", ("size", "group")),
    ],
)
def test_a_last_step_that_is_left_out_twice_costs_once(name, mistake, parts):
    for variant in variants(name, count=3):
        keys = (key for key in variant.keys if key.id in parts)
        typed = {key.id: m.answer for key in keys for m in key.mistakes if m.id == mistake}
        assert outcomes(variant, **typed) == ["mistake", "carried"]


def test_one_wrong_sign_in_two_equations_costs_once():
    # b1 - 0.5 b2 = -0.7 in place of -0.3, and b2 - 0.5 b1 = 0.4.
    (variant,) = variants("lasso.solve", rho="-0.50", c1="-0.50", c2="0.60", lam="0.20")
    found = outcomes(variant, active="both", b1="-0.6667", b2="0.0667")
    assert found == ["correct", "mistake", "carried"]


def test_right_work_on_one_mistake_is_not_taken_for_another():
    (variant,) = variants("ridge.correlated", rho="0.72", c1="0.53", c2="0.44", lam="0.20")
    assert marks(variant, b2="0.101")["b2"].mistakes == ("scaled_alike",)
    # (0.44 - 0.72 × 0.442)/1.2
    assert outcomes(variant, b1="0.442", b2="0.101") == ["mistake", "carried"]


def test_ignoring_the_pairing_costs_only_the_standard_error():
    for variant in variants("inference.paired", "changes", count=3):
        n, mean, se = (float(variant.slots()[name]) for name in ("n", "mean", "se_apart"))
        t = round(mean, 2) / round(se, 3)
        p = 2 * stats.t.sf(abs(mean / se), 2 * n - 2)
        found = outcomes(variant, mean=f"{mean:.2f}", se=f"{se:.3f}", t=f"{t:.2f}", p=f"{p:.3f}")
        assert found == ["correct", "mistake", "carried", "carried"]


def test_a_named_mistake_is_the_students_own_number_beside_another_error():
    for variant in variants("inference.paired", count=5):
        mean, se = -float(variant.keys[0].answer), float(variant.keys[1].answer) * 1.37
        found = outcomes(variant, mean=f"{mean:.2f}", se=f"{se:.3f}", t=f"{mean / se:.2f}")
        assert found == ["mistake", "wrong", "carried"]


@pytest.mark.parametrize(
    ("name", "part", "options"),
    [("ridge.orthonormal", "subset", 4), ("lasso.two_active", "signs", 2)],
)
def test_each_verdict_is_dealt_about_as_often(name, part, options):
    count, share = 120, 1 / options
    keys = (key for variant in variants(name, count=count) for key in variant.keys)
    dealt = Counter(key.answer for key in keys if key.id == part)
    assert len(dealt) == options
    assert max(dealt.values()) < count * share + 2.5 * sqrt(count * share * (1 - share))
