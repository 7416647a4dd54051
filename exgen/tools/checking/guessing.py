"""Answers that pay without any work, over the mix of cases that is drawn by default."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from exgen.errors import ExgenError
from exgen.exporters.document import Text
from exgen.exporters.markup.plain import to_plain
from exgen.formulas.batch import Batch, Floats
from exgen.model.definition import ChoicePart, NumberPart, TicksPart
from exgen.model.variant import Key, Variant
from exgen.tools.checking.report import Guess
from exgen.tools.checking.subject import Subject

_NEARLY_ALWAYS = 0.9
_OFTEN_FOR_A_NUMBER = 0.4
_TELLING = 0.8  # of pairs of a true and a false claim, in which length gives the true one away


def check_guessing(subject: Subject, variants: Sequence[Variant], batch: Batch) -> None:
    exercise = subject.exercise
    sizes = Counter(variant.case for variant in variants)
    rare = {name for name, case in exercise.case_list.items() if case.on_request}
    weights = np.array([(v.case not in rare) / sizes[v.case] for v in variants])
    if not weights.any():
        return
    weights /= weights.sum()
    command = (*subject.command("show"), "--seed", "check", "--count", "10")
    for at, part in enumerate(exercise.definition.parts):
        keys = [variant.keys[at] for variant in variants]
        if isinstance(part, TicksPart):
            _check_lengths(subject, part, variants, keys, command)
            continue
        subject.report.guesses[part.id] = _best(part, keys, weights)
        best = _best(part, keys, weights * ~batch.holds(exercise.obvious[part.id]))
        # Half way from pure chance to certainty.
        often = (1 + 1 / len(part.options)) / 2 if part.kind == "choice" else _OFTEN_FOR_A_NUMBER
        if best.share > often:
            (subject.fault if best.share >= _NEARLY_ALWAYS else subject.warn)(
                "guessable",
                subject.place(part.id),
                f"answering {best.answer} to {part.id} is right in {best.share:.0%} of variants. "
                "Widen the givens or balance them with ex.cases(); if meant, say obvious=True.",
                command,
            )


def _best(part: NumberPart | ChoicePart, keys: Sequence[Key], weights: Floats) -> Guess:
    """For a number, the key that most windows hold."""
    answers = list(dict.fromkeys(key.answer for key in keys))
    if isinstance(part, ChoicePart):
        right = np.array(answers)[:, None] == [key.answer for key in keys]
        shares = (right * weights).sum(axis=1)
    else:
        answers.sort(key=float)
        values = np.array(answers, dtype=float)
        spans = [(row, *span) for row, key in enumerate(keys) for span in _spans(key)]
        rows, low, high = map(np.array, zip(*spans, strict=True))
        changes = np.zeros(len(values) + 1)
        np.add.at(changes, values.searchsorted(low), weights[rows])
        np.add.at(changes, values.searchsorted(high, "right"), -weights[rows])
        shares = changes.cumsum()[:-1]
    shares = shares.round(9)
    return Guess(answers[shares.argmax()], float(shares.max()))


def _spans(key: Key) -> Iterator[tuple[float, float]]:
    """The windows, cut back so that no two hold the same number."""
    reach = -math.inf
    for low, high in sorted((float(low), float(high)) for low, high in key.windows):
        if high > reach:
            yield max(low, math.nextafter(reach, math.inf)), high
            reach = high


def _check_lengths(
    subject: Subject,
    part: TicksPart,
    variants: Sequence[Variant],
    keys: Sequence[Key],
    command: tuple[str, ...],
) -> None:
    definition, sample = subject.exercise.definition, variants[0]
    try:
        lengths = {
            name: len(to_plain(Text(definition.told(text, sample.story), sample.slots())))
            for name, text in part.options.items()
        }
    except ExgenError:
        return  # The check of the texts reports it.
    gaps = np.sign(
        [
            lengths[true] - lengths[false]
            for key in keys
            for true in key.answer.split()
            for false in set(key.options) - set(key.answer.split())
        ]
    )
    for word, side in (("longer", 1), ("shorter", -1)):
        if (share := (gaps == side).mean()) > _TELLING:
            message = (
                f"in {part.id}, a true claim is {word} than a false one {share:.0%} of the time."
            )
            subject.warn("guessable", subject.place(part.id), message, command)
