"""The key against what does not share its formulas: worked examples, and the oracle."""

import math
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from exgen.authoring.exercise import Example, Exercise
from exgen.authoring.source_lines import blamed, located_cause
from exgen.authoring.working import gathered, needs
from exgen.errors import ExgenError, unknown
from exgen.formulas.batch import Batch, decimal_places
from exgen.formulas.tree import named
from exgen.generator.dealing import numbers
from exgen.model.definition import ChoicePart, NumberPart, Part, TicksPart
from exgen.model.variant import Draw, Variant
from exgen.solver.flaws import find_flaws
from exgen.solver.keys import solve
from exgen.solver.windows import Windows, batch_of
from exgen.tools.checking.subject import Subject, among

_HALF_A_UNIT = 0.5 + 1e-6  # so that an oracle may round to the places asked
_SHARE_FOR_THE_ORACLE = 3  # one variant in so many, as an oracle is slow beside the solver
_FEWEST_FOR_THE_ORACLE = 300
_IMPOSSIBLE = "If no data can have these correlations, rule them out with ex.correlations()."


def check_key(subject: Subject, variants: Sequence[Variant], batch: Batch | None) -> None:
    exercise, report = subject.exercise, subject.report
    compared: set[str] = set()
    for example in exercise.examples:
        if subject.whole or any(numbers(v.givens) == numbers(example.givens) for v in variants):
            _check_example(subject, example)
            compared.update(_subjects(example.answers))
            report.examples += bool(example.answers)
    if exercise.oracle_function and batch:
        compared |= _check_oracle(subject, variants, batch)
    for part in exercise.definition.parts:
        if part.id not in compared:
            report.unverified.append(part.id)
        elif isinstance(part, TicksPart):
            # A claim that is always true, or always false, has no formula to get wrong.
            computed = (name for name, claim in part.claims.items() if claim.true.names())
            report.unverified += [name for name in computed if name not in compared]
    if report.unverified and variants:
        subject.warn(
            "unverified",
            exercise.place,
            f"nothing verifies the key of {', '.join(report.unverified)}, so a wrong formula "
            "would go unnoticed. Add an ex.example() from a trusted source, or an @ex.oracle.",
        )


def _check_example(subject: Subject, example: Example) -> None:
    exercise = subject.exercise
    batch = batch_of(exercise, [example.givens])
    command = subject.check_at(example.givens)
    required = needs(exercise)
    obstacles = [
        *(f"fails the requirement '{r.name}'" for r in required if not batch.holds(r.condition)[0]),
        *(
            f"has no key: {f.name}"
            for f in find_flaws(Windows(exercise, batch))
            if f.fatal & f.rows[0]
        ),
    ]
    if obstacles:
        shown = ("show", *command[1:])
        subject.fault("example", example.place, f"this example {obstacles[0]}.", shown)
        return
    options = {part.id: () for part in exercise.definition.parts}
    (variant,) = solve(exercise, [Draw("", example.givens, "", dict(options))])
    for part, key in zip(exercise.definition.parts, variant.keys, strict=True):
        stated = example.answers.get(part.id)
        if stated is None:
            continue
        try:
            if isinstance(part, NumberPart):
                agrees = _as_printed(part, batch, key.windows, str(stated))
                differences = [] if agrees else [(part.id, key.answer, str(stated))]
            else:
                differences = list(_differences(part, batch, 0, key.answer, stated))
        except ExgenError as error:
            subject.fault("example", example.place, str(error), command)
            continue
        for name, ours, theirs in differences:
            message = f"{name} is {ours}, but the example at {example.place} says {theirs}."
            subject.fault("wrong key", subject.place(name), message, command)


def _as_printed(
    part: NumberPart, batch: Batch, windows: Sequence[tuple[str, str]], stated: str
) -> bool:
    """Whether it would get full marks, or is the key at the places that the source prints."""
    rounded, _ = batch.rounded(batch.steps[part.id], min(decimal_places(stated), 8))
    spans = [*windows, (rounded.texts()[0],) * 2]
    return any(Decimal(low) <= Decimal(stated) <= Decimal(high) for low, high in spans)


