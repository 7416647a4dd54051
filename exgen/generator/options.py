"""Which options or claims a variant shows, and in what order."""

from typing import assert_never

from exgen.errors import ExgenError
from exgen.formulas.batch import Batch
from exgen.generator import streams
from exgen.model.definition import ChoicePart, NumberPart, Part, TicksPart


def shown_options(part: Part, batch: Batch, row: int, labels: tuple[str, ...]) -> tuple[str, ...]:
    labels = (*labels, part.id)
    match part:
        case NumberPart():
            return ()
        case ChoicePart():
            return tuple(streams.shuffled(part.options, *labels) if part.shuffle else part.options)
        case TicksPart():
            return _claims(part, batch, row, labels)
        case _:
            assert_never(part)


def _claims(part: TicksPart, batch: Batch, row: int, labels: tuple[str, ...]) -> tuple[str, ...]:
    """Never more true claims than false ones, so that ticking them all earns nothing."""
    most = part.count // 2
    wanted = most - streams.key(*labels) % 2 * (most > 1)
    room = {True: wanted, False: part.count - wanted}
    by_topic: dict[str, str] = {}
    for name in streams.shuffled(part.claims, *labels):
        claim = part.claims[name]
        true = bool(batch.holds(claim.true)[row])
        if room[true] and claim.topic not in by_topic and batch.holds(claim.when)[row]:
            room[true] -= 1
            by_topic[claim.topic] = name
    if any(room.values()):
        raise ExgenError(
            f"the tick list '{part.id}' has too few topics with a "
            f"{'true' if room[True] else 'false'} claim to show {part.count}. Add claims."
        )
    return tuple(streams.shuffled(by_topic.values(), *labels, "order"))
