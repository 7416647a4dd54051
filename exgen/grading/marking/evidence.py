"""A mark needs evidence that this person answered this sheet. These checks need the whole class."""

from collections.abc import Iterable, Iterator, Sequence
from math import sqrt

from exgen.errors import ExgenError
from exgen.grading.doubts import Doubt, Why
from exgen.grading.grades import PartResult, StudentResult
from exgen.grading.marking.fit import FITTING, is_number, typed_number
from exgen.grading.marking.marker import markers
from exgen.grading.marking.problem import doubted, marked_on
from exgen.grading.matching.matched import Matching
from exgen.model.manifest import Manifest
from exgen.model.students import Student
from graders import Outcome

_FEWEST_STUDENTS = 10
_MOST_SAMPLED = 150
_TRIAL_MARKINGS = 450
_EXPLAINED = (*FITTING, Outcome.CARRIED)
_ON_ANOTHER_SHEET = (Why.FITS_VERSION, Why.FITS_REISSUE, Why.REISSUED_CODE, Why.OTHERS_NUMBERS)


def with_owners_named(matching: Matching, results: Sequence[StudentResult]) -> list[StudentResult]:
    """Doubt a row that is a classmate's key, and the absence of anybody whose work is here."""
    traces, named = dict(matching.traces), []
    for result in results:
        for owner, doubt in _classmates_numbers(matching, result):
            traces.setdefault(owner, Why.NUMBERS_UNDER.of(student=result.student.id))
            result = doubted(result, doubt)
        named.append(result)
    return [
        doubted(result, traces[result.student])
        if result.state == "absent" and result.student in traces
        else result
        for result in named
    ]


def _classmates_numbers(
    matching: Matching, result: StudentResult
) -> Iterator[tuple[Student, Doubt]]:
    sent = matching.found[result.student]
    # An LMS says which variant it asked, and `fit` compares versions.
    if any(
        matched.submission.state or (matched.sheet and matched.sheet.version) for matched in sent
    ):
        return
    strays = _numbers(result.parts, Outcome.WRONG)
    if len(strays) < 2:
        return
    own = _numbers(result.parts, Outcome.CORRECT)
    if holder := matching.keys.holder(
        list(map(typed_number, strays)), list(map(typed_number, own))
    ):
        count = len(_numbers(result.parts, *Outcome))
        evidence = Why.NUMBERS_FIT.of(there=holder.fitting, count=count, here=len(own))
        owner = holder.sheet.owner
        yield owner, Why.OTHERS_NUMBERS.of(student=owner.id, evidence=evidence)


def check_assignment(
    manifest: Manifest, matching: Matching, results: Sequence[StudentResult]
) -> None:
    """Stop if the numbers fit their sheets no better than they fit other people's."""
    answered = [result for result in results if any(map(is_number, result.parts))]
    if len(answered) < _FEWEST_STUDENTS:
        return
    sample = answered[:: -(-len(answered) // _MOST_SAMPLED)]
    numbers = [part for result in sample for part in _numbers(result.parts, *Outcome)]
    if 2 * len(_numbers(numbers, Outcome.CORRECT)) > len(numbers):
        return
    placed = (
        any(matched.coded for matched in matching.found[result.student])
        or any(doubt.kind in _ON_ANOTHER_SHEET for doubt in result.doubts)
        for result in with_owners_named(matching, sample)
    )
    if 2 * sum(placed) >= len(sample):
        return
    trials = min(20, _TRIAL_MARKINGS // len(sample))
    chances = [pair for pair in _chances(manifest, sample, trials) if pair != (True, 1)]
    hits, expected = sum(hit for hit, _ in chances), sum(chance for _, chance in chances)
    spread = sqrt(expected * (1 + 1 / trials))
    # A small class gets the benefit of the doubt; a large one need only get 3% of its numbers.
    if hits - expected <= max(1 + 2 * spread, min(4 * spread, 0.03 * len(numbers))):
        explained = len(_numbers(numbers, *_EXPLAINED))
        raise ExgenError(
            f"these do not look like answers to “{manifest.settings.title}”: of {len(numbers)} "
            f"numbers from {len(sample)} students, {explained} are right, carried or a named "
            "mistake, which chance would give. Check the file and the build's folder. If both are "
            "right, give --mark-anyway. Nothing has been changed."
        )


def _chances(
    manifest: Manifest, sample: Sequence[StudentResult], trials: int
) -> Iterator[tuple[bool, float]]:
    """For each number: whether its sheet explains it, and the share of other sheets that do."""
    marking, sheets = markers(manifest), manifest.sheets
    for place, result in enumerate(sample):
        others = [sheets[(place * trials + n) % len(sheets)] for n in range(trials) if sheets]
        elsewhere = [
            {p.label: p for p in marked_on(marking, sheet, result.parts)}
            for sheet in {sheet.code: sheet for sheet in others}.values()
        ]
        for part in _numbers(result.parts, *Outcome):
            # A sheet with the same key, as when the givens are fixed, is no test of chance.
            there = [
                other.mark.outcome in _EXPLAINED
                for other in filter(None, (parts.get(part.label) for parts in elsewhere))
                if _answer(other) != _answer(part)
            ]
            yield part.mark.outcome in _EXPLAINED, sum(there) / max(len(there), 1)


def _answer(part: PartResult) -> str:
    return part.variant.keys[part.position].answer


def _numbers(parts: Iterable[PartResult], *outcomes: Outcome) -> list[PartResult]:
    return [part for part in parts if part.mark.outcome in outcomes and is_number(part)]