def _check_oracle(subject: Subject, variants: Sequence[Variant], batch: Batch) -> set[str]:
    """Returns the parts and claims that the oracle answered."""
    exercise, place = subject.exercise, subject.place("the oracle")
    positions = {part.id: at for at, part in enumerate(exercise.definition.parts)}
    answered: set[str] = set()
    wrong: dict[str, list[tuple[int, str, str]]] = {}
    failed: list[tuple[int, Exception]] = []
    rows = _for_the_oracle(exercise, variants, batch)
    for row in rows:
        variant = variants[row]
        try:
            answers = _ask(exercise, variant.givens)
            for name, stated in answers.items():
                if name not in positions:
                    raise ExgenError(unknown("part", str(name), positions))
                at = positions[name]
                part, answer = exercise.definition.parts[at], variant.keys[at].answer
                for what, ours, theirs in _differences(part, batch, row, answer, stated):
                    wrong.setdefault(what, []).append((row, ours, theirs))
        except Exception as error:
            failed.append((row, error))
        else:
            answered.update(_subjects(answers))
            subject.report.oracle_variants += bool(answers)

    def often(found: Sequence[tuple[Any, ...]]) -> str:
        return among(np.arange(len(rows)) < len(found), "variants")

    for row, failure in failed[:1]:
        hint = f" {_IMPOSSIBLE}" if subject.mentions_correlations else ""
        where, cause = located_cause(blamed(failure, place))
        message = f"the oracle fails {often(failed)}: {cause.rstrip('.')}.{hint}"
        subject.fault("oracle", where, message, subject.check_at(variants[row].givens))
    for name, found in wrong.items():
        row, ours, theirs = found[0]
        subject.fault(
            "wrong key",
            subject.place(name),
            f"{name} differs from the oracle {often(found)}. "
            f"It is {ours} where the oracle at {place} says {theirs}.",
            subject.check_at(variants[row].givens),
        )
    return answered


def _for_the_oracle(exercise: Exercise, variants: Sequence[Variant], batch: Batch) -> list[int]:
    """A sample, each course that the working takes, and the extremes of each given and step."""
    rows = set(range(0, len(variants), _SHARE_FOR_THE_ORACLE))
    rows.update(range(min(len(variants), _FEWEST_FOR_THE_ORACLE)))
    courses = ((variant.case, variant.branches) for variant in variants)
    rows.update({course: row for row, course in enumerate(courses)}.values())
    for name in (*exercise.grids, *batch.steps):
        values = batch.values(named(name))
        rows.update((int(values.argmin()), int(values.argmax()), int(np.abs(values).argmin())))
    return sorted(rows)


def _subjects(answers: Mapping[str, Any]) -> Iterator[str]:
    """The parts and claims about which the answers say something."""
    for part, stated in answers.items():
        if not isinstance(stated, Mapping):
            yield part
        elif stated:
            yield from (part, *stated)


def _ask(exercise: Exercise, givens: Mapping[str, str]) -> Mapping[str, Any]:
    assert exercise.oracle_function is not None
    values: dict[str, Any] = {}
    for name, text in givens.items():
        value = float(text)
        values[name] = int(value) if value.is_integer() else value
    with np.errstate(all="ignore"):
        answers = exercise.oracle_function(**gathered(exercise, values))
    if not isinstance(answers, Mapping):
        raise ExgenError('it must return answers by part, such as {"t": 2.31}')
    return answers


def _differences(
    part: Part, batch: Batch, row: int, answer: str, stated: Any
) -> Iterator[tuple[str, str, str]]:
    """Each part or claim on which the key differs, with the key's answer and the other."""
    if isinstance(part, NumberPart):
        if not isinstance(stated, Real | Decimal) or not math.isfinite(stated):
            raise ExgenError(f"{part.id} must be a number, not {stated}")
        value = batch.values(batch.steps[part.id])[row]
        if abs(value - float(stated)) * 10**part.places > _HALF_A_UNIT:
            yield part.id, f"{value:.{part.places + 2}f}", f"{float(stated):.{part.places + 2}f}"
    elif isinstance(part, ChoicePart):
        if str(stated) not in part.options:
            raise ExgenError(unknown(f"option of {part.id}", str(stated), part.options))
        if stated != answer:
            yield part.id, answer, stated
    else:
        yield from _claim_differences(part, batch, row, stated)


def _claim_differences(
    part: TicksPart, batch: Batch, row: int, stated: Any
) -> Iterator[tuple[str, str, str]]:
    if not isinstance(stated, Mapping):
        raise ExgenError(f"{part.id} must map claims to True or False")
    for name, true in stated.items():
        if name not in part.claims:
            raise ExgenError(unknown("claim", str(name), part.claims))
        claim = part.claims[name]
        ours = batch.values(claim.true)[row] == 1
        if ours != bool(true) and batch.values(claim.when)[row] == 1:
            yield name, str(ours).lower(), str(bool(true)).lower()
