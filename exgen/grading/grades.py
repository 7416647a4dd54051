"""A graded class."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import lcm
from pathlib import Path
from typing import Literal, NamedTuple, final

from exgen.grading.doubts import Doubts, worded
from exgen.grading.scanned import Scanned
from exgen.model.manifest import Manifest
from exgen.model.students import Student
from exgen.model.variant import Key, Variant
from graders import Mark

Status = Literal["graded", "review", "absent", "unfinished"]
_LARGEST = 10**300


@dataclass(slots=True)
class PartResult:
    label: str
    number: int  # of the problem, from 1
    position: int  # in the variant's keys
    variant: Variant
    response: str
    mark: Mark
    max_points: Fraction
    doubts: Doubts = ()
    awarded: Fraction | None = None  # the instructor's points, in place of the mark's
    comment: str = ""
    accepted: bool = False  # the instructor has looked, and lets the mark stand
    reading: str = ""  # what the instructor takes the response to be; the mark is for this
    scan: Scanned | None = None  # if the response is a machine's reading of it
    # Every report asks for these two, so they are worked out once.
    awaits_review: bool = field(init=False, compare=False)
    points: Fraction = field(init=False, compare=False)

    def __post_init__(self) -> None:
        undecided = self.awarded is None and not self.accepted
        self.awaits_review = bool(self.doubts and self.max_points) and undecided
        if self.awarded is not None:
            self.points = self.awarded
        elif self.scan and self.awaits_review:
            self.points = Fraction(0)
        else:
            # Nearly all credit is whole, and multiplying or comparing fractions is slow.
            top, bottom = (credit := self.mark.credit).as_integer_ratio()
            self.points = (
                self.max_points if top == bottom else credit * self.max_points if top else credit
            )

    @property
    def key(self) -> Key:
        return self.variant.keys[self.position]

    @property
    def doubt(self) -> str:
        return worded(self.doubts)

    @property
    def as_float(self) -> float:
        """The number read. 0 if there is none or it is too large, as 0 is evidence of nothing."""
        top, bottom = (self.mark.value or 0).as_integer_ratio()  # fractions are slow to compare
        return top / bottom if abs(top) < _LARGEST * bottom else 0.0


class Lateness(NamedTuple):
    days: int = 0  # begun
    share: Fraction = Fraction(0)  # of the maximum, which it costs
    when: str = ""  # as the LMS or the form wrote it
    closed: bool = False  # late work was no longer taken
    doubts: Doubts = ()
    source: str = ""  # the file that gave the time, if that is not the work's own
    decided: bool = False  # the instructor gave the days, or waived them


IN_TIME = Lateness()


@final
@dataclass(frozen=True)
class StudentResult:
    student: Student
    max_points: Fraction
    state: Literal["submitted", "absent", "unfinished"] = "submitted"
    parts: list[PartResult] = field(default_factory=list)
    doubts: Doubts = ()  # about the whole submission, such as another student's sheet code
    awarded: Fraction | None = None  # the instructor's total, in place of the parts' sum
    comment: str = ""
    floor: Fraction | None = None  # an earlier total that is not to be lowered
    lms_points: Fraction | None = None  # the mark that the LMS keeps: that of its highest attempt
    canvas_id: str = ""
    accepted: bool = False  # the instructor has looked at the doubt, and lets the total stand
    sources: tuple[str, ...] = ()  # the files that hold their answers
    late: Lateness = IN_TIME

    @property
    def doubt(self) -> str:
        return worded(self.doubts)

    @cached_property
    def earned(self) -> Fraction:
        return total(part.points for part in self.parts)

    @property
    def net(self) -> Fraction:
        """What the parts earn, less the late penalty."""
        return self.less_penalty(self.earned)

    @property
    def penalty(self) -> Fraction:
        """The points that lateness takes. It takes none from a total that the instructor gave."""
        return self.earned - self.net if self.late.share and self.awarded is None else Fraction(0)

    def less_penalty(self, points: Fraction) -> Fraction:
        share = self.late.share
        return max(points - share * self.max_points, Fraction(0)) if share else points

    @property
    def points(self) -> Fraction | None:
        """None for a student with nothing to mark: absent is not zero."""
        if self.awarded is not None:
            return self.awarded
        totals = [self.net] if self.state == "submitted" else []
        return max(totals if self.floor is None else [*totals, self.floor], default=None)

    @property
    def in_doubt(self) -> bool:
        """Whether the total may be for the wrong sheet or person, and must not be passed on."""
        return bool(self.doubts) and self.awarded is None and not self.accepted

    @cached_property
    def status(self) -> Status:
        if self.in_doubt or (self.awarded is None and any(p.awaits_review for p in self.parts)):
            return "review"
        if self.state != "submitted" and self.points is None:
            return self.state
        return "graded"

    @property
    def differs_from_lms(self) -> bool:
        """Whether the LMS still shows another mark, once the instructor's decisions count."""
        if self.lms_points is None or (points := self.points) is None:
            return False
        return round(points, 2) != round(self.lms_points, 2)


class Unmatched(NamedTuple):
    """A row that could not be marked, because it is not clear whose it is."""

    place: str
    who: Student
    answers: str
    doubts: Doubts

    @property
    def reason(self) -> str:
        return worded(self.doubts)


class Marked(NamedTuple):
    """A class with its marks, as each stage hands it to the next."""

    manifest: Manifest
    students: list[StudentResult]
    unmatched: list[Unmatched]


class Change(NamedTuple):
    """Marks that differ from the last time this folder was graded."""

    student: Student
    before: Fraction | None
    after: Fraction | None
    reasons: tuple[str, ...]
    max_before: Fraction
    max_after: Fraction
    vanished: bool = False  # their answers were in the last run's files, but are not in these
    reversible: bool = False  # a fall that --never-lower would still undo


class Gradebook(NamedTuple):
    """What was written in `gradebook.csv`."""

    column: str
    out_of: Fraction
    filled: int  # how many students have a row


@dataclass(frozen=True)
class Grades:
    manifest: Manifest
    students: list[StudentResult]
    unmatched: list[Unmatched]
    notes: list[str]
    folder: Path
    changes: list[Change] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    regraded: bool = False  # there is an earlier run to compare with
    gradebook: Gradebook | None = None
    trial: bool = False  # the answers are simulated


def total(points: Iterable[Fraction]) -> Fraction:
    """As `sum`, but reducing the fraction only once."""
    ratios = [each.as_integer_ratio() for each in points]
    common = lcm(*(denominator for _, denominator in ratios))
    return Fraction(sum(top * (common // bottom) for top, bottom in ratios), common)
