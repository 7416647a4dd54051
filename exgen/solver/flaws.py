"""What makes a draw unfit to set, so that it is drawn again."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from typing import NamedTuple, assert_never

import numpy as np

from exgen.formulas.batch import Flags, Floats
from exgen.formulas.intervals import Interval, hull
from exgen.formulas.tree import Formula, named
from exgen.model.definition import (
    ChoicePart,
    Departure,
    NumberPart,
    Part,
    TextPart,
    TicksPart,
    WrittenPart,
)
from exgen.samples.unseen import seen_givens
from exgen.solver.figures import unreadable
from exgen.solver.formatted import unshown_digits
from exgen.solver.options import can_fill, topics_on_offer, true_counts, twins
from exgen.solver.windows import Windows

WIDEST = 10  # units of the last place, either side of the key
WIDEST_READ = 100  # with a reading; Canvas's blanks list no more


class Flaw(NamedTuple):
    name: str
    rows: Flags
    fatal: bool = False  # the variant has no key, so not even an issued one can stand
    about: str | Departure = ""  # the step, the part or the departure that is at fault
    unfair: bool = False  # it cannot be asked so that a right answer is sure of its marks

    def rejects(self, fixed: bool) -> bool:
        """Otherwise a variant whose givens are all fixed is kept, with a note."""
        return self.fatal or self.unfair or not fixed


def find_flaws(windows: Windows) -> Iterator[Flaw]:
    for name in windows.definition.steps:
        if name in windows.definition.symbols:
            undefined = ~windows.batch.defined(named(name))
            yield Flaw(f"{name} is undefined", undefined, fatal=True, about=name)
    for name, about, rows in unreadable(windows.definition, windows.batch):
        yield Flaw(name, rows, about=about, unfair=True)
    for part in windows.definition.parts:
        for flaw in _part_flaws(windows, part):
            yield flaw._replace(about=flaw.about or part.id)
    for name, cause, rows in unshown_digits(windows):
        yield Flaw(cause, rows, about=name, unfair=True)


def _part_flaws(windows: Windows, part: Part) -> Iterator[Flaw]:
    match part:
        case NumberPart():
            return _number_flaws(windows, part)
        case ChoicePart():
            return _choice_flaws(windows, part)
        case TicksPart():
            return _ticks_flaws(windows, part)
        case TextPart() | WrittenPart():
            return iter(())
        case _:
            assert_never(part)


def _choice_flaws(windows: Windows, part: ChoicePart) -> Iterator[Flaw]:
    for decider in part.right.values() or [named(part.id)]:
        if decider.names():
            yield from _doubts(windows, part, decider)
    position = windows.batch.values(named(part.id))
    right = {option: position == at for at, option in enumerate(part.options)}
    right |= {option: windows.batch.holds(when) for option, when in part.right.items()}
    for first, second, same in twins(windows, part.options):
        keyed = right[first] != right[second]
        name = f"the options {first} and {second} of {part.id} print the same"
        yield Flaw(name, same & keyed, unfair=True)
        yield Flaw(name, same & ~keyed)


def _doubts(windows: Windows, part: ChoicePart, decider: Formula) -> Iterator[Flaw]:
    """Where honest work could decide a choice, or an option of a pool, the other way."""
    low, high = windows.work.range(decider)
    yield Flaw(f"honest rounding leaves {part.id} in doubt", low != high)
    for method in windows.definition.methods:
        other = windows.worlds[method].range(decider)
        differs = (other.low != low) | (other.high != high)
        name = f"the method {method.id} leads to another option of {part.id}"
        yield Flaw(name, differs & windows.batch.holds(method.when), about=method)
    if windows.software:
        least, most = windows.software.range(decider)
        yield Flaw(f"software may lead to another option of {part.id}", least != most)


def _ticks_flaws(windows: Windows, part: TicksPart) -> Iterator[Flaw]:
    holds, topics = windows.batch.holds, topics_on_offer(part, windows.batch)
    short = np.ones(windows.batch.size, dtype=bool)
    for true in true_counts(part):
        short &= np.logical_not(can_fill(topics, true, part.count - true))
    name = f"the tick list '{part.id}' has too few topics with a true claim or a false one"
    stated = " with as many true as its true= says" if part.true else ""
    yield Flaw(f"{name} to show {part.count}{stated}", short, unfair=True)
    for name, claim in part.claims.items():
        if windows.definition.rests_on_reading(claim.true):
            surely, possibly = windows.work.range(claim.true)
            doubt = (surely != possibly) & holds(claim.when)
            yield Flaw(f"honest reading leaves the claim {name} in doubt", doubt, unfair=True)
    for first, second, same in twins(windows, part.options):
        a, b = part.claims[first], part.claims[second]
        if a.topic != b.topic:
            clash = same & holds(a.when) & holds(b.when) & (holds(a.true) != holds(b.true))
            name = f"the claims {first} and {second} print the same, and only one is true"
            yield Flaw(name, clash, unfair=True)


def _number_flaws(windows: Windows, part: NumberPart) -> Iterator[Flaw]:
    key = windows.result(part)
    yield Flaw(f"honest rounding can leave {part.id} undefined", ~key.applies, fatal=True)
    reach = np.maximum(key.window.high - key.answer, key.answer - key.window.low)
    if windows.definition.rests_on_reading(named(part.id)):
        name = f"reading can move {part.id} by over {WIDEST_READ} last places (ask for fewer)"
        yield Flaw(name, reach > WIDEST_READ)
        vague = (reach > np.abs(key.answer) / 2) & (part.id not in windows.definition.readings)
        yield Flaw(f"reading can move {part.id} by more than half", vague)
    else:
        yield Flaw(f"the window of {part.id} is wider than ±{WIDEST} last places", reach > WIDEST)
        vague = reach > np.maximum(WIDEST, np.abs(key.answer) / 50)
        yield Flaw(f"honest rounding can move {part.id} by more than 2%", vague, unfair=True)

    guesses = seen_givens(windows.definition, windows.batch)
    guesses.append(np.zeros(windows.batch.size))
    scaled: list[Floats] = [guess * 10.0**key.places for guess in guesses]
    accepted = key.window
    if windows.software:
        software = windows.by_software(part)
        accepted = software.window.only(software.applies, accepted)
    guessed = np.any([accepted.meets(hull(np.round(g, 6))) for g in scaled], axis=0)
    obvious = windows.batch.holds(windows.exercise.obvious[part.id])
    yield Flaw(f"{part.id} can be had by copying a given or typing 0", guessed & ~obvious)

    own = windows.definition.own_mistakes(part.id)
    lands = {mistake: [r.window for r in windows.mistaken(part, mistake)] for mistake in own}
    for mistake in own:
        name = f"the mistake {mistake.id} cannot be told from the key of {part.id}"
        taken = [windows.is_accepted(part, w) | accepted.meets(w) for w in lands[mistake]]
        yield Flaw(name, np.any(taken, axis=0), about=mistake)
    for a, b in combinations(own, 2):
        if a.id != b.id:
            name = f"the mistakes {a.id} and {b.id} land together on {part.id}"
            yield Flaw(name, _meet(lands[a], lands[b]), about=b)
    # The student's own choice shows which of the two was meant.
    choices = {each.id for each in windows.definition.parts if isinstance(each, ChoicePart)}
    for earlier in windows.definition.mistakes:
        told_apart = earlier in own or earlier.replacements.keys() <= choices
        for carried in () if told_apart else _follow_through(windows, part, earlier):
            for mistake in own:
                name = f"the mistake {mistake.id} lands where {earlier.id} carries {part.id}"
                yield Flaw(name, _meet(lands[mistake], [carried]))


def _meet(some: list[Interval], others: list[Interval]) -> Flags:
    return reduce(np.logical_or, (one.meets(other) for one in some for other in others))


def _follow_through(windows: Windows, part: NumberPart, mistake: Departure) -> Iterator[Interval]:
    for way in windows.definition.ways(part.id):
        if windows.changes(mistake, way):
            low, high = windows.worlds[mistake].range(way).in_units(windows.result(part).places)
            yield Interval(low - 1, high + 1).only(windows.batch.holds(mistake.when))
