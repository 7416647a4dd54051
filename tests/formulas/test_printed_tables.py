"""Students simulated with scipy.stats and tables of their own, who share no code with the keys."""

import math
import subprocess
import sys
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import pytest
from scipy import special, stats

import exgen
from exgen.exporters.markup.maths.spoken import spoken
from tests.course import ONE_ACTIVE, marker, run, variants
from tests.lms.qti21_package import Package

HERE = Path(__file__).with_name("distributions")
ZS = np.arange(-349, 350) / 100
AREAS = stats.norm.cdf(ZS).round(4)
ROWS = [
    [*range(1, 31), 40, 60, 120],
    [*range(1, 31), 40, 50, 60, 80, 100, 1000],
    [*range(1, 31), *range(35, 101, 5), 200],
    list(range(1, 201)),
]


def fixed(x, places):
    return float(Decimal(f"{x:.10f}").quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP))


class Student:
    def __init__(self, seed, *, nearest_row=True):
        self.chance = Random(seed)
        self.habit = self.chance.choice(["software", "nearest", "interpolated", "rounded"])
        self.rows = self.chance.choice(ROWS if nearest_row else [ROWS[0], ROWS[-1]])
        self.nearest_row = nearest_row and self.chance.random() < 0.3
        self.answers = {}

    def write(self, part, value, places):
        """Gives what the student goes on with: the written answer, or all of its digits."""
        self.answers[part] = f"{fixed(value, places):.{places}f}"
        return self.chance.choice([value, fixed(value, places)])

    def area(self, z):
        if self.habit == "software":
            return stats.norm.cdf(z)
        between = np.interp(fixed(z, 2) if self.habit == "nearest" else z, ZS, AREAS)
        return fixed(between, 4) if self.habit == "rounded" else between

    def z(self, p):
        if self.habit == "software":
            return stats.norm.ppf(p)
        off = np.abs(AREAS - p).round(9)
        nearest = self.chance.choice(list(ZS[off == off.min()]))
        between = nearest if off.min() == 0 else np.interp(p, AREAS, ZS)
        listed = (fixed(stats.norm.ppf(p), places) for places in (2, 3))
        return self.chance.choice([nearest, between, fixed(between, 3), *listed])

    def critical(self, family, p, *dfs):
        if self.habit == "software":
            return family.ppf(p, *dfs)
        rows = [
            min(self.rows, key=lambda row: abs(row - df))
            if self.nearest_row
            else max(row for row in self.rows if row <= df)
            for df in dfs
        ]
        entry = family.ppf(p, *rows)
        return self.chance.choice([fixed(entry, 3), fixed(entry, 2)])


def heights(student, mu, sd, x, low, share, slip=1):
    z = student.write("z", slip * (x - mu) / sd, 4)
    student.write("count", 3000 * student.write("above", 1 - student.area(z), 4), 1)
    student.write("between", student.area(z) - student.area((low - mu) / sd), 4)
    student.write("cut", mu + student.z(share) * sd, 2)


def power(student, alpha, power, effect, rounding=math.ceil):
    size = ((student.z(1 - alpha / 2) + student.z(power)) / effect) ** 2
    student.write("size", rounding(round(size, 9)), 0)


def welch(student, gap, s1, s2, n1, n2, slip=1):
    v1, v2 = s1**2 / n1, s2**2 / n2
    se = student.write("se", slip * math.sqrt(v1 + v2), 3)
    df = student.write("df", (v1 + v2) ** 2 / (v1**2 / (n1 - 1) + v2**2 / (n2 - 1)), 2)
    p = student.write("p", 2 * stats.t.sf(student.write("t", gap / se, 3), df), 3)
    student.answers["verdict"] = "reject" if p < 0.05 else "retain"
    student.write("margin", student.critical(stats.t, 0.975, df) * se, 2)


def critical(student, level, k, n):
    student.write("chi2", student.critical(stats.chi2, level, k), 3)
    student.write("f", student.critical(stats.f, level, k, n), 3)


@cache
def drawn(name, count=40):
    return variants(str(HERE / f"{name}.py"), count=count)


def marked(name, variant, **answers):
    found = marker(str(HERE / f"{name}.py")).mark(variant, answers)
    return {key.id: mark for key, mark in zip(variant.keys, found, strict=True)}


def attempts(work, nearest_row=True, **options):
    for variant in drawn(work.__name__):
        for seed in range(8):
            student = Student(f"{variant.code}{seed}", nearest_row=nearest_row)
            work(student, **{n: float(text) for n, text in variant.givens.items()}, **options)
            about = (variant.givens, student.habit, student.answers)
            yield marked(work.__name__, variant, **student.answers), about


