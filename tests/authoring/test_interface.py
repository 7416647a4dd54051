"""An instructor's own exercises, from `new` through `build` to `grade`."""

import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import pytest

import exgen
from exgen import ExgenError
from exgen.authoring.bank import load
from tests.course import read_csv, run

OWN = Path(__file__).parent / "exercises"
POLL = "set = { level = 0.99, margin = 0.03, p = 0.5 }\n"
HEAD = """from exgen import *
ex = Exercise("own", "Own")
a = ex.given("a", "a", 10, 99)
b = ex.step("b", "b", a / 7)
"""
TAIL = '\nex.question("Take {{a}}.")\nex.number(b, "Find it.", places=2)\n'


@pytest.fixture
def course(course):
    shutil.copytree(OWN, course.folder / "mine", ignore=shutil.ignore_patterns("__pycache__"))
    return course


def problem(exercise, rest=""):
    return f"[[problem]]\nexercise = {exercise!r}\n{rest}"


def outcomes(course, columns, *rows):
    course.grade("\n".join([f"student,{columns}", *rows]))
    return [row["outcome"] for row in read_csv(course.graded / "marks.csv")]


def test_the_sample_exercises_pass_the_check():
    assert [report.status for report in exgen.check(OWN, count=200).reports] == ["ok", "ok"]


def test_a_sample_size_is_right_by_either_method_and_wrong_between(course):
    sizes = (1844, 1849, 1843, 1846)
    course.build(problem("mine/sample_size.py", POLL), [f"s{size}" for size in sizes], to=None)
    shutil.rmtree(course.folder / "mine")  # Grading needs no bank code.
    marks = outcomes(course, "1a", *(f"s{size},{size}" for size in sizes))
    assert marks == ["correct", "correct", "mistake", "wrong"]
    assert [points for points, _ in course.scores().values()] == ["1", "1", "0", "0"]
    assert "1849" in (course.out / "lms/moodle.xml").read_text(encoding="utf-8")


def test_no_variant_has_a_verdict_that_depends_on_the_method(tmp_path):
    file = tmp_path / "own.py"
    middle = """limit = ex.step("limit", "L", 8)
ex.method("rough", limit, 10, "A rough limit.")
ex.choice("side", "Which side?", below=("Below", b < limit), above=("Above", b > limit))"""
    file.write_text(HEAD + middle + TAIL)
    drawn = {int(variant["givens"]["a"]) for variant in exgen.show(file, count=90)}
    assert len(drawn) > 50 and drawn.isdisjoint(range(56, 71))


def test_an_assignment_sets_a_list_and_finds_its_exercise_in_a_bank(course):
    before = [10 + 1.5 * i for i in range(12)]
    course.build(problem("own.pairs", f"set = {{ before = {before} }}"), top='banks = ["mine"]')
    rows = [row for row in course.key() if row["id"] == "gain"]
    assert len({row["givens"] for row in rows}) == len(rows) == 53
    for row in rows:
        values = [float(pair.split("=")[1]) for pair in row["givens"].split()]
        assert values[:12] == before
        gain = statistics.fmean(values[12:]) - statistics.fmean(before)
        assert float(row["answer"]) == pytest.approx(gain, abs=0.000501)
    with pytest.raises(ExgenError, match="before holds 12 values, not 2"):
        course.build(problem("mine/pairs.py", "set = { before = [1, 2] }"))


def test_ticks_are_marked_and_ticking_all_earns_nothing(course):
    course.build(problem("mine/pairs.py"))
    true = next(r["answer"] for r in course.key() if (r["student"], r["id"]) == ("s1", "claims"))
    outcomes(course, "1a,1b", f"s1,,{true}", "s2,,A B C D")
    assert [course.scores()[student][0] for student in ("s1", "s2")] == ["1", "0"]


def test_a_problem_may_be_one_of_several_exercises(course):
    students = [f"s{number}" for number in range(12)]
    course.build(
        problem(["mine/sample_size.py", "lasso.one_active"], "points = 6"), students, to=None
    )
    rows = [row for row in course.key() if row["student"]]
    assert {row["exercise"] for row in rows} == {"own.sample_size", "lasso.one_active"}
    answers = ([s, *(r["answer"] for r in rows if r["student"] == s), "", ""] for s in students)
    outcomes(course, "1a,1b,1c", *(",".join(line[:4]) for line in answers))
    assert {points for points, _ in course.scores().values()} == {"6"}


