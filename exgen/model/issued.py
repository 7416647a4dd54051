"""A manifest's problems and sheets. They are apart from it, so that `show` loads no pydantic."""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from string import ascii_lowercase
from typing import Literal

from exgen.model.peers import Peers
from exgen.model.students import Student
from exgen.model.variant import Variant

SheetKind = Literal["student", "copy", "version"]


@dataclass
class IssuedProblem:
    id: str
    request: str  # the cases and givens asked for, to notice a change
    points: Decimal
    weights: dict[str, dict[str, int]]  # by exercise, then part; a dropped part has 0
    mistakes: dict[str, Decimal]  # credit
    pool: list[Variant]
    data: bool = False  # whether each variant comes with a data file
    named: list[str] = field(default_factory=list)  # its exercises, or the names of their files
    peers: dict[str, Peers] = field(default_factory=dict)  # by exercise
    title: str = ""  # in place of its exercise's

    def part_points(self, exercise: str) -> dict[str, Fraction]:
        weights = self.weights[exercise]
        each = Fraction(self.points) / sum(weights.values())
        return {part: each * weight for part, weight in weights.items()}


@dataclass(slots=True)
class IssuedSheet:
    kind: SheetKind
    owner: Student  # a copy or a version has a stand-in id, such as copy-7 or version-B
    stem: str
    code: str
    current: bool  # false once the student has left the roster
    variants: list[Variant]

    @property
    def version(self) -> str:
        return self.owner.id[-1] if self.kind == "version" else ""


def label(problem_number: int, position: int) -> str:
    return f"{problem_number}{ascii_lowercase[position]}"
