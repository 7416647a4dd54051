"""Whether a student is told all that an answer rests on."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from exgen.authoring.working import needs
from exgen.formulas.batch import Batch, Column, decimal_places
from exgen.formulas.tree import Formula, named
from exgen.model.definition import SLOT, Definition, Part
from exgen.model.slot_format import slot_name
from exgen.model.variant import Variant
from exgen.solver.figures import shown_by
from exgen.solver.formatted import Formatted
from exgen.tools.checking.figures import drawn, unread_givens
from exgen.tools.checking.kinds import kind_of
from exgen.tools.checking.samples import check_sample_shown
from exgen.tools.checking.subject import Subject, first

_MOST_WORDINGS = 16


class _Truth(NamedTuple):
    """A part's answer, or a claim's truth."""

    name: str
    formula: Formula
    asked: Formula | None = None


def check_named(subject: Subject) -> None:
    """Each given on which an answer rests must have a place in the question, in every story."""
    definition = subject.exercise.definition
    conditions = [paragraph.when for paragraph in definition.statement]
    hint = any(not plot.in_question for plot in definition.figures)
    figures = " A figure appears only in the solution, unless it has in_question=True." * hint
    for story in definition.stories or [""]:
        slots = map(named, map(slot_name, _slots(definition, definition.question_texts(), story)))
        sources = [*slots, *conditions]
        shown = {name for source in sources for name in definition.reached(source)}
        pictured = drawn(definition, story) - shown
        unread_givens(subject, pictured)
        shown |= pictured
        for answer in (answer for part in definition.parts for answer in _answers(part)):
            check_sample_shown(subject, answer.name, answer.formula, sources, shown)
            for name in definition.reached(answer.formula):
                if name in definition.givens and name not in shown:
                    shown.add(name)
                    shown.update(*(m for m in subject.exercise.lists.values() if name in m))
                    message = f"{answer.name} rests on {name}, but the question never shows"
                    message += f" {{{{{name}}}}}.{figures}"
                    subject.fault("not shown", subject.place(name), message)


def check_determined(subject: Subject, variants: Sequence[Variant], batch: Batch) -> None:
    """Two sheets that read the same must have the same key."""
    if any(fault.kind == "not shown" for fault in subject.report.faults):
        return
    definition = subject.exercise.definition
    holds = np.array([batch.holds(paragraph.when) for paragraph in definition.statement])
    wordings = {holds[:, row].tobytes() if holds.size else b"": row for row in range(batch.size)}
    for row in list(wordings.values())[:_MOST_WORDINGS]:
        variant = variants[row]
        unread = [p.text for p in definition.statement if not batch.holds(p.when)[row]]
        texts = list(definition.question_texts())
        for text in unread:
            texts.remove(text)
        printed = _slots(definition, texts, variant.story)
        if hidden := [name for name in definition.givens if name not in map(slot_name, printed)]:
            # A given with one value needs a second, unless a printed step may look it up.
            used = {name for s in printed for name in definition.reached(named(slot_name(s)))}
            others = _with_others(batch, row, hidden, set(hidden) - used if subject.whole else ())
            if _report_twins(subject, variant, others, printed, hidden):
                return


def _with_others(batch: Batch, row: int, hidden: Sequence[str], nudged: Collection[str]) -> Batch:
    """The givens of this row, with each hidden one taken from some other row."""
    columns, chance = {}, np.random.RandomState(0)
    for name, (units, places) in batch.givens.items():
        if name not in hidden:
            units = np.full_like(units, units[row])
        elif name in nudged and units.min() == units.max():
            units = units + np.arange(batch.size) % 2
        columns[name] = Column(chance.permutation(units), places)
    return Batch(batch.steps, columns)


def _report_twins(
    subject: Subject, variant: Variant, batch: Batch, printed: Sequence[str], hidden: Sequence[str]
) -> bool:
    definition = subject.exercise.definition
    for requirement in needs(subject.exercise):
        batch = batch.take(batch.holds(requirement.condition))
    if not batch.size:
        return False
    seen = [np.zeros(batch.size), *(batch.holds(p.when) for p in definition.statement)]
    for paragraph in definition.statement:  # another wording may print a given that this one hides
        for name in set(hidden) & set(_slots(definition, [paragraph.text], variant.story)):
            seen.append(batch.values(named(name)) * batch.holds(paragraph.when))
    for plot in definition.question_figures:
        for formula in shown_by(definition, plot) if plot.story in ("", variant.story) else ():
            seen.append(np.nan_to_num(batch.values(formula)) * batch.holds(plot.when))
    seen += [Formatted.of(batch, slot).floats() for slot in printed if ":" in slot]
    for name in variant.values.keys() & {slot for slot in printed if ":" not in slot}:
        places = max(definition.working_places, decimal_places(variant.values[name]))
        seen.append(batch.values(named(name)).round(places))
    _, firsts, wording = np.unique(np.array(seen), axis=1, return_index=True, return_inverse=True)
    twin = firsts[wording.ravel()]
    for part, key in zip(definition.parts, variant.keys, strict=True):
        for name, formula, asked in _answers(part):
            values = batch.values(formula)
            if asked is not None:
                values = np.where(batch.holds(asked), values, np.nan)
            if (differs := np.abs(values - values[twin]) > kind_of(part).leeway(key)).any():
                one, other = first(batch, differs), first(batch.take(twin), differs)
                apart = [g for g in hidden if one[g] != other[g]]
                given = next(g for g in (*definition.reached(formula), *apart) if g in apart)
                subject.fault(
                    "not shown",
                    subject.place(given),
                    f"{name} rests on more than the question shows: it reads the same for {given} "
                    f"= {one[given]} and {other[given]}, yet the keys differ. Show {{{{{given}}}}} "
                    "there, or work the answer out from what is shown.",
                )
                return True
    return False


def _slots(definition: Definition, texts: Iterable[str], story: str) -> list[str]:
    return [s.strip("()") for text in texts for s in SLOT.findall(definition.told(text, story))]


def _answers(part: Part) -> Iterator[_Truth]:
    kind = kind_of(part)
    yield from (_Truth(part.id, step) for step in kind.steps)
    yield from (_Truth(name, claim.true, claim.when) for name, claim in kind.claims.items())
