"""Comparing a run with the last one: whose marks moved and why, and which are not to fall."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from exgen.files.output import PRIVATE
from exgen.files.spreadsheet import points_text
from exgen.grading.grades import Change, Grades, StudentResult, total
from exgen.grading.review.reasons import decided_fall, pack, reasons, unpack
from exgen.grading.review.records import FORMAT, digest, read_record, record_bytes
from exgen.model.students import Student
from exgen.phrases import some

SIMULATED = "simulated-responses.csv"  # its marks are a trial, and never secured
_FILE_NAME = f"{PRIVATE}/marks.json"


@dataclass(slots=True)
class _Standing:
    """A student's marks when they last had any. Shares are of `max_points`."""

    name: str
    points: Fraction
    max_points: Fraction
    problems: int
    build: str
    policy: str
    parts: str = ""  # packed; empty where the instructor gave a total without any answers
    awarded: Fraction | None = None  # a share
    in_doubt: bool = False
    secured: Fraction | None = None  # the share that --never-lower keeps
    secured_before: Fraction | None = None  # the same before this build, for the same answers
    missing: bool = False  # the last run's files did not have these answers
    shown: bool = True  # the last run gave them a total


@dataclass
class _Record:
    format: int
    seed_check: str
    problems: list[str]
    students: dict[str, _Standing]
    never_lower: bool = False
    trial: bool = False


