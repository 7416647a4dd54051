"""Why an answer got its mark, in words for the student."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from exgen.exporters.compose import ProblemComposer
from exgen.exporters.document import Part, Text
from exgen.exporters.wording import places_asked
from exgen.grading.grades import PartResult
from exgen.grading.reports.pages.own_numbers import OwnNumbers, decimal_text
from exgen.grading.reports.pages.resemblance import resemblance
from exgen.model.definition import NumberPart
from exgen.phrases import counted, listed
from graders import Mark, Outcome


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}." if clause else ""


class Diagnoser:
    """For one exercise in one problem. Nothing that a student typed enters its Markdown."""

    def __init__(self, composer: ProblemComposer) -> None:
        self._composer = composer
        self._definition = composer.definition
        self._own_numbers = OwnNumbers(self._definition)

    def explain(
        self, result: PartResult, asked: Sequence[Part], marks: Mapping[str, Mark]
    ) -> Iterator[Text]:
        """`asked` are the problem's parts, and `marks` the student's marks for them by id."""
        mark, part = result.mark, asked[result.position]
        if part.kind == "ticks" and mark.chosen and mark.outcome is not Outcome.CORRECT:
            yield _words(self._tally(result, part))
        for mistake in mark.mistakes:
            # A claim may name a misconception that has no feedback but the claim's own reason.
            if mistake in self._definition.feedback:
                yield self._composer.feedback(result.variant, mistake)
        if mark.outcome is Outcome.CARRIED:
            yield from self._carried(result, asked, marks)
        elif mark.outcome is Outcome.IMPRECISE:
            asked_for = places_asked(part)
            yield _words(f"Right as far as it goes, but the question asks for {asked_for}.")
        elif mark.outcome is Outcome.WRONG and (like := resemblance(self._definition, result)):
            yield _words(f"This is {like}.")
        if mark.outcome in (Outcome.WRONG, Outcome.MISTAKE) and not mark.note:
            yield from self._not_carried(result, asked, marks)

    def _tally(self, result: PartResult, part: Part) -> str:
        true, ticked = result.variant.keys[result.position].answer.split(), result.mark.chosen
        false = [o.letter for o in part.options if o.id in ticked and o.id not in true]
        missed = [o.letter for o in part.options if o.id in true and o.id not in ticked]
        words = [f"You ticked {len(ticked) - len(false)} of {counted(len(true), 'true claim')}."]
        if missed:
            words.append(f"You missed {listed(missed)}.")
        if false:
            verb = "are" if len(false) > 1 else "is"
            words.append(f"{listed(false)} {verb} false, and a wrong tick cancels a right one.")
        return " ".join(words)

    def _carried(
        self, result: PartResult, asked: Sequence[Part], marks: Mapping[str, Mark]
    ) -> Iterator[Text]:
        mark = result.mark
        own = {
            part: value for part in mark.carried_from if (value := marks[part].value) is not None
        }
        yours = _yours(mark.carried_from, asked)
        if asked[result.position].kind != "number":
            yield self._quoted(f"This is the right conclusion from {yours}", own)
            return
        # They went on from their right answers too, as they had rounded them.
        for part, earlier in marks.items():
            if earlier.outcome is Outcome.CORRECT and earlier.value is not None:
                own[part] = earlier.value
        ways = self._own_numbers.reworked(result.variant, result.position, own)
        yield _words(f"Your method is right. It carries forward {yours}:")
        if nearest := min(ways, key=lambda way: abs(way.value - (mark.value or 0)), default=None):
            yield from nearest.lines

    def _quoted(self, opening: str, own: Mapping[str, Fraction]) -> Text:
        definition, places = self._definition, self._definition.asked_places
        values = {
            part: decimal_text(value, places[part], definition.working_places)[0]
            for part, value in own.items()
            if part in places
        }
        quotes = [f"${definition.symbols[part]} = {{{{{part}}}}}$" for part in values]
        return Text(f"{opening}: {listed(quotes)}." if quotes else f"{opening}.", values)

    def _not_carried(
        self, result: PartResult, asked: Sequence[Part], marks: Mapping[str, Mark]
    ) -> Iterator[Text]:
        """For an answer that earns nothing although an earlier one went wrong."""
        mark, part = result.mark, self._definition.parts[result.position]
        own = {
            earlier.id: found.value
            for earlier in asked[: result.position]
            if (found := marks.get(earlier.id)) and found.value is not None
            if found.outcome is not Outcome.CORRECT
        }
        way = next(self._own_numbers.reworked(result.variant, result.position, own), None)
        if way is None:
            return
        yours = _yours(way.sources, asked)
        unexplained = any(marks[source].outcome is Outcome.WRONG for source in way.sources)
        if unexplained and way.value == mark.value and not isinstance(part, NumberPart):
            yield _words(
                f"This follows from {yours}. But a conclusion is carried forward only from numbers "
                "that are right or come from a recognised mistake."
            )
        elif unexplained and way.value == mark.value == 0:
            yield _words(
                f"This follows from {yours}. But a result of 0 is not carried forward from a wrong "
                "answer, since a guess would reach it too."
            )
        elif way.lines and mark.outcome is Outcome.WRONG:
            yield _words(f"Carrying forward {yours} would have given:")
            yield from way.lines


def _words(source: str) -> Text:
    return Text(source, {})


def _yours(sources: Sequence[str], asked: Sequence[Part]) -> str:
    letters = [f"({part.letter})" for part in asked if part.id in sources]
    return f"your answer{'s' * (len(letters) > 1)} to {listed(letters)}"
