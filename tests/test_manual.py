"""The manual's examples run as they are written, and its links lead somewhere."""

import inspect
import re
import shlex
import webbrowser
from pathlib import Path

import pytest

import exgen
from exgen.building.assignment import Assignment, ProblemRequest
from exgen.cli import main
from exgen.model.settings import PolicySettings
from tests.course import read_csv, run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def text_of(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Save each block that names a file, and run each block of shell or Python, in order."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(webbrowser, "open", lambda address: True)

    def follow(page):
        for language, name, body in re.findall(r"(?s)```(\w+) ?(\S*)\n(.*?)```", text_of(page)):
            if name:
                Path(name).write_text(body, encoding="utf-8")
            elif language == "python":
                exec(body, {})
            elif language == "sh":
                for command in body.splitlines():
                    result = run(*shlex.split(command)[1:])
                    assert result.exit_code == 0, (command, result.output)

    return follow


def test_the_readme_ends_in_marks(follow):
    follow("../README.md")
    assert len(read_csv(Path("output/week3/graded/scores.csv"))) == 3


def test_the_first_homework_ends_in_a_gradebook(follow):
    follow("first-homework.md")
    graded = Path("output/week3/graded")
    scores = {row["student"]: float(row["points"]) for row in read_csv(graded / "scores.csv")}
    column = "Assignment: Homework 1 (Real)"
    book = {row["ID number"]: float(row[column]) for row in read_csv(graded / "gradebook.csv")}
    assert book == pytest.approx(scores, abs=0.005) and len(book) == 3


def test_the_example_assignment_builds(follow):
    follow("assignment.md")
    assert len(list(Path("build/handouts").glob("copy-*-data3.csv"))) == 4


def test_the_example_of_a_figure_is_shown(follow):
    follow("figures.md")
    assert "A box “North”" in run("show", "spread.py").output


def test_the_ways_of_choosing_run(follow):
    follow("choosing.md")
    assert Path("output/week01-probability/handouts").is_dir()


def test_the_python_examples_run(follow, capsys):
    follow("python.md")
    assert " graded\n" in capsys.readouterr().out


@pytest.mark.parametrize("table", [Assignment, ProblemRequest, PolicySettings])
def test_every_key_of_an_assignment_is_described(table):
    page = re.sub(r"[][]", "", text_of("assignment.md"))
    assert [key for key in table.model_fields if f"`{key}`" not in page] == []


@pytest.mark.parametrize("command", main.commands)
def test_every_call_is_listed_with_its_keywords(command):
    name = "exercises" if command == "list" else command
    (listed,) = re.findall(rf"(?m)^\| `{name}\((.*?)\)` \|", text_of("python.md"))
    named = {re.findall(r"\w+", argument)[0] for argument in listed.split(",")}
    assert named == set(inspect.signature(getattr(exgen, name)).parameters)


def test_the_options_in_the_manual_are_those_of_the_commands():
    pages = [page for page in PAGES if page.name not in ("CHANGELOG.md", "performance.md")]
    text = re.sub(r"benchmarks.*", "", "\n".join(map(text_of, pages)))
    written = set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", text))
    options = [
        {*option.opts, *option.secondary_opts}
        for command in main.commands.values()
        for option in command.params
        if option.param_type_name == "option"
    ]
    assert [names for names in options if not names & written] == []
    assert written - set().union(*options) <= {"--help"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"(?s)```.*?```|\$.*?\$", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-").lower() for h in headings]
