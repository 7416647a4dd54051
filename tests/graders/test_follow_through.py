"""What is carried forward, and what nobody could earn without work."""

from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from exgen import Exercise, ExgenError
from exgen.grading.marking.marker import markers
from exgen.model.manifest import read_manifest
from exgen.rules.interpreter import Attempt
from exgen.rules.marking import OUTCOMES
from exgen.rules.shapes import distinct_ways
from graders import Reason, places_typed
from tests.built_in import FEATURED
from tests.course import marker, marks, outcomes, variants
from tests.lms.attempts import attempts
from tests.lms.qti21_package import erratic_answers

HERE = Path(__file__).parent
SPREAD = '[[problem]]\nexercise = "stepwise.fit_difference"\n'
(FITS,) = variants("stepwise.fit_difference", n=30, r12="0.990", r1="0.800", r2="0.795")
(FIRST,) = variants("stepwise.first_step", n=30, r12="0.990", r1="0.800", r2="0.795")
(KKT,) = variants("lasso.one_active", rho="0.90", c1="0.80", c2="0.73", lam="0.20")


def root(variance, n=30):
    return f"{(float(variance) * (n - 1) / n) ** 0.5:.4f}"


def earned(variant, **answers):
    return sum(m.credit for m in marks(variant, **answers).values() if not m.chosen)


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        (
            "lasso.switch",
            {"selected": "x1", "b": 0.5, "selected_new": "x1", "b_new": 0.6, "rms": 0.1},
        ),
        ("stepwise.fit_difference", {"variance": "0.0007", "rms": "0.0262"}),
    ],
)
def test_the_same_numbers_from_everyone_are_not_carried(name, answers):
    found = [marks(variant, **answers)["rms"] for variant in variants(name, count=120)]
    assert sum(mark.outcome == "carried" for mark in found) <= 2
    assert sum("so it is not carried forward" in mark.note for mark in found) > 60
    assert any("over 10% of variants" in mark.note for mark in found)


# The key is 0.012745.
@pytest.mark.parametrize(
    "slip", ["0.12745", "0.001275", "0.021745", "0.102745", "0.042745", "0.013100"]
)
def test_a_recognisable_slip_is_carried_though_anyone_s_numbers_would_fit(slip):
    mark = marks(FITS, variance=slip, rms=root(slip))["rms"]
    assert mark.outcome == "carried"
    assert float(mark.expected) == pytest.approx(float(root(slip)), abs=5e-5)


def test_a_near_miss_is_carried_though_its_result_is_close_to_a_given():
    (variant,) = variants("lasso.two_active", rho="0.88", c1="0.81", c2="0.92", lam="0.19")
    assert outcomes(variant, b1="-0.0960", b2="0.8145") == ["wrong", "carried"]


@pytest.mark.parametrize("b1", ["0.1044", "0.2025"])  # near 0.1; and leading to nearly c1 - λ
def test_real_work_is_carried_though_a_number_is_by_chance_near_a_handy_one(b1):
    (variant,) = variants("lasso.two_active", rho="0.73", c1="0.67", c2="0.82", lam="0.16")
    b2 = f"{0.66 - 0.73 * float(b1):.4f}"
    assert outcomes(variant, b1=b1, b2=b2) == ["wrong", "carried"]


def test_a_number_invented_to_give_one_earns_nothing():
    for variant in variants("lasso.two_active", count=20):
        c1, lam, rho = (Decimal(variant.givens[name]) for name in ("c1", "lam", "rho"))
        assert marks(variant, b1=c1 - lam - rho, b2="1.0000")["b2"].credit == 0


def test_a_given_copied_as_the_divisor_buys_neither_the_ratio_nor_its_p_value():
    name = str(HERE.parent / "formulas/distributions/welch.py")
    for variant in variants(name, count=10):
        gap = Decimal(variant.givens["gap"])
        typed = {"se": str(10 * gap), "t": "0.100", "p": "0.921"}
        assert not any(mark.credit for mark in marker(name).mark(variant, typed))


