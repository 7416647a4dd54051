"""The spread of answers, and windows against mistakes, as lengths in per cent."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple, assert_never

from exgen.exporters.compose import as_told
from exgen.exporters.document import Text
from exgen.model.definition import (
    NONE_OF_THESE,
    ChoicePart,
    Definition,
    NumberPart,
    Part,
    TextPart,
    TicksPart,
    WrittenPart,
)
from exgen.model.variant import Key, Landing, Variant

_BINS = 24


class Bar(NamedTuple):
    label: str
    share: float  # of the variants
    lengths: list[float]  # a case each, with the longest bar at 100 in all


class Spread(NamedTuple):
    part: Part
    bars: list[Bar]
    ends: tuple[str, ...]  # of a histogram's axis; without them, each bar has its label


class _Tally(NamedTuple):
    labels: list[str]
    own: list[str]  # each variant's label
    ends: tuple[str, ...] = ()


class Landed(NamedTuple):
    kind: str  # key, method or mistake
    landing: Landing
    text: Text
    left: float = 0
    width: float = 0


def spreads(
    definition: Definition, variants: Sequence[Variant], cases: Sequence[str]
) -> Iterator[Spread]:
    for at, part in enumerate(definition.parts):
        labels, own, ends = _tallied(part, [variant.keys[at].answer for variant in variants])
        counts = Counter(zip(own, (variant.case for variant in variants), strict=True))
        totals = Counter(own)
        scale = 100 / max(totals.values())
        bars = [
            Bar(label, totals[label] / len(own), [counts[label, c] * scale for c in cases])
            for label in labels
        ]
        yield Spread(part, bars, ends)


def _tallied(part: Part, answers: list[str]) -> _Tally:
    match part:
        case NumberPart():
            return _binned(answers)
        case ChoicePart():
            return _Tally(list(part.options), answers)
        case TicksPart():
            own = [f"{len(set(answer.split()) - {NONE_OF_THESE})} true" for answer in answers]
            return _Tally(sorted(set(own)), own)
        case TextPart() | WrittenPart():
            own = [answer or "written" for answer in answers]
            return _Tally(sorted(set(own)), own)
        case _:
            assert_never(part)


def _binned(answers: list[str]) -> _Tally:
    labels = sorted(set(answers), key=float)
    if len(labels) <= _BINS // 3:
        return _Tally(labels, answers)
    low, high = float(labels[0]), float(labels[-1])
    bins = (min(int((float(a) - low) / (high - low) * _BINS), _BINS - 1) for a in answers)
    return _Tally(list(map(str, range(_BINS))), list(map(str, bins)), (labels[0], labels[-1]))


def results(definition: Definition, variant: Variant, key: Key) -> list[Landed]:
    """Where the key, each method and each mistake land; for a number, on a common scale."""
    told = partial(as_told, definition, variant)
    methods = {method.id: method.text for method in definition.methods}
    found = [
        Landed("key", Landing("", key.answer, key.low, key.high), told("")),
        *(
            Landed("method", m, told(methods.get(m.id, "What software gives.")))
            for m in key.methods
        ),
        *(Landed("mistake", m, told(definition.feedback[m.id])) for m in key.mistakes),
    ]
    if not key.low:
        return found
    windows = [(float(result.landing.low), float(result.landing.high)) for result in found]
    start = min(low for low, _ in windows)
    scale = 100 / (max(high for _, high in windows) - start or 1)
    return [
        result._replace(left=(low - start) * scale, width=(high - low) * scale)
        for result, (low, high) in zip(found, windows, strict=True)
    ]
