"""A build, the assignment file that it came from, and the seed in that file."""

import shutil
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

import exgen
from exgen.authoring.bank import BUILT_IN
from exgen.building import seeds, staleness
from exgen.building.origin import check_current
from exgen.model.manifest import Manifest, read_manifest
from tests.course import ONE_ACTIVE, Course, run, snapshot

RELEASED = Path(__file__).parents[1] / "released/course"
SOLVE = '[[problem]]\nexercise = "lasso.solve"\n'
EXAMPLES = sorted((BUILT_IN / "assignments").glob("*.toml"))


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def check(folder):
    check_current(folder / "manifest.json", read_manifest(folder))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("built"))
    course.build(ONE_ACTIVE + SOLVE)
    return course.folder


@pytest.fixture
def moved(built, tmp_path):
    return Course(shutil.copytree(built, tmp_path / "moved"))


@pytest.fixture
def released(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED, tmp_path / "course"))


@pytest.mark.parametrize(
    ("problems", "cause"),
    [
        (ONE_ACTIVE + SOLVE + "points = 5", "problem 2 has other points"),
        (ONE_ACTIVE + "weights = { b1 = 2 }\npoints = 3\n" + SOLVE, "problem 1 has other points"),
        (ONE_ACTIVE + 'drop = "kkt"\n' + SOLVE, "problem 1 has other points"),
        (ONE_ACTIVE + 'drop = "ktk"\n' + SOLVE, "problem 1: unknown part"),
        (ONE_ACTIVE + SOLVE + "mistakes = { no_shrinkage = 0.5 }", "problem 2 gives other credit"),
        (ONE_ACTIVE + SOLVE + "[policy]\nmistakes = { rho_dropped = 1 }", "1 gives other credit"),
        (ONE_ACTIVE + SOLVE + "[policy]\ncarried = 0.5", "value of 'carried'"),
        (ONE_ACTIVE + SOLVE + '[policy]\ndecimal_mark = ","', "value of 'decimal_mark'"),
        (ONE_ACTIVE + SOLVE + "data = true", "problem 2 has another value of 'data'"),
        (ONE_ACTIVE, "the number of problems is 1, not 2"),
        (SOLVE + ONE_ACTIVE, "problem 1 is another problem"),
        (ONE_ACTIVE + SOLVE + 'id = "fresh"', "problem 2 is another problem"),
        (ONE_ACTIVE + SOLVE.replace("lasso.solve", "own.py"), "problem 2 is another problem"),
        (ONE_ACTIVE + SOLVE + "points = 2,5", "not valid TOML"),
    ],
)
def test_an_edit_that_changes_marks_is_named(moved, problems, cause):
    moved.set_up(problems)
    with pytest.raises(exgen.ExgenError, match=f"homework.toml has changed .*{cause}.*--as-built"):
        check(moved.out)


def test_an_edit_that_changes_no_mark_is_let_through(moved):
    same = "points = 3.0 # as before\nweights = { b1 = 2, b2 = 2, active = 2 }\n"
    policy = "[policy]\ncarried = 1.0\nmistakes = { no_shrinkage = 0 }\n"
    moved.set_up(ONE_ACTIVE + SOLVE + same + policy, top='title = "Other"\ndue = "Friday"')
    moved.assignment.write_bytes(moved.assignment.read_bytes().replace(b"\n", b"\r\n"))
    check(moved.out)
    edit(moved.assignment, "3.0", "3.5")
    with pytest.raises(exgen.ExgenError, match="other points"):
        check(moved.out)


def test_grading_stops_until_it_is_built_again_or_told_to_go_on(moved):
    answers = moved.write("answers.csv", "student,1a\ns1,\n")
    moved.set_up(ONE_ACTIVE + SOLVE + "points = 5")
    assert "Build again" in run("grade", moved.out, answers).stderr
    assert not moved.graded.exists()
    assert run("grade", moved.out, answers, "--as-built").exit_code == 0
    assert exgen.grade(moved.out, answers, as_built=True).students[0].max_points == 6
    moved.rebuild()
    assert exgen.grade(moved.out, answers).students[0].max_points == 8
    moved.assignment.unlink()
    assert exgen.grade(moved.out, answers).students[0].max_points == 8


@pytest.mark.parametrize("name", ["own/half.py", "own/_helper.py"])
def test_an_edited_exercise_stops_grading_until_it_is_built_again(course, name):
    course.write("own/_helper.py", "PARTS = 7 + 0\n")
    file = course.write(
        "own/half.py",
        "from exgen import Exercise\nfrom ._helper import PARTS\nex = Exercise('half', 'Half')\n"
        "x = ex.given('x', 'x', 11, 99)\nex.question('Take {{x}}.')\n"
        "ex.number(ex.step('h', 'h', x / PARTS + 0), 'Share it.', places=2)\n",
    )
    manifest = course.build('[[problem]]\nexercise = "own/half.py"\n' + SOLVE).manifest
    assert list(manifest.files) == ["own/_helper.py", "own/half.py"]
    file.write_text(file.read_text(), newline="\r\n")
    check(course.out)
    edit(course.folder / name, "+ 0", "+ 1")
    with pytest.raises(exgen.ExgenError, match=f"{name} has been edited. Build again"):
        check(course.out)
    course.rebuild()
    check(course.out)
    shutil.rmtree(file.parent)
    check(course.out)


