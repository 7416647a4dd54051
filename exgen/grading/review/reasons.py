"""Why the marks of a student's parts differ between two runs."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from exgen.files.spreadsheet import points_text
from exgen.grading.grades import PartResult, total
from exgen.grading.review.records import answer_digest, digest


class Trace(NamedTuple):
    """Enough of a marked part to explain a later change. Numbers are exact fractions."""

    label: str
    variant: str
    answer: str  # a digest
    key: str  # a digest
    outcome: str
    credit: str
    max_points: str
    awarded: str  # the instructor's share of the points, if any

    @property
    def share(self) -> str:
        return self.awarded or self.credit

    @property
    def points(self) -> Fraction:
        return Fraction(self.share) * Fraction(self.max_points)


def pack(parts: Iterable[PartResult]) -> str:
    """One string a student is small to keep, and quick to compare when nothing has changed."""
    return ";".join(",".join(_trace(part)) for part in parts)


@lru_cache(maxsize=2)  # a student's last run and this one
def unpack(packed: str) -> dict[str, Trace]:
    traces = (Trace(*part.split(",")) for part in packed.split(";") if part)
    return {trace.label: trace for trace in traces}


def reasons(before: str, after: str, policy_changed: bool) -> Iterator[str]:
    """A phrase for each part whose points or worth moved, such as `1b: key fixed (0 to 1)`."""
    if before == after:
        return
    old, new = unpack(before), unpack(after)
    reweighed = []
    for label in old | new:
        if label not in old or label not in new:
            yield f"{label}: {'part added' if label in new else 'part no longer marked'}"
            continue
        was, now = old[label], new[label]
        if (was.max_points == "0") != (now.max_points == "0"):
            cause = "part dropped" if now.max_points == "0" else "part restored"
        elif was.share != now.share and now.max_points != "0":
            earlier = [(old[p], new[p]) for p in old if p in new and _precedes(p, label)]
            cause = _cause(was, now, earlier, policy_changed)
        else:
            reweighed += [label] * (was.max_points != now.max_points)
            continue
        yield f"{label}: {cause} ({points_text(was.points)} to {points_text(now.points)})"
    if reweighed:
        yield f"points changed for {', '.join(reweighed)}"


def decided_fall(before: str, after: str) -> Fraction:
    """The points that the instructor has taken away by hand, which no floor gives back."""
    old = unpack(before)
    return total(
        max(Fraction(was.share) - Fraction(now.share), Fraction(0)) * Fraction(now.max_points)
        for label, now in unpack(after).items()
        if (was := old.get(label)) and was.answer == now.answer and was.awarded != now.awarded
    )


def _trace(part: PartResult) -> Trace:
    key, most = part.variant.keys[part.position], part.max_points
    return Trace(
        part.label,
        part.variant.code,
        answer_digest(part),
        digest(key.answer, key.low, key.high)[:6],
        part.mark.outcome,
        str(part.mark.credit),
        str(most),
        str(part.awarded / most) if part.awarded is not None and most else "",
    )


def _precedes(label: str, other: str) -> bool:
    return label[:-1] == other[:-1] and label < other


def _cause(was: Trace, now: Trace, earlier: list[tuple[Trace, Trace]], policy_changed: bool) -> str:
    if was.variant != now.variant:
        return "another variant"
    if was.answer != now.answer:
        return "new answer"
    if was.awarded != now.awarded:
        return "your decision" if now.awarded else "decision withdrawn"
    if was.key != now.key:
        return "key fixed"
    if not (policy_changed and was.outcome == now.outcome):
        for old, new in earlier:
            if old.answer != new.answer:
                return f"new answer to {new.label}"
            if old.key != new.key:
                return f"key fixed in {new.label}"
    return "policy changed" if policy_changed else f"now marked {now.outcome}"
