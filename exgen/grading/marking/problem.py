"""The marks for one student's answers to one problem."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from exgen.grading.doubts import Doubt, Doubts, Why, worded
from exgen.grading.grades import PartResult, StudentResult
from exgen.grading.marking.marker import Marker
from exgen.grading.scanned import Scanned
from exgen.model.manifest import IssuedSheet, label
from exgen.model.variant import Variant
from graders import Mark, Outcome

Markers = Mapping[tuple[int, str], Marker]
Known = Callable[[Variant, Mapping[str, str]], list[Mark]]  # marks that were made ahead, if any


class Answer(NamedTuple):
    text: str = ""
    doubts: Doubts = ()  # with a doubt, the text is shown but not marked
    scan: Scanned | None = None


def marked_problem(
    marking: Markers,
    number: int,
    variant: Variant,
    answers: Mapping[str, Answer],
    known: Known | None = None,
) -> list[PartResult]:
    """`answers` are by label. A part that is not among them is left out."""
    marker = marking[number, variant.exercise]
    asked = [
        (position, part, answers[part])
        for position, part in enumerate(labels(number, len(variant.keys)))
        if part in answers
    ]
    clear = {variant.keys[at].id: answer.text for at, _, answer in asked if not answer.doubts}
    marks = (known and known(variant, clear)) or marker.mark(variant, clear)
    results = []
    for position, part, (text, doubts, scan) in asked:
        mark = marks[position]
        if doubts and text:
            mark = Mark(Outcome.UNREADABLE, note=worded(doubts))
        elif mark.outcome is Outcome.UNREADABLE:
            doubts = (Why.UNREADABLE.of(note=mark.note),)
        elif mark.outcome is Outcome.REFERRED:
            right = variant.keys[position].answer
            doubts = (Why.NEAR_MISS.of(answer=right) if right else Why.WRITTEN.of(),)
        if scan and not answers[part].doubts:
            doubts = _of_reading(scan, mark, doubts)
        points = marker.points[position]
        results.append(
            PartResult(part, number, position, variant, text, mark, points, doubts, scan=scan)
        )
    return results


def _of_reading(scan: Scanned, mark: Mark, doubts: Doubts) -> Doubts:
    """A machine's reading may give full marks, and never takes any away."""
    if mark.outcome is Outcome.REFERRED:
        return (*doubts, Why.SCANNED_WORDS.of(picture=scan.name))
    if mark.outcome is Outcome.UNREADABLE:
        return (Why.SCANNED_UNCLEAR.of(picture=scan.name),)
    full = mark.credit == 1 and mark.outcome in (Outcome.CORRECT, Outcome.CARRIED)
    if scan.sure and (full or mark.outcome is Outcome.BLANK):
        return ()
    return (Why.SCANNED.of(picture=scan.name),)


def marked_on(
    marking: Markers,
    sheet: IssuedSheet,
    parts: Sequence[PartResult],
    problems: Iterable[int] | None = None,
) -> list[PartResult]:
    """The same answers, to all the problems or to some, as another sheet would mark them."""
    answers = {part.label: Answer(part.response) for part in parts}
    return [
        part
        for number in (range(1, len(sheet.variants) + 1) if problems is None else problems)
        for part in marked_problem(marking, number, sheet.variants[number - 1], answers)
    ]


def doubted(result: StudentResult, *doubts: Doubt) -> StudentResult:
    if not doubts:
        return result
    return replace(result, doubts=tuple(dict.fromkeys([*result.doubts, *doubts])))


@cache
def labels(number: int, count: int) -> list[str]:
    return [label(number, position) for position in range(count)]
