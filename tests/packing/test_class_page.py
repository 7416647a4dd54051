"""The one page for a whole class: what it gives away, and what it opens in Chromium."""

import base64
import json

import pytest
from PIL import Image
from selenium.webdriver.common.keys import Keys

import exgen
from exgen.packing import class_page
from tests.course import Course
from tests.packing.week import CLASS, build
from tests.web import test_browser
from tests.web.pages import page, problem, right_answers, sheet_of

chromium = test_browser.chromium
STUDENTS = [
    *CLASS[:2],
    CLASS[4],
    ("7", "Éva Σίσυφος-Sample", ""),
    ("", "Only Email", "only@example.com"),
    ("8", "Twin Sample", ""),
    ("9", "Sample Twin", ""),
]
PICTURED = """
from exgen import Exercise

ex = Exercise("pictured", "Pictures")
a = ex.given("a", "a", 11, 89)
ex.question("Look at both.")
ex.figure("Café.", x="Größe", y="y", in_question=True).scatter([1, 2, 3], [a, 20, 30])
ex.image("square.png", "A square.", in_question=True)
double = ex.step("double", "d", 2 * a)
ex.number(double, "Double {{a}}.", places=0)
ex.explain("Multiply.", double)
"""


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("class"))
    Image.new("RGB", (40, 40), "red").save(course.folder / "square.png")
    course.write("pictured.py", PICTURED)
    problems = problem("stepwise.forced", "data = true") + problem("pictured.py")
    manifest = build(course, STUDENTS, problems)
    return course, manifest, exgen.pack(course.out, "sheets", for_="page")


def opened(tab, week, **typed):
    """Whose sheet opens, if anybody's."""
    tab.open(week[2].folder / "class.html")
    for name, text in typed.items():
        tab.find(f"[name={name}]").send_keys(text)
    tab.find("input").send_keys(Keys.ENTER)
    settled = 'return document.querySelector("#save, #no-match:not([hidden])")'
    tab.wait(lambda: tab.driver.execute_script(settled))
    return tab.find("form").get_attribute("data-student")


def test_the_page_shows_nobody_and_no_problem(week):
    _, manifest, packed = week
    content = (packed.folder / "class.html").read_bytes()
    vault = json.loads(page(content).get_element_by_id("vault").text)
    assert (len(vault["sheets"]), vault["iterations"]) == (5, 600_000)
    readable = content + json.dumps(vault["common"], ensure_ascii=False).encode()
    for sealed in vault["sheets"]:
        readable = readable.replace(sealed.encode(), base64.b64decode(sealed))
    for sheet in manifest.sheets:
        secrets = [*sheet.owner[:3], sheet.code, *right_answers(sheet).values(), "correlation"]
        assert not [text for text in secrets if len(text) > 4 and text.encode() in readable]


def test_namesakes_without_an_email_are_left_out(week):
    assert list(week[2].left_out.values()) == [["8", "9"]]


@test_browser.pytestmark
@pytest.mark.parametrize(
    ("typed", "student"),
    [
        ({"id": " 417", "email": "ADA@example.com "}, "00417"),
        ({"id": "00418", "email": "ada@example.com"}, None),
        ({"id": "00418", "name": "Ada Sample"}, None),
        ({"id": "学生5", "email": "five@example.com"}, "学生5"),
        ({"id": "7", "email": "x@example.com", "name": "ΣΙΣΥΦΟΣ sample, eva"}, "7"),
        ({"email": "only@example.com", "name": "only email"}, "only@example.com"),
    ],
)
def test_both_details_must_fit(chromium, tmp_path, week, typed, student):
    assert opened(test_browser.Tab(chromium, tmp_path), week, **typed) == student


@test_browser.pytestmark
def test_the_sheet_keeps_a_draft_and_saves_its_answers_and_data(chromium, tmp_path, week):
    course, manifest, _ = week
    tab, details = test_browser.Tab(chromium, tmp_path), {"id": "418", "email": "ada2@example.com"}
    opened(tab, week, **details)
    tab.fill(right_answers(sheet_of(manifest, "00418")))
    opened(tab, week, **details)
    shown = chromium.execute_script("return [...document.images].map((image) => image.src)")
    assert shown == page(course.out / "handouts/00418.html").xpath("//img/@src") and len(shown) == 2
    tab.find("a[download$='.csv']").click()
    data = "00418-data1.csv"
    assert tab.downloaded(data).read_bytes() == (course.out / "handouts" / data).read_bytes()
    result = exgen.grade(course.out, tab.save("00418")).students[1]
    assert (result.student.id, result.points) == ("00418", result.max_points)
    assert chromium.get_log("browser") == []


def test_packing_again_derives_only_a_newcomers_key(course, monkeypatch):
    monkeypatch.setattr(class_page, "ITERATIONS", 1)
    derived, slow = [], class_page.PBKDF2HMAC
    monkeypatch.setattr(class_page, "PBKDF2HMAC", lambda *a: derived.append(a[2]) or slow(*a))
    for size in (1, 2):
        build(course, CLASS[:size])
        exgen.pack(course.out, "sheets", for_="page")
    assert derived == [derived[0]] * 2
    kept = course.out / ".exgen/page-keys.json"
    kept.write_text(kept.read_text().swapcase())
    exgen.pack(course.out, "sheets", for_="page")
    assert len(derived) == 4
