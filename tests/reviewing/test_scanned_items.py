"""Answers from paper, in the review page."""

import base64

from tests.grading.test_scans import builds, exam  # noqa: F401
from tests.reviewing.page import Page


def content(data_url):
    return base64.b64decode(data_url.partition(",")[2])


def test_a_box_is_shown_and_its_reading_is_confirmed_or_corrected(exam):  # noqa: F811
    exam = exam()
    grades = exam.scan([leaf for number in range(3) for leaf in exam.paper(number, a="7.5")])
    page, scan = Page(exam), grades.students[1].parts[0].scan
    item = page.item("4107", "1a")
    assert content(item.find_class("box")[0].get("src")) == scan.picture.read_bytes()
    (whole,) = item.xpath("//*[@data-do='page']/@data-from")
    assert content(page.client.get(whole).text) == scan.page.read_bytes()
    assert item.xpath("//input[@name='reading']/@value") == ["7.5"]
    page.decide("4100", "1a", points="ok")
    page.decide("4107", "1a", reading=exam.key_of(1)["1a"])
    exam.again()
    assert exam.scores() == {
        "4100": ("2", "graded"),
        "4107": ("3", "graded"),
        "8352": ("2", "review"),
    }
