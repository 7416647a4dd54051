"""The pages in headless Chromium. CHROMIUM and CHROMEDRIVER name programs not on the PATH."""

import json
import os
import shutil
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

import exgen
from tests.course import ONE_ACTIVE, TEXTBOOK
from tests.web.pages import BUILT_IN, HOSTILE, problem, right_answers, sheet_of, table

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
        return self.downloaded(f"{stem}-answers.json")

    def wait(self, condition):
        WebDriverWait(self.driver, 20, poll_frequency=0.05).until(lambda _: condition())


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
    saved = json.loads(tab.downloaded("s1-answers.json").read_bytes())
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


@pytest.mark.parametrize(("top", "lasts"), [("copies = 2", True), ("versions = 2", False)])
def test_an_unnamed_sheet_needs_an_id_and_a_name(course, tab, top, lasts):
    issued = course.build(students=(), top=f"pool = 1\n{top}", to="html").manifest.sheets[1]
    path = course.out / f"handouts/{issued.stem}.html"
    tab.open(path)
    tab.fill(right_answers(issued))
    tab.find("#save").click()
    assert "Nothing was saved" in tab.find("#result").text
    assert tab.driver.switch_to.active_element.get_attribute("name") == "student"
    tab.fill({"student": "00417", "name": "Łucja O'Sample"})
    grades = exgen.grade(course.out, tab.save(issued.stem))
    (result,) = [result for result in grades.students if result.points]
    assert (*result.student[:2], result.points) == ("00417", "Łucja O'Sample", 3)
    # The next person at this computer may be given the same exam version.
    tab.driver.switch_to.new_window("tab")
    tab.open(path)
    assert tab.typed("student") == "00417" * lasts


def test_the_data_file_downloads(course, tab):
    course.build(problem("lasso.one_active", "data = true"), to="html")
    tab.open(course.out / "handouts/s1.html")
    tab.find("a[download]").click()
    beside = course.out / "handouts/s1-data1.csv"
    assert tab.downloaded(beside.name).read_bytes() == beside.read_bytes()


def test_every_page_fits_a_phone(course, tab):
    manifest = course.build("".join(map(problem, BUILT_IN)), to="html").manifest
    rows = {
        sheet.owner.id: dict.fromkeys(right_answers(sheet), "x" * 99) for sheet in manifest.sheets
    }
    course.grade(table(rows))
    tab.tell(
        "Emulation.setDeviceMetricsOverride",
        width=360,
        height=700,
        deviceScaleFactor=1,
        mobile=True,
    )
    for name in ("handouts/s1.html", "graded/feedback/s1.html", "graded/report.html"):
        tab.open(course.out / name)
        assert tab.driver.execute_script("return document.documentElement.scrollWidth") == 360, name
        assert tab.driver.execute_script("return [...document.images].every(i => i.naturalWidth)")
