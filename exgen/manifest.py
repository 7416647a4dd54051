"""Everything that was issued, frozen: all that grading needs, with no bank code."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from typing import Literal

from pydantic import TypeAdapter

from exgen.definition import Definition
from exgen.errors import ExgenError
from exgen.settings import Settings
from exgen.students import Student
from exgen.variant import Variant

FORMAT = 1
FILE_NAME = "manifest.json"


@dataclass
class IssuedProblem:
    id: str
    request: str  # the cases and givens asked for, to notice a change
    points: Decimal
    weights: dict[str, dict[str, int]]  # by exercise, then part; a dropped part has 0
    mistakes: dict[str, Decimal]  # credit
    pool: list[Variant]
    data: bool = False  # whether each variant comes with a data file

    def part_points(self, exercise: str) -> dict[str, Fraction]:
        weights = self.weights[exercise]
        each = Fraction(self.points) / sum(weights.values())
        return {part: each * weight for part, weight in weights.items()}


@dataclass(slots=True)
class IssuedSheet:
    kind: Literal["student", "copy", "version"]
    owner: Student  # a copy or a version has a stand-in id, such as copy-7 or version-B
    stem: str
    code: str
    current: bool  # false once the student has left the roster
    variants: list[Variant]

    @property
    def version(self) -> str:
        return self.owner.id[-1] if self.kind == "version" else ""


@dataclass
class Manifest:
    format: int
    seed_check: str
    settings: Settings
    students: list[Student]
    exercises: dict[str, Definition]
    problems: list[IssuedProblem]
    sheets: list[IssuedSheet]

    def labels(self) -> list[str]:
        """Every part label that some sheet may have."""
        return [
            label(number, position)
            for number, problem in enumerate(self.problems, start=1)
            for position in range(max(map(len, problem.weights.values())))
        ]

    def to_bytes(self) -> bytes:
        return _schema().dump_json(self, exclude_defaults=True) + b"\n"


def label(problem_number: int, position: int) -> str:
    return f"{problem_number}{ascii_lowercase[position]}"


@cache
def _schema() -> TypeAdapter[Manifest]:
    return TypeAdapter(Manifest)


def read_manifest(folder: Path) -> Manifest:
    path = folder / FILE_NAME
    if not path.is_file():
        raise ExgenError(f"{folder}: there is no {FILE_NAME} here. Name the folder of a build.")
    content = path.read_bytes()
    stated = re.match(rb'\s*\{\s*"format":\s*(\d+)', content)
    if stated and int(stated[1]) > FORMAT:
        raise ExgenError(f"{path}: it was written by a newer release of exgen. Upgrade exgen.")
    try:
        return _schema().validate_json(content)
    except (ValueError, TypeError, ArithmeticError):
        raise ExgenError(f"{path}: it is damaged. Restore it from a backup.") from None
