"""Which options or claims a variant shows, and in what order."""

from typing import assert_never

from exgen.formulas.batch import Batch
from exgen.generator import streams
from exgen.model.definition import ChoicePart, NumberPart, Part, TextPart, TicksPart, WrittenPart
from exgen.solver.options import can_fill, true_counts


def shown_options(part: Part, batch: Batch, row: int, labels: tuple[str, ...]) -> tuple[str, ...]:
    labels = (*labels, part.id)
    match part:
        case NumberPart() | TextPart() | WrittenPart():
            return ()
        case ChoicePart():
            return tuple(streams.shuffled(part.options, *labels) if part.shuffle else part.options)
        case TicksPart():
            return _claims(part, batch, row, labels)
        case _:
            assert_never(part)


def _claims(part: TicksPart, batch: Batch, row: int, labels: tuple[str, ...]) -> tuple[str, ...]:
    """In random order, each claim that applies and with which the list can still be filled."""
    offered = [
        (name, claim.topic, bool(batch.holds(claim.true)[row]))
        for name in streams.shuffled(part.claims, *labels)
        if batch.holds((claim := part.claims[name]).when)[row]
    ]
    pairs = {(topic, true) for _, topic, true in offered}
    topics = {topic: ((topic, True) in pairs, (topic, False) in pairs) for topic, _ in pairs}
    counts = [n for n in true_counts(part) if can_fill(topics, n, part.count - n)]
    wanted = counts[streams.key(*labels) % len(counts)]
    room = {True: wanted, False: part.count - wanted}
    chosen = []
    for name, topic, true in offered:
        if room[true] and topic in topics:
            others = {other: has for other, has in topics.items() if other != topic}
            left = room | {true: room[true] - 1}
            if can_fill(others, left[True], left[False]):
                topics, room = others, left
                chosen.append(name)
    return tuple(streams.shuffled(chosen, *labels, "order"))