def test_long_lists_are_abridged_in_the_working_and_can_all_be_fixed(tmp_path):
    file = tmp_path / "long.py"
    file.write_text(r"""from exgen import *
ex = Exercise("long", "Long")
x, y = (ex.given_list(name, name + "_A", 50, 1, 9) for name in "xy")
products = ex.step("products", "S", total(a * b for a, b in zip(x, y)))
mixed = ex.step("mixed", "M", x[0] + x[1] + x[3] + x[2] + y[4])
ex.question("Take {{x}} and {{y}}.")
ex.number(products, "Add the products.", places=0)
ex.explain("So", products, mixed)""")
    shown = run("show", file, "--set", "x=2", "--set", f"y={[3] * 49 + [4]}").output
    assert "Take 2, 2, 2" in shown and "2 × 3 + ⋯ + 2 × 4 = 302" in " ".join(shown.split())
    assert "2 + 2 + 2 + 2 + 3 = 11" in " ".join(shown.split())


def test_a_quotient_inside_a_fraction_keeps_its_brackets(tmp_path):
    file = tmp_path / "own.py"
    middle = 'ex.explain("So", ex.step("c", "c", ((a + 1) / 2) / (a / (2 * a))))'
    file.write_text(HEAD + middle + TAIL)
    assert "((9 + 1)/2)/(9/(2 × 9)) = 10" in run("show", file, "--set", "a=9").output


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('ex.given("p", "p", 0.1, 0.9)', "Give a smaller step"),
        ('ex.given("p", "p", "0,1", 9)', "'0,1' is not a number"),
        ('ex.given("p", "p", a, 9)', "use around="),
        ('ex.given("p", "p", 1, 9, around=5)', "needs a given or a step"),
        ('ex.given("p", "\\theta", 1, 9)', "Write TeX in r"),
        ('ex.given("p", "$p$", 1, 9)', "without its dollars"),
        ('ex.given_from("p", "p", [])', "in a list"),
        ('ex.question("Is $a \\ne 0$?")', "Write TeX in r"),
        ('ex.question(f"Take {a}.")', "f-string"),
        ('ex.question("It is {{b}}.")', "the answer to a part"),
        ('ex.step("c", "c", a > 1)', "a condition cannot be a step"),
        ("from exgen import rounded; rounded(a, b)", "a plain number of places"),
        ("from exgen import t_quantile; t_quantile(95, a)", "write 95% as 0.95"),
        ('ex.step("c", "c", round(b, 2))', "use exgen's rounded"),
        ("from exgen import normal_cdf; normal_cdf(a, 70, 7.5)", "the standard normal"),
        ('ex.step("c", "c", 2 ^ a)', "Write x"),
        ('ex.step("c", "c", a // 2)', "write floor"),
        ('ex.step("c", "c", max(a, b))', "maximum"),
        ('import numpy; ex.step("c", "c", numpy.log(a))', "exgen's own sqrt"),
        ('ex.call("c", "c", a, abs)', "a function step needs"),
        ('ex.choice("c", "Which?", yes="Yes", no="No")', "write each option as"),
        ("ex.explain(b)", "a text in quotes"),
        ('ex.in_case("odd")', "unknown case 'odd'"),
    ],
)
def test_a_slip_is_explained_at_its_line(tmp_path, line, words):
    file = tmp_path / "own.py"
    file.write_text(HEAD + line + TAIL)
    with pytest.raises(ExgenError, match=rf"own\.py, line 5: .*{words}"):
        load(file)


def test_a_numpy_number_can_lead_a_formula(tmp_path):
    file = tmp_path / "own.py"
    file.write_text(HEAD.replace("a / 7", "__import__('numpy').float64(0.25) * a") + TAIL)
    assert exgen.show(file, set={"a": 10})[0]["parts"][0]["answer"] == "2.50"


def test_an_edit_to_a_shared_file_is_seen_without_restarting(tmp_path):
    file = tmp_path / "own.py"
    file.write_text("from ._shared import D\n" + HEAD.replace("/ 7", "/ D") + TAIL)
    for divisor, answer in ((4, "2.50"), (40, "0.25")):
        (tmp_path / "_shared.py").write_text(f"D = {divisor}")
        assert exgen.show(file, set={"a": 10})[0]["parts"][0]["answer"] == answer


@pytest.mark.parametrize(
    ("name", "file", "exercise"),
    [
        ("z-test", "z-test.py", "z_test"),
        ("anova.one_way", "anova/one_way.py", "anova.one_way"),
        ("my bank/first.py", "my bank/first.py", "first"),
    ],
)
def test_a_new_exercise_passes_and_is_never_overwritten(
    tmp_path, monkeypatch, name, file, exercise
):
    monkeypatch.chdir(tmp_path)
    assert run("new", name).exit_code == 0
    (report,) = exgen.check(file, count=200).reports
    assert (report.name, report.status, report.findings) == (exercise, "ok", [])
    Path(file).write_text("mine")
    assert run("new", name).exit_code == 1 and Path(file).read_text() == "mine"


@pytest.mark.parametrize("name", ["", "2way", "_x", 'a"b', "lasso.one_active"])
def test_a_bad_name_writes_nothing(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert run("new", name).exit_code == 1 and not list(tmp_path.iterdir())


def test_help_loads_no_heavy_library():
    probe = "import sys, exgen.cli; print({'numpy', 'pydantic', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"
