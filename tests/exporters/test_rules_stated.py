"""A sheet states a rounding rule only where a student has something to round."""

import pytest

from exgen import Exercise
from exgen.exporters.stated_rules import stated_rules


@pytest.mark.parametrize(
    ("work", "stated"),
    [(None, False), (lambda low, high: high - low, False), (lambda low, high: high / low, True)],
    ids=["reading", "difference", "ratio"],
)
def test_readings_alone_need_no_rounding_rule(work, stated):
    ex = Exercise("read", "Read a line")
    a = ex.given("a", "a", 10, 40)
    figure = ex.figure("A line.", x=("x", 0, 1), y=("y", 0, 100), in_question=True)
    figure.line((0, a), (1, 2 * a))
    low = figure.read_y("low", "l", a, within=2)
    high = figure.read_y("high", "h", 2 * a, within=2)
    ex.question("Look at the line.")
    ex.number(low, "Where does it start?", places=0)
    if work:
        ex.number(ex.step("worked", "w", work(low, high)), "Compare its ends.", places=1)
    rules = stated_rules(ex.definition, or_more=True)
    assert any("Rounding" in rule.source for rule in rules) == stated
