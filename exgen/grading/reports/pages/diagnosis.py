"""Why an answer got its mark, in words for the student."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import assert_never

from exgen.exporters.compose import ProblemComposer
from exgen.exporters.document import Part, Text
from exgen.exporters.wording import places_asked
from exgen.files.spreadsheet import points_text
from exgen.grading.grades import PartResult
from exgen.grading.reports.pages.own_numbers import OwnNumbers, own_text
from exgen.grading.reports.pages.resemblance import resemblance
from exgen.model.definition import TicksPart
from exgen.phrases import counted, listed
from graders import Mark, Outcome, Reason


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}." if clause else ""


class Diagnoser:
    """For one exercise in one problem. Nothing that a student typed enters its Markdown."""

    def __init__(self, composer: ProblemComposer) -> None:
        self._composer = composer
        self._definition = composer.definition
        self._ways = {
            (part.id, route): OwnNumbers(self._definition, part.id, formula, uses)
            for part in self._definition.parts
            for route, formula, uses in self._definition.carried_ways(part.id)
        }

    def explain(
        self, result: PartResult, asked: Sequence[Part], marks: Mapping[str, Mark]
    ) -> Iterator[Text]:
        """`asked` are the problem's parts, and `marks` the student's marks for them by id."""
        mark, part = result.mark, asked[result.position]
        match part.kind:
            case "ticks":
                if mark.chosen and mark.outcome is not Outcome.CORRECT:
                    yield _words(self._tally(result, part))
            case "text" | "written":
                if mark.chosen:
                    yield _words(f"Of the rubric below, your answer meets {listed(mark.chosen)}.")
                return
            case "number" | "choice":
                pass
            case _:
                assert_never(part.kind)
        for mistake in mark.mistakes:
            # A claim may name a misconception that has no feedback but the claim's own reason.
            if mistake in self._definition.feedback:
                yield self._composer.feedback(result.variant, mistake)
        unaccounted = mark.outcome is Outcome.WRONG and mark.reason <= Reason.UNDEFINED
        if mark.outcome is Outcome.IMPRECISE:
            yield _words(
                f"Right as far as it goes, but the question asks for {places_asked(part)}."
            )
        elif mark.reason is Reason.ROUNDED:
            yield _words(f"The question asks for {places_asked(part)}.")
        elif unaccounted and (like := resemblance(self._definition, result)):
            yield _words(f"This is {like}.")
        if mark.expected is not None and mark.value is not None:
            yield from self._followed(result, asked, marks)
        if mark.outcome is Outcome.CARRIED and mark.credit < 1:
            share = points_text(100 * mark.credit, 2)
            yield _words(
                f"In this assignment, an answer carried forward earns {share}% of its points."
            )

    def _tally(self, result: PartResult, part: Part) -> str:
        true, ticked = result.key.answer.split(), result.mark.chosen
        false = [o.letter for o in part.options if o.id in ticked and o.id not in true]
        missed = [o.letter for o in part.options if o.id in true and o.id not in ticked]
        words = [f"You ticked {len(ticked) - len(false)} of {counted(len(true), 'true claim')}."]
        if missed:
            words.append(f"You missed {listed(missed)}.")
        if false:
            verb = "are" if len(false) > 1 else "is"
            asked = self._definition.parts[result.position]
            dearer = isinstance(asked, TicksPart) and asked.cost(len(true)) > 1
            cost = "more than one right one here" if dearer else "a right one"
            words.append(f"{listed(false)} {verb} false, and a wrong tick cancels {cost}.")
        return " ".join(words)

    def _followed(
        self, result: PartResult, asked: Sequence[Part], marks: Mapping[str, Mark]
    ) -> Iterator[Text]:
        """Where the student's own earlier answers lead."""
        mark = result.mark
        own = {p: value for p, value in mark.own if p in marks and marks[p].value == value}
        astray = [part for part in own if marks[part].outcome is not Outcome.CORRECT]
        if asked[result.position].kind != "number":
            if mark.reason is Reason.CARRIED:
                yield self._quoted(f"This is the right conclusion from {_yours(own, asked)}", own)
            return
        if not own:
            return
        yours = _yours(astray or own, asked)
        if mark.reason in (Reason.CARRIED, Reason.SHORT):
            yield _words(f"Your method is right. It carries forward {yours}:")
        elif mark.outcome is Outcome.WRONG and mark.reason in (Reason.MISSED, Reason.ROUNDED):
            yield _words(f"Carrying forward {yours} would have given:")
        else:
            return
        assert mark.way is not None
        yield from self._ways[result.key.id, mark.way].lines(result.variant, mark, own)

    def _quoted(self, opening: str, own: Mapping[str, Fraction]) -> Text:
        definition, numbers = self._definition, self._definition.numbers
        values = {
            part: own_text(definition, part, value)[0]
            for part, value in own.items()
            if part in numbers
        }
        quotes = [f"${definition.symbols[part]} = {{{{{part}}}}}$" for part in values]
        return Text(f"{opening}: {listed(quotes)}." if quotes else f"{opening}.", values)


def _words(source: str) -> Text:
    return Text(source, {})


def _yours(sources: Collection[str], asked: Sequence[Part]) -> str:
    letters = [f"({part.letter})" for part in asked if part.id in sources]
    return f"your answer{'s' * (len(letters) > 1)} to {listed(letters)}"
