"""Answers that a class could pass round, and which of them follow-through might pay for.

This only proposes, from the formulas alone. What pays is for the real marking to say.
"""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from exgen.formulas.batch import Batch, Column, Flags, Floats
from exgen.formulas.tree import Formula, named
from exgen.model.definition import ChoicePart, NumberPart
from exgen.samples.unseen import unseen_givens
from exgen.tools.checking.cohort import Cohort

_PROBES = 48  # variants on which a proposal is tried in floats
_ANCHORS = 2  # of these, the ones at which each given is nudged, to see how the answer moves
_DRAWN = 300  # sets of invented answers for each way to a part
_RARE = 0.12  # an answer that follows in fewer variants is not worth marking
_LEEWAY = 0.005  # of an answer, besides a few last places: about what a marker might allow
_OFFSETS = (0, -3, 3, -10, 10, -30, 30, -100, 100)  # in units of the last place
_NEAR = 0.1  # of the key: a number that a marker might take for a slip


class Sum(NamedTuple):
    """A number that takes no real work: a constant, with any givens added or taken away."""

    constant: Decimal = Decimal(0)
    terms: tuple[tuple[str, int], ...] = ()  # each given, with 1 or -1

    def typed(self, givens: Mapping[str, str]) -> str:
        return f"{self.constant + sum(sign * Decimal(givens[n]) for n, sign in self.terms):f}"

    def __str__(self) -> str:
        terms = sorted(self.terms, key=lambda term: -term[1])
        words = [f"{'+' if sign > 0 else '-'} {name}" for name, sign in terms]
        if self.constant or not words:
            words.append(f"{'-' if self.constant < 0 else '+'} {abs(self.constant):f}")
        text = " ".join(words)
        return text[2:] if text[0] == "+" else f"-{text[2:]}"


Answer = Sum | str  # a text is an option's id, or blank
Recipe = dict[str, Answer]  # by part


