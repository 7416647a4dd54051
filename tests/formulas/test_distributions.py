"""The distributions against R and against closed forms, and what they cost those who use none."""

import math
import shutil
import subprocess
from fractions import Fraction
from itertools import product

import pytest

import exgen
from exgen import binomial_cdf, chi2_cdf, exp, f_cdf, floor, log, normal_cdf, normal_quantile, t_cdf
from exgen.formulas.batch import Batch, Column
from exgen.formulas.notation import working_line
from exgen.formulas.tree import as_formula, named
from exgen.model.definition import Definition
from tests.formulas.formulas import exactly

DFS = [1, 2.5, 17.38, 240, 50_000]
IN_R = {
    "normal": ("norm", [()], [-37, -20, -8.3, -0.001, 0, 1.96, 9, 30]),
    "t": ("t", [(df,) for df in DFS], [-1e6, -30, -2.1, 0, 0.0001, 1.7, 9, 35]),
    "chi2": ("chisq", [(df,) for df in DFS], [-1, 1e-6, 0.4, 17, 250, 1200, 50_400]),
    "f": ("f", list(product([1, 3, 40.5], DFS)), [0, 1e-6, 0.3, 1, 4.2, 25, 1e5]),
    "binomial": ("binom", list(product([1, 20, 900], [0, 0.03, 0.5, 1])), [-1, 0, 7.5, 19, 500]),
}
AREAS = [1e-30, 1e-9, 0.025, 0.5, 0.7]


def in_r(calls):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    script = "\n".join(f'cat(sprintf("%.17g\\n", {call}))' for call in calls)
    done = subprocess.run(
        ["Rscript", "-"], input=script, capture_output=True, text=True, check=True
    )
    return list(map(float, done.stdout.split()))


def in_a_batch(formula):
    return Batch({}, {"x": Column.parse(["0"])}).values(formula)[0]


@pytest.mark.parametrize("family", IN_R)
def test_both_tails_agree_with_r_to_ten_digits(family):
    name, shapes, xs = IN_R[family]
    asked = {}
    for shape, x in product(shapes, xs):
        below, listed = getattr(exgen, f"{family}_cdf")(x, *shape), ", ".join(map(str, (x, *shape)))
        asked |= {f"p{name}({listed})": below, f"p{name}({listed}, lower.tail=FALSE)": 1 - below}
    for (call, formula), expected in zip(asked.items(), in_r(asked), strict=True):
        found = [float(exactly(formula, {})), in_a_batch(formula)]
        assert found == pytest.approx([expected] * 2, rel=1e-11, abs=1e-300), call


@pytest.mark.parametrize("family", ["normal", "t", "chi2", "f"])
def test_r_finds_the_area_again_beyond_each_quantile(family):
    """R's own qf() is an approximation in places, and its areas are the stricter judge."""
    name, shapes, _ = IN_R[family]
    calls, areas = [], []
    for shape, area, lower in product(shapes[:8], AREAS, [True, False]):
        p = as_formula(area) if lower else 1 - as_formula(area)
        formula = getattr(exgen, f"{family}_quantile")(p, *shape)
        x = float(exactly(formula, {}))
        if lower or area > 0.01:
            assert in_a_batch(formula) == pytest.approx(x, rel=1e-12, abs=1e-15)
        listed = ", ".join(map(repr, (x, *shape)))
        calls.append(f"p{name}({listed}, lower.tail={str(lower).upper()})")
        areas.append(area)
    assert in_r(calls) == pytest.approx(areas, rel=1e-10, abs=0)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (t_cdf(1, 1), 0.75),
        (1 - chi2_cdf(300, 2), exp(-150)),
        (f_cdf(3, 2, 2), 0.75),
        (binomial_cdf(1, 5, 0.5), 0.1875),
        (binomial_cdf(2, 3, 0.1), 0.999),
        (normal_cdf(normal_quantile(0.975)), 0.975),
        (normal_quantile(normal_cdf(0)), 0),
        (exgen.t_quantile(0.75, 1), 1),
        (exgen.chi2_quantile(0.5, 2), 2 * log(2)),
        (exgen.f_quantile(0.9, 2, 2), 9),
        (log(exp(3)), 3),
        (floor(log(1000, 10)), 3),
        (as_formula(8) ** (as_formula(1) / 3), 2),
        (2 ** as_formula(-2), 0.25),
        (as_formula(-2) ** 13, -8192),
        (exgen.rounded(-1.005, 2), -1.01),
        (exgen.rounded(binomial_cdf(0, 5, 0.5), 4), 0.0313),
    ],
)
def test_an_identity_holds_exactly(left, right):
    assert exactly(left == right, {}) == in_a_batch(left == right) == 1


def test_a_tiny_tail_is_not_zero():
    p = 2 * (1 - normal_cdf(20))
    assert exactly(p > 0, {}) == in_a_batch(p > 0) == 1
    assert float(exactly(log(p), {})) == pytest.approx(math.log(math.erfc(20 / math.sqrt(2))))


@pytest.mark.parametrize("name", [*exgen.formulas.distributions.__all__, "exp", "log", "power"])
def test_any_typed_numbers_give_a_value_of_bounded_size_or_none(name):
    count = len(exgen.formulas.operators.OPERATORS[name].takes)
    absurd = ["-1e20", "0", "1e-30", "0.999999999999", "3", "1e6", "1e20"]
    for typed in product(absurd, repeat=count):
        value = exactly(
            exgen.Formula(name, *map(named, "abc"[:count])), dict(zip("abc", typed, strict=False))
        )
        assert value is None or (abs(value) < 1e101 and value.denominator < 10**500), typed
        if name.endswith("cdf") and value is not None:
            assert Fraction(0) <= value <= 1, typed


@pytest.mark.parametrize(
    ("formula", "tex"),
    [
        (1 - normal_cdf(named("x")), r"1 - \Phi(x)"),
        (2 * (1 - t_cdf(abs(named("x")), named("n") - 1)), r"2\,P(T_{n - 1 } > \lvert x\rvert )"),
        (exgen.t_quantile(1 - named("x") / 2, named("n")), r"t_{1 - x/2;\ n }"),
        (binomial_cdf(3, named("n"), named("x")), r"P(\operatorname{Bin}(n,\ x) \le 3)"),
    ],
)
def test_the_working_uses_a_textbook_s_notation(formula, tex):
    definition = Definition("", "", "", 6, symbols={n: n for n in "xns"}, steps={"s": formula})
    assert f"= {tex} " in working_line(definition, "s", {}, set())
