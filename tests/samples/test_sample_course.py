"""Exercises with samples, from the build to the marks."""

import base64
import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import exgen
from exgen.exporters.compose import Composer
from exgen.model.manifest import read_manifest
from tests.course import read_csv

EXERCISES = Path(__file__).with_name("exercises")
FILL, RENTS = (str(EXERCISES / name) for name in ("fill.py", "rents.py"))


def problem(course, file, more=""):
    course.write("own.py", Path(file).read_text())
    return f'[[problem]]\nexercise = "own.py"\n{more}'


def edit(course, old, new):
    text = (course.folder / "own.py").read_text()
    assert old in text
    course.write("own.py", text.replace(old, new))


def answers(file):
    fit = smf.ols("rent ~ area + age + zone", pd.read_csv(file)).fit()
    return fit.params.area, fit.bse.area, fit.tvalues.area, fit.rsquared_adj, fit.pvalues.age


def test_students_who_fit_their_files_get_full_marks_with_no_bank_code(course):
    built = course.build(problem(course, RENTS), to="pdf")
    (course.folder / "own.py").unlink()
    lines = ["student,1a,1b,1c,1d,1e"]
    for sheet in built.manifest.sheets:
        *numbers, p = answers(course.out / f"handouts/{sheet.stem}-data1.csv")
        letter = "AB"[sheet.variants[0].keys[4].options.index("yes" if p < 0.05 else "no")]
        lines.append(",".join([sheet.owner.id, *(f"{x:.4f}" for x in numbers), letter]))
    course.grade("\n".join(lines))
    assert {float(points) for points, _ in course.scores().values()} == {5}


def test_every_format_ships_the_file_on_which_its_key_rests(course):
    built = course.build(
        problem(course, RENTS), ["s1"], top="pool = 1", to="html,moodle,canvas,qti21"
    )
    (pooled,), (own,) = built.manifest.problems[0].pool, built.manifest.sheets[0].variants
    found = []
    for path in built.files:
        if path.suffix == ".zip":
            archive = zipfile.ZipFile(path)
            found += [(pooled, archive.read(n)) for n in archive.namelist() if n.endswith(".csv")]
        elif path.suffix in (".xml", ".html"):
            pattern = r'(?:text/csv;base64,|\.csv"[^>]*encoding="base64">)([\w+/=]+)'
            files = map(base64.b64decode, re.findall(pattern, path.read_text(encoding="utf-8")))
            found += [(pooled if path.suffix == ".xml" else own, file) for file in files]
    assert len(found) == 4
    for variant, file in found:
        assert f"{answers(io.BytesIO(file))[0]:.3f}" == variant.keys[0].answer


@pytest.mark.parametrize("rows", [5, 13, 200])
def test_a_table_prints_each_value_of_the_file(course, rows):
    built = course.build(problem(course, FILL, f"set = {{ n = {rows} }}\ndata = true"), to="html")
    page = (course.out / "handouts/s1.html").read_text(encoding="utf-8")
    printed = re.findall(r"<td[^>]*>(\d+\.\d)</td>", page)
    heading, *written = (course.out / "handouts/s1-data1.csv").read_text().split()
    assert sorted(printed) == sorted(written) and (heading, len(written)) == ("volume", rows)
    assert "at position" in page
    assert f"{np.mean(list(map(float, written))):.3f}" == course.key()[0]["answer"]
    assert len({sheet.variants[0].values["d_data"] for sheet in built.manifest.sheets}) == 3


def test_ten_thousand_rows_leave_the_manifest_small(course):
    text = problem(course, EXERCISES / "spread.py", "set = { n = 10000 }")
    built = course.build(text, ["s1"], top="pool = 1", to="html")
    assert len(built.manifest.to_bytes()) < 20_000
    volumes = pd.read_csv(course.out / "handouts/s1-data1.csv").volume
    assert (len(volumes), f"{volumes.std():.3f}") == (10_000, course.key()[0]["answer"])


