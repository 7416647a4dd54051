"""The bridge from a frozen variant to the graders."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from html import unescape
from string import ascii_uppercase
from typing import Any, assert_never

from exgen.exporters.document import Text
from exgen.exporters.markup.html import to_html
from exgen.exporters.markup.plain import to_plain
from exgen.model.definition import (
    NONE_OF_THESE,
    SLOT,
    ChoicePart,
    Definition,
    NumberPart,
    Part,
    TextPart,
    TicksPart,
    WorkedPart,
    WrittenPart,
    filled,
)
from exgen.model.manifest import IssuedProblem, Manifest
from exgen.model.settings import PolicySettings
from exgen.model.twins import right_options
from exgen.model.variant import Key, Variant
from exgen.rules.interpreter import Attempt, Interpreter
from exgen.rules.marking import OUTCOMES, SMALLEST, describe
from exgen.rules.program import Worked
from graders import (
    ChoiceKey,
    Mark,
    NumberKey,
    Option,
    Outcome,
    Policy,
    Reason,
    RubricKey,
    TextKey,
    TickKey,
    UnreadableError,
    Window,
    grade_choice,
    grade_number,
    grade_text,
    grade_ticks,
    grade_written,
    places_typed,
    read_number,
)
from graders.marks import FULL
from graders.typed import DecimalMark

AnyKey = NumberKey | ChoiceKey | TickKey | TextKey | RubricKey

_SETTLED = (Outcome.CORRECT, Outcome.UNREADABLE)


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
        self._problem, self._settings = problem, policy
        self._chosen: dict[tuple[object, ...], Mark] = {}
        self._fixed_choices = {
            part.id
            for part in definition.parts
            if isinstance(part, ChoicePart) and not any(map(SLOT.search, part.options.values()))
        }

    def __getstate__(self) -> dict[str, Any]:
        """A worker process compiles the rules for itself."""
        return {name: value for name, value in vars(self).items() if name != "rules"}

    def mark(self, variant: Variant, responses: Mapping[str, str]) -> list[Mark]:
        """`responses` are by part id. The marks are in the order of the parts."""
        marks = self.against_key(variant, responses)
        parts = self.definition.parts
        unsettled = [
            position
            for position, (part, mark) in enumerate(zip(parts, marks, strict=True))
            if mark.outcome not in _SETTLED and isinstance(part, NumberPart | ChoicePart)
        ]
        # Blanks before the first error stand as they are, as does a first number's named mistake.
        while unsettled and marks[unsettled[0]].value is None:
            unsettled.pop(0)
        if unsettled and marks[unsettled[0]].mistakes and not marks[unsettled[0]].chosen:
            unsettled.pop(0)
        if unsettled:
            attempt = Attempt(self.rules, variant, dict(self._inputs(responses, marks)))
            for position in unsettled:
                marks[position] = self._by_the_rules(parts[position].id, marks[position], attempt)
        return marks

    def against_key(self, variant: Variant, responses: Mapping[str, str]) -> list[Mark]:
        """Each answer read and marked on its own."""
        parts = zip(self.definition.parts, variant.keys, strict=True)
        return [self._mark(responses.get(p.id, ""), variant, p, key) for p, key in parts]

    def _mark(self, typed: str, variant: Variant, part: Part, key: Key) -> Mark:
        """Most answers are the key as printed, or a choice that a classmate has made."""
        as_printed = typed == key.answer and isinstance(part, NumberPart) and not part.choices
        if as_printed and (right := _right(typed, self.policy.decimal_mark)):
            return right
        if part.id not in self._fixed_choices:
            mark = self._alone(typed, self._key(variant, part, key))
            offered = mark.chosen and isinstance(part, NumberPart)
            return mark._replace(value=Fraction(mark.chosen[0])) if offered else mark
        same = (part.id, typed, key.answer, key.options, key.mistakes)
        if same not in self._chosen:
            self._chosen[same] = self._alone(typed, self._key(variant, part, key))
        return self._chosen[same]

    def _alone(self, typed: str, key: AnyKey) -> Mark:
        match key:
            case NumberKey():
                return grade_number(typed, key, self.policy)
            case ChoiceKey():
                return grade_choice(typed, key, self.policy)
            case TickKey():
                return grade_ticks(typed, key)
            case TextKey():
                return grade_text(typed, key)
            case RubricKey():
                return grade_written(typed)
        assert_never(key)

    @cached_property
    def rules(self) -> Interpreter:
        program = describe(self.definition, self._problem, self._settings)
        return Interpreter(
            program, self.definition, self._problem.peers.get(self.definition.name, {})
        )

    def _inputs(self, responses: Mapping[str, str], marks: list[Mark]) -> Iterator[tuple[str, Any]]:
        """The program's inputs, and those of its rules that the graders have already settled."""
        for part, mark in zip(self.definition.parts, marks, strict=True):
            if not isinstance(part, WorkedPart):
                continue
            mistakes = self.rules.program.mistakes[part.id]
            made = [mistakes.index(name) + 1 for name in mark.mistakes if name in mistakes]
            yield f"{part.id}-given", mark.value is not None
            yield f"{part.id}-value", mark.value or Decimal(0)
            yield f"{part.id}-right", mark.outcome is Outcome.CORRECT
            yield f"{part.id}-short", mark.outcome is Outcome.IMPRECISE
            yield f"{part.id}-mistake", min(made, default=0)
            if isinstance(part, NumberPart):
                unit = part.unit_for(mark.value or SMALLEST)
                yield f"{part.id}-unit", unit
                yield f"{part.id}-step", _step(part, responses.get(part.id, ""), mark) or unit

    def _by_the_rules(self, part: str, mark: Mark, attempt: Attempt) -> Mark:
        reason, undefined = Reason(int(attempt[f"{part}-reason"])), ""
        if reason is Reason.NONE:
            return mark
        if (way := int(attempt[f"{part}-way"])) >= 0:
            worked = self.rules.program.rules[f"{part}-{way}-expected"]
            assert isinstance(worked, Worked)
            result, own = attempt.result(worked), attempt.own(worked)
            if isinstance(result, Fraction):
                mark = mark._replace(expected=result, way=way, own=tuple(own.items()))
            else:
                undefined = str(result)
        if mark.outcome is Outcome.BLANK:
            return mark
        if reason >= Reason.SHORT or reason is Reason.UNFOUNDED:
            mark = mark._replace(
                outcome=OUTCOMES[int(attempt[f"{part}-outcome"])],
                credit=Fraction(attempt[f"{part}-credit"]),
                mistakes=mark.mistakes if reason is Reason.REPEATED else (),
            )
        return mark._replace(reason=reason, note=reason.note(undefined))

    def keys(self, variant: Variant) -> dict[str, AnyKey]:
        parts = zip(self.definition.parts, variant.keys, strict=True)
        return {part.id: self._key(variant, part, key) for part, key in parts}

    def _key(self, variant: Variant, part: Part, key: Key) -> AnyKey:
        match part:
            case NumberPart() if part.choices:
                offered = map(Option, key.options, ascii_uppercase, map(_number_texts, key.options))
                return ChoiceKey(tuple(offered), key.answer, key.mistake_by_option)
            case NumberPart():
                return NumberKey(
                    Decimal(variant.values[part.id]),
                    part.places_for(Decimal(key.answer)),
                    tuple(Window(Decimal(low), Decimal(high)) for low, high in key.windows),
                    tuple((m.id, Window(Decimal(m.low), Decimal(m.high))) for m in key.mistakes),
                    tuple(map(Decimal, key.imprecise)),
                )
            case ChoicePart():
                options = self._options(variant, part, key)
                twins = right_options(self.definition, variant, key)
                return ChoiceKey(options, key.answer, key.mistake_by_option, twins)
            case TicksPart():
                mistakes = {name: claim.mistake for name, claim in part.claims.items()}
                options = self._options(variant, part, key)
                true = frozenset(key.answer.split())
                none = NONE_OF_THESE * (NONE_OF_THESE in key.options)
                return TickKey(options, true, mistakes, part.cost(len(true)), none)
            case TextPart():
                told = partial(self.definition.told, story=variant.story)
                return TextKey(tuple(map(told, part.accept)), tuple(map(told, part.reject)))
            case WrittenPart():
                return RubricKey(tuple(Fraction(line.weight) for line in part.rubric))
            case _:
                assert_never(part)

    def _options(
        self, variant: Variant, part: ChoicePart | TicksPart, key: Key
    ) -> tuple[Option, ...]:
        """In the exercise's order, since formulas know an option by its place there."""
        return tuple(
            Option(option, ascii_uppercase[key.options.index(option)], self._texts(variant, text))
            for option, text in part.options.items()
            if option in key.options
        )

    def _texts(self, variant: Variant, text: str) -> tuple[str, ...]:
        source = self.definition.told(text, variant.story)
        return _spellings(source, tuple((s, variant.slots()[s]) for s in SLOT.findall(source)))


