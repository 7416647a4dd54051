"""Whose each submission is, and on which sheet it was worked."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from exgen.aliases import Warn
from exgen.grading.doubts import Doubt, Doubts, UnmatchedError, Why
from exgen.grading.grades import Unmatched
from exgen.grading.matching.key_index import KeyIndex, TypedNumber
from exgen.grading.matching.matched import Matched, Matching, called
from exgen.grading.matching.mixups import with_mixups
from exgen.grading.matching.outsiders import Outsiders
from exgen.grading.submissions.submission import Submission, Uploader
from exgen.grading.submissions.withdrawn import OtherIssues
from exgen.model.manifest import IssuedSheet, Manifest
from exgen.model.students import Student, loosely
from exgen.people.continuity import FormerDetails
from exgen.people.directory import AmbiguousError, Directory
from exgen.people.sameness import emails_differ, names_agree, names_clash, same_email
from exgen.phrases import few


def match(
    manifest: Manifest, issues: OtherIssues, submissions: Sequence[Submission], warn: Warn
) -> Matching:
    if manifest.formerly:
        former = FormerDetails(manifest)
        submissions = [replace(s, who=former.updated(s.who)) for s in submissions]
    matcher = _Matcher(manifest, issues, submissions)
    found: dict[Student, list[Matched]] = {student: [] for student in manifest.students}
    unmatched = []
    # Faulty files come last, as a student's sound file shows who their uploader is.
    for submission in sorted(submissions, key=lambda submission: bool(submission.fault)):
        try:
            student, matched = matcher.match(submission)
            found.setdefault(student, []).append(matched)
        except AmbiguousError as error:
            unmatched.append(matcher.unmatched(submission, Why.AMBIGUOUS.of(fits=str(error))))
        except UnmatchedError as error:
            unmatched.append(matcher.unmatched(submission, *error.doubts))
    # A row under a mistyped id may be hidden by that classmate's own.
    for sent in found.values():
        for matched in sent if len(sent) > 1 else ():
            if matched.sheet and not (matched.coded or matched.submission.long):
                matcher.trace(matched.submission)
    matcher.summarize(warn)
    found = with_mixups(found, set(manifest.students))
    return Matching(found, unmatched, matcher.traces, matcher.keys)


def _tidy_code(typed: str) -> str:
    return typed and re.sub(r"^(SHEET|VERSION|CODE)+", "", re.sub(r"[\W_]", "", typed.upper()))


class _Matcher:
    def __init__(
        self, manifest: Manifest, issues: OtherIssues, submissions: Sequence[Submission]
    ) -> None:
        self.keys = KeyIndex(manifest)
        self.traces: dict[Student, Doubt] = {}
        self._issues = issues
        self._submissions = submissions
        self._versioned = any(sheet.version for sheet in manifest.sheets)
        self._pooled = {variant.code for problem in manifest.problems for variant in problem.pool}
        self._named = {s.owner: s for s in manifest.sheets if s.kind == "student"}
        self._unnamed = {s.owner.id: s for s in manifest.sheets if s.kind != "student"}
        self._by_code = {s.code: s for s in manifest.sheets}
        self._by_code |= {s.version: s for s in manifest.sheets if s.version}
        typed_ids = {s.who.id for s in submissions if s.who.id != s.canvas_id}
        self._repaired: dict[str, str] = {}  # ids as typed, and as they were read
        self._directory = Directory(
            dict.fromkeys([*manifest.students, *self._named]),
            typed_ids,
            lambda note: None,  # a whole class may have lost its zeros, so they are summarized
        )
        self._outsiders = Outsiders(manifest.students, self._directory, submissions, typed_ids)
        self._uploaders: dict[Uploader, Student] = {}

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

    def unmatched(self, submission: Submission, *doubts: Doubt) -> Unmatched:
        if owner := self.trace(submission):
            doubts += (Why.NUMBERS_OF.of(student=owner.id),)
        answers = "; ".join(f"{part}: {text}" for part, text in submission.answers.items() if text)
        return Unmatched(submission.place, submission.who, answers, doubts)

    def trace(self, submission: Submission) -> Student | None:
        """Note the student whose numbers a row has, who must then not pass for absent."""
        holder = self.keys.holder(self._numbers(submission)) if self._named else None
        if holder:
            self.traces.setdefault(holder.sheet.owner, Why.UNMARKED_ROW.of(place=submission.place))
        return holder.sheet.owner if holder else None

    def _numbers(self, submission: Submission) -> list[TypedNumber]:
        whole = submission.long and any(submission.who)
        return self.keys.numbers_in(self._long[submission.who] if whole else submission.answers)

    @cached_property
    def _long(self) -> dict[Student, dict[str, str]]:
        """Each person's answers in the tables that have a row an answer."""
        answers: dict[Student, dict[str, str]] = {}
        for submission in self._submissions:
            if submission.long:
                answers.setdefault(submission.who, {}).update(submission.answers)
        return answers

    def summarize(self, warn: Warn) -> None:
        if repaired := [f"{typed} as {own}" for typed, own in self._repaired.items()]:
            warn(f"Ids were read as those of the only students they fit: {few(repaired)}.")
        self._outsiders.summarize(warn)

    def _match(self, submission: Submission) -> tuple[Student, Matched]:
        who, code = submission.who, _tidy_code(submission.sheet)
        sheet = self._by_code.get(code)
        student = self._directory.find(who, sheet.owner if sheet else None, submission.canvas_id)
        vouched = sheet is not None and sheet.owner == student
        misnamed = _misnamed(who, student) if student and not vouched else ()
        if submission.state:
            return student or self._outsiders.admit(submission), Matched(submission, None, misnamed)
        if self._unnamed:
            student, matched = self._on_unnamed_sheet(submission, student, sheet, code)
            return student, matched._replace(doubts=matched.doubts or misnamed)
        if student is None and sheet and not (who.id or "@" in who.email):
            student = self._directory.other_named(who.name, sheet.owner) or sheet.owner
        if student is None or student not in self._named:
            raise UnmatchedError(*self._why_unknown(who, sheet))
        student, doubts = self._as_uploaded(submission, student)
        own = self._named.get(student)
        if own and code and sheet is not own:
            doubts = doubts or (self._foreign(submission, sheet), Why.OWN_CODE.of(code=own.code))
        return student, Matched(submission, own, doubts or misnamed)

    def _foreign(self, submission: Submission, sheet: IssuedSheet | None) -> Doubt:
        """About a code that is not the student's own. `sheet` is the one that has it."""
        code, shown = _tidy_code(submission.sheet), f"the sheet code {submission.sheet:.20}"
        if sheet:
            return Why.OTHERS_CODE.of(code=shown, student=sheet.owner.id)
        if code in self._pooled:
            return Why.QUIZ_CODE.of(code=shown)
        return self._issues.foreign(code, shown)

    def _why_unknown(self, who: Student, sheet: IssuedSheet | None) -> Doubts:
        hints = [Why.CODE_OF.of(student=sheet.owner.id)] if sheet else []
        hints += [Why.NAME_OF.of(student=s.id) for s in self._directory.named(who.name)[:1]]
        cause = (Why.UNKNOWN if who.id or who.email else Why.NO_ID).of()
        for student in self._directory.with_id(who.id)[:1]:
            cause = Why.STRANGERS_NAME.of(student=student.id)
        return (cause, *hints)

    def _as_uploaded(self, submission: Submission, student: Student) -> tuple[Student, Doubts]:
        """A file handed in by a classmate must not replace this student's own."""
        name = submission.uploader.name if submission.uploader else ""
        other = self._account(submission.uploader) or self._directory.other_named(name, student)
        if other and other != student:
            return other, (Why.OTHERS_FILE.of(student=student.id, place=submission.place),)
        return student, ()

    def _account(self, uploader: Uploader | None) -> Student | None:
        """Whose account handed a file in. Unlike a name, it tells twins apart."""
        for known_as in uploader.known_as if uploader else ():
            with suppress(AmbiguousError):
                if student := self._directory.find(Student(known_as)):
                    return student
        return None

    def _on_unnamed_sheet(
        self, submission: Submission, student: Student | None, sheet: IssuedSheet | None, code: str
    ) -> tuple[Student, Matched]:
        who = submission.who
        stand_in = self._unnamed.get(who.id)
        sheet = sheet if code else stand_in
        if sheet is None and student and not (code or any(submission.answers.values())):
            return student, Matched(submission, None)
        inferred: Doubts = ()
        if sheet is None and not code and any(who):
            sheet, inferred = self._by_numbers(submission)
        if sheet is None:
            if student:
                self.traces.setdefault(student, Why.UNMARKED_ROW.of(place=submission.place))
            raise UnmatchedError(self._foreign(submission, None) if code else Why.NO_CODE.of())
        if submission.uploader and not any(who):
            who = Student("", submission.uploader.name)
        if stand_in or not any(who):
            if sheet.version and any(submission.answers.values()):
                raise UnmatchedError(Why.NOBODY.of())
            doubts: Doubts = (
                () if stand_in in (None, sheet) else (self._foreign(submission, sheet),)
            )
            return (stand_in or sheet).owner, Matched(submission, sheet, doubts)
        student = student or self._outsiders.admit(replace(submission, who=who))
        student, doubts = self._as_uploaded(submission, student)
        return student, Matched(submission, sheet, doubts + inferred)

    def _by_numbers(self, submission: Submission) -> tuple[IssuedSheet | None, Doubts]:
        numbers = self._numbers(submission)
        holder = self.keys.best_version(numbers) if self._versioned else self.keys.holder(numbers)
        if holder is None:
            return None, ()
        count = f"{holder.fitting} of their {len(numbers)} numbers"
        return holder.sheet, (Why.NO_CODE_BUT_FIT.of(sheet=called(holder.sheet), count=count),)

    def _sender_of_faulty(self, submission: Submission) -> Student:
        uploader = submission.uploader
        if sender := self._account(uploader) or (uploader and self._uploaders.get(uploader)):
            return sender
        namesakes = self._directory.named(uploader.name) if uploader else []
        if len(namesakes) == 1:
            return namesakes[0]
        with suppress(AmbiguousError):
            who = submission.who
            if student := self._directory.find(who) or self._outsiders.find(who):
                return student
        raise UnmatchedError(Why.FAULTY_FILE.of(fault=submission.fault))


def _misnamed(who: Student, student: Student) -> Doubts:
    """A doubt about a row that has only its id to say that it is this student's."""
    by_email = same_email(who, student) or same_email(Student("", email=who.id), student)
    if by_email or names_agree(who.name, student.name):
        return ()
    exact = who.id in student.ids and not emails_differ(who, student)
    if exact and not names_clash(who.name, student.name):
        return ()  # Bob Sample for Robert Sample
    return (Why.MISNAMED.of(given=who.name, name=student.name),)
