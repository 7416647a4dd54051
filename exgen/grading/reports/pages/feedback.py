"""What each student is told. The web page and the PDF both show exactly this."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import starmap
from typing import Literal, NamedTuple

from exgen.exporters.compose import Composer
from exgen.exporters.document import Part, Problem, ShownAnswer, Text
from exgen.exporters.wording import one_line
from exgen.files.spreadsheet import points_text
from exgen.grading.doubts import Why
from exgen.grading.grades import Grades, PartResult, StudentResult, total
from exgen.grading.reports.pages.diagnosis import Diagnoser, sentence
from exgen.model.definition import WorkedPart
from exgen.model.manifest import Manifest
from exgen.model.students import Student, file_stem
from exgen.phrases import counted, listed
from graders import Outcome, Reason

Tone = Literal["good", "fair", "poor", "open", "none"]
_Ratios = tuple[tuple[int, int], tuple[int, int]]

_LONGEST_QUOTE = 300
VERDICTS = {
    Outcome.BLANK: "No answer",
    Outcome.UNREADABLE: "Could not be read",
    Outcome.CORRECT: "Correct",
    Outcome.MISTAKE: "A common mistake",
    Outcome.CARRIED: "Follows from your earlier answer",
    Outcome.IMPRECISE: "Rounded too far",
    Outcome.PARTIAL: "Partly correct",
    Outcome.WRONG: "Not correct",
    Outcome.REFERRED: "Not marked",
}
_BY_HAND = "Marked by your instructor"
FOR_REASON = {Reason.ROUNDED: "Rounded too far", Reason.REPEATED: "The same slip again"}
_NOTHING_TO_MARK = {
    "absent": "No answers were received from you. If you handed some in, tell your instructor.",
    "unfinished": "Your attempt was not finished, so it has not been marked.",
}
# The doubt itself is for the instructor: it may name another student and their sheet.
_IN_DOUBT = (
    "Your instructor needs to check your submission before it is marked. "
    "Marks and solutions will follow."
)
_WITHHELD = "The answers and the worked solution will follow once this problem has been reviewed."


class PartFeedback(NamedTuple):
    part: Part
    typed: str  # plain text, with its lines if it is written; for options, their letters
    tone: Tone
    verdict: str
    points: str
    diagnosis: tuple[Text, ...]
    remark: str  # plain text
    comment: str
    answer: ShownAnswer | None
    box: str  # a data URL of the scan of their own answer


class ProblemFeedback(NamedTuple):
    problem: Problem  # without its solution while that is withheld
    points: str
    parts: tuple[PartFeedback, ...]
    notice: str  # in place of a withheld solution


class Feedback(NamedTuple):
    """Its strings are plain text."""

    stem: str
    student: Student
    points: str = ""
    max_points: str = ""
    notices: tuple[str, ...] = ()
    comment: str = ""
    problems: tuple[ProblemFeedback, ...] = ()


def stems(grades: Grades) -> Iterator[str]:
    """What each student's files are called."""
    issued = {sheet.owner.id: sheet.stem for sheet in grades.manifest.sheets}
    used = {stem.casefold() for stem in issued.values()}
    for result in grades.students:
        yield issued.pop(result.student.id, "") or file_stem(result.student.id, used)


def _by_variant(parts: Sequence[PartResult]) -> list[list[PartResult]]:
    """Usually by problem, but an LMS may draw each part of a problem from another variant."""
    groups: dict[tuple[int, str], list[PartResult]] = {}
    for part in parts:
        groups.setdefault((part.number, part.variant.code), []).append(part)
    return list(groups.values())


def quoted(typed: str) -> str:
    line = one_line(typed)
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}…"


class FeedbackWriter:
    def __init__(self, manifest: Manifest) -> None:
        # Without the sheets, it is small to send to a worker process.
        self.composer = Composer(replace(manifest, sheets=[]))
        self._stems = {v.code: sheet.stem for sheet in manifest.sheets for v in sheet.variants}
        self._diagnosers: dict[tuple[int, str], Diagnoser] = {}

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_diagnosers": {}}

    def feedback(self, result: StudentResult, stem: str) -> Feedback:
        bare = Feedback(stem, result.student)
        if result.in_doubt:
            return bare._replace(notices=(_IN_DOUBT,))
        points = result.points
        bare = bare._replace(comment=result.comment)
        if points is not None:
            bare = bare._replace(points=_text(points), max_points=_text(result.max_points))
        if result.state != "submitted":
            # They may yet hand in this very sheet, whatever mark the instructor has given.
            return bare._replace(notices=(_NOTHING_TO_MARK[result.state],) * (points is None))
        if set(result.doubts) - set(result.late.doubts) and not result.accepted:
            # A total from the instructor does not settle whose sheet was answered.
            return bare
        problems = tuple(map(self._problem, _by_variant(result.parts)))
        return bare._replace(notices=tuple(_notices(result)), problems=problems)

    def _problem(self, results: Sequence[PartResult]) -> ProblemFeedback:
        number, variant = results[0].number, results[0].variant
        composer = self.composer.problems[number - 1][variant.exercise]
        if (number, variant.exercise) not in self._diagnosers:
            self._diagnosers[number, variant.exercise] = Diagnoser(composer)
        # An answer that never arrived may still be handed in, and each part helps with the next.
        withheld = any(result.awaits_review and not _arrived(result) for result in results)
        stem = self._stems.get(variant.code, "")
        problem = composer.problem(variant, stem, solved=not withheld)._replace(data=None)
        marks = {result.key.id: result.mark for result in results}
        diagnoser, parts = self._diagnosers[number, variant.exercise], []
        ratios = tuple(map(_ratios, results))
        for result, own in zip(results, ratios, strict=True):
            part, asked = problem.parts[result.position], composer.definition.parts[result.position]
            diagnosis: tuple[Text, ...] = ()
            answer, right = None, result.mark.outcome is Outcome.CORRECT
            # The rubric and the accepted answers wait for the mark, as does a scanned answer's key.
            pending = result.awaits_review and (result.scan or not isinstance(asked, WorkedPart))
            if problem.solution and not pending and (not right or part.has_reasons):
                answer = problem.solution.answers[result.position]
                diagnosis = tuple(diagnoser.explain(result, problem.parts, marks))
            parts.append(_part(result, part, _standing((own,)), diagnosis, answer))
        points = _standing(ratios)[1]
        return ProblemFeedback(problem, points, tuple(parts), "" if problem.solution else _WITHHELD)


