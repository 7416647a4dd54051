"""The package marks as exgen does: in our own small engine always, and in TAO's when it is here."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.course import TEXTBOOK, Course
from tests.lms.qti21_engine import Session
from tests.lms.qti21_package import BUILT_IN, OPERATORS, SAMPLES, Package

POLICY = """
[policy]
carried = 0.4
imprecise = 0.6
mistakes = { no_root = 0.25, by_a = 0.7 }
"""
# QTI has no distributions, so it cannot carry a wrong answer into that exercise's p-value.
ASSIGNMENTS = {name: text for name, text in BUILT_IN.items() if name != "regression.fit"} | {
    "every operator": OPERATORS,
    "every function": f"[[problem]]\nexercise = '{SAMPLES / 'functions.py'}'\n",
    "figures and options": "".join(
        f"[[problem]]\nexercise = '{SAMPLES.with_name('exercises') / name}'\n"
        for name in ("sizes.py", "offered.py")
    ),
    "readings": f"[[problem]]\nexercise = '{SAMPLES / '../../exporters/illustrated/boxes.py'}'\n",
    "samples": "".join(
        f"[[problem]]\nexercise = '{SAMPLES / '../../samples/exercises' / name}'\n"
        for name in ("fill.py", "rents.py")
    ),
    "printed": f"[[problem]]\nexercise = '{SAMPLES.with_name('exercises') / 'printed.py'}'\n",
    "on the boundary": '[[problem]]\nexercise = "lasso.one_active"\ncases = ["boundary"]\n',
    "policy and weights": f"""{POLICY}{OPERATORS}
        [[problem]]
        exercise = "stepwise.forced"
        points = 0.7
        weights = {{ f1 = 3, first = 2 }}
        drop = ["p2"]
        mistakes = {{ marginal_r = 0.1 }}
        """,
    "one of": '[[problem]]\nexercise = ["lasso.two_active", "stepwise.first_step"]\npoints = 5\n',
}


@pytest.fixture(scope="module", params=ASSIGNMENTS)
def package(request, tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("qti"))
    return Package(course, ASSIGNMENTS[request.param], "pool = 3")


def test_the_rules_give_exgen_s_marks(package):
    trials = list(package.trials())
    for trial in trials:
        trial.check(Session(package.item(trial.variant), trial.responses).values)
    for definition in package.manifest.exercises.values():
        if any(list(definition.carried_ways(part.id)) for part in definition.parts):
            assert any(t.carried for t in trials if t.variant.exercise == definition.name)


def test_tao_s_engine_accepts_every_item_and_gives_exgen_s_marks(package, tmp_path):
    sdk, judges = os.environ.get("EXGEN_QTI_SDK"), os.environ.get("EXGEN_JUDGES")
    if not (sdk and judges):
        pytest.skip("EXGEN_QTI_SDK and EXGEN_JUDGES do not name TAO's engine and its driver")
    trials = list(package.trials())
    asked = [{"item": str(trial.file), "responses": trial.responses} for trial in trials]
    file = tmp_path / "attempts.json"
    file.write_text(json.dumps([{"item": str(package.folder / "test.xml")}, *asked]))
    command = ["php", Path(judges, "qti21.php"), sdk, file]
    judged = subprocess.run(command, capture_output=True, text=True, check=False)
    assert judged.returncode == 0, judged.stderr
    test, *results = json.loads(judged.stdout)
    assert test == "valid"
    for trial, outcomes in zip(trials, results, strict=True):
        trial.check(outcomes)


@pytest.mark.parametrize(
    ("b1", "resid2", "kkt", "score"),
    [
        ("0.6", "0.19", "holds", 3),
        ("0.5999999999999999", "0.19000000000000006", "holds", 3),  # as software prints them
        ("0.600000001", "0.19", "holds", 2),
        ("0.8", "0.01", "holds", 2),  # no shrinkage, carried on
        ("0.8000000000000002", "0.01", "holds", 2),
        ("0.73", "0.073", "holds", 1),  # a copy of c2
        ("0.5", "0.28", "fails", 2),
        ("0.5", "0.2802", "fails", 2),  # 0.73 - 0.9 * 0.5, and all that rounding can add
        ("0.5", "0.2803", "fails", 0),
        ("0.5889", "0.2", "holds", 2),
        ("", "0.28", "fails", 0),
        ("0", "0.7301", "fails", 0),
        ("2", "-1.07", "fails", 0),
    ],
)
def test_the_textbook_problem_by_hand(course, b1, resid2, kkt, score):
    package = Package(course, TEXTBOOK)
    assert package.session(b1=b1, resid2=resid2, kkt=kkt).values["SCORE"] == pytest.approx(score)


def test_an_answer_is_carried_though_one_more_unit_would_leave_it_undefined(course):
    package = Package(course, f"[[problem]]\nexercise = '{SAMPLES / 'pole.py'}'\nset = {{ k = 3 }}")
    assert package.session(x="1.99", y="300").values["y-outcome"] == "y-is-carried"


def test_a_zero_that_is_right_can_be_carried(course):
    package = Package(course, OPERATORS + "set = { a = 2.41, b = 0.61 }")
    values = package.session(gap="3.02", shrunk="0", total="yes").values
    assert values["total-outcome"] == "total-is-carried"


@pytest.mark.parametrize("absurd", ["1e308", "-inf", "nan"])
def test_an_absurd_number_costs_only_its_own_part(course, absurd):
    package = Package(course, OPERATORS)
    right = {key.id: key.answer for key in package.variants()[0].keys}
    values = package.session(**right | {"margin": absurd, "size": absurd, "capped": "99"}).values
    assert values["SCORE"] == pytest.approx(len(right) - 3)


def test_full_marks_are_exactly_the_problem_s_points(course):
    problem = f"{TEXTBOOK}points = 0.1\n"
    package = Package(course, problem)
    values = package.session(b1="0.6", resid2="0.19", kkt="holds").values
    assert values["SCORE"] == values["MAXSCORE"] == 0.1
