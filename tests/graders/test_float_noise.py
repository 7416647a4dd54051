"""A result pasted from software is right, though its last digits are those of a float."""

from decimal import Decimal

import pytest

from graders.marks import Outcome
from graders.number import NumberKey, Window, grade_number


def outcome(typed, answer):
    key = Decimal(answer)
    return grade_number(typed, NumberKey(key, 2, (Window(key, key),))).outcome


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        (repr(-4.96 + 0.53 * 8), "-0.72"),
        ("-0,720000000000027", "-0.72"),
        (repr(0.1 + 0.2 - 0.3), "0"),
        (repr(1100.1 * 3), "3300.30"),
    ],
)
def test_a_float_s_error_is_forgiven(typed, answer):
    assert outcome(typed, answer) == Outcome.CORRECT


def test_a_named_mistake_is_known_through_it():
    right, wrong = Decimal("0.72"), Decimal("-0.72")
    key = NumberKey(right, 2, (Window(right, right),), (("sign", Window(wrong, wrong)),))
    assert grade_number("-0.7199999999999998", key).mistakes == ("sign",)


@pytest.mark.parametrize("typed", ["0.7201", "0.720000001", "0.7299999999999998"])
def test_any_larger_error_is_not(typed):
    assert outcome(typed, "0.72") == Outcome.WRONG
