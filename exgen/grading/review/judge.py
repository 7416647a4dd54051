"""Applying what a person has decided to one student's marks, and writing that student's rows."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, reduce
from typing import TypeVar

from exgen.errors import ExgenError
from exgen.exporters.compose import Composer
from exgen.exporters.wording import marking_guide
from exgen.files.spreadsheet import points_text, read_points
from exgen.grading.doubts import Why
from exgen.grading.grades import Marked, PartResult, StudentResult
from exgen.grading.marking.lateness import share_lost
from exgen.grading.marking.marker import markers
from exgen.grading.review import grounds
from exgen.grading.review.on_paper import Papers, referred_if_unseen
from exgen.grading.review.readings import as_read, unread_sources
from exgen.grading.review.review_file import one_line, whole
from exgen.grading.review.store import ACCEPT, WAIVE, Decision, merged
from exgen.grading.review.subjects import Subjects, Unapplied, of_answer
from exgen.model.definition import WrittenPart
from exgen.phrases import counted, listed
from graders import Outcome, RubricKey, grade_by_rubric

_LETTERS = "the letters of the rubric lines that are met"
_OLD_LETTERS = "earlier letters"
_NEW_DOUBT = f"a doubt has arisen since you put '{ACCEPT}'"
_NEW_RUBRIC = f"the rubric has other lines than when you marked them (see '{_OLD_LETTERS}')"

Target = TypeVar("Target", PartResult, StudentResult)


class Judge:
    """Applies each student's decisions, and collects the rows to list."""

    def __init__(self, marked: Marked, subjects: Subjects) -> None:
        self._labels = marked.manifest.labels()
        self._settings = marked.manifest.settings
        self._markers = markers(marked.manifest)
        self._composers = Composer(marked.manifest).problems
        self.subjects = subjects
        self.papers = Papers(marked.manifest, self._markers, subjects)
        self.listed: list[Decision] = []
        self.errors: list[ExgenError] = []
        self.undone: dict[str, list[str]] = {}  # places, by the reason
        self.unapplied: dict[Unapplied, list[str]] = {}

    def decided(self, result: StudentResult, decisions: Sequence[Decision]) -> StudentResult:
        if not (
            decisions
            or result.doubts
            or result.late.share
            or any(part.doubts for part in result.parts)
        ):
            return result
        result = self.papers.as_decided(result, decisions)
        current, overtaken = self._sorted(result, decisions)
        current = {label: self._as_meant(result, one) for label, one in current.items()}
        result = self._applied(result, current.get(""), "" in overtaken)
        parts = []
        if result.state == "submitted":
            readings = {
                label: one.reading
                for label, one in current.items()
                if one.reading and not one.rival
            }
            parts = [
                self._applied(part, current.get(part.label), part.label in overtaken)
                for part in as_read(result.parts, readings, self._markers)
            ]
            if sources := dict(unread_sources(parts, self._markers)):
                parts = [_may_follow(part, sources.get(part.label)) for part in parts]
            parts = list(map(referred_if_unseen, parts))
            result = replace(result, parts=parts)
        self._list(result, "", result, current.get(""))
        for part in parts:
            self._list(result, part.label, part, current.get(part.label))
        return result

    def alone(
        self, result: StudentResult, decisions: Sequence[Decision]
    ) -> tuple[StudentResult, list[Decision]]:
        """One student's marks and rows, apart from any others."""
        self.listed, self.errors, self.undone, self.unapplied = [], [], {}, {}
        result = self.decided(result, decisions)
        if self.errors:
            raise self.errors[0]
        return result, self.listed

    def keep(self, decision: Decision, why: Unapplied) -> None:
        self.unapplied.setdefault(why, []).append(f"{decision.student} {decision.part}".strip())
        self.listed.append(replace(decision, reason=f"not applied: {why.value}"))

    def _sorted(
        self, result: StudentResult, decisions: Sequence[Decision]
    ) -> tuple[dict[str, Decision], set[str]]:
        """The decision in force for each label, and the labels where a new answer undid one."""
        current: dict[str, list[Decision]] = {}
        overtaken = set()
        for decision in decisions:
            why = self._objection(result, decision)
            if why is None:
                current.setdefault(decision.part, []).append(decision)
                continue
            self.keep(decision, why)
            if why is Unapplied.CHANGED and decision.changes_marks:
                overtaken.add(decision.part)
        return {label: reduce(merged, own) for label, own in current.items()}, overtaken

    def _objection(self, result: StudentResult, decision: Decision) -> Unapplied | None:
        label, submitted = decision.part, result.state == "submitted"
        if decision.check and (why := self.subjects.foreign(decision, result.student)):
            return why
        if label and not (submitted and any(part.label == label for part in result.parts)):
            return Unapplied.NO_ANSWER if label in self._labels else Unapplied.NO_PART
        if of_answer(decision) != of_answer(self.subjects.now(result, label)):
            return Unapplied.CHANGED if submitted else Unapplied.NO_ANSWER
        return None

    def _as_meant(self, result: StudentResult, decision: Decision) -> Decision:
        """An `ok` holds for the doubts that its row showed, and letters for the lines."""
        part = next((part for part in result.parts if part.label == decision.part), None)
        if part is None:
            if decision.days_late is not None:
                result = self._late_by(result, decision.days_late)
            if decision.accepts and grounds.unseen(result, decision.shown):
                self.undone.setdefault(_NEW_DOUBT, []).append(decision.student)
                return replace(decision, points=decision.without_ok)
        elif decision.shown and decision.shown != (now := self.lines(part)):
            then = RubricKey((Fraction(1),) * len(decision.shown))
            if met := grade_by_rubric(decision.points, then):
                if letters := grounds.relettered(met.chosen, decision.shown, now):
                    return replace(decision, points=letters, shown=now)
                self.undone.setdefault(_NEW_RUBRIC, []).append(f"{decision.student} {part.label}")
                kept = decision.others | {_OLD_LETTERS: decision.points}
                return replace(decision, points="", others=kept)
        return decision

    def lines(self, target: PartResult) -> grounds.Grounds:
        definition = self._composers[target.number - 1][target.variant.exercise].definition
        own = target.variant.keys[target.position].id
        asked = (p for p in definition.parts if p.id == own and isinstance(p, WrittenPart))
        return grounds.of_texts(line.text for part in asked for line in part.rubric)

    def _shown(self, target: Target, before: grounds.Grounds) -> grounds.Grounds | None:
        """A doubt that a row once showed has been seen, even while it is waived."""
        if isinstance(target, PartResult):
            return self.lines(target) or None
        return tuple(sorted({*before, *grounds.of_doubts(target.doubts)}))

    def _applied(self, target: Target, decision: Decision | None, overtaken: bool) -> Target:
        if overtaken and not target.doubts and not (decision and decision.reading):
            target = replace(target, doubts=(Why.OVERTAKEN.of(),))
        if decision is None:
            return target
        if rival := decision.rival:
            doubt = Why.DISPUTED.of(source=rival.source or "somebody else")
            return replace(target, doubts=(*target.doubts, doubt), comment=decision.comment)
        reading = f"the reading '{decision.reading:.20}'"
        if isinstance(target, StudentResult):
            if decision.reading:
                self._refuse(decision, f"{reading} needs a row with a part, such as 1a")
            if decision.days_late is not None:
                timed = self._late_by(target, decision.days_late)
                return replace(timed, comment=decision.comment, accepted=decision.accepts)
        elif rubric := self.rubric(target):
            return self._by_hand(target, decision, rubric)
        elif decision.points == ACCEPT and not has_mark(target):
            self._refuse(decision, f"'{ACCEPT}' could mean right or wrong. Give the points, or 0")
        elif decision.points == ACCEPT and Why.SCANNED_UNCLEAR in (d.kind for d in target.doubts):
            # On a scan it says that the reading is right, not that the answer is worth 0.
            fault = f"'{ACCEPT}' confirms a reading that cannot be marked: {target.mark.note}"
            self._refuse(decision, f"{fault}. Give the reading, - for nothing, or the points")
        elif decision.reading and target.mark.outcome is Outcome.UNREADABLE:
            self._refuse(decision, f"{reading} cannot be marked: {target.mark.note}")
        return replace(
            target,
            awarded=self._awarded(decision, target.max_points),
            comment=decision.comment,
            accepted=decision.accepts,
        )

    def _late_by(self, result: StudentResult, days: int) -> StudentResult:
        """This settles when the work came, and no other doubt."""
        doubts = tuple(doubt for doubt in result.doubts if doubt not in result.late.doubts)
        share = share_lost(self._settings, days)
        late = result.late._replace(days=days, share=share, doubts=(), decided=True)
        return replace(result, doubts=doubts, late=late)

    def rubric(self, part: PartResult) -> RubricKey | None:
        """Only a written part has one."""
        keys = self._markers[part.number, part.variant.exercise].keys(part.variant)
        key = keys[part.key.id]
        return key if isinstance(key, RubricKey) else None

    def _by_hand(self, part: PartResult, decision: Decision, rubric: RubricKey) -> PartResult:
        part = replace(part, comment=decision.comment)
        letters = rubric.letters and f", or {_LETTERS}, from {listed(rubric.letters)}"
        if decision.reading or decision.points == ACCEPT:
            fault = f"a written answer takes no reading and no '{ACCEPT}'. Under points, give"
            self._refuse(decision, f"{fault} a number{letters}")
        elif met := grade_by_rubric(decision.points, rubric):
            mark = part.mark._replace(chosen=met.chosen)
            return replace(part, mark=mark, awarded=met.credit * part.max_points)
        return replace(part, awarded=self._awarded(decision, part.max_points, letters))

    def _guide(self, part: PartResult) -> list[str]:
        if not self.rubric(part):
            return []
        problem = self._composers[part.number - 1][part.variant.exercise].problem(part.variant)
        assert problem.solution is not None
        answer = problem.solution.answers[part.position]
        how = f"Under points, give a number{f', or {_LETTERS}' * bool(answer.reasons)}."
        return [how, *marking_guide(answer)]

    def _awarded(
        self, decision: Decision, worth: Fraction, otherwise: str = f", or {ACCEPT}"
    ) -> Fraction | None:
        """The decision keeps its own scale, so nothing is lost to rounding or to a dropped part."""
        if decision.points in ("", ACCEPT):
            return None
        points, most = read_points(decision.points), _scale(decision, worth)
        if most is None:
            fault = f"max_points is '{decision.max_points:.20}', which is not a number"
        elif _rounds_to(points, most):
            return most and worth
        elif points is not None and 0 <= points <= most:
            return points / most * worth
        else:
            fault = (
                f"the points of {decision.student} for {decision.part or 'the whole submission'} "
                f"are '{decision.points:.20}'. Give a number from 0 to {points_text(most)}"
                f"{otherwise}"
            )
        self._refuse(decision, fault)
        return None

    def _refuse(self, decision: Decision, fault: str) -> None:
        self.errors.append(ExgenError(f"{fault}.", decision.place))

    def _of_lateness(self, result: StudentResult) -> str:
        late = result.late
        cost = (
            f"{counted(late.days, 'day')} late{f' ({late.when})' * bool(late.when)}, "
            f"which costs {counted(points_text(result.penalty), 'point')}"
        )
        facts = "; ".join(filter(None, [result.doubt, cost * bool(late.share)]))
        days = ", the days such as '2 days'" * bool(self._settings.policy.late)
        both = f"'{ACCEPT}, {WAIVE}', " * bool(set(result.doubts) - set(late.doubts))
        return f"{facts}. Under points you may put '{ACCEPT}', {both}'{WAIVE}'{days}, or a total"

    def _list(
        self, result: StudentResult, label: str, target: Target, decision: Decision | None
    ) -> None:
        late = not label and (result.late.share or result.late.doubts)
        if not (decision or late or (target.doubts and target.max_points)):
            return
        guide: list[str] = []
        if isinstance(target, PartResult):
            response, reason = target.response, target.doubt or f"marked {target.mark.outcome}"
            guide = self._guide(target)
        else:
            response = "; ".join(f"{p.label}: {p.response}" for p in result.parts if p.response)
            reason = target.doubt or f"whole submission ({result.state})"
            reason = self._of_lateness(result) if late else reason
        row, most = self.subjects.now(result, label), points_text(target.max_points)
        if decision:
            # Its check stays, as a spreadsheet that is still open may save that row again.
            row = replace(decision, assignment=row.assignment, name=row.name, email=row.email)
            if target.awarded is not None and _scale(row, target.max_points) != target.max_points:
                reason += f"; your points now count as {points_text(target.awarded)} of {most}"
                most = row.max_points
            elif row.rival and row.points:
                most = row.max_points or most
        row = replace(row, shown=self._shown(target, row.shown or ()))
        shown = one_line(response), one_line(reason)
        if guide:
            shown = whole(response), "\n".join([shown[1], *guide])
        self.listed.append(replace(row, response=shown[0], reason=shown[1], max_points=most))


def has_mark(part: PartResult) -> bool:
    """Whether there is a mark that a person could let stand."""
    return part.mark.outcome is not Outcome.REFERRED and Why.ON_PAPER.of() not in part.doubts


def _may_follow(part: PartResult, source: str | None) -> PartResult:
    if source is None:
        return part
    return replace(part, doubts=(*part.doubts, Why.MAY_FOLLOW.of(part=source)))


def _scale(decision: Decision, worth: Fraction) -> Fraction | None:
    stated = read_points(decision.max_points) if decision.max_points else worth
    return worth if _rounds_to(stated, worth) else stated


@lru_cache(maxsize=1024)
def _rounds_to(typed: Fraction | None, exact: Fraction) -> bool:
    """0.67 and 0.6667 are both 2/3, as a sheet shows it."""
    return typed in {exact, *(Fraction(points_text(exact, places)) for places in (2, 3, 4))}
