"""The bridge from a frozen variant to the graders."""

import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, partial
from html import unescape
from string import ascii_uppercase

from exgen.exporters.document import Text
from exgen.exporters.markup.html import to_html
from exgen.exporters.markup.plain import to_plain
from exgen.formulas.exact import evaluate
from exgen.formulas.tree import Formula
from exgen.model.definition import SLOT, ChoicePart, Definition, NumberPart, Part, filled
from exgen.model.manifest import IssuedProblem, Manifest
from exgen.model.settings import PolicySettings
from exgen.model.variant import Key, Variant
from graders import (
    ChoiceKey,
    Mark,
    NumberKey,
    Option,
    Policy,
    Rework,
    TickKey,
    Window,
    grade_problem,
)


class Marker:
    """Marks the variants of one exercise in one problem."""

    def __init__(
        self, definition: Definition, problem: IssuedProblem, policy: PolicySettings
    ) -> None:
        self.definition = definition
        self.points = list(problem.part_points(definition.name).values())
        credit = {mistake: Fraction(share) for mistake, share in problem.mistakes.items()}
        self.policy = Policy(
            Fraction(policy.carried), Fraction(policy.imprecise), credit, policy.decimal_mark
        )
        self._ways = {part.id: list(definition.carried_ways(part.id)) for part in definition.parts}

    def mark(self, variant: Variant, responses: Mapping[str, str]) -> list[Mark]:
        """`responses` are by part id. The marks are in the order of the parts."""
        reworks = partial(self.reworks, variant)
        return list(grade_problem(responses, self.keys(variant), reworks, self.policy).values())

    def keys(self, variant: Variant) -> dict[str, NumberKey | ChoiceKey | TickKey]:
        parts = zip(self.definition.parts, variant.keys, strict=True)
        return {part.id: self._key(variant, part, key) for part, key in parts}

    def _key(self, variant: Variant, part: Part, key: Key) -> NumberKey | ChoiceKey | TickKey:
        if isinstance(part, NumberPart):
            return NumberKey(
                Decimal(variant.values[part.id]),
                part.places,
                tuple(Window(Decimal(low), Decimal(high)) for low, high in key.windows),
                tuple((m.id, Window(Decimal(m.low), Decimal(m.high))) for m in key.mistakes),
                tuple(map(Decimal, key.imprecise)),
                part.least,
                part.most,
            )
        # In the exercise's order, since formulas know an option by its place there.
        options = tuple(
            Option(option, ascii_uppercase[key.options.index(option)], self._texts(variant, text))
            for option, text in part.options.items()
            if option in key.options
        )
        if isinstance(part, ChoicePart):
            return ChoiceKey(options, key.answer, key.mistake_by_option)
        mistakes = {name: claim.mistake for name, claim in part.claims.items()}
        return TickKey(options, frozenset(key.answer.split()), mistakes)

    def _texts(self, variant: Variant, text: str) -> tuple[str, ...]:
        source = self.definition.told(text, variant.story)
        return _spellings(source, tuple((s, variant.slots()[s]) for s in SLOT.findall(source)))

    def reworks(self, variant: Variant, part_id: str) -> list[Rework]:
        detours = next(key.detours for key in variant.keys if key.id == part_id)
        return [
            Rework(uses, partial(self._compute, variant, formula))
            for position, formula, uses in self._ways[part_id]
            if position not in detours
        ]

    def _compute(self, variant: Variant, formula: Formula, own: Mapping[str, Fraction]) -> Fraction:
        known = variant.known(self.definition.function_steps)
        return evaluate(formula, self.definition.steps, known | dict(own))


def markers(manifest: Manifest) -> dict[tuple[int, str], Marker]:
    """By the problem's number and the exercise's name."""
    return {
        (number, name): Marker(manifest.exercises[name], problem, manifest.settings.policy)
        for number, problem in enumerate(manifest.problems, start=1)
        for name in problem.weights
    }


@lru_cache(maxsize=65_536)
def _spellings(source: str, values: tuple[tuple[str, str], ...]) -> tuple[str, ...]:
    """An option as paper shows it, as `show --json` does, and as an LMS report does."""
    text = Text(source, dict(values))
    markdown = filled(source, text.values)
    return tuple(dict.fromkeys([to_plain(text), markdown, _untagged(to_html(text, inline=True))]))


def _untagged(html: str) -> str:
    return unescape(re.sub("<[^>]*>", "", html))
