"""Writing short texts and written answers, in Python and in the assignment."""

import pytest

import exgen
from exgen.errors import ExgenError
from tests.course import run
from tests.in_words import MIXED, TERMS, build

OPENING = 'from exgen import Exercise\nex = Exercise("own", "Own")\nex.given("a", "a", 1, 9)\n'


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ('text("t", "Which?", accept=[])', "accept= takes a list of texts"),
        ('text("t", "Which?", accept=[2])', "with ex.number"),
        ('text("t", "Which?", accept=[" "])', "1 to 200 characters"),
        ('text("t", "Which?", accept=["$L_1$"])', "no TeX"),
        ('text("t", "Which?", accept=["{{a}}"])', "only a word of the story"),
        ('text("t", "Which?", accept=["t test"], reject=["T-test"])', "Remove one"),
        ('text("a", "Which?", accept=["t"])', "already defined"),
        ('written("w", "Why?", rubric="Says so.")', "a list of 1 to 26 lines"),
        ('written("w", "Why?", rubric=[])', "a list of 1 to 26 lines"),
        ('written("w", "Why?", rubric=["One.", ("Two.", 0)])', "line 2 of the rubric"),
        ('written("w", "Why?", rubric=["One.", 2])', "line 2 of the rubric"),
        ('written("w", "Why?", rubric=["Uses {{b}}."])', "unknown name in a text 'b'"),
        ('written("w", "Why?", rubric=["One."], lines=0)', "from 1 to 40"),
    ],
)
def test_an_authors_mistake_has_its_line(course, call, message):
    with pytest.raises(ExgenError, match=rf"own\.py, line 4: .*{message}"):
        exgen.show(course.write("own.py", f"{OPENING}ex.{call}\n"))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('rubric = ["One."]', 'or text = "..." for a written question'),
        ('exercise = "terms.py"\ntext = "Why?"', "'text' belongs to a written question"),
        ('text = "Why?"\ndata = true', "'data' belongs to an exercise"),
        ('text = "Why?"\nrubric = "One."', "a list of 1 to 26 lines"),
        ('text = "Why?"\nrubric = { "One." = -1 }', "line 1 of the rubric"),
        ('text = "Why is {{b}} small?"', "write an exercise"),
        (r'text = "Why is $\beta$ small?"', "single quotes"),
    ],
)
def test_an_instructors_mistake_has_its_problem(course, lines, message):
    with pytest.raises(ExgenError, match=f"problem 1: .*{message}"):
        build(course, f"[[problem]]\n{lines}\n")


def test_show_has_the_students_numbers(course):
    file = course.write("mixed.py", MIXED)
    (variant,) = exgen.show(file, set={"a": 12, "b": 150})
    _, why, method, response = variant["parts"]
    assert why["answer"] == "The divisor 150 is larger."
    assert why["rubric"][0] == {"text": "Compares 12 with 150.", "weight": "3"}
    assert method["accept"][0] == "ridge regression"
    assert response["answer"] == {"farm": "crop yield", "shop": "weekly sales"}[variant["story"]]
    assert "Rubric B (0.25 points)" in run("show", file).output


def test_check_wants_no_oracle_for_words_but_reads_their_texts(course):
    terms = course.write("terms.py", TERMS + 'ex.written("w", "Why?", rubric=["Says so."])\n')
    broken = course.write("broken.py", TERMS + 'ex.written("w", "Why?", rubric=[r"$\\nope$"])\n')
    mixed, sound, unsound = exgen.check(
        course.write("mixed.py", MIXED), terms, broken, count=100
    ).reports
    assert (mixed.unverified, mixed.faults, sound.findings) == (["ratio"], [], [])
    assert [fault.place[-17:] for fault in unsound.faults] == ["broken.py, line 6"]


def test_preview_has_the_title_and_the_rubric(course):
    build(course, to="html")
    page = exgen.preview(course.assignment, out=course.folder, open=False).read_text("utf-8")
    assert "A bound" not in page
    assert "Problem 1. A first check" in page
    assert "Ties it to the correlation." in page
