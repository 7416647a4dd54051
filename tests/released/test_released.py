"""What 0.1.0 issued and what its user decided must survive every later release.

Only public calls and documented files are read. Wording, windows and the manifest's layout are
free to change.
"""

import base64
import csv
import hashlib
import json
import re
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from lxml import etree, html

import exgen

HERE = Path(__file__).parent
EXPECTED = HERE / "expected"
RESPONSES = {"homework": ["answers", "responses.csv"], "exam": ["exam-responses.csv"]}
FROZEN = ("student", "code", "part", "exercise", "case", "id", "givens", "answer", "points")

# Every answer that is not simply right: its outcome, named mistakes and points.
NOT_RIGHT = {
    "homework": {
        ("s2", "1a"): ("mistake", ["no_shrinkage"], 0),
        ("s2", "1b"): ("carried", [], 1),
        ("s2", "5b"): ("wrong", [], 0),
        ("s2", "8a"): ("blank", [], 0),
        ("s3", "14b"): ("blank", [], 0),
    },
    "exam": {
        ("s2", "1a"): ("mistake", ["no_shrinkage"], 1),
        ("s2", "1b"): ("carried", [], Fraction(3, 2)),
    },
}
# The points that the instructor gave to a part in review.csv.
DECIDED = {
    "homework": {("s3", "8a"): Fraction(1, 2), ("s6", "14b"): Fraction(1, 4)},
    "exam": {("s3", "2b"): 1},
}
# In the homework, s4 gave another's sheet code and was accepted, and s5 was given a total.
TOTALS = {
    "homework": {"00417": 54, "s2": 51, "s3": 52.5, "s4": 54, "s5": 30, "s6": 53.25},
    "exam": {"00417": 14, "s2": 10.5, "s3": 13, "s4": 14, "s5": None, "s6": None},
}
COMMENTS = {
    "homework": {
        "00417": "Neatly argued.",
        "s3": "Give one number, Cléo.",
        "s4": "You copied the wrong sheet code.",
        "s5": "Marked from your paper copy.",
        "s6": "The method was sound.",
    },
    "exam": {"s3": "Found on the back of the page."},
}


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    """Work in a copy, which is a course folder that has moved since it was built."""
    monkeypatch.chdir(shutil.copytree(HERE / "course", tmp_path / "course"))


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def expected(name):
    return json.loads((EXPECTED / f"{name}.json").read_bytes())


def key(path):
    return {tuple(row[column] for column in FROZEN) for row in rows(path)}


def words(markup):
    page = html.fromstring(markup)
    etree.strip_elements(page, "script", "style", with_tail=False)
    return " ".join(" ".join(page.itertext()).split()).replace("’", "'")


def page_words(path):
    return words(path.read_text(encoding="utf-8"))


def on_sheet(folder, sheet, number):
    """The words of a problem, and its data files."""
    text = page_words(folder / "handouts" / f"{sheet}.html")
    problem = max(re.findall(rf"Problem {number}\b.*?(?=Problem {number + 1}\b|$)", text), key=len)
    return problem, [path.read_bytes() for path in folder.rglob(f"{sheet}-data{number}.csv")]


def in_pool(bank, code):
    """The words of a Moodle question, and its data files."""
    (question,) = bank.xpath("question[contains(questiontext/text, $code)]", code=code)
    files = question.xpath("questiontext/file[contains(@name, '.csv')]/text()")
    return words(question.findtext("questiontext/text")), [base64.b64decode(f) for f in files]


def assert_shows_the_same(name):
    """Each variant has its story, its options or claims in their order, and its data."""
    folder = Path("output", name)
    bank = etree.parse(folder / "lms" / "moodle.xml").getroot()
    for variant in expected(name):
        if "pool" in variant:
            text, files = in_pool(bank, variant["pool"])
        else:
            text, files = on_sheet(folder, variant["sheet"], variant["problem"])
        assert re.search(".*".join(map(re.escape, variant["shows"])), text), variant
        if "data" in variant:
            assert {hashlib.sha256(file).hexdigest() for file in files} == {variant["data"]}


