"""Whose each submission is, and on which sheet it was worked."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from exgen.aliases import Warn
from exgen.manifest import IssuedSheet, Manifest
from exgen.phrases import both, few
from exgen.results.directory import AmbiguousError, Directory
from exgen.results.model import Unmatched
from exgen.results.people import address, emails_differ, names_agree, names_clash, several_names
from exgen.students import Student, loosely
from exgen.submissions.issues import OtherIssues
from exgen.submissions.submission import Submission, Uploader

_NOBODY = "there is no id, email or name to say whose answers these are"


class Matched(NamedTuple):
    submission: Submission
    sheet: IssuedSheet | None  # None for a faulty file, and for an attempt in an LMS
    doubt: str = ""


class _UnmatchedError(Exception):
    pass


def match(
    manifest: Manifest,
    issues: OtherIssues,
    submissions: Sequence[Submission],
    warn: Warn,
) -> tuple[dict[Student, list[Matched]], list[Unmatched]]:
    """Every student of the class, with what they sent, and the rows that fit nobody."""
    matcher = _Matcher(manifest, issues, submissions)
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
    _flag_several_people(found, set(manifest.students))
    _flag_shared_copies(found)
    return found, unmatched


def _tidy_code(typed: str) -> str:
    return typed and re.sub(r"^(SHEET|VERSION|CODE)+", "", re.sub(r"[\W_]", "", typed.upper()))


class _Matcher:
    def __init__(
        self, manifest: Manifest, issues: OtherIssues, submissions: Sequence[Submission]
    ) -> None:
        self._issues = issues
        self._pooled = {variant.code for problem in manifest.problems for variant in problem.pool}
        self._roster = manifest.students
        self._named = {s.owner: s for s in manifest.sheets if s.kind == "student"}
        self._unnamed = {s.owner.id: s for s in manifest.sheets if s.kind != "student"}
        self._by_code = {s.code: s for s in manifest.sheets}
        self._by_code |= {s.version: s for s in manifest.sheets if s.version}
        self._senders = dict.fromkeys((s.who, s.canvas_id) for s in submissions)
        self._typed_ids = {who.id for who, canvas_id in self._senders if who.id != canvas_id}
        self._accounts_by_id: dict[str, set[str]] = {}
        for submission in submissions:
            if (account := _account(submission)) and submission.who.id != submission.canvas_id:
                self._accounts_by_id.setdefault(submission.who.id, set()).add(account)
        self._repaired: dict[str, str] = {}  # ids as typed, and as they were read
        self._directory = Directory(
            dict.fromkeys([*manifest.students, *self._named]),
            self._typed_ids,
            lambda note: None,  # a whole class may have lost its zeros, so they are summarized
        )
        self._outsiders = Directory((), self._typed_ids, lambda note: None)
        self._by_account: dict[str, Student] = {}  # the outsiders whom an LMS tells apart
        self._uploaders: dict[Uploader, Student] = {}
        self._by_name: dict[str, str] = {}  # the ids of those matched by name alone
        self._newcomers: list[str] = []

    def match(self, submission: Submission) -> tuple[Student, Matched]:
        if submission.fault:
            return self._sender_of_faulty(submission), Matched(submission, None)
        student, matched = self._match(submission)
        typed = submission.who.id
        if student.id != typed and loosely(student.id) == loosely(typed):
            self._repaired[typed] = student.id
        if submission.uploader:
            self._uploaders.setdefault(submission.uploader, student)
        return student, matched

    def summarize(self, warn: Warn) -> None:
        if repaired := [f"{typed} as {own}" for typed, own in self._repaired.items()]:
            warn(f"Ids were read as those of the only students they fit: {few(repaired)}.")
        if by_name := [f"{name} as {own}" for name, own in self._by_name.items()]:
            warn(f"With no id or email to match, names were used: {few(by_name)}.")
        if self._roster and self._newcomers:
            warn(f"Not on the roster, but listed with the class: {few(self._newcomers)}.")

    def _match(self, submission: Submission) -> tuple[Student, Matched]:
        who, code = submission.who, _tidy_code(submission.sheet)
        sheet = self._by_code.get(code)
        student = self._directory.find(who, sheet.owner if sheet else None, submission.canvas_id)
        vouched = sheet is not None and sheet.owner == student
        misnamed = _misnamed(who, student) if student and not vouched else ""
        if submission.state:
            return student or self._outsider(submission), Matched(submission, None, misnamed)
        if self._unnamed:
            student, matched = self._on_unnamed_sheet(submission, student, sheet, code)
            return student, matched._replace(doubt=matched.doubt or misnamed)
        if student is None and sheet and not (who.id or "@" in who.email):
            student = self._directory.other_named(who.name, sheet.owner) or sheet.owner
        if student is None or student not in self._named:
            raise _UnmatchedError(self._why_unknown(who, sheet))
        student, doubt = self._as_uploaded(submission, student)
        own = self._named.get(student)
        if own and code and sheet is not own:
            whose = f"belongs to {sheet.owner.id}" if sheet else self._foreign(code)
            doubt = doubt or f"the sheet code {submission.sheet:.20} {whose}; theirs is {own.code}"
        return student, Matched(submission, own, doubt or misnamed)

    def _foreign(self, code: str) -> str:
        if code in self._pooled:
            return "is that of a quiz question, not of a sheet"
        return self._issues.place(code) or "is not one of this build"

    def _why_unknown(self, who: Student, sheet: IssuedSheet | None) -> str:
        hints = [f"the sheet code is that of {sheet.owner.id}"] if sheet else []
        hints += [f"the name is that of {s.id}" for s in self._directory.named(who.name)[:1]]
        given = who.id or who.email
        cause = "no student with a sheet has this id or email" if given else "it has no id or email"
        for student in self._directory.with_id(who.id)[:1]:
            cause = f"the id fits {student.id}, but the name is not theirs"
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
                f"the sheet code {submission.sheet:.20} {self._foreign(code)}"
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
        student = student or self._outsider(replace(submission, who=who))
        student, doubt = self._as_uploaded(submission, student)
        return student, Matched(submission, sheet, doubt)

    def _sender_of_faulty(self, submission: Submission) -> Student:
        uploader = submission.uploader
        if uploader in self._uploaders:
            return self._uploaders[uploader]
        namesakes = self._directory.named(uploader.name) if uploader else []
        if len(namesakes) == 1:
            return namesakes[0]
        with suppress(AmbiguousError):
            who = submission.who
            if student := self._directory.find(who) or self._outsiders.find(who):
                return student
        raise _UnmatchedError(submission.fault)

    def _outsider(self, submission: Submission) -> Student:
        """Somebody whose id and email fit nobody is still marked if their numbers are known."""
        who, account = submission.who, _account(submission)
        student = Student(self._own_id(submission), who.name, who.email if address(who) else "")
        if not student.id:
            raise _UnmatchedError(_NOBODY)
        if known := self._sole_namesake(who) or self._by_account.get(account):
            return known
        known = self._directory.find(student) or self._outsiders.find(student)
        if known is None or (account and known in self._by_account.values()):
            self._newcomers.append(student.id)
            known = self._outsiders.add(student)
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
        holders = [*self._directory.with_id(who.id), *self._outsiders.with_id(who.id)]
        taken = any(
            s.id == who.id and emails_differ(who, s) and names_clash(who.name, s.name)
            for s in holders
        )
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
        for who, canvas_id in self._senders:
            with suppress(AmbiguousError):
                student = self._directory.find(who, canvas_id=canvas_id)
                for claimed in [student] if student else self._directory.named(who.name)[:1]:
                    claims.setdefault(claimed, set()).add((who.id, who.email, canvas_id))
        return claims


def _account(submission: Submission) -> str:
    """What an LMS tells people apart by. Neither LMS needs an id, and Moodle lets two share one."""
    return (submission.canvas_id or address(submission.who)) if submission.state else ""


def _misnamed(who: Student, student: Student) -> str:
    """A doubt about a row that has only its id to say that it is this student's."""
    by_email = address(student) and address(student) in (address(who), who.id.casefold())
    if by_email or names_agree(who.name, student.name):
        return ""
    exact = who.id == student.id and not emails_differ(who, student)
    if exact and not names_clash(who.name, student.name):
        return ""  # Bob Sample for Robert Sample
    return f"the id is theirs, but the name given is {who.name:.60}, not {student.name}"


