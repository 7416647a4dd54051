"""A practice page and its assignment never share numbers, whichever is written first."""

import json
import re
import zlib
from base64 import b64decode
from fractions import Fraction

import pytest

import exgen
from tests import in_words
from tests.course import TEXTBOOK, run

SEED = "a secret that no page may hold"
# Forty variants, so that chance alone would not keep them apart.
SMALL = """
from exgen import Exercise

ex = Exercise("small", "Small")
a = ex.given("a", "a", 11, 50)
ex.question("Take $a = {{a}}$.")
third = ex.step("third", "t", a / 53)
ex.number(third, "Divide it by 53.", places=4)
ex.number(ex.step("more", "m", third * a + 3), "Multiply that by $a$, and add 3.", places=3)
"""
PROBLEM = '[[problem]]\nexercise = "small.py"\n'


def topics_in(file):
    packed = re.findall(r'id="topic-\d+">([^<]*)', file.read_text(encoding="utf-8"))
    return [json.loads(zlib.decompress(b64decode(each))) for each in packed]


def practise(course, **options):
    return exgen.practice(course.assignment, out=course.folder / "p.html", open=False, **options)


def shown(course, **options):
    (topic,) = topics_in(practise(course, **options).file)
    rows = [*topic["peers"], *(variant["known"] for variant in topic["variants"])]
    return {Fraction(row["a"]) for row in rows}


def issued(built):
    return {Fraction(variant.givens["a"]) for variant in built.manifest.variants()}


@pytest.fixture
def small(course):
    course.write("small.py", SMALL)
    course.set_up(PROBLEM, students=[f"s{n}" for n in range(10)], top="pool = 10", seed=SEED)
    return course


def test_a_page_that_comes_first_changes_no_sheet_and_shares_no_numbers(small):
    before = issued(small.rebuild())
    small.out.rename(small.folder.with_name(small.folder.name + "-gone"))
    page = shown(small, count=15)
    assert issued(small.rebuild()) == before
    assert (len(page), len(before), page & before) == (15, 20, set())


def test_a_page_ignores_the_build_of_another_assignment_of_its_name(small, monkeypatch):
    monkeypatch.chdir(small.folder)
    other = small.folder / "other" / small.assignment.name
    other.parent.mkdir()
    other.write_text(
        f'title = "Other"\nseed = "other"\npool = 40\n{PROBLEM}'.replace("small", "../small")
    )
    assert len(issued(exgen.build(other, to="moodle"))) == 40
    assert len(shown(small, count=15)) == 15


def test_a_page_avoids_a_build_for_another_class(small):
    roster = small.write("other.csv", "id\n" + "".join(f"t{n}\n" for n in range(8)))
    built = issued(small.rebuild(roster=roster))
    assert shown(small, count=8).isdisjoint(built)


def test_late_students_share_numbers_with_each_other_sooner_than_with_the_page(small):
    small.rebuild()
    page = shown(small, count=15)
    small.set_up(PROBLEM, students=[f"s{n}" for n in range(40)], top="pool = 10", seed=SEED)
    late = issued(small.rebuild())
    assert (len(late), late & page) == (25, set())


def test_givens_that_a_page_has_shown_cannot_be_set_later(small):
    a = min(shown(small, count=5))
    for students in (["s1"], []):
        small.set_up(PROBLEM + f"set = {{ a = {a} }}", students=students, seed=SEED)
        with pytest.raises(exgen.ExgenError, match="a practice page shows"):
            small.rebuild()


def test_a_renamed_assignment_still_avoids_its_page(small):
    a = min(shown(small, count=5))
    small.set_up(PROBLEM + f"set = {{ a = {a} }}", students=["s1"], seed=SEED)
    renamed = small.assignment.rename(small.folder / "renamed.toml")
    with pytest.raises(exgen.ExgenError, match="a practice page shows"):
        exgen.build(renamed, to="html", out=small.folder / "fresh")


def test_too_few_givens_are_refused_and_nothing_is_written(small):
    with pytest.raises(exgen.ExgenError, match=r"leave 20 variants.*--count 20"):
        practise(small)
    small.set_up(TEXTBOOK)
    with pytest.raises(exgen.ExgenError, match="leave 0 variants"):
        practise(small)
    assert not [*small.folder.glob("*.html"), *small.folder.glob("*.json")]


def test_a_damaged_record_stops_a_build(small):
    practise(small, count=2)
    small.write("homework.practice.json", '{"format":1,"exer')
    with pytest.raises(exgen.ExgenError, match=r"homework\.practice\.json: .* cannot be read"):
        small.rebuild()


def test_the_page_holds_neither_the_seed_nor_a_code_of_the_build(small):
    manifest = small.rebuild().manifest
    file = practise(small, count=5).file
    everything = file.read_text(encoding="utf-8") + json.dumps(topics_in(file))
    assert [s for s in (SEED, manifest.seed_check, *manifest.codes()) if s in everything] == []


def test_a_question_without_numbers_is_left_out_unless_it_is_asked_for(small):
    small.set_up(PROBLEM + in_words.WRITTEN)
    written = practise(small, count=2)
    assert "Collinear" not in json.dumps(topics_in(written.file))
    assert "Problem 2 is left out" in written.notes[0]
    assert "Collinear" in json.dumps(topics_in(practise(small, count=2, same_questions=True).file))


def test_the_command_deals_the_cases_in_turn(tmp_path):
    result = run("practice", "lasso.one_active", "--count", 6, "--out", tmp_path, "--no-open")
    assert result.exit_code == 0, result.output
    (topic,) = topics_in(tmp_path / "lasso.one_active-practice.html")
    cases = [variant["case"] for variant in topic["variants"]]
    assert cases[0] != cases[1] and cases == cases[: len(set(cases))] * (6 // len(set(cases)))
