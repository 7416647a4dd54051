"""A solution as HTML, for pages and banks alike. Each gives only its own tags."""

from collections.abc import Callable, Iterable
from html import escape
from typing import NamedTuple

from exgen.exporters.document import Figure, ShownAnswer, Solution, Text
from exgen.exporters.svg import alternative_text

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

    def blocks(self, blocks: Iterable[Text | Figure], source: Callable[[Figure], str]) -> str:
        """A statement, whose figures are set as a solution's."""
        return self.gap.join(
            [self.block(b) if isinstance(b, Text) else self._figure(b, source(b)) for b in blocks]
        )

    def answer(self, answer: ShownAnswer) -> str:
        return self.answer_tags.format(
            letter=answer.letter,
            text=self.inline(answer.text),
            accepted=answer.accepted and self.accepted(escape(answer.accepted)),
            reasons=self.gap.join(map(self.reason, answer.reasons)),
        )

    def _figure(self, figure: Figure, source: str) -> str:
        return self.figure_tags.format(
            source=source,
            words=escape(alternative_text(figure)),
            caption=self.inline(figure.description),
            width=round(figure.width * _PIXELS_A_POINT),
            height=round(figure.height * _PIXELS_A_POINT),
        )
