"""The draws that the generator throws away, and whether it should have had to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce

import numpy as np

from exgen.authoring.source_lines import SourceLine
from exgen.formulas.batch import Batch, Column, Flags
from exgen.formulas.exact import UndefinedError, evaluate
from exgen.formulas.tree import Formula
from exgen.generator.space import Space
from exgen.model.definition import Departure
from exgen.solver.flaws import Flaw, find_flaws
from exgen.solver.windows import Windows
from exgen.tools.checking.kinds import kind_of
from exgen.tools.checking.printed import check_digits
from exgen.tools.checking.report import Count
from exgen.tools.checking.subject import Subject, among, first

_FEWEST_DRAWN, _MOST_DRAWN = 20_000, 250_000
_WANTED = 6000  # a fault of one draw in 500 then escapes one check in 160,000
_SOLVED = 2000  # of a case
_CONVINCING = 200  # so many flawed draws, and no good one, show that a case is as good as empty
_NEARLY_ALWAYS, _MOSTLY = 0.98, 0.6


class Census:
    """Looks at candidates as they are drawn, before any is redrawn."""

    def __init__(self, subject: Subject, space: Space, cases: Sequence[str]) -> None:
        self._subject = subject
        self._space = space
        self._cases = cases
        self._drawn = 0
        self.hopeless: set[str] = set()  # cases whose lack of variants is already explained
        candidates = self._draw()
        if not self.hopeless:
            self._undefined(candidates)
            self._overlaps(candidates)
            check_digits(subject, candidates.take(np.arange(min(candidates.size, _SOLVED))))
            self._redraws(candidates)

    def _draw(self) -> Batch:
        """The draws that no requirement rules out. One that is undefined rules out nothing."""
        subject, requirements = self._subject, self._space.requirements("")
        rejected: Counter[int] = Counter()
        kept: list[Batch] = []
        for batch in self._space.sweep(0):
            self._drawn += batch.size
            left = np.ones(batch.size, dtype=bool)
            for position, requirement in enumerate(requirements):
                fails = batch.values(requirement.condition) == 0
                rejected[position] += int(fails.sum())
                left &= ~fails
            kept.append(batch.take(left))
            spent, found = (n * self._space.cost for n in (self._drawn, sum(b.size for b in kept)))
            if (spent >= _FEWEST_DRAWN and found >= _WANTED) or spent >= _MOST_DRAWN:
                break
        for position, requirement in enumerate(requirements):
            name, share = requirement.name, rejected[position] / self._drawn
            subject.report.rejected[name] = max(share, subject.report.rejected.get(name, 0))
            if share == 1 and not (self.hopeless and requirement.kind == "margin"):
                self.hopeless.update(self._cases)
                draws = "these givens" if self._drawn == 1 else f"all {self._drawn:,} draws"
                subject.fault(
                    "never met",
                    subject.place(name),
                    f"{draws} fail the requirement '{name}'. Change it, or the givens.",
                    subject.command("show"),
                )
        if not (self.hopeless or any(batch.size for batch in kept)):
            self.hopeless.update(self._cases)
            ((position, _),) = rejected.most_common(1)
            message = f"no draw meets all the requirements. {self._space.why_empty('')}"
            place = subject.place(requirements[position].name)
            subject.fault("never met", place, message, subject.command("show"))
        return _joined(kept)

    def _undefined(self, batch: Batch) -> None:
        subject, exercise = self._subject, self._subject.exercise
        possible = [batch.values(exercise.in_case(case)) != 0 for case in self._cases if case]
        if possible:
            batch = batch.take(reduce(np.logical_or, possible))
        # Each draw is blamed on its first undefined value, from which the others follow.
        blamed = np.zeros(batch.size, dtype=bool)
        for what, place, formula, needed in self._formulas(batch):
            rows = ~batch.defined(formula) & needed & ~blamed
            blamed |= rows
            if rows.any():
                givens = first(batch, rows)
                subject.fault(
                    "undefined",
                    place,
                    f"{what} is undefined {among(rows, 'draws')}: {self._cause(formula, givens)}. "
                    "Correct it, or rule those givens out with ex.require().",
                    subject.check_at(givens),
                )

    def _formulas(self, batch: Batch) -> Iterator[tuple[str, SourceLine, Formula, Flags | bool]]:
        """Each formula that must have a value: its name, its place, and where it is needed."""
        exercise, place = self._subject.exercise, self._subject.place
        definition = exercise.definition
        for name, step in definition.steps.items():
            yield name, place(name), step, True
        for requirement in self._space.requirements(""):
            name = requirement.name
            yield f"the requirement '{name}'", place(name), requirement.condition, True
        for name, case in exercise.case_list.items():
            yield f"the case {name}", place(f"case {name}"), case.condition, True
        for paragraph in (*definition.statement, *definition.solution):
            yield "the condition of this text", exercise.texts[paragraph.text], paragraph.when, True
        for part in definition.parts:
            for name, claim in kind_of(part).claims.items():
                yield f"the condition of {name}", place(name), claim.when, True
                yield f"the truth of {name}", place(name), claim.true, batch.holds(claim.when)

    def _cause(self, formula: Formula, givens: dict[str, str]) -> str:
        known = {name: Fraction(text) for name, text in givens.items()}
        try:
            evaluate(formula, self._subject.exercise.definition.steps, known)
        except UndefinedError as error:
            return f"it leads to {error}"
        return "it reaches the limit of 10^14"

    def _overlaps(self, batch: Batch) -> None:
        subject, exercise = self._subject, self._subject.exercise
        taken = np.zeros(batch.size, dtype=bool)
        for name, case in exercise.case_list.items():
            own = batch.holds(exercise.in_case(name)) & (not case.on_request)
            if (shared := own & taken).any():
                subject.fault(
                    "cases overlap",
                    subject.place(f"case {name}"),
                    f"the case {name} holds along with an earlier one {among(shared, 'draws')}. "
                    "Make the cases exclude each other.",
                    subject.check_at(first(batch, shared)),
                )
            taken |= own

    def _redraws(self, candidates: Batch) -> None:
        subject = self._subject
        meeting = {case: self._space.meeting(case, candidates) for case in self._cases}
        chosen = [rows[:_SOLVED] for rows in meeting.values()]
        batch = candidates.take(np.concatenate(chosen))
        if not batch.size:
            return
        owners = np.repeat(list(meeting), list(map(len, chosen)))
        flaws = [flaw for flaw in find_flaws(Windows(subject.exercise, batch)) if flaw.rows.any()]
        flaws.sort(key=lambda flaw: -int(flaw.rows.sum()))
        sound = np.ones(batch.size, dtype=bool)
        for flaw in flaws:
            sound &= ~flaw.rows
            subject.report.redrawn.setdefault(flaw.name, float(flaw.rows.mean()))
        judged = [flaw for flaw in flaws if self._is_fault(flaw, batch)]
        for case, rows in meeting.items():
            own = owners == case
            good = int((sound & own).sum())
            exact = self._drawn == self._space.size and len(rows) <= _SOLVED
            scale = self._space.size * len(rows) // (self._drawn * int(own.sum()) or 1)
            subject.report.variants[case] = Count(good if exact else good * max(scale, 1), exact)
            if not good and own.sum() >= _CONVINCING and any(f.rows[own].any() for f in judged):
                self.hopeless.add(case)

    def _is_fault(self, flaw: Flaw, batch: Batch) -> bool:
        """A flaw is bad luck in a few draws. In all of those it applies to, it is the author's."""
        subject, about = self._subject, flaw.about
        applies = batch.holds(about.when) if isinstance(about, Departure) else flaw.rows | True
        share = flaw.rows.sum() / applies.sum()
        if share < _MOSTLY or (flaw.fatal and subject.report.faults):
            return False
        cure = (
            "Correct its formula, or say with when= where it makes a difference."
            if isinstance(about, Departure)
            else "See 'Why a draw is thrown away' in the authoring guide."
        )
        # Fixed givens are kept in spite of most flaws.
        kept = self._space.fixed and not (flaw.rejects(fixed=True) or isinstance(about, Departure))
        always = bool(share >= _NEARLY_ALWAYS) and not kept
        (subject.fault if always else subject.warn)(
            "collision" if isinstance(about, Departure) else "redrawn",
            subject.place(about),
            f"{flaw.name} {among(flaw.rows, 'draws', applies)}. {cure}",
            subject.check_at(first(batch, flaw.rows)),
        )
        return always


def _joined(batches: Sequence[Batch]) -> Batch:
    columns = {
        name: Column(np.concatenate([batch.givens[name].units for batch in batches]), column.places)
        for name, column in batches[0].givens.items()
    }
    return Batch(batches[0].steps, columns)
