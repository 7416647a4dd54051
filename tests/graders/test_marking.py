from fractions import Fraction

import pytest

from graders import ChoiceKey, Option, TickKey, grade_choice, grade_ticks
from tests.course import marks, outcomes, variants

(KKT,) = variants("lasso.one_active", rho="0.90", c1="0.80", c2="0.73", lam="0.20")
(PAIR,) = variants("lasso.two_active", rho="0.90", c1="0.80", c2="0.80", lam="0.20")
(FIRST,) = variants("stepwise.first_step", n=30, r12="0.990", r1="0.800", r2="0.795")
(FITS,) = variants("stepwise.fit_difference", n=30, r12="0.990", r1="0.800", r2="0.795")
(SWITCH,) = variants(
    "lasso.switch", rho="0.99", lam="0.20", c1="0.800", c2="0.793", c1_new="0.793", c2_new="0.800"
)


@pytest.mark.parametrize(
    ("variant", "answers", "expected"),
    [
        (KKT, {"b1": "", "resid2": "0.19 or 0.2"}, "blank unreadable"),
        (KKT, {"b1": "3/5", "resid2": "19%", "kkt": "holds"}, "correct correct correct"),
        (KKT, {"b1": "0", "resid2": "0.73"}, "wrong mistake"),
        (KKT, {"b1": "0.80", "resid2": "0.01", "kkt": "holds"}, "mistake carried correct"),
        (KKT, {"b1": "0.5", "resid2": "0.28", "kkt": "fails"}, "wrong carried carried"),
        (KKT, {"b1": "0.5", "resid2": "0.281", "kkt": "fails"}, "wrong wrong wrong"),
        (KKT, {"b1": "0.6", "resid2": "0.73", "kkt": "fails"}, "correct mistake carried"),
        (KKT, {"b1": "", "resid2": "0.28"}, "blank wrong"),
        (KKT, {"b1": "0.6", "resid2": "", "kkt": "fails"}, "correct blank wrong"),
        (KKT, {"b1": "2", "resid2": "-1.07"}, "wrong wrong"),
        (PAIR, {"b1": "0.32", "b2": "0.316"}, "imprecise imprecise"),
        (PAIR, {"b1": "0.3"}, "wrong"),
        (PAIR, {"b1": "0.32", "b2": "0.312"}, "imprecise carried"),
        (FIRST, {"f1": "1", "f2": "2", "first": "x2"}, "wrong wrong wrong"),
        (FIRST, {"f1": "49.78", "f2": "51.53", "first": "x2"}, "correct mistake carried"),
        (FITS, {"variance": "0.012745", "rms": "0.1129"}, "correct mistake"),
        (FITS, {"rms": "0.11"}, "wrong"),  # leaving out (n - 1)/n rounds to it too
        (FITS, {"variance": "0", "rms": "0"}, "wrong wrong"),
        (FITS, {"variance": "-4", "rms": "1.9664"}, "wrong wrong"),
        (SWITCH, {"selected": "x2", "b": "0.593", "resid": "0.2129"}, "wrong carried carried"),
        (
            SWITCH,
            {"selected": "x1", "b": "0.3", "selected_new": "x1", "b_new": "0.3", "rms": "0.0001"},
            "correct wrong wrong wrong wrong",
        ),
    ],
)
def test_outcomes(variant, answers, expected):
    assert outcomes(variant, **answers) == expected.split()


def test_default_credit():
    found = marks(PAIR, b1="0.32", b2="0.312", signs="invalid")
    assert [mark.credit for mark in found.values()] == [Fraction(1, 2), 1, 0]


def test_the_end_of_follow_through_is_explained():
    assert "impossible" in marks(FITS, variance="-4", rms="2")["rms"].note
    (forced,) = variants("stepwise.forced")
    assert "division by zero" in marks(forced, p1="1", f1="5")["f1"].note


@pytest.mark.parametrize(
    ("p1", "f1", "outcome"),
    [
        ("0.9500", "250.05", "carried"),  # 249.92 from p as typed, 250.05 from 0.950025
        ("0.9500", "250.60", "wrong"),  # no p that is written 0.9500 gives this
        ("0.9990", "13550", "carried"),  # 13479.75 as typed
        ("0.9990", "14000", "wrong"),  # p = 0.999037 gives it, but so would a guess
    ],
)
def test_digits_kept_beyond_an_earlier_answer_are_allowed_for_up_to_one_percent(p1, f1, outcome):
    (forced,) = variants("stepwise.forced", n=30)
    assert outcomes(forced, p1=p1, f1=f1) == ["wrong", outcome]


