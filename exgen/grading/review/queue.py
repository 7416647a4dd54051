"""What needs a person, and applying what the person has decided."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from exgen.errors import ExgenError
from exgen.files.output import PRIVATE
from exgen.files.sources import read_files
from exgen.files.spreadsheet import points_text, read_points
from exgen.grading.doubts import Why, worded
from exgen.grading.grades import Grades, PartResult, StudentResult
from exgen.grading.review.decisions import Decisions
from exgen.grading.review.records import FORMAT, answer_digest, digest, read_record, record_bytes
from exgen.grading.review.review_file import (
    ACCEPT,
    FILE_NAME,
    Entry,
    entries_bytes,
    one_line,
    read_entries,
)
from exgen.phrases import some

_COPY = f"{PRIVATE}/decisions.json"
_MOST_ERRORS = 10

Target = PartResult | StudentResult
Answers = Mapping[str, str]  # the digest of each answer, by label


@dataclass
class _Copy:
    """The rows as last written, from which a deleted or damaged one is recovered."""

    format: int
    entries: list[Entry]


class Review:
    """Reads `review.csv` at once. `seen` holds each student's answers when they last had any."""

    def __init__(self, grades: Grades, seen: Mapping[str, Answers]) -> None:
        self._grades = grades
        self._seen = seen
        self._results = {result.student.id: result for result in grades.students}
        self._path = grades.folder / FILE_NAME
        self._file = next(read_files([self._path])) if self._path.exists() else None
        copy = read_record(grades.folder / _COPY, _Copy, f"only {FILE_NAME} holds your decisions")
        self._decisions = Decisions(grades, copy.entries if copy else [], self._check_as_seen)
        self._entries: list[Entry] = []
        self._errors: list[str] = []
        self._unused: list[Entry] = []

    def apply(self) -> None:
        """Put the instructor's points and comments on the results, and list what is still open."""
        by_student: dict[str, list[Entry]] = {}
        for entry in self._decisions.gather(read_entries(self._file) if self._file else None):
            clear = entry.check or self._decisions.student(entry.student, entry.name)
            by_student.setdefault(entry.student if clear else "", []).append(entry)
        for result in self._grades.students:
            self._entries += self._rows(result, by_student.pop(result.student.id, []))
        for entries in by_student.values():
            self._entries += (self._kept(e, "the id fits no student, or several") for e in entries)
        self._entries += self._unmatched()
        if self._errors:
            more = ["There are more."] * (len(self._errors) > _MOST_ERRORS)
            closing = "Correct the file and run again; nothing has been changed."
            raise ExgenError("\n".join([*self._errors[:_MOST_ERRORS], *more, closing]))
        self._report()

    def files(self) -> Iterator[tuple[str, bytes]]:
        """The copy goes first: an older copy would bring a withdrawn decision back."""
        entries = [replace(entry, place="") for entry in self._entries]
        yield _COPY, record_bytes(_Copy(FORMAT, entries))
        yield FILE_NAME, entries_bytes(entries)

    def check_untouched(self) -> None:
        now = self._path.read_bytes() if self._path.exists() else None
        if now != (self._file and self._file.data):
            raise ExgenError(f"{self._path}: it was saved while grading ran. Run again.")

    def _rows(self, result: StudentResult, decided: list[Entry]) -> Iterator[Entry]:
        targets: dict[str, Target] = {"": result}
        if result.state == "submitted":
            targets |= {part.label: part for part in result.parts}
        for label, target in targets.items():
            if own := [entry for entry in decided if entry.part == label]:
                yield from self._decide(result, label, target, own)
            elif target.doubt and target.max_points:
                yield self._open(result, label, target)
        for entry in decided:
            if entry.part not in targets:
                exists = entry.part in self._grades.manifest.labels()
                why = "these files have no such answer" if exists else "there is no such part"
                yield self._kept(entry, why)

    def _decide(
        self, result: StudentResult, label: str, target: Target, entries: list[Entry]
    ) -> Iterator[Entry]:
        check = self._check_now(result, label)
        stale = [entry for entry in entries if entry.check != check]
        submitted = result.state == "submitted"
        for entry in stale:
            changed = "the answer or the variant has changed since"
            yield self._kept(entry, changed if submitted else "these files have no such answers")
        if submitted and any(entry.points not in ("", ACCEPT) for entry in stale):
            target.doubts = target.doubts or (Why.OVERTAKEN.of(),)
        row = self._open(result, label, target)
        current = next((entry for entry in entries if entry.check == check), None)
        if current:
            yield self._applied(current, row, target)
        elif target.doubt and target.max_points:
            yield row

    def _applied(self, entry: Entry, row: Entry, target: Target) -> Entry:
        target.comment, target.accepted = entry.comment, entry.points == ACCEPT
        row = replace(row, points=entry.points, comment=entry.comment, others=entry.others)
        if entry.points in ("", ACCEPT):
            return row
        stated = read_points(entry.max_points or row.max_points)
        most = target.max_points if _rounds_to(stated, target.max_points) else stated
        points = self._points(entry, most)
        if points is None or most is None:
            return row
        if most == target.max_points:
            target.awarded = points
            return row
        # The row keeps its own scale, so nothing is lost to rounding or to a dropped part.
        target.awarded = most and points / most * target.max_points
        now = f"your points now count as {points_text(target.awarded)} of {row.max_points}"
        return replace(row, max_points=entry.max_points, reason=f"{row.reason}; {now}")

    def _points(self, entry: Entry, most: Fraction | None) -> Fraction | None:
        points = read_points(entry.points)
        if most is None:
            fault = f"max_points is '{entry.max_points:.20}', which is not a number"
        elif _rounds_to(points, most):
            return most
        elif points is not None and 0 <= points <= most:
            return points
        else:
            fault = (
                f"the points of {entry.student} for {entry.part or 'the whole submission'} are "
                f"'{entry.points:.20}'. Give a number from 0 to {points_text(most)}, or {ACCEPT}"
            )
        self._errors.append(f"{entry.place or self._path}: {fault}.")
        return None

    def _open(self, result: StudentResult, label: str, target: Target) -> Entry:
        if isinstance(target, PartResult):
            response, reason = target.response, target.doubt or f"marked {target.mark.outcome}"
        else:
            response = "; ".join(f"{p.label}: {p.response}" for p in result.parts if p.response)
            reason = target.doubt or f"whole submission ({result.state})"
        student, name = result.student[:2]
        most, check = points_text(target.max_points), self._check_now(result, label)
        return Entry(student, name, label, one_line(response), one_line(reason), most, check=check)

    def _kept(self, entry: Entry, why: str) -> Entry:
        self._unused.append(replace(entry, reason=why))
        return replace(entry, reason=f"not applied: {why}")

    def _unmatched(self) -> Iterator[Entry]:
        for place, who, answers, doubts in self._grades.unmatched:
            typed = who.id or who.email
            # Points typed in this row must not go to somebody whom the id merely resembles.
            student = "" if self._decisions.student(typed) else typed
            name = " ".join(text for text in who if text and text != student)
            why = f"not marked: {worded(doubts)}. Correct {place}"
            yield Entry(one_line(student), one_line(name), "", one_line(answers), one_line(why))

    def _check_now(self, result: StudentResult, label: str) -> str:
        student = result.student.id
        if result.state != "submitted":
            # A 0 for handing nothing in must not return when a later file is graded alone.
            return _check(student, label, {"": "absent", **self._seen.get(student, {})}, whole=True)
        parts = (part for part in result.parts if label in ("", part.label))
        return _check(student, label, {p.label: answer_digest(p) for p in parts}, whole=not label)

    def _check_as_seen(self, student: str, label: str) -> str:
        """A row added by hand is about the answer that the last run showed."""
        result, seen = self._results[student], self._seen.get(student, {})
        if label in seen or (seen and not label and result.state == "submitted"):
            return _check(student, label, seen, whole=not label)
        answered = result.state == "submitted" and any(p.label == label for p in result.parts)
        return self._check_now(result, label) if answered or not label else ""

    def _report(self) -> None:
        notes, by_reason = self._grades.notes, dict[str, list[str]]()
        for entry in self._unused:
            by_reason.setdefault(entry.reason, []).append(f"{entry.student} {entry.part}".strip())
        for why, rows in by_reason.items():
            notes.append(f"Kept in {FILE_NAME} but not applied, as {why}: {some(rows)}.")
        for other in sorted(self._grades.folder.glob("review?*")):
            if other.name != FILE_NAME:
                notes.append(f"{other} is not read. Save your decisions as {FILE_NAME}.")


def _check(student: str, label: str, answers: Answers, whole: bool) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    covered = [answers[part] for part in (sorted(answers) if whole else [label])]
    return f"k{digest(student, label, *covered)}"


def _rounds_to(typed: Fraction | None, exact: Fraction) -> bool:
    """0.67 and 0.6667 are both 2/3, as a sheet shows it."""
    return typed in {exact, *(Fraction(points_text(exact, places)) for places in (2, 3, 4))}
