"""Which options or claims a variant shows, and in what order."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from exgen.formulas.batch import Batch
from exgen.generator import streams
from exgen.generator.distractors import number_options
from exgen.model.definition import (
    NONE_OF_THESE,
    ChoicePart,
    NumberPart,
    Part,
    TextPart,
    TicksPart,
    WrittenPart,
)
from exgen.solver.options import can_fill, true_counts
from exgen.solver.windows import Windows


def shown_options(
    part: Part, windows: Windows, takers: Sequence[tuple[str, ...]]
) -> Iterable[tuple[str, ...]]:
    """For each variant of the batch, whose random stream `takers` label."""
    labels = [(*own, part.id) for own in takers]
    match part:
        case NumberPart() if part.choices:
            return number_options(part, windows, labels)
        case NumberPart() | TextPart() | WrittenPart():
            return [()] * len(labels)
        case ChoicePart():
            return (_options(part, windows.batch, row, own) for row, own in enumerate(labels))
        case TicksPart():
            return (_claims(part, windows.batch, row, own) for row, own in enumerate(labels))
        case _:
            assert_never(part)


def _options(part: ChoicePart, batch: Batch, row: int, labels: tuple[str, ...]) -> tuple[str, ...]:
    shown = list(part.options)
    if part.count:
        pool = streams.shuffled(shown, *labels, "pool")
        right = [option for option in pool if batch.holds(part.right[option])[row]]
        wrong = [option for option in pool if option not in right]
        shown = sorted([right[0], *wrong[: part.count - 1]], key=shown.index)
    return tuple(streams.shuffled(shown, *labels) if part.shuffle else shown)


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
    last = [NONE_OF_THESE] * (NONE_OF_THESE in part.claims and bool(part.true))
    return (*streams.shuffled(chosen, *labels, "order"), *last)


def varies_by_options(parts: Sequence[Part]) -> bool:
    """Whether variants with the same givens have different answers all the same."""
    return any(map(_is_sampled, parts)) and not any(isinstance(p, NumberPart) for p in parts)


def _is_sampled(part: Part) -> bool:
    """Whether its options are drawn from a pool."""
    return isinstance(part, TicksPart) or (isinstance(part, ChoicePart) and part.count > 0)
