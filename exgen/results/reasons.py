"""Why the marks of a student's parts differ between two runs."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from exgen.results.model import PartResult, total
from exgen.results.records import answer_digest, digest
from exgen.spreadsheet import points_text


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
    def share(self) -> Fraction:
        return Fraction(self.awarded or self.credit)

    @property
    def points(self) -> Fraction:
        return self.share * Fraction(self.max_points)


def pack(parts: Iterable[PartResult]) -> str:
    """One string a student is small to keep, and quick to compare when nothing has changed."""
    return ";".join(",".join(_trace(part)) for part in parts)


def unpack(packed: str) -> dict[str, Trace]:
    traces = (Trace(*part.split(",")) for part in packed.split(";") if part)
    return {trace.label: trace for trace in traces}


def reasons(before: str, after: str, policy_changed: bool) -> Iterator[str]:
    """A phrase for each part whose points or worth moved, such as `1b: key fixed (0 to 1)`."""
    if before == after:
        return
    old, new = unpack(before), unpack(after)
    for label in old | new:
        if label not in old or label not in new:
            yield f"{label}: {'part added' if label in new else 'part no longer marked'}"
            continue
        was, now = old[label], new[label]
        if was != now and (was.points != now.points or was.max_points != now.max_points):
            earlier = [(old[p], new[p]) for p in old if p in new and _precedes(p, label)]
            causes = " and ".join(_causes(was, now, earlier, policy_changed))
            moved = f" ({points_text(was.points)} to {points_text(now.points)})"
            yield f"{label}: {causes}{moved * (was.points != now.points)}"


def decided_fall(before: str, after: str) -> Fraction:
    """The points that the instructor has taken away by hand, which no floor gives back."""
    old = unpack(before)
    return total(
        max(was.share - now.share, Fraction(0)) * Fraction(now.max_points)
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


def _causes(
    was: Trace, now: Trace, earlier: list[tuple[Trace, Trace]], policy_changed: bool
) -> Iterator[str]:
    if now.max_points == "0":
        yield "part dropped"
        return
    if was.max_points != now.max_points:
        yield "part restored" if was.max_points == "0" else "points changed"
    if was.share == now.share:
        return
    if was.variant != now.variant:
        yield "another variant"
    elif was.answer != now.answer:
        yield "new answer"
    elif was.awarded != now.awarded:
        yield "your decision" if now.awarded else "decision withdrawn"
    elif was.key != now.key:
        yield "key fixed"
    elif policy_changed and was.outcome == now.outcome:
        yield "policy changed"
    elif source := next((new.label for old, new in earlier if old.answer != new.answer), None):
        yield f"new answer to {source}"
    elif source := next((new.label for old, new in earlier if old.key != new.key), None):
        yield f"key fixed in {source}"
    else:
        yield "policy changed" if policy_changed else f"now marked {now.outcome}"
