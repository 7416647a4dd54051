"""Whether answers were worked on another sheet: another version, or one of another issue.

Numbers are the evidence. A guess often hits a choice, but seldom a number of several digits.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from exgen.grading.doubts import Doubt, Doubts, Why
from exgen.grading.grades import PartResult, StudentResult, total
from exgen.grading.marking.marker import markers
from exgen.grading.marking.problem import Markers, marked_on
from exgen.grading.matching.key_index import TypedNumber
from exgen.grading.matching.matched import called
from exgen.grading.submissions.withdrawn import OtherIssue, OtherIssues
from exgen.model.manifest import IssuedSheet, Manifest
from exgen.model.students import loosely
from exgen.model.variant import Key
from graders import Outcome

# In significant digits: how much more another version must explain, and what one number can.
_CLEAR_LEAD = 4
_LEAD_IF_ALL_FIT = 2
FITTING = (Outcome.CORRECT, Outcome.MISTAKE, Outcome.IMPRECISE)


class _OtherSheet(NamedTuple):
    sheet: IssuedSheet
    issue: OtherIssue | None  # None for the issue being marked


class _Evidence(NamedTuple):
    part: PartResult
    value: float

    @property
    def digits(self) -> int:
        return min(len(typed_number(self.part).digits), _CLEAR_LEAD)

    def fits(self, sheet: IssuedSheet) -> bool:
        """Whether it is that sheet's answer, or where a named mistake leads there."""
        key = _key(sheet, self.part)
        if key is None or not key.low:
            return False
        windows = [*key.windows, *((m.low, m.high) for m in key.mistakes)]
        inside = any(float(low) <= self.value <= float(high) for low, high in windows)
        return inside or self.value in map(float, key.imprecise)


class OtherSheets:
    def __init__(self, manifest: Manifest, issues: OtherIssues, marking: Markers) -> None:
        self._issues = issues
        self._markers = cache(lambda issue: markers(issue.manifest) if issue else marking)
        self._versions = [_OtherSheet(sheet, None) for sheet in manifest.sheets if sheet.version]

    def doubts(self, result: StudentResult, sheet: IssuedSheet, coded: bool) -> Doubts:
        """Why `sheet` may be the wrong one. `coded` answers came with its own code."""
        missed = [p for p in result.parts if p.response and p.mark.outcome is not Outcome.CORRECT]
        rivals = list(self._rivals(sheet)) if missed else []
        if not rivals:
            return ()
        numbers = [_Evidence(p, p.as_float) for p in result.parts if is_number(p)]
        carried = [self._carried(result, sheet, rival) for rival in rivals]
        leads = [_lead(numbers, sheet, r.sheet, c) for r, c in zip(rivals, carried, strict=True)]
        if any(leads):
            at = leads.index(max(leads))
            rival, here = rivals[at], sum(n.fits(sheet) for n in numbers)
            there = sum(n.fits(rival.sheet) or n.part.label in carried[at] for n in numbers)
            evidence = Why.NUMBERS_FIT.of(there=there, count=len(numbers), here=here)
            return _doubts(result, rival, evidence)
        for rival in [] if coded else rivals:
            if rival.issue and _choices_fit_better(
                result, sheet, rival.sheet, self._markers(rival.issue)
            ):
                return _doubts(result, rival, Why.CHOICES_FIT.of())
        return ()

    def _carried(self, result: StudentResult, sheet: IssuedSheet, rival: _OtherSheet) -> set[str]:
        """The labels of wrong numbers that follow from the student's earlier ones on that sheet."""
        wrong = [p for p in result.parts if p.mark.outcome is Outcome.WRONG and is_number(p)]
        problems = {p.number for p in wrong if p.position} & set(_changed(sheet, rival.sheet))
        if not problems:
            return set()
        there = marked_on(self._markers(rival.issue), rival.sheet, result.parts, problems)
        carried = {part.label for part in there if part.mark.outcome is Outcome.CARRIED}
        return carried & {part.label for part in wrong}

    def _rivals(self, sheet: IssuedSheet) -> Iterator[_OtherSheet]:
        """The other sheets that the student may have been given."""
        yield from (rival for rival in self._versions if rival.sheet is not sheet)
        for holder in dict.fromkeys(["", *_holders(sheet)]):
            yield from self._reissued.get(holder, ())

    @cached_property
    def _reissued(self) -> dict[str, list[_OtherSheet]]:
        by_holder: dict[str, list[_OtherSheet]] = {}
        for issue in self._issues.all:
            for sheet in issue.manifest.sheets:
                for holder in [""] if sheet.version else _holders(sheet):
                    by_holder.setdefault(holder, []).append(_OtherSheet(sheet, issue))
        return by_holder


