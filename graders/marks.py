"""What a grader decides, and how much each decision is worth."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from fractions import Fraction
from typing import NamedTuple

from graders.typed import DecimalMark

NOTHING, FULL = Fraction(0), Fraction(1)
NO_ANSWER = re.compile(r"[\s\-–—−]*")


class Outcome(StrEnum):
    BLANK = "blank"
    UNREADABLE = "unreadable"
    CORRECT = "correct"
    MISTAKE = "mistake"
    CARRIED = "carried"
    IMPRECISE = "imprecise"
    PARTIAL = "partial"
    WRONG = "wrong"
    REFERRED = "referred"  # words that only a person can mark


class Reason(IntEnum):
    """What came of a second look at an answer that is not the key. The highest stands."""

    NONE = 0
    MISSED = 1  # the student's earlier answers lead elsewhere
    UNUSABLE = 2
    UNDEFINED = 3
    UNFOUNDED = 4
    CONVENIENT = 5
    LONE_ZERO = 6
    COMMON = 7
    ROUNDED = 8
    SHORT = 9  # it follows from their earlier answers, to fewer places
    REPEATED = 10
    CARRIED = 11

    def note(self, undefined: str = "") -> str:
        """For the student and the instructor alike. `undefined` is what a formula met."""
        return _NOTES.get(self, "").format(undefined)


_NOTES = {
    Reason.UNUSABLE: "an earlier answer near 0, or an impossible one, is not carried forward",
    Reason.UNDEFINED: "the earlier answer leads to {}, so it cannot be carried forward",
    Reason.UNFOUNDED: "this follows from the earlier answers, but a conclusion is carried forward "
    "only from numbers that are right, carried, or a recognised mistake or slip",
    Reason.CONVENIENT: "this follows from an earlier wrong answer, but that value takes the work "
    "out of this part, as 0, 1 or a copied given would, so it is not carried forward",
    Reason.LONE_ZERO: "a 0 is carried forward from a wrong choice only beside a number other than "
    "0 that is right for that choice",
    Reason.COMMON: "this follows from an earlier wrong answer, but that is no recognised mistake "
    "or slip, and the same numbers would fit over 10% of variants, so it is not carried forward",
    Reason.ROUNDED: "this is rounded too far to show whether the work is right",
    Reason.REPEATED: "this repeats the slip of an earlier part, and a slip costs only once",
}


class Mark(NamedTuple):
    outcome: Outcome
    credit: Fraction = NOTHING  # the share of the part's points
    value: Fraction | None = None  # the number read, or the chosen option's place in its key
    chosen: tuple[str, ...] = ()
    mistakes: tuple[str, ...] = ()
    note: str = ""  # why the answer is unreadable, or the reason in words
    reason: Reason = Reason.NONE
    # Where the student's earlier answers lead, by which of the part's routes, and from what values.
    expected: Fraction | None = None
    way: int | None = None
    own: tuple[tuple[str, Fraction], ...] = ()


@dataclass(frozen=True)
class Policy:
    carried: Fraction = FULL
    imprecise: Fraction = Fraction(1, 2)
    mistakes: Mapping[str, Fraction] = field(default_factory=dict)
    decimal_mark: DecimalMark | None = None

    def for_mistake(self, mistake: str) -> Fraction:
        return self.mistakes.get(mistake, NOTHING)


DEFAULT_POLICY = Policy()
