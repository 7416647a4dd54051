"""Charts, read back off their axes, and values that students read off them."""

import re
import shutil
import subprocess
from io import StringIO
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import exgen
from exgen import Exercise, ExgenError
from exgen.exporters.compose import ProblemComposer
from exgen.exporters.svg import alternative_text, to_svg
from exgen.grading.marking.marker import Marker
from exgen.model import charts
from exgen.model.settings import PolicySettings
from exgen.samples.written import sample_csv
from exgen.tools.catalogue import sample
from tests.course import exercise, marker, variants
from tests.figures import in_data_units, words

FOLDER = Path(__file__).with_name("illustrated")
BOXES, GALLERY, RESIDUALS = (str(FOLDER / f"{n}.py") for n in ("boxes", "gallery", "residuals"))


def figures_of(ex, variant):
    return ProblemComposer.alone(ex.definition).problem(variant, solved=False).figures


def sketch(x="x", y="y"):
    ex = Exercise("sketch", "A sketch")
    a = ex.given("a", "a", 2, 2)
    ex.question("Take {{a}}.")
    ex.number(ex.step("b", "b", 3 * a), "Find $3a$.", places=0)
    return ex, ex.figure("A chart.", x=x, y=y, in_question=True)


def drawn(ex):
    return figures_of(ex, sample(ex, None, {}, "", 1, lambda note: None)[0])[0]


def heights(figure, points):
    ticks = [label for label in figure.labels if label.anchor == "end"]
    values = [float(tick.text.values["number"]) for tick in ticks]
    line = np.polyfit([tick.at[1] + 3 for tick in ticks], values, 1)
    return np.polyval(line, [y for _, y in points])


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_boxes_and_bins_are_r_s():
    values = np.random.default_rng(1).lognormal(size=57).round(1)
    code = f"""x <- c({", ".join(map(str, values))}); q <- quantile(x, 1:3 / 4); r <- 1.5 * IQR(x)
    near <- x >= q[1] - r & x <= q[3] + r
    cat(min(x[near]), q, max(x[near]), sort(x[!near]), "\\n")
    cat(hist(x, seq(0, max(x) + 0.5, 0.5), right = FALSE, plot = FALSE)$counts)"""
    said = subprocess.run(["Rscript", "-e", code], capture_output=True, text=True, check=True)
    box, counts = (list(map(float, line.split())) for line in said.stdout.splitlines())
    assert len(box) > 5 and charts.box(values) == pytest.approx(box)
    assert charts.bins("histogram", values, 0, 0.5)[1].tolist() == counts


def test_the_line_across_a_box_is_drawn_at_the_key():
    for variant in variants(BOXES, count=5):
        (figure,) = figures_of(exercise(BOXES), variant)
        across = next(shape for shape in figure.shapes if shape.weight == 1.6)
        assert heights(figure, across.points) == pytest.approx([float(variant.keys[1].answer)] * 2)


def test_residuals_are_those_of_the_data_as_written():
    definition, (variant,) = exercise(RESIDUALS).definition, variants(RESIDUALS)
    text = sample_csv(definition, variant, definition.samples["d"]).decode()
    x, y = np.loadtxt(StringIO(text), delimiter=",", skiprows=1, usecols=(1, 2)).T
    fitted = np.polyval(np.polyfit(x, y, 1), x)
    figure = figures_of(exercise(RESIDUALS), variant)[0]
    (points,) = (in_data_units(figure, s.points) for s in figure.shapes if s.kind == "markers")
    apart = np.abs(points[:, None] - np.column_stack([fitted, y - fitted])).max(axis=2)
    assert apart.min(axis=1).max() < 0.001 and apart.min(axis=0).max() < 0.1
    assert len(variant.drawn.split()) < 5


def test_series_differ_in_more_than_colour():
    figures = figures_of(exercise(GALLERY), variants(GALLERY)[0])
    assert len({s.marker for s in figures[0].shapes if s.kind == "markers"}) == 3
    assert len({s.dashes for s in figures[3].shapes if s.kind == "curve"}) == 4
    assert {"Tea", "Coffee", "Cocoa", "Tuesday"} <= set(words(figures[2]))


