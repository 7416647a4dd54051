"""The page of import steps that goes with a build's LMS banks."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from lxml import etree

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
from exgen.exporters.lms.xml import add, clean
from exgen.files.spreadsheet import points_text

_STYLE = """
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: break-word }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #888 }
li { margin: .4rem 0 }
table { border-collapse: collapse; width: 100% }
th, td { padding: .3rem .6rem; border-bottom: 1px solid #ccc; text-align: right }
th:first-child { text-align: left; padding-left: 0 }
tbody th { font-weight: normal }
tfoot { font-weight: bold }
@media print { section + section { break-before: page } }
"""


class _Guide(NamedTuple):
    system: str
    headings: tuple[str, str, str]
    rows: list[Row]
    steps: list[str]
    differences: list[str]


def files(composer: Composer, bank_names: Sequence[str]) -> Iterator[File]:
    title = f"Import steps: {clean(composer.manifest.settings.title)}"
    guides = {name: _guide(name, composer) for name in bank_names}
    page = etree.Element("html", lang="en")
    head, body = add(page, "head"), add(add(page, "body"), "main")
    add(head, "meta", charset="utf-8")
    add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    add(head, "title", title)
    add(head, "style", _STYLE)
    add(body, "h1", title)
    add(body, "p", "The banks in this folder hold every answer. Do not share them with students.")
    if len(guides) > 1:
        links = add(body, "nav")
        for name, guide in guides.items():
            add(links, "a", guide.system, href=f"#{name}").tail = " \u2003"
    for name, guide in guides.items():
        _add_guide(add(body, "section", id=name), guide)
    html = etree.tostring(page, method="html", encoding="utf-8", doctype="<!DOCTYPE html>")
    yield "lms/import-steps.html", html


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


def _add_guide(section: etree._Element, guide: _Guide) -> None:
    add(section, "h2", guide.system)
    _add_list(section, "ol", guide.steps)
    add(section, "h3", "What to expect")
    table = add(section, "table")
    heading = add(add(table, "thead"), "tr")
    for text in guide.headings:
        add(heading, "th", text, scope="col")
    body = add(table, "tbody")
    for row in guide.rows:
        _add_row(body, row)
    points = sum((row.points for row in guide.rows), Fraction(0))
    total = Row("Total", sum(row.questions for row in guide.rows), points)
    _add_row(add(table, "tfoot"), total)
    add(section, "h3", "Where marks will differ from exgen's")
    _add_list(section, "ul", guide.differences)


def _add_list(parent: etree._Element, tag: str, texts: Sequence[str]) -> None:
    items = add(parent, tag)
    for text in texts:
        add(items, "li", clean(text))


def _add_row(parent: etree._Element, row: Row) -> None:
    cells = add(parent, "tr")
    add(cells, "th", clean(row.name), scope="row")
    add(cells, "td", f"{row.questions:,}")
    add(cells, "td", points_text(row.points))
