"""The HTML sheet's source."""

import re
from base64 import b64decode

import pytest

from exgen.exporters.document import Layout
from exgen.exporters.web import pieces, sheet
from tests.built_in import FEATURED
from tests.exporters import documents
from tests.web.pages import HOSTILE, classed, page, problem, right_answers, words


def written(one, layout=documents.LAYOUT):
    ((_, content),) = sheet.files(layout, one)
    return page(content)


@pytest.mark.parametrize("name", FEATURED)
def test_each_part_has_a_labelled_input_and_nothing_is_fetched(course, name):
    manifest = course.build(problem(name), students=["s1"], to="html").manifest
    path = course.out / "handouts/s1.html"
    root, labels = page(path), right_answers(manifest.sheets[0])
    inputs = root.findall(".//input")
    assert {field.name for field in inputs} == set(labels)
    for field in inputs:
        holder = field if field.type == "text" else field.getparent().getparent()
        question = root.get_element_by_id(holder.get("aria-labelledby"))
        assert words(question).startswith(f"({field.name[-1]})")
        assert field.getparent().tag == "label"
        # A phone's number pad has no minus sign and no stroke.
        assert field.type != "number" and field.get("inputmode") is None
    ids = root.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert root.findall(".//math") and not re.search(
        r"\{\{|\\[a-z(]|\$", words(root.find(".//main"))
    )
    assert all(url.startswith(("#", "data:")) for url in root.xpath("//@href | //@src"))
    assert not re.search(r"https?:|@import|url\(", path.read_text("utf-8"))


@pytest.mark.parametrize("name", [*documents.NAMES, HOSTILE])
def test_names_and_titles_stay_as_typed(name):
    root = written(documents.sheet(name=name), Layout(name, name, name, name))
    form = root.find(".//form")
    assert root.findtext(".//title") == root.findtext(".//h1") == name
    assert form.get("data-name") == form.get("data-title") == name
    assert classed(root, "byline") == [f"{name} (s0) Sheet K7Q-000"]
    assert name in [words(paragraph) for paragraph in root.iter("p")]
    assert len(root.findall(".//script")) == 1 and not root.findall(".//img")


def test_each_rule_is_stated_once_above_its_problems():
    runs = [words(box[0]) for box in written(documents.sheet()).find_class("rules")]
    assert runs == ["For problems 1–3", "For problems 1–2", "For problem 3"]


def test_tables_and_code_are_set():
    root = written(documents.sheet_of(*documents.NOTATION))
    assert [words(cell) for cell in root.xpath("//tbody/tr[1]/td")] == ["x1", "−0.19", "30"]
    assert root.findtext(".//pre/code") == "fit <- lm(y ~ x, d)  # 5% of $y\n  30"


def test_a_formula_keeps_its_punctuation():
    root = page(pieces.blocks([documents.Text("So ($x$), $y$ and $z$.", {})]).encode())
    assert classed(root, "tied") == ["(x),", "z."]


def test_a_line_of_working_can_break_between_its_stages():
    root = page(
        pieces.blocks([documents.Text(r"$$F = \frac{a = b}{2} = 1/3 \approx 0.3$$", {})]).encode()
    )
    assert [words(stage) for stage in root.iter("math")] == ["F=a=b2", "=1/3", "≈0.3"]


@pytest.mark.parametrize(
    ("rows", "stages"),
    [(r"F &= a \\ &= b", ["F=a", "=b"]), (r"&a = 1 \\ &b = 2", []), (r"a &= 1 \\ b &= 2", [])],
)
def test_aligned_rows_flow_only_if_they_are_one_line(rows, stages):
    text = documents.Text(rf"$$\begin{{aligned}} {rows} \end{{aligned}}$$", {})
    root = page(pieces.blocks([text]).encode())
    assert [words(stage) for stage in root.xpath("//math[not(.//mtable)]")] == stages


def test_only_an_unnamed_sheet_asks_who_it_is():
    def required(one):
        return [field.name for field in written(one).xpath("//input[@required]")]

    assert required(documents.sheet()) == []
    assert required(documents.sheet()._replace(student="", name="")) == ["student", "name"]


def test_the_data_travel_inside_the_sheet(course):
    course.build(problem("lasso.one_active", "data = true"), students=["s1"], to="html")
    (link,) = page(course.out / "handouts/s1.html").xpath("//a[@download]")
    beside = course.out / "handouts" / link.get("download")
    assert b64decode(link.get("href").partition(",")[2]) == beside.read_bytes()