@pytest.mark.parametrize(("top", "within"), [(60, 1), (25, 0.3), (12, 0.15), (1, 0.2), (850, 10)])
def test_the_grid_is_fine_enough_for_the_tolerance_and_no_blur(top, within):
    ex, figure = sketch(y=("y", 0, top))
    figure.bars({"A": top / 2})
    figure.read_y("r", "r", top / 2, within=within)
    lines = sorted({s.points[0] for s in drawn(ex).shapes if s.colour == "bbbbbb"})
    assert np.diff(heights(drawn(ex), lines)).max() <= 5 * within * 1.0001
    assert np.diff([y for _, y in lines]).min() > 3
    assert f"Read the vertical axis to within ±{within}." in alternative_text(drawn(ex))


def test_a_histogram_s_ticks_are_at_its_edges_and_at_whole_counts():
    ex, figure = sketch()
    figure.histogram([1, 4, 4, 8, 11], width=3)
    assert words(drawn(ex)) == ["x", "0", "3", "6", "9", "12", "y", "0", "1", "2"]


def test_a_student_who_only_hears_the_figure_gets_full_marks():
    for variant in variants(BOXES, count=10):
        heard = alternative_text(figures_of(exercise(BOXES), variant)[0])
        low, high, middle = re.search(r"North” from (\d+) to (\d+)\D+(\d+)", heard).groups()
        answers = {"q1": low, "median": middle, "iqr": str(int(high) - int(low))}
        assert [mark.credit for mark in marker(BOXES).mark(variant, answers)] == [1, 1, 1]
        assert not re.search("median|quartile|secret", heard)


def test_a_large_scatter_is_described_by_strips_that_show_its_pattern():
    ex, figure = sketch()
    x = np.arange(400)
    figure.scatter(x, x * (-1) ** x)
    spreads = re.findall(r"all within \S+ to (\d+)", alternative_text(drawn(ex)))
    assert list(map(int, spreads)) == pytest.approx(range(50, 401, 50), abs=5)


def test_ten_thousand_points_make_a_modest_file():
    ex, figure = sketch()
    figure.scatter(*np.random.default_rng(0).normal(size=(2, 10_000)).round(3))
    assert len(to_svg(drawn(ex))) < 250_000 and len(alternative_text(drawn(ex))) < 1500


def credits(variant, **answers):
    marks = marker(BOXES).mark(variant, {part: f"{a:.1f}" for part, a in answers.items()})
    return [mark.credit for mark in marks]


def test_every_honest_reading_gets_full_marks_and_no_other():
    for variant in variants(BOXES, count=5):
        q1, median, q3 = (float(variant.givens[name]) for name in ("low", "middle", "high"))
        for a, b in product((-1, 0.3, 1), repeat=2):
            assert credits(variant, q1=q1 + a, median=median + b, iqr=q3 + b - q1 - a) == [1, 1, 1]
        assert credits(variant, q1=q1, median=median + 1.1, iqr=q3 - q1 + 2.3) == [1, 0, 0]


def test_follow_through_allows_for_a_reading_that_is_not_asked():
    ex = Exercise("wide", "A wide tolerance")
    a, b = ex.given("a", "a", 400, 400), ex.given("b", "b", 900, 900)
    ex.question("Look.")
    figure = ex.figure("Bars.", x="", y=("y", 0, 1000), in_question=True)
    figure.bars({"A": a, "B": b})
    low, high = figure.read_y("lo", "l", a, within=20), figure.read_y("hi", "h", b, within=20)
    ex.number(low, "Read A.", places=1)
    ex.number(ex.step("gap", "g", high - low), "Find the gap.", places=1)
    (variant,) = sample(ex, None, {}, "", 1, lambda note: None)
    own = Marker(ex.definition, ProblemComposer.alone(ex.definition).issued, PolicySettings())
    gaps = (
        own.mark(variant, {"lo": "300.0", "gap": gap})[1] for gap in ("581.0", "619.0", "640.0")
    )
    assert [mark.credit for mark in gaps] == [1, 1, 0]


