"""A rebuild keeps what is unchanged, and ends with the same bytes as building everything again."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import exgen
from exgen.exporters.compose import Composer, ProblemComposer
from exgen.exporters.paper import run
from exgen.files import recipes
from tests.course import ONE_ACTIVE

CLASS = ("s1", "s2", "s3", "s4")
PROBLEMS = ONE_ACTIVE + "data = true\n"
OWN = """
from exgen import Exercise
from ._shared import tail

ex = Exercise("own.tail", "A tail")
x = ex.given("x", "x", "0.100", "2.000", "0.001")
ex.question("Take $x = {{x}}$.")
ex.number(ex.call("p", "p", tail, x), "Find the tail.", places=3)
"""


def contents(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    named = {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}
    return {name: content for name, content in named.items() if not name.startswith(".exgen")}


def afresh(course):
    """From the same manifest, with nothing to keep."""
    other = course.folder / "afresh"
    shutil.rmtree(other, ignore_errors=True)
    other.mkdir()
    shutil.copy(course.out / "manifest.json", other)
    exgen.build(course.assignment, out=other)
    return contents(other)


@pytest.fixture
def composed(monkeypatch):
    """The students whose sheets are composed."""
    students, compose = set(), Composer.sheet

    def sheet(self, issued, **options):
        students.add(issued.owner.id)
        return compose(self, issued, **options)

    monkeypatch.setattr(Composer, "sheet", sheet)
    monkeypatch.setattr(run, "KEY_LINES_A_BATCH", 1)  # a student a batch
    monkeypatch.setenv("EXGEN_WORKERS", "1")
    return students


def test_a_newcomer_costs_only_their_own_files(course, composed, monkeypatch):
    course.build(PROBLEMS, CLASS, to=None)
    stamps = {path: path.stat().st_mtime_ns for path in course.out.glob("[ls]*/**/*.*")}
    composed.clear()
    course.write("roster.csv", (course.folder / "roster.csv").read_text() + "s5,New,n@example.com")
    with monkeypatch.context() as patch:
        problems, problem = [], ProblemComposer.problem
        patch.setattr(
            ProblemComposer, "problem", lambda *a, **k: problems.append(a[2:]) or problem(*a, **k)
        )
        built = course.rebuild(to=None)
    assert composed == {"s1", "s5"}  # the first sheet shows how long a key is
    assert () not in problems  # no variant of a pool
    assert {path: path.stat().st_mtime_ns for path in stamps} == stamps
    assert contents(course.out) == afresh(course)
    assert len(built.files) == len(contents(course.out))
    printed = max((course.out / ".exgen/printed").iterdir(), key=lambda path: path.stat().st_size)
    assert (
        printed.read_bytes()
        == (course.folder / "afresh/.exgen/printed" / printed.name).read_bytes()
    )


def test_each_change_reaches_every_file_that_it_bears_on(course):
    course.write("own.tex", "% one")
    course.write("own.py", (Path(exgen.__file__).parent / "tools/starters/exercise.py").read_text())
    problems = PROBLEMS + '[[problem]]\nexercise = "own.py"\npoints = 2\n'
    course.build(problems, CLASS[:2], 'pool = 2\npreamble = "own.tex"', to=None)
    for name, old, new in [
        ("roster.csv", "Student s2", "Student 学生"),
        ("homework.toml", "points = 2", "points = 3"),
        ("own.tex", "one", "two"),
        ("own.py", "A machine should", "A machine must"),
        ("homework.toml", "pool = 2", "pool = 3"),
    ]:
        before, text = contents(course.out), (course.folder / name).read_text()
        course.write(name, text.replace(old, new))
        course.rebuild(to=None, same_people=True)
        assert before != contents(course.out) == afresh(course), new


def test_a_file_that_was_edited_or_deleted_is_made_again(course):
    course.build(PROBLEMS, CLASS[:2], to=None)
    before = contents(course.out)
    (course.out / "solutions/s1.pdf").unlink()
    shutil.rmtree(course.out / ".exgen/kept")
    for name in ("handouts/s2.html", "lms/moodle.xml"):
        (course.out / name).write_bytes(before[name].swapcase())
    course.rebuild(to=None)
    yours = {"handouts/s2.yours.html": "handouts/s2.html", "lms/moodle.yours.xml": "lms/moodle.xml"}
    assert contents(course.out) == before | {n: before[own].swapcase() for n, own in yours.items()}


@pytest.mark.parametrize("damage", [b"", b"[1]", b'{"a": 1}', b"\xff"])
def test_a_damaged_record_of_recipes_costs_only_time(course, composed, damage):
    course.build(to="html")
    composed.clear()
    (course.out / ".exgen/recipes.json").write_bytes(damage)
    course.rebuild(to="html")
    assert composed == {"s1", "s2", "s3"}


def test_a_sheet_in_the_machine_s_own_fonts_is_never_kept(course, composed):
    course.set_up()
    course.write("roster.csv", "id,name\ns1,Student\ns2,学生\ns3,Student 3\n")
    course.rebuild(to="pdf")
    composed.clear()
    course.rebuild(to="pdf")
    assert composed == {"s1", "s2"}


def test_other_code_keeps_nothing(course, composed, monkeypatch, tmp_path):
    code, libraries = tmp_path / "code", tmp_path / "libraries"
    (code / "templates").mkdir(parents=True)
    libraries.mkdir()
    monkeypatch.setattr(recipes.graders, "__path__", [str(code)])
    monkeypatch.syspath_prepend(libraries)
    monkeypatch.setattr(exgen, "IMPORTED_AT", float("inf"))
    course.build(to="html")
    for change, expected in [
        (lambda: None, 0),
        ((code / "templates/sheet.html").touch, 3),
        ((libraries / "jinja2-9.0.dist-info").mkdir, 3),
        (lambda: monkeypatch.setattr(exgen, "IMPORTED_AT", 0), 3),  # changed while it ran
        (lambda: None, 3),
    ]:
        composed.clear()
        change()
        course.rebuild(to="html")
        assert len(composed) == expected


def run_script(course, script, workers):
    environment = os.environ | {
        "EXGEN_WORKERS": str(workers),
        "PYTHONPATH": str(Path(exgen.__file__).parents[1]),
    }
    command = [sys.executable, course.write("script.py", script)]
    return subprocess.run(command, cwd=course.folder, env=environment, capture_output=True)


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_workers_write_the_same_bytes(course, monkeypatch, start):
    monkeypatch.setenv("EXGEN_WORKERS", "1")
    course.write("own.py", OWN)
    course.write("_shared.py", "def tail(x):\n    return 1 / (1 + x * x)\n")
    other = "own.py" if start == "spawn" else "lasso.two_active"
    problems = PROBLEMS + f'[[problem]]\nexercise = "{other}"\n' * 2
    formats = "html,latex,moodle,moodle-quiz,canvas,qti21"
    course.build(problems, [f"s{n}" for n in range(6)], "pool = 6", to=formats)
    script = f"""
