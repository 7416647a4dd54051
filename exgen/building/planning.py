"""An assignment's problems, checked against their exercises."""

import pickle
import secrets
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from exgen.authoring.bank import Bank
from exgen.authoring.exercise import Exercise
from exgen.authoring.special_steps import Function
from exgen.authoring.working import offering_software
from exgen.building.assignment import Assignment, ProblemRequest
from exgen.building.scheme import case_weights, check_policy, issued_problem
from exgen.building.written import written_exercise
from exgen.errors import ExgenError, check_known, located
from exgen.generator.request import narrow
from exgen.generator.space import Space
from exgen.model.manifest import IssuedProblem
from exgen.model.sample import shipped_sample


class Source(NamedTuple):
    """One of the exercises from which a problem is drawn."""

    space: Space
    cases: dict[str, int]


class Plan(NamedTuple):
    problem: IssuedProblem  # with its pool still empty
    sources: dict[str, Source]
    number: int
    origin: tuple[Assignment, Path, str]  # the last is new in each build, as the files may be

    @property
    def calls_author(self) -> bool:
        """Whether dealing it runs a function of the author's."""
        definitions = (source.space.exercise.definition for source in self.sources.values())
        return any(isinstance(s.value, Function) for d in definitions for s in d.steps.values())

    def __reduce__(self) -> tuple[Any, ...]:
        """An exercise holds its author's code, so a spawned worker loads it again."""
        return _planned, (self.number, pickle.dumps(self.origin))


def _planned(number: int, origin: bytes) -> Plan:
    return _plans(origin)[number - 1]


@lru_cache(maxsize=1)
def _plans(origin: bytes) -> list[Plan]:
    assignment, folder, _ = pickle.loads(origin)
    return plan(assignment, folder)


def plan(assignment: Assignment, folder: Path) -> list[Plan]:
    """`folder` holds the assignment file, and is where its relative paths start."""
    bank = Bank(map(Path, assignment.banks), folder)
    origin = (assignment, folder.absolute(), secrets.token_hex())
    used: dict[str, Exercise] = {}
    occurrences: Counter[str] = Counter()
    plans: dict[str, Plan] = {}
    for number, request in enumerate(assignment.problem, start=1):
        with located(f"problem {number}"):
            exercises = [bank.find(name.strip()) for name in request.exercise]
            if not exercises:
                occurrences["written"] += not request.id
                exercises = [written_exercise(request, occurrences["written"])]
            for exercise in exercises:
                if used.setdefault(exercise.name, exercise).places != exercise.places:
                    raise ExgenError(f"two files define '{exercise.name}'. Rename one.")
            name = "+".join(exercise.name for exercise in exercises)
            occurrences[name] += 1
            problem_id = request.id or f"{name}#{occurrences[name]}"
            if problem_id in plans:
                raise ExgenError(f"an earlier problem has the id '{problem_id}' too.")
            definitions = [exercise.definition for exercise in exercises]
            problem = issued_problem(problem_id, request, definitions, assignment.policy)
            plans[problem_id] = Plan(problem, _sources(request, exercises), number, origin)
    check_policy(assignment.policy, (exercise.definition for exercise in used.values()))
    return list(plans.values())


def _sources(request: ProblemRequest, exercises: Sequence[Exercise]) -> dict[str, Source]:
    settable = {e: [*e.lists, *e.matrices, *e.grids] for e in exercises}
    check_known(
        "given", {name: None for names in settable.values() for name in names}, *request.set
    )
    check_known("case", {name: None for e in exercises for name in e.case_list}, *request.cases)
    cases = case_weights(request)
    if request.cases and not cases:
        raise ExgenError("every case has the weight 0. Give one a weight above 0.")
    sources = {}
    for exercise in exercises:
        shipped = shipped_sample(exercise.definition.samples, request.data)
        if request.data and not (exercise.definition.data or shipped):
            raise ExgenError(f"{exercise.name} has no data to give. Remove data = true.")
        as_set = offering_software(exercise) if request.data or shipped else exercise
        space = narrow(as_set, {n: v for n, v in request.set.items() if n in settable[exercise]})
        own_cases = {case: weight for case, weight in cases.items() if case in exercise.case_list}
        sources[exercise.name] = Source(space, own_cases)
    return sources
