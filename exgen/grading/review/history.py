"""The history stage: whose marks moved since the last run and why, and which are not to fall."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from exgen.aliases import Warn
from exgen.files.spreadsheet import points_text
from exgen.grading.grades import Change, Marked, StudentResult, total
from exgen.grading.review.ownership import same_assignment, same_person
from exgen.grading.review.reasons import (
    Cause,
    Explanation,
    decided_fall,
    of_lateness,
    pack,
    reasons,
    unpack,
)
from exgen.grading.review.records import FORMAT, Run, Standing, digest, read_run
from exgen.model.manifest import Manifest
from exgen.model.students import Student
from exgen.phrases import some

RULES = 2  # Raise it with any release that can mark the same answer to the same key differently.


class Compared(NamedTuple):
    marked: Marked  # with the floors that --never-lower sets
    changes: list[Change]
    run: Run  # to keep for the next


class _Step(NamedTuple):
    result: StudentResult
    standing: Standing | None
    change: Change | None


class History:
    """The last run in a folder, as it bears on this one.

    `edition` is the manifest's digest. A `trial` marks made-up answers, which leave no trace in
    the history of real ones.
    """

    def __init__(
        self, folder: Path, manifest: Manifest, edition: str, never_lower: bool | None, trial: bool
    ) -> None:
        self._manifest = manifest
        self._build = edition[:10]
        self._policy = _policy_digest(manifest)
        self._problems = [problem.id for problem in manifest.problems]
        self.trial = trial
        self.last = last = read_run(folder)
        self._never_lower = bool(last and last.never_lower) if never_lower is None else never_lower
        self._related = (
            last is not None
            and same_assignment(last.assignment, manifest)
            and not set(last.problems).isdisjoint(self._problems)
        )
        self.regraded = last is not None and self._related and (trial or not last.trial)
        self.standings = last.students if last and self.regraded else {}

    def earlier(self, student: Student) -> Standing | None:
        """This person's marks, and never those of somebody who had the id before."""
        old = self.standings.get(student.id)
        if old and same_person(Student(student.id, old.name, old.email), student, self._manifest):
            return old
        return None

    def compare(self, marked: Marked, warn: Warn) -> Compared:
        """`marked` has the instructor's decisions."""
        if self.last and not self._related:
            warn("The last run here marked other sheets, so nothing is compared.")
        steps = [self._step(result) for result in marked.students]
        students = [step.result for step in steps]
        present = {result.student.id for result in students}
        steps += (
            self._unmarked(StudentResult(Student(student, old.name), old.max_points), old, True)
            for student, old in self.standings.items()
            if student not in present
        )
        standings = {result.student.id: new for result, new, _ in steps if new}
        changes = [step.change for step in steps if step.change]
        for note in self._notes(students, standings):
            warn(note)
        identity = self._manifest.identity
        run = Run(FORMAT, identity, self._problems, standings, self._never_lower, self.trial)
        if self.trial and self.last and self._related and not self.last.trial:
            run = self.last
        return Compared(marked._replace(students=students), changes, run)

    def _step(self, result: StudentResult) -> _Step:
        old = self.earlier(result.student)
        if result.state == "submitted" or result.awarded is not None:
            return self._marked(result, old)
        return self._unmarked(result, old) if old else _Step(result, None, None)

    def _marked(self, result: StudentResult, old: Standing | None) -> _Step:
        most, submitted = result.max_points, result.state == "submitted"
        awarded = None if result.awarded is None else result.awarded / most
        new = Standing(
            name=result.student.name,
            email=result.student.email,
            points=result.net if result.awarded is None else result.awarded,
            max_points=most,
            problems=len(self._problems),
            build=self._build,
            policy=self._policy,
            rules=RULES,
            parts=pack(result.parts) if submitted else "",
            sources=result.sources,
            typed=typed_digest(result),
            awarded=awarded,
            in_doubt=result.in_doubt,
            days_late=result.late.days,
            penalty=result.late.share,
            waived=result.late.decided,
            secured=None,
            secured_before=None,
            missing=False,
            shown=True,
        )
        if submitted:
            result, new = self._secured(result, old, new)
        elif old and old.parts:
            kept = replace(old, missing=True, shown=True)
            new = replace(kept, points=new.points, max_points=most, awarded=awarded)
        if not self.regraded:
            return _Step(result, new, None)
        why, before = self._reasons(result, old, new), old.points if old else None
        if not why and before == new.points:
            return _Step(result, new, None)
        maxima = (old.max_points if old else most, most)
        reversible = awarded is None and (new.secured_before or 0) * most > new.points
        change = Change(result.student, before, new.points, tuple(map(str, why)), *maxima)
        return _Step(result, new, change._replace(reversible=reversible))

    def _secured(
        self, result: StudentResult, old: Standing | None, new: Standing
    ) -> tuple[StudentResult, Standing]:
        earned = new.points if result.awarded is None else result.net
        kept = before = None
        if old:
            kept = self._restated(old.secured, result, old, new)
            if old.parts == new.parts or answers_of(old) == answers_of(new):
                # --never-lower may be asked for only once the fall has been seen.
                same_marking = (old.build, old.rules) == (new.build, new.rules)
                earlier = self._restated(old.secured_before, result, old, new)
                before = earlier if same_marking else kept
        shares = [share for share in (kept, before) if share is not None]
        points = new.points
        if self._never_lower and shares and (floor := max(shares) * result.max_points) > earned:
            result = replace(result, floor=floor)
            points = floor if result.awarded is None else points
        secured = kept if result.in_doubt else (result.floor or earned) / result.max_points
        return result, replace(new, points=points, secured=secured, secured_before=before)

    def _restated(
        self, share: Fraction | None, result: StudentResult, old: Standing, new: Standing
    ) -> Fraction | None:
        """An earlier share on today's scale. It does not extend to problems added since."""
        if share is not None and (old.waived or new.waived):  # a fall by hand, as of a part
            share -= max(new.penalty - old.penalty, Fraction(0))
        if share is None or old.parts == new.parts:
            return share
        added = total(part.points for part in result.parts if part.number > old.problems)
        points = share * self._worth(old.problems) + added - decided_fall(old.parts, new.parts)
        return points / result.max_points

    def _worth(self, problems: int) -> Fraction:
        return total(Fraction(p.points) for p in self._manifest.problems[:problems])

    def _reasons(
        self, result: StudentResult, old: Standing | None, new: Standing
    ) -> list[Explanation]:
        why = []
        if result.state == "submitted":
            if old is None or not old.parts:
                why.append(Explanation(Cause.NEW))
            else:
                why += [*[Explanation(Cause.BACK)] * old.missing, *reasons(old, new)]
            if result.awarded is None:
                why += of_lateness(old, new)
        if result.awarded is not None and any(reason.move for reason in why):
            why.append(Explanation(Cause.HIDDEN, points_text(result.net)))
        if new.awarded != (old.awarded if old and old.shown else None):
            why.append(Explanation(Cause.TOTAL_WITHDRAWN if new.awarded is None else Cause.TOTAL))
        moved = old is not None and old.points != new.points
        if result.floor is not None and result.awarded is None and (why or moved):
            why.append(Explanation(Cause.HELD_ABOVE, points_text(result.net)))
        if old and moved and not why:
            rescaled = old.max_points != new.max_points
            why.append(Explanation(Cause.RESCALED if rescaled else Cause.RELEASED))
        return why

    def _unmarked(self, result: StudentResult, old: Standing, left: bool = False) -> _Step:
        """What they had is remembered, for when their answers come back."""
        answered = bool(old.parts)
        held = answered and self._never_lower and not (old.in_doubt or left)
        if held:
            result = replace(result, floor=old.points / old.max_points * self._worth(old.problems))
        new = replace(old, missing=True, shown=held) if answered else None
        if answered and old.missing and old.shown == held:
            return _Step(result, new, None)
        causes = [Cause.MISSING if answered else Cause.TOTAL_WITHDRAWN, *[Cause.HELD] * held]
        why, before = tuple(str(Explanation(c)) for c in causes), old.points if old.shown else None
        maxima = (old.max_points, result.max_points)
        return _Step(
            result, new, Change(result.student, before, result.floor, why, *maxima, answered)
        )

    def _notes(self, students: list[StudentResult], new: dict[str, Standing]) -> Iterator[str]:
        roster = {student.id for student in self._manifest.students} or new
        if missing := [s for s, own in new.items() if own.missing and s in roster]:
            yield (
                f"Marked before, but with no answers in these files ({len(missing)}): "
                f"{some(missing)}. To add a late file, give the earlier files too. Your decisions "
                "about these students are kept."
            )
        if hidden := [r.student.id for r in students if self._hides(r, new.get(r.student.id))]:
            yield (
                f"Your total in review.csv hides new marks for parts ({len(hidden)}): "
                f"{some(hidden)}. Change that total, or empty it to count the parts."
            )
        if self._never_lower:
            held = [r.student.id for r in students if r.floor and r.awarded is None]
            yield (
                "--never-lower holds until you give --allow-lower. "
                f"Totals that it keeps up: {some(held) or 'none'}."
            )

    def _hides(self, result: StudentResult, new: Standing | None) -> bool:
        """Whether a total stands over parts that were decided by hand, or have just moved."""
        if new is None or result.state != "submitted" or result.awarded in (None, result.net):
            return False
        old = self.earlier(result.student)
        decided = any(part.awarded is not None or part.reading for part in result.parts)
        return decided or bool(old and any(reason.move for reason in reasons(old, new)))


def typed_digest(result: StudentResult) -> str:
    return digest(*(part.response for part in result.parts))


def answers_of(standing: Standing) -> list[str]:
    return [part.answer for part in unpack(standing.parts).values()]


def _policy_digest(manifest: Manifest) -> str:
    """Runs in format 1 hold it too, so what it gives for their builds can never change."""
    policy = manifest.settings.policy
    credits = [sorted((m, float(c)) for m, c in p.mistakes.items()) for p in manifest.problems]
    return digest(
        repr([float(policy.carried), float(policy.imprecise), policy.decimal_mark, credits])
    )
