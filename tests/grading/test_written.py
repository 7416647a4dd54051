"""Answers in words, from the sheet through review to feedback."""

import json
from html import unescape

import pytest
from pypdf import PdfReader

import exgen
from exgen.errors import ExgenError
from tests.in_words import (
    AWKWARD,
    ESSAY,
    PROBLEMS,
    SECRETS,
    WRITTEN,
    as_csv,
    build,
    decide,
    to_review,
)
from tests.web.test_leaks import everything_in

ANSWERS = as_csv(
    ["student", "1a", "1b", "1c", "1d", "2a", "3a"],
    ["s1", "", ESSAY, "rigde regression", "", "A B", "T test"],
    ["s2", "", "", "lasso", "", " ", "z"],
    ["s3", "", "", "Lasso", "", "", "t-test"],
)


@pytest.fixture
def graded(course):
    build(course, to="html")
    course.grade(ANSWERS)
    return course


def page(course, name):
    return (course.graded / name).read_text("utf-8")


def test_words_reach_review_whole_and_a_blank_is_0(graded):
    assert graded.scores() == {"s1": ("1", "review"), "s2": ("0", "graded"), "s3": ("1", "graded")}
    rows = to_review(graded)
    assert list(rows) == [("s1", "1b"), ("s1", "1c"), ("s1", "2a")]
    assert rows["s1", "1b"]["response"] == f"'{ESSAY}"
    a, b = (given[2:] for given in graded.givens()["s1", "1b"].split())
    assert f"Rubric A (3 points). Compares {a} with {b}.\n" in rows["s1", "1b"]["reason"]
    assert f"The divisor {b} is larger." in rows["s1", "1b"]["reason"]
    waiting = page(graded, "feedback/s1.html")
    assert [secret for secret in SECRETS if secret in waiting] == []
    report = page(graded, "report.html")
    assert "A first check" in report
    assert "Answered:" in report


def test_they_are_marked_by_rubric_lines_or_by_points(graded):
    decide(graded, "s1", p1b="a", p1c="1")
    graded.grade(ANSWERS)
    assert graded.scores()["s1"] == ("5", "review")
    decide(graded, "s1", p2a="2,5")
    graded.grade(ANSWERS, pdf=True)
    assert graded.scores()["s1"] == ("7.5", "graded")
    html = page(graded, "feedback/s1.html")
    assert ESSAY in unescape(html)
    assert "<b>\n" not in html
    assert AWKWARD not in html
    printed = "".join(p.extract_text() for p in PdfReader(graded.graded / "feedback/s1.pdf").pages)
    for words in ("meets A.", "Mentions the denominator.", "trade places", "The end.", "L*2"):
        assert words in html
        assert words in " ".join(printed.split())

    graded.assignment.write_text(graded.assignment.read_text().replace("why = 4", "why = 8"))
    graded.rebuild(to="html")
    graded.grade(ANSWERS)
    assert graded.scores()["s1"] == ("10.5", "graded")
    graded.grade(ANSWERS.replace("The end.", "Another end."))
    assert graded.scores()["s1"] == ("4.5", "review")


@pytest.mark.parametrize(
    ("column", "typed", "message"),
    [
        ("points", {"p1b": "A C"}, "from 0 to 4, or the letters .* from A and B"),
        ("points", {"p1b": "5"}, "from 0 to 4"),
        ("points", {"p1b": "ok"}, "no 'ok'"),
        ("reading", {"p1b": "A"}, "takes no reading"),
        ("points", {"p1c": "ok"}, "right or wrong"),
        ("points", {"p1c": "A"}, "from 0 to 1"),
    ],
)
def test_an_unclear_decision_is_refused_with_its_line(graded, column, typed, message):
    decide(graded, "s1", column, **typed)
    with pytest.raises(ExgenError, match=rf"review\.csv, line \d+: .*{message}"):
        graded.grade(ANSWERS)


def test_a_near_miss_can_be_given_a_reading(graded):
    decide(graded, "s1", "reading", p1c="ridge regression")
    graded.grade(ANSWERS)
    assert graded.scores()["s1"] == ("2", "review")


def test_two_undated_essays_are_both_shown_and_the_rubric_waits(course):
    course.build(WRITTEN, to="html")
    twice = as_csv(["student", "1a"], ["s1", ESSAY], ["s1", "Second thoughts."])
    course.grade(twice)
    assert to_review(course)["s1", "1a"]["response"] == f"'{ESSAY} | Second thoughts."
    assert "Collinear" not in page(course, "feedback/s1.html")
    decide(course, "s1", p1a="0")
    course.grade(twice)
    assert "Marked by your instructor" in page(course, "feedback/s1.html")
    assert "Collinear" in page(course, "feedback/s1.html")


def test_an_answers_file_keeps_the_lines(course):
    build(course, to="html")
    fields = {"format": 1, "exgen": "answers", "student": "s1", "sheet": course.codes()["s1"]}
    saved = course.write("s1-answers.json", json.dumps(fields | {"answers": {"2a": ESSAY}}))
    exgen.grade(course.out, saved)
    assert to_review(course)["s1", "2a"]["response"] == f"'{ESSAY}"


def test_handouts_have_room_and_no_answers_and_keys_have_them(course):
    build(course, students=["s1"], to="pdf,html,latex")
    for name in ("handouts/s1.pdf", "handouts/s1.html", "latex/sheets/s1.tex"):
        text = " ".join(everything_in(course.out / name).split())
        assert "A first check" in text
        assert [secret for secret in SECRETS if secret in text] == []
    assert (course.out / "latex/sheets/s1.tex").read_text().count(r"\exgenwritingline{}") == 12
    for name in ("solutions/s1.pdf", "key.pdf", "key.csv"):
        text = " ".join(everything_in(course.out / name).split())
        assert [secret for secret in SECRETS if secret not in text] == []


def test_simulated_words_are_known_for_simulated(course):
    build(course, students=[f"s{n}" for n in range(12)], to="html")
    text = exgen.simulate(course.out).read_text().replace(" (simulated)", "")
    grades = exgen.grade(course.out, course.write("simulated-responses.csv", text))
    assert grades.trial
    outcomes = {part.mark.outcome for s in grades.students for part in s.parts if part.number > 1}
    assert outcomes >= {"referred", "correct", "wrong"}


def test_a_rewording_keeps_the_sheets_and_a_new_rubric_needs_a_build(graded):
    codes = graded.codes()
    graded.set_up(PROBLEMS.replace("Why can", "How can").replace("first check", "check"))
    graded.rebuild(to="html")
    assert graded.codes() == codes
    graded.set_up(PROBLEMS.replace('"Ties it to the correlation."', '["Ties it.", 2]'))
    with pytest.raises(ExgenError, match="problem 2 has another rubric"):
        graded.grade(ANSWERS)


def test_a_written_question_can_stand_alone(course):
    built = course.build(WRITTEN + '[[problem]]\nid = "x y"\ntext = "Discuss."\n', to="html,qti21")
    assert built.manifest.points == 5
    assert [note for note in built.notes if "givens" in note] == []
    course.grade("student,1a,2a\ns1,Because.,So.\n")
    decide(course, "s1", p1a="B", p2a="1")
    course.grade("student,1a,2a\ns1,Because.,So.\n")
    assert course.scores()["s1"] == ("3", "graded")
