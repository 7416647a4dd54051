"""Work that exgen has not seen: a person gives its points, part by part."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from exgen.grading.doubts import Why
from exgen.grading.grades import PartResult, StudentResult
from exgen.grading.marking.problem import Answer, Markers, labels, marked_problem
from exgen.grading.review.records import Standing, digest
from exgen.grading.review.store import Decision
from exgen.grading.review.subjects import Subjects, of_answer
from exgen.model.manifest import IssuedSheet, Manifest
from graders import Outcome

# Decisions are tied to the answer, so this can never change.
_UNSEEN = Answer("(on paper)", (Why.ON_PAPER.of(),))


class Papers:
    def __init__(self, manifest: Manifest, markers: Markers, subjects: Subjects) -> None:
        self._sheets = {s.owner.id: s for s in manifest.sheets if s.kind == "student"}
        self._markers = markers
        self._parts: dict[str, list[PartResult]] = {}
        self._subjects = subjects

    def opened(self, result: StudentResult) -> StudentResult:
        """Somebody who sent nothing, with each part of their own sheet awaiting its points."""
        sheet = self._sheets.get(result.student.id)
        if result.state == "submitted" or sheet is None:
            return result
        if result.student.id not in self._parts:
            self._parts[result.student.id] = list(self._unseen(sheet))
        return replace(result, state="submitted", parts=self._parts[result.student.id])

    def _unseen(self, sheet: IssuedSheet) -> Iterator[PartResult]:
        for number, variant in enumerate(sheet.variants, start=1):
            answers = dict.fromkeys(labels(number, len(variant.keys)), _UNSEEN)
            yield from marked_problem(self._markers, number, variant, answers)

    def as_decided(self, result: StudentResult, decisions: Iterable[Decision]) -> StudentResult:
        """Opened, once any of its parts has been marked."""
        marks = [one for one in decisions if one.part and any(one.verdict)]
        if not marks or (opened := self.opened(result)) is result:
            return result
        asked = {part.label for part in opened.parts}
        begun = any(
            one.part in asked and of_answer(one) == of_answer(self._subjects.now(opened, one.part))
            for one in marks
        )
        return opened if begun else result


def referred_if_unseen(part: PartResult) -> PartResult:
    """The marker takes it for an answer that cannot be read, which the student is not to hear."""
    if part.doubts[:1] != _UNSEEN.doubts:
        return part
    return replace(part, mark=part.mark._replace(outcome=Outcome.REFERRED, note=""))


def was_on_paper(standing: Standing) -> bool:
    return standing.typed == digest(*[_UNSEEN.text] * (standing.parts.count(";") + 1))
