"""Answers that pay without any work, over the mix of cases that is drawn by default."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial
from typing import assert_never

import numpy as np

from exgen.errors import ExgenError
from exgen.exporters.document import Text
from exgen.exporters.markup.plain import to_plain
from exgen.formulas.batch import Batch, Floats
from exgen.model.definition import ChoicePart, NumberPart, TicksPart
from exgen.model.variant import Key, Variant
from exgen.tools.checking.gaming import best_shared
from exgen.tools.checking.marks import Cohort
from exgen.tools.checking.recipes import Recipe, Sum
from exgen.tools.checking.report import Guess
from exgen.tools.checking.slips import carried_slips
from exgen.tools.checking.subject import Subject

_NEARLY_ALWAYS = 0.9
_OFTEN_FOR_A_NUMBER = 0.4
_TELLING = 0.8  # of pairs of a true and a false claim, in which length gives the true one away
_CURE = "Widen the givens or balance them with ex.cases(); if meant, say obvious=True."


def check_guessing(subject: Subject, variants: Sequence[Variant], batch: Batch) -> None:
    cohort = Cohort(subject.exercise, variants, batch)
    if not cohort.everyone:
        return
    command = (*subject.command("show"), "--seed", "check", "--count", "10")
    subject.report.carried = carried_slips(cohort)
    _check_gaming(subject, cohort)
    weights = cohort.weights(cohort.everyone)
    for part in cohort.definition.parts:
        keys = cohort.keys(part.id)
        match part:
            case NumberPart():
                best, often = partial(_best_number, keys), _OFTEN_FOR_A_NUMBER
            case ChoicePart():
                # Half way from pure chance to certainty.
                best, often = partial(_best_option, keys), (1 + 1 / len(part.options)) / 2
            case TicksPart():
                _check_lengths(subject, part, variants, keys, command)
                continue
            case _:
                assert_never(part)
        subject.report.guesses[part.id] = best(weights)
        guess = best(weights * ~cohort.obvious[part.id])
        if guess.share > often:
            (subject.fault if guess.share >= _NEARLY_ALWAYS else subject.warn)(
                "guessable",
                subject.place(part.id),
                f"answering {guess.answer} to {part.id} is right in {guess.share:.0%} of "
                f"variants. {_CURE}",
                command,
            )


def _check_gaming(subject: Subject, cohort: Cohort) -> None:
    seen = cohort.weights(cohort.seen)
    guesses: Recipe = {
        p.id: Sum(Decimal(_best_number(cohort.keys(p.id), seen * ~cohort.obvious[p.id]).answer))
        for p in cohort.numbers
    }
    subject.report.gamed = best_shared(cohort, guesses)


def _best_number(keys: Sequence[Key], weights: Floats) -> Guess:
    """The key that most windows hold."""
    answers = sorted(dict.fromkeys(key.answer for key in keys), key=float)
    values = np.array(answers, dtype=float)
    spans = [(row, *span) for row, key in enumerate(keys) for span in _spans(key)]
    rows, low, high = map(np.array, zip(*spans, strict=True))
    changes = np.zeros(len(values) + 1)
    np.add.at(changes, values.searchsorted(low), weights[rows])
    np.add.at(changes, values.searchsorted(high, "right"), -weights[rows])
    return _likeliest(answers, changes.cumsum()[:-1])


def _best_option(keys: Sequence[Key], weights: Floats) -> Guess:
    answers = list(dict.fromkeys(key.answer for key in keys))
    right = np.array(answers)[:, None] == [key.answer for key in keys]
    return _likeliest(answers, (right * weights).sum(axis=1))


def _likeliest(answers: Sequence[str], shares: Floats) -> Guess:
    shares = shares.round(9)
    return Guess(answers[int(shares.argmax())], float(shares.max()))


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
