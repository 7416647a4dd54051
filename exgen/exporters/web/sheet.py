"""A sheet that a student fills in with a browser, and that saves a file of answers."""

from collections.abc import Iterator, Sequence

from exgen.aliases import Warn
from exgen.exporters.document import File, Layout, Sheet
from exgen.exporters.web.rendering import render


def files(layout: Layout, sheets: Sequence[Sheet], warn: Warn) -> Iterator[File]:
    for sheet in sheets:
        page = render("sheet.html", layout=layout, sheet=sheet)
        yield f"handouts/{sheet.stem}.html", page
