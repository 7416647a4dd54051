"""What a grader decides, and how much each decision is worth."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from graders.typed import DecimalMark

NOTHING, FULL = Fraction(0), Fraction(1)


class Outcome(StrEnum):
    BLANK = "blank"
    UNREADABLE = "unreadable"
    CORRECT = "correct"
    MISTAKE = "mistake"
    CARRIED = "carried"
    IMPRECISE = "imprecise"
    PARTIAL = "partial"
    WRONG = "wrong"


class Mark(NamedTuple):
    outcome: Outcome
    credit: Fraction = NOTHING  # the share of the part's points
    value: Fraction | None = None  # the number read, or the chosen option's place in its key
    chosen: tuple[str, ...] = ()
    mistakes: tuple[str, ...] = ()
    carried_from: tuple[str, ...] = ()
    note: str = ""  # why the answer is unreadable, or why follow-through ended


@dataclass(frozen=True)
class Policy:
    carried: Fraction = FULL
    imprecise: Fraction = Fraction(1, 2)
    mistakes: Mapping[str, Fraction] = field(default_factory=dict)
    decimal_mark: DecimalMark | None = None

    def for_mistake(self, mistake: str) -> Fraction:
        return self.mistakes.get(mistake, NOTHING)


DEFAULT_POLICY = Policy()
