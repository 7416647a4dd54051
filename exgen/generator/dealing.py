"""Dealing variants: a different one to each taker, in the mix of cases asked for."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.formulas.batch import Integers
from exgen.generator import streams
from exgen.generator.cases import of_case, settle_cases
from exgen.generator.finishing import Dealt, Givens, finish
from exgen.generator.options import varies_by_options
from exgen.generator.space import Space
from exgen.model.variant import Variant
from exgen.solver.windows import shares

Numbers = tuple[float, ...]

# Past either limit, a taker is served from a survey of the whole space.
_OWN_DRAWS = 4096
_OWN_COLLISIONS = 4
# Blocks start small and double, as most takers are served by their first few draws.
_FIRST_BLOCK = 4
_ROUND = 4000  # below this many draws, a round's cost is all overhead


class Taker(NamedTuple):
    """A student or a place in a pool. The name alone selects its random stream."""

    name: str
    case: str


def numbers(givens: Givens) -> Numbers:
    """What makes two variants the same: 0.9 and 0.90 are one number."""
    return tuple(map(float, givens.values()))


class Generator:
    def __init__(
        self,
        space: Space,
        cases: Mapping[str, int],
        seed: str,
        problem_id: str,
        warn: Warn,
        barred: Collection[Numbers] = (),
    ) -> None:
        """`barred` numbers are dealt to nobody, however few others there are."""
        self._barred = set(barred)
        self._space, self.weights = settle_cases(space, cases, warn)
        self._exercise = space.exercise
        self._labels = (seed, problem_id)
        self._warn = warn
        self._may_share = varies_by_options(self._exercise.definition.parts)

    def for_students(
        self, students: Sequence[str], issued: Iterable[Givens], pool: Iterable[Givens]
    ) -> Dealt:
        """Givens for each student. On a collision the earlier student keeps theirs."""
        takers = [
            Taker(f"student {student}", streams.pick(self.weights, *self._labels, "case", student))
            for student in students
        ]
        return self._labelled(self._shared(takers, self._deal_apart(takers, issued, pool)))

    def for_pool(self, size: int, pool: Sequence[Variant], students: Iterable[Givens]) -> Dealt:
        """The givens that bring a pool up to its size, none of them twice."""
        if len(pool) >= size:
            return {}
        have = Counter(variant.case if "" not in self.weights else "" for variant in pool)
        takers = [
            Taker(f"pool {case} {place}", case)
            for case, quota in apportion(size, self.weights, *self._labels).items()
            for place in range(have[case], quota)
        ]
        if self._may_share and not self._exercise.grids:
            # With no numbers to tell them apart, variants differ in their options.
            return self._labelled({taker: {} for taker in takers})
        dealt = self._deal_apart(takers, [variant.givens for variant in pool], students)
        if self._may_share:
            dealt = self._shared(takers, dealt)
        elif len(dealt) < len(takers):
            dealt = self._in_proportion(dealt, takers, have)
            if not self._space.fixed:
                self._warn(
                    f"the givens allow only {len(pool) + len(dealt)} different variants in this "
                    f"mix of cases, not {size}. Widen the givens for more."
                )
        return self._labelled({taker: dealt[taker] for taker in takers if taker in dealt})

    def pool(self, size: int, codes: set[str]) -> list[Variant]:
        return finish(self._space, self.for_pool(size, [], []), codes, self._warn)

    def surveyed(self, case: str, count: int, avoided: Collection[Numbers] = ()) -> list[Variant]:
        """Different variants for nobody in particular, which are far quicker to find."""
        kept: dict[Numbers, Givens] = {}
        for givens in self._survey(case):
            if numbers(givens) not in avoided:
                kept[numbers(givens)] = givens
            if len(kept) == count:
                break
        takers = (Taker(f"survey {case} {place}", case) for place in range(len(kept)))
        dealt = self._labelled(dict(zip(takers, kept.values(), strict=True)))
        return finish(self._space, dealt, {""}, self._warn)

    def _in_proportion(
        self, dealt: dict[Taker, Givens], takers: list[Taker], have: Counter[str]
    ) -> dict[Taker, Givens]:
        """Cut the plentiful cases back, so that the one that ran short keeps its share."""
        counts = have + Counter(taker.case for taker in dealt)
        short = {taker.case for taker in takers if taker not in dealt}
        scale = min(counts[case] / self.weights[case] for case in short)
        room = {case: round(scale * weight) - have[case] for case, weight in self.weights.items()}
        kept = {}
        for taker in (taker for taker in takers if taker in dealt and room[taker.case] > 0):
            room[taker.case] -= 1
            kept[taker] = dealt[taker]
        return kept

    def _shared(self, takers: Sequence[Taker], dealt: dict[Taker, Givens]) -> dict[Taker, Givens]:
        """Givens for every taker: those who have none of their own share."""
        short = [taker for taker in takers if taker not in dealt]
        for case, count in Counter(taker.case for taker in short).items():
            if not (spare := list(self._survey(case))):
                raise ExgenError(
                    f"a practice page shows every variant{of_case(case)} that the givens allow, "
                    "with its answers. Change the givens."
                )
            sharing = [taker for taker in short if taker.case == case]
            dealt |= {taker: spare[i % len(spare)] for i, taker in enumerate(sharing)}
            if not (self._space.fixed or self._may_share):
                self._warn(
                    f"the givens allow only {len(spare)} variants{of_case(case)}, so {count} "
                    "of the students must share numbers with another. Widen the givens for more."
                )
        return {taker: dealt[taker] for taker in takers}

    def _survey(self, case: str) -> Iterator[Givens]:
        for batch in self._space.survey(case, streams.key(*self._labels, "survey")):
            yield from (givens for givens in batch.rows() if numbers(givens) not in self._barred)

    def _deal_apart(
        self, takers: Sequence[Taker], issued: Iterable[Givens], others: Iterable[Givens]
    ) -> dict[Taker, Givens]:
        """An LMS shows solutions, so sheets and pools avoid each other's numbers while they can."""
        taken, avoided = set(map(numbers, issued)), set(map(numbers, others))
        dealt = self._deal(takers, taken | avoided)
        short = [taker for taker in takers if taker not in dealt and avoided]
        return dealt | self._deal(short, taken | set(map(numbers, dealt.values())))

    def _deal(self, takers: Sequence[Taker], taken: set[Numbers]) -> dict[Taker, Givens]:
        """Numbers that nobody else has, for as many takers as the space allows."""
        dealt: dict[Taker, Givens] = {}
        taken = taken | self._barred
        for case in dict.fromkeys(taker.case for taker in takers):
            group = [taker for taker in takers if taker.case == case]
            for row, givens in self._from_own_streams(group, case, taken).items():
                dealt[group[row]] = givens
                taken.add(numbers(givens))
            unused = (givens for givens in self._survey(case) if numbers(givens) not in taken)
            for taker, givens in zip([t for t in group if t not in dealt], unused, strict=False):
                dealt[taker] = givens
                taken.add(numbers(givens))
        return dealt

    def _from_own_streams(
        self, takers: Sequence[Taker], case: str, taken: set[Numbers]
    ) -> dict[int, Givens]:
        """Each taker's first good candidate that no earlier taker holds, however it is batched."""
        keys = np.array([streams.key(*self._labels, t.name) for t in takers], dtype=np.uint64)
        cursors = np.zeros(len(takers), dtype=np.int64)
        collisions = np.zeros(len(takers), dtype=np.int64)
        holders: dict[Numbers, tuple[int, Givens]] = {}
        served = np.zeros(len(takers), dtype=bool)
        block, draws = max(_FIRST_BLOCK // self._space.cost, 1), _ROUND // self._space.cost
        while (waiting := ~served & (cursors < _OWN_DRAWS) & (collisions < _OWN_COLLISIONS)).any():
            rows = np.flatnonzero(waiting)
            block = min(max(2 * block, draws // len(rows)), 1024, max(50 * draws // len(rows), 8))
            found = (
                self._next_candidates(case, keys, cursors, rows[s], block) for s in shares(rows)
            )
            for row, givens in chain.from_iterable(found):
                own = numbers(givens)
                holder = -1 if own in taken else holders.setdefault(own, (row, givens))[0]
                served[row] = holder >= row
                if holder > row:
                    holders[own], served[holder] = (row, givens), False
                if holder != row:
                    collisions[max(holder, row)] += 1
        return dict(holders.values())

    def _next_candidates(
        self, case: str, keys: streams.Words, cursors: Integers, rows: Integers, block: int
    ) -> Iterator[tuple[int, Givens]]:
        """Search a block of each waiting taker's stream, and move its cursor past what was seen."""
        owners = np.repeat(rows, block)
        counters = (cursors[rows, None] + np.arange(block)).ravel()
        cursors[rows] += block
        batch = self._space.draw(streams.mix(keys[owners], counters.astype(np.uint64)))
        meeting = self._space.meeting(case, batch)
        meeting = meeting[counters[meeting] < _OWN_DRAWS]

        # Solving costs far more than drawing, so only each taker's first few are solved.
        few = min(max(2, 600 // len(rows)), 32)
        rank = np.arange(len(meeting)) - np.searchsorted(owners[meeting], owners[meeting])
        unseen, tried = meeting[rank == few], meeting[rank < few]
        cursors[owners[unseen]] = counters[unseen]
        good = tried[self._space.sound(batch.take(tried))]
        first = good[np.unique(owners[good], return_index=True)[1]]
        cursors[owners[first]] = counters[first] + 1
        return zip(owners[first].tolist(), batch.take(first).rows(), strict=True)

    def _labelled(self, dealt: Mapping[Taker, Givens]) -> Dealt:
        return {(*self._labels, taker.name): givens for taker, givens in dealt.items()}


def apportion(size: int, weights: Mapping[str, int], *labels: str) -> dict[str, int]:
    """Largest remainders, with ties by lot: each count is within one of its exact share."""
    total = sum(weights.values())
    quotas = {case: size * weight // total for case, weight in weights.items()}
    by_lot = streams.shuffled(weights, *labels, "remainders")
    by_remainder = sorted(by_lot, key=lambda case: -(size * weights[case] % total))
    for case in by_remainder[: size - sum(quotas.values())]:
        quotas[case] += 1
    return quotas
