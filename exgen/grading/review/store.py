"""The instructor's decisions, wherever they were typed. `review.csv` is one view of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.grading.review import records
from exgen.model.students import Student

ACCEPT = "ok"
WAIVE = "waive"
_DAYS_LATE = re.compile(rf"{WAIVE}d?|(\d{{1,4}}) ?days?(?: late)?", re.IGNORECASE)
_ACCEPTING = re.compile(rf"^{ACCEPT}(?:[\s,;]+|$)|[\s,;]+{ACCEPT}$", re.IGNORECASE)
# Among a row's added columns: what somebody else decided, while that is not settled.
_RIVAL = ("other points", "other reading", "other max_points", "other source")
_STORED = attrgetter(
    *("full_check" if f.name == "check" else f.name for f in fields(records.StoredDecision))
)


class Rival(NamedTuple):
    points: str
    reading: str
    max_points: str
    source: str

    @property
    def verdict(self) -> records.Verdict:
        return self.points, self.reading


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
    edition: int | None = None  # of the copy of the file that it was typed in: see `edits`

    @property
    def verdict(self) -> records.Verdict:
        return self.points, self.reading

    @property
    def rival(self) -> Rival | None:
        rival = Rival(*(self.others.get(h, "") for h in _RIVAL)) if self.others else None
        return rival if rival and any(rival.verdict) else None

    @property
    def notes(self) -> dict[str, str]:
        return {heading: text for heading, text in self.others.items() if heading not in _RIVAL}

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


def read_store(folder: Path) -> tuple[list[Decision], list[records.Edit]]:
    entries, edits = records.read_decisions(folder)
    return [Decision(**vars(one)).with_check(one.check) for one in entries], edits


def as_stored(decisions: Iterable[Decision]) -> list[records.StoredDecision]:
    return [records.StoredDecision(*_STORED(one)) for one in decisions]


def disputed(decision: Decision, other: Decision | Rival, source: str) -> Decision:
    """Neither counts until a person has chosen."""
    cells = zip(_RIVAL, (*other.verdict, other.max_points, source), strict=True)
    return replace(decision, others=decision.notes | {h: text for h, text in cells if text})


def joined(comment: str, other: str) -> str:
    if comment in other or other in comment:
        return max(comment, other, key=len)
    return f"{comment} {other}"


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
        comment=joined(first.comment, second.comment),
        others=first.others | second.others,
    )
