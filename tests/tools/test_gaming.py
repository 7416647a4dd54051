"""Exercises that can be gamed on purpose. `check` must find how, and its rate must be true."""

import json
from decimal import Decimal

import pytest

import exgen
from tests.course import read_csv, run

OPENING = """
from exgen import Exercise, where
ex = Exercise("shared", "Two steps")
u = ex.given("u", "u", "0.101", "0.899", "0.001")
x = ex.given("x", "x", "2.01", "9.99", "0.01")
y = ex.given("y", "y", 11, 99)
ex.question("Take {{u}}, {{x}} and {{y}}.")
a = ex.step("a", "a", %s)
b = ex.step("b", "b", %s)
ex.number(a, "Find it.", places=4)
ex.number(b, "Go on.", places=2%s)
"""
# A named mistake is always carried, so one that gives everybody the same number is a way in.
SAME_FOR_ALL = 'ex.mistake("same", a, %s, "No.")'
ONE = OPENING % ("u**2", "y - a * x", "") + SAME_FOR_ALL % 1
ROOT = OPENING % ("u**2", "(y - 3) * a**2 / (1 - a**2)", "") + SAME_FOR_ALL % 0.7071
# 1.0 is always the key rounded short, which earns half, and is carried.
NARROW = OPENING % ("1 + u / 30", "900 * a", "")
SOUND = OPENING % ("7 * u", "y * x * a", "")


@pytest.fixture
def write(tmp_path):
    def written(source):
        (tmp_path / "shared.py").write_text(source, encoding="utf-8")
        return tmp_path / "shared.py"

    return written


@pytest.mark.parametrize(
    ("source", "invented", "opening", "share"),
    [(ONE, 1, "y - x", 0.5), (ROOT, 0.7071, "y - ", 0.5), (NARROW, 1, "9", 0.75)],
    ids=["a factor of 1", "a root that leaves 1", "constants"],
)
def test_shared_answers_are_found_and_named(write, source, invented, opening, share):
    (report,) = exgen.check(write(source), count=200).reports
    answers, (fault,) = report.gamed.answers, report.faults
    assert float(answers["a"]) == pytest.approx(invented, abs=0.02)
    assert answers["b"].startswith(opening)
    assert report.gamed.share == pytest.approx(share, abs=0.02)
    assert f"answering {answers['a']} to a, {answers['b']} to b" in fault.message
    assert fault.place.endswith("line 9")


def test_the_rate_is_what_a_class_that_shares_the_answers_is_given(write, course):
    file = write(NARROW)
    gamed = exgen.check(file, count=200).reports[0].gamed
    students = [f"s{number}" for number in range(40)]
    course.set_up(f'[[problem]]\nexercise = "{file.name}"\npoints = 10\n', students=students)
    exgen.build(course.assignment, to="moodle", out=course.out)
    rows = "".join(f"{s},{gamed.answers['a']},{gamed.answers['b']}\n" for s in students)
    exgen.grade(course.out, course.write("all.csv", "student,1a,1b\n" + rows), mark_anyway=True)
    marks = read_csv(course.out / "graded" / "marks.csv")
    share = sum(Decimal(m["points"]) for m in marks) / (len(students) * 10)
    assert float(share) == pytest.approx(gamed.share, abs=0.05)


def test_answers_declared_obvious_are_left_out(write):
    meant = OPENING % ("u**2", "y - a * x", ", obvious=True") + SAME_FOR_ALL % 1
    (report,) = exgen.check(write(meant), count=200).reports
    assert not report.faults and report.gamed.share < 0.02


def test_a_sum_that_is_the_work_asked_for_is_not_gaming(write):
    (report,) = exgen.check(write(OPENING % ("u**2", "y + x - a", "")), count=200).reports
    assert not report.faults and report.gamed.share < 0.02


def test_both_rates_are_printed_and_are_the_same_on_every_run(write):
    arguments = ("check", write(SOUND), "--count", 100)
    (first,), (second,) = (json.loads(run(*arguments, "--json").output) for _ in range(2))
    assert first == second
    assert first["gamed"]["share"] < 0.02 and first["carried"]["kinds"]["sign"] == 1
    printed = " ".join(run(*arguments).output.split())
    assert f"gamed {first['gamed']['share']:.1%} of the number marks" in printed
    assert f"carried {first['carried']['share']:.0%} of the numbers" in printed


def test_a_slip_that_is_not_carried_lowers_the_rate(write):
    """Where the later part rests on the earlier alone, anyone could have typed the two."""
    (report,) = exgen.check(write(OPENING % ("u * x", "900 * a", "")), count=200).reports
    assert report.carried.kinds["sign"] == 1 and report.carried.kinds["other arithmetic"] < 0.2
    assert 0.5 < report.carried.share < 1


def test_a_tenth_that_leaves_one_digit_is_no_slip_to_carry(write):
    source = (OPENING % ("u + x / 100", "900 * a", "")).replace("places=4", "places=2")
    (report,) = exgen.check(write(source), count=200).reports
    assert report.carried.kinds["power of ten"] == 1
