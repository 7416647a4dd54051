"""Whose each submission is, and on which sheet it was worked."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from exgen.manifest import IssuedSheet, Manifest
from exgen.results.directory import AmbiguousError, Directory
from exgen.results.model import Unmatched
from exgen.students import Student, loosely
from exgen.submissions.submission import Submission, Uploader

_MOST_NAMED = 5
_NOBODY = "there is no id, email or name to say whose answers these are"


class Matched(NamedTuple):
    submission: Submission
    sheet: IssuedSheet | None  # None for a faulty file, and for an attempt in an LMS
    doubt: str = ""


class _UnmatchedError(Exception):
    pass


def match(
    manifest: Manifest, submissions: Sequence[Submission], warn: Callable[[str], None]
) -> tuple[dict[Student, list[Matched]], list[Unmatched]]:
    """Every student of the class, with what they sent, and the rows that fit nobody."""
    matcher = _Matcher(manifest, submissions)
    found: dict[Student, list[Matched]] = {student: [] for student in manifest.students}
    unmatched = []
    # Faulty files come last, as a student's sound file shows who their uploader is.
    for submission in sorted(submissions, key=lambda submission: bool(submission.fault)):
        try:
            student, matched = matcher.match(submission)
            found.setdefault(student, []).append(matched)
        except (AmbiguousError, _UnmatchedError) as error:
            answers = "; ".join(
                f"{part}: {text}" for part, text in submission.answers.items() if text
            )
            unmatched.append(Unmatched(submission.place, submission.who, answers, str(error)))
    matcher.summarize(warn)
    _flag_shared_copies(found)
    return found, unmatched


def some(names: Collection[str]) -> str:
    """A list that stays short, however large the class."""
    more = len(names) - _MOST_NAMED
    return ", ".join(islice(names, _MOST_NAMED)) + (f" and {more:,} more" if more > 0 else "")


def _tidy_code(typed: str) -> str:
    return typed and re.sub(r"^(SHEET|VERSION|CODE)+", "", re.sub(r"[\W_]", "", typed.upper()))


class _Matcher:
    def __init__(self, manifest: Manifest, submissions: Sequence[Submission]) -> None:
        self._roster = manifest.students
        self._named = {s.owner: s for s in manifest.sheets if s.kind == "student"}
        self._unnamed = {s.owner.id: s for s in manifest.sheets if s.kind != "student"}
        self._by_code = {s.code: s for s in manifest.sheets}
        self._by_code |= {s.version: s for s in manifest.sheets if s.version}
        self._senders = dict.fromkeys(submission.who for submission in submissions)
        self._repaired: dict[str, str] = {}  # ids as typed, and as they were read
        self._directory = Directory(
            dict.fromkeys([*manifest.students, *self._named]),
            {who.id for who in self._senders},
            lambda note: None,  # a whole class may have lost its zeros, so they are summarized
        )
        self._uploaders: dict[Uploader, Student] = {}
        self._by_name: dict[str, str] = {}  # the ids of those matched by name alone
        self._newcomers: list[str] = []

    def match(self, submission: Submission) -> tuple[Student, Matched]:
        if submission.fault:
            return self._sender_of_faulty(submission), Matched(submission, None)
        student, matched = self._match(submission)
        if submission.uploader:
            self._uploaders.setdefault(submission.uploader, student)
        return student, matched

    def summarize(self, warn: Callable[[str], None]) -> None:
        if repaired := [f"{typed} as {own}" for typed, own in self._repaired.items()]:
            warn(f"Ids were read as those of the only students they fit: {some(repaired)}.")
        if by_name := [f"{name} as {own}" for name, own in self._by_name.items()]:
            warn(f"With no id or email to match, names were used: {some(by_name)}.")
        if self._roster and self._newcomers:
            warn(f"Not on the roster, but listed with the class: {some(self._newcomers)}.")

    def _match(self, submission: Submission) -> tuple[Student, Matched]:
        who, code = submission.who, _tidy_code(submission.sheet)
        sheet = self._by_code.get(code)
        student = self._directory.find(who, sheet.owner if sheet else None)
        if student and student.id != who.id and loosely(student.id) == loosely(who.id):
            self._repaired[who.id] = student.id
        if submission.state:
            return student or self._outsider(who), Matched(submission, None)
        if self._unnamed:
            return self._on_unnamed_sheet(submission, student, sheet, code)
        if student is None and sheet and not (who.id or "@" in who.email):
            student = self._directory.other_named(who.name, sheet.owner) or sheet.owner
        if student is None or student not in self._named:
            raise _UnmatchedError(self._why_unknown(who, sheet))
        student, doubt = self._as_uploaded(submission, student)
        own = self._named.get(student)
        if own and code and sheet is not own:
            whose = f"belongs to {sheet.owner.id}" if sheet else "is not one of this build"
            doubt = doubt or f"the sheet code {submission.sheet:.20} {whose}; theirs is {own.code}"
        return student, Matched(submission, own, doubt)

    def _why_unknown(self, who: Student, sheet: IssuedSheet | None) -> str:
        hints = [f"the sheet code is that of {sheet.owner.id}"] if sheet else []
        hints += [f"the name is that of {s.id}" for s in self._directory.named(who.name)[:1]]
        given = who.id or who.email
        cause = "no student with a sheet has this id or email" if given else "it has no id or email"
        return "; ".join([cause, *hints])

    def _as_uploaded(self, submission: Submission, student: Student) -> tuple[Student, str]:
        """A file handed in by a classmate must not replace this student's own."""
        name = submission.uploader.name if submission.uploader else ""
        if other := self._directory.other_named(name, student):
            return other, f"they handed in the answers of {student.id} ({submission.place})"
        return student, ""

    def _on_unnamed_sheet(
        self, submission: Submission, student: Student | None, sheet: IssuedSheet | None, code: str
    ) -> tuple[Student, Matched]:
        who = submission.who
        stand_in = self._unnamed.get(who.id)
        sheet = sheet if code else stand_in
        if sheet is None and student and not (code or any(submission.answers.values())):
            return student, Matched(submission, None)
        if sheet is None:
            raise _UnmatchedError(
                f"the sheet code {submission.sheet:.20} is not one of this build"
                if code
                else "there is no sheet code, so the student's numbers are not known"
            )
        if submission.uploader and not any(who):
            who = Student("", submission.uploader.name)
        if stand_in or not any(who):
            if sheet.version and any(submission.answers.values()):
                raise _UnmatchedError(_NOBODY)
            doubt = "" if stand_in in (None, sheet) else f"the sheet code is {sheet.owner.id}'s"
            return (stand_in or sheet).owner, Matched(submission, sheet, doubt)
        student, doubt = self._as_uploaded(submission, student or self._outsider(who))
        return student, Matched(submission, sheet, doubt)

    def _sender_of_faulty(self, submission: Submission) -> Student:
        uploader = submission.uploader
        if uploader in self._uploaders:
            return self._uploaders[uploader]
        namesakes = self._directory.named(uploader.name) if uploader else []
        if len(namesakes) == 1:
            return namesakes[0]
        with suppress(AmbiguousError):
            if student := self._directory.find(submission.who):
                return student
        raise _UnmatchedError(submission.fault)

    def _outsider(self, who: Student) -> Student:
        """Somebody whose id and email fit nobody is still marked if their numbers are known."""
        email = who.email if "@" in who.email else ""
        student = Student(who.id or email or who.name, who.name, email)
        if not student.id:
            raise _UnmatchedError(_NOBODY)
        if known := self._sole_namesake(who) or self._directory.find(student):
            return known
        self._newcomers.append(student.id)
        return self._directory.add(student)

    def _sole_namesake(self, who: Student) -> Student | None:
        """A report's ids may be of a kind that the roster lacks. Then a unique name serves."""
        namesakes = self._directory.named(who.name)
        if len(namesakes) != 1 or len(self._claims.get(namesakes[0], ())) > 1:
            return None
        student = namesakes[0]
        if "@" in who.email and student.email:
            return None
        self._by_name[student.name] = student.id
        return student

    @cached_property
    def _claims(self) -> dict[Student, set[tuple[str, str]]]:
        """For each student of the roster, the ids and emails in the files that could be theirs."""
        claims: dict[Student, set[tuple[str, str]]] = {}
        for who in self._senders:
            with suppress(AmbiguousError):
                student = self._directory.find(who)
                for claimed in [student] if student else self._directory.named(who.name)[:1]:
                    claims.setdefault(claimed, set()).add((who.id, who.email))
        return claims


def _flag_shared_copies(found: dict[Student, list[Matched]]) -> None:
    users: dict[str, dict[str, None]] = {}
    for student, sent in found.items():
        for submission, sheet, _ in sent:
            if sheet and sheet.kind == "copy" and any(submission.answers.values()):
                users.setdefault(sheet.code, {})[student.id] = None
    for student, sent in found.items():
        for position, (submission, sheet, doubt) in enumerate(sent):
            if sheet and len(ids := users.get(sheet.code, {})) > 1 and student.id in ids:
                shared = f"several students gave the sheet code {sheet.code}: {some(ids)}"
                sent[position] = Matched(submission, sheet, doubt or shared)