def _flag_several_people(found: dict[Student, list[Matched]], roster: Collection[Student]) -> None:
    """One person's row must not pass for another's later or better attempt."""
    for student, sent in found.items():
        # A classmate's file, handed in by mistake, has a doubt of its own.
        rows = [m for m in sent if not (m.submission.fault or (m.submission.uploader and m.doubt))]
        if len(rows) > 1 and _several_people(rows, student in roster):
            people = {_described(m): m.submission.place for m in reversed(rows)}
            listed = few([f"{person} ({place})" for person, place in reversed(people.items())])
            doubt = f"these rows may be different people's: {listed}; correct or remove the others"
            sent[:] = [m._replace(doubt=both(doubt, m.doubt)) for m in sent]


def _several_people(rows: Sequence[Matched], listed: bool) -> bool:
    people = {matched.submission.who for matched in rows}
    marks = [{m.submission.canvas_id for m in rows}, set(map(address, people))]
    if not listed:
        typed = {m.submission.who.id for m in rows if m.sheet and not m.submission.uploader}
        marks.append({loosely(text) for text in typed if "@" not in text})
    if not any(who.id or address(who) for who in people):
        marks.append({m.sheet.code for m in rows if m.sheet})  # namesakes, on unnamed sheets
    differ = any(len(values - {""}) > 1 for values in marks)
    return differ or several_names({who.name for who in people})


def _described(matched: Matched) -> str:
    who, canvas_id = matched.submission.who, matched.submission.canvas_id
    details = [who.name, address(who), f"Canvas id {canvas_id}" if canvas_id else who.id]
    return " ".join(filter(None, [*details, matched.submission.sheet]))[:120]


def _flag_shared_copies(found: dict[Student, list[Matched]]) -> None:
    users: dict[str, dict[str, None]] = {}
    for student, sent in found.items():
        for submission, sheet, _ in sent:
            if sheet and sheet.kind == "copy" and any(submission.answers.values()):
                users.setdefault(sheet.code, {})[student.id] = None
    for student, sent in found.items():
        for position, (submission, sheet, doubt) in enumerate(sent):
            if sheet and len(ids := users.get(sheet.code, {})) > 1 and student.id in ids:
                shared = f"several students gave the sheet code {sheet.code}: {few(ids)}"
                sent[position] = Matched(submission, sheet, doubt or shared)
