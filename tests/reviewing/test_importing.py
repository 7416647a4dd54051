"""Points from a table, and decisions from an assistant's copy."""

import shutil

import pytest

import exgen
from tests.course import TEXTBOOK, Course
from tests.grading.instructor import RIGHT, UNREADABLE, answers, decide, review, totals
from tests.reviewing.page import Page

GRADESCOPE = (
    "Name,SID,Email,Total Score,Max Points,Status,Submission Time,1: Lasso (3.0 pts),"
    "2.1: First (1.0 pts),2.2: Second (1.0 pts),2.3: Third (1.0 pts)\n"
    "Student s1,s1,0@example.com,4.5,6,Graded,2027-03-12 10:00,2.0,1.0,0.5,1.0\n"
    "Student s2,s2,1@example.com,3,6,Ungraded,2027-03-12 10:00,3.0,0.0,,\n"
    "Student s3,s3,2@example.com,,6,Missing,,,,,\n"
    "Other Person,x9,9@example.com,6,6,Graded,2027-03-12 10:00,3,1,1,1\n"
)


def take(course, table):
    return exgen.review(course.out, points=course.write("points.csv", table), page=False)


def test_gradescopes_scores_mark_a_build_with_no_responses(course):
    course.build(TEXTBOOK * 2)
    assert any("x9" in note for note in take(course, GRADESCOPE).notes)
    expected = {"s1": ("4.5", "graded"), "s2": ("3", "review"), "s3": ("", "absent")}
    assert course.scores() == expected
    assert not take(course, GRADESCOPE).changes
    assert course.scores() == expected
    feedback = (course.graded / "feedback/s1.html").read_text(encoding="utf-8")
    assert feedback.count("Marked by your instructor</b>") == 6
    unmarked = (course.graded / "feedback/s2.html").read_text(encoding="utf-8")
    assert unmarked.count("<h3>Worked solution") == 1


def test_paper_is_marked_in_the_page_by_problem_and_by_part(course):
    course.build(TEXTBOOK * 2)
    exgen.review(course.out, page=False)
    page = Page(course)
    undo = page.decide("s2", "1", points="1")["undo"]
    page.post(*undo)
    assert page.desk.results[1].status == "absent"
    page.decide("s1", "1", points="2")
    assert page.decide("s1", "2a", points="ok")["error"]
    page.decide("s1", "2a", reading="0.6")
    exgen.review(course.out, page=False)
    assert course.scores()["s1"] == ("3", "review")
    decide(course, "s1", "", points="5")
    exgen.review(course.out, page=False)
    assert course.scores()["s1"] == ("5", "graded")


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ("student,1: Lasso (5.0 pts)\ns1,2\n", "is out of 5, but 1 is worth 3"),
        ("student,1a\ns1,1\ns2,4\n", "line 3: the points for 1a are '4'"),
        ("student,1,1a\ns1,1,1\n", "given twice"),
        ("student,1a,7\ns1,1,1\n", "'7' is no part or problem"),
        ("student,total\ns1,1\n", "no points were found"),
    ],
)
def test_a_faulty_table_gives_nothing(course, table, complaint):
    course.build(TEXTBOOK)
    with pytest.raises(exgen.ExgenError, match=complaint):
        take(course, table)
    assert {r.status for r in exgen.review(course.out, page=False).students} == {"absent"}


def test_a_table_fills_blanks_and_never_replaces_a_mark(course):
    course.build(TEXTBOOK)
    course.grade(answers(s1="0.6,,holds", s2=RIGHT, s3=RIGHT))
    take(course, 'student,1b\ns1,"0,5"\ns2,0\ns3,1\n')
    expected = {"s1": ("2.5", "graded"), "s2": ("3", "review"), "s3": ("3", "graded")}
    assert course.scores() == expected


def test_an_assistants_copy_is_merged_and_disagreements_wait(course, tmp_path_factory):
    course.build(TEXTBOOK)
    course.grade(answers(s1=UNREADABLE, s2=UNREADABLE, s3=UNREADABLE))
    copy = Course(shutil.copytree(course.folder, tmp_path_factory.mktemp("assistant") / "copy"))
    theirs, ours = Page(copy), Page(course)
    theirs.decide("s1", "1b", reading="0.19", comment="One answer, please.")
    theirs.decide("s2", "1b", points="1")
    decide(copy, "s3", "1b", points="0.50")
    ours.decide("s2", "1b", points="0")
    ours.decide("s3", "1b", points="0.5")
    exgen.review(course.out, merge=copy.out, page=False)
    expected = {"s1": ("3", "graded"), "s2": ("2", "review"), "s3": ("2.5", "graded")}
    assert course.scores() == expected
    assert review(course)[0]["comment"] == "One answer, please."
    ours.decide("s2", "1b", points="0")
    again = exgen.review(course.out, merge=copy.out, page=False)
    assert (again.students[1].status, totals(course)["s2"]) == ("graded", "2")
