"""A mark needs evidence that this person answered this sheet. These checks need the whole class."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from math import sqrt
from typing import NamedTuple, TypeVar

from exgen.errors import ExgenError
from exgen.grading.doubts import Doubt, Why
from exgen.grading.grades import PartResult, StudentResult
from exgen.grading.marking.marker import markers
from exgen.grading.marking.other_sheets import FITTING, is_number, typed_number
from exgen.grading.marking.problem import doubted, marked_on
from exgen.grading.matching.key_index import FEWEST_NUMBERS
from exgen.grading.matching.matched import Matched, Matching
from exgen.model.manifest import Manifest
from exgen.model.students import Student
from exgen.people.sameness import only_id_agrees
from graders import Outcome

_T = TypeVar("_T")
_FEWEST_STUDENTS = 10
_FEWEST_MISFITS = 4  # numbers of one student: fewer are often all wrong in honest work
_MOST_SAMPLED = 150
_TRIAL_MARKINGS = 450
_EXPLAINED = (*FITTING, Outcome.CARRIED)
_ON_ANOTHER_SHEET = (Why.FITS_VERSION, Why.FITS_REISSUE, Why.REISSUED_CODE, Why.OTHERS_NUMBERS)


class _Trial(NamedTuple):
    """How one typed number is marked."""

    own: Outcome
    elsewhere: list[Outcome]  # on other people's sheets


def with_owners_named(matching: Matching, results: Sequence[StudentResult]) -> list[StudentResult]:
    """Doubt a row that is a classmate's key, and the mark of anybody whose work is elsewhere."""
    named, found_under = [], {}
    for result in results:
        for owner, doubt in _classmates_numbers(matching, result):
            found_under[owner] = Why.NUMBERS_UNDER.of(student=result.student.id)
            result = doubted(result, doubt)
        for doubt in _strangers_email(matching, result):
            result = doubted(result, doubt)
        named.append(result)

    def traced(result: StudentResult) -> StudentResult:
        doubt = found_under.get(result.student)
        if result.state == "absent":
            doubt = doubt or matching.traces.get(result.student)
        elif doubt and (result.doubts or _has_own_work(result)):
            doubt = None
        return doubted(result, doubt) if doubt else result

    return list(map(traced, named))


def _has_own_work(result: StudentResult) -> bool:
    """Somebody whose answers were copied has; the other half of two swapped rows has not."""
    return len(_numbers(result.parts, Outcome.CORRECT)) >= FEWEST_NUMBERS


def _strangers_email(matching: Matching, result: StudentResult) -> Iterator[Doubt]:
    """Students use private addresses, so their code or their own numbers outweigh one."""
    for matched in () if result.doubts else matching.found[result.student]:
        who, sheet = matched.submission.who, matched.sheet
        if sheet and result.state == "submitted" and only_id_agrees(who, result.student):
            theirs = sheet.owner == result.student and (matched.coded or _has_own_work(result))
            if not theirs:
                yield Why.STRANGERS_EMAIL.of(given=who.email)
                return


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
    if len(strays) < FEWEST_NUMBERS:
        return
    own = _numbers(result.parts, Outcome.CORRECT)
    if holder := matching.keys.holder(
        list(map(typed_number, strays)), list(map(typed_number, own))
    ):
        count = len(_numbers(result.parts, *Outcome))
        evidence = Why.NUMBERS_FIT.of(there=holder.fitting, count=count, here=len(own))
        owner = holder.sheet.owner
        yield owner, Why.OTHERS_NUMBERS.of(student=owner.id, evidence=evidence)


def by_table(matching: Matching) -> Iterator[tuple[str, Matching]]:
    """A sample of each table's rows, where there are enough to judge it alone."""
    tables: dict[str, dict[Student, list[Matched]]] = {}
    for student, sent in matching.found.items():
        for matched in sent:
            if any(matched.submission.answers.values()):
                rows = tables.setdefault(matched.submission.table, {})
                rows.setdefault(student, []).append(matched)
    for table, rows in tables.items():
        if table and len(tables) > 1 and len(rows) >= _FEWEST_STUDENTS:
            yield table, matching._replace(found=dict(_sample(list(rows.items()))))


