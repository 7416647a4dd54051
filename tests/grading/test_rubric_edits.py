"""Letters in `review.csv` mean the lines that their row showed, whatever becomes of the rubric."""

import json

import pytest

from tests.grading.instructor import decide, review, save

ESSAY = "student,1a\ns1,Because.\n"
BOUND, RESIDUAL, SIGN = ["Names the bound.", 4], ["Uses the residual.", 2], ["Gives the sign.", 1]


def marked_by(course, *rubric):
    problem = f'[[problem]]\ntext = "Why?"\npoints = 7\nrubric = {json.dumps(rubric)}\n'
    course.build(problem, students=["s1"], to="html")
    course.grade(ESSAY)
    return course.scores()["s1"]


@pytest.fixture
def marked(course):
    marked_by(course, BOUND, RESIDUAL, SIGN)
    decide(course, "s1", "1a", points="A C")
    return course


def test_letters_follow_lines_that_move_or_are_reworded(marked):
    left_open = review(marked)
    assert marked_by(marked, RESIDUAL, SIGN, BOUND) == ("5", "graded")
    assert review(marked)[0]["points"] == "B C"
    save(marked, left_open)
    assert marked_by(marked, RESIDUAL, SIGN, BOUND) == ("5", "graded")
    assert marked_by(marked, ["States the bound.", 4], SIGN, RESIDUAL) == ("5", "graded")


@pytest.mark.parametrize(
    "rubric",
    [
        (["Is clear.", 1], BOUND, RESIDUAL, SIGN),
        (RESIDUAL, SIGN),
        (["Takes the residual.", 2], ["States the bound.", 4], SIGN),
    ],
)
def test_another_rubric_is_marked_again(marked, rubric):
    assert marked_by(marked, *rubric) == ("0", "review")
    assert review(marked)[0]["earlier letters"] == "A C"
    decide(marked, "s1", "1a", points=" ".join("ABCD"[: len(rubric)]))
    assert marked_by(marked, *rubric) == ("7", "graded")
