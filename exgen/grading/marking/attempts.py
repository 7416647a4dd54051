"""Which of a student's submissions counts, and its marks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from fractions import Fraction
from typing import Literal

from exgen.aliases import Warn
from exgen.grading.doubts import Why, worded
from exgen.grading.grades import IN_TIME, Lateness, Marked, StudentResult
from exgen.grading.marking import rows
from exgen.grading.marking.evidence import (
    by_table,
    check_assignment,
    with_misfits_doubted,
    with_owners_named,
)
from exgen.grading.marking.lateness import Clock
from exgen.grading.marking.mark_book import MarkBook, Work
from exgen.grading.marking.marker import markers
from exgen.grading.marking.other_sheets import OtherSheets
from exgen.grading.marking.problem import Answer, Known, doubted, labels, marked_problem
from exgen.grading.matching.matched import Matched, Matching
from exgen.grading.submissions.submission import Submission
from exgen.grading.submissions.withdrawn import OtherIssues
from exgen.model.manifest import IssuedSheet, Manifest
from exgen.model.students import Student
from exgen.phrases import few

Attempt = Literal["best", "first", "last"]


def mark(
    manifest: Manifest,
    issues: OtherIssues,
    matching: Matching,
    attempt: Attempt | None,
    warn: Warn,
    book: MarkBook | None = None,
    *,
    mark_anyway: bool = False,
    extensions: Mapping[str, datetime] | None = None,
) -> Marked:
    """With no `attempt`, the best counts in a quiz, and the last of anything else."""
    examiner = Examiner(manifest, issues, matching, attempt, warn, extensions)
    if book:
        examiner.mark_ahead(book)
    results = list(map(examiner.result, matching.found))
    if not mark_anyway:
        # This week's answers must not vouch for last week's file beside them.
        for table, alone in by_table(matching):
            apart = Examiner(manifest, issues, alone, attempt, lambda note: None)
            check_assignment(manifest, alone, apart.results(matching, results), table)
        check_assignment(manifest, matching, results)
    examiner.summarize()
    results = with_owners_named(matching, results)
    if not mark_anyway:
        results = with_misfits_doubted(manifest, matching, results)
    # Last, since any doubt holds back the checks on whose work it is.
    results = [doubted(result, *result.late.doubts) for result in results]
    return Marked(manifest, results, matching.unmatched)


class Examiner:
    """Marks any one student of a matched class."""

    def __init__(
        self,
        manifest: Manifest,
        issues: OtherIssues,
        matching: Matching,
        attempt: Attempt | None,
        warn: Warn,
        extensions: Mapping[str, datetime] | None = None,
    ) -> None:
        self._alike: dict[str, dict[str, None]] = {}  # the students of whom each note is true
        self._settings = manifest.settings
        self._clock = Clock(manifest.settings, extensions or {}, matching)
        self._found = matching.found
        sent = (matched for own in matching.found.values() for matched in own)
        self._answered = {part for matched in sent for part in matched.submission.answers}
        self._attempt = attempt or "best"
        self._of_rows = attempt or "last"
        self._warn = warn
        self._total = Fraction(manifest.points)
        self._markers = markers(manifest)
        self._known: Known | None = None
        self._fit = OtherSheets(manifest, issues, self._markers)
        self._pooled = {
            variant.code: (number, variant)
            for number, problem in enumerate(manifest.problems, start=1)
            for variant in problem.pool
        }

    def mark_ahead(self, book: MarkBook) -> None:
        book.fill(self._markers, map(self._works, self._found.values()))
        self._known = book.marks

    def _works(self, sent: Sequence[Matched]) -> Iterator[Work]:
        """The problems of each attempt in an LMS, and of a sheet as its last rows leave it."""
        on_sheet = [matched for matched in sent if matched.sheet]
        if on_sheet and (sheet := on_sheet[-1].sheet):
            answers = {p: text for m in on_sheet for p, text in m.submission.answers.items()}
            for number, variant in enumerate(sheet.variants, start=1):
                parts = labels(number, len(variant.keys))
                yield number, variant, [answers.get(part, "") for part in parts]
        for submission, _, _ in sent:
            answers, codes = submission.answers, submission.variants
            for code in dict.fromkeys(codes.values()):
                number, variant = self._pooled[code]
                parts = labels(number, len(variant.keys))
                yield number, variant, [answers[p] if codes.get(p) == code else "" for p in parts]

    def result(self, student: Student) -> StudentResult:
        sent = self._found[student]
        filled = (m.submission.source for m in sent if any(m.submission.answers.values()))
        result = self._timed(student, sent)
        sources = filter(None, [*filled, result.late.source])
        result = replace(result, sources=tuple(dict.fromkeys(sources)))
        quizzed = [matched for matched in sent if matched.submission.state]
        if not quizzed:
            return result
        finished = [m.submission for m in quizzed if m.submission.state == "finished"]
        doubts = next((matched.doubts for matched in quizzed if matched.doubts), ())
        return replace(
            doubted(result, *doubts) if finished else result,
            canvas_id=max(matched.submission.canvas_id for matched in quizzed),
            lms_points=self._kept_by_lms(result, finished) if finished and not doubts else None,
        )

    def results(self, other: Matching, known: Sequence[StudentResult]) -> list[StudentResult]:
        """Everybody's. Those `known` from another matching serve where the rows are the same."""
        return [
            result if len(sent) == len(other.found[result.student]) else self.result(result.student)
            for result in known
            if (sent := self._found.get(result.student))
        ]

    def summarize(self) -> None:
        for what, students in self._alike.items():
            self._warn(f"{what} ({len(students)}): {few(students)}.")

    def _note(self, student: Student, what: str) -> None:
        self._alike.setdefault(what, {})[student.id] = None

    def _kept_by_lms(self, result: StudentResult, finished: list[Submission]) -> Fraction | None:
        """Its gradebook holds the highest of its own marks, whichever attempt counts here."""
        marks = [(s.lms_share, s.lms_rounding) for s in finished if s.lms_share is not None]
        if len(marks) < len(finished) or not self._total:
            return None
        share, rounding = max(marks)
        agreed = abs(share - result.earned / self._total) <= rounding
        return result.earned if agreed else share * self._total

    def _timed(self, student: Student, sent: Sequence[Matched]) -> StudentResult:
        """Mark the work as it stood on each day that some came, and keep what is worth most."""
        if self._settings.deadline is None:
            if any(m.submission.receipt and m.submission.receipt.flagged for m in sent):
                self._note(student, "Late in Canvas, but marked in full, as no `deadline` is set")
            return self._counted(student, sent)
        dated = [(matched, self._lateness(student, matched.submission)) for matched in sent]
        worked = [late for matched, late in dated if _is_work(matched.submission)]
        days = sorted({(late.closed, late.days) for late in worked})
        taken = [day for day in days if not day[0]] or days[-1:]
        if taken != days and not taken[0][0]:
            self._note(student, "Also sent work after the end, which is not counted")
        results: list[StudentResult] = []
        for day in taken:
            by_then = [
                (matched, late) for matched, late in dated if (late.closed, late.days) <= day
            ]
            last = max((late for _, late in by_then), key=lambda late: (late.days, late.when))
            doubts = tuple({doubt: None for _, late in by_then for doubt in late.doubts})
            result = self._counted(student, [matched for matched, _ in by_then])
            if not (results and results[-1].parts == result.parts):
                results.append(replace(result, late=last._replace(doubts=doubts)))
        if len(results) < 2:
            return results[0] if results else self._counted(student, sent)
        best = _best(results)
        if best.late != results[-1].late:
            self._note(student, "An earlier submission counts, being worth more than the late one")
        return best

    def _lateness(self, student: Student, submission: Submission) -> Lateness:
        late = self._clock.lateness(student, submission)
        if late is None and _is_work(submission):
            self._note(student, _why_untimed(submission))
        return late or IN_TIME

    def _counted(self, student: Student, sent: Sequence[Matched]) -> StudentResult:
        on_paper = [matched for matched in sent if matched.sheet]
        from_sheet = [self._from_sheet(student, on_paper)] if on_paper else []
        finished = _in_order([m.submission for m in sent if m.submission.state == "finished"])
        counted = [result for result in from_sheet if result.state == "submitted"]
        counted += [self._from_lms(student, submission) for submission in finished]
        unfinished = any(matched.submission.state == "unfinished" for matched in sent)
        faults = [f"{s.place}: {s.fault}" for s, _, _ in sent if s.fault]
        if not counted:
            result = from_sheet[0] if from_sheet else StudentResult(student, self._total)
            doubts = (Why.ONLY_FAULTY_FILES.of(files=tuple(faults)),) if faults else ()
            return replace(result, state="unfinished" if unfinished else "absent", doubts=doubts)
        for fault in faults:
            self._warn(f"{student.id} also handed in a file that is not marked: {fault}.")
        if unfinished:
            self._note(student, "Also began an attempt that is unfinished, and not counted")
        if len(counted) == 1:
            return counted[0]
        self._note(student, f"Made several attempts, of which the {self._attempt} counts")
        return _best(counted) if self._attempt == "best" else self._in_turn(counted, finished)

    def _in_turn(self, counted: list[StudentResult], finished: list[Submission]) -> StudentResult:
        """The first or the last attempt. `finished` are those made in an LMS, earliest first."""
        if self._attempt == "first":
            chosen = counted[0]
            settled = all(finished[0].stamp.before(other.stamp) for other in finished[1:])
        else:
            chosen = counted[-1]
            settled = all(other.stamp.before(finished[-1].stamp) for other in finished[:-1])
        if not settled or len(counted) > len(finished):
            return doubted(chosen, Why.UNORDERED.of(attempt=self._attempt))
        return chosen

    def _from_sheet(self, student: Student, sent: Sequence[Matched]) -> StudentResult:
        # A row of the template that nobody filled in is not a submission.
        filled = [
            m
            for m in sent
            if m.submission.stamp.text or m.submission.scans or any(m.submission.answers.values())
        ]
        parts = rows.by_part(filled)
        if self._of_rows == "best":
            attempts = rows.as_attempts(parts)
        else:
            attempts = [rows.at_one_end(parts, first=self._of_rows == "first")]
        if any(len(own) > 1 for own in attempts[0].values()):
            self._note(student, "Submitted more than once, and answers that differ go to review")
        elif any(len(own) > 1 for own in parts.values()):
            self._note(student, f"Submitted more than once, and the {self._end} counts")
        results = [self._from_rows(student, sent, filled, attempt) for attempt in attempts]
        result = _best(results) if results[1:] else results[0]
        for doubts in {m.doubts: None for m in filled if not set(m.doubts) <= set(result.doubts)}:
            which = "an earlier" if self._of_rows == "last" else "another"
            self._warn(f"In {which} submission of {student.id}, {worded(doubts)}.")
        return result

    @property
    def _end(self) -> str:
        return "latest" if self._of_rows == "last" else self._of_rows

    def _from_rows(
        self,
        student: Student,
        sent: Sequence[Matched],
        filled: Sequence[Matched],
        attempt: rows.RowsByPart,
    ) -> StudentResult:
        standing = dict(attempt)
        used = list({id(m): m for own in standing.values() for m in own}.values()) or filled
        sheet = (used or sent)[-1].sheet
        assert isinstance(sheet, IssuedSheet)
        # Without a place for a part, a blank cannot be told from a missing column.
        long = any(matched.submission.long for matched in filled)
        placed = self._answered if long else {p for m in sent for p in m.submission.answers}
        unscanned = {part: own for m in filled for part, own in m.submission.doubts.items()}
        parts = []
        for number, variant in enumerate(sheet.variants, start=1):
            answers = {}
            for part in labels(number, len(variant.keys)):
                if part in standing:
                    answers[part] = rows.answer_in(standing.pop(part), part, self._end)
                else:
                    missing = filled and part not in placed
                    answers[part] = Answer(doubts=(Why.NO_COLUMN.of(),) if missing else ())
                if part in unscanned and not answers[part].text:
                    answers[part] = Answer(doubts=unscanned[part])
            parts += marked_problem(self._markers, number, variant, answers, self._known)
        for part, own in standing.items():
            if own[0].submission.answers[part]:
                self._warn(f"{student.id} answered {part}, which is not on their sheet.")
        coded = any(matched.coded for matched in used)
        state: Literal["submitted", "absent"] = "submitted" if filled else "absent"
        result = StudentResult(
            student, self._total, state, parts, tuple(rows.doubts_of(used, filled))
        )
        return doubted(result, *self._fit.doubts(result, sheet, coded))

    def _from_lms(self, student: Student, submission: Submission) -> StudentResult:
        by_code: dict[str, dict[str, Answer]] = {}
        for part, code in submission.variants.items():
            answer = Answer(submission.answers[part], submission.doubts.get(part, ()))
            by_code.setdefault(code, {})[part] = answer
        parts = [
            part
            for code, answers in by_code.items()
            for part in marked_problem(self._markers, *self._pooled[code], answers, self._known)
        ]
        parts.sort(key=lambda part: (part.number, part.position))
        doubts = submission.doubts.get("", ())
        return StudentResult(student, self._total, parts=parts, doubts=doubts)


