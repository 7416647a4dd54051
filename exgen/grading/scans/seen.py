"""What was seen on a scanned page. It is kept, so that grading again opens no image."""

from typing import NamedTuple

ILLEGIBLE = "?"
HANDWRITTEN = "(handwritten)"


class BoxReading(NamedTuple):
    text: str  # empty where there is no ink
    sure: bool


class Seen(NamedTuple):
    number: int  # in its file, from 1
    digest: str  # of the image; it names the pictures
    token: str = ""  # from its codes, if any was read
    known: bool = False  # to the build
    readings: dict[str, BoxReading] | None = None  # by label, if the page could be aligned

    @property
    def boxes(self) -> dict[str, BoxReading]:
        return self.readings or {}

    def picture(self, label: str) -> str:
        return f"{self.digest}-{label or 'id'}.png"

    @property
    def page(self) -> str:
        return f"{self.digest}.jpg"
