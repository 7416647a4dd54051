"""What people read after grading: feedback for each student, and a report on the class."""

from dataclasses import fields, replace
from functools import partial
from operator import attrgetter
from typing import Any

from exgen.exporters.compose import Composer
from exgen.exporters.document import File, Layout
from exgen.exporters.web.rendering import render
from exgen.files.output import Output, digest_of
from exgen.grading.doubts import Doubts
from exgen.grading.grades import Grades, PartResult, StudentResult
from exgen.grading.marking.mark_book import MarkBook
from exgen.grading.reports.pages.feedback import FeedbackWriter, stems
from exgen.grading.reports.pages.feedback_html import page
from exgen.grading.reports.pages.report import report


def _layout(grades: Grades) -> Layout:
    layout = Composer(grades.manifest).layout
    return replace(layout, title=f"SIMULATED: {layout.title}") if grades.trial else layout


def report_file(grades: Grades) -> File:
    content = render("report.html", __name__, layout=_layout(grades), report=report(grades))
    return "report.html", content


def write_feedback(output: Output, grades: Grades, book: MarkBook, *, pdf: bool) -> None:
    """No more than a few pages are in memory at once."""
    writer, layout = FeedbackWriter(grades.manifest), _layout(grades)
    everybody = list(zip(grades.students, stems(grades), strict=True))
    recipes = {whose[1]: _recipe(book, grades.trial, *whose) for whose in everybody}
    output.make("pages", partial(_page, writer, layout), everybody, lambda whose: recipes[whose[1]])
    if pdf:
        from exgen.grading.reports.pages import printed

        asked = [(whose, recipes[whose[1]] + b" pdf") for whose in everybody]
        wanted = [(whose, recipe) for whose, recipe in asked if not output.keep("pages", recipe)]
        feedback = ((writer.feedback(*whose), recipe) for whose, recipe in wanted)
        printed.write(output, layout, feedback, grades.notes.append)


def _page(writer: FeedbackWriter, layout: Layout, whose: tuple[StudentResult, str]) -> list[File]:
    return [page(layout, writer.feedback(*whose))]


def _other_fields(record: type, *apart: str) -> "attrgetter[tuple[Any, ...]]":
    return attrgetter(
        *(each.name for each in fields(record) if each.init and each.name not in apart)
    )


# A field that is added to either record is in the recipe from the start.
_OF_STUDENT = _other_fields(StudentResult, "parts", "doubts")
_OF_PART = _other_fields(PartResult, "variant", "mark", "max_points", "doubts")


def _recipe(book: MarkBook, trial: bool, result: StudentResult, stem: str) -> bytes:
    """All of a student's result. The manifest has the variants and their worth."""
    parts = [
        (
            _OF_PART(part),
            part.variant.code,
            book.text(part.mark),
            part.doubts and _told(part.doubts),
            part.scan and digest_of(part.scan.picture.read_bytes()),
        )
        for part in result.parts
    ]
    whole = book.edition, trial, stem, _OF_STUDENT(result), _told(result.doubts), parts
    return digest_of(repr(whole).encode()).encode()


def _told(doubts: Doubts) -> list[tuple[str, str]]:
    """In words, since a doubt's facts may hold the whole manifest of another issue."""
    return [(doubt.kind.name, str(doubt)) for doubt in doubts]