class History(Mapping[str, Mapping[str, str]]):
    """The last run in a folder. As a mapping: each student's last answers, as digests by label.

    A `trial` marks made-up answers, which leave no trace in the history of real ones.
    """

    def __init__(self, grades: Grades, manifest: Path, *, never_lower: bool | None, trial: bool):
        self._grades = grades
        issued = grades.manifest
        with manifest.open("rb") as file:
            self._build = hashlib.file_digest(file, "sha256").hexdigest()[:10]
        policy = issued.settings.policy
        credits = [sorted((m, float(c)) for m, c in p.mistakes.items()) for p in issued.problems]
        rules = [float(policy.carried), float(policy.imprecise), policy.decimal_mark, credits]
        self._policy = digest(repr(rules))
        ids = [problem.id for problem in issued.problems]
        old = read_record(grades.folder / _FILE_NAME, _Record, "earlier marks are forgotten")
        if never_lower is None:
            never_lower = bool(old and old.never_lower)
        if old and (old.seed_check != issued.seed_check or not set(old.problems) & set(ids)):
            grades.notes.append("The last run here marked other sheets, so nothing is compared.")
            old = None
        grades.regraded = old is not None and (trial or not old.trial)
        self._old = old.students if old and grades.regraded else {}
        self._real = old if trial and old and not old.trial else None
        self._new = _Record(FORMAT, issued.seed_check, ids, {}, never_lower, trial)

    def __getitem__(self, student: str) -> Mapping[str, str]:
        return {label: part.answer for label, part in unpack(self._old[student].parts).items()}

    def __iter__(self) -> Iterator[str]:
        return iter(self._old)

    def __len__(self) -> int:
        return len(self._old)

    def compare(self) -> None:
        """Once the decisions are applied: set the floors, and list the changes."""
        grades, left = self._grades, dict(self._old)
        for result in grades.students:
            old = left.pop(result.student.id, None)
            if result.state == "submitted" or result.awarded is not None:
                self._marked(result, old)
            elif old:
                self._unmarked(result, old)
        for student, old in left.items():
            self._unmarked(StudentResult(Student(student, old.name), old.max_points), old, True)
        self._report()

    def file(self) -> tuple[str, bytes]:
        return _FILE_NAME, record_bytes(self._real or self._new)

    def _marked(self, result: StudentResult, old: _Standing | None) -> None:
        most = result.max_points
        awarded = None if result.awarded is None else result.awarded / most
        new = _Standing(
            result.student.name,
            result.earned,
            most,
            len(self._new.problems),
            self._build,
            self._policy,
            awarded=awarded,
            in_doubt=result.in_doubt,
        )
        if result.state == "submitted":
            new.parts = pack(result.parts)
            self._secure(result, old, new)
        elif old and old.parts:
            new = replace(old, max_points=most, awarded=awarded, missing=True, shown=True)
        points = result.points
        assert points is not None
        new.points = points
        self._new.students[result.student.id] = new
        if not self._grades.regraded:
            return
        why = list(self._reasons(result, old, new))
        before = old.points if old else None
        if why or before != points:
            most_before = old.max_points if old else most
            change = Change(result.student, before, points, tuple(why), most_before, most)
            reversible = awarded is None and (new.secured_before or 0) * most > points
            self._grades.changes.append(change._replace(reversible=reversible))

    def _secure(self, result: StudentResult, old: _Standing | None, new: _Standing) -> None:
        earned, kept = new.points, None
        if old:
            kept = self._restated(old.secured, result, old, new)
            if old.parts == new.parts or _answers(old) == _answers(new):
                # --never-lower may be asked for only once the fall has been seen.
                same_build = old.build == new.build
                earlier = self._restated(old.secured_before, result, old, new)
                new.secured_before = earlier if same_build else kept
        shares = [share for share in (kept, new.secured_before) if share is not None]
        if self._new.never_lower and shares and max(shares) * result.max_points > earned:
            result.floor = max(shares) * result.max_points
        new.secured = kept if result.in_doubt else (result.floor or earned) / result.max_points

    def _restated(
        self, share: Fraction | None, result: StudentResult, old: _Standing, new: _Standing
    ) -> Fraction | None:
        """An earlier share on today's scale. It does not extend to problems added since."""
        if share is None or old.parts == new.parts:
            return share
        added = total(part.points for part in result.parts if part.number > old.problems)
        points = share * self._worth(old.problems) + added - decided_fall(old.parts, new.parts)
        return points / result.max_points

    def _worth(self, problems: int) -> Fraction:
        return total(Fraction(p.points) for p in self._grades.manifest.problems[:problems])

    def _reasons(
        self, result: StudentResult, old: _Standing | None, new: _Standing
    ) -> Iterator[str]:
        why = []
        if result.state == "submitted":
            if old is None or not old.parts:
                why.append("new answers")
            else:
                why += ["their answers are in the files again"] * old.missing
                why += reasons(old.parts, new.parts, old.policy != new.policy)
        if new.awarded != (old.awarded if old and old.shown else None):
            why.append(f"your decision on the total{' no longer applies' * (new.awarded is None)}")
        moved = old is not None and old.points != new.points
        if result.floor is not None and result.awarded is None and (why or moved):
            why.append(f"held by --never-lower, or it would be {points_text(result.earned)}")
        if old and moved and not why:
            rescaled = old.max_points != new.max_points
            why.append("points changed" if rescaled else "no longer held by --never-lower")
        yield from why

    def _unmarked(self, result: StudentResult, old: _Standing, left: bool = False) -> None:
        """What they had is remembered, for when their answers come back."""
        if old.parts and self._new.never_lower and not (old.in_doubt or left):
            result.floor = old.points / old.max_points * self._worth(old.problems)
        held = result.floor is not None
        if old.parts:
            self._new.students[result.student.id] = replace(old, missing=True, shown=held)
        if not old.parts or not old.missing or old.shown != held:
            why = ["their answers are not in these files"] if old.parts else []
            why += ["your decision on the total no longer applies"] * (not old.parts)
            why += ["held by --never-lower"] * held
            before, vanished = old.points if old.shown else None, bool(old.parts)
            maxima = (old.max_points, result.max_points)
            change = Change(result.student, before, result.floor, tuple(why), *maxima, vanished)
            self._grades.changes.append(change)

    def _report(self) -> None:
        grades = self._grades
        if missing := [student for student, own in self._new.students.items() if own.missing]:
            grades.notes.append(
                f"Marked before, but with no answers in these files ({len(missing)}): "
                f"{some(missing)}. To add a late file, give the earlier files too. Your decisions "
                "about these students are kept."
            )
        if self._new.never_lower:
            held = [r.student.id for r in grades.students if r.floor and r.awarded is None]
            grades.notes.append(
                "--never-lower holds until you give --allow-lower. "
                f"Totals that it keeps up: {some(held) or 'none'}."
            )


def _answers(standing: _Standing) -> list[str]:
    return [part.answer for part in unpack(standing.parts).values()]
