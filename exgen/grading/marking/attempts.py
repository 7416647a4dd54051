"""Which of a student's submissions counts, and its marks."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Literal, NamedTuple

from exgen.aliases import Warn
from exgen.grading.grades import Matched, PartResult, StudentResult
from exgen.grading.marking.fit import Fit
from exgen.grading.marking.marker import markers
from exgen.grading.submissions.submission import Submission
from exgen.grading.submissions.withdrawn import OtherIssues
from exgen.model.manifest import IssuedSheet, Manifest, label
from exgen.model.students import Student
from exgen.model.variant import Variant
from exgen.phrases import both, few
from graders import Mark, Outcome

Attempt = Literal["best", "first", "last"]

NO_COLUMN = "the file has no column for this part"


class _Answer(NamedTuple):
    text: str = ""
    doubt: str = ""  # with a doubt, the text is shown but not marked


class Examiner:
    """`answered` holds the labels for which anybody's row has a place."""

    def __init__(
        self,
        manifest: Manifest,
        issues: OtherIssues,
        answered: set[str],
        attempt: Attempt,
        warn: Warn,
    ) -> None:
        self._fit = Fit(manifest, issues)
        self._alike: dict[str, list[str]] = {}  # the students of whom each note is true
        self._answered = answered
        self._attempt = attempt
        self._warn = warn
        self._total = Fraction(manifest.points)
        self._markers = markers(manifest)
        self._pooled = {
            variant.code: (number, variant)
            for number, problem in enumerate(manifest.problems, start=1)
            for variant in problem.pool
        }

    def result(self, student: Student, sent: Sequence[Matched]) -> StudentResult:
        result = self._counted(student, sent)
        quizzed = [matched for matched in sent if matched.submission.state]
        result.canvas_id = max((m.submission.canvas_id for m in quizzed), default="")
        finished = [m.submission for m in quizzed if m.submission.state == "finished"]
        doubt = next((matched.doubt for matched in quizzed if matched.doubt), "")
        if finished and doubt not in result.doubt:
            _add_doubt(result, doubt)
        if finished and not doubt:
            result.lms_points = self._kept_by_lms(result, finished)
        return result

    def summarize(self) -> None:
        for what, students in self._alike.items():
            self._warn(f"{what} ({len(students)}): {few(students)}.")

    def _note(self, student: Student, what: str) -> None:
        self._alike.setdefault(what, []).append(student.id)

    def _kept_by_lms(self, result: StudentResult, finished: list[Submission]) -> Fraction | None:
        """Its gradebook holds the highest of its own marks, whichever attempt counts here."""
        marks = [(s.lms_share, s.lms_rounding) for s in finished if s.lms_share is not None]
        if len(marks) < len(finished) or not self._total:
            return None
        share, rounding = max(marks)
        agreed = abs(share - result.earned / self._total) <= rounding
        return result.earned if agreed else share * self._total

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
            result.state = "unfinished" if unfinished else "absent"
            result.doubt = f"nothing they handed in can be marked: {few(faults)}" if faults else ""
            return result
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
            _add_doubt(chosen, f"the times do not show which attempt was the {self._attempt}")
        return chosen

    def _from_sheet(self, student: Student, sent: Sequence[Matched]) -> StudentResult:
        # A row of the template that nobody filled in is not a submission.
        filled = [m for m in sent if m.submission.stamp.text or any(m.submission.answers.values())]
        by_part: dict[str, list[Matched]] = {}
        for matched in filled:
            for part in matched.submission.answers:
                by_part.setdefault(part, []).append(matched)
        standing = {part: _standing(rows) for part, rows in by_part.items()}
        used = list({id(m): m for rows in standing.values() for m in rows}.values()) or filled
        sheet = (used or sent)[-1].sheet
        assert isinstance(sheet, IssuedSheet)
        result = StudentResult(student, self._total, "submitted" if filled else "absent")
        result.doubt = "; ".join(_doubts(used, filled))
        self._note_repeats(student, by_part, standing)
        for doubt in {m.doubt: None for m in filled if m.doubt not in result.doubt}:
            self._warn(f"In an earlier submission of {student.id}, {doubt}.")

        # Without a place for a part, a blank cannot be told from a missing column.
        long = any(matched.submission.long for matched in filled)
        placed = self._answered if long else {p for m in sent for p in m.submission.answers}
        for number, variant in enumerate(sheet.variants, start=1):
            answers = {}
            for part in _labels(number, len(variant.keys)):
                if part in standing:
                    answers[part] = _answer(standing.pop(part), part)
                else:
                    missing = filled and part not in placed
                    answers[part] = _Answer(doubt=NO_COLUMN if missing else "")
            result.parts += self._marked(number, variant, answers)
        for part, rows in standing.items():
            if rows[0].submission.answers[part]:
                self._warn(f"{student.id} answered {part}, which is not on their sheet.")
        coded = any(sheet.code in matched.submission.sheet.upper() for matched in used)
        _add_doubt(result, self._fit.doubt(result, sheet, coded))
        return result

    def _note_repeats(
        self,
        student: Student,
        by_part: Mapping[str, Sequence[Matched]],
        standing: Mapping[str, Sequence[Matched]],
    ) -> None:
        if any(len(rows) > 1 for rows in standing.values()):
            self._note(student, "Submitted more than once, and answers that differ go to review")
        elif any(len(rows) > 1 for rows in by_part.values()):
            self._note(student, "Submitted more than once, and the latest counts")

    def _from_lms(self, student: Student, submission: Submission) -> StudentResult:
        result = StudentResult(student, self._total)
        by_code: dict[str, dict[str, _Answer]] = {}
        for part, code in submission.variants.items():
            answer = _Answer(submission.answers[part], submission.doubts.get(part, ""))
            by_code.setdefault(code, {})[part] = answer
        for code, answers in by_code.items():
            result.parts += self._marked(*self._pooled[code], answers)
        result.parts.sort(key=lambda part: (part.number, part.position))
        result.doubt = submission.doubts.get("", "")
        return result

    def _marked(
        self, number: int, variant: Variant, answers: Mapping[str, _Answer]
    ) -> list[PartResult]:
        marker = self._markers[number, variant.exercise]
        asked = [
            (position, part, answers[part])
            for position, part in enumerate(_labels(number, len(variant.keys)))
            if part in answers
        ]
        clear = {variant.keys[at].id: answer.text for at, _, answer in asked if not answer.doubt}
        marks = marker.mark(variant, clear)
        results = []
        for position, part, (text, doubt) in asked:
            mark = Mark(Outcome.UNREADABLE, note=doubt) if doubt and text else marks[position]
            doubt = mark.note if mark.outcome is Outcome.UNREADABLE else doubt
            points = marker.points[position]
            results.append(PartResult(part, number, position, variant, text, mark, points, doubt))
        return results


