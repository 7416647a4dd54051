"""A pool variant as every LMS bank needs it: the document, its keys and its feedback."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import NamedTuple

from exgen.exporters.compose import Composer, ProblemComposer
from exgen.exporters.document import Part, Problem, Solution, Text
from exgen.variant import Key, Variant

ToHtml = Callable[..., str]

TYPE_A_DECIMAL = "Type each number as a plain decimal, such as -0.25: no fractions or percentages."
IMPRECISE = "Right as far as it goes, but with fewer decimal places than were asked for."


class Question(NamedTuple):
    composer: ProblemComposer
    variant: Variant
    problem: Problem

    @property
    def name(self) -> str:
        return f"{self.problem.title} {self.variant.code}"

    @property
    def solution(self) -> Solution:
        assert self.problem.solution is not None
        return self.problem.solution

    def parts(self) -> Iterator[tuple[Part, Key]]:
        return zip(self.problem.parts, self.variant.keys, strict=True)

    def weight(self, part: Part) -> int:
        return self.composer.issued.weights[self.variant.exercise][part.id]

    def credit(self, mistake: str) -> Decimal:
        return self.composer.issued.mistakes.get(mistake, Decimal(0))

    def feedback(self, mistake: str) -> Text:
        return self.composer.feedback(self.variant, mistake)

    def opening_html(self, to_html: ToHtml) -> str:
        return "".join(map(to_html, (*self.problem.rules, *self.problem.statement)))

    def prompt_html(self, part: Part, to_html: ToHtml) -> str:
        letter = f"({part.letter}) " if len(self.problem.parts) > 1 else ""
        return f"{letter}{to_html(part.prompt, inline=True)}"

    def code_html(self) -> str:
        return f"<p><small>Variant {self.variant.code}</small></p>"

    def solution_html(self, to_html: ToHtml) -> str:
        items = []
        for answer in self.solution.answers:
            accepted = f" (accepted: {answer.accepted})" if answer.accepted else ""
            reasons = "".join(f"<br/>{to_html(reason, inline=True)}" for reason in answer.reasons)
            items.append(
                f"({answer.letter}) {to_html(answer.text, inline=True)}{accepted}{reasons}"
            )
        working = "".join(map(to_html, self.solution.working))
        return f"{working}<p><strong>Answers</strong><br/>{'<br/>'.join(items)}</p>"


class Pool(NamedTuple):
    number: int
    title: str
    points: Decimal
    questions: Iterator[Question]


def pools(composer: Composer) -> Iterator[Pool]:
    for composers, issued in zip(composer.problems, composer.manifest.problems, strict=True):
        first = next(iter(composers.values()))
        title = " or ".join(each.definition.title for each in composers.values())
        yield Pool(first.number, title, issued.points, _questions(composers, issued.pool))


def _questions(composers: dict[str, ProblemComposer], pool: list[Variant]) -> Iterator[Question]:
    for variant in pool:
        composer = composers[variant.exercise]
        yield Question(composer, variant, composer.problem(variant))


def places_asked(part: Part) -> str:
    if not part.places:
        return "a whole number"
    return f"{part.places} decimal place{'s' if part.places > 1 else ''}"
