"""Feedback as tagged PDF, in the look of the printed sheets."""

import struct
from base64 import b64decode
from collections.abc import Iterable
from functools import partial
from importlib.resources import files as package_files

from exgen.aliases import Warn
from exgen.exporters.document import File, Layout
from exgen.exporters.markup.typst import wrapped_image
from exgen.exporters.paper.pdf import Typst
from exgen.exporters.wording import paragraphs, title_of
from exgen.files.output import Output
from exgen.grading.reports.pages.feedback import Feedback, PartFeedback, ProblemFeedback
from exgen.phrases import counted
from exgen.workers import on_threads

_COMMANDS = package_files(__package__).joinpath("templates", "feedback.typ").read_text("utf-8")
_KIND = "Feedback"
_LARGEST_BOX = 440  # points


def write(
    output: Output, layout: Layout, wanted: Iterable[tuple[Feedback, bytes]], warn: Warn
) -> None:
    """Each comes with its recipe, which cannot speak for a font of this machine."""
    printer = _Printer(layout)

    def typeset(feedback: Feedback, body: str, recipe: bytes) -> tuple[File, bytes]:
        (pdf,) = printer.typeset([_COMMANDS + body], _KIND)
        repeatable = all(map(printer.is_repeatable, (feedback.student.name, _COMMANDS + body)))
        return (f"feedback/{feedback.stem}.pdf", pdf), recipe * repeatable

    jobs = (partial(typeset, one, printer.feedback(one), recipe) for one, recipe in wanted)
    for file, recipe in on_threads(jobs):
        output.add("pages", [file], recipe)
    printer.advise_fonts(warn)


class _Printer(Typst):
    def feedback(self, feedback: Feedback) -> str:
        student = feedback.student
        heads = map(self.plain, (title_of(self.layout), self.layout.course, _KIND))
        body = [self.call("masthead", *heads, self.who(student.name, student.id), "")]
        if feedback.points:
            most = f"of {counted(feedback.max_points, 'point')}"
            body.append(self.call("total", self.plain(feedback.points), self.plain(most)))
        body += [self.call("notice", self.plain(notice)) for notice in feedback.notices]
        body.append(self._comment(feedback.comment))
        rules = self.rules([marked.problem for marked in feedback.problems])
        body += [new + self._marked(one) for new, one in zip(rules, feedback.problems, strict=True)]
        return self.around("sheet", self.plain(student.id), "".join(body))

    def _marked(self, marked: ProblemFeedback) -> str:
        problem = marked.problem
        solution = problem.solution
        ending = (
            self.working(solution) if solution else self.call("notice", self.plain(marked.notice))
        )
        parts = "".join(map(self._marked_part, marked.parts))
        return self.statement(problem, marked.points) + parts + ending

    def _marked_part(self, one: PartFeedback) -> str:
        options = self.options(one.part, "listed")
        said = "\n\n".join([*map(self.text, one.diagnosis), self.plain(one.remark)]).strip()
        typed = "" if one.part.lines else self.plain(one.typed)
        mark = self.call("marked", one.tone, typed, self.plain(one.verdict), said)
        answer = self.answer(one.answer) if one.answer else ""
        comment = self.call("indented", self._comment(one.comment)) if one.comment else ""
        options += self._box(one.box)
        if one.part.lines and one.typed:  # outside the question, which is kept on one page
            essay = self.call(
                "essay", "#linebreak();".join(map(self.plain, one.typed.splitlines()))
            )
            return self.question(one.part, one.points, "") + essay + mark + comment + answer
        return self.question(one.part, one.points, options + mark) + comment + answer

    def _box(self, url: str) -> str:
        """At the size that it had on paper, or smaller."""
        if not url:
            return ""
        # A PNG states its size in these bytes.
        pixels = struct.unpack(">II", b64decode(url.partition(",")[2][:32])[16:])
        scale = min(72 / 200, _LARGEST_BOX / max(pixels))
        image = wrapped_image(url, *(round(scale * length) for length in pixels))
        return self.call("indented", f'#drawing({image}, "Your answer, as it was scanned")[];')

    def _comment(self, comment: str) -> str:
        body = "\n\n".join(map(self.escape, paragraphs(comment)))
        return body and self.call("comment", body)
