"""The instructor's decisions, wherever they were typed. `review.csv` is one view of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path

from exgen.errors import ExgenError
from exgen.grading.review import records
from exgen.model.students import Student

ACCEPT = "ok"
WAIVE = "waive"
_DAYS_LATE = re.compile(rf"{WAIVE}d?|(\d{{1,4}}) ?days?(?: late)?", re.IGNORECASE)
_ACCEPTING = re.compile(rf"^{ACCEPT}(?:[\s,;]+|$)|[\s,;]+{ACCEPT}$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Decision:
    """One that is not `filled` is still to be made. An empty `part` means the whole submission."""

    student: str
    name: str = ""
    part: str = ""
    response: str = ""
    reason: str = ""
    max_points: str = ""
    points: str = ""  # out of `max_points`; ACCEPT; a rubric's letters; WAIVE; or `2 days`
    comment: str = ""
    check: str = ""  # names what it is about: see `subjects`
    reading: str = ""  # what the instructor takes the answer to be
    others: dict[str, str] = field(default_factory=dict)  # the instructor's private notes
    assignment: str = ""
    email: str = ""
    place: str = ""  # where it was typed, for messages
    shown: tuple[str, ...] | None = None  # see `grounds`; None if that is not known

    @property
    def full_check(self) -> str:
        """As it is written down."""
        return self.check if self.shown is None else f"{self.check}-{'.'.join(self.shown)}"

    def with_check(self, full: str) -> "Decision":
        check, known, shown = full.partition("-")
        return replace(self, check=check, shown=tuple(re.findall(r"\w+", shown)) if known else None)

    @property
    def without_ok(self) -> str:
        """`ok` may stand beside WAIVE or the days, as they settle different doubts."""
        rest = _ACCEPTING.sub("", self.points)
        return rest if not rest or (not self.part and _DAYS_LATE.fullmatch(rest)) else self.points

    @property
    def accepts(self) -> bool:
        return self.without_ok != self.points

    @property
    def filled(self) -> bool:
        return bool(self.points or self.reading or self.comment or self.others)

    @property
    def changes_marks(self) -> bool:
        return bool(self.reading) or (bool(self.without_ok) and self.days_late is None)

    @property
    def days_late(self) -> int | None:
        """What it says of a whole submission's lateness, if anything."""
        found = None if self.part else _DAYS_LATE.fullmatch(self.without_ok)
        return int(found[1] or 0) if found else None

    @property
    def person(self) -> Student:
        return Student(self.student, self.name, self.email)


def read_store(folder: Path) -> list[Decision]:
    return [Decision(**vars(one)).with_check(one.check) for one in records.read_decisions(folder)]


def store_file(decisions: Iterable[Decision]) -> tuple[str, bytes]:
    kept = [each.name for each in fields(records.StoredDecision)]
    written = (replace(one, check=one.full_check) for one in decisions)
    return records.decisions_file(
        [records.StoredDecision(*(getattr(one, name) for name in kept)) for one in written]
    )


def merged(first: Decision, second: Decision) -> Decision:
    """Two decisions about one answer may add to each other, but not disagree."""
    for column in ("points", "reading"):
        one, other = getattr(first, column), getattr(second, column)
        if one and other and one != other:
            raise ExgenError(
                f"{second.place or first.place}: it gives {second.student} a different value of "
                f"{column} for {second.part or 'the whole submission'} than "
                f"{(second.place and first.place.rpartition(', ')[2]) or 'another row'} does. "
                f"Empty the {column} in one of the two."
            )
    return replace(
        first if first.points else second,
        reading=first.reading or second.reading,
        comment=" ".join(dict.fromkeys(filter(None, [first.comment, second.comment]))),
        others=first.others | second.others,
    )
