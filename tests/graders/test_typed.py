import csv
import math
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from graders.arithmetic import MAX_EXPONENT, MAX_NESTING
from graders.typed import MAX_LENGTH, UnreadableError, read_number

SAMPLE = Path(__file__).parents[1] / "fixtures" / "typed-answers.csv"
SAMPLE_ROWS = list(csv.DictReader(SAMPLE.read_text(encoding="utf-8").splitlines()))
MARKS = [None, ".", ","]
seeded = settings(derandomize=True, deadline=None, database=None)


def meaning(typed, mark=None):
    try:
        value = read_number(typed, mark)
    except UnreadableError:
        return "unreadable"
    return "blank" if value is None else value


def expected(means):
    return means if means in ("blank", "unreadable") else Fraction(means)


@pytest.mark.parametrize("row", SAMPLE_ROWS, ids=lambda row: row["typed"])
def test_sample_answers(row):
    assert meaning(row["typed"]) == expected(row["means"])


SPELLINGS = {
    "0.6": [
        "β̂₁ = 0.6",
        "b1 = 0.8 - 0.2 = 0.6",
        "b1 = c1 - λ = 0,8 − 0,2 = 0,6",
        "b1 = max(0.8 - 0.2, 0) = 0.6",
        "b1 = 0.8 - 0.2\n= 0.6",
        "b1: 0.6",
        "b1 ~ 0.6",
        "about 0.6",
        "$0.6$",
        r"\(\hat\beta_1 \approx 0{,}6\)",
        r"$\frac{3}{5}$",
        "=0.6",
        "'0.6",
        "0.6...",
        "0.6…",
        "\xa00.\u200b6\ufeff",
        "٠٫٦",
        "60 %",
        "2 × 0.3",
        "2·0.3",
        "0.3·2",
        "2 x 0.3",
        "3 ÷ 5",
        "⅗",
        "√0.36",
        "SQRT(0.36)",
        "0.36^(1/2)",
        "0.4 - -0.2",
        "(2)(0.3)",
    ],
    "0.64": ["0.8²", "0.8**2", "(-0.8)^2", "R² = 0.64", "1 - R^2 = 0.64"],
    "-0.64": ["(-0.64)", "-0.8^2", "-.64", "−0,64"],
    "0.032": ["3.2×10^-2", "3.2 x 10⁻²", r"3.2\times10^{-2}", "3,2E-02", "32·10^-3"],
    "1.5": ["1½", "1 ½", "1,50"],
    "49.78": ["F(1, 28) = 49.78", "F = (0.64/1)/(0.36/28) ≈ 49.78"],
    "12345.6": ["12,345.6", "12.345,6", "12\u202f345,6", "12'345.6"],
    "27": ["30-2-1"],
    "2": ["sqrt(2)*sqrt(2)", "√2²", "√8/√2", "√2√2", "2."],
    "2/3": ["sqrt(2)*sqrt(2)/3", "sqrt(4/9)"],
    "0": ["√2*√2 - 2", "√8 - 2√2", "-0", "b1 = b2 = 0"],
    "blank": [" ", "\u200b", "—", "--", "'-"],
}


@pytest.mark.parametrize("mark", MARKS)
@pytest.mark.parametrize("means", SPELLINGS)
def test_what_students_type(means, mark):
    found = {typed: meaning(typed, mark) for typed in SPELLINGS[means]}
    assert found == dict.fromkeys(found, expected(means))


@pytest.mark.parametrize(
    ("typed", "unstated", "point", "comma"),
    [
        ("1,250", "unreadable", "1250", "1.25"),
        ("1.250", "1.25", "1.25", "unreadable"),
        ("2*-1,250", "unreadable", "-2500", "-2.5"),
        ("0,250", "0.25", "0.25", "0.25"),
        ("0.250", "0.25", "0.25", "0.25"),
        ("1234,567", "1234.567", "1234.567", "1234.567"),
        ("1 234,567", "1234.567", "1234.567", "1234.567"),
        ("1,250,000", "1250000", "1250000", "1250000"),
    ],
)
def test_a_stated_mark_settles_only_what_is_in_doubt(typed, unstated, point, comma):
    assert [meaning(typed, mark) for mark in MARKS] == list(map(expected, (unstated, point, comma)))


