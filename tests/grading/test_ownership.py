"""Decisions and earlier marks stay with the person and the assignment that they were for."""

import shutil

import pytest

import exgen
from tests.course import TEXTBOOK, Course
from tests.grading.instructor import RIGHT, WRONG, answers, decide, review

CLASS = answers(s1=WRONG, s2=RIGHT)


@pytest.fixture(params=["kept", "not yet read", "in review.csv alone"])
def decided(request, course):
    course.build(TEXTBOOK)
    course.grade(CLASS)
    decide(course, "s1", "1b", points="1", comment="Private")
    if request.param != "not yet read":
        decide(course, "s3", "", points="2", comment="Private")
        course.grade(CLASS)
    if request.param == "in review.csv alone":
        shutil.rmtree(course.graded / ".exgen")
    return course


def assert_nothing_passed_on(course, grades):
    assert [result.points for result in grades.students] == [2, 3, None]
    assert not any(
        b"Private" in page.read_bytes() for page in course.graded.glob("feedback/s?.html")
    )
    assert {row["reason"][:32] for row in review(course)} == {"not applied: it was made for ano"}


def replace_people(course):
    rows = "s1,Ann Newcomer,ann@example.com\ns2,Student s2,1@example.com\ns3,Cy Newcomer,\n"
    course.write("roster.csv", f"id,name,email\n{rows}")


def test_another_assignment_in_the_same_folder_gets_no_decision(decided):
    other = Course(decided.folder / "other")
    other.build(TEXTBOOK, top='title = "Week 4"\npool = 4')
    for _ in range(2):
        assert_nothing_passed_on(decided, other.grade(CLASS, out=decided.graded))
    assert decided.grade(CLASS).students[0].points == 3


def test_a_newcomer_under_a_leaver_s_id_gets_no_decision(decided):
    (decided.out / "manifest.json").unlink()
    replace_people(decided)
    decided.rebuild()
    assert_nothing_passed_on(decided, decided.grade(CLASS))
    decide(decided, "s2", "1a", comment="Fine")
    assert decided.grade(CLASS).students[1].parts[0].comment == "Fine"


def test_a_newcomer_gets_no_floor(course):
    course.build(TEXTBOOK)
    course.grade(answers(s1=RIGHT), never_lower=True)
    (course.out / "manifest.json").unlink()
    replace_people(course)
    course.rebuild()
    grades = exgen.grade(course.out, course.write("new.csv", answers(s2=WRONG)))
    assert [result.points for result in grades.students] == [None, 2, None]


def test_a_person_whose_details_change_keeps_their_decisions(course):
    course.build(TEXTBOOK)
    course.grade(CLASS)
    decide(course, "s1", "1b", points="1")
    course.grade(CLASS)
    replace_people(course)
    course.rebuild(same_people=True)
    for _ in range(2):
        grades = course.grade(CLASS)
        assert (grades.students[0].points, grades.changes) == (3, [])