@pytest.mark.parametrize(
    ("old", "new"),
    [("11 * area", "12 * area"), ("places=2)\n\nfit", "places=1)\n\nfit"), ("Centre", "City")],
)
def test_an_edit_to_the_model_is_a_change_to_what_was_issued(course, old, new):
    course.build(problem(course, RENTS))
    codes = course.codes()
    edit(course, old, new)
    with pytest.raises(exgen.ExgenError, match="the model of the sample 'd' has changed"):
        course.rebuild()
    course.rebuild(reissue=True)
    assert not set(codes.values()) & set(course.codes().values())


def test_other_edits_leave_the_data_alone(course):
    course.build(problem(course, RENTS), to="html")
    before = (course.out / "handouts/s1-data1.csv").read_bytes()
    edit(course, "11 * area", "area * 11")
    edit(course, "ex.cases(", 'ex.step("more", "m", d.median(age))\nex.cases(')
    course.rebuild(to="html")
    assert (course.out / "handouts/s1-data1.csv").read_bytes() == before


def test_data_that_differ_from_those_issued_are_never_written(course):
    course.build(problem(course, RENTS))
    path = course.out / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text())).replace("number 11", "number 12"))
    manifest = read_manifest(course.out)
    with pytest.raises(exgen.ExgenError, match="do not come out as they were issued"):
        Composer(manifest).sheet(manifest.sheets[0]).problems[0].data.content()


def test_mistakes_are_named_and_statistics_follow_through(course):
    course.build(problem(course, FILL, "data = true"), to="html")
    first, second = (pd.read_csv(course.out / f"handouts/s{n}-data1.csv").volume for n in (1, 2))
    mean = round(second.mean() + 0.7, 3)
    s = np.sqrt(((second - mean) ** 2).sum() / (len(second) - 1))
    t = (mean - 500) / s * np.sqrt(len(second))
    rows = f"s1,{first.mean():.3f},{first.std(ddof=0):.3f},\ns2,{mean},{s:.3f},{t:.2f}\n"
    course.grade(f"student,1a,1b,1c\n{rows}")
    parts = {(r["student"], r["part"]): r for r in read_csv(course.graded / "marks.csv")}
    assert parts["s1", "1b"]["mistake"] == "divisor_n"
    assert [parts["s2", part]["outcome"] for part in ("1b", "1c")] == ["carried", "carried"]


def test_a_given_that_students_never_see_costs_them_nothing(course):
    text = problem(course, EXERCISES / "spread.py", "set = { n = 10000, sigma = 12 }")
    course.build(text, top="pool = 1")
    course.grade("student,1a\ns1,12\n")
    assert read_csv(course.graded / "marks.csv")[0]["outcome"] == "imprecise"


def test_check_and_preview_accept_them(tmp_path):
    report, *_ = exgen.check(FILL, count=100).reports
    assert not report.findings and report.examples == 1 and report.oracle_variants >= 100
    page = exgen.preview(RENTS, out=tmp_path / "preview.html", open=False).read_text("utf-8")
    assert "Download data-" in page


def test_show_gives_the_data():
    (shown,) = exgen.show(FILL)
    volumes = list(map(float, shown["samples"]["d"]["volume"]))
    assert float(shown["parts"][0]["answer"]) == pytest.approx(np.mean(volumes), abs=0.00051)


def test_the_example_of_the_manual_passes_the_check(tmp_path):
    page = (Path(__file__).parents[2] / "docs/samples.md").read_text(encoding="utf-8")
    (tmp_path / "rent.py").write_text(re.search(r"(?s)```python rent.py\n(.*?)```", page)[1])
    (report,) = exgen.check(tmp_path / "rent.py", count=30).reports
    assert not report.findings and report.oracle_variants == 60


def test_samples_need_no_scipy():
    code = f"import exgen, sys; exgen.show({FILL!r}); sys.exit('scipy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
