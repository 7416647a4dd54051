"""The real command and a real browser."""

import re
import subprocess
import sys
from contextlib import contextmanager

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests import in_words
from tests.course import read_csv
from tests.web.test_browser import chromium, pytestmark  # noqa: F401


@contextmanager
def serving(course):
    command = [sys.executable, "-m", "exgen", "review", course.out, "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def press(browser, *keys):
    """Returns what the page then says."""
    for some in keys:
        ActionChains(browser, duration=0).send_keys(some).perform()
        idle = "return document.body.ariaBusy !== 'true'"
        WebDriverWait(browser, 30, 0.01).until(lambda _, idle=idle: browser.execute_script(idle))
    return browser.find_element("id", "said").text


def test_a_queue_is_cleared_through_a_kill_and_a_second_tab(course, chromium):  # noqa: F811
    in_words.build(course, in_words.PROBLEMS.split("\n[[problem]]\ntext")[0])
    key = {row["student"]: row["answer"] for row in course.key() if row["part"] == "1a"}
    rows = [[student, "1 or 2", "It is <b>small</b>.", "", ""] for student in ("s1", "s2")]
    course.grade(in_words.as_csv(["student", "1a", "1b", "1c", "1d"], *rows))
    with serving(course) as (process, address):
        chromium.get(address)
        assert "Correct" in press(chromium, Keys.ENTER, key["s1"], Keys.ENTER)
        press(chromium, "n")
        assert "s2" not in chromium.find_element("tag name", "main").text
        assert press(chromium, "f", "u") == "Undone."
        process.kill()
        process.wait()
        assert press(chromium, "z").startswith("Not saved")
    with serving(course) as (process, address):
        chromium.get(f"{address}queue")
        first = chromium.current_window_handle
        chromium.switch_to.new_window("tab")
        chromium.get(f"{address}queue")
        assert press(chromium, "z").startswith("Saved. 1a")
        chromium.switch_to.window(first)
        assert "another tab" in press(chromium, "f")
        assert "3 of 4" in press(chromium, "j", "1", "c", "Say why.", Keys.ENTER)
        assert "1 of 4" in press(chromium, "2", "c", Keys.DOWN, Keys.ENTER)
        assert "0 to review" in chromium.find_element("class name", "total").text
        process.terminate()
        assert "Wrote" in process.communicate()[0]
    assert course.scores() == {"s1": ("4", "graded"), "s2": ("1", "graded"), "s3": ("", "absent")}
    comments = [row["comment"] for row in read_csv(course.graded / "review.csv")]
    assert comments == ["", "Say why.", "", "Say why."]