def _is_work(submission: Submission) -> bool:
    return submission.state == "finished" or any(submission.answers.values())


def _why_untimed(submission: Submission) -> str:
    if submission.scans:
        cause = "a scan has no time"
    elif submission.uploader and not submission.receipt:
        cause = "no time is given for their upload; give Moodle's grading worksheet beside the zip"
    elif submission.receipt and not submission.receipt.stamps:
        cause = "Canvas gives no times, and did not mark them late by its own due date"
    elif not (submission.uploader or submission.table):
        cause = "an answers file has only the student's own clock"
    else:
        cause = f"{submission.table} has no time for them"
    return f"Taken to be in time, as {cause}"


def _in_order(attempts: Sequence[Submission]) -> list[Submission]:
    """Earliest first. An attempt that is in two downloads of a report is still one attempt."""
    if len(attempts) < 2:
        return list(attempts)
    keyed = {(s.stamp.sort_key(), *s.variants.items(), *s.answers.items()): s for s in attempts}
    return sorted(keyed.values(), key=lambda attempt: attempt.stamp.sort_key())


def _best(attempts: Sequence[StudentResult]) -> StudentResult:
    """The latest of the best. It is in doubt if a review could lift another above it."""
    chosen = max(reversed(attempts), key=lambda r: (r.net, not r.doubts, _most_after_review(r)))
    rivals = (r for r in attempts if r is not chosen and _most_after_review(r) > chosen.net)
    if rival := next(rivals, None):
        unread = [f"{part.label} '{part.response:.60}'" for part in rival.parts if part.doubts]
        return doubted(chosen, Why.RIVAL_ATTEMPT.of(unsettled=rival.doubts or tuple(unread)))
    return chosen


def _most_after_review(result: StudentResult) -> Fraction:
    if result.doubts:
        return result.less_penalty(result.max_points)
    points = (part.max_points if part.doubts else part.points for part in result.parts)
    return result.less_penalty(sum(points, Fraction(0)))