def _sample(everybody: list[_T]) -> list[_T]:
    return everybody[:: -(-len(everybody) // _MOST_SAMPLED)]


def check_assignment(
    manifest: Manifest, matching: Matching, results: Sequence[StudentResult], table: str = ""
) -> None:
    """Stop if the numbers fit their sheets no better than they fit other people's."""
    answered = [result for result in results if any(map(is_number, result.parts))]
    if len(answered) < _FEWEST_STUDENTS:
        return
    sample = _sample(answered)
    if _mostly_right(sample):
        return
    placed = (
        _is_coded(matching, result)
        or any(doubt.kind in _ON_ANOTHER_SHEET for doubt in result.doubts)
        for result in with_owners_named(matching, sample)
    )
    if 2 * sum(placed) < len(sample) and not _fit(manifest, sample):
        numbers = [part for result in sample for part in _numbers(result.parts, *Outcome)]
        explained = len(_numbers(numbers, *_EXPLAINED))
        raise ExgenError(
            (f"{table}: " if table else "")
            + f"these do not look like answers to “{manifest.settings.title}”: of {len(numbers)} "
            f"numbers from {len(sample)} students, {explained} are right, carried or a named "
            "mistake, which chance would give. Check the file and the build's folder. If both are "
            "right, give --mark-anyway. Nothing has been changed."
        )


def with_misfits_doubted(
    manifest: Manifest, matching: Matching, results: Sequence[StudentResult]
) -> list[StudentResult]:
    """A table with too few students to stop the run sends those with nothing to show to review."""
    tables: dict[frozenset[str], list[StudentResult]] = {}
    for result in results:
        if any(map(is_number, result.parts)):
            names = frozenset(m.submission.table for m in matching.found[result.student])
            tables.setdefault(names, []).append(result)
    doubts: dict[Student, list[Doubt]] = {}
    for rows in (rows for rows in tables.values() if len(rows) < _FEWEST_STUDENTS):
        misfits = {
            result.student: [Why.NOTHING_FITS.of(count=count)]
            for result in rows
            if (count := len(_numbers(result.parts, *Outcome))) >= _FEWEST_MISFITS
            and not (result.doubts or _is_coded(matching, result) or _has_own_work(result))
        }
        if misfits and not (_mostly_right(rows) or _fit(manifest, rows)):
            doubts |= misfits
    return [doubted(result, *doubts.get(result.student, ())) for result in results]


def _is_coded(matching: Matching, result: StudentResult) -> bool:
    return any(matched.coded for matched in matching.found[result.student])


def _mostly_right(results: Sequence[StudentResult]) -> bool:
    numbers = [part for result in results for part in _numbers(result.parts, *Outcome)]
    return 2 * len(_numbers(numbers, Outcome.CORRECT)) > len(numbers)


def _fit(manifest: Manifest, results: Sequence[StudentResult]) -> bool:
    trials = list(_trials(manifest, results))
    # Mistakes and follow-through are met by chance more often, and could drown a few right ones.
    return any(_beats_chance(trials, outcomes) for outcomes in (_EXPLAINED, [Outcome.CORRECT]))


def _beats_chance(trials: Sequence[_Trial], outcomes: Collection[Outcome]) -> bool:
    excess = variance = 0.0
    for own, elsewhere in trials:
        tried = max(len(elsewhere), 1)
        chance = sum(outcome in outcomes for outcome in elsewhere) / tried
        excess += (own in outcomes) - chance
        if not (own in outcomes and chance == 1):  # some parts carry on every sheet
            variance += chance * (1 + 1 / tried)
    spread = sqrt(variance)
    # A small class gets the benefit of the doubt; a large one need only get 3% of its numbers.
    return excess > max(0.5 + 2 * spread, min(4 * spread, 0.03 * len(trials)))


def _trials(manifest: Manifest, sample: Sequence[StudentResult]) -> Iterator[_Trial]:
    marking, sheets = markers(manifest), manifest.sheets
    trials = min(20, _TRIAL_MARKINGS // len(sample))
    for place, result in enumerate(sample):
        others = [sheets[(place * trials + n) % len(sheets)] for n in range(trials) if sheets]
        elsewhere = [
            {p.label: p for p in marked_on(marking, sheet, result.parts)}
            for sheet in {sheet.code: sheet for sheet in others}.values()
        ]
        for part in _numbers(result.parts, *Outcome):
            # A sheet with the same key, as when the givens are fixed, is no test of chance.
            there = [
                other.mark.outcome
                for other in filter(None, (parts.get(part.label) for parts in elsewhere))
                if other.key.answer != part.key.answer
            ]
            yield _Trial(part.mark.outcome, there)


def _numbers(parts: Iterable[PartResult], *outcomes: Outcome) -> list[PartResult]:
    return [part for part in parts if part.mark.outcome in outcomes and is_number(part)]
