"""A forgotten file must not blank anybody's marks."""

import pytest

import exgen
from tests.course import TEXTBOOK, run, snapshot
from tests.grading.instructor import RIGHT, WRONG, answers, totals


@pytest.fixture
def first(course):
    course.build(TEXTBOOK)
    path = course.write("first.csv", answers(s1=RIGHT))
    exgen.grade(course.out, path)
    return path


@pytest.mark.parametrize("name", ["late.csv", "first.csv"])
def test_a_late_file_alone_is_refused(course, first, name):
    late, before = course.write(name, answers(s2=WRONG)), snapshot(course.out)
    result = run("grade", course.out, late)
    assert (result.exit_code, snapshot(course.out)) == (1, before)
    assert all(word in result.stderr for word in (": s1.", str(first), "--allow-missing"))


def test_a_forgotten_resubmission_is_refused(course, first):
    header = "student,timestamp,1a,1b,1c\n"
    course.write("first.csv", f"{header}s1,2027-01-01 10:00,{WRONG}\n")
    again = course.write("again.csv", f"{header}s1,2027-01-02 10:00,{RIGHT}\n")
    exgen.grade(course.out, first, again)
    with pytest.raises(exgen.ExgenError, match=r"Missing: .*again\.csv"):
        exgen.grade(course.out, first)


def test_a_renamed_file_or_a_corrected_id_loses_nothing(course, first):
    renamed = first.rename(first.with_name("week3.csv"))
    assert exgen.grade(course.out, renamed).changes == []
    exgen.grade(course.out, course.write("week3.csv", answers(s2=RIGHT)))
    assert totals(course) == {"s1": "", "s2": "3", "s3": ""}


def test_somebody_who_left_the_roster_is_not_missed(course, first):
    course.build(TEXTBOOK, ["s2", "s3"])
    grades = exgen.grade(course.out, course.write("late.csv", answers(s2=WRONG)))
    assert totals(course)["s2"] == "2"
    assert ([change.student.id for change in grades.changes], grades.notes) == (["s2", "s1"], [])


@pytest.mark.parametrize("graded_before", [True, False])
def test_a_filled_template_that_a_build_renamed_is_named(course, graded_before):
    course.build(TEXTBOOK, to="html")
    template = course.write("out/responses-template.csv", answers(s1=RIGHT))
    if graded_before:
        exgen.grade(course.out, template)
    course.build(TEXTBOOK, ["s1", "s2", "s3", "s4"], to="html")
    with pytest.raises(exgen.ExgenError, match=r"responses-template\.yours\.csv"):
        exgen.grade(course.out, template)
    exgen.grade(course.out, course.out / "responses-template.yours.csv")
    assert totals(course)["s1"] == "3"
