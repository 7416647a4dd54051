"""Where an exercise contradicts itself, or asks what cannot be."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations

import numpy as np

from exgen.authoring.requirement import positive_definite
from exgen.errors import ExgenError
from exgen.formulas.batch import Batch, Column
from exgen.formulas.intervals import agree
from exgen.formulas.tree import named
from exgen.generator.correlated_data import data_csv, row_count
from exgen.model.definition import DATA_FILE, TABLE, Departure, NumberPart
from exgen.model.variant import Variant
from exgen.tools.checking.kinds import kind_of
from exgen.tools.checking.subject import Subject, among, first, nearby

# r_1, r_{12}, \rho_{xy}, r'_{1,z}: with one subscript, the correlation is with the response.
_CORRELATION = re.compile(r"(?:r|\\rho)('*)_\{?(\w),? ?(\w)?\}?")
_MOST_VARIABLES = 7
_OFTEN = 1 / 3  # of some case


def check_routes(subject: Subject, variants: Sequence[Variant], batch: Batch) -> None:
    """The solver ignores a route where it goes astray, so one that seldom does is no fault."""
    cases = np.array([variant.case for variant in variants])
    for step, formula, when, place in subject.exercise.route_list:
        ours, theirs = batch.values(batch.steps[step]), batch.values(formula)
        applies = batch.holds(when)
        if (astray := applies & ~agree(ours, theirs)).any():
            row, seen = astray.argmax(), set(cases[astray])
            mostly = any(astray[applies & (cases == case)].mean() > _OFTEN for case in seen)
            (subject.fault if mostly else subject.warn)(
                "route",
                place,
                f"this route does not lead to {step} {among(astray, 'variants', applies)}: "
                f"it gives {theirs[row]:.8g} for {ours[row]:.8g}. Correct it, or say with when= "
                "where it holds. For a method with another result, use ex.method().",
                subject.check_at(first(batch, astray)),
            )


def check_bounds(subject: Subject, variants: Sequence[Variant], batch: Batch) -> None:
    for at, part in enumerate(subject.exercise.definition.parts):
        if not isinstance(part, NumberPart):
            continue
        answers = np.array([Decimal(variant.keys[at].answer) for variant in variants])
        for word, bound, side in (("below least", part.least, -1), ("above most", part.most, 1)):
            if bound is not None and (outside := (answers - bound) * side > 0).any():
                subject.fault(
                    "impossible",
                    subject.place(part.id),
                    f"{part.id} is {word}={bound} {among(outside, 'variants')}, for example "
                    f"{answers[outside][0]}. Correct it, or rule out givens that cannot occur.",
                    subject.check_at(first(batch, outside)),
                )


def check_correlations(subject: Subject, batch: Batch) -> None:
    """Correlations that nothing guards. Their symbols may tell which variables they join."""
    exercise = subject.exercise
    if not subject.mentions_correlations:
        return
    symbols = exercise.definition.symbols
    givens = {
        name: named(name)
        for name, column in batch.givens.items()
        if np.abs(column.floats()).max() <= 1 and re.match(r"(r|\\rho|c)(?![a-z])", symbols[name])
    }
    pairs = {}
    for name, given in givens.items():
        if match := _CORRELATION.fullmatch(symbols[name]):
            pairs[frozenset((match[2], match[3] or "y" + match[1]))] = given
    variables = sorted({variable for pair in pairs for variable in pair})[:_MOST_VARIABLES]
    sizes = range(3, len(variables) + 1)
    for group in (group for size in sizes for group in combinations(variables, size)):
        if all(frozenset(pair) in pairs for pair in combinations(group, 2)):
            below = [[pairs[frozenset((a, b))] for b in group[:i]] for i, a in enumerate(group)]
            if (impossible := ~batch.holds(positive_definite(below, 1))).any():
                names = [cell.value for row in below for cell in row]
                rows = ", ".join(f"[{', '.join(c.value for c in row)}]" for row in below[1:])
                subject.fault(
                    "impossible",
                    subject.place(names[-1]),
                    f"no data can have the correlations {', '.join(names)} "
                    f"{among(impossible, 'variants')}. Add ex.correlations({rows}).",
                    subject.check_at(first(batch, impossible)),
                )
                return
    if len(givens) >= 3 and not exercise.correlated:
        subject.warn(
            "unguarded",
            subject.place(next(iter(givens))),
            f"{', '.join(givens)} look like correlations, and nothing makes sure that data can "
            "have them. If they are, pass them to ex.correlations().",
        )


def check_data(subject: Subject, variants: Sequence[Variant]) -> None:
    definition = subject.exercise.definition
    for variant in variants if definition.data else ():
        try:
            (data_csv if variant is variants[0] else row_count)(definition, variant)
        except ExgenError as error:
            command = subject.check_at(variant.givens)
            subject.fault("data", subject.place(DATA_FILE), str(error), command)
            return


def check_unused(subject: Subject, variants: Sequence[Variant], batch: Batch) -> None:
    """Mistakes, methods and claims that no variant has."""
    definition = subject.exercise.definition
    keys = [key for variant in variants for key in variant.keys]
    landed = {landing.id for key in keys for landing in (*key.mistakes, *key.methods)}
    for departure in (*definition.mistakes, *definition.methods):
        if departure.id not in landed and departure.id != TABLE:
            _explain_unused(subject, departure, batch)
    if TABLE in subject.exercise.places and not definition.accepts_tables:
        message = (
            "no step can be read from a table. Tables serve for normal_cdf() and the quantiles, "
            "not for other areas or ex.call(). Use those, or remove ex.accept_tables()."
        )
        subject.warn("unused", subject.place(TABLE), message)
    shown = {option for key in keys for option in key.options}
    for part in definition.parts:
        for name, claim in kind_of(part).claims.items():
            if name not in shown and not batch.holds(claim.when).any():
                message = f"the claim {name} is never shown, as its when= never holds."
                subject.warn("unused", subject.place(name), message)


def _explain_unused(subject: Subject, departure: Departure, batch: Batch) -> None:
    """It may be meant for givens of other signs, which an assignment can set."""
    definition = subject.exercise.definition
    rows = np.arange(batch.size)
    signed = {
        name: Column(column.units * (1 - 2 * (rows >> at % 8 & 1)), column.places)
        for at, (name, column) in enumerate(batch.givens.items())
    }
    right = Batch(batch.steps, signed)
    wrong = right.replacing(departure.replacements)
    applies = right.holds(departure.when)
    for name in (step for part in definition.parts for step in kind_of(part).steps):
        differs = ~agree(right.values(name), wrong.values(name))
        if (applies & differs & right.defined(name) & wrong.defined(name)).any():
            return
    place = subject.place(departure)
    if not applies.any():
        subject.warn("unused", place, f"{departure.id} never applies, as its when= never holds.")
    elif not any(fault.place == nearby(place) for fault in subject.report.faults):
        message = f"{departure.id} never gives another answer than the key. Correct its formula."
        command = (*subject.command("show"), "--seed", "check")
        subject.fault("collision", place, message, command)
