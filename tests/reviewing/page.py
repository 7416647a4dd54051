"""The review page, used as its script uses it."""

from lxml import html

from exgen.reviewing.desk import Desk
from exgen.reviewing.server import application


class Page:
    def __init__(self, course):
        self.desk = Desk(course.out / "manifest.json", course.graded)
        self.desk.refresh()
        self.client = application(self.desk, "key", lambda: None).test_client()

    def get(self, address):
        return html.fromstring(self.client.get(address, follow_redirects=True).text)

    def item(self, student, label):
        return self.get(f"/key/student/{self.position(student)}/item?label={label}")

    def position(self, student):
        return [result.student.id for result in self.desk.results].index(student)

    def seen(self, student, label):
        return self.item(student, label).get_element_by_id("entry").get("data-seen")

    def post(self, *entries):
        return self.client.post("/key/decide", json={"entries": entries}).json

    def decide(self, student, label, seen=None, **typed):
        seen = seen or self.seen(student, label)
        return self.post({"student": self.position(student), "label": label, "seen": seen, **typed})
