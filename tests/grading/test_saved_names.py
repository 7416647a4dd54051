"""A damaged answers file is still known by the name that its sheet gave it."""

import pytest

import exgen


@pytest.mark.parametrize("ending", ["", "-2027-03-12-180431", "-2027-03-12-180431 (1)-1"])
def test_a_damaged_file_goes_to_its_owners_review(course, ending):
    course.build(to="html")
    damaged = course.write(f"s1-answers{ending}.json", '{"form')
    exgen.grade(course.out, damaged, course.write("late.csv", "student,1a,1b,1c\ns2,1,1,A\n"))
    assert course.scores()["s1"][1] == "review"
