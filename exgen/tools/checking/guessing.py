"""Answers that pay without any work, over the mix of cases that is drawn by default."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

import numpy as np

from exgen.errors import ExgenError
from exgen.exporters.compose import as_told
from exgen.exporters.markup.plain import to_plain
from exgen.formulas.batch import Batch
from exgen.model.definition import NONE_OF_THESE, Claim, TicksPart
from exgen.model.variant import Key, Variant
from exgen.tools.checking.cohort import Cohort
from exgen.tools.checking.gaming import MOST_GAMED, best_shared
from exgen.tools.checking.kinds import NumberKind, kind_of
from exgen.tools.checking.recipes import Recipe, Sum
from exgen.tools.checking.slips import carried_slips
from exgen.tools.checking.subject import Subject

_NEARLY_ALWAYS = 0.9
_TELLING = 0.8  # of pairs of a true and a false claim, in which length gives the true one away
_CURE = "Widen the givens or balance them with ex.cases(); if meant, say obvious=True."


def check_guessing(subject: Subject, variants: Sequence[Variant], batch: Batch) -> None:
    cohort = Cohort(subject.exercise, variants, batch)
    if not cohort.everyone:
        return
    command = (*subject.command("show"), "--seed", "check", "--count", "10")
    subject.report.carried = carried_slips(cohort)
    blamed = _check_gaming(subject, cohort)
    weights = cohort.weights(cohort.everyone)
    for part in cohort.definition.parts:
        kind, keys = kind_of(part), cohort.keys(part.id)
        if isinstance(part, TicksPart) and part.true in ((0, 0), (part.count, part.count)):
            message = f"every list of {part.id} has the same answer. Give its true= a range."
            subject.warn("guessable", subject.place(part.id), message, command)
        if kind.claims:
            _check_lengths(subject, part.id, kind.claims, variants, keys, command)
        if (best := kind.best_guess(keys, weights)) is None:
            continue
        subject.report.guesses[part.id] = best
        guess = kind.best_guess(keys, weights * ~cohort.obvious[part.id])
        if guess and kind.is_often(guess) and part.id != blamed:
            (subject.fault if guess.share >= _NEARLY_ALWAYS else subject.warn)(
                "guessable",
                subject.place(part.id),
                f"answering {guess.answer} to {part.id} is right in {guess.share:.0%} of "
                f"variants. {_CURE}",
                command,
            )


def _check_gaming(subject: Subject, cohort: Cohort) -> str:
    """Returns the part that it blames, if any."""
    seen = cohort.weights(cohort.seen)
    guesses: Recipe = {}
    for part in cohort.numbers:
        guess = NumberKind(part).best_guess(cohort.keys(part.id), seen * ~cohort.obvious[part.id])
        guesses[part.id] = Sum(Decimal(guess.answer))
    gamed = subject.report.gamed = best_shared(cohort, guesses)
    if gamed is None or gamed.share <= MOST_GAMED:
        return ""
    worst = max(gamed.parts, key=gamed.parts.__getitem__)
    answers = ", ".join(f"{answer} to {part}" for part, answer in gamed.answers.items())
    message = (
        f"answering {answers} earns a class {gamed.share:.0%} of the number marks with no real "
        f"work, most of all in {worst}. The limit is {MOST_GAMED:.0%}. {_CURE}"
    )
    subject.fault("guessable", subject.place(worst), message)
    return worst


def _check_lengths(
    subject: Subject,
    part: str,
    claims: Mapping[str, Claim],
    variants: Sequence[Variant],
    keys: Sequence[Key],
    command: tuple[str, ...],
) -> None:
    definition, sample = subject.exercise.definition, variants[0]
    try:
        lengths = {
            name: len(to_plain(as_told(definition, sample, claim.text)))
            for name, claim in claims.items()
        }
    except ExgenError:
        return  # The check of the texts reports it.
    gaps = np.sign(
        [
            lengths[true] - lengths[false]
            for key in keys
            for true in key.answer.split()
            for false in set(key.options) - set(key.answer.split())
            if NONE_OF_THESE not in (true, false)
        ]
    )
    if not gaps.size:
        return
    for word, side in (("longer", 1), ("shorter", -1)):
        if (share := (gaps == side).mean()) > _TELLING:
            message = f"in {part}, a true claim is {word} than a false one {share:.0%} of the time."
            subject.warn("guessable", subject.place(part), message, command)