import exgen.building.run, exgen.workers as workers
workers._WORTH_FORKING = workers._WORTH_SPAWNING = 0
exgen.building.run._WORTH_A_COPY = range(10**9)
workers._can_fork = lambda: {start == "fork" and sys.platform == "linux"}
spread, spreads = workers._spread, []
workers._spread = lambda *job: spreads.append(job) or spread(*job)
exgen.build("homework.toml", to={formats!r}, out="other")
print(len(spreads))
"""
    done = run_script(course, script, workers=3)
    assert (done.stderr, int(done.stdout) >= 8) == (b"", True)
    assert contents(course.folder / "other") == contents(course.out)


def test_an_author_s_function_never_runs_in_a_fork_and_is_loaded_once_a_worker(course):
    """A fork hangs in a library whose threads have started, as scikit-learn's do."""
    course.write("own.py", OWN)
    helper = """
import os
LOADED_IN = os.getpid()
with open("loads.txt", "a") as file:
    print(LOADED_IN, file=file)

def tail(x):
    assert os.getpid() == LOADED_IN
    return 1 / (1 + x * x)
"""
    course.write("_shared.py", helper)
    course.set_up('[[problem]]\nexercise = "own.py"\n' * 6, ())
    script = """
import exgen, exgen.workers as workers
workers._WORTH_FORKING = workers._WORTH_SPAWNING = 0
exgen.build("homework.toml", to="moodle")
"""
    assert run_script(course, script, workers=2).stderr == b""
    loads = (course.folder / "loads.txt").read_text().split()
    assert len(loads) == len(set(loads)) > 1
