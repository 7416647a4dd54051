"""What the report on a class says. It names no student."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import count
from typing import NamedTuple

import numpy as np

from exgen.exporters.compose import as_told
from exgen.exporters.document import Text
from exgen.files.spreadsheet import points_text
from exgen.grading.grades import Grades, PartResult, StudentResult
from exgen.grading.reports.pages import statistics
from exgen.grading.reports.pages.misconceptions import Misconception, misconceptions
from exgen.grading.reports.pages.statistics import Estimate, GroupMean
from exgen.grading.reports.pages.unexplained import Pattern, is_unexplained, patterns
from exgen.model.definition import Definition, NumberPart
from exgen.model.manifest import Manifest
from graders import Mark, Outcome

_MOST_BARS = 21
_LEVEL = 0.05  # for all of a report's comparisons of cases together
_GAP_THAT_MATTERS = 0.05
KINDS = ("Correct", "Carried forward", "Partly right", "Named mistake", "Unexplained", "Blank")
_KIND = {
    Outcome.CORRECT: 0,
    Outcome.CARRIED: 1,
    Outcome.IMPRECISE: 2,
    Outcome.PARTIAL: 2,
    Outcome.MISTAKE: 3,
    Outcome.WRONG: 4,
    Outcome.UNREADABLE: 4,
    Outcome.REFERRED: 4,
    Outcome.BLANK: 5,
}


class Scores(NamedTuple):
    students: int
    most: float
    mean: float
    quartiles: tuple[float, ...]  # from the lowest score to the highest
    width: Fraction
    bars: list[tuple[str, int]]  # the lowest score that each holds, and its students


class PartReport(NamedTuple):
    """One part of one exercise, over the students whose answer to it has a mark."""

    label: str
    number: int
    title: str
    subject: Text  # a number's symbol, or else the prompt
    numeric: bool
    dropped: bool
    students: int
    waiting: int
    kinds: tuple[int, ...]  # students, in the order of KINDS
    difficulty: float | None
    discrimination: Estimate | None
    unexplained: int
    patterns: list[Pattern]

    @property
    def backwards(self) -> bool:
        """Whether stronger students clearly did worse."""
        return bool(self.discrimination and self.discrimination.high < 0)

    @property
    def suspect_key(self) -> bool:
        """A wrong key would do that, unless named mistakes account for most of what was lost."""
        named = self.kinds[_KIND[Outcome.MISTAKE]]
        lost = sum(self.kinds[_KIND[Outcome.PARTIAL] :])
        return self.backwards and 2 * named <= lost


class MixGroup(NamedTuple):
    name: str
    students: int
    share: GroupMean
    stands_out: bool = False


class Mix(NamedTuple):
    """One problem's results, by what its students were dealt."""

    number: int
    title: str
    by: str
    groups: list[MixGroup]


class ClassReport(NamedTuple):
    statuses: Counter[str]
    in_doubt: int
    unmatched: int
    scores: Scores | None
    misconceptions: list[Misconception]
    items: list[PartReport]
    mixes: list[Mix]
    kinds: tuple[str, ...] = KINDS
    fewest_to_correlate: int = statistics.FEWEST_TO_CORRELATE
    fewest_in_group: int = statistics.FEWEST_IN_GROUP


@dataclass
class _Tallied:
    parts: list[PartResult] = field(default_factory=list)
    shares: list[float] = field(default_factory=list)
    rests: list[float] = field(default_factory=list)  # each student's points on the other parts


def report(grades: Grades) -> ClassReport:
    manifest = grades.manifest
    trusted = [result for result in grades.students if not result.in_doubt]
    marked = settled(trusted)
    totals = [points for result in trusted if (points := result.points) is not None]
    earned = [[_float(part.points) for part in result.parts] for result in marked]
    return ClassReport(
        Counter(result.status for result in grades.students),
        len(grades.students) - len(trusted),
        len(grades.unmatched),
        _scores(totals, trusted[0].max_points) if totals else None,
        misconceptions(marked, manifest.exercises),
        list(_items(marked, earned, manifest)),
        _flagged(list(_mixes(marked, earned, manifest))),
    )


def settled(results: Sequence[StudentResult]) -> list[StudentResult]:
    """Those whose answers are surely their own. A total does not settle whose sheet it was."""
    sent = (result for result in results if result.state == "submitted")
    return [_as_decided(result) for result in sent if result.accepted or not result.doubts]


def _as_decided(result: StudentResult) -> StudentResult:
    """With the outcomes that the instructor's points imply."""
    parts = result.parts
    if result.awarded == result.max_points:
        parts = [replace(part, awarded=part.max_points) for part in parts]
    return replace(result, parts=[p if p.awarded is None else _overruled(p) for p in parts])


def _overruled(part: PartResult) -> PartResult:
    mark = part.mark
    if part.points == mark.credit * part.max_points:
        return part
    if part.points == part.max_points:
        return replace(part, mark=Mark(Outcome.CORRECT, Fraction(1)))
    if mark.mistakes:
        return part
    outcome = Outcome.PARTIAL if part.points else Outcome.WRONG
    return replace(part, mark=mark._replace(outcome=outcome))


