"""An assignment's problems, checked against their exercises."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from exgen.authoring.bank import Bank
from exgen.authoring.exercise import Exercise
from exgen.building.assignment import Assignment, ProblemRequest
from exgen.errors import ExgenError, located, unknown
from exgen.generator.request import narrow, whole_weights
from exgen.generator.space import Space
from exgen.model.manifest import IssuedProblem


class Source(NamedTuple):
    """One of the exercises from which a problem is drawn."""

    space: Space
    cases: dict[str, int]


class Plan(NamedTuple):
    problem: IssuedProblem  # with its pool still empty
    sources: dict[str, Source]


def plan(assignment: Assignment, folder: Path) -> list[Plan]:
    """`folder` holds the assignment file, and is where its relative paths start."""
    bank = Bank(map(Path, assignment.banks), folder)
    used: dict[str, Exercise] = {}
    occurrences: Counter[str] = Counter()
    plans: dict[str, Plan] = {}
    for number, request in enumerate(assignment.problem, start=1):
        with located(f"problem {number}"):
            exercises = [bank.find(name.strip()) for name in request.exercise]
            for exercise in exercises:
                if used.setdefault(exercise.name, exercise).places != exercise.places:
                    raise ExgenError(f"two files define '{exercise.name}'. Rename one.")
            name = "+".join(exercise.name for exercise in exercises)
            occurrences[name] += 1
            problem_id = request.id or f"{name}#{occurrences[name]}"
            if problem_id in plans:
                raise ExgenError(f"an earlier problem has the id '{problem_id}' too.")
            plans[problem_id] = _plan(problem_id, request, exercises, assignment)
    with located("[policy]"):
        _check_names("mistake", assignment.policy.mistakes, _mistakes(used.values()))
    return list(plans.values())


def _plan(
    problem_id: str, request: ProblemRequest, exercises: Sequence[Exercise], assignment: Assignment
) -> Plan:
    _check_names("given", request.set, (name for e in exercises for name in (*e.lists, *e.grids)))
    _check_names("case", request.cases, (name for e in exercises for name in e.case_list))
    _check_names("mistake", request.mistakes, _mistakes(exercises))
    parts = (part.id for exercise in exercises for part in exercise.definition.parts)
    _check_names("part", [*request.weights, *request.drop], parts)
    cases = {case: weight for case, weight in whole_weights(request.cases).items() if weight}
    if request.cases and not cases:
        raise ExgenError("every case has the weight 0. Give one a weight above 0.")

    sources, weights, totals = {}, {}, []
    for exercise in exercises:
        if request.data and exercise.definition.data is None:
            raise ExgenError(f"{exercise.name} has no data to give. Remove data = true.")
        givens = {*exercise.grids, *exercise.lists}
        space = narrow(exercise, {n: v for n, v in request.set.items() if n in givens})
        own_cases = {case: weight for case, weight in cases.items() if case in exercise.case_list}
        sources[exercise.name] = Source(space, own_cases)
        shares = {p.id: request.weights.get(p.id, Decimal(1)) for p in exercise.definition.parts}
        kept = shares | {part: Decimal(0) for part in request.drop if part in shares}
        if not any(kept.values()):
            raise ExgenError("no part is left with a weight above 0.")
        weights[exercise.name] = whole_weights(kept)
        totals.append(sum(shares.values(), Decimal(0)))
    asked = json.dumps({"cases": cases, "set": request.set}, default=str, sort_keys=True)
    credit = assignment.policy.mistakes | request.mistakes
    points = request.points or max(totals)
    return Plan(
        IssuedProblem(problem_id, asked, points, weights, credit, [], request.data), sources
    )


def _mistakes(exercises: Iterable[Exercise]) -> Iterator[str]:
    return (mistake.id for exercise in exercises for mistake in exercise.definition.mistakes)


def _check_names(kind: str, names: Iterable[str], known: Iterable[str]) -> None:
    allowed = dict.fromkeys(known)
    for name in names:
        if name not in allowed:
            raise ExgenError(unknown(kind, name, allowed))
