from fractions import Fraction

import pytest

from graders import RubricKey, TextKey, grade_by_rubric, grade_text, grade_written

CASES = {
    ("ridge regression", "correct"): [
        "Ridge  Regression.",
        "ridge-regression",
        "ridgeregression",
        "“ridge\u00a0regression”",
        "ＲＩＤＧＥ regres\u00adsion",
    ],
    ("ridge regression", "referred"): [
        "ridge regresion",
        "ridge",
        "not ridge regression",
        "regression, ridge",
        "I think it is rigde regresion here",
        "r\u0456dge regression",
    ],
    ("ridge regression", "wrong"): ["lasso", "elastic net", "0.5", "?"],
    ("ridge regression", "blank"): ["", " ", "-"],
    ("Fréchet", "correct"): ["FRE\u0301CHET"],
    ("Fréchet", "referred"): ["frechet"],
    ("Gauß", "correct"): ["GAUSS"],
    ("Student's t", "correct"): ["student’s T"],
    ("R²", "correct"): ["r2"],
    ("OLS", "referred"): ["OSL", "O.L.S"],
    ("t", "referred"): ["t test"],
    ("t", "wrong"): ["z", "test"],
    ("岭回归", "referred"): ["是岭回归吧", "回归"],
    ("-", "correct"): ["−"],
    ("-1", "referred"): ["1"],
    ("1 2", "referred"): ["12"],
    ("H0", "wrong"): ["H1"],
}


@pytest.mark.parametrize(("accepted", "outcome"), CASES)
def test_short_text(accepted, outcome):
    for typed in CASES[accepted, outcome]:
        mark = grade_text(typed, TextKey((accepted,)))
        assert (typed, mark.outcome, mark.credit) == (typed, outcome, outcome == "correct")


def test_a_known_wrong_answer_needs_no_review():
    assert grade_text("Median", TextKey(("mean",))).outcome == "referred"
    assert grade_text("Median", TextKey(("mean",), ("median",))).outcome == "wrong"


def test_a_written_answer_earns_nothing_by_itself():
    assert grade_written("A B")[:2] == ("referred", 0)
    assert grade_written(" \n").outcome == "blank"


def test_rubric_lines_earn_their_weights():
    key = RubricKey((Fraction(3), Fraction(1), Fraction(2)))
    assert {grade_by_rubric(typed, key).credit for typed in ("A C", "c, a", "AC")} == {
        Fraction(5, 6)
    }
    assert [grade_by_rubric(typed, key) for typed in ("", "D", "AA", "A-C", "1")] == [None] * 5