@cache
def _labels(number: int, count: int) -> list[str]:
    return [label(number, position) for position in range(count)]


def _in_order(attempts: Sequence[Submission]) -> list[Submission]:
    """Earliest first. An attempt that is in two downloads of a report is still one attempt."""
    if len(attempts) < 2:
        return list(attempts)
    keyed = {(s.stamp.sort_key(), *s.variants.items(), *s.answers.items()): s for s in attempts}
    return sorted(keyed.values(), key=lambda attempt: attempt.stamp.sort_key())


def _best(attempts: Sequence[StudentResult]) -> StudentResult:
    """The latest of the best. It is in doubt if a review could lift another above it."""
    chosen = max(reversed(attempts), key=lambda r: (r.earned, not r.doubt, _most_after_review(r)))
    rivals = (r for r in attempts if r is not chosen and _most_after_review(r) > chosen.earned)
    if rival := next(rivals, None):
        unread = [f"{part.label} '{part.response:.60}'" for part in rival.parts if part.doubt]
        _add_doubt(chosen, f"another attempt could be the best: {rival.doubt or few(unread)}")
    return chosen


def _most_after_review(result: StudentResult) -> Fraction:
    if result.doubt:
        return result.max_points
    points = (part.max_points if part.doubt else part.points for part in result.parts)
    return sum(points, Fraction(0))


def _add_doubt(result: StudentResult, doubt: str) -> None:
    result.doubt = both(result.doubt, doubt)


def _standing(rows: list[Matched]) -> list[Matched]:
    """The rows for a part that no later row replaces: one, unless the times leave it open."""
    if len(rows) == 1:
        return rows
    latest = max(rows, key=lambda matched: matched.submission.stamp.sort_key()).submission
    return [matched for matched in rows if not matched.submission.stamp.before(latest.stamp)]


def _answer(rows: Sequence[Matched], part: str) -> _Answer:
    if len(rows) == 1:
        return _Answer(rows[0].submission.answers[part])
    places = {m.submission.answers[part]: m.submission.place for m in reversed(rows)}
    if len(places) == 1:
        return _Answer(*places)
    texts = list(dict.fromkeys(matched.submission.answers[part] for matched in rows))
    where = few([places[text] for text in texts])
    doubt = f"answered more than once, and no timestamp shows which is the latest: {where}"
    return _Answer(" | ".join(text or "(blank)" for text in texts), doubt)


def _doubts(used: Sequence[Matched], filled: Sequence[Matched]) -> Iterator[str]:
    """Why the rows that count may not be this student's work on one sheet."""
    yield from filter(None, dict.fromkeys(matched.doubt for matched in used))
    if any(matched.sheet is not used[0].sheet for matched in used):
        yield "they sent answers under more than one sheet code"
    uploaders = dict.fromkeys(filter(None, (matched.submission.uploader for matched in filled)))
    if len({uploader.number for uploader in uploaders}) > 1:
        names = few([uploader.name for uploader in uploaders])
        yield f"their answers were handed in by more than one person: {names}"