def test_routes_that_only_rearrange_a_formula_are_followed_once():
    def routes(name, part):
        return [route for route, *_ in distinct_ways(marker(name).definition, part)]

    assert routes("stepwise.forced", "f1") == routes("stepwise.fit_difference", "rms") == [0]
    assert routes("lasso.two_active", "b2") == [1, 2]  # from either equation


def test_any_other_wrong_answer_is_carried_where_the_result_is_the_student_s_own():
    assert outcomes(KKT, b1="0.3719", resid2="0.3953") == ["wrong", "carried"]
    assert outcomes(KKT, b1="0.6993", resid2="0.1006") == ["wrong", "carried"]
    assert marks(FITS, variance="0.000231", rms=root("0.000231"))["rms"].reason is Reason.COMMON


def test_an_answer_is_common_only_if_it_fits_others_as_closely():
    (variant,) = variants("stepwise.fit_difference", n=60, r12="0.950", r1="0.800", r2="0.795")
    assert root("0.021234", 60) == "0.1445"
    assert outcomes(variant, variance="0.021234", rms="0.1445") == ["wrong", "carried"]
    assert marks(variant, variance="0.021234", rms="0.1446")["rms"].reason is Reason.COMMON
    everyone = variants("stepwise.fit_difference", count=120)
    found = [marks(each, variance="0.021234", rms="0.1445")["rms"] for each in everyone]
    assert sum(mark.outcome == "carried" for mark in found) <= 12


@pytest.mark.parametrize(
    ("name", "case"),
    [("lasso.two_active", None), ("lasso.third_predictor", None), ("lasso.solve", "both")],
)
def test_one_coefficient_fitted_alone_does_not_buy_a_zero_for_the_other(name, case):
    for variant in variants(name, case, count=10):
        c1, lam = (Decimal(variant.givens[given]) for given in ("c1", "lam"))
        found = marks(variant, active="both", b1=c1 - lam.copy_sign(c1), b2=0)
        assert (found["b1"].outcome, found["b2"].credit) == ("mistake", 0)


def test_nor_does_one_that_is_shrunk_alone_buy_what_its_rounding_leaves():
    (variant,) = variants("ridge.correlated", rho="0.60", c1="0.70", c2="0.50", lam="0.50")
    found = marks(variant, b1="0.467", b2="-0.001")
    assert (found["b1"].mistakes, found["b2"].reason) == (("shrunk_alone",), Reason.CONVENIENT)


def test_one_right_number_makes_the_rest_the_student_s_own():
    (variant,) = variants("lasso.switch", "stays")
    right = {key.id: key.answer for key in variant.keys}
    rms = abs(Decimal("0.1234") - Decimal(right["b_new"]))
    assert marks(variant, **right | {"b": "0.1234", "rms": rms})["rms"].outcome == "carried"


def test_work_that_happens_to_land_on_a_named_mistake_is_carried():
    assert outcomes(FITS, variance="0.013184", rms="0.1129") == ["wrong", "carried"]
    (short,) = variants("stepwise.fit_difference", n=50, r12="0.990", r1="0.800", r2="0.795")
    assert outcomes(short, rms=root("0.013", 50)) == ["mistake"]
    assert outcomes(short, variance="0.013", rms=root("0.013", 50)) == ["imprecise", "carried"]


def test_an_invented_value_that_takes_the_work_out_earns_nothing():
    for variant in variants("lasso.one_active", count=40):
        c2, rho = (Decimal(variant.givens[name]) for name in ("c2", "rho"))
        assert marks(variant, b1=1, resid2=c2 - rho)["resid2"].credit == 0
        assert (
            marks(variant, b1="0.9997", resid2=c2 - rho + Decimal("0.0003"))["resid2"].credit == 0
        )
        assert marks(variant, b1="-0.1", resid2=c2 + rho / 10)["resid2"].credit == 0
        assert marks(variant, b1=-1, resid2=c2 + rho)["resid2"].credit == 0
    for variant in variants("stepwise.forced", count=40):
        df = int(variant.givens["n"]) - 3
        found = marks(variant, p1="0.70711", p2="0.70711", f1=df, f2=df)
        assert marks(variant, p1="-0.301511", f1=df / 10)["f1"].outcome != "carried"
        assert "takes the work out" in found["f1"].note
        assert "carried" not in (found["f1"].outcome, found["f2"].outcome)


