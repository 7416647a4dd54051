"""Somebody whose id and email fit nobody is still marked if their numbers are known."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property

from exgen.aliases import Warn
from exgen.grading.doubts import UnmatchedError, Why
from exgen.grading.submissions.submission import Submission
from exgen.model.students import Student
from exgen.people.directory import AmbiguousError, Directory
from exgen.people.sameness import address, strangers
from exgen.phrases import few


class Outsiders:
    """`directory` holds the class, and `typed_ids` are those that it was given."""

    def __init__(
        self,
        roster: Sequence[Student],
        directory: Directory,
        submissions: Sequence[Submission],
        typed_ids: Collection[str],
    ) -> None:
        self._roster = roster
        self._directory = directory
        self._submissions = submissions
        self._typed_ids = typed_ids
        self._accounts_by_id: dict[str, set[str]] = {}
        for submission in submissions:
            if (account := _account(submission)) and submission.who.id != submission.canvas_id:
                self._accounts_by_id.setdefault(submission.who.id, set()).add(account)
        self._admitted = Directory((), typed_ids, lambda note: None)
        self._by_account: dict[str, Student] = {}  # those whom an LMS tells apart
        self._by_name: dict[str, str] = {}  # the ids of those matched by name alone
        self._newcomers: list[str] = []

    def find(self, who: Student) -> Student | None:
        return self._admitted.find(who)

    def summarize(self, warn: Warn) -> None:
        if by_name := [f"{name} as {own}" for name, own in self._by_name.items()]:
            warn(f"With no id or email to match, names were used: {few(by_name)}.")
        if self._roster and self._newcomers:
            warn(f"Not on the roster, but listed with the class: {few(self._newcomers)}.")

    def admit(self, submission: Submission) -> Student:
        who, account = submission.who, _account(submission)
        student = Student(self._own_id(submission), who.name, who.email if address(who) else "")
        if not student.id:
            raise UnmatchedError(Why.NOBODY.of())
        if known := self._sole_namesake(who) or self._by_account.get(account):
            return known
        known = self._directory.find(student) or self._admitted.find(student)
        if known is None or (account and known in self._by_account.values()):
            self._newcomers.append(student.id)
            known = self._admitted.add(student)
        if account:
            self._by_account[account] = known
        return known

    def _own_id(self, submission: Submission) -> str:
        """An id for an outsider that is nobody else's."""
        who, canvas_id = submission.who, submission.canvas_id
        shared = len(self._accounts_by_id.get(who.id, ())) > 1
        if canvas_id:
            mistakable = who.id == canvas_id and (self._roster or self._typed_ids)
            return f"canvas-{canvas_id}" if shared or mistakable else who.id
        holders = [*self._directory.with_id(who.id), *self._admitted.with_id(who.id)]
        taken = any(s.id == who.id and strangers(who, s) for s in holders)
        if address(who) and (shared or taken or not who.id):
            return who.email
        return who.id or who.name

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
    def _claims(self) -> dict[Student, set[tuple[str, ...]]]:
        """For each student of the roster, the ids and emails in the files that could be theirs."""
        claims: dict[Student, set[tuple[str, ...]]] = {}
        for who, canvas_id in dict.fromkeys((s.who, s.canvas_id) for s in self._submissions):
            with suppress(AmbiguousError):
                student = self._directory.find(who, canvas_id=canvas_id)
                for claimed in [student] if student else self._directory.named(who.name)[:1]:
                    claims.setdefault(claimed, set()).add((who.id, who.email, canvas_id))
        return claims


def _account(submission: Submission) -> str:
    """What an LMS tells people apart by. Neither LMS needs an id, and Moodle lets two share one."""
    return (submission.canvas_id or address(submission.who)) if submission.state else ""
