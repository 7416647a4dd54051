"""Why a student's marks differ between two runs. Code tests the cause; the words are here alone."""

from collections.abc import Iterable, Iterator
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from exgen.files.spreadsheet import points_text
from exgen.grading.grades import PartResult, total
from exgen.grading.review.records import UNKNOWN, Standing, Trace, answer_digest, digest
from exgen.model.variant import fraction
from exgen.phrases import counted
from graders import Outcome


class Cause(Enum):
    # Of one part.
    PART_ADDED = "part added"
    PART_GONE = "part no longer marked"
    DROPPED = "part dropped"
    RESTORED = "part restored"
    VARIANT = "another variant"
    ANSWER = "new answer"
    DECISION = "your decision"
    WITHDRAWN = "decision withdrawn"
    READING = "your reading"
    READING_WITHDRAWN = "reading withdrawn"
    KEY = "key fixed"
    WINDOW = "accepted range changed"
    KEY_OR_WINDOW = "key or accepted range changed"
    KEY_AND_RULES = "key or accepted range changed, and so did the marking rules"
    POLICY = "policy changed"
    RULE = "marking rule changed for {}"
    POLICY_AND_RULES = "policy and marking rules changed"
    EXERCISE = "now marked {}"
    # Of an earlier part, from which it may follow.
    EARLIER_ANSWER = "new answer to {}"
    EARLIER_READING = "your reading of {}"
    EARLIER_READING_WITHDRAWN = "reading of {} withdrawn"
    EARLIER_KEY = "key fixed in {}"
    # Of the total.
    REWEIGHED = "points changed for {}"
    RESCALED = "points changed"
    NEW = "new answers"
    BACK = "their answers are in the files again"
    MISSING = "their answers are not in these files"
    LATE = "late penalty for {}"
    LATE_DECIDED = "your decision on the late penalty"
    NOT_LATE = "no longer late"
    TOTAL = "your decision on the total"
    TOTAL_WITHDRAWN = "your decision on the total no longer applies"
    HIDDEN = "your total in review.csv hides this, or it would be {}"
    HELD = "held by --never-lower"
    HELD_ABOVE = "held by --never-lower, or it would be {}"
    RELEASED = "no longer held by --never-lower"


class Explanation(NamedTuple):
    cause: Cause
    detail: str = ""
    part: str = ""
    move: tuple[Fraction, Fraction] | None = None  # the part's points, before and after

    def __str__(self) -> str:
        """Such as `1b: key fixed (0 to 1)`."""
        part = self.part and f"{self.part}: "
        move = f" ({' to '.join(map(points_text, self.move))})" if self.move else ""
        return f"{part}{self.cause.value.format(self.detail)}{move}"


# The rule that decides each outcome. Of two outcomes, the one that is listed first names it.
_RULES = {
    Outcome.UNREADABLE: "reading answers",
    Outcome.BLANK: "reading answers",
    Outcome.CARRIED: "follow-through",
    Outcome.IMPRECISE: "short rounding",
    Outcome.MISTAKE: "named mistakes",
}


def pack(parts: Iterable[PartResult]) -> str:
    """One string a student is small to keep, and quick to compare when nothing has changed."""
    return ";".join([",".join(_trace(part)) for part in parts])


@lru_cache(maxsize=2)  # a student's last run and this one
def unpack(packed: str) -> dict[str, Trace]:
    traces = (Trace(*part.split(",")) for part in packed.split(";") if part)
    return {trace.label: trace for trace in traces}


def reasons(before: Standing, after: Standing) -> Iterator[Explanation]:
    """One for each part whose points or worth moved."""
    if before.parts == after.parts:
        return
    old, new = unpack(before.parts), unpack(after.parts)
    reweighed = []
    for label in old | new:
        if label not in old or label not in new:
            yield Explanation(Cause.PART_ADDED if label in new else Cause.PART_GONE, part=label)
            continue
        was, now = old[label], new[label]
        if (was.max_points == "0") != (now.max_points == "0"):
            reason = Explanation(Cause.DROPPED if now.max_points == "0" else Cause.RESTORED)
        elif _share(was) != _share(now) and now.max_points != "0":
            earlier = [(old[p], new[p]) for p in old if p in new and _precedes(p, label)]
            reason = _own(was, now) or _outside(was, now, earlier, before, after)
        else:
            reweighed += [label] * (was.max_points != now.max_points)
            continue
        points = (_share(was) * Fraction(was.max_points), _share(now) * Fraction(now.max_points))
        yield reason._replace(part=label, move=points)
    if reweighed:
        yield Explanation(Cause.REWEIGHED, ", ".join(reweighed))


