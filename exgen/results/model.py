"""A graded class."""

from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple

from exgen.manifest import Manifest
from exgen.students import Student
from exgen.variant import Variant
from graders import Mark

Status = Literal["graded", "review", "absent", "unfinished"]


@dataclass(slots=True)
class PartResult:
    label: str
    number: int  # of the problem, from 1
    position: int  # in the variant's keys
    variant: Variant
    response: str
    mark: Mark
    max_points: Fraction
    doubt: str = ""  # why a person should look
    awarded: Fraction | None = None  # the instructor's points, in place of the mark's
    comment: str = ""

    @property
    def points(self) -> Fraction:
        return self.mark.credit * self.max_points if self.awarded is None else self.awarded

    @property
    def awaits_review(self) -> bool:
        return bool(self.doubt and self.max_points) and self.awarded is None


@dataclass(slots=True)
class StudentResult:
    student: Student
    max_points: Fraction
    state: Literal["submitted", "absent", "unfinished"] = "submitted"
    parts: list[PartResult] = field(default_factory=list)
    doubt: str = ""  # about the whole submission, such as another student's sheet code
    awarded: Fraction | None = None  # the instructor's total, in place of the parts' sum
    comment: str = ""
    floor: Fraction | None = None  # an earlier total that is not to be lowered
    lms_points: Fraction | None = None  # the LMS's own mark, where it differs

    @property
    def earned(self) -> Fraction:
        return sum((part.points for part in self.parts), Fraction(0))

    @property
    def points(self) -> Fraction | None:
        """None for a student with nothing to mark: absent is not zero."""
        if self.awarded is not None:
            return self.awarded
        totals = [self.earned] if self.state == "submitted" else []
        return max(totals if self.floor is None else [*totals, self.floor], default=None)

    @property
    def in_doubt(self) -> bool:
        """Whether the total may be for the wrong sheet or person, and must not be passed on."""
        return bool(self.doubt) and self.awarded is None and not self.comment

    @property
    def status(self) -> Status:
        if self.in_doubt or (self.awarded is None and any(p.awaits_review for p in self.parts)):
            return "review"
        if self.state != "submitted" and self.points is None:
            return self.state
        return "graded"


class Unmatched(NamedTuple):
    """A row that could not be marked, because it is not clear whose it is."""

    place: str
    who: Student
    answers: str
    reason: str


class Change(NamedTuple):
    """A total that differs from the last time this folder was graded."""

    student: Student
    before: Fraction | None
    after: Fraction | None
    reasons: tuple[str, ...]


@dataclass
class Grades:
    manifest: Manifest
    students: list[StudentResult]
    unmatched: list[Unmatched]
    notes: list[str]
    folder: Path
    changes: list[Change] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
