"""The instructor says what an answer is, and the rules mark it."""

import pytest

import exgen
from exgen.grading.reports.pages.report import report
from tests.course import TEXTBOOK, read_csv, snapshot
from tests.grading.instructor import RIGHT, answers, decide, moved, review

# 0.73 - 0.9 * 0.5 = 0.28, which is above the penalty.
CLASS = answers(s1=RIGHT, s2="0.5 or so,0.28,fails", s3="0.6 or so,0.19,holds")


@pytest.fixture
def graded(course):
    course.build(TEXTBOOK)
    course.grade(CLASS)
    return course


def test_later_parts_follow_from_a_reading(graded):
    assert graded.scores()["s2"][1] == "review"
    decide(graded, "s2", "1a", reading="0,5")
    decide(graded, "s3", "1a", reading="0.6")
    parts = graded.grade(CLASS).students[1].parts
    plain = graded.grade(answers(s2="0.5,0.28,fails"), out=graded.folder / "plain").students[1]
    assert [part.mark for part in parts] == [part.mark for part in plain.parts]
    assert [part.mark.outcome for part in parts] == ["wrong", "carried", "carried"]
    assert list(graded.scores().values()) == [("3", "graded"), ("2", "graded"), ("3", "graded")]
    assert "1b: your reading of 1a (0 to 1)" in moved(graded)["s2"][2]
    assert moved(graded)["s3"][2] == "1a: your reading (0 to 1)"
    row = read_csv(graded.graded / "marks.csv")[3]
    assert (row["response"], row["reading"]) == ("0.5 or so", "0,5")
    assert "read this as 0,5" in (graded.graded / "feedback/s2.html").read_text(encoding="utf-8")
    assert graded.grade(CLASS).changes == []


@pytest.mark.parametrize("points", ["0", "0.5", "ok"])
def test_points_without_a_reading_leave_what_may_follow_to_a_person(graded, points):
    for student in ("s2", "s3"):
        decide(graded, student, "1a", points=points)
    graded.grade(CLASS)
    assert [status for _, status in graded.scores().values()] == ["graded", "review", "graded"]
    (later,) = (row for row in review(graded) if row["part"] == "1b")
    assert "may follow from 1a" in later["reason"]
    decide(graded, "s2", "1a", reading="0.5")
    result = graded.grade(CLASS).students[1]
    assert (result.points, result.status) == (2.5 if points == "0.5" else 2, "graded")


def test_a_dropped_part_that_cannot_be_read_does_not_end_follow_through_unseen(course):
    course.build(TEXTBOOK + 'drop = ["b1"]')
    assert course.grade(CLASS).students[1].status == "review"
    decide(course, "s2", "1a", reading="0.5")
    assert course.grade(CLASS).students[1].points == 3


def test_a_reading_is_not_applied_to_a_new_answer(graded):
    decide(graded, "s3", "1a", reading="0.6")
    graded.grade(CLASS)
    graded.grade(CLASS.replace("0.6 or so", "0.9"))
    assert graded.scores()["s3"] == ("2", "review")


@pytest.mark.parametrize(("part", "fault"), [("1a", "cannot be marked"), ("", "with a part")])
def test_a_reading_that_cannot_be_marked_is_refused_by_line(graded, part, fault):
    decide(graded, "s2", part, reading="1 or 2")
    before = snapshot(graded.out)
    with pytest.raises(exgen.ExgenError, match=rf"line \d: the reading '1 or 2'.* {fault}"):
        graded.grade(CLASS)
    assert snapshot(graded.out) == before


def test_the_report_follows_full_points(course):
    course.build(TEXTBOOK)
    text = answers(s1="0.8,,", s2="0.33,,", s3="0.33,,")
    before = report(course.grade(text))
    assert before.items[0].kinds == (0, 0, 0, 1, 2, 0)
    assert before.items[0].patterns
    for student, points in [("s1", "1"), ("s2", "1"), ("s3", "0.5")]:
        decide(course, student, "1a", points=points)
    after = report(course.grade(text))
    assert (after.items[0].kinds, after.items[0].unexplained) == ((2, 0, 1, 0, 0, 0), 0)
    assert not any(one.students for one in after.misconceptions)
