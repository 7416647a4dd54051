"""The options of a number that is asked as a single choice: the key, its mistakes and fillers.

Lot decides the key's rank among the options, by size, by the gap to its nearest neighbour and by
its distance from their mean. Sets of options are grown at random, and the closest is kept.
"""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import cycle
from random import Random
from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.generator import streams
from exgen.model.definition import NumberPart
from exgen.model.variant import Landing
from exgen.solver.windows import Windows

_SETS = 60
_TRIES = 100  # for the fillers of one set
_NEAREST, _FARTHEST = 0.08, 0.9  # logarithms of a filler's ratio to the option it is made from
_ALIKE = 0.01  # of two ratios that look the same
_SAME = 1e-9  # of two distances that differ only by float error


class _Offered(NamedTuple):
    value: float
    text: str
    low: float  # no other option lies from here to `high`
    high: float


def number_options(
    part: NumberPart, windows: Windows, labels: Sequence[tuple[str, ...]]
) -> Iterator[tuple[str, ...]]:
    """For each variant of the batch, the numbers as printed and in their order."""
    definition, own = windows.definition, windows.definition.own_mistakes(part.id)
    # Where an earlier part's mistake leads is offered too, so that it can be carried forward.
    earlier = (m for m in definition.mistakes if windows.changes(m, definition.steps[part.id]))
    mistakes = [windows.result(part, m).landings() for m in dict.fromkeys([*own, *earlier])]
    accepted = [result.landings() for result in (windows.result(part), *windows.methods(part))]
    for row, own_labels in enumerate(labels):
        right, wrong = (
            [_landed(landing) for column in columns if (landing := column[row])]
            for columns in (accepted, mistakes)
        )
        options = _Grower(part, right, wrong, streams.key(*own_labels)).best()
        if not options:
            raise ExgenError(
                f"{windows.exercise.places[part.id]}: there is no room for {part.choices} options "
                f"around {part.id} = {right[0].text}. Ask for fewer options or more places, or "
                "widen least= and most=."
            )
        yield tuple(streams.shuffled((option.text for option in options), *own_labels))


def _landed(landing: Landing) -> _Offered:
    return _Offered(float(landing.answer), landing.answer, float(landing.low), float(landing.high))


class _Grower:
    def __init__(
        self, part: NumberPart, accepted: list[_Offered], mistakes: list[_Offered], seed: int
    ) -> None:
        self._part, self._key, self._reserved = part, accepted[0], [*accepted, *mistakes]
        self._random = Random(seed).random  # the one method whose stream Python keeps fixed
        self._mistakes: list[_Offered] = []
        for mistake in mistakes:
            if _apart(mistake, [*accepted, *self._mistakes]):
                self._mistakes.append(mistake)
        key = self._key.value
        self._ratios = [m.value / key for m in self._mistakes if key and m.value]
        self._least = -math.inf if part.least is None else float(part.least)
        self._most = math.inf if part.most is None else float(part.most)

    def best(self) -> list[_Offered]:
        """Empty if the bounds leave no room."""
        count = self._part.choices
        rank, *ranks = (self._lot(count) for _ in range(3))
        room = {True: rank, False: count - 1 - rank}  # below the key, and above it
        start = [self._key]
        for mistake in sorted(self._mistakes, key=lambda _: self._random()):
            if room[mistake.value < self._key.value]:
                room[mistake.value < self._key.value] -= 1
                start.append(mistake)
        best, least_miss = list[_Offered](), math.inf
        for attempt in range(_SETS):
            options = self._grown(start, dict(room), strict=attempt < _SETS // 2)
            if len(options) == count and (miss := self._miss(options, *ranks)) < least_miss:
                best, least_miss = options, miss
            if best and (not least_miss or len(start) == count or attempt >= _SETS // 2 - 1):
                break
            if not best and attempt >= _SETS // 2 + 2:
                room = {True: count, False: count}  # a bound leaves no room on one side
        return best

    def _grown(
        self, start: list[_Offered], room: dict[bool, int], *, strict: bool
    ) -> list[_Offered]:
        options = list(start)
        for _ in range(_TRIES):
            if len(options) == self._part.choices:
                break
            filler = self._filler(options[self._lot(len(options))], strict)
            below = filler.value < self._key.value
            possible = self._least <= filler.value <= self._most
            if room[below] and possible and _apart(filler, [*options, *self._reserved]):
                room[below] -= 1
                options.append(filler)
        return options

    def _filler(self, model: _Offered, strict: bool) -> _Offered:
        """Related to an option as a mistake is to the key, or else nearby; and just as round."""
        part, side = self._part, 1 - 2 * self._lot(2)
        if related := bool(self._ratios and self._lot(2)):
            ratio = self._ratios[self._lot(len(self._ratios))] ** side
        else:
            ratio = math.exp(side * _NEAREST * (_FARTHEST / _NEAREST) ** self._random())
        value = model.value * ratio
        places = part.places_for(value)
        mimics = strict and not related
        grain = _grain(round(model.value * 10.0 ** part.places_for(model.value))) if mimics else 1
        units = round(value * 10.0**places / grain) * grain
        if not strict and abs(units) < 10 * part.choices:
            units += side * self._lot(2 * part.choices)  # ratios make too few small numbers
        if mimics and _grain(units) != grain:
            units += side * grain
        text = part.written(Fraction(Decimal(units).scaleb(-places)))
        reach = (self._key.high - self._key.low) * 10.0 ** (
            part.places_for(self._key.value) - places
        )
        return _Offered(float(text), text, float(text) - reach, float(text) + reach)

    def _miss(self, options: list[_Offered], nearness: int, centrality: int) -> int:
        """How much the key, which comes first, stands out from the ranks wanted."""
        values = [option.value for option in options]
        mean = sum(values) / len(values)
        gaps = [sorted(abs(value - other) for other in values)[1] for value in values]
        # Where only the key has its negative or its half beside it, that pair gives it away.
        pairs = (
            sum(math.isclose(a * ratio, b, rel_tol=_ALIKE) for a in values for b in values)
            for ratio in self._ratios
        )
        lone = sum(
            count == 1 + (ratio == -1) for count, ratio in zip(pairs, self._ratios, strict=True)
        )
        return _off(gaps, nearness) + _off([abs(v - mean) for v in values], centrality) + 2 * lone

    def _lot(self, count: int) -> int:
        return int(self._random() * count)


def _off(sizes: list[float], wanted: int) -> int:
    """How many ranks the first size is from the one wanted."""
    smaller = sum(size < sizes[0] * (1 - _SAME) for size in sizes)
    level = sum(size <= sizes[0] * (1 + _SAME) for size in sizes) - 1
    return max(smaller - wanted, wanted - level, 0)


def _apart(option: _Offered, others: Sequence[_Offered]) -> bool:
    return all(other.high < option.low or option.high < other.low for other in others)


def _grain(units: int) -> int:
    """The largest of 1, 5, 10, 50 and so on that divides a number of two digits or more."""
    grain, factors = 1, cycle((5, 2))
    while abs(units) >= 10 * grain and not units % (coarser := grain * next(factors)):
        grain = coarser
    return grain