def test_a_corrected_key_with_a_wide_window_keeps_the_issued_sheets(course):
    file = course.write(
        "gap.py",
        "from exgen import Exercise, sqrt\nex = Exercise('gap', 'Gap')\n"
        "x = ex.given('x', 'x', 70000, 90000)\nex.question('Take {{x}}.')\n"
        "ex.number(ex.step('g', 'g', sqrt(x)), 'Find it.', places=2)\n",
    )
    course.build('[[problem]]\nexercise = "gap.py"\n')
    issued = course.givens()
    edit(file, "sqrt(x)", "(sqrt(x + 0.01) - sqrt(x)) * 10**5")
    notes = course.rebuild().notes
    assert any("more than 2% in the issued variants" in note for note in notes)
    assert course.givens() == issued
    assert all(float(row["answer"]) < 2 for row in course.key())


def test_a_renamed_assignment_is_told_of_its_earlier_build(course, monkeypatch):
    monkeypatch.chdir(course.folder)
    course.set_up()
    assert not exgen.build(course.assignment, to="html").notes
    (note,) = exgen.build(course.assignment.rename("week3.toml"), to="html").notes
    assert f'--out "{Path("output/homework")}"' in note


def test_a_released_build_finds_its_assignment_by_its_seed(released):
    Path("week").mkdir()
    assignment = Path("exam.toml").rename("week/exam.toml")
    check(Path("output/exam"))
    edit(assignment, "[[problem]]", '[[problem]]\nexercise = "lasso.solve"\n[[problem]]')
    with pytest.raises(exgen.ExgenError, match=r"week/exam\.toml has changed"):
        check(Path("output/exam"))


def test_a_renamed_assignment_is_still_the_builds_and_a_stranger_is_not(moved):
    moved.set_up(ONE_ACTIVE)
    renamed = moved.assignment.rename(moved.folder / "week1.toml")
    moved.set_up(ONE_ACTIVE, top='title = "Another"', seed="another")
    with pytest.raises(exgen.ExgenError, match=r"week1\.toml has changed"):
        check(moved.out)
    renamed.unlink()
    check(moved.out)


def test_a_manifest_holds_neither_the_seed_nor_its_place(course):
    course.build(seed="unguessable")
    content = (course.out / "manifest.json").read_text()
    assert "unguessable" not in content and course.folder.name not in content


def test_a_copied_week_cannot_take_the_folder_of_the_original(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = exgen.build(exgen.init("week3"), to="moodle")
    shutil.copytree("week3", "week4")
    edit(Path("week4/week3.toml"), 'title = "', 'title = "Next: ')
    before = snapshot(first.folder)
    for options in ({}, {"reissue": True}, {"out": first.folder}):
        with pytest.raises(exgen.ExgenError, match=r"built from week3/week3\.toml"):
            exgen.build("week4/week3.toml", to="moodle", **options)
    assert snapshot(first.folder) == before

    shutil.rmtree("week3")  # which makes it a move
    assert exgen.build("week4/week3.toml", to="moodle").manifest.identity == first.manifest.identity


def test_a_copy_cannot_take_the_folder_of_a_released_build(released):
    Path("resit").mkdir()
    for name in ("exam.toml", "class.csv"):
        shutil.copy(name, "resit")
    edit(Path("resit/exam.toml"), 'title = "', 'title = "Resit: ')
    with pytest.raises(exgen.ExgenError, match=r"built from exam\.toml"):
        exgen.build("resit/exam.toml", to="moodle")
    identity = read_manifest(Path("output/exam")).identity
    edit(Path("exam.toml"), 'title = "', 'title = "Final: ')
    assert exgen.build("exam.toml", to="moodle").manifest.identity == identity


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_an_examples_seed_is_refused_for_a_new_build_only(course, example, monkeypatch):
    seed = tomllib.loads(example.read_text(encoding="utf-8"))["seed"]
    with pytest.raises(exgen.ExgenError, match="anyone can work out every key"):
        course.build(seed=seed)
    assert not course.out.exists()
    with monkeypatch.context() as unguarded:
        unguarded.setattr(seeds, "_OF_EXAMPLES", {})
        course.rebuild()
    assert any("anyone can work out every key" in note for note in course.rebuild().notes)


def test_a_manifest_that_would_not_open_is_not_committed(moved, monkeypatch):
    write, before = Manifest.to_bytes, snapshot(moved.out)
    monkeypatch.setattr(Manifest, "to_bytes", lambda m: write(m).replace(b'"s1"', b"1"))
    with pytest.raises(exgen.ExgenError, match="could not read back"):
        moved.rebuild()
    assert snapshot(moved.out) == before


def test_a_new_format_alone_makes_nothing_stale(released):
    old = read_manifest(Path("output/homework"))
    Path("output/homework/manifest.json").write_bytes(replace(old, source="x.toml").to_bytes())
    new = read_manifest(Path("output/homework"))
    assert staleness.of_sheets(old, new) == staleness.of_banks(old, new) == "current"
    new.exercises["lasso.solve"].steps["b1"] += 1
    assert staleness.of_sheets(old, new) == staleness.of_banks(old, new) == "wrong"


def test_a_pool_keeps_a_case_that_is_no_longer_dealt_and_grows_to_its_size(course):
    every = 'cases = ["none", "x1", "x2", "both"]'
    issued = course.build(SOLVE + every, top="pool = 8").manifest.problems[0].pool
    assert course.build(SOLVE, top="pool = 8").manifest.problems[0].pool == issued
    grown = course.build(SOLVE, top="pool = 11").manifest.problems[0].pool
    assert len(grown) == 11 and all(variant in grown for variant in issued)


def test_a_written_question_rests_on_no_file(course):
    assert course.build('[[problem]]\ntext = "Why?"\n').manifest.files == {}
