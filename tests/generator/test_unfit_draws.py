"""Draws that cannot be asked fairly are drawn again, and a dead end names its true cause."""

from collections import Counter
from pathlib import Path

import pytest

from exgen import Exercise, ExgenError
from exgen.tools.catalogue import sample
from tests.course import exercise as found_exercise

EXERCISES = Path(__file__).parent / "exercises"


def dealt(exercise, count=1, warn=print, **givens):
    if isinstance(exercise, str):
        exercise = found_exercise(str(EXERCISES / f"{exercise}.py"))
    return sample(exercise, None, givens, "tests", count, warn)


def test_options_that_print_the_same_are_drawn_again():
    sides = {tuple(map(int, v.givens.values())) for v in dealt("twin_options", 60)}
    every = {(a, b) for a in range(2, 7) for b in range(2, 7)}
    assert sides == every - {(2, 2), (4, 4), (3, 6), (6, 3)}
    with pytest.raises(ExgenError, match="options right and added of pick print the same"):
        dealt("twin_options", a=2, b=2)


@pytest.mark.parametrize(
    ("other", "twin"), [("about $0.50$", 5), ("about ${{near}}$", 5), ("about $-{{less}}$", 4)]
)
def test_twins_are_judged_by_the_numbers_that_a_reader_sees(other, twin):
    ex = Exercise("twins", "Twins", working_places=2)
    a = ex.given("a", "a", 3, 6)
    ex.step("tenth", "t", a / 10)
    ex.step("near", "n", 0.5 + a / 10**6)
    ex.step("less", "l", (a - 8) / 10)
    ex.choice("pick", "Which?", right=("about {{tenth}}", True), wrong=(other, False))
    assert {int(v.givens["a"]) for v in dealt(ex, 12)} == {3, 4, 5, 6} - {twin}


def test_a_true_and_a_false_claim_never_read_the_same():
    ex = Exercise("twins", "Twins")
    a = ex.given("a", "a", 1, 3)
    ex.step("square", "s", a**2)
    ex.step("double", "d", 2 * a)
    ex.ticks("claims", "Which?", count=2)
    ex.claim("squared", "$a^2 = {{square}}$.", "Square it.", true=True)
    ex.claim("doubled", "$a^2 = {{double}}$.", "Square it.", true=False)
    assert {v.givens["a"] for v in dealt(ex, 9)} == {"1", "3"}


def test_a_draw_that_cannot_fill_its_tick_list_is_drawn_again():
    found = dealt("ticks_rare", 9, a={"from": 999, "to": 1001})
    assert {v.givens["a"] for v in found} == {"999", "1001"}
    with pytest.raises(ExgenError, match="too few topics"):
        dealt("ticks_rare", a=1000)


def test_a_tick_list_is_filled_whenever_it_can_be():
    for variant in dealt("ticks_greedy", 30):
        false = "small" if int(variant.givens["a"]) > 100 else "big"
        assert (variant.keys[0].answer, set(variant.keys[0].options)) == ("fact", {"fact", false})


def test_a_list_shows_fewer_true_claims_where_it_has_no_more():
    ex = Exercise("few", "Few")
    ex.given("a", "a", 1, 50)
    ex.ticks("claims", "Which?", count=4)
    for name in "wxyz":
        ex.claim(name, f"Claim {name}.", "So.", true=name == "w")
    assert {v.keys[0].answer for v in dealt(ex, 10)} == {"w"}


@pytest.mark.parametrize("givens", [{"s": 0}, {"s": 0, "d": 3}])
def test_a_division_by_zero_is_not_called_a_tie(givens):
    with pytest.raises(ExgenError, match="t is undefined: it leads to a division by zero"):
        dealt("undefined_as_tie", **givens)


@pytest.mark.parametrize("givens", [{}, {"b1": "3.0"}])
def test_a_default_case_that_the_exercise_cannot_deal_stops_with_its_cause(givens):
    cause = "no variant of case 'zero'.*the mistake half cannot be told from the key of l2"
    with pytest.raises(ExgenError, match=cause):
        dealt("dropped_case", **givens)


def test_a_case_that_the_set_givens_exclude_is_left_out_with_a_note():
    notes = []
    assert {v.case for v in dealt("dropped_case", 5, notes.append, b2="-1.9")} == {"kept"}
    assert notes == ["these givens rule out zero, leaving kept."]


def stories(course):
    return {
        sheet.owner.id: [variant.story for variant in sheet.variants]
        for sheet in course.rebuild(to="canvas").manifest.sheets
    }


def test_a_sheet_repeats_no_story_while_others_remain(course):
    problem = '[[problem]]\nexercise = "lasso.fit_difference"\n'
    course.set_up(problem * 4, top="pool = 1")
    issued = stories(course)
    course.set_up(problem * 8, top="pool = 1")
    for student, told in stories(course).items():
        assert told[:4] == issued[student]
        assert len(set(told[:6])) == 6
        assert sorted(Counter(told).values()) == [1, 1, 1, 1, 2, 2]