def of_lateness(before: Standing | None, after: Standing) -> Iterator[Explanation]:
    was = before.penalty if before else Fraction(0)
    if was != after.penalty:
        cause = Cause.LATE if after.days_late else Cause.NOT_LATE
        move = (was * (before or after).max_points, after.penalty * after.max_points)
        days = counted(after.days_late, "day")
        yield Explanation(Cause.LATE_DECIDED if after.waived else cause, days, move=move)


def decided_fall(before: str, after: str) -> Fraction:
    """The points that the instructor has taken away by hand, which no floor gives back."""
    old, new = unpack(before), unpack(after)
    reread = {p[:-1] for p in new if p in old and old[p].reading != new[p].reading}
    return total(
        max(_share(was) - _share(now), Fraction(0)) * Fraction(now.max_points)
        for label, now in new.items()
        if (was := old.get(label))
        and was.answer == now.answer
        and (was.awarded != now.awarded or label[:-1] in reread)
    )


def _trace(part: PartResult) -> tuple[str, ...]:
    """The fields of a `Trace`."""
    key, most = part.key, part.max_points
    return (
        part.label,
        part.variant.code,
        answer_digest(part),
        digest(key.answer, key.low, key.high)[:6],
        part.mark.outcome,
        "" if part.scan and part.awaits_review else str(part.mark.credit),
        str(most),
        str(part.awarded / most) if part.awarded is not None and most else "",
        part.reading and digest(part.reading),
        key.low and key.answer,
    )


def _share(trace: Trace) -> Fraction:
    return fraction(trace.awarded or trace.credit or "0")


def _precedes(label: str, other: str) -> bool:
    return label[:-1] == other[:-1] and label < other


def _own(was: Trace, now: Trace) -> Explanation | None:
    """What has changed in the part itself."""
    if was.variant != now.variant:
        return Explanation(Cause.VARIANT)
    if was.answer != now.answer:
        return Explanation(Cause.ANSWER)
    if was.reading != now.reading and not now.awarded:
        return Explanation(Cause.READING if now.reading else Cause.READING_WITHDRAWN)
    if was.awarded != now.awarded:
        return Explanation(Cause.DECISION if now.awarded else Cause.WITHDRAWN)
    if bool(was.credit) != bool(now.credit) and was.outcome == now.outcome:
        return Explanation(Cause.DECISION if now.credit else Cause.WITHDRAWN)
    if was.key == now.key:
        return None
    if not now.right or was.right not in (UNKNOWN, now.right):
        return Explanation(Cause.KEY)
    if was.outcome == now.outcome:
        return None  # a window decides an outcome, and not what it is worth
    if was.right != UNKNOWN:
        return Explanation(Cause.WINDOW)
    # Format 1 cannot tell a key from its window, and its rules are not today's.
    by_key = Outcome.CORRECT in (was.outcome, now.outcome)
    return Explanation(Cause.KEY_OR_WINDOW if by_key else Cause.KEY_AND_RULES)


def _outside(
    was: Trace, now: Trace, earlier: list[tuple[Trace, Trace]], before: Standing, after: Standing
) -> Explanation:
    policy, rules = before.policy != after.policy, before.rules != after.rules
    if policy and was.outcome == now.outcome:
        # An edition may also change what an outcome is worth, but only that of a named mistake.
        both = rules and now.outcome == Outcome.MISTAKE
        return Explanation(Cause.POLICY_AND_RULES if both else Cause.POLICY)
    # A right answer, or one that cannot be read, owes nothing to the parts before it.
    if {was.outcome, now.outcome}.isdisjoint([Outcome.CORRECT, Outcome.UNREADABLE]):
        for old, new in earlier:
            if old.answer != new.answer:
                return Explanation(Cause.EARLIER_ANSWER, new.label)
            if old.reading != new.reading:
                cause = Cause.EARLIER_READING if new.reading else Cause.EARLIER_READING_WITHDRAWN
                return Explanation(cause, new.label)
            # In format 1, a wider window looks like a new key unless the outcome moved with it.
            fixed = old.outcome != new.outcome if old.right == UNKNOWN else old.right != new.right
            if old.key != new.key and (fixed or not new.right):
                return Explanation(Cause.EARLIER_KEY, new.label)
    if policy:
        return Explanation(Cause.POLICY_AND_RULES if rules else Cause.POLICY)
    if not rules:
        return Explanation(Cause.EXERCISE, now.outcome)
    named = (rule for outcome, rule in _RULES.items() if outcome in (was.outcome, now.outcome))
    rule = next(named, "accepted answers" if now.right else "reading answers")
    moved = f", from {was.outcome} to {now.outcome}" * (was.outcome != now.outcome)
    return Explanation(Cause.RULE, rule + moved)