OPTIONS = (
    Option("holds", "B", ("It holds, so x₂ stays out.",)),
    Option("fails", "A", ("It fails, so x₂ enters.",)),
)


@pytest.mark.parametrize(
    ("typed", "outcome"),
    [
        *[(t, "correct") for t in ("B", "b", "(b)", "B.", " holds ", "HOLDS", "it holds")],
        *[(t, "correct") for t in ("It holds, so x2 stays out", "B) It holds, so x₂ stays out.")],
        *[(t, "mistake") for t in ("a", "fails")],
        *[(t, "unreadable") for t in ("A or B", "AB", "C", "maybe", "A) holds", "?", "not holds")],
        *[(t, "blank") for t in ("", " - ")],
    ],
)
def test_a_choice_is_read_by_letter_id_or_text(typed, outcome):
    assert grade_choice(typed, ChoiceKey(OPTIONS, "holds", {"fails": "slip"})).outcome == outcome


def test_options_that_differ_by_a_sign_or_a_point_stay_apart():
    texts = ["0.5", "-0.5", "05", "r < 0", "r > 0"]
    options = tuple(Option(f"o{i}", "ABCDE"[i], (text,)) for i, text in enumerate(texts))
    chosen = [grade_choice(text, ChoiceKey(options, "o0", {})).chosen for text in texts]
    assert chosen == [(option.id,) for option in options]


CLAIMS = TickKey(
    tuple(
        Option(name, letter, (text,))
        for name, letter, text in [
            ("close", "A", "Fits are close; very"),
            ("causal", "B", "Selection is causal"),
            ("unstable", "C", "Order is unstable"),
            ("unique", "D", "Order is unstable, always"),
        ]
    ),
    frozenset({"close", "unstable"}),
    {"causal": "causation"},
)


@pytest.mark.parametrize(
    ("typed", "outcome", "credit"),
    [
        *[(t, "correct", 1) for t in ("A, C", "ac", "c and a", "close unstable", "A;C;")],
        ("Fits are close; very; Order is unstable", "correct", 1),
        ("A. Fits are close; very, C. Order is unstable", "correct", 1),
        ("A", "partial", 0.5),
        ("A B C", "partial", 0.5),
        ("A B C D", "mistake", 0),
        ("Order is unstable, always", "wrong", 0),
        *[(t, "unreadable", 0) for t in ("bad", "A, E", "A-C", "A or C", "Fits are far")],
    ],
)
def test_tick_lists_score_as_moodle_s_do(typed, outcome, credit):
    mark = grade_ticks(typed, CLAIMS)
    assert (mark.outcome, mark.credit) == (outcome, credit)


def test_made_up_numbers_near_zero_earn_nothing():
    (forced,) = variants("stepwise.forced")
    assert set(outcomes(forced, p1="0.001", p2="0.001", f1=0, f2=0)) == {"wrong"}
    (spread,) = variants("stepwise.fit_difference")
    assert outcomes(spread, variance="0.0000000001", rms=0) == ["wrong", "wrong"]
    (one,) = variants("lasso.one_active", rho="0.90", c1="0.80", c2="0.73", lam="0.20")
    assert outcomes(one, b1="0.0002", resid2="0.7298") == ["wrong", "wrong"]
    assert outcomes(one, b1="0.06", resid2="0.676") == ["wrong", "carried"]
    (two,) = variants("lasso.two_active", rho="0.90", c1="0.80", c2="0.80", lam="0.20")
    assert outcomes(two, b1="0.6001", b2=0) == ["wrong", "wrong"]


@pytest.mark.parametrize(
    ("name", "givens", "answer"),
    [
        ("lasso.fit_difference", {"rho": "0.92", "b": "0.76"}, {"rms": "0.304001"}),
        ("stepwise.first_step", {"n": 42, "r12": "0.95", "r1": "0.6", "r2": "0.61"}, {"f1": 22.49}),
    ],
)
def test_a_key_that_ends_is_reached_through_roots(name, givens, answer):
    assert outcomes(*variants(name, **givens), **answer) == ["correct"]