def _scores(totals: Sequence[Fraction], most: Fraction) -> Scores:
    top = max(most, *totals)
    widths = (Fraction(step * 10**power, 10) for power in count() for step in (1, 2, 5))
    # Bars narrower than the steps between scores would leave gaps that mean nothing.
    grain = Fraction(1, math.lcm(*{total.denominator for total in totals}))
    width = next(w for w in widths if top // w < _MOST_BARS and w >= grain)
    heights = Counter(max(total // width, 0) for total in totals)
    bars = [(points_text(width * bar), heights[bar]) for bar in range(top // width + 1)]
    values = np.array(totals, dtype=float)
    quartiles = tuple(np.quantile(values, (0, 0.25, 0.5, 0.75, 1)).tolist())
    return Scores(len(totals), float(most), float(values.mean()), quartiles, width, bars)


def _float(points: Fraction) -> float:
    top, bottom = points.as_integer_ratio()  # `float` takes three times as long
    return top / bottom


def _items(
    students: Sequence[StudentResult], earned: list[list[float]], manifest: Manifest
) -> Iterator[PartReport]:
    columns: dict[tuple[int, str, int], _Tallied] = {}
    for student, own in zip(students, earned, strict=True):
        total = sum(own)
        for part, points in zip(student.parts, own, strict=True):
            place = (part.number, part.variant.exercise, part.position)
            column = columns.get(place) or columns.setdefault(place, _Tallied())
            column.parts.append(part)
            if not part.awaits_review:
                most = _float(part.max_points)
                column.shares.append(points / most if most else float(part.mark.credit))
                column.rests.append(total - points)
    for (number, exercise, _), column in sorted(columns.items()):
        yield _item(manifest.exercises[exercise], _title(manifest, number, exercise), column)


def _title(manifest: Manifest, number: int, exercise: str) -> str:
    return manifest.problems[number - 1].title or manifest.exercises[exercise].title


def _item(definition: Definition, title: str, column: _Tallied) -> PartReport:
    first, students = column.parts[0], len(column.shares)
    part = definition.parts[first.position]
    subject = f"${definition.symbols[part.id]}$" if isinstance(part, NumberPart) else part.prompt
    kinds = Counter(_KIND[p.mark.outcome] for p in column.parts if not p.awaits_review)
    unexplained = list(filter(is_unexplained, column.parts))
    return PartReport(
        first.label,
        first.number,
        title,
        as_told(definition, first.variant, subject),
        isinstance(part, NumberPart),
        not first.max_points,
        students,
        len(column.parts) - students,
        tuple(kinds[kind] for kind in range(len(KINDS))),
        sum(column.shares) / students if students else None,
        statistics.correlation(column.shares, column.rests),
        len(unexplained),
        patterns(definition, unexplained),
    )


def _mixes(
    students: Sequence[StudentResult], earned: list[list[float]], manifest: Manifest
) -> Iterator[Mix]:
    shares: dict[int, dict[str, dict[str, list[float]]]] = {}
    for student, own in zip(students, earned, strict=True):
        sums: dict[tuple[int, str, str], list[float]] = {}
        waiting = {part.number for part in student.parts if part.awaits_review}
        for part, points in zip(student.parts, own, strict=True):
            pair = sums.setdefault((part.number, part.variant.exercise, part.variant.case), [0, 0])
            pair[0] += points
            pair[1] += _float(part.max_points)
        for (number, exercise, case), (points, most) in sums.items():
            if most and number not in waiting:
                cases = shares.setdefault(number, {}).setdefault(exercise, {})
                cases.setdefault(case, []).append(points / most)
    for number, exercises in sorted(shares.items()):
        if len(exercises) > 1:
            pooled = {
                name: [share for case in cases.values() for share in case]
                for name, cases in exercises.items()
            }
            yield Mix(number, "One of several exercises", "exercise", _groups(pooled))
        for name, cases in sorted(exercises.items()):
            if len(cases) > 1:
                yield Mix(number, _title(manifest, number, name), "case", _groups(cases))


def _groups(shares: dict[str, list[float]]) -> list[MixGroup]:
    names = sorted(shares)
    means = statistics.group_means([shares[name] for name in names])
    return [
        MixGroup(name, len(shares[name]), mean) for name, mean in zip(names, means, strict=True)
    ]


def _flagged(mixes: list[Mix]) -> list[Mix]:
    """By Bonferroni's rule, or a long assignment would always have a case that looks unfair."""
    tested = [sum(group.share.p_value is not None for group in mix.groups) for mix in mixes]
    # Two groups make one comparison.
    tests = sum(min(n, 1) if len(m.groups) == 2 else n for m, n in zip(mixes, tested, strict=True))

    def judged(group: MixGroup) -> MixGroup:
        p_value, gap = group.share.p_value, group.share.gap
        clear = p_value is not None and p_value * tests < _LEVEL
        return group._replace(stands_out=clear and abs(gap) >= _GAP_THAT_MATTERS)

    return [mix._replace(groups=list(map(judged, mix.groups))) for mix in mixes]