def markers(manifest: Manifest) -> dict[tuple[int, str], Marker]:
    """By the problem's number and the exercise's name."""
    problems = map(manifest.with_peers, range(len(manifest.problems)))
    return {
        (number, name): Marker(manifest.exercises[name], problem, manifest.settings.policy)
        for number, problem in enumerate(problems, start=1)
        for name in problem.weights
    }


@lru_cache(maxsize=65_536)
def _right(answer: str, decimal_mark: DecimalMark | None) -> Mark | None:
    try:
        return Mark(Outcome.CORRECT, FULL, read_number(answer, decimal_mark))
    except UnreadableError:  # 1.250, where the decimal mark is a comma
        return None


def _step(part: NumberPart, typed: str, mark: Mark) -> Decimal | None:
    """The worth of the last place typed. The zeros that end 1200 may not be figures."""
    if not mark.value or mark.chosen or (places := places_typed(typed, mark.value)) is None:
        return None
    if part.figures and not places:
        places = -int(Decimal(int(mark.value)).normalize().as_tuple().exponent)
    return Decimal(1).scaleb(-places)


def _number_texts(text: str) -> tuple[str, ...]:
    """An offered number, also as a spreadsheet shortens it."""
    return text, f"{Decimal(text).normalize():f}"


@lru_cache(maxsize=65_536)
def _spellings(source: str, values: tuple[tuple[str, str], ...]) -> tuple[str, ...]:
    """An option as paper shows it, as `show --json` does, and as an LMS report does."""
    text = Text(source, dict(values))
    markdown = filled(source, text.values)
    spellings = to_plain(text), markdown, _untagged(to_html(text, inline=True))
    return tuple(dict.fromkeys(filter(None, spellings)))  # an icon, untagged, leaves nothing


def _untagged(html: str) -> str:
    return unescape(re.sub("<[^>]*>", "", html))
