from collections import Counter

import numpy as np
import pytest

from exgen import ExgenError
from exgen.generator import streams
from tests.course import ONE_ACTIVE, variants

NARROW = '[[problem]]\nexercise = "lasso.fit_difference"\nset = { rho = 0.9, b = %s }\n'


def test_the_stream_is_splitmix64():
    outputs = streams.mix(np.array([1234567], np.uint64), np.arange(2, dtype=np.uint64))
    assert outputs.tolist() == [6457827717110365317, 3203168211198807973]


def test_a_student_s_numbers_depend_on_nobody_else(course):
    course.build(students=["s7"])
    alone = course.givens()["s7", "1a"]
    course.out = course.folder / "large"
    course.build(students=[f"s{n}" for n in range(300, 0, -1)])
    assert course.givens()["s7", "1a"] == alone


def test_the_order_of_the_roster_does_not_decide_collisions(course):
    students = [f"s{n}" for n in range(20)]
    problem = NARROW % "{ from = 0.21, to = 0.40 }"
    course.build(problem, students)
    first = course.givens()
    course.out = course.folder / "reversed"
    course.build(problem, students[::-1])
    assert course.givens() == first
    assert len(set(first.values())) == 20


def test_on_a_collision_the_lower_id_keeps_its_numbers(course):
    problem, own = NARROW % "[0.3, 0.4, 0.5]", {}
    for student in map(str, range(8, 12)):
        course.out = course.folder / student
        course.build(problem, [student])
        own.setdefault(course.givens()[student, "1a"], []).append(student)
    numbers, (lower, higher, *_) = next(item for item in own.items() if len(item[1]) > 1)
    course.out = course.folder / "together"
    course.build(problem, [higher, lower])
    assert course.givens()[lower, "1a"] == numbers != course.givens()[higher, "1a"]


def test_a_space_that_is_too_small_is_used_up_and_reported(course):
    built = course.build(NARROW % "[0.3, 0.4, 0.5]", [f"s{n}" for n in range(7)], top="pool = 9")
    assert sorted(Counter(course.givens().values()).values()) == [2, 2, 3]
    assert len(built.manifest.problems[0].pool) == 3
    assert "only 3 variants, so 4 of the students must share" in built.notes[0]


def test_pools_follow_the_mix_and_avoid_the_students_numbers(course):
    problem = ONE_ACTIVE + "cases = { holds = 2, fails = 1 }"
    manifest = course.build(problem, [f"s{n}" for n in range(300)], top="pool = 50").manifest
    pool, owned = manifest.problems[0].pool, [sheet.variants[0] for sheet in manifest.sheets]
    assert Counter(variant.case for variant in pool) == {"holds": 33, "fails": 17}
    assert 170 < sum(variant.case == "holds" for variant in owned) < 230
    assert len({tuple(variant.givens.values()) for variant in pool + owned}) == 350


def test_neither_position_nor_code_betrays_the_answer():
    drawn = variants("lasso.one_active", "holds", count=200)
    assert 70 < sum(variant.keys[2].options[0] == "holds" for variant in drawn) < 130
    mixed = [variant.case for variant in variants("lasso.one_active", count=200)]
    assert set(mixed) == {"holds", "fails"}
    assert 30 < mixed[:100].count("holds") < 70


def test_preferences_give_way_to_the_instructor_s_ranges():
    ranges = {"c1": {"from": "0.5", "to": "0.6"}, "c2": {"from": "0.7", "to": "0.8"}}
    assert {v.case for v in variants("lasso.one_active", count=5, **ranges)} == {"fails"}


@pytest.mark.parametrize(
    ("name", "case", "givens", "message"),
    [
        ("lasso.one_active", None, {"rho": 0.99, "c1": 0.9, "c2": 0.4}, "positive definite"),
        ("lasso.one_active", "holds", {"c1": 0.6, "c2": 0.7}, "no variant of case 'holds'"),
        ("lasso.one_active", None, {"lam": -0.1}, "penalty lam is positive"),
        ("lasso.one_active", None, {"lamda": 0.1}, "Did you mean 'lam'"),
        ("lasso.one_active", "hold", {}, "Did you mean 'holds'"),
        ("lasso.one_active", None, {"rho": "0,9"}, "'0,9' is not a number"),
        ("lasso.one_active", None, {"rho": "nan"}, "'nan' is not a number"),
        ("lasso.one_active", None, {"rho": "1000000000"}, "past the limits"),
        ("lasso.one_active", None, {"rho": {"from": 0.9, "to": 0.8}}, "is empty"),
        ("lasso.fit_difference", None, {"rho": 0.5}, "copying a given"),
        ("stepwise.first_step", None, {"n": 30.5}, "n is a whole number"),
        ("stepwise.first_step", None, {"n": 2}, "n is at least 4"),
        ("stepwise.first_step", None, {"r1": 0.7, "r2": 0.7}, "there is no tie"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused_by_name(name, case, givens, message):
    with pytest.raises(ExgenError, match=message):
        variants(name, case, **givens)


def test_fixed_givens_are_kept_and_a_hidden_mistake_is_reported(course):
    problem = '[[problem]]\nexercise = "stepwise.fit_difference"\n'
    built = course.build(problem + "set = { n = 9000, r12 = 0.99, r1 = 0.8, r2 = 0.795 }")
    assert "factor_left_out cannot be told from the key of rms" in built.notes[0]
