"""Which student, part and answer each of the instructor's rows in `review.csv` is about."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

from exgen.errors import ExgenError
from exgen.grading.grades import Grades
from exgen.grading.review.review_file import FILE_NAME, Entry
from exgen.grading.submissions.responses import part_label
from exgen.model.students import Student, loosely
from exgen.people.directory import AmbiguousError, Directory

_ROUNDED_ID = re.compile(r"\d(?:[.,]\d{1,20})?E\+\d\d?", re.IGNORECASE)
_WHOLE = ("", "all", "total")


class Decisions:
    """`stored` is the file as exgen last wrote it. `check_for` binds a row that has no check."""

    def __init__(
        self,
        grades: Grades,
        stored: Sequence[Entry],
        check_for: Callable[[str, str], str],
    ) -> None:
        self._notes = grades.notes
        self._labels = grades.manifest.labels()
        students = [result.student for result in grades.students]
        self._directory = Directory(students, (), lambda note: None)
        self._by_name = {student.name: student for student in students if student.name}
        self._stored = stored
        self._listed = {entry.check: entry for entry in stored if entry.check}
        self._check_for = check_for

    def gather(self, typed: Sequence[Entry] | None) -> list[Entry]:
        """Every decision, from the file and from rows that have gone from it.

        A row that fits no student or part is as it was typed.
        """
        present = {entry.check for entry in typed or ()}
        gone = [e for e in self._listed.values() if e.filled and e.check not in present]
        unlabelled = {_content(entry): entry for entry in gone}
        found: dict[str, Entry] = {}
        strays = []
        for row in self._stored if typed is None else typed:
            if not row.filled:
                continue
            entry = self._identify(row, unlabelled)
            if not entry.check:
                strays.append(entry)
            else:
                found[entry.check] = _merged(found.get(entry.check, entry), entry)
        if restored := [entry for entry in gone if entry.check not in found]:
            self._notes.append(
                f"Rows with decisions had gone from {FILE_NAME}, and are back: {len(restored)}. "
                "To withdraw a decision, empty its points and comment."
            )
        return [*found.values(), *restored, *strays]

    def student(self, typed: str, name: str = "") -> Student | None:
        """The name tells 417 from a 00417 that lost its zeros."""
        try:
            return self._directory.find(Student(typed), self._by_name.get(name)) if typed else None
        except AmbiguousError:
            return None

    def _identify(self, row: Entry, unlabelled: dict[tuple[str, ...], Entry]) -> Entry:
        ours = self._listed.get(row.check)
        if ours and _is_id(row.student, ours.student) and self._is_label(row.part, ours.part):
            return replace(
                ours,
                points=row.points,
                max_points=row.max_points or ours.max_points,
                comment=ours.comment if row.comment == _narrowed(ours.comment) else row.comment,
                others=row.others,
                place=row.place,
            )
        # A check of ours on another student or part came with a copied row.
        student, part = self.student(row.student, row.name), self._label(row.part)
        if student is None or part is None:
            return replace(row, check="") if ours or not row.check else row
        entry = replace(row, student=student.id, name=student.name, part=part)
        if row.check and not ours:
            return entry
        if twin := unlabelled.get(_content(entry)):
            return replace(twin, others=row.others, place=row.place)
        return replace(entry, check=self._check_for(student.id, part), response="", max_points="")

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


def _content(entry: Entry) -> tuple[str, ...]:
    return entry.student, entry.part, entry.points, entry.comment


def _merged(first: Entry, second: Entry) -> Entry:
    """Two rows about one answer may add to each other, but not disagree."""
    if first.points and second.points and first.points != second.points:
        raise ExgenError(
            f"{second.place}: it gives {second.student} other points for "
            f"{second.part or 'the whole submission'} than {first.place.rpartition(', ')[2]} "
            "does. Empty the points in one of the two."
        )
    comment = " ".join(dict.fromkeys(filter(None, [first.comment, second.comment])))
    base = first if first.points else second
    return replace(base, comment=comment, others=first.others | second.others)
