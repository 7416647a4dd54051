"""Choosing from the bank: `list`, and the catalogue."""

import json

import pytest

import exgen
from exgen.authoring.facts import TOPICS
from exgen.tools import contents
from tests.built_in import EVERY
from tests.course import exercise, run
from tests.web.pages import HOSTILE, page, words


def teaching_order(name):
    facts = exercise(name).facts
    return list(TOPICS).index(facts.topic), facts.order


def test_the_list_has_a_line_for_each_exercise_in_teaching_order():
    lines = run("list").stdout.splitlines()
    names = [line.split()[0] for line in lines if line.startswith("  ")]
    assert names == sorted(EVERY, key=teaching_order)
    assert any("estimates" in line for line in lines)


def test_a_topic_or_a_name_is_described_in_full():
    shown = run("list", "stepwise", "lasso.solve").stdout
    headings = [line.split()[0] for line in shown.splitlines() if line[:1].islower()]
    assert set(headings) == {"lasso.solve", *(n for n in EVERY if n.startswith("stepwise."))}
    assert "none (on request): Neither is active" in shown and "rho: -0.90 to 0.90" in shown
    (listed,) = json.loads(run("list", "--json", "lasso.solve").stdout)
    assert [listed] == exgen.exercises(topic="lasso.solve")
    assert listed["minutes"] == exercise("lasso.solve").facts.minutes


@pytest.mark.parametrize(
    ("word", "message"),
    [("laso", "mean 'lasso'"), ("lasso.solv", "mean 'lasso.solve'"), ("a.py", "no such file")],
)
def test_a_misspelt_word_is_refused(word, message):
    result = run("list", word)
    assert result.exit_code == 1 and message in result.output


def test_facts_that_are_worked_out_are_read_too(tmp_path, monkeypatch):
    file = exgen.new(tmp_path / "own")
    file.write_text(file.read_text().replace("minutes=5", "minutes=max(5, 7)"))
    monkeypatch.setattr(contents, "built_in_files", lambda: {"own": file})
    assert "7 min" in run("list").stdout


def test_a_folder_joins_the_list_and_the_catalogue(course, monkeypatch):
    monkeypatch.setattr(contents, "built_in_files", dict)
    monkeypatch.chdir(course.folder)
    text = exgen.new("mine/z_test").read_text()
    course.write("mine/z_test.py", f"{text}\nex.about({HOSTILE!r})\n")
    assert "Own (own)" in (shown := run("list", "mine").stdout) and "sigma: 20.0" in shown

    (card,) = page(exgen.preview("mine", open=False)).find_class("card")
    assert HOSTILE in words(card.find("summary"))
    assert card.find_class("working") and "Divide" in words(card)
    course.build(card.find(".//pre").text, top='banks = ["mine"]')
    assert {row["part"] for row in course.key()} == {"1a", "1b", "1c"}


@pytest.mark.parametrize(
    ("name", "given", "told"),
    [
        ("inference.normal", "a", "mu plus -45 to 45, step 1"),
        ("lasso.one_active", "c2", "±c1 plus -0.55 to 0.55, step 0.01"),
        ("inference.proportion", "x", "a function of n and p0, plus -28 to 28, step 1"),
        ("inference.multiple_tests", "p_8", "one of 314 values from 0.0003 to 0.7972"),
    ],
)
def test_a_given_is_described_truly_and_in_a_line(name, given, told):
    (about,) = exgen.exercises(topic=name)
    assert about["givens"][given] == told