@pytest.mark.parametrize(
    ("misuse", "cure"),
    [
        (lambda ex, f: f.scatter([1, 2], [1]), "x has 2 values and y has 1"),
        (lambda ex, f: f.scatter(3, [1]), "needs a list"),
        (lambda ex, f: f.histogram([]), "at least one value"),
        (lambda ex, f: f.histogram(range(10_001)), "at most 10,000"),
        (lambda ex, f: f.histogram_from([1], start=0, width=-1), "width must be above 0"),
        (lambda ex, f: f.bars([1, 2]), "each category with its height"),
        (lambda ex, f: f.box_from("A", [1, 2, 3]), "five numbers"),
        (lambda ex, f: (f.box("A", [1]), f.curve([1], [1])), "a figure of its own"),
        (lambda ex, f: [f.bars({"A": 1}, label=name) for name in "abcde"], "only 4 labels"),
        (lambda ex, f: f.read_y("r", "r", 1, within=0), "above 0"),
        (lambda ex, f: [f.read_y(f"r{n}", "r", 1, within=n) for n in (1, 2)], "the same within"),
        (lambda ex, f: (f.box("A", [1]), f.read_x("r", "r", 1, within=1)), "no numbers to read"),
        (lambda ex, f: ex.figure("S.", x="x", y="y").read_x("r", "r", 1, within=1), "in_question"),
        (lambda ex, f: ex.figure("S.", x=(0, 1), y="y"), "write an axis as"),
        (lambda ex, f: ex.figure("S.", x=("x", 0, 1), y="y").box("A", [1]), "only its title"),
    ],
)
def test_a_misuse_is_refused_with_its_cure(misuse, cure):
    with pytest.raises(ExgenError, match=cure):
        misuse(*sketch())


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("within=1)", "within=0.5)", "q1 = ", "at least 1/85 of the y axis"),
        ('"Minutes", 0, 60', '"Minutes", 0, 55', "figure = ", "cuts off data"),
        ('"Minutes", 0, 60', '"Minutes", 60, 0', "figure = ", "put its low end first"),
        ("q3 - q1)", "high - q1)", "iqr = ", "needs high exactly"),
        ('"m", middle,', '"m", middle / 4 - 2,', "figure = ", "alternative text has nothing there"),
        (
            "ex.explain(",
            'figure.say("It is {{q1}}.")\nex.explain(',
            "figure.say",
            "the answer to a",
        ),
        ("ex.explain(", "figure.bar((3, iqr), places=1)\nex.explain(", "figure = ", "answers iqr"),
        ('x="Bakery"', f'x="{"Bakery " * 12}"', "figure = ", "runs off the figure"),
        (
            "ex.explain(",
            'ex.ticks("t", "Tick.", count=2)\nex.claim("a", "A.", "R.", true=median >= middle)\n'
            'ex.claim("b", "B.", "R.", true=False)\nex.explain(',
            "ex.ticks",
            "leaves the claim a in doubt",
        ),
    ],
)
def test_check_names_the_line_and_the_cure(tmp_path, old, new, line, said):
    source = Path(BOXES).read_text(encoding="utf-8").replace(old, new)
    (file := tmp_path / "boxes.py").write_text(source, encoding="utf-8")
    number = next(n for n, text in enumerate(source.splitlines(), 1) if text.startswith(line))
    (report,) = exgen.check(file, count=12).reports
    assert any(said in f.message and f.place.endswith(f"line {number}") for f in report.findings)


@pytest.mark.parametrize("name", ["boxes", "gallery", "residuals", "signs"])
def test_check_counts_what_a_figure_shows_as_printed(name):
    (report,) = exgen.check(FOLDER / f"{name}.py", count=12).reports
    assert report.checked and not report.faults
    assert "figure" not in [finding.kind for finding in report.findings]
