"""Marking a problem again, once a person has said what an answer is."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from exgen.grading.doubts import Why
from exgen.grading.grades import PartResult
from exgen.grading.marking.problem import Answer, Markers, marked_problem
from graders import Outcome

_MIGHT_CARRY = (Outcome.WRONG, Outcome.MISTAKE)
_OF_A_SCAN = (Why.SCANNED, Why.SCANNED_UNCLEAR, Why.SCANNED_WORDS)
_OF_THE_MARKER = (Why.UNREADABLE, Why.NEAR_MISS, Why.WRITTEN, *_OF_A_SCAN)


def as_read(
    parts: Sequence[PartResult], readings: Mapping[str, str], markers: Markers
) -> list[PartResult]:
    """`readings` are by label. Later parts follow through from them."""
    found = {part.label: part for part in parts}
    for first in {p.variant.code: p for p in parts if p.label in readings}.values():
        answers = {p.label: _answer(p, readings.get(p.label)) for p in _with(first, parts)}
        for part in marked_problem(markers, first.number, first.variant, answers):
            old, reading = found[part.label], readings.get(part.label, "")
            found[part.label] = replace(part, response=old.response, reading=reading, scan=old.scan)
    return list(found.values())


def unread_sources(parts: Sequence[PartResult], markers: Markers) -> Iterator[tuple[str, str]]:
    """Each wrong part that may follow from one whose review gave no value, and that one."""
    for unread in filter(_settled_unread, parts):
        marker = markers[unread.number, unread.variant.exercise]
        for later in _with(unread, parts):
            if later.mark.outcome in _MIGHT_CARRY and later.mark.credit < marker.policy.carried:
                ways = marker.definition.carried_ways(later.key.id)
                if any(unread.key.id in uses for _, _, uses in ways):
                    yield later.label, unread.label


def _settled_unread(part: PartResult) -> bool:
    if not (part.doubts or part.awarded) or part.awaits_review or part.reading:
        return False
    unconfirmed = bool(part.scan and part.doubts) and not part.accepted
    return unconfirmed or part.mark.outcome in (Outcome.UNREADABLE, Outcome.BLANK)


def _with(part: PartResult, parts: Sequence[PartResult]) -> Iterator[PartResult]:
    """Usually its whole problem, but an LMS may draw each part from another variant."""
    return (other for other in parts if other.variant is part.variant)


def _answer(part: PartResult, reading: str | None) -> Answer:
    """Whether the text can be read is for the marker to find again."""
    if reading:
        return Answer(reading)
    doubts = tuple(doubt for doubt in part.doubts if doubt.kind not in _OF_THE_MARKER)
    return Answer(part.response, doubts, part.scan)
