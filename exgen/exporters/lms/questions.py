"""A pool variant as every LMS bank needs it: the document, its keys and its feedback."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from decimal import Decimal
from fractions import Fraction
from functools import partial
from html import escape
from itertools import islice
from typing import NamedTuple, TypeVar

from exgen.exporters.compose import Composer, ProblemComposer
from exgen.exporters.document import Figure, Part, Problem, Solution, Text
from exgen.exporters.solution_html import SolutionHtml
from exgen.model.definition import TextPart, TicksPart
from exgen.model.icon import icon_name
from exgen.model.manifest import IssuedProblem
from exgen.model.twins import right_options
from exgen.model.variant import Key, Variant
from exgen.workers import in_order

T = TypeVar("T")
ToHtml = Callable[..., str]

TYPE_A_DECIMAL = "Type each number as a plain decimal, such as -0.25: no fractions or percentages."
IMPRECISE = "Right as far as it goes, but with fewer digits than were asked for."
OWN_NUMBERS = "This question has numbers of its own: do not use those of another question."
_BETWEEN_WORDS = re.compile(r"(?<=[^\W\d])[ \-–](?=[^\W\d])")
_NO_CREDIT = Decimal(0)
_LONGEST_TITLE = 200  # an LMS cuts a longer name short, and the code with it


class Question(NamedTuple):
    composer: ProblemComposer
    variant: Variant
    problem: Problem

    @property
    def name(self) -> str:
        return f"{self.problem.title[:_LONGEST_TITLE]} {self.variant.code}"

    @property
    def solution(self) -> Solution:
        assert self.problem.solution is not None
        return self.problem.solution

    def icons(self, written: bytes) -> dict[str, str]:
        """The data URL of each icon that this item links to, by its file's name."""
        urls = {icon_name(icon.url): icon.url for icon in self.composer.definition.icons.values()}
        return {name: url for name, url in urls.items() if name.encode() in written}

    def parts(self) -> Iterator[tuple[Part, Key]]:
        return zip(self.problem.parts, self.variant.keys, strict=True)

    def right(self, key: Key) -> list[str]:
        return right_options(self.composer.definition, self.variant, key)

    def tick_cost(self, key: Key) -> Fraction:
        """How many right ticks a wrong one cancels."""
        part = next(part for part in self.composer.definition.parts if part.id == key.id)
        return part.cost(len(key.answer.split())) if isinstance(part, TicksPart) else Fraction(1)

    def weight(self, part: Part) -> int:
        return self.composer.issued.weights[self.variant.exercise][part.id]

    def accepted(self, part: Part) -> list[str]:
        """A short text's answers, with the spellings that an LMS would not take for the same."""
        definition = self.composer.definition
        own = definition.parts[self.problem.parts.index(part)]
        assert isinstance(own, TextPart)
        texts = [definition.told(text, self.variant.story) for text in own.accept]
        spelt = (_BETWEEN_WORDS.sub(gap, text) for gap in (" ", "-", "") for text in texts)
        return list(dict.fromkeys([*texts, *spelt]))

    def credit(self, mistake: str) -> Decimal:
        return self.composer.issued.mistakes.get(mistake, _NO_CREDIT)

    def feedback(self, mistake: str) -> Text:
        return self.composer.feedback(self.variant, mistake)

    def opening_html(self, html: SolutionHtml, source: Callable[[Figure], str]) -> str:
        return html.blocks((*self.problem.rules, *self.problem.statement), source)

    def prompt_html(self, part: Part, to_html: ToHtml) -> str:
        letter = f"({part.letter}) " if len(self.problem.parts) > 1 else ""
        return f"{letter}{to_html(part.prompt, inline=True)}"

    def aside_html(self, part: Part, to_html: ToHtml) -> str:
        """A part that this question does not ask. It stays, since later ones cite it."""
        prompt = self.prompt_html(part, to_html)
        symbol = to_html(Text(f"${part.symbol}$", {}), inline=True) if part.symbol else ""
        called = f"Call it {symbol}. " if symbol not in prompt else ""
        return f"<p>{prompt} <em>{called}You do not enter this answer here.</em></p>"

    def code_html(self, asked: Sequence[Part] = ()) -> str:
        """What names the variant in an LMS's report, and its parts where not all need be asked."""
        letters = ", ".join(part.letter for part in asked if len(self.problem.parts) > 1)
        parts = letters and f" {'parts' if len(asked) > 1 else 'part'} {letters}"
        return f"<p><small>Variant {self.variant.code}{parts}</small></p>"


class Pool(NamedTuple):
    number: int
    title: str
    issued: IssuedProblem
    composers: dict[str, ProblemComposer]  # by exercise

    @property
    def points(self) -> Decimal:
        return self.issued.points

    def question(self, variant: Variant, *, solved: bool = True) -> Question:
        composer = self.composers[variant.exercise]
        return Question(composer, variant, composer.problem(variant, solved=solved))


def each_written(
    write: Callable[[int, Variant], T], asked: Sequence[Pool]
) -> Iterator[Iterator[T]]:
    """For each pool in turn, its variants as `write` gives them, in workers if there are many.

    `write` is told the place of the variant's pool in `asked`.
    """
    places = [(at, variant) for at, pool in enumerate(asked) for variant in pool.issued.pool]
    with closing(in_order(lambda place: write(*place), places)) as written:
        for pool in asked:
            yield islice(written, len(pool.issued.pool))


def pools(composer: Composer) -> Iterator[Pool]:
    for composers, issued in zip(composer.problems, composer.manifest.problems, strict=True):
        first = next(iter(composers.values()))
        title = " or ".join(dict.fromkeys(each.title for each in composers.values()))
        yield Pool(first.number, title, issued, composers)


def feedback_html(to_html: ToHtml) -> SolutionHtml:
    """How a solution is set in the general feedback of Moodle and of Canvas."""
    return SolutionHtml(
        block=to_html,
        inline=partial(to_html, inline=True),
        reason=lambda text: f"<br/>{to_html(text, inline=True)}",
        figure_tags='<p><img src="{source}" alt="{words}" width="{width}" '
        'style="max-width:100%"/><br/>'
        "<small>{caption}</small></p>",
        answer_tags="<br/>({letter}) {text}{accepted}{reasons}",
        whole_tags="{working}<p><strong>Answers</strong>{answers}</p>",
    )


def data_html(name: str, source: str) -> str:
    return f'<p>Download the data: <a href="{source}">{escape(name)}</a></p>'


def with_ruled_tables(html: str) -> str:
    """Moodle and Canvas give a bare table neither rules nor room between its cells."""
    return html.replace("<table>", '<table border="1" cellpadding="6" style="margin-bottom:1em">')