@pytest.mark.parametrize("work", [heights, power, welch, critical])
def test_an_honest_student_is_right_in_every_part(work):
    for found, about in attempts(work):
        assert {mark.outcome for mark in found.values()} == {"correct"}, about


@pytest.mark.parametrize(
    ("work", "later"), [(heights, ["above", "count", "between"]), (welch, ["t", "p", "margin"])]
)
def test_a_near_miss_is_carried_through_software_and_tables(work, later):
    for found, about in attempts(work, nearest_row=False, slip=0.96):
        assert [found[part].credit for part in later] == [1] * len(later), about


def test_a_mistake_made_with_tables_earns_nothing_and_is_mostly_named():
    named = 0
    for found, about in attempts(power, rounding=lambda size: math.ceil(size) - 1):
        assert found["size"].credit == 0, about
        named += found["size"].mistakes == ("rounded_down",)
    assert named > 280  # of 320. Not every mixture of two readings has a landing


@pytest.mark.parametrize(
    ("typed", "credit"), [("0.0415", 1), ("0.0418", 1), ("0.0409", 0), ("0.0427", 0), ("0.9582", 0)]
)
def test_the_textbook_tail(typed, credit):
    (variant,) = variants(str(HERE / "heights.py"), mu=70, sd="7.5", x=83)
    assert marked("heights", variant, above=typed)["above"].credit == credit


LOADED = """
import sys, exgen
exgen.build(sys.argv[1], out=sys.argv[2], to="html,moodle,qti21")
exgen.grade(sys.argv[2], sys.argv[3], allow_missing=True)
print(*sorted({"scipy", "mpmath"} & sys.modules.keys()))
"""


@pytest.mark.parametrize(
    ("problem", "loaded"),
    [(ONE_ACTIVE, []), (f"[[problem]]\nexercise = '{HERE / 'welch.py'}'", ["mpmath", "scipy"])],
)
def test_only_a_distribution_loads_its_libraries(course, problem, loaded):
    course.set_up(problem, top="pool = 1")
    responses = course.write("responses.csv", "student,1a,1b,1c\ns1,0.5,0.3,\n")
    command = [sys.executable, "-c", LOADED, course.assignment, course.out, responses]
    assert subprocess.check_output(command, text=True).split() == loaded


def test_no_variant_depends_on_the_last_bits_of_scipy(monkeypatch):
    usual = drawn("welch"), drawn("heights")
    for name in ("ndtr", "ndtri", "stdtr", "stdtrit"):
        right = getattr(special, name)
        monkeypatch.setattr(special, name, lambda *args, right=right: right(*args) * (1 + 1e-14))
    assert (drawn.__wrapped__("welch"), drawn.__wrapped__("heights")) == usual


def test_the_sheet_offers_tables_and_qti_names_what_it_cannot_carry(course):
    package = Package(course, f"[[problem]]\nexercise = '{HERE / 'welch.py'}'")
    (variant,) = package.variants()
    assert "printed tables" in "".join(package.item(variant).itertext())
    assert "marked wrong in 1d and 1f" in (course.out / "lms/import-steps.html").read_text()

    student = Student(0)
    student.habit, student.rows, student.nearest_row = "nearest", ROWS[0], False
    welch(student, **{name: float(text) for name, text in variant.givens.items()}, slip=0.96)
    credits = package.session(**student.answers).values
    assert [credits[f"{part}-credit"] for part in ("se", "t", "margin")] == [0, 1, 1]


def test_the_manual_s_example_is_sound_and_needless_tables_are_pointed_out(tmp_path):
    page = (HERE.parents[2] / "docs/distributions.md").read_text(encoding="utf-8")
    source = page.partition("```python tail.py\n")[2].partition("```")[0]
    (tmp_path / "tail.py").write_text(source)
    assert exgen.check(tmp_path / "tail.py", count=200).reports[0].status == "ok"

    needless = (HERE / "printout.py").read_text() + "ex.accept_tables()\n"
    (tmp_path / "printout.py").write_text(needless)
    assert "no step can be read" in run("check", tmp_path / "printout.py", "--count", 200).output


def test_the_notation_is_spoken_as_it_is_read():
    assert spoken(r"\chi^2_{3 }") == "chi squared sub 3"
    assert spoken(r"\Phi^{-1}(p)").startswith("Phi inverse")
