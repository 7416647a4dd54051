"""Small images in texts and options, in every format."""

import re
from zipfile import ZipFile

import pytest
from lxml import html
from pypdf import PdfReader

import exgen
from exgen.grading.marking.marker import Marker
from exgen.model.manifest import read_manifest
from tests.course import Course

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{}</svg>'
HEAD = """
from exgen import Exercise
ex = Exercise("shapes", "Shapes")
ex.icon("dot", "dot.svg", "a *dot* <$1> (round) | {x}")
"""
SHAPES = """
ex.icon("box", "box.svg", "a box", width=2)
ex.icon("bar", "bar.svg", "a bar")
ex.stories({"one": {"shape": "{{dot}}"}})
ex.question("| A | B |\\n|--|--|\\n| {{shape}} | {{box}} |")
ex.choice("round", "Which is round?", a=("{{dot}}", True), b=("{{box}}", False))
ex.choice("square", "Which is square?", a=("{{dot}}", False), b=("{{box}}", True))
ex.explain("Compare {{bar}}.")
"""
DOT = "a *dot* <$1> (round) | {x}"


def with_images(course):
    course.write("dot.svg", SVG.format('<circle cx="4" cy="4" r="3"/>'))
    course.write("box.svg", SVG.format('<rect width="6" height="6"/>'))
    course.write("bar.svg", SVG.format('<rect width="9" height="2"/>'))
    return course


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = with_images(Course(tmp_path_factory.mktemp("icons")))
    course.write("shapes.py", HEAD + SHAPES)
    course.build('[[problem]]\nexercise = "shapes.py"', students=["s1"], top="pool = 1", to=None)
    return course


def test_a_page_has_the_icons_of_the_question_alone(built):
    page = html.fromstring((built.out / "handouts/s1.html").read_text("utf-8"))
    shown = [(image.get("alt"), image.get("width")) for image in page.iter("img")]
    assert sorted(shown) == [(DOT, "38")] * 3 + [("a box", "76")] * 3


def test_a_pdf_tags_each_icon(built):
    reader = PdfReader(built.out / "solutions/s1.pdf")
    objects = (reader.get_object(number) for number in range(1, reader.trailer["/Size"]))
    alts = {own["/Alt"] for own in objects if isinstance(own, dict) and own.get("/S") == "/Figure"}
    assert alts == {DOT, "a box", "a bar"}


@pytest.mark.parametrize(("kind", "count"), [("sheets", 2), ("solutions", 3)])
def test_a_latex_source_has_its_icons_beside_it(built, kind, count):
    folder = built.out / "latex" / kind
    wanted = set(re.findall(r"icon-\w+\.png", (folder / "s1.tex").read_text("utf-8")))
    assert len(wanted) == count and wanted == {file.name for file in folder.glob("*.png")}


@pytest.mark.parametrize("package", ["canvas.zip", "qti21.zip"])
def test_a_package_holds_and_lists_each_icon_that_it_links_to(built, package):
    with ZipFile(built.out / "lms" / package) as zipped:
        files = {name: zipped.read(name) for name in zipped.namelist()}
    listing = files.pop("imsmanifest.xml").decode()
    items = "".join(content.decode() for name, content in files.items() if name.endswith(".xml"))
    linked = {name.rpartition("/")[2] for name in re.findall(r'img src="([^"]+)"', items)}
    held = {name.rpartition("/")[2]: own for name, own in files.items() if name.endswith(".png")}
    assert len(linked) == 3 and linked == set(held)
    assert all(name in listing and own.startswith(b"\x89PNG") for name, own in held.items())
    assert "multiple_dropdowns" not in items


def test_an_option_is_known_as_a_report_names_it(built):
    manifest = read_manifest(built.out)
    problem, variant = manifest.problems[0], manifest.sheets[0].variants[0]
    marker = Marker(manifest.exercises["shapes"], problem, manifest.settings.policy)
    letter = "AB"[variant.keys[1].options.index("b")]
    for typed, outcome in (
        (f"{letter}. [a box]", "correct"),
        (f"{letter}.", "correct"),
        (f"[{DOT}]", "wrong"),
        ("", "blank"),
    ):
        assert marker.mark(variant, {"square": typed})[1].outcome == outcome, typed


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('ex.question("$x = {{dot}}$")', "cannot stand in maths or code"),
        ('ex.question("`{{dot}}`")', "cannot stand in maths or code"),
        ('ex.question("![a dot](dot.svg)")', "ex.icon() for an image in a text"),
        ('ex.question("{{dot:.2f}}")', "takes no format"),
        ('ex.icon("box", "box.svg", " ")', "say in plain words"),
        ('ex.icon("box", "box.svg", "a box", width=9)', "from 0.5 to 5"),
        (f'ex.icon("box", "box.svg", "{DOT}")', "what tells them apart"),
        ('ex.stories({"one": {"word": "{{x:.2q}}"}})', ".2q"),
        ('ex.question("It is {{?name}}.")', "ask the part first"),
    ],
)
def test_a_misuse_is_reported_at_its_line(course, line, message):
    source = f'{HEAD}{line}\nex.text("name", "Name it.", accept=["dot"])'
    (fault,) = exgen.check(with_images(course).write("shapes.py", source), count=5).faults
    assert message in fault.message and fault.place.endswith("line 5")
