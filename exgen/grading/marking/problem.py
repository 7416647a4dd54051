"""The marks for one student's answers to one problem."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from exgen.grading.doubts import Doubts, Why, worded
from exgen.grading.grades import PartResult
from exgen.grading.marking.marker import Marker
from exgen.model.manifest import label
from exgen.model.variant import Variant
from graders import Mark, Outcome

Markers = Mapping[tuple[int, str], Marker]


class Answer(NamedTuple):
    text: str = ""
    doubts: Doubts = ()  # with a doubt, the text is shown but not marked


def marked_problem(
    marking: Markers,
    number: int,
    variant: Variant,
    answers: Mapping[str, Answer],
) -> list[PartResult]:
    """`answers` are by label. A part that is not among them is left out."""
    marker = marking[number, variant.exercise]
    asked = [
        (position, part, answers[part])
        for position, part in enumerate(labels(number, len(variant.keys)))
        if part in answers
    ]
    clear = {variant.keys[at].id: answer.text for at, _, answer in asked if not answer.doubts}
    marks = marker.mark(variant, clear)
    results = []
    for position, part, (text, doubts) in asked:
        mark = marks[position]
        if doubts and text:
            mark = Mark(Outcome.UNREADABLE, note=worded(doubts))
        elif mark.outcome is Outcome.UNREADABLE:
            doubts = (Why.UNREADABLE.of(note=mark.note),)
        points = marker.points[position]
        results.append(PartResult(part, number, position, variant, text, mark, points, doubts))
    return results


@cache
def labels(number: int, count: int) -> list[str]:
    return [label(number, position) for position in range(count)]
