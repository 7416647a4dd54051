"""Which of a student's submissions counts, and its marks."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from exgen.manifest import IssuedSheet, Manifest, label
from exgen.results.marking import Marker
from exgen.results.matching import Matched
from exgen.results.model import PartResult, StudentResult
from exgen.students import Student
from exgen.submissions.submission import Submission
from exgen.variant import Variant
from graders import Mark, Outcome

Attempt = Literal["best", "first", "last"]

NO_COLUMN = "the file has no column for this part"


class _Answer(NamedTuple):
    text: str = ""
    doubt: str = ""  # with a doubt, the text is shown but not marked


class Examiner:
    """`answered` holds the labels for which anybody's row has a place."""

    def __init__(
        self, manifest: Manifest, answered: set[str], attempt: Attempt, warn: Callable[[str], None]
    ) -> None:
        self._answered = answered
        self._attempt = attempt
        self._warn = warn
        self._total = sum((Fraction(problem.points) for problem in manifest.problems), Fraction(0))
        self._markers = {
            (number, name): Marker(manifest.exercises[name], problem, manifest.settings.policy)
            for number, problem in enumerate(manifest.problems, start=1)
            for name in problem.weights
        }
        self._pooled = {
            variant.code: (number, variant)
            for number, problem in enumerate(manifest.problems, start=1)
            for variant in problem.pool
        }

    def result(self, student: Student, sent: Sequence[Matched]) -> StudentResult:
        on_paper = [matched for matched in sent if matched.sheet]
        results = [self._from_sheet(student, on_paper)] if on_paper else []
        finished = [m.submission for m in sent if m.submission.state == "finished"]
        in_order = _in_time_order(finished)
        attempts = [self._from_lms(student, submission) for submission in in_order or finished]
        unfinished = any(matched.submission.state == "unfinished" for matched in sent)
        counted = [result for result in (*results, *attempts) if result.state == "submitted"]
        if not counted:
            blank = results[0].parts if results else []
            return StudentResult(
                student, self._total, "unfinished" if unfinished else "absent", blank
            )
        if unfinished:
            self._warn(f"{student.id} also has an unfinished attempt, which is not counted.")
        if self._attempt == "best":
            chosen = max(reversed(counted), key=lambda result: result.earned)
        else:
            chosen = counted[0 if self._attempt == "first" else -1]
            if len(counted) > 1 and (in_order is None or len(counted) > len(attempts)):
                chosen.doubt = f"the times do not show which attempt was the {self._attempt}"
        if len(counted) > 1:
            self._warn(f"{student.id} made {len(counted)} attempts; the {self._attempt} counts.")
        return chosen

    def _from_sheet(self, student: Student, sent: Sequence[Matched]) -> StudentResult:
        # A row of the template that nobody filled in is not a submission.
        filled = [m for m in sent if m.submission.stamp.text or any(m.submission.answers.values())]
        rows = [matched.submission for matched in filled or sent[:1]]
        in_order = _in_time_order(rows)
        latest = next(m for m in sent if m.submission is (in_order or rows)[-1])
        sheet = latest.sheet
        assert isinstance(sheet, IssuedSheet)
        doubts = [matched.doubt for matched in ([latest] if in_order else filled)]
        if not in_order and any(matched.sheet is not sheet for matched in filled):
            doubts.append("they sent answers under more than one sheet code")
        result = StudentResult(student, self._total, "submitted" if filled else "absent")
        result.doubt = "; ".join(dict.fromkeys(filter(None, doubts))) if filled else ""
        if any(sum(part in row.answers for row in rows) > 1 for part in self._answered):
            rule = "the latest counts" if in_order else "answers that differ go to review"
            self._warn(f"{student.id} submitted more than once; {rule}.")
        for number, variant in enumerate(sheet.variants, start=1):
            labels = [label(number, position) for position in range(len(variant.keys))]
            answers = {part: self._answer(part, rows) if filled else _Answer() for part in labels}
            result.parts += self._marked(number, variant, answers)
        return result

    def _answer(self, part: str, rows: Sequence[Submission]) -> _Answer:
        own = [row for row in rows if part in row.answers]
        if not own:
            skipped = part in self._answered and any(row.long for row in rows)
            return _Answer(doubt="" if skipped else NO_COLUMN)
        texts = list(dict.fromkeys(row.answers[part] for row in own))
        if len(texts) == 1:
            return _Answer(texts[0])
        if in_order := _in_time_order(own):
            return _Answer(in_order[-1].answers[part])
        places = " and ".join(row.place for row in own)
        doubt = f"answered more than once, and no timestamp shows which is the latest: {places}"
        return _Answer(" | ".join(text or "(blank)" for text in texts), doubt)

    def _from_lms(self, student: Student, submission: Submission) -> StudentResult:
        result = StudentResult(student, self._total)
        for code in dict.fromkeys(submission.variants.values()):
            answers = {
                part: _Answer(submission.answers[part], submission.doubts.get(part, ""))
                for part, own_code in submission.variants.items()
                if own_code == code
            }
            result.parts += self._marked(*self._pooled[code], answers)
        result.parts.sort(key=lambda part: (part.number, part.position))
        result.doubt = submission.doubts.get("", "")
        if submission.lms_share is not None:
            gap = abs(submission.lms_share - result.earned / self._total)
            if gap > submission.lms_rounding:
                result.lms_points = submission.lms_share * self._total
        return result

    def _marked(
        self, number: int, variant: Variant, answers: Mapping[str, _Answer]
    ) -> list[PartResult]:
        marker = self._markers[number, variant.exercise]
        asked = [
            (position, part, answers[part])
            for position in range(len(variant.keys))
            if (part := label(number, position)) in answers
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


def _in_time_order(rows: Sequence[Submission]) -> list[Submission] | None:
    """Earliest first; None unless the times settle it, whichever way dates are read."""
    if len(rows) < 2:
        return list(rows)
    readings = [times for row in rows if (times := row.stamp.readings())]
    if len(readings) < len(rows):
        return None
    first, second = (sorted(range(len(rows)), key=lambda i: readings[i][way]) for way in (0, 1))
    tied = readings[first[-1]] == readings[first[-2]] and _differ(rows[first[-1]], rows[first[-2]])
    return None if first != second or tied else [rows[position] for position in first]


def _differ(one: Submission, other: Submission) -> bool:
    return any(other.answers.get(part, text) != text for part, text in one.answers.items())
