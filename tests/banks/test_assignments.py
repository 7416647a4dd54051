"""The example assignments."""

import re
import tomllib

import pytest

import exgen
from exgen.authoring.bank import BUILT_IN
from exgen.building.seeds import EXAMPLES
from tests.course import exercise, run, snapshot

TERM = [name for name in EXAMPLES if name.startswith("week")]


@pytest.mark.parametrize(
    ("name", "to", "written"),
    [
        ("homework", "html", "handouts/s001-data4.csv"),
        ("quiz", "moodle,canvas,qti21", "lms/canvas.zip"),
        ("exam", "pdf", "handouts/all.pdf"),
    ],
)
def test_an_example_builds(name, to, written, tmp_path):
    exgen.build(BUILT_IN / "assignments" / f"{name}.toml", to=to, out=tmp_path)
    assert (tmp_path / written).stat().st_size > 0


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    assert run("init", folder, "--example", "term").exit_code == 0
    return folder


def read(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", TERM)
def test_a_copy_of_the_term_builds_with_no_note_and_is_of_sensible_length(term, name):
    file = term / f"{name}.toml"
    file.write_text(f"pool = 1\n{file.read_text(encoding='utf-8')}", encoding="utf-8")
    built = exgen.build(file, to="html", out=term / "output" / name)
    assert built.notes == []
    minutes = sum(exercise(name).facts.minutes for name in built.manifest.exercises)
    if allowed := re.search(r"You have (\d+) minutes", read(file).get("instructions", "")):
        assert len(built.manifest.sheets) == 4
        assert 0.6 <= minutes / int(allowed[1]) <= 0.85
        definitions = built.manifest.exercises.values()
        assert not any(model.attached for d in definitions for model in d.samples.values())
    else:
        assert 20 <= minutes <= 60


def test_each_copy_has_its_own_seed(term):
    seeds = {read(term / f"{name}.toml")["seed"] for name in TERM}
    assert len(seeds) == len(TERM) == 12
    assert all(re.fullmatch("[0-9a-f]{32}", seed) for seed in seeds)


@pytest.mark.parametrize("name", ["week06-midterm", "week12-final"])
def test_an_exam_s_copy_does_not_keep_the_published_cases(tmp_path, name):
    copies = [read(exgen.init(tmp_path / str(n), example=name))["problem"] for n in range(80)]
    for problems in zip(*copies, strict=True):
        cases = exercise(problems[0]["exercise"]).case_list
        usual = {(name,) for name, case in cases.items() if not case.on_request}
        assert {tuple(problem.get("cases", ())) for problem in problems} == (usual or {()})


def test_a_term_is_not_written_over_any_file(course):
    course.write(f"{TERM[-1]}.toml", "mine")
    before = snapshot(course.folder)
    with pytest.raises(exgen.ExgenError, match="already there"):
        exgen.init(course.folder, example="term")
    assert snapshot(course.folder) == before
