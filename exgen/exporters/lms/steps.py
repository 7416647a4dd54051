"""The page of import steps that goes with a build's LMS banks."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from exgen.exporters.compose import Composer
from exgen.exporters.document import File
from exgen.exporters.lms.guides import (
    Row,
    canvas_differences,
    canvas_rows,
    canvas_steps,
    moodle_differences,
    moodle_steps,
    problem_rows,
)
from exgen.exporters.web.rendering import render
from exgen.files.spreadsheet import points_text


class _Guide(NamedTuple):
    system: str
    headings: tuple[str, str, str]
    rows: list[Row]
    steps: list[str]
    differences: list[str]

    @property
    def total(self) -> Row:
        points = sum((row.points for row in self.rows), Fraction(0))
        return Row("Total", sum(row.questions for row in self.rows), points)


def files(composer: Composer, bank_names: Sequence[str]) -> Iterator[File]:
    guides = {name: _guide(name, composer) for name in bank_names}
    context = {"settings": composer.manifest.settings, "guides": guides, "points_text": points_text}
    yield "lms/import-steps.html", render("import-steps.html", "exgen.exporters.lms", **context)


def _guide(name: str, composer: Composer) -> _Guide:
    if name == "moodle":
        headings = ("Category", "Questions", "Maximum mark")
        steps, differences = moodle_steps(composer), moodle_differences(composer)
        return _Guide("Moodle", headings, problem_rows(composer), steps, differences)
    if name == "canvas":
        headings = ("Group", "Questions", "Points")
        steps, differences = canvas_steps(composer), canvas_differences(composer)
        return _Guide("Canvas", headings, canvas_rows(composer), steps, differences)
    from exgen.exporters.lms import qti21

    steps, differences = qti21.steps(composer)
    headings = ("Section", "Items", "Points")
    return _Guide("QTI 2.1", headings, problem_rows(composer), steps, differences)
