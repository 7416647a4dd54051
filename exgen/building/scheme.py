"""What an assignment makes each problem worth. It needs definitions, and no exercise's code."""

import json
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from exgen.building.assignment import ProblemRequest
from exgen.errors import ExgenError, check_known, located
from exgen.model.definition import Definition
from exgen.model.manifest import IssuedProblem
from exgen.model.settings import PolicySettings


def issued_problem(
    problem_id: str,
    request: ProblemRequest,
    definitions: Sequence[Definition],
    policy: PolicySettings,
) -> IssuedProblem:
    """The problem, with its pool still empty."""
    check_known("mistake", _mistakes(definitions), *request.mistakes)
    parts = {part.id: None for definition in definitions for part in definition.parts}
    check_known("part", parts, *request.weights, *request.drop)
    weights, totals = {}, []
    for definition in definitions:
        shares = {part.id: request.weights.get(part.id, Decimal(1)) for part in definition.parts}
        kept = shares | {part: Decimal(0) for part in request.drop if part in shares}
        if not any(kept.values()):
            raise ExgenError("no part is left with a weight above 0.")
        weights[definition.name] = _whole_weights(kept)
        totals.append(sum(shares.values(), Decimal(0)))
    asked = {"cases": case_weights(request), "set": request.set}
    return IssuedProblem(
        id=problem_id,
        request=json.dumps(asked, default=str, sort_keys=True),
        points=request.points or max(totals),
        weights=weights,
        mistakes=policy.mistakes | request.mistakes,
        pool=[],
        data=request.data,
        named=request.names,
        title=" ".join(request.title.split()),
    )


def case_weights(request: ProblemRequest) -> dict[str, int]:
    return {case: weight for case, weight in _whole_weights(request.cases).items() if weight}


def check_policy(policy: PolicySettings, definitions: Iterable[Definition]) -> None:
    with located("[policy]"):
        check_known("mistake", _mistakes(definitions), *policy.mistakes)


def _whole_weights(weights: Mapping[str, Decimal]) -> dict[str, int]:
    """The smallest whole numbers in the same proportion."""
    scale = math.lcm(*(Fraction(weight).denominator for weight in weights.values()))
    whole = {name: int(Fraction(weight) * scale) for name, weight in weights.items()}
    common = math.gcd(*whole.values()) or 1
    return {name: weight // common for name, weight in whole.items()}


def _mistakes(definitions: Iterable[Definition]) -> Collection[str]:
    return {mistake.id: None for definition in definitions for mistake in definition.mistakes}
