"""What a student is told."""

import re
from dataclasses import replace
from fractions import Fraction

import pytest
from pypdf import PdfReader

import exgen
from exgen.files.output import writing
from exgen.grading.marking.mark_book import MarkBook
from exgen.grading.reports import pages
from exgen.grading.reports.pages.own_numbers import OwnNumbers, decimal_text
from tests.built_in import FEATURED
from tests.course import ONE_ACTIVE, TEXTBOOK, exercise, marker, variants
from tests.exporters.documents import NAMES
from tests.grading.instructor import RIGHT, UNREADABLE, answers, decide
from tests.lms.attempts import reworks
from tests.web.pages import (
    HOSTILE,
    classed,
    page,
    problem,
    right_answers,
    shown,
    table,
    words,
)


def pages_of(grades, pdf):
    folder = grades.folder.with_name("pages")
    with writing(folder, print) as output:
        pages.write_feedback(output, grades, MarkBook(output, "", print), pdf=pdf)
        return {
            path.relative_to(folder).as_posix(): path.read_bytes() for path in output.commit([])
        }


def told(course, student="s1"):
    return shown(course.graded / f"feedback/{student}.html")


def part(course, label, student="s1"):
    return page(course.graded / f"feedback/{student}.html").get_element_by_id(f"part-{label}")


def printed(course, student="s1"):
    reader = PdfReader(course.graded / f"feedback/{student}.pdf")
    return " ".join(" ".join(leaf.extract_text() for leaf in reader.pages).split())


def test_a_mistake_is_named_and_its_consequence_uses_the_student_s_numbers(course):
    course.build(TEXTBOOK)
    course.grade(answers(s1="0.8,0.01,holds"), pdf=True)
    first, second = words(part(course, "1a")), words(part(course, "1b"))
    assert "Your answer 0.8" in first and "least-squares coefficient" in first
    assert "0 of 1 point" in first and "=0.6000" in first
    assert "1 of 1 point" in second and "your answer to (a)" in second
    assert "0.73−0.90×0.8000=0.0100" in second
    assert "2 of 3 points" in told(course) and "0.73−0.90×0.6=0.19" in told(course)
    for phrase in ("2 of 3 points", "least-squares", "your answer to (a)", "0.0100", "Method."):
        assert phrase in printed(course)


@pytest.mark.parametrize(
    ("row", "label", "phrase"),
    [
        ("-0.6,,", "1a", "the right answer with the opposite sign"),
        ("60,,", "1a", "100 times the right answer"),
        ("0.9,,", "1a", "the given ρ"),
        ("0.19,,", "1a", "the answer to 1b"),
        ("0.601,,", "1a", "close, but outside"),
        ("0.6,,", "1b", "No answer"),
        ("0,0.5,", "1b", "An earlier answer near 0, or an impossible one, is not carried forward."),
        ("0.5,0.44,", "1b", "would have given: x2⊤r/n=c2−ρβ^1=0.73−0.90×0.5000=0.2800"),
        ("0.6,0.73,fails", "1c", "right conclusion from your answer to (b): x2⊤r/n=0.7300."),
        ("0.6,0.5,fails", "1c", "carried forward only from numbers that are right, carried"),
        ("1e99,1e-99,", "1a", "Not correct"),
        ("0.6,0.2,", "1b", "Rounded too far"),
        ("0.3719,0.395,", "1b", "asks for 4 decimal places. Your method is right."),
        ("1,-0.17,", "1b", "takes the work out of this part"),
    ],
)
def test_the_diagnosis(course, row, label, phrase):
    course.build(TEXTBOOK)
    course.grade(answers(s1=row))
    assert phrase.replace(" ", "") in words(part(course, label)).replace(" ", "").replace("ˆ", "^")


def test_an_undefined_formula_ends_follow_through_with_its_reason(course):
    course.build(problem("stepwise.forced"))
    course.grade("student,1a,1b,1c,1d,1e\ns1,1,,5,,\n")
    assert "leads to a division by zero, so it cannot be carried" in words(part(course, "1c"))


