"""A step that is rounded for the page, and a p-value too small for its places."""

from pathlib import Path

import pytest

from exgen.exporters.compose import ProblemComposer
from exgen.formulas.tree import named
from exgen.solver.windows import Windows, batch_of
from tests.course import exercise, marker, variants

PRINTOUT = str(Path(__file__).with_name("distributions") / "printout.py")


def marks(variant, **answers):
    found = marker(PRINTOUT).mark(variant, answers)
    return [mark for key, mark in zip(variant.keys, found, strict=True) if key.id in answers]


def working(variant):
    solution = ProblemComposer.alone(exercise(PRINTOUT).definition).problem(variant).solution
    return [text.source for text in solution.working]


def test_it_prints_with_its_places_and_hides_its_formula():
    (variant,) = variants(PRINTOUT, raw=875, n=100)
    assert variant.values["b"] == "12.50"
    assert "$$b = {{b}}$$" in working(variant)


def test_neither_a_mistake_nor_follow_through_changes_it():
    (variant,) = variants(PRINTOUT, raw=875, n=100)
    ex = exercise(PRINTOUT)
    (mistaken,) = Windows(ex, batch_of(ex, [variant.givens])).worlds.values()
    assert mistaken.batch.rounded(named("t"), 3)[0].texts() == ["12.500"]
    assert mistaken.range(named("t")) == pytest.approx((12.5, 12.5))
    found = marks(variant, root="10.3", t="1.288", whole="13")
    assert [mark.outcome for mark in found] == ["wrong", "carried", "correct"]


def test_rounding_that_is_asked_for_follows_through():
    (variant,) = variants(PRINTOUT, raw=875, n=100)
    assert marks(variant, t="1.52", whole="15")[1].outcome == "carried"


@pytest.mark.parametrize(
    ("typed", "credit"), [("0", 1), ("0.0000", 1), ("5e-32", 1), ("0.001", 0), ("-0.0001", 0)]
)
def test_a_tiny_p_value_is_about_zero(typed, credit):
    (variant,) = variants(PRINTOUT, raw=8999, n=400)
    assert r"\approx {{p}}" in working(variant)[-1]
    assert marks(variant, p=typed)[0].credit == credit