class Proposer:
    """Works out what follows from invented answers, for many of them at once."""

    def __init__(self, cohort: Cohort, guesses: Recipe) -> None:
        self._cohort = cohort
        self._guesses = guesses
        # In the exercise's order, since formulas know an option by its place there.
        parts = cohort.definition.parts
        self._options = {p.id: list(p.options) for p in parts if isinstance(p, ChoicePart)}
        self._random = random.Random(0)
        self._names = [n for n in cohort.batch.givens if n not in unseen_givens(cohort.definition)]
        probes = cohort.seen[:_PROBES]
        self._probes, self._anchors = len(probes), min(_ANCHORS, len(probes))
        # After the probes come copies of each anchor, with one given a last place higher in each.
        rows = np.array([*probes, *np.repeat(probes[:_ANCHORS], len(self._names))])
        self._true = cohort.batch.take(rows)
        self._columns = dict(self._true.givens)
        for at, name in enumerate(self._names):
            column = self._columns[name]
            units = column.units.copy()
            units[self._probes + at :: len(self._names)] += 1
            self._columns[name] = Column(units, column.places)
        givens = [self._columns[name].floats() for name in self._names]
        self._givens = np.reshape(givens, (len(givens), len(rows)))
        self._nudges = np.array([10.0 ** -self._columns[name].places for name in self._names])
        for name in cohort.definition.function_steps:
            self._columns[name] = Column.parse([cohort.variants[row].values[name] for row in rows])

    def proposals(self, part: NumberPart, so_far: Recipe) -> list[Recipe]:
        """Invented answers, each set with the answer to `part` that follows; likeliest first."""
        promise: dict[tuple[tuple[str, Answer], ...], float] = {}
        for _, way, uses in self._cohort.definition.carried_ways(part.id):
            invented = self._invented(way, uses, so_far)
            for recipe, likely in self._following(part, way, invented):
                promise.setdefault(tuple(recipe.items()), likely)
        return [dict(recipe) for recipe in sorted(promise, key=lambda r: -promise[r])]

    def _invented(self, way: Formula, uses: Sequence[str], so_far: Recipe) -> list[Recipe]:
        """One answer for all the numbers, or a mixture; and each with the answers so far kept."""
        numbers = [name for name in uses if name in self._cohort.definition.asked_places]
        pools = {name: self._pool(name) for name in uses}

        def drawn() -> Recipe:
            return {name: self._random.choice(pool) for name, pool in pools.items()}

        found = []
        if numbers:
            handy = [each for _ in range(4) for each in self._handy(way, drawn(), numbers)]
            for name in numbers:
                pools[name] += self._beside(name, [1, -1, 0, *handy])
            alike = pools[numbers[0]] * (1 if len(numbers) == len(uses) else 4)
            found += [drawn() | dict.fromkeys(numbers, answer) for answer in alike]
        found += [drawn() for _ in range(_DRAWN)]
        kept = {name: so_far[name] for name in uses if name in so_far}
        found[:0] = [recipe | kept for recipe in found[: _DRAWN // 4]]
        return list({tuple(recipe.values()): recipe for recipe in found}.values())

    def _pool(self, name: str) -> list[Answer]:
        if name in self._options:
            return [*self._options[name], ""]
        places = self._cohort.definition.asked_places[name]
        keys = self._true.values(named(name))
        usual = np.quantile(keys, [0.5, 0.3, 0.7, 0.1, 0.9])
        odd = np.median(np.abs(keys)) * np.array([-1, 0.1, 0.03, 10])
        constants = [_constant(x, places) for x in (*usual, *odd)]
        copies = [Sum(terms=((given, 1),)) for given in self._names[:_PROBES]]
        return [self._guesses[name], *constants, *copies, ""]

    def _beside(self, name: str, handy: Sequence[float]) -> list[Sum]:
        """Each handy number, and others so near that they serve as well and may escape notice."""
        places = self._cohort.definition.asked_places[name]
        offsets = np.array(_OFFSETS if places else [0]) / 10**places
        return list(dict.fromkeys(_constant(x + by, places) for x in handy for by in offsets))

    def _handy(self, way: Formula, others: Recipe, numbers: Sequence[str]) -> list[float]:
        """The constants at which the formula stops scaling a given, as p = 0.70711 does for F."""
        size = np.median(np.abs(self._true.values(named(numbers[0])))) or 1
        sizes = size * np.geomspace(0.01, 100, 60)
        grids = np.array([sizes, -sizes])
        fixed = {name: self._values(name, answer)[None] for name, answer in others.items()}
        for _ in range(3):
            tried = fixed | dict.fromkeys(numbers, grids.reshape(-1, 1))
            slopes = self._slopes(self._evaluated(way, tried))
            even = np.isclose(slopes[:, 0], slopes[:, -1], rtol=1e-3).all(axis=1)
            steepest = np.where(even, np.abs(slopes[:, 0]).max(axis=1, initial=0), np.nan)
            excess = steepest.reshape(grids.shape) - 1
            crosses = (excess[:, :-1] < -1e-9) != (excess[:, 1:] < -1e-9)
            crosses &= np.isfinite(excess[:, :-1] + excess[:, 1:])
            if not crosses.any():
                return []
            ends = grids[:, :-1][crosses][:4], grids[:, 1:][crosses][:4]
            grids = np.linspace(*ends, 200 // len(ends[0]), axis=1)
        return list(grids.mean(axis=1))

    def _following(
        self, part: NumberPart, way: Formula, invented: Sequence[Recipe]
    ) -> Iterator[tuple[Recipe, float]]:
        """For each set, the constant and the sum of givens that most often follow from it."""
        typed = {name: self._stacked(name, invented) for name in invented[0]}
        numbers = [name for name in typed if name in self._cohort.definition.asked_places]
        follows = self._evaluated(way, typed)
        near = np.zeros(follows.shape)
        for name in numbers:
            key = self._true.values(named(name))
            near += (np.abs(typed[name] - key) <= _NEAR * np.abs(key)) / len(numbers)
        # Where any invented number leaves a plain sum, adding up is the part's real work.
        moved = {name: typed[name] - 0.17 * typed[name][:, :1] + 0.013 for name in numbers}
        other = self._evaluated(way, typed | moved)
        slopes, usual = self._slopes(follows), self._slopes(other)
        rows, signs = np.arange(len(invented)), np.zeros(slopes[:, 0].shape)
        for anchor in range(self._anchors):
            plain = _is_plain(slopes[:, anchor], 0.5) & ~_is_plain(usual[:, anchor], 0.001)
            rows = np.append(rows, plain.nonzero()[0])
            signs = np.append(signs, np.rint(slopes[plain, anchor]), axis=0)
        values = follows[rows, : self._probes]
        rest = values - signs @ self._givens[:, : self._probes]
        for places, leeway, worth in self._precisions(part, values):
            close = np.abs(rest[:, :, None] - rest[:, None, :]) <= leeway[:, None, :]
            hits = close[np.arange(len(rows)), close.sum(axis=2).argmax(axis=1)]
            for at in (hits.mean(axis=1) * worth >= _RARE).nonzero()[0]:
                middle = np.sort(rest[at, hits[at]])[hits[at].sum() // 2]
                terms = tuple((n, int(s)) for n, s in zip(self._names, signs[at], strict=True) if s)
                answer = _constant(middle, places)._replace(terms=terms)
                likely = (hits[at] * (1 + bool(terms) + near[rows[at], : self._probes])).mean()
                yield invented[rows[at]] | {part.id: answer}, worth * float(likely)

    def _precisions(self, part: NumberPart, values: Floats) -> Iterator[tuple[int, Floats, float]]:
        """The places to type, how far off that lets an answer be, and what it may then earn."""
        units = 5 if part.places else 0.5
        yield part.places, units * 10.0**-part.places + _LEEWAY * np.abs(values), 1
        size = np.median(np.abs(self._true.values(named(part.id)))) or 1
        two_digits = max(0, 1 - math.floor(math.log10(size)))
        if two_digits < part.places:
            yield two_digits, np.full(values.shape, 0.5 * 10.0**-two_digits), 0.5

    def _stacked(self, name: str, invented: Sequence[Recipe]) -> Floats:
        values = {a: self._values(name, a) for a in {recipe[name] for recipe in invented}}
        return np.array([values[recipe[name]] for recipe in invented])

    def _values(self, name: str, answer: Answer) -> Floats:
        """On each row. In the place of a blank, a student would have to use the key."""
        if isinstance(answer, Sum):
            signs = np.array([dict(answer.terms).get(given, 0) for given in self._names])
            values: Floats = float(answer.constant) + signs @ self._givens
            return values
        if answer:
            return np.full(self._true.size, float(self._options[name].index(answer)))
        return self._true.values(named(name))

    def _evaluated(self, way: Formula, typed: Mapping[str, Floats]) -> Floats:
        """A line for each set of answers, and a column for each row."""
        shape = max(map(len, typed.values())), self._true.size
        columns = {
            n: Column(np.tile(c.units, shape[0]), c.places) for n, c in self._columns.items()
        }
        for name, values in typed.items():
            places = self._cohort.definition.asked_places.get(name, -2) + 2
            units = np.rint(np.broadcast_to(values, shape) * 10**places).astype(np.int64)
            columns[name] = Column(units.ravel(), places)
        batch = Batch(self._true.steps, columns)
        return np.where(batch.defined(way), batch.values(way), np.nan).reshape(shape)

    def _slopes(self, values: Floats) -> Floats:
        """By set of answers, anchor and given."""
        nudged = values[:, self._probes :].reshape(len(values), self._anchors, -1)
        slopes: Floats = (nudged - values[:, : self._anchors, None]) / self._nudges
        return slopes


def _is_plain(slopes: Floats, within: float) -> Flags:
    """Whether each given is only added, taken away or left out, as nearly as this."""
    plain: Flags = (np.abs(slopes - np.rint(slopes).clip(-1, 1)) < within).all(axis=1)
    return plain


def _constant(value: float, places: int) -> Sum:
    return Sum(Decimal(f"{value:.{places}f}").normalize() + 0)
