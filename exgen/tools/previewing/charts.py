"""The spread of answers, and windows against mistakes, as lengths in per cent."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from exgen.exporters.document import Text
from exgen.model.definition import Definition, NumberPart, Part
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


class Result(NamedTuple):
    kind: str  # key, method or mistake
    landing: Landing
    text: Text
    left: float = 0
    width: float = 0


def spreads(
    definition: Definition, variants: Sequence[Variant], cases: Sequence[str]
) -> Iterator[Spread]:
    for at, part in enumerate(definition.parts):
        answers = [(variant.keys[at].answer, variant.case) for variant in variants]
        ends: tuple[str, ...] = ()
        if isinstance(part, NumberPart):
            labels = sorted({answer for answer, _ in answers}, key=float)
            if len(labels) > _BINS // 3:
                ends = labels[0], labels[-1]
                low, high = map(float, ends)
                bins = (int((float(a) - low) / (high - low) * _BINS) for a, _ in answers)
                labels = [str(at) for at in range(_BINS)]
                answers = [
                    (labels[min(own, _BINS - 1)], case)
                    for own, (_, case) in zip(bins, answers, strict=True)
                ]
        elif part.kind == "ticks":
            answers = [(f"{len(answer.split())} true", case) for answer, case in answers]
            labels = sorted({answer for answer, _ in answers})
        else:
            labels = list(part.options)
        counts, totals = Counter(answers), Counter(answer for answer, _ in answers)
        scale = 100 / max(totals.values())
        bars = [
            Bar(label, totals[label] / len(answers), [counts[label, c] * scale for c in cases])
            for label in labels
        ]
        yield Spread(part, bars, ends)


def results(definition: Definition, variant: Variant, key: Key) -> list[Result]:
    """Where the key, each method and each mistake land; for a number, on a common scale."""

    def told(text: str) -> Text:
        return Text(definition.told(text, variant.story), variant.slots())

    methods = {method.id: method.text for method in definition.methods}
    found = [
        Result("key", Landing("", key.answer, key.low, key.high), told("")),
        *(Result("method", m, told(methods[m.id])) for m in key.methods),
        *(Result("mistake", m, told(definition.feedback[m.id])) for m in key.mistakes),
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
