"""A problem's variants, and drawing those that it lacks."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from exgen.aliases import Warn
from exgen.building.assignment import Assignment
from exgen.building.planning import Plan
from exgen.errors import ExgenError, located
from exgen.generator import streams
from exgen.generator.dealing import Generator, Numbers, apportion, numbers
from exgen.generator.finishing import Dealt, finish
from exgen.model.variant import Variant


class Held(NamedTuple):
    """A problem's variants: each owner's, and the pool."""

    owned: dict[str, Variant]
    pool: list[Variant]

    @property
    def variants(self) -> list[Variant]:
        return [*self.owned.values(), *self.pool]


class Deal(NamedTuple):
    """The new givens from one of a problem's exercises."""

    exercise: str
    takers: list[str]
    owned: Dealt
    pooled: Dealt
    notes: list[str]


def deal(
    assignment: Assignment,
    owners: Iterable[str],
    practised: Mapping[str, Collection[Numbers]],
    problem: tuple[Plan, Held],
) -> list[Deal]:
    """Givens for each new owner, and for the rest of the pool. No other problem bears on them."""
    with located(f"problem {problem[0].number}"):
        return list(_deals(assignment, owners, practised, *problem))


def _deals(
    assignment: Assignment,
    owners: Iterable[str],
    practised: Mapping[str, Collection[Numbers]],
    plan: Plan,
    held: Held,
) -> Iterator[Deal]:
    labels = (assignment.seed, plan.problem.id)
    evenly = dict.fromkeys(plan.sources, 1)
    new = sorted((owner for owner in owners if owner not in held.owned), key=lower_first)
    picks = {owner: streams.pick(evenly, *labels, "exercise", owner) for owner in new}
    for name, size in apportion(assignment.pool, evenly, *labels).items():
        takers, notes = [owner for owner in new if picks[owner] == name], list[str]()
        issued = [variant.givens for variant in held.owned.values() if variant.exercise == name]
        pool = [variant for variant in held.pool if variant.exercise == name]
        if not takers and len(pool) >= size:
            continue  # what was issued stands, even where it could not be dealt afresh
        generator = Generator(*plan.sources[name], *labels, notes.append, practised.get(name, ()))
        owned = generator.for_students(takers, issued, [variant.givens for variant in pool])
        # Variants of a case that is no longer dealt keep their places in the pool.
        wanted = [v for v in pool if v.case in generator.weights or "" in generator.weights]
        room = size - len(pool) + len(wanted)
        pooled = generator.for_pool(room, wanted, [*issued, *owned.values()])
        if size and name in practised and not (pool or pooled):
            raise ExgenError("a practice page shows all that the givens allow. Change the givens.")
        yield Deal(name, takers, owned, pooled, notes)


def complete(
    held: Held,
    plan: Plan,
    deals: Sequence[Deal],
    told: Mapping[str, list[str]],
    codes: set[str],
    warn: Warn,
) -> None:
    """Add the deals' variants. `told` has the stories that are on each owner's sheet already."""
    for name, takers, owned, pooled, notes in deals:
        for note in notes:
            warn(note)
        space, stories = plan.sources[name].space, [told[owner] for owner in takers]
        held.owned.update(zip(takers, finish(space, owned, codes, warn, stories), strict=True))
        held.pool.extend(finish(space, pooled, codes, warn))
    pool = {(variant.exercise, numbers(variant.givens)) for variant in held.pool if held.owned}
    if shared := sum(
        (v.exercise, numbers(v.givens)) in pool for v in held.owned.values() if v.givens
    ):
        warn(
            f"the LMS banks hold the numbers of {shared} of the sheets, with their solutions. "
            "Use either sheets or a bank, or widen the givens."
        )


def lower_first(student_id: str) -> tuple[str, str]:
    """Order ids as people do, with 9 before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(30), student_id), student_id
