"""A sheet that a student fills in with a browser, and that saves a file of answers."""

from collections.abc import Iterator

from exgen.exporters.document import File, Layout, Sheet
from exgen.exporters.web.rendering import render


def files(layout: Layout, sheet: Sheet) -> Iterator[File]:
    yield f"handouts/{sheet.stem}.html", render("sheet.html", layout=layout, sheet=sheet)