def assert_grades_the_same(name, late=()):
    grades = exgen.grade(Path("output", name), *RESPONSES[name])
    assert not grades.unmatched
    totals = TOTALS[name] | dict.fromkeys(late)
    assert {result.student.id: result.points for result in grades.students} == totals

    marks = {(r.student.id, part.label): part for r in grades.students for part in r.parts}
    assert marks.keys() >= {*NOT_RIGHT[name], *DECIDED[name]}
    for place, part in marks.items():
        if place in DECIDED[name]:
            assert part.points == DECIDED[name][place], place
        elif place[0] not in ("s5", *late) and totals[place[0]] is not None:
            mark = (part.mark.outcome, list(part.mark.mistakes), part.points)
            assert mark == NOT_RIGHT[name].get(place, ("correct", [], part.max_points)), place

    graded = Path("output", name, "graded")
    statuses = {row["student"]: row["status"] for row in rows(graded / "scores.csv")}
    assert statuses.keys() == totals.keys()
    assert "review" not in statuses.values()
    kept = {(row["student"], row["comment"]) for row in rows(graded / "review.csv")}
    pages = {path.stem: page_words(path) for path in (graded / "feedback").glob("*.html")}
    for student, comment in COMMENTS[name].items():
        assert (student, comment) in kept
        assert [reader for reader, page in pages.items() if comment in page] == [student]


@pytest.mark.parametrize("name", RESPONSES)
def test_marks_and_decisions_survive(name):
    assert_grades_the_same(name)
    assert_grades_the_same(name)  # now from what this release stored


def test_the_build_grades_without_its_assignment_or_exercises():
    Path("homework.toml").unlink()
    shutil.rmtree("own")
    assert_grades_the_same("homework")


@pytest.mark.parametrize("late", [(), ("s1",)], ids=["same class", "late student"])
@pytest.mark.parametrize("name", RESPONSES)
def test_building_again_keeps_what_was_issued(name, late):
    header, *students = Path("class.csv").read_bytes().splitlines(keepends=True)
    joined = [f"{student},Gil Latecomer,gil@example.com\n".encode() for student in late]
    Path("class.csv").write_bytes(b"".join([header, *joined, *students]))
    folder = Path("output", name)
    issued = key(folder / "key.csv")

    exgen.build(f"{name}.toml", to=["html", "moodle"])

    now = key(folder / "key.csv")
    assert {row for row in now if row[0] not in late} == issued
    assert (now != issued) == bool(late and name == "homework")
    assert_shows_the_same(name)
    assert_grades_the_same(name, late)
    assert not list(folder.rglob("*.yours*"))


def test_printed_letters_keep_their_meaning_after_building_again():
    shutil.rmtree("output/homework/graded")
    exgen.build("homework.toml", to=["html"])
    grades = exgen.grade("output/homework", EXPECTED / "homework-right.csv")
    assert [result.points for result in grades.students] == [54] * 6


def test_a_seed_gives_the_same_sheets_and_pools():
    exgen.build("golden.toml", to=["html", "moodle"])
    assert key(Path("output/golden/key.csv")) == key(EXPECTED / "golden-key.csv")
    assert_shows_the_same("golden")


@pytest.mark.parametrize("golden", expected("shown"), ids=lambda golden: golden["exercise"])
def test_a_seed_shows_the_same_variants(golden):
    shown = exgen.show(f"own/{golden['exercise']}.py", seed=golden["seed"], count=4)
    assert golden["variants"] == [
        {
            **{field: variant[field] for field in ("case", "code", "story", "givens")},
            "answers": [part["answer"] for part in variant["parts"]],
            "options": [o["id"] for part in variant["parts"] for o in part.get("options", [])],
        }
        for variant in shown
    ]