def _holders(sheet: IssuedSheet) -> list[str]:
    """What its owner may be called in another issue, whose roster may have had other ids."""
    return list(filter(None, [loosely(sheet.owner.id), sheet.owner.email.casefold()]))


def _same_owner(sheet: IssuedSheet, other: IssuedSheet) -> bool:
    return not set(_holders(sheet)).isdisjoint(_holders(other))


def _key(sheet: IssuedSheet, part: PartResult) -> Key | None:
    keys = sheet.variants[part.number - 1].keys if part.number <= len(sheet.variants) else ()
    return keys[part.position] if part.position < len(keys) else None


def is_number(part: PartResult) -> bool:
    """A 0 is the answer on many sheets, and the easiest guess."""
    return bool(part.key.low and part.as_float)


def typed_number(part: PartResult) -> TypedNumber:
    return TypedNumber(part.number, part.position, part.as_float)


def _changed(sheet: IssuedSheet, other: IssuedSheet) -> list[int]:
    """The problems that both have, but with different variants."""
    pairs = enumerate(zip(sheet.variants, other.variants, strict=False), start=1)
    return [number for number, (own, theirs) in pairs if own.code != theirs.code]


def _lead(
    numbers: Sequence[_Evidence], sheet: IssuedSheet, other: IssuedSheet, carried: Collection[str]
) -> int:
    """How many more digits the other sheet explains; 0 if chance could account for them."""

    def explained(number: _Evidence) -> bool:
        return number.part.label in carried or number.fits(other)

    strays = (n for n in numbers if n.part.mark.outcome not in FITTING)
    gained = sum(n.digits for n in strays if explained(n) and not n.fits(sheet))
    if not gained:
        return 0
    unexplained = [n for n in numbers if not explained(n)]
    lead = gained - sum(n.digits for n in unexplained if n.fits(sheet))
    # A student really held their own sheet of another issue, so that needs less proof.
    needed = 1 if _same_owner(sheet, other) else _CLEAR_LEAD if unexplained else _LEAD_IF_ALL_FIT
    return lead if lead >= needed else 0


def _choices_fit_better(
    result: StudentResult, sheet: IssuedSheet, other: IssuedSheet, its_markers: Markers
) -> bool:
    """For a reissue that changed no number, but perhaps the claims or the order of the options."""
    if not _same_owner(sheet, other) or _numbers_of(sheet) != _numbers_of(other):
        return False
    changed = _changed(sheet, other)
    there = (part.mark.credit for part in marked_on(its_markers, other, result.parts, changed))
    return total(there) > total(p.mark.credit for p in result.parts if p.number in changed)


def _numbers_of(sheet: IssuedSheet) -> list[str]:
    return [key.answer for variant in sheet.variants for key in variant.keys if key.low]


def _doubts(result: StudentResult, rival: _OtherSheet, evidence: Doubt) -> Doubts:
    sheet, issue = rival
    name = called(sheet)
    if issue is None:
        return (Why.FITS_VERSION.of(sheet=name, evidence=evidence),)
    if any(doubt.fact("issue") == issue for doubt in result.doubts):
        return ()  # Their sheet code has shown it already.
    return (Why.FITS_REISSUE.of(sheet=name, issue=issue, evidence=evidence),)