def test_an_invented_divisor_of_one_earns_nothing():
    name = str(HERE / "exercises/t_statistic.py")
    (variant,) = variants(name, total=523, squares=61, mu=50)

    def last(s, t):
        return marker(name).mark(variant, {"mean": "52.10", "s": s, "t": t})[-1]

    assert last("3.16", "2.10").reason is Reason.CONVENIENT
    assert last("4.37", "1.52").outcome == "carried"


def test_a_zero_is_carried_only_beside_the_fit_of_the_student_s_choice():
    (variant,) = variants("lasso.solve", rho="-0.84", c1="0.78", c2="-0.52", lam="0.11")
    found = marks(variant, active="x2", b1=0, b2="-0.41")
    assert [(m.credit, m.mistakes) for m in found.values()] == [(0, ()), (1, ()), (1, ())]
    assert marks(variant, active="x2", b1=0, b2="-0.3")["b1"].reason is Reason.LONE_ZERO
    assert marks(variant, active="x2", b1=0, b2="-0.4")["b1"].reason is Reason.LONE_ZERO
    for both in variants("lasso.solve", "both", count=20):
        for active in ("none", "x1", "x2"):
            assert earned(both, active=active, b1=0, b2=0) == 0


def test_a_count_is_carried_exactly():
    name = str(HERE / "exercises/whole_carry.py")
    (variant,) = variants(name, r=5, c=7)
    found = {df: marker(name).mark(variant, {"a": "5", "df": str(df)})[1] for df in range(20, 41)}
    assert [df for df, mark in found.items() if mark.outcome == "carried"] == [30]


def test_a_slip_costs_once_and_a_misconception_each_time():
    def both(mistake):
        keys = FIRST.keys[:2]
        typed = {k.id: m.answer for k in keys for m in k.mistakes if m.id == mistake}
        return [mark.credit for mark in marks(FIRST, **typed).values()][:2]

    assert both("n_minus_1_for_df") == [0, 1]
    assert both("r_not_squared") == [0, 0]
    assert outcomes(FIRST, f1="51.56", f2="51.53") == ["mistake", "mistake"]  # n - 1, then n


def test_a_mistake_is_a_slip_everywhere_or_nowhere():
    ex = Exercise("twice", "Twice")
    step = ex.step("y", "y", ex.given("x", "x", 1, 9) * 2)
    ex.mistake("off", step, step + 1, "Too large.", slip=True)
    with pytest.raises(ExgenError, match="everywhere or nowhere"):
        ex.mistake("off", step, step - 1, "Too small.")


def test_zeros_at_the_end_count_as_places():
    (pair,) = variants("lasso.two_active", rho="0.90", c1="0.80", c2="0.80", lam="0.20")
    typed = ("0.32", "0,32", "32%", "8/25", "0.320", "b = 0.3200")
    assert [outcomes(pair, b1=t)[0] for t in typed] == ["imprecise"] * 4 + ["wrong"] * 2
    (variant,) = variants("lasso.solve", rho="-0.42", c1="-0.46", c2="0.29", lam="0.15")
    found = marks(variant, active="both", b1="-0.3100", b2="0.1400")
    assert found["b1"].mistakes == found["b2"].mistakes == ("separate_thresholding",)


