"""A solution as HTML, for pages and banks alike. Each gives only its own tags."""

from collections.abc import Callable, Iterable
from html import escape
from typing import NamedTuple

from exgen.exporters.document import Drawing, ShownAnswer, Solution, Text
from exgen.exporters.markup.plain import to_plain

_PIXELS_A_POINT = 4 / 3


class SolutionHtml(NamedTuple):
    """The tags are templates for `str.format`."""

    block: Callable[[Text], str]
    inline: Callable[[Text], str]
    reason: Callable[[Text], str]
    figure_tags: str
    answer_tags: str
    whole_tags: str = "{working}{answers}"
    accepted: Callable[[str], str] = " (accepted: {})".format
    gap: str = ""  # between blocks

    def whole(self, solution: Solution, sources: Iterable[str]) -> str:
        answers = "".join(map(self.answer, solution.answers))
        return self.whole_tags.format(working=self.working(solution, sources), answers=answers)

    def working(self, solution: Solution, sources: Iterable[str]) -> str:
        """`sources` are the addresses of the figures."""
        figures = [self._figure(*each) for each in zip(solution.figures, sources, strict=True)]
        return self.gap.join(map(self.block, solution.working)) + "".join(figures)

    def answer(self, answer: ShownAnswer) -> str:
        return self.answer_tags.format(
            letter=answer.letter,
            text=self.inline(answer.text),
            accepted=answer.accepted and self.accepted(escape(answer.accepted)),
            reasons=self.gap.join(map(self.reason, answer.reasons)),
        )

    def _figure(self, figure: Drawing, source: str) -> str:
        return self.figure_tags.format(
            source=source,
            words=escape(to_plain(figure.description)),
            caption=self.inline(figure.description),
            width=round(figure.width * _PIXELS_A_POINT),
            height=round(figure.height * _PIXELS_A_POINT),
        )
