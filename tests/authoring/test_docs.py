"""The manual's code runs, and its catalogue is that of the bank."""

import inspect
import re
import shlex
import webbrowser
from pathlib import Path

import pytest

import exgen
from tests.course import read_csv, run

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"))


@pytest.fixture
def t_test(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(webbrowser, "open", lambda address: None)
    Path("homework.toml").write_text(*blocks("tutorial.md", "toml"), encoding="utf-8")
    Path("t_test.py").write_text("\n".join(blocks("tutorial.md", "python")), encoding="utf-8")
    return Path("t_test.py")


def test_the_tutorial_runs_and_its_exercise_follows_through(t_test):
    commands = [line for block in blocks("tutorial.md", "sh") for line in block.splitlines()]
    results = [run(*shlex.split(command)[1:]) for command in commands]
    assert [result.exit_code for result in results] == [0, 0, 0]
    assert "t_test.py: ok" in results[0].output and "Faults: 0. Warnings: 0." in results[0].output

    row = read_csv(Path("output/homework/key.csv"))[0]
    mu, _, *x = (float(pair.split("=")[1]) for pair in row["givens"].split())
    mean = sum(x) / 10
    s = round((sum((value - mean) ** 2 for value in x) / 10) ** 0.5, 3)
    sheet = read_csv(Path("output/homework/responses-template.csv"))[0]["sheet"]
    answers = f"{mean:.2f},{s},{(mean - mu) / s * 10**0.5:.2f}"
    Path("answers.csv").write_text(f"student,sheet,1a,1b,1c,1d\ns1,{sheet},{answers},")
    exgen.grade("output/homework", "answers.csv")
    marks = read_csv(Path("output/homework/graded/marks.csv"))
    assert [mark["outcome"] for mark in marks[:3]] == ["correct", "mistake", "carried"]


def test_the_fault_that_the_tutorial_suggests_is_caught(t_test):
    t_test.write_text(t_test.read_text().replace("/ (n - 1)))", "/ n))"))
    result = run("check", t_test, "--count", 100)
    assert result.exit_code == 1 and "s differs from the oracle" in result.output


def test_the_sample_size_of_the_reference_is_a_sound_exercise(tmp_path):
    file = tmp_path / "poll.py"
    file.write_text(next(b for b in blocks("authoring.md", "python") if "ex.method" in b))
    assert exgen.check(file, count=200).reports[0].status == "ok"


def test_the_reference_covers_the_interface():
    page = (DOCS / "authoring.md").read_text(encoding="utf-8")
    methods = {name for name, _ in inspect.getmembers(exgen.Exercise) if name[0] != "_"}
    assert {name for name in methods if f"ex.{name}" not in page} == {"itemized"}


def test_the_catalogue_is_current():
    current = (DOCS / "exercises.md").read_text(encoding="utf-8")
    is_current = run("list", "--markdown").output == current
    assert is_current, "Regenerate it with: exgen list --markdown > docs/exercises.md"
