"""A question's figures and an author's images, in every format."""

import re
import shutil
from base64 import b64decode
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from lxml import etree, html
from PIL import Image
from pypdf import PdfReader

from exgen import Exercise, ExgenError
from exgen.authoring.images import frozen
from exgen.exporters.compose import ProblemComposer
from exgen.tools.catalogue import sample
from tests.course import Course, run

FOLDER = Path(__file__).with_name("illustrated")
PROBLEMS = "".join(f"[[problem]]\nexercise = '{FOLDER / n}.py'\n" for n in ("boxes", "signs"))
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{}</svg>'


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("figures"))
    course.build(PROBLEMS, top="pool = 2", to=None)
    return course


def images(page):
    return [(image.get("src"), image.get("alt")) for image in html.fromstring(page).iter("img")]


def test_a_page_has_the_figure_in_its_place_and_nothing_of_the_solution(built):
    page = (built.out / "handouts/s1.html").read_text(encoding="utf-8")
    assert page.index("Two bakeries") < page.index("<img") < page.index("Answer for the North")
    (box, about), (sign, seen) = images(page)
    assert box.startswith("data:image/svg+xml;") and "with a line across" in about
    assert Image.open(BytesIO(b64decode(sign.split(",")[1]))).format == "PNG" and "A red" in seen
    assert not re.search("secret|ring.svg|wedge", page)


def test_a_pdf_is_tagged_with_the_alternative_text(built):
    pdf = (built.out / "handouts/all.pdf").read_bytes()
    reader = PdfReader(BytesIO(pdf))
    objects = [reader.get_object(number) for number in range(1, reader.trailer["/Size"])]
    alts = [own["/Alt"] for own in objects if isinstance(own, dict) and own.get("/S") == "/Figure"]
    assert len(alts) == 6 and "with a line across" in alts[0] and "A red" in alts[1]
    assert "secret" not in "".join(alts)
    assert sum(len(page.images) for page in reader.pages) == 3 > pdf.count(b"/Subtype/Image")


def test_a_latex_source_has_only_its_own_images_beside_it(built):
    for folder in (built.out / "latex").iterdir():
        sources = "".join(file.read_text(encoding="utf-8") for file in folder.glob("*.tex"))
        wanted = set(re.findall(r"image-\w+\.png", sources))
        assert wanted and wanted == {file.name for file in folder.glob("*.png")}


@pytest.mark.skipif(not shutil.which("xelatex"), reason="TeX is not installed")
def test_latex_prints_them(course):
    course.set_up(PROBLEMS, students=("s1",), top="pool = 2")
    course.rebuild(to="pdf", engine="latex")
    pages = PdfReader(course.out / "handouts/s1.pdf").pages
    assert "North" in pages[0].extract_text() and sum(len(page.images) for page in pages) == 1


def test_moodle_attaches_each_figure_to_its_own_text(built):
    texts = etree.parse(built.out / "lms/moodle.xml").xpath("//questiontext | //generalfeedback")
    assert len(texts) == 8
    for text in texts:
        ((source, alt),) = images(text.findtext("text"))
        assert [source] == [f"@@PLUGINFILE@@/{file.get('name')}" for file in text.iter("file")]
        assert ("secret" in alt) == (text.tag == "generalfeedback")


@pytest.mark.parametrize("bank", ["canvas", "qti21"])
def test_a_package_holds_and_lists_each_figure_once(built, bank):
    with ZipFile(built.out / f"lms/{bank}.zip") as package:
        names, listing = package.namelist(), package.read("imsmanifest.xml").decode()
        xml = "".join(package.read(name).decode() for name in names if name.endswith(".xml"))
    sources = set(re.findall(r'img src="([^"]+)"', xml))
    assert len(sources) == 7 and len(names) == len(set(names))
    assert all(source in names and source in listing for source in sources)


def test_without_figures_only_those_of_solutions_go(course):
    course.build(PROBLEMS, top="pool = 2\nfigures = false")
    bank = etree.parse(course.out / "lms/moodle.xml")
    assert [file.getparent().tag for file in bank.iter("file")] == ["questiontext"] * 4


def test_an_image_is_frozen_once_and_feedback_needs_no_file(course):
    shutil.copytree(FOLDER, course.folder / "bank")
    course.build("[[problem]]\nexercise = 'bank/signs.py'\n", top="pool = 2")
    assert (course.out / "manifest.json").read_text(encoding="utf-8").count("iVBORw0KGgo") == 3
    shutil.rmtree(course.folder / "bank")
    course.grade("student,1a\ns1,A\n")
    page = (course.graded / "feedback/s1.html").read_text(encoding="utf-8")
    assert "A red" in images(page)[0][1]


def test_show_and_preview_have_the_figure(tmp_path):
    assert "[Figure: Delivery times." in run("show", FOLDER / "boxes.py").output
    run("preview", FOLDER / "boxes.py", "--out", tmp_path / "page.html", "--no-open")
    assert "with a line across" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_an_image_may_belong_to_a_story():
    ex = Exercise("told", "Told")
    ex.stories({"ring": {"thing": "ring"}, "wedge": {"thing": "wedge"}})
    a = ex.given("a", "a", 2, 90)
    for story in ("ring", "wedge"):
        ex.image(f"illustrated/{story}.svg", f"A {story}.", story=story, in_question=True)
    ex.question("Take {{a}}.")
    ex.number(ex.step("b", "b", 3 * a), "Find $3a$.", places=0)
    drawn = sample(ex, None, {}, "", 12, lambda note: None)
    shown = {
        (v.story, *(f.alt for f in ProblemComposer.alone(ex.definition).problem(v).figures))
        for v in drawn
    }
    assert shown == {("ring", "A ring."), ("wedge", "A wedge.")}


def test_a_photograph_is_turned_upright_and_loses_its_notes(tmp_path):
    notes = Image.Exif()
    notes[0x0112], notes[0x010E] = 6, "the answer"  # turned on its side, and described
    Image.new("RGB", (3000, 1500), "red").save(tmp_path / "a.jpg", exif=notes, comment="the answer")
    kept = frozen(tmp_path / "a.jpg", 5)
    content = b64decode(kept.content)
    assert b"answer" not in content and kept.height == pytest.approx(2 * kept.width, abs=0.2)
    assert Image.open(BytesIO(content)).size == pytest.approx((425, 850), abs=1)


def noise(file):
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (500, 500, 3), np.uint8)).save(file)


@pytest.mark.parametrize(
    ("name", "write", "cure"),
    [
        ("a.png", lambda file: None, "there is no image"),
        ("a.png", lambda file: file.write_text("words"), "cannot be read as PNG, JPEG or SVG"),
        ("a.gif", lambda file: Image.new("P", (9, 9)).save(file), "cannot be read as"),
        ("a.png", lambda file: file.write_bytes(bytes(10_000_001)), "over 10 MB"),
        ("a.png", lambda file: Image.new("1", (8000, 8000)).save(file), "million pixels"),
        ("a.png", noise, "save a photograph as JPEG"),
        ("a.svg", lambda file: file.write_text("<svg"), "cannot be read as"),
        ("a.svg", lambda file: file.write_text("<p/>"), "cannot be read as"),
        ("a.svg", lambda file: file.write_text(SVG.format('<image href="b.png"/>')), "links to"),
        ("a.svg", lambda file: file.write_text(SVG.format("<foreignObject/>")), "holds HTML"),
    ],
)
def test_an_unfit_image_is_refused_with_its_cure(tmp_path, name, write, cure):
    write(tmp_path / name)
    with pytest.raises(ExgenError, match=cure):
        frozen(tmp_path / name, None)
