"""The key against what does not share its formulas: worked examples, and the oracle."""

from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np

from exgen.authoring.exercise import Example, Exercise
from exgen.authoring.source_lines import blamed
from exgen.authoring.working import gathered, needs
from exgen.errors import ExgenError, check_known
from exgen.formulas.batch import Batch
from exgen.formulas.tree import named
from exgen.generator.dealing import numbers
from exgen.model.variant import Draw, Variant
from exgen.samples.written import cells
from exgen.solver.flaws import find_flaws
from exgen.solver.keys import solve
from exgen.solver.windows import Windows, batch_of
from exgen.tools.checking.kinds import kind_of
from exgen.tools.checking.subject import Subject, among

_SHARE_FOR_THE_ORACLE = 3  # one variant in so many, as an oracle is slow beside the solver
_FEWEST_FOR_THE_ORACLE = 300
# What an oracle may import although exgen does not install it, with its name for pip.
_OPTIONAL = {"sklearn": "scikit-learn", "statsmodels": "statsmodels", "pandas": "pandas"}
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
    # With no givens, a key is a stated fact and not a formula.
    for part in exercise.definition.worked_parts if exercise.grids else ():
        if part.id not in compared:
            report.unverified.append(part.id)
        else:
            # A claim that is always true, or always false, has no formula to get wrong.
            computed = (name for name, c in kind_of(part).claims.items() if c.true.names())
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
            differences = list(kind_of(part).against_example(batch, key, stated))
        except ExgenError as error:
            subject.fault("example", example.place, str(error), command)
            continue
        for name, ours, theirs in differences:
            message = f"{name} is {ours}, but the example at {example.place} says {theirs}."
            subject.fault("wrong key", subject.place(name), message, command)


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
            answers = _ask(exercise, variant)
            for name, stated in answers.items():
                check_known("part", positions, name)
                at = positions[name]
                kind = kind_of(exercise.definition.parts[at])
                for what, ours, theirs in kind.against_oracle(batch, row, variant.keys[at], stated):
                    wrong.setdefault(what, []).append((row, ours, theirs))
        except Exception as error:
            if library := _missing_library(error):
                message = (
                    f"the oracle was skipped, as it needs {library}. Only `exgen check` uses an "
                    f"oracle, so builds and marks are not affected. Run: pip install {library}"
                )
                subject.warn("oracle skipped", place, message)
                break
            failed.append((row, error))
        else:
            answered.update(_subjects(answers))
            subject.report.oracle_variants += bool(answers)

    def often(found: Sequence[tuple[Any, ...]]) -> str:
        return among(np.arange(len(rows)) < len(found), "variants")

    for row, failure in failed[:1]:
        hint = f" {_IMPOSSIBLE}" if subject.mentions_correlations else ""
        fault = blamed(failure, place)
        message = f"the oracle fails {often(failed)}: {fault.cause.rstrip('.')}.{hint}"
        subject.fault("oracle", fault.place, message, subject.check_at(variants[row].givens))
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


def _missing_library(error: Exception) -> str | None:
    module = error.name if isinstance(error, ModuleNotFoundError) else None
    library = (module or "").partition(".")[0]
    return _OPTIONAL[library] if library in _OPTIONAL and not find_spec(library) else None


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


def _ask(exercise: Exercise, variant: Variant) -> Mapping[str, Any]:
    assert exercise.oracle_function is not None
    values: dict[str, Any] = {}
    for name, text in variant.givens.items():
        value = float(text)
        values[name] = int(value) if value.is_integer() else value
    for name, model in exercise.definition.samples.items():
        del values[model.seed]
        values[name] = {
            heading: np.array(texts, dtype=str if model.columns[heading].labels else float)
            for heading, texts in cells(exercise.definition, variant, model).items()
        }
    with np.errstate(all="ignore"):
        answers = exercise.oracle_function(**gathered(exercise, values))
    if not isinstance(answers, Mapping):
        raise ExgenError('it must return answers by part, such as {"t": 2.31}')
    return answers
