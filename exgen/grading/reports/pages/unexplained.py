"""What the answers that no named mistake explains have in common.

Students have different numbers, so answers are compared with each one's own problem too.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, assert_never

from exgen.exporters.compose import as_told
from exgen.exporters.document import Text
from exgen.grading.grades import PartResult
from exgen.grading.reports.pages.feedback import quoted
from exgen.grading.reports.pages.resemblance import resemblance
from exgen.model.definition import (
    ChoicePart,
    Definition,
    NumberPart,
    TextPart,
    TicksPart,
    WrittenPart,
)
from graders import Outcome
from graders.words import folded

_MOST_A_PART = 3
_LEAST_SHARE = 0.1  # of a part's unexplained answers: among many, a few agree by chance
_FEWEST_ALIKE = 2
_FEWEST_IN_RATIO = 3
_UNNAMED = (Outcome.WRONG, Outcome.UNREADABLE, Outcome.PARTIAL)


class Pattern(NamedTuple):
    students: int
    words: Text
    typed: str = ""  # plain text, which follows the words


def is_unexplained(part: PartResult) -> bool:
    """Nor has the instructor found merit in it."""
    return part.mark.outcome in _UNNAMED and not (part.mark.mistakes or part.awarded)


def patterns(definition: Definition, answers: Sequence[PartResult]) -> list[Pattern]:
    """`answers` are the unexplained ones to one part. The commonest patterns come first."""
    unread = Counter(quoted(a.response) for a in answers if a.mark.outcome is Outcome.UNREADABLE)
    found = [Pattern(count, Text("Not readable:", {}), typed) for typed, count in unread.items()]
    if read := [answer for answer in answers if answer.mark.outcome is not Outcome.UNREADABLE]:
        match part := definition.parts[read[0].position]:
            case NumberPart():
                found += _in_numbers(definition, read)
            case ChoicePart() | TicksPart():
                found += _in_options(definition, part, read)
            case TextPart() | WrittenPart():
                found += _in_words(read)
            case _:
                assert_never(part)
    fewest = max(_FEWEST_ALIKE, _LEAST_SHARE * len(answers))
    common = [pattern for pattern in found if pattern.students >= fewest]
    return sorted(common, key=lambda pattern: -pattern.students)[:_MOST_A_PART]


def _in_numbers(definition: Definition, answers: Sequence[PartResult]) -> Iterator[Pattern]:
    alike: dict[str, list[PartResult]] = {}
    # Offered numbers differ between variants, so a class has none in common.
    for answer in (answer for answer in answers if not answer.mark.chosen):
        alike.setdefault(resemblance(definition, answer), []).append(answer)
    by_value: dict[object, list[PartResult]] = {}
    for answer in alike.pop("", []):
        by_value.setdefault(answer.mark.value, []).append(answer)
    for words, group in alike.items():
        yield Pattern(len(group), Text(words[0].upper() + words[1:], {}))
    ratios = Counter[str]()
    for group in by_value.values():
        first = group[0]
        different = len({answer.key.answer for answer in group}) > 1
        words = f"The same number{', although their keys differ' * different}:"
        yield Pattern(len(group), Text(words, {}), quoted(first.reading or first.response))
        for answer in group:
            right = float(answer.variant.values[answer.key.id])
            if right and answer.as_float and (different or len(group) == 1):
                ratios[f"{answer.as_float / right:.3g}"] += 1
    for ratio, count in ratios.items():
        if count >= _FEWEST_IN_RATIO:
            yield Pattern(count, Text("About {{ratio}} times the right answer", {"ratio": ratio}))


def _in_words(answers: Sequence[PartResult]) -> Iterator[Pattern]:
    spelling = {folded(answer.response): answer.response for answer in answers}
    for same, count in Counter(folded(answer.response) for answer in answers).items():
        yield Pattern(count, Text("Answered:", {}), quoted(spelling[same]))


def _in_options(
    definition: Definition, asked: ChoicePart | TicksPart, answers: Sequence[PartResult]
) -> Iterator[Pattern]:
    ticks = isinstance(asked, TicksPart)
    if not ticks and len(asked.options) == 2:
        return  # There is only one way to be wrong.
    groups: dict[tuple[str, str], list[PartResult]] = {}
    for answer in answers:
        true, chosen = answer.key.answer.split(), answer.mark.chosen
        errors = [("Ticked" if ticks else "Chose", o) for o in chosen if o not in true]
        errors += [("Did not tick", option) for option in true if ticks and option not in chosen]
        for error in errors:
            groups.setdefault(error, []).append(answer)
    for (verb, option), group in groups.items():
        text = as_told(definition, group[0].variant, f"{verb}: {asked.options[option]}")
        yield Pattern(len(group), text)
