"""The conditions that an exercise puts on its variants."""

from dataclasses import dataclass
from functools import reduce
from typing import Literal

from exgen.formulas.tree import Formula, as_formula


@dataclass(frozen=True, eq=False)
class Requirement:
    name: str
    condition: Formula
    # A need is never waived, a margin only for fixed givens, and a wish also where it must be.
    kind: Literal["need", "margin", "wish"]


@dataclass(frozen=True, eq=False)
class Case:
    condition: Formula
    on_request: bool


def positive_definite(below: list[list[Formula]], diagonal: float) -> Formula:
    """Every pivot of Gaussian elimination is positive."""
    rows = [[*row, as_formula(diagonal)] for row in below]
    pivots = []
    while rows:
        (pivot,), *rest = rows
        pivots.append(pivot > 0)
        rows = [
            [cell - row[0] * rest[j][0] / pivot for j, cell in enumerate(row[1:])] for row in rest
        ]
    return reduce(Formula.__and__, pivots)