REASONS = {
    "date or a time": [
        "19-Jun",
        "Jun-19",
        "19. Okt",
        "2027-06-19",
        "2027-06-19 00:00:00",
        "6/19/2027",
        "6/19/27",
        "19.06.2027",
        "19-06-27",
        "6月19日",
        "06:19:00",
    ],
    "more than one answer": [
        "0.19 or 0.20",
        "b1 = 0.6, b2 = 0.3",
        "b1=0.6,b2=0.3",
        "b1 = 0.6 b2 = 0.3",
        "x1 = 0.6 x2 = 0.3",
        "b1 = 0 / b2 = 1",
        "b1 = 0.6\nb2 = 0.3",
        "0.6\n-0.3",
        "12\n345",
    ],
    "two numbers": ["12 15", "1 1/2", "1 100/200", "0.6 -0.3", "(1) 0.5"],
    "not a single number": ["0.19,0.20", "1,2,3", "12,34.5", "1,250,5", "15'393 100"],
    "comparison": ["b <= 0.6", "b != 0", "< 0.001"],
    "margin": ["0.6 +- 0.1", "0.6 +/- 0.1", "±0.6"],
    "brackets could": ["0.3158 (6/19)", "0,3(3)", "(18.45)"],
    "decimal point": ["0·5"],
    "lost its": ["3.2×10-2"],
    "unclear where": ["1/2(3)", "√2(1-0.98)"],
    "divides by zero": ["1/0", "0^-1", "1/(√2*√2-2)"],
    "negative": ["sqrt(-4)", "(-4)^0.5"],
    "does not end in a number": ["nan", "inf", "b =", "?", "#DIV/!"],
    "not understood": ["0.6 units", "1_000", "3!", "0.3 ~ 0.4", "__import__('os')*1", "1)"],
    "unfinished": ["(1+2", "1+"],
    "stacks": ["9^9^9^9"],
    "exponent": [f"1e{MAX_EXPONENT + 1}", "1e-999999999", "9^(9^9)"],
    "too many digits": ["(9^99)^99", "((1/9)^99)^99"],
    "nested": ["(" * (MAX_NESTING + 1) + "1" + ")" * (MAX_NESTING + 1), "√" * 200 + "2"],
    "longer than": ["1" * (MAX_LENGTH + 1), "(" * 1_000_000],
}


@pytest.mark.parametrize("reason", REASONS)
def test_doubtful_answers_are_refused_with_the_reason(reason):
    for typed in REASONS[reason]:
        with pytest.raises(UnreadableError, match=reason):
            read_number(typed)


def test_answers_at_the_limits_are_read():
    assert read_number("(" * MAX_NESTING + "1" + ")" * MAX_NESTING) == 1
    assert read_number(f"1e-{MAX_EXPONENT}") == Fraction(1, 10**MAX_EXPONENT)


@seeded
@given(st.integers(-(10**12), 10**12), st.integers(0, 8), st.sampled_from(".,"))
def test_a_decimal_reads_back_under_its_own_mark(units, places, mark):
    value = Decimal(units).scaleb(-places)
    for digits in (f"{value:f}".replace(".", mark), f"{value:e}".replace(".", mark)):
        assert read_number(digits, mark) == read_number(f"b = {digits}.", mark) == Fraction(value)


@seeded
@given(st.integers(1, 10**9))
def test_roots_have_forty_digits_and_square_back(number):
    error = read_number(f"sqrt({number})") - Fraction(math.isqrt(number * 10**100), 10**50)
    assert abs(error) < math.sqrt(number) * 1e-39
    assert read_number(f"sqrt({number}) * sqrt({number})") == number


def combine(parts):
    (left, a), operator, (right, b) = parts
    if operator == "/" and b:
        return f"({left}) / ({right})", a / b
    if operator == "-":
        return f"{left} - ({right})", a - b
    return (f"({left})({right})", a * b) if operator == "*" else (f"{left} + {right}", a + b)


sums = st.recursive(
    st.integers(-999, 999).map(lambda cents: (f"{cents / 100:.2f}", Fraction(cents, 100))),
    lambda inner: st.tuples(inner, st.sampled_from("+-*/"), inner).map(combine),
    max_leaves=10,
)


@seeded
@given(sums)
def test_arithmetic_is_exact(worked):
    typed, value = worked
    assert read_number(typed) == value


@seeded
@given(st.text("0123456789.,+-*/^()e%√²½ ='x") | st.text(), st.sampled_from(MARKS))
@example("12", None)
def test_any_text_gives_a_bounded_value_or_a_reason(typed, mark):
    plain = typed.isascii() and typed.isdigit() and len(typed) < 10
    try:
        value = read_number(typed, mark)
    except UnreadableError as error:
        assert str(error) and not plain
    else:
        assert value == int(typed) if plain else abs(value or 0) <= 10**MAX_EXPONENT
