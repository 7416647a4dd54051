"""Whose each submission is, and on which sheet it was worked."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from exgen.manifest import IssuedSheet, Manifest
from exgen.results.directory import AmbiguousError, Directory
from exgen.results.model import Unmatched
from exgen.students import Student
from exgen.submissions.submission import Submission


class Matched(NamedTuple):
    submission: Submission
    sheet: IssuedSheet | None  # None for an attempt in an LMS, which names its own variants
    doubt: str = ""


class _UnmatchedError(Exception):
    pass


def match(
    manifest: Manifest, submissions: Sequence[Submission], warn: Callable[[str], None]
) -> tuple[dict[Student, list[Matched]], list[Unmatched]]:
    """Every student of the class, with what they sent, and the rows that fit nobody."""
    matcher = _Matcher(manifest, {submission.who.id for submission in submissions}, warn)
    found: dict[Student, list[Matched]] = {student: [] for student in manifest.students}
    unmatched = []
    for submission in submissions:
        try:
            student, matched = matcher.match(submission)
            found.setdefault(student, []).append(matched)
        except (AmbiguousError, _UnmatchedError) as error:
            answers = "; ".join(
                f"{part}: {text}" for part, text in submission.answers.items() if text
            )
            if answers or not submission.state:
                unmatched.append(Unmatched(submission.place, submission.who, answers, str(error)))
    _flag_shared_copies(found)
    return found, unmatched


def _tidy_code(typed: str) -> str:
    return re.sub(r"^(SHEET|VERSION|CODE)+", "", re.sub(r"[\W_]", "", typed.upper()))


class _Matcher:
    def __init__(
        self, manifest: Manifest, typed_ids: set[str], warn: Callable[[str], None]
    ) -> None:
        self._warn = warn
        self._has_roster = bool(manifest.students)
        self._named = {s.owner: s for s in manifest.sheets if s.kind == "student"}
        self._unnamed = {s.owner.id: s for s in manifest.sheets if s.kind != "student"}
        self._by_code = {s.code: s for s in manifest.sheets}
        self._by_code |= {s.version: s for s in manifest.sheets if s.version}
        self._directory = Directory(
            dict.fromkeys([*manifest.students, *self._named]), typed_ids, warn
        )

    def match(self, submission: Submission) -> tuple[Student, Matched]:
        who, code = submission.who, _tidy_code(submission.sheet)
        sheet = self._by_code.get(code)
        student = self._directory.find(who, sheet.owner if sheet else None)
        if submission.state:
            return student or self._newcomer(submission), Matched(submission, None)
        if self._unnamed:
            return self._on_unnamed_sheet(submission, student, sheet, code)
        if student is None and sheet and not (who.id or "@" in who.email):
            student = sheet.owner
        if student not in self._named or student is None:
            hint = f"; the sheet code is that of {sheet.owner.id}" if sheet else ""
            raise _UnmatchedError(f"no student with a sheet has this id or email{hint}")
        own = self._named[student]
        if not code or sheet is own:
            return student, Matched(submission, own)
        whose = f"belongs to {sheet.owner.id}" if sheet else "is not one of this build"
        doubt = f"the sheet code {submission.sheet:.20} {whose}; theirs is {own.code}"
        return student, Matched(submission, own, doubt)

    def _on_unnamed_sheet(
        self, submission: Submission, student: Student | None, sheet: IssuedSheet | None, code: str
    ) -> tuple[Student, Matched]:
        stand_in = self._unnamed.get(submission.who.id)
        sheet = sheet if code else stand_in
        if sheet is None and student and not (code or any(submission.answers.values())):
            return student, Matched(submission, None)
        if sheet is None:
            raise _UnmatchedError(
                f"the sheet code {submission.sheet:.20} is not one of this build"
                if code
                else "there is no sheet code, so the student's numbers are not known"
            )
        if stand_in or not any(submission.who):
            if sheet.version:
                raise _UnmatchedError(
                    "there is no id, email or name to say whose answers these are"
                )
            doubt = "" if stand_in in (None, sheet) else f"the sheet code is {sheet.owner.id}'s"
            return (stand_in or sheet).owner, Matched(submission, sheet, doubt)
        return student or self._newcomer(submission), Matched(submission, sheet)

    def _newcomer(self, submission: Submission) -> Student:
        """Somebody outside the roster can still be marked when their numbers are known."""
        who = submission.who
        email = who.email if "@" in who.email else ""
        student = Student(who.id or email or who.name, who.name, email)
        if not student.id:
            raise _UnmatchedError("there is no id, email or name to say whose answers these are")
        if known := self._directory.find(student):
            return known
        if self._has_roster:
            self._warn(f"{submission.place}: {student.id} is not on the roster, but is listed.")
        return self._directory.add(student)


def _flag_shared_copies(found: dict[Student, list[Matched]]) -> None:
    users: dict[str, set[str]] = {}
    for student, sent in found.items():
        for submission, sheet, _ in sent:
            if sheet and sheet.kind == "copy" and any(submission.answers.values()):
                users.setdefault(sheet.code, set()).add(student.id)
    for student, sent in found.items():
        for position, (submission, sheet, _) in enumerate(sent):
            if sheet and (others := sorted(users.get(sheet.code, set()) - {student.id})):
                doubt = f"{', '.join(others)} gave the sheet code {sheet.code} too"
                sent[position] = Matched(submission, sheet, doubt)