def test_a_deduction_for_follow_through_is_explained(course):
    course.build(f"[policy]\ncarried = 0.75\n{TEXTBOOK}")
    course.grade(answers(s1="0.5,0.28,fails"))
    for label in ("1b", "1c"):
        assert "carried forward earns 75% of its points" in words(part(course, label))


def test_a_tick_list_says_which_ticks_were_wrong(course):
    manifest = course.build(problem("lasso.interpret")).manifest
    true = right_answers(manifest.sheets[0])["1a"].split(", ")
    false = next(letter for letter in "ABCDEF" if letter not in true)
    course.grade(table({"s1": {"1a": " ".join([false, *true[1:]])}}))
    text = words(part(course, "1a"))
    assert f"You missed {true[0]}. {false} is false, and a wrong tick cancels" in text
    assert f"{true[0]} is true." in text


@pytest.mark.parametrize("name", FEATURED)
def test_own_numbers_agree_with_the_grader(name):
    definition = exercise(name).definition
    places = definition.asked_places
    for variant in variants(name, count=4):
        typed = {part: f"{float(variant.values[part]) * 0.9:.{n}f}" for part, n in places.items()}
        for position, mark in enumerate(marker(name).mark(variant, typed)):
            part = variant.keys[position].id
            if mark.expected is not None and part in places:
                own = dict(mark.own)
                ways = reworks(definition, variant, part)
                assert mark.expected in [way(own) for uses, way in ways if set(uses) == set(own)]
                way = next(
                    way for route, *way in definition.carried_ways(part) if route == mark.way
                )
                source, values = OwnNumbers(definition, part, *way).lines(variant, mark, own)[-1]
                assert f"{{{{{part}}}}}" in source
                assert float(values[part]) == pytest.approx(mark.expected, abs=10 ** -places[part])


def test_numbers_are_rounded_half_away_from_zero():
    assert decimal_text(Fraction(-1, 8), 0, 2) == ("-0.13", False)
    assert decimal_text(Fraction(1, 2), 4, 6) == ("0.5000", True)
    assert decimal_text(Fraction(-1, 10**9), 0, 6) == ("0.000000", False)


@pytest.mark.parametrize("name", FEATURED)
def test_a_simulated_class_reads_its_own_marks(course, name):
    course.build(problem(name), students=[f"s{n}" for n in range(25)], top="pool = 1")
    grades = exgen.grade(course.out, exgen.simulate(course.out))
    for result in [result for result in grades.students if result.state == "submitted"]:
        root = page(course.graded / f"feedback/{result.student.id}.html")
        assert not re.search(r"\{\{|\\[a-z(]|\*\*", words(root.find(".//main")))
        assert float(classed(root, "total")[0].split()[0]) == pytest.approx(result.points, abs=0.01)
        assert len(root.find_class("working")) == 1
        assert all(image.get("alt") for image in root.iter("img"))
        for marked, box in zip(result.parts, root.find_class("marked"), strict=True):
            assert ("good" in box.classes) == (marked.mark.credit == 1)
            if marked.mark.outcome in ("carried", "mistake", "imprecise"):
                assert box.find_class("prose")
            if marked.mark.outcome == "carried" and not (
                marked.mark.chosen or marked.mark.mistakes
            ):
                assert box.find_class("displayed")
    grades.students[1:] = []
    assert pages_of(grades, pdf=True)["feedback/s0.pdf"].startswith(b"%PDF")


def test_the_instructor_s_points_and_comments_replace_the_wait(course):
    course.build(TEXTBOOK)
    responses = answers(s1=UNREADABLE)
    course.grade(responses)
    assert "yet to review 1b" in told(course)
    assert "Awaiting review It holds more than one answer." in words(part(course, "1b"))
    decide(course, "s1", "1b", points="0.5", comment="Give one answer.")
    decide(course, "s1", "", comment="Good work.")
    course.grade(responses, pdf=True)
    for text in (told(course), printed(course)):
        assert "review" not in text and "2.5 of 3 points" in text
        assert all(said in text for said in ("0.5 of 1 point", "Give one answer.", "Good work."))


