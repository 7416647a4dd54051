"""Which student, part and answer each of the instructor's rows in `review.csv` is about."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from exgen.aliases import Warn
from exgen.grading.grades import Marked
from exgen.grading.review.edits import Edits
from exgen.grading.review.review_file import FILE_NAME
from exgen.grading.review.store import Decision, merged
from exgen.grading.review.subjects import Subjects, of_answer
from exgen.grading.submissions.responses import part_label
from exgen.model.students import Student, loosely
from exgen.people.directory import AmbiguousError, Directory

_ROUNDED_ID = re.compile(r"\d(?:[.,]\d{1,20})?E\+\d\d?", re.IGNORECASE)
_WHOLE = ("", "all", "total")


class RowMatcher:
    """`stored` is the file as exgen last wrote it."""

    def __init__(
        self, marked: Marked, stored: Sequence[Decision], subjects: Subjects, edits: Edits
    ) -> None:
        self._edits = edits
        self._labels = marked.manifest.labels()
        self._results = {result.student: result for result in marked.students}
        self._directory = Directory(self._results, (), lambda note: None)
        self._by_name = {student.name: student for student in self._results if student.name}
        self._subjects = subjects
        self._stored = list(map(subjects.placed, stored))
        self._listed = {decision.check: decision for decision in self._stored if decision.check}

    def gather(self, typed: Sequence[Decision] | None, warn: Warn) -> list[Decision]:
        """Every decision, from the file and from rows that have gone from it.

        A row that fits no student or part is as it was typed.
        """
        present = {row.check for row in typed or ()}
        gone = [d for d in self._listed.values() if d.filled and d.check not in present]
        unlabelled: dict[tuple[str, str], list[Decision]] = {}
        for decision in gone:
            unlabelled.setdefault((decision.student, decision.part), []).append(decision)
        found: dict[str, Decision] = {}
        strays = []
        for row in self._stored if typed is None else typed:
            if not row.filled and self._edits.first_missed(row.check, row.edition) is None:
                continue
            decision = self._identify(row, unlabelled)
            decision = self._edits.caught_up(
                decision, self._listed.get(decision.check), row.edition
            )
            if not decision.filled:
                continue
            if not decision.check:
                strays.append(decision)
            else:
                found[decision.check] = merged(found.get(decision.check, decision), decision)
        restored = [decision for decision in gone if decision.check not in found]
        edition = max((row.edition or 0 for row in typed or ()), default=0)
        if lost := [d for d in restored if self._edits.first_missed(d.check, edition) is None]:
            warn(
                f"Rows with decisions had gone from {FILE_NAME}, and are back: {len(lost)}. "
                "To withdraw a decision, empty its points, reading and comment."
            )
        return [*found.values(), *restored, *strays]

    def student(self, typed: str, name: str = "") -> Student | None:
        """The name tells 417 from a 00417 that lost its zeros."""
        try:
            return self._directory.find(Student(typed), self._by_name.get(name)) if typed else None
        except AmbiguousError:
            return None

    def _identify(
        self, row: Decision, unlabelled: dict[tuple[str, str], list[Decision]]
    ) -> Decision:
        ours = self._listed.get(row.check)
        if ours and _is_id(row.student, ours.student) and self._is_label(row.part, ours.part):
            return replace(_edited(ours, row), shown=row.shown)
        # A check of ours on another student or part came with a copied row.
        student, part = self.student(row.student, row.name), self._label(row.part)
        if student is None or part is None:
            return row.with_check("") if ours else row
        if row.check and not ours:
            name = student.name if row.name == _narrowed(student.name) else row.name
            return self._subjects.placed(replace(row, student=student.id, name=name, part=part))
        seen = self._subjects.as_seen(self._results[student], part)
        gone = unlabelled.get((student.id, part), [])
        twins = [decision for decision in gone if _content(decision) == _content(row)]
        twins += (d for d in gone if seen and _subject(d) == _subject(seen))
        if twins:
            return _edited(twins[0], replace(row, max_points=""))
        if seen and seen.check in self._listed:
            seen = replace(seen, shown=self._listed[seen.check].shown)
        return _edited(
            seen or Decision(student.id, student.name, part), replace(row, max_points="")
        )

    def _label(self, typed: str) -> str | None:
        if typed.lower() in _WHOLE:
            return ""
        label = part_label(typed, self._labels)
        return label if label in self._labels else None

    def _is_label(self, typed: str, label: str) -> bool:
        """A spreadsheet may take 1e for a number, and 1a or 1p for a time of day."""
        if typed == label or self._label(typed) == label:
            return True
        damage = {"e": r"([.,]0+)?(e\+0+)?", "a": ":00.*", "p": ":00.*"}.get(label[-1:])
        return bool(damage and re.fullmatch(f"0?{label[:-1]}{damage}", typed, re.IGNORECASE))


def _is_id(typed: str, student_id: str) -> bool:
    """Whether a spreadsheet could have made the one of the other."""
    if _ROUNDED_ID.fullmatch(typed) and student_id.isdecimal():
        rounded = Decimal(typed.replace(",", "."))
        return abs(rounded - Decimal(student_id)) <= Decimal(10) ** int(rounded.as_tuple().exponent)
    return loosely(typed) == loosely(student_id) or typed == _narrowed(student_id)


def _narrowed(text: str) -> str:
    """What Excel's plain CSV format leaves of a text."""
    return text.encode("cp1252", "replace").decode("cp1252")


def _edited(decision: Decision, row: Decision) -> Decision:
    return replace(
        decision,
        points=row.points,
        max_points=row.max_points or decision.max_points,
        reading=row.reading,
        comment=decision.comment if row.comment == _narrowed(decision.comment) else row.comment,
        others=row.others,
        place=row.place,
    )


def _content(decision: Decision) -> tuple[str, ...]:
    return decision.points, decision.reading, decision.comment


def _subject(decision: Decision) -> tuple[str, ...]:
    return of_answer(decision), decision.assignment, decision.name
