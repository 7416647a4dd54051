"""What a decision is about: one answer, by one person, to one assignment.

Its `check` is a digest of the student's id, the part and the answer, then one of the assignment and
the person. Format 1 had only the first.
"""

from collections.abc import Mapping
from dataclasses import replace
from enum import Enum

from exgen.grading.grades import StudentResult
from exgen.grading.review.history import History
from exgen.grading.review.ownership import same_assignment, same_person
from exgen.grading.review.reasons import unpack
from exgen.grading.review.records import Standing, answer_digest, digest
from exgen.grading.review.store import Decision
from exgen.model.manifest import Manifest
from exgen.model.students import Student

_OF_ANSWER = 11  # characters of a check


class Unapplied(Enum):
    NOBODY = "the id fits no student, or several"
    NO_PART = "there is no such part"
    NO_ANSWER = "these files have no such answer"
    CHANGED = "the answer or the variant has changed since"
    OTHER_ASSIGNMENT = "it was made for another assignment"
    OTHER_PERSON = "it was made for another person with this id"
    OTHER_EITHER = "it was made for another assignment or person"


class Subjects:
    def __init__(self, manifest: Manifest, history: History) -> None:
        self._manifest = manifest
        self._history = history
        self._last = history.last.assignment if history.last else manifest.identity

    def placed(self, decision: Decision) -> Decision:
        """One in format 1 was made for the assignment that was last graded in its folder."""
        if decision.assignment or len(decision.check) != _OF_ANSWER:
            return decision
        return replace(decision, assignment=self._last)

    def now(self, result: StudentResult, label: str) -> Decision:
        """A decision yet to be made, about the answer in today's files."""
        if result.state == "submitted":
            parts = (part for part in result.parts if label in ("", part.label))
            answers = {part.label: answer_digest(part) for part in parts}
        else:
            # A 0 for handing nothing in must not return when a later file is graded alone.
            answers = {"": "absent", **_answers(self._history.earlier(result.student))}
        return _about(self._manifest.identity, result.student, label, answers)

    def as_seen(self, result: StudentResult, label: str) -> Decision | None:
        """A row added by hand is about what the last run showed."""
        student, last = result.student, self._history.last
        seen = last.students.get(student.id) if last else None
        answers, submitted = _answers(seen), result.state == "submitted"
        vanished = not submitted and self._history.earlier(student)
        if seen and (label in answers or (answers and not label and not vanished)):
            return _about(self._last, Student(student.id, seen.name, seen.email), label, answers)
        if label and not (submitted and any(part.label == label for part in result.parts)):
            return None
        if same_assignment(self._last, self._manifest):
            return self.now(result, label)
        return _about(self._last, student, label, {label: "absent"})

    def foreign(self, decision: Decision, student: Student) -> Unapplied | None:
        """Why it is not about this student's work on this assignment, if it is not."""
        if decision.check[_OF_ANSWER:] == _of_owner(self._manifest.identity, student):
            return None
        if not decision.assignment:
            return Unapplied.OTHER_EITHER
        if not same_assignment(decision.assignment, self._manifest):
            return Unapplied.OTHER_ASSIGNMENT
        theirs = same_person(decision.person, student, self._manifest)
        return None if theirs else Unapplied.OTHER_PERSON


def of_answer(decision: Decision) -> str:
    return decision.check[:_OF_ANSWER]


def _about(assignment: str, who: Student, label: str, answers: Mapping[str, str]) -> Decision:
    """The check starts with a letter, so that no spreadsheet takes it for a number."""
    covered = [answers[part] for part in ([label] if label else sorted(answers))]
    check = f"k{digest(who.id, label, *covered)}{_of_owner(assignment, who)}"
    return Decision(who.id, who.name, label, check=check, assignment=assignment, email=who.email)


def _of_owner(assignment: str, who: Student) -> str:
    return digest(assignment, who.name, who.email)[:6]


def _answers(standing: Standing | None) -> dict[str, str]:
    return {label: p.answer for label, p in unpack(standing.parts).items()} if standing else {}
