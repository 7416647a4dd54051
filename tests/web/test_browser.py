"""The pages in headless Chromium. CHROMIUM and CHROMEDRIVER name programs not on the PATH."""

import csv
import json
import os
import random
import re
import shutil
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

import exgen
from tests import in_words
from tests.built_in import EVERY, FEATURED
from tests.course import ONE_ACTIVE, TEXTBOOK
from tests.graders.test_typed import MARKS, REASONS, SPELLINGS, meaning
from tests.web.pages import HOSTILE, problem, right_answers, sheet_of, table

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
DRIVER = os.environ.get("CHROMEDRIVER") or shutil.which("chromedriver")
QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver")


@pytest.fixture(scope="module")
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for argument in QUIET.split() + ["--no-sandbox"] * as_root:
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield driver


class Tab:
    def __init__(self, driver, downloads):
        self.driver = driver
        self.downloads = downloads
        driver.switch_to.new_window("tab")
        self.tell("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))

    def tell(self, command, **parameters):
        self.driver.execute_cdp_cmd(command, parameters)

    def as_phone(self):
        size = {"width": 320, "height": 700, "deviceScaleFactor": 1, "mobile": True}
        self.tell("Emulation.setDeviceMetricsOverride", **size)

    def open(self, path):
        self.driver.get(path.as_uri())

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def typed(self, name):
        return self.find(f'[name="{name}"]').get_property("value")

    def fill(self, answers):
        for name, answer in answers.items():
            if (field := self.find(f'[name="{name}"]')).get_attribute("type") == "text":
                field.send_keys(answer)
            else:
                for letter in answer.split(", "):
                    self.find(f'[name="{name}"][value={letter}] ~ span').click()

    def downloaded(self, name):
        path = self.downloads / name
        self.wait(lambda: path.exists() and path.stat().st_size)
        return path

    def save(self, stem):
        self.find("#save").click()
        return self.named_file(stem)

    def named_file(self, stem):
        name = self.find("#result [download]").text
        assert re.fullmatch(rf"{stem}-answers-\d{{4}}-\d\d-\d\d-\d{{6}}\.json", name)
        return self.downloaded(name)

    def texts(self, selector):
        found = self.driver.find_elements(By.CSS_SELECTOR, selector)
        return [element.text for element in found if element.text]

    def warns_on_closing(self):
        event = "new Event('beforeunload', {cancelable: true})"
        return not self.driver.execute_script(f"return dispatchEvent({event})")

    def wait(self, condition):
        redrawn = [StaleElementReferenceException]  # the page replaced what was being read
        WebDriverWait(self.driver, 20, 0.05, redrawn).until(lambda _: condition())


@pytest.fixture
def tab(chromium, tmp_path):
    first = chromium.current_window_handle
    yield Tab(chromium, tmp_path / "downloads")
    errors = chromium.get_log("browser")
    # Local files share one store, and tests share sheet codes.
    chromium.execute_script("try { localStorage.clear() } catch {}")
    for handle in set(chromium.window_handles) - {first}:
        chromium.switch_to.window(handle)
        chromium.close()
    chromium.switch_to.window(first)
    assert errors == []


def test_words_keep_their_lines_through_a_reload_and_the_answers_file(course, tab):
    in_words.build(course, students=["s1"], to="html")
    tab.open(course.out / "handouts/s1.html")
    tab.find('[name="1b"]').send_keys("=One, two", Keys.ENTER, Keys.ENTER, "回归")
    tab.find('[name="1c"]').send_keys("Ridge regression", Keys.ENTER)
    assert tab.driver.switch_to.active_element.get_attribute("name") == "1d"
    tab.driver.refresh()
    assert tab.typed("1b") == "=One, two\n\n回归"
    exgen.grade(course.out, tab.save("s1"))
    assert course.scores() == {"s1": ("1", "review")}
    assert in_words.to_review(course)["s1", "1b"]["response"] == "'=One, two\n\n回归"


def test_a_sheet_is_filled_in_saved_zipped_and_graded(course, tab):
    problems = TEXTBOOK + problem("lasso.interpret", "points = 2")
    manifest = course.build(problems, students=["s1", "s2"], to="html").manifest
    answers = right_answers(sheet_of(manifest, "s1")) | {"1a": "4/5", "1b": "0,01"}
    tab.tell("Emulation.setTimezoneOverride", timezoneId="America/St_Johns")
    tab.open(course.out / "handouts/s1.html")
    assert not tab.find("#no-script").is_displayed()
    tab.fill(answers)
    path = tab.save("s1")

    saved = json.loads(path.read_bytes())
    when = datetime.fromisoformat(saved.pop("saved"))
    assert abs(when - datetime.now(UTC)) < timedelta(minutes=20)
    assert when.utcoffset() in (timedelta(hours=-3.5), timedelta(hours=-2.5))
    assert saved == {
        "format": 1,
        "exgen": "answers",
        "title": "Homework",
        "student": "s1",
        "name": "Student s1",
        "sheet": course.codes()["s1"],
        "answers": answers,
    }
    with ZipFile(course.folder / "drop-box.zip", "w") as box:
        box.write(path, f"Student s1_7_assignsubmission_file/{path.name}")
    first, _ = exgen.grade(course.out, course.folder / "drop-box.zip").students
    outcomes = [part.mark.outcome for part in first.parts]
    assert outcomes == ["mistake", "carried", "correct", "correct"]
    assert course.scores() == {"s1": ("4", "graded"), "s2": ("", "absent")}


def test_the_keyboard_is_enough(course, tab):
    course.build(TEXTBOOK, to="html")
    tab.open(course.out / "handouts/s1.html")
    keys = [Keys.TAB, Keys.TAB, "-0.6", Keys.ENTER, "19/100", Keys.ENTER, Keys.DOWN, Keys.ENTER]
    webdriver.ActionChains(tab.driver).send_keys(*keys, Keys.ENTER).perform()
    saved = json.loads(tab.named_file("s1").read_bytes())
    assert saved["answers"] == {"1a": "-0.6", "1b": "19/100", "1c": "B"}
    assert "coefficient" in tab.find('[name="1a"]').accessible_name


def test_blanks_and_later_changes_are_pointed_out(course, tab):
    course.build(to="html")
    tab.open(course.out / "handouts/s1.html")
    tab.fill({"1a": "0.5", "1b": " "})
    assert json.loads(tab.save("s1").read_bytes())["answers"] == {"1a": "0.5", "1b": "", "1c": ""}
    assert "Left blank: 1b, 1c." in tab.find("#result").text
    tab.fill({"1c": "A"})
    assert "Save again" in tab.find("#result").text
    assert not tab.driver.find_elements(By.CSS_SELECTOR, "#result [download]")
    assert [e.get_attribute("id") for e in tab.driver.find_elements(By.CLASS_NAME, "blank")] == [
        "part-1b"
    ]


def test_each_sheet_keeps_its_own_draft_until_it_is_cleared(course, tab):
    course.build(ONE_ACTIVE + problem("lasso.interpret"), to="html")
    mine, another = (course.out / f"handouts/{stem}.html" for stem in ("s1", "s2"))
    tab.open(mine)
    tab.fill({"1a": HOSTILE, "1c": "B", "2a": "A, C"})
    tab.open(another)
    assert tab.find("#progress").text.startswith("0 of 4 answered")
    tab.open(mine)
    answers = json.loads(tab.save("s1").read_bytes())["answers"]
    assert answers == {"1a": HOSTILE, "1b": "", "1c": "B", "2a": "A, C"}
    tab.find("#clear").click()
    tab.driver.switch_to.alert.accept()
    tab.driver.refresh()
    assert tab.find("#progress").text.startswith("0 of 4 answered")


def test_a_second_tab_keeps_up(course, tab):
    course.build(to="html")
    tab.open(course.out / "handouts/s1.html")
    first = tab.driver.current_window_handle
    tab.driver.switch_to.new_window("tab")
    tab.open(course.out / "handouts/s1.html")
    tab.fill({"1a": "0.5"})
    tab.driver.switch_to.window(first)
    tab.wait(lambda: tab.typed("1a") == "0.5")


@pytest.mark.parametrize("refused", ["getItem", "setItem"])
def test_without_storage_the_sheet_says_so_and_still_saves(course, tab, refused):
    course.build(to="html")
    source = f"Storage.prototype.{refused} = () => {{ throw new Error() }}"
    tab.tell("Page.addScriptToEvaluateOnNewDocument", source=source)
    tab.open(course.out / "handouts/s1.html")
    assert "cannot keep a draft" in tab.find("#no-storage").text
    tab.fill({"1a": "0.5"})
    assert tab.find("#no-storage").is_displayed()
    assert json.loads(tab.save("s1").read_bytes())["answers"]["1a"] == "0.5"


@pytest.mark.parametrize("top", ["copies = 2", "versions = 2"])
def test_an_unnamed_sheet_needs_an_id_and_a_name(course, tab, top):
    issued = course.build(students=(), top=f"pool = 1\n{top}", to="html").manifest.sheets[1]
    path = course.out / f"handouts/{issued.stem}.html"
    tab.open(path)
    tab.fill(right_answers(issued))
    tab.find("#save").click()
    assert "Nothing was saved" in tab.find("#result").text
    assert tab.driver.switch_to.active_element.get_attribute("name") == "student"
    tab.fill({"student": "00417", "name": "Łucja O'Sample"})
    grades = exgen.grade(course.out, tab.save("00417"))
    (result,) = [result for result in grades.students if result.points]
    assert (*result.student[:2], result.points) == ("00417", "Łucja O'Sample", 3)


def unnamed_sheet(course, top):
    issued = course.build(students=(), top=f"pool = 1\n{top}", to="html").manifest.sheets[0]
    return course.out / f"handouts/{issued.stem}.html"


def test_a_copy_asks_whose_draft_it_is_and_keeps_each(course, tab):
    path = unnamed_sheet(course, "copies = 1")
    tab.open(path)
    assert not tab.find("#whose").is_displayed()
    tab.fill({"student": "00417", "name": "Sample One", "1a": "0.1111"})
    tab.driver.refresh()
    assert tab.typed("1a") == "0.1111"

    tab.open(path)
    assert (tab.typed("student"), tab.typed("1a")) == ("", "")
    assert tab.texts("#whose button") == ["I am Sample One", "No, start afresh"]
    tab.find("#afresh").click()
    tab.fill({"student": "00418", "name": HOSTILE, "1a": "0.2222"})

    tab.driver.switch_to.new_window("tab")
    tab.open(path)
    assert tab.texts("#whose button")[:2] == ["I am Sample One", f"I am {HOSTILE}"]
    tab.find("#whose button").click()
    assert (tab.typed("student"), tab.typed("1a")) == ("00417", "0.1111")
    assert not tab.find("#whose").is_displayed()


def test_an_exam_warns_until_it_is_saved_and_leaves_nothing_to_the_next_student(course, tab):
    path = unnamed_sheet(course, "versions = 2")
    tab.open(path)
    assert not tab.warns_on_closing()
    tab.fill({"student": "a/1", "name": "Sample One", "1a": "0.1111"})
    tab.driver.refresh()
    assert tab.typed("1a") == "0.1111"
    assert tab.warns_on_closing() and tab.find("#at-risk").is_displayed()
    first = tab.save("a-1")
    tab.driver.refresh()
    assert not (tab.warns_on_closing() or tab.find("#at-risk").is_displayed())

    tab.driver.switch_to.new_window("tab")
    tab.open(path)
    assert tab.typed("student") == "" and not tab.find("#whose").is_displayed()
    tab.fill({"student": "b2", "name": "Sample Two"})
    students = [json.loads(file.read_bytes())["student"] for file in (first, tab.save("b2"))]
    assert students == ["a/1", "b2"]


@pytest.mark.parametrize(
    "upload", ["{}", "Student s1_7_assignsubmission_file/{}", "s1student_LATE_7_{number}_{}"]
)
def test_the_page_names_each_new_file_and_the_latest_counts(course, tab, upload):
    right = right_answers(sheet_of(course.build(to="html").manifest, "s1"))
    source = "const now = Date.now(); Date.now = () => now"  # both saves in one second
    tab.tell("Page.addScriptToEvaluateOnNewDocument", source=source)
    tab.open(course.out / "handouts/s1.html")
    tab.fill({"1a": right.pop("1a")})
    stale = tab.save("s1")
    tab.fill(right)
    latest = tab.save("s1")
    assert stale.name < latest.name
    with ZipFile(course.folder / "drop-box.zip", "w") as box:
        for number, path in enumerate((latest, stale)):
            box.write(path, upload.format(path.name, number=number))
    exgen.grade(course.out, course.folder / "drop-box.zip")
    assert course.scores()["s1"] == ("3", "graded")


def test_notices_follow_the_state_across_reloads_and_tabs(course, tab):
    course.build(to="html")
    tab.open(course.out / "handouts/s1.html")
    first = tab.driver.current_window_handle
    tab.fill({"1a": "0.5000", "1c": "A"})
    name = tab.save("s1").name
    tab.driver.refresh()
    assert name in tab.find("#result").text and "Left blank: 1b." in tab.find("#result").text

    tab.driver.switch_to.new_window("tab")
    tab.open(course.out / "handouts/s1.html")
    tab.find(".unchoose").click()
    tab.driver.switch_to.window(first)
    tab.wait(lambda: "Left blank: 1b, 1c." in tab.find("#result").text)
    tab.driver.refresh()
    assert "Save again" in tab.find("#result").text and name not in tab.find("#result").text
    assert not tab.find(".unchoose").is_displayed()
    tab.fill({"1c": "A"})
    assert name in tab.find("#result").text


@pytest.mark.parametrize(
    ("typed", "hint", "answered"),
    [
        ("0.19 or 0.2", "more than one answer", 1),
        ("abc", "cannot be read", 1),
        ("1,250", "Type 1.250 or 1250", 1),
        ("-", "no answer", 1),
        ("0.2", "4 decimal places", 2),
    ],
)
def test_a_doubtful_answer_gets_a_hint_beside_it_and_at_saving(course, tab, typed, hint, answered):
    course.build(to="html")
    tab.open(course.out / "handouts/s1.html")
    tab.fill({"1a": typed})
    assert tab.texts(".hint") == []
    tab.fill({"1b": "0"})
    (beside,) = tab.texts(".hint")
    assert hint in beside
    assert tab.find("#progress").text.startswith(f"{answered} of 3 answered, 1 to check")
    assert json.loads(tab.save("s1").read_bytes())["answers"]["1a"] == typed
    assert tab.texts("#result li") == [f"1a: {beside}"]
    tab.find('[name="1a"]').send_keys(Keys.BACKSPACE * len(typed), "0.1234")
    assert tab.texts(".hint, #result li") == []


@pytest.mark.parametrize("mark", MARKS)
def test_a_hint_refuses_only_what_the_grader_refuses(course, tab, mark):
    course.build(top=f'policy.decimal_mark = "{mark}"' if mark else "", to="html")
    tab.open(course.out / "handouts/s1.html")
    with (Path(__file__).parents[1] / "fixtures/typed-answers.csv").open(encoding="utf-8") as file:
        samples = [row["typed"] for row in csv.DictReader(file)]
    pieces = [*"0012..,,    -−+*/^()=%e√²½:~'x·", "250", "1,250", "0.19", "b1", " or ", "sqrt", "…"]
    draw = random.Random(1)
    noise = ["".join(draw.choices(pieces, k=draw.randint(1, 6))) for _ in range(3000)]
    listed = [typed for group in (*SPELLINGS.values(), *REASONS.values()) for typed in group]
    texts = [*samples, *listed, *noise]
    refuses = "text => hintFor(text, 4, sheet.decimalMark)?.counts === false"
    found = tab.driver.execute_script(f"return {json.dumps(texts)}.map({refuses})")
    refused = dict(zip(texts, found, strict=True))
    unread = {text for text in texts if meaning(text, mark) in ("unreadable", "blank")}
    assert [text for text in texts if refused[text] and text not in unread] == []
    assert [text for text in samples if text in unread and not refused[text]] == [""]


def test_the_data_file_downloads(course, tab):
    course.build(problem("lasso.one_active", "data = true"), to="html")
    tab.open(course.out / "handouts/s1.html")
    tab.find("a[download]").click()
    beside = course.out / "handouts/s1-data1.csv"
    assert tab.downloaded(beside.name).read_bytes() == beside.read_bytes()


CUT_OFF = """return [...document.querySelectorAll(".displayed, pre, .prose")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.textContent)"""


def test_the_catalogue_is_searched_and_copied_from_by_keyboard_on_a_phone(tab, tmp_path):
    def listed():
        cards = "[...document.querySelectorAll('.card')]"
        return tab.driver.execute_script(f"return {cards}.filter(c => !c.hidden).map(c => c.id)")

    def press(*keys):
        webdriver.ActionChains(tab.driver).send_keys(*keys).perform()

    tab.as_phone()
    tab.open(exgen.preview(out=tmp_path, open=False))
    assert sorted(listed()) == EVERY
    press(Keys.TAB, "kkt THIRD pred")
    assert listed() == ["lasso.third_predictor"]
    assert tab.find("[role=status]").text == f"1 of {len(EVERY)} exercises"
    tab.driver.execute_script("navigator.clipboard.writeText = (text) => { window.copied = text }")
    press(Keys.TAB, Keys.TAB, Keys.ENTER, Keys.TAB, Keys.ENTER)
    assert tomllib.loads(tab.driver.execute_script("return copied")) == {
        "problem": [{"exercise": "lasso.third_predictor", "cases": ["holds", "fails"]}]
    }
    tab.find("#search").send_keys(Keys.BACKSPACE * 20)
    tab.driver.execute_script("for (const d of document.querySelectorAll('details')) d.open = true")
    assert sorted(listed()) == EVERY
    assert tab.driver.execute_script("return document.documentElement.scrollWidth") == 320
    assert tab.driver.execute_script(CUT_OFF) == []


def test_every_page_fits_a_phone(course, tab):
    manifest = course.build("".join(map(problem, FEATURED)), to="html").manifest
    rows = {
        sheet.owner.id: dict.fromkeys(right_answers(sheet), "x" * 99) for sheet in manifest.sheets
    }
    course.grade(table(rows))
    tab.as_phone()
    for name in ("handouts/s1.html", "graded/feedback/s1.html", "graded/report.html"):
        tab.open(course.out / name)
        assert tab.driver.execute_script("return document.documentElement.scrollWidth") == 320, name
        assert tab.driver.execute_script(CUT_OFF) == [] or "report" in name, name
        assert tab.driver.execute_script("return [...document.images].every(i => i.naturalWidth)")