def _arrived(result: PartResult) -> bool:
    return bool(result.response) and Why.ON_PAPER.of() not in result.doubts


def _part(
    result: PartResult,
    part: Part,
    standing: tuple[Tone, str],
    diagnosis: tuple[Text, ...],
    answer: ShownAnswer | None,
) -> PartFeedback:
    mark, remark = result.mark, sentence(result.mark.note)
    verdict, (tone, points) = FOR_REASON.get(mark.reason, VERDICTS[mark.outcome]), standing
    for doubt in result.doubts:
        if doubt.kind is Why.REPEATED:
            remark = sentence(str(doubt.fact("told")))
    if result.awaits_review:
        tone, verdict, points = "open", "Awaiting review", f"? of {counted(part.points, 'point')}"
        remark = remark if _arrived(result) else "No answer to this part has been received."
    elif result.awarded is not None and (part.lines or mark.outcome is Outcome.REFERRED):
        verdict, remark = _BY_HAND, ""
    elif result.awarded is not None and result.awarded != mark.credit * result.max_points:
        verdict, remark = _BY_HAND, ""
        # A diagnosis under full marks would contradict the instructor.
        diagnosis = () if tone == "good" else diagnosis
    if result.reading and not mark.chosen:
        remark = f"Your instructor read this as {quoted(result.reading)}. {remark}".strip()
    if part.lines:
        typed = "" if mark.outcome is Outcome.BLANK else result.response
    elif mark.chosen:
        typed = ", ".join([option.letter for option in part.options if option.id in mark.chosen])
    else:
        typed = quoted(result.response)
    box = ""
    if result.scan:
        box = f"data:image/png;base64,{b64encode(result.scan.picture.read_bytes()).decode()}"
        # Nothing is said of a machine's reading that may not be what they wrote.
        if result.doubts and not (result.accepted or result.reading):
            typed, remark, diagnosis = "", "", ()
            verdict = verdict if result.awaits_review else _BY_HAND
        elif result.reading and not mark.chosen:
            typed = ""
    return PartFeedback(
        part, typed, tone, verdict, points, diagnosis, remark, result.comment, answer, box
    )


def _ratios(result: PartResult) -> _Ratios:
    return result.points.as_integer_ratio(), result.max_points.as_integer_ratio()


@lru_cache(maxsize=4096)
def _standing(parts: tuple[_Ratios, ...]) -> tuple[Tone, str]:
    """How some parts went, from their points and worth. Fractions are slow to hash and add."""
    earned, most = (total(starmap(Fraction, column)) for column in zip(*parts, strict=True))
    if not (earned or most):
        return "none", "not counted"
    tone: Tone = "good" if earned >= most else "fair" if earned > 0 else "poor"
    return tone, f"{_text(earned)} of {counted(_text(most), 'point')}"


def _notices(result: StudentResult) -> Iterator[str]:
    if result.awarded is not None:
        yield "Your instructor set this total, in place of the sum of the parts."
        return
    if result.late.share:
        yield (
            f"Late penalty: {counted(_text(result.penalty), 'point')}, for "
            f"{counted(result.late.days, 'day')} late. The parts add up to {_text(result.earned)}."
        )
    elif result.late.decided and not result.late.days:
        yield "Your instructor has waived the late penalty."
    if result.floor is not None and result.floor > result.net:
        now = "That leaves" if result.late.share else "The parts now add up to"
        yield f"{now} {_text(result.net)}, but your earlier total stands."
    if waiting := [part.label for part in result.parts if part.awaits_review]:
        yield f"Your instructor has yet to review {listed(waiting)}, so your total may rise."
    if result.lms_points is not None and result.differs_from_lms:
        yield (
            f"The quiz itself showed {counted(_text(result.lms_points), 'point')}. "
            "The total here comes from marking your answers again."
        )


def _text(points: Fraction) -> str:
    return points_text(points, 2)
