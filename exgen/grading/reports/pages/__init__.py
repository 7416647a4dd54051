"""What people read after grading: feedback for each student, and a report on the class."""

from collections.abc import Iterator
from dataclasses import replace

from exgen.exporters.compose import Composer
from exgen.exporters.document import File
from exgen.exporters.web.rendering import render
from exgen.grading.grades import Grades
from exgen.grading.reports.pages.feedback import class_feedback
from exgen.grading.reports.pages.report import report


def files(grades: Grades, *, pdf: bool) -> Iterator[File]:
    """Each page is made when it is asked for, so that a large class is never in memory at once."""
    composer = Composer(grades.manifest)
    layout = composer.layout
    if grades.trial:
        layout = replace(layout, title=f"SIMULATED: {layout.title}")
    yield "report.html", render("report.html", __name__, layout=layout, report=report(grades))
    for feedback in class_feedback(grades, composer):
        page = render("feedback.html", __name__, layout=layout, feedback=feedback)
        yield f"feedback/{feedback.stem}.html", page
    if pdf:
        from exgen.grading.reports.pages import printed

        yield from printed.files(layout, class_feedback(grades, composer), grades.notes.append)