def test_short_rounding_is_treated_alike_when_carried_and_is_always_named():
    (forced,) = variants("stepwise.forced", n=42)
    found = marks(forced, p1="0.5076", f1="13.5", f2="13.50", p2="0.5076")  # 13.54
    assert (found["f1"].outcome, found["f1"].credit) == ("imprecise", Fraction(1, 2))
    assert found["f2"].outcome == "wrong"
    mark = marks(FITS, variance="0.01")["variance"]
    assert (mark.credit, mark.reason) == (0, Reason.ROUNDED)
    (close,) = variants("lasso.one_active", rho="0.93", c1="0.86", c2="0.81", lam="0.12")
    assert marks(close, resid2="0.12")["resid2"].reason is Reason.ROUNDED  # 0.1218, and λ


def test_a_conclusion_is_carried_from_a_slip_of_sign():
    (variant,) = variants("lasso.two_active", "sign_fails")
    b1, b2, signs = variant.keys
    typed = {key.id: key.answer.lstrip("-") for key in (b1, b2)}
    (other,) = set(signs.options) - {signs.answer}
    assert marks(variant, **typed, signs=other)["signs"].outcome == "carried"


def test_a_conclusion_that_follows_but_is_not_carried_is_blamed_on_no_misconception():
    (variant,) = variants("inference.chi_square", "retain")
    key = variant.keys[-1]
    assert key.mistake_by_option == {"reject": "rule_reversed"}
    reject = "ABCD"[key.options.index("reject")]
    assert marks(variant, p=variant.keys[2].answer, decision=reject)["decision"].mistakes
    mark = marks(variant, chi2="9.87", p="0.0072", decision=reject)["decision"]
    assert (mark.outcome, mark.mistakes, mark.reason) == ("wrong", (), Reason.UNFOUNDED)


def test_with_fixed_givens_any_honest_error_is_carried(course):
    fixed = "set = { n = 30, r12 = 0.990, r1 = 0.800, r2 = 0.795 }"
    course.build(SPREAD + fixed)
    course.grade(f"student,1a,1b\ns1,0.000231,{root('0.000231')}\n")
    assert course.scores()["s1"][0] == "1"


def test_peers_are_enough_for_a_small_class_and_never_change(course):
    peers = course.build(SPREAD, top="pool = 2").manifest.problems[0].peers
    assert len(peers["stepwise.fit_difference"]["n"]) == 100
    later = course.build(SPREAD, students=("s0", "s1", "s2", "s3"), top="pool = 60")
    assert later.manifest.problems[0].peers == peers


def test_a_released_build_takes_its_peers_from_what_was_issued():
    manifest = read_manifest(HERE.parent / "released/course/output/homework")
    (number, _), spread = next(
        item for item in markers(manifest).items() if item[0][1] == "stepwise.fit_difference"
    )
    variant = manifest.sheets[0].variants[number - 1]
    typed = {"variance": "0.000777", "rms": root("0.000777", int(variant.givens["n"]))}
    assert spread.mark(variant, typed)[1].reason is Reason.COMMON


@pytest.mark.parametrize("name", FEATURED)
def test_the_program_alone_gives_the_graders_marks(name):
    """From its three inputs a part, as a page or an LMS would run it."""
    own, (variant,) = marker(name), variants(name)
    chance = Random(name)
    tried = [attempt.responses for attempt in attempts(own, variant)]
    for typed in tried + [erratic_answers(own, variant, chance) for _ in range(30)]:
        found, inputs = own.mark(variant, typed), {}
        for part, key, mark in zip(own.definition.parts, variant.keys, found, strict=True):
            net = sum(1 if tick in key.answer.split() else -1 for tick in mark.chosen)
            value = net if part.kind == "ticks" else mark.value or Fraction(0)
            inputs |= {f"{part.id}-given": bool(typed[part.id]), f"{part.id}-value": value}
            if part.kind == "number":
                inputs[f"{part.id}-step"] = Fraction(1, 10 ** places_typed(typed[part.id], value))
        attempt = Attempt(own.rules, variant, inputs)
        for part, mark in zip(own.definition.parts, found, strict=True):
            assert float(attempt[f"{part.id}-credit"]) == pytest.approx(mark.credit), typed
            if part.kind != "ticks":
                assert OUTCOMES[int(attempt[f"{part.id}-outcome"])] == mark.outcome, typed
