"""Simulated answers are known wherever they turn up, and real ones are never taken for them."""

import csv
import io
import random
from pathlib import Path

import pytest

import exgen
from exgen.grading.submissions.submission import Submission
from exgen.grading.trials import sift
from exgen.model.manifest import label, read_manifest
from tests.course import run

COURSE = Path(__file__).parents[1] / "released/course"
BUILD = COURSE / "output/homework"
# What release 0.1.0 wrote for that build. Its rows have no stamp.
UNSTAMPED = Path(__file__).parents[1] / "fixtures/simulated-by-0.1.0.csv"


def rows(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


@pytest.fixture(params=["stamped", "unstamped"])
def simulated(request, course):
    course.write("out/manifest.json", (BUILD / "manifest.json").read_text(encoding="utf-8"))
    return rows(exgen.simulate(course.out) if request.param == "stamped" else UNSTAMPED)


def saved(course, name, table):
    """As a German spreadsheet would: with semicolons and commas, and without last zeros."""
    cells = (
        [c.rstrip("0").rstrip(".").replace(".", ",") if "." in c else c for c in r] for r in table
    )
    return course.write(name, "".join(";".join(row) + "\n" for row in cells))


def real_row(header):
    return ["s2", "", "0.123", *[""] * (len(header) - 3)]


def test_a_renamed_and_saved_file_is_announced_in_the_gradebook(course, simulated):
    export = course.write("export.csv", "ID number,First name,Last name\ns2,Ben,Sample\n")
    result = run("grade", course.out, saved(course, "week3.csv", simulated), "--gradebook", export)
    assert "Gradebook of SIMULATED marks" in result.stdout
    assert "Do not import it" in result.stderr
    assert result.stdout.splitlines()[-1].startswith("SIMULATED")
    for page in ("report.html", "feedback/s2.html"):
        assert '"auto">SIMULATED: ' in (course.graded / page).read_text(encoding="utf-8")


def test_it_is_left_out_beside_real_answers_and_cannot_replace_them(course, simulated):
    made_up = saved(course, "in/a.csv", simulated)
    saved(course, "in/b.csv", [simulated[0], real_row(simulated[0])])
    grades = exgen.grade(course.out, course.folder / "in")
    assert [r.student.id for r in grades.students if r.points is not None] == ["s2"]
    assert not grades.trial
    assert any("simulated" in note and "a.csv" in note for note in grades.notes)
    with pytest.raises(exgen.ExgenError, match="would replace the real marks"):
        exgen.grade(course.out, made_up)


def test_rows_pasted_among_real_ones_are_refused_by_line(course, simulated):
    header = simulated[0]
    mixed = saved(course, "all.csv", [header, real_row(header), *simulated[3:]])
    with pytest.raises(exgen.ExgenError, match="up: line 3, line 4, line 5, line 6\\."):
        exgen.grade(course.out, mixed)


def test_real_students_who_make_the_named_mistakes_are_never_taken_for_simulated():
    manifest, chance = read_manifest(COURSE / "output/exam"), random.Random(1)

    def row(sheet):
        typed = {
            label(number, position): chance.choice(
                [key.answer] * 8 + ["", *(mistake.answer for mistake in key.mistakes)]
            )
            for number, variant in enumerate(sheet.variants, start=1)
            for position, key in enumerate(variant.keys)
        }
        return Submission("line", sheet.owner, typed, sheet.code, source="real.csv")

    for _ in range(20):
        real = [row(sheet) for sheet in manifest.sheets for _ in range(25)]
        assert sift(real, manifest, pytest.fail) == (real, False)