def test_nobody_gets_a_solution_that_they_could_still_use(course):
    course.build(TEXTBOOK, students=["s1", "s2", "s3", "s4"])
    code = course.codes()["s1"]
    responses = f"student,sheet,1a,1b,1c\ns1,,{RIGHT}\ns2,{code},{RIGHT}\n"
    course.grade(responses)
    decide(course, "s4", "", points="1", comment="Excused.")
    grades = course.grade(responses, pdf=True)
    assert "Method." in told(course) and "Method." in printed(course)
    assert "needs to check" in told(course, "s2") and "No answers were received" in told(
        course, "s3"
    )
    assert "1 of 3 points" in told(course, "s4") and "Excused." in told(course, "s4")
    for student in ("s2", "s3", "s4"):
        for text in (told(course, student), printed(course, student)):
            assert not any(secret in text for secret in ("0.6", "0.19", "Method", code, "s1"))

    grades.students[0] = replace(grades.students[0], state="unfinished")
    grades.students[1] = replace(grades.students[1], awarded=Fraction(2))
    written = pages_of(grades, pdf=False)
    assert shown(written["feedback/s1.html"]).startswith("Your attempt was not finished")
    assert shown(written["feedback/s2.html"]) == "2 of 3 points"


def test_a_problem_with_answers_still_to_come_keeps_its_solution(course):
    course.build(ONE_ACTIVE + TEXTBOOK)
    course.grade("student,1a,1b,1c,2a\ns1,1,1,A,0.5\n", pdf=True)
    first, second = page(course.graded / "feedback/s1.html").find_class("problem")
    assert "Worked solution" in words(first)
    for text in (words(second), printed(course).partition("Problem 2")[2]):
        assert "will follow" in text and "0.6" not in text and "0.19" not in text


def test_a_dropped_part_is_not_counted(course):
    course.build(TEXTBOOK + 'drop = ["resid2"]\n')
    course.grade(answers(s1="0.6,0.5,holds"))
    assert "not counted" in words(part(course, "1b"))


def test_what_people_type_stays_text(course):
    course.build(TEXTBOOK)
    responses = table({s: {"1a": HOSTILE, "1b": "y" * 5000, "1c": "\x07"} for s in ("s1", "s2")})
    course.grade(responses)
    decide(course, "s1", "1a", comment=HOSTILE)
    course.grade(responses, pdf=True)
    feedback, report = (page(course.graded / n) for n in ("feedback/s1.html", "report.html"))
    assert classed(feedback, "typed")[:2] == [HOSTILE, "y" * 300 + "…"]
    assert HOSTILE in classed(feedback, "comment")[0] and HOSTILE in classed(report, "typed")
    assert not feedback.xpath("//script | //*[@onerror]") + report.xpath("//script | //img")
    assert printed(course).replace(" ", "").count(HOSTILE.replace(" ", "")) == 2


def test_students_who_name_themselves_get_safe_and_distinct_files(course):
    manifest = course.build(students=(), top="pool = 1\nversions = 1").manifest
    ids = ["../up", "con", "a/b", "a:b", *NAMES, "x\ud800"]
    grades = course.grade(table({"one": {"sheet": manifest.sheets[0].code, "1a": "1"}}))
    (result,) = grades.students
    grades.students[:] = [
        type(result)(result.student._replace(id=name, name=name), 3, parts=result.parts)
        for name in ids[:-1]
    ]
    grades.students[0].parts[0].response = ids[-1]
    written = pages_of(grades, pdf=True)
    names = [name for name in written if name.endswith(".html")]
    assert len({name.casefold() for name in names}) == len(ids) - 1 == len(written) / 2
    assert all(re.fullmatch(r"feedback/\w[\w.@-]*", name, re.ASCII) for name in names)
    assert [classed(page(written[name]), "byline")[0] for name in names] == ids[:-1]
