"""Keys, windows and mistakes for a batch of givens, and the flaws that call for a redraw."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from exgen.arithmetic.batch import Batch, Column, Flags, Floats
from exgen.arithmetic.intervals import (
    HonestWork,
    Interval,
    agree,
    hull,
    places_for,
    significant_digits,
)
from exgen.definition import ChoicePart, Departure, NumberPart, TicksPart
from exgen.exercise import Exercise
from exgen.formula import Formula, named
from exgen.variant import Draw, Key, Landing, Variant

WIDEST = 10  # units of the last place, either side of the key


class Flaw(NamedTuple):
    name: str
    rows: Flags
    fatal: bool = False  # otherwise a variant whose givens are all fixed is kept, with a note
    about: str | Departure = ""  # the step, the part or the departure that is at fault


class _Result(NamedTuple):
    id: str
    value: Floats
    answer: Column
    window: Interval  # in units of the last place; NaN where the result does not apply

    def where(self, rows: Flags) -> "_Result":
        return self._replace(window=self.window.only(rows))

    @property
    def applies(self) -> Flags:
        return self.window.low <= self.window.high

    def landings(self) -> list[Landing | None]:
        bounds = (np.nan_to_num(bound).astype(np.int64) for bound in self.window)
        texts = (Column(bound, self.answer.places).texts() for bound in bounds)
        return [
            Landing(self.id, answer, low, high) if applies else None
            for applies, answer, low, high in zip(
                self.applies.tolist(), self.answer.texts(), *texts, strict=True
            )
        ]


class Solver:
    def __init__(self, exercise: Exercise, batch: Batch) -> None:
        self._exercise = exercise
        self._definition = exercise.definition
        self._batch = batch
        self._work = self._honest(batch)
        self._worlds = {
            departure: self._honest(batch.replacing(departure.replacements), self._work)
            for departure in (*self._definition.mistakes, *self._definition.methods)
        }
        self._results: dict[tuple[str, Departure | None], _Result] = {}

    def flaws(self) -> Iterator[Flaw]:
        for name in self._definition.steps:
            if name in self._definition.symbols:
                undefined = ~self._batch.defined(named(name))
                yield Flaw(f"{name} is undefined", undefined, fatal=True, about=name)
        for part in self._definition.parts:
            if isinstance(part, NumberPart):
                for flaw in self._number_flaws(part):
                    yield flaw._replace(about=flaw.about or part.id)
            elif isinstance(part, ChoicePart):
                low, high = self._work.step(part.id)
                yield Flaw(f"honest rounding leaves {part.id} in doubt", low != high, about=part.id)
                for method in self._definition.methods:
                    other = self._worlds[method].step(part.id)
                    differs = (other.low != low) | (other.high != high)
                    name = f"the method {method.id} leads to another option of {part.id}"
                    yield Flaw(name, differs & self._batch.holds(method.when), about=method)

    def variants(self, draws: Sequence[Draw]) -> list[Variant]:
        """Finish the draws, which are those of the batch, in its order."""
        definition, size = self._definition, len(draws)
        steps = [name for name in definition.steps if name in definition.symbols]
        values, rounded = [], []
        for name in steps:
            texts, ends = self._printed(name)
            values.append(texts)
            rounded.append(np.where(ends, "", f"{name} ").tolist())
        branches = [
            np.where(self._batch.holds(condition), "1", "0").tolist()
            for condition in definition.branches.values()
        ]
        keys = [
            self._number_keys(part)
            if isinstance(part, NumberPart)
            else self._choice_keys(part, draws)
            if isinstance(part, ChoicePart)
            else self._tick_keys(part, draws)
            for part in definition.parts
        ]
        return [
            Variant(
                definition.name,
                case,
                draw.code,
                draw.story,
                draw.givens,
                dict(zip(steps, own_values, strict=True)),
                "".join(own_rounded).rstrip(),
                "".join(own_branches),
                own_keys,
                drawn,
            )
            for draw, case, drawn, own_values, own_rounded, own_branches, own_keys in zip(
                draws,
                self._cases(),
                self._drawn(),
                *(_rows(columns, size) for columns in (values, rounded, branches, keys)),
                strict=True,
            )
        ]

    def _printed(self, name: str) -> tuple[list[str], Flags]:
        """A step as the working shows it, and where that is exact."""
        definition, step = self._definition, named(name)
        # Digits far past those asked would not follow from the rounded numbers shown.
        usual = min(definition.working_places, definition.asked_places.get(name, 8) + 2)
        values = self._batch.values(step)
        wanted = places_for(significant_digits(usual), np.where(abs(values) > 1e-14, values, 1))
        more = (wanted > usual) & (name not in definition.asked_places)
        places = np.clip(np.where(more, wanted + 1, usual), 0, places_for(14, values).clip(0, 18))
        texts, ends = np.empty(self._batch.size, dtype=object), np.empty(self._batch.size, bool)
        for count in np.unique(places).astype(int).tolist():
            rows = places == count
            batch = self._batch if rows.all() else self._batch.take(rows)
            column, ends[rows] = batch.rounded(step, count)
            texts[rows] = column.texts()
        written = zip(texts.tolist(), ends.tolist(), strict=True)
        return [t.rstrip("0").rstrip(".") if end and "." in t else t for t, end in written], ends

    def _honest(self, batch: Batch, usual: HonestWork | None = None) -> HonestWork:
        d = self._definition
        return HonestWork(batch, d.working_places, d.asked_places, d.routes, usual)

    def _cases(self) -> list[str]:
        names = np.full(self._batch.size, "", dtype=object)
        for name in reversed(self._exercise.case_list):
            names[self._batch.holds(self._exercise.in_case(name))] = name
        return list(names)

    def _drawn(self) -> list[str]:
        plots = self._definition.figures
        columns = [(self._batch.values(f) + 0.0).tolist() for p in plots for f in p.formulas()]
        pattern = " ".join(["%.8g"] * len(columns))
        return [pattern % row for row in _rows(columns, self._batch.size)]

    def _result(self, part: NumberPart, departure: Departure | None = None) -> _Result:
        if (part.id, departure) not in self._results:
            work = self._worlds[departure] if departure else self._work
            step = work.batch.steps[part.id]
            answer, ends = work.batch.rounded(step, part.places)
            if departure in self._definition.mistakes:
                # No routes are declared for a mistake, and a quotient can be rounded in many ways.
                ends &= work.batch.most_places(step) < np.inf
            # To a whole number, one off is an error and not a matter of rounding.
            ends |= part.places == 0
            either_way = [(answer.units + side * ~ends).astype(float) for side in (-1, 1)]
            window = hull(*work.step(part.id).in_units(part.places), *either_way)
            applies = work.batch.defined(step, part.places) & (
                np.abs(window.high - window.low) < 1e15
            )
            if departure:
                applies &= self._batch.holds(departure.when)
            name = departure.id if departure else part.id
            result = _Result(name, work.batch.values(step), answer, window)
            self._results[part.id, departure] = result.where(applies)
        return self._results[part.id, departure]

    def _changes(self, departure: Departure, formula: Formula, *, directly: bool) -> bool:
        """Whether a replaced step lies under the formula; `directly`: not by way of a part."""
        parts = {part.id for part in self._definition.parts} if directly else set()
        under = set(self._definition.reached(formula, stop_at=parts)) - parts
        return not under.isdisjoint(departure.replacements)

    def _own_mistakes(self, part_id: str) -> list[Departure]:
        step = self._definition.steps[part_id]
        return [
            mistake
            for mistake in self._definition.mistakes
            if part_id in mistake.replacements or self._changes(mistake, step, directly=True)
        ]

    def _methods(self, part: NumberPart) -> list[_Result]:
        return [
            self._result(part, method)
            for method in self._definition.methods
            if self._changes(method, named(part.id), directly=False)
        ]

    def _is_accepted(self, part: NumberPart, window: Interval) -> Flags:
        accepted = (self._result(part), *self._methods(part))
        return reduce(np.logical_or, (window.meets(result.window) for result in accepted))

    def _number_flaws(self, part: NumberPart) -> Iterator[Flaw]:
        key = self._result(part)
        yield Flaw(f"honest rounding can leave {part.id} undefined", ~key.applies, fatal=True)
        reach = np.maximum(key.window.high - key.answer.units, key.answer.units - key.window.low)
        yield Flaw(f"the window of {part.id} is wider than ±{WIDEST} last places", reach > WIDEST)
        vague = reach > np.maximum(WIDEST, np.abs(key.answer.units) / 50)
        yield Flaw(f"honest rounding can move {part.id} by more than 2%", vague, fatal=True)

        guesses = [column.floats() for column in self._batch.givens.values()]
        scaled = (guess * 10**part.places for guess in (*guesses, np.zeros(self._batch.size)))
        guessed = np.any([key.window.meets(hull(np.round(g, 6))) for g in scaled], axis=0)
        obvious = self._batch.holds(self._exercise.obvious[part.id])
        yield Flaw(f"{part.id} can be had by copying a given or typing 0", guessed & ~obvious)

        own = self._own_mistakes(part.id)
        mistakes = [self._result(part, mistake) for mistake in own]
        for departure, mistake in zip(own, mistakes, strict=True):
            name = f"the mistake {mistake.id} cannot be told from the key of {part.id}"
            yield Flaw(name, self._is_accepted(part, mistake.window), about=departure)
        for (_, a), (later, b) in combinations(zip(own, mistakes, strict=True), 2):
            if a.id != b.id:
                name = f"the mistakes {a.id} and {b.id} land together on {part.id}"
                yield Flaw(name, a.window.meets(b.window), about=later)
        for earlier in self._definition.mistakes:
            for carried in () if earlier in own else self._follow_through(part, earlier):
                for mistake in mistakes:
                    name = f"the mistake {mistake.id} lands where {earlier.id} carries {part.id}"
                    yield Flaw(name, mistake.window.meets(carried))

    def _follow_through(self, part: NumberPart, mistake: Departure) -> Iterator[Interval]:
        for way in self._definition.ways(part.id):
            if self._changes(mistake, way, directly=False):
                low, high = self._worlds[mistake].range(way).in_units(part.places)
                yield Interval(low - 1, high + 1).only(self._batch.holds(mistake.when))

    def _number_keys(self, part: NumberPart) -> list[Key]:
        key, size = self._result(part), self._batch.size
        mistakes = [self._result(part, mistake) for mistake in self._own_mistakes(part.id)]
        distinct = [m.where(~self._is_accepted(part, m.window)).landings() for m in mistakes]
        methods = [method.landings() for method in self._methods(part)]
        detours = [
            np.where(agree(key.value, self._batch.values(route)), 0, position).tolist()
            for position, route in enumerate(self._definition.routes.get(part.id, ()), start=1)
        ]
        return [
            Key(part.id, *landing[1:], own_mistakes, own_methods, imprecise, (), own_detours)
            for landing, own_mistakes, own_methods, imprecise, own_detours in zip(
                filter(None, key.landings()),
                _present(distinct, size),
                _present(methods, size),
                _present(list(self._imprecise(part, mistakes)), size),
                _present(detours, size),
                strict=True,
            )
        ]

    def _imprecise(self, part: NumberPart, mistakes: list[_Result]) -> Iterator[list[str]]:
        """The key at fewer places, where only the right work would round to it."""
        key = self._result(part)
        rivals = [column.floats() for column in self._batch.givens.values()]
        rivals += [np.where(mistake.applies, mistake.value, np.nan) for mistake in mistakes]
        seen: list[Floats] = []
        for places in reversed(range(part.places)):
            once = _round(key.value, places)
            # Rounding the rounded key again can end one unit higher; students do both.
            for units in (once, _round(key.answer.floats(), places)):
                fine = units * 10 ** (part.places - places)
                fair = (np.abs(units) >= 10) & ~self._is_accepted(part, hull(fine))
                for rival in rivals:
                    fair &= _round(rival, places) != units
                for earlier in seen:
                    fair &= earlier != fine
                seen.append(np.where(fair, fine, np.nan))
                if fair.any():
                    texts = Column(units.astype(np.int64), places).texts()
                    yield np.where(fair, texts, "").tolist()

    def _choice_keys(self, part: ChoicePart, draws: Sequence[Draw]) -> list[Key]:
        def chosen(batch: Batch) -> list[str]:
            positions = np.nan_to_num(batch.values(batch.steps[part.id]), nan=-1).astype(int)
            return list(np.array([*part.options, ""], dtype=object)[positions])

        answers = chosen(self._batch)
        mistakes = [
            [
                Landing(mistake.id, option, "", "") if applies and option not in ("", key) else None
                for key, option, applies in zip(
                    answers,
                    chosen(self._worlds[mistake].batch),
                    self._batch.holds(mistake.when).tolist(),
                    strict=True,
                )
            ]
            for mistake in self._own_mistakes(part.id)
        ]
        return [
            Key(part.id, answer, mistakes=own, options=draw.options[part.id])
            for draw, answer, own in zip(
                draws, answers, _present(mistakes, len(draws)), strict=True
            )
        ]

    def _tick_keys(self, part: TicksPart, draws: Sequence[Draw]) -> list[Key]:
        true = {name: self._batch.holds(claim.true) for name, claim in part.claims.items()}
        shown = [draw.options[part.id] for draw in draws]
        return [
            Key(part.id, " ".join(name for name in claims if true[name][row]), options=claims)
            for row, claims in enumerate(shown)
        ]


def solve(exercise: Exercise, draws: Sequence[Draw]) -> list[Variant]:
    return Solver(exercise, batch_of(exercise, [d.givens for d in draws])).variants(draws)


def batch_of(exercise: Exercise, givens: Sequence[dict[str, str]]) -> Batch:
    columns = {name: Column.parse([row[name] for row in givens]) for name in exercise.grids}
    return Batch(exercise.definition.steps, columns)


def _round(values: Floats, places: int) -> Floats:
    rounded: Floats = np.sign(values) * np.floor(np.abs(values) * 10**places + 0.5 + 1e-9)
    return rounded


def _rows(columns: Sequence[Sequence[Any]], size: int) -> list[tuple[Any, ...]]:
    return list(zip(*columns, strict=True)) if columns else [()] * size


def _present(columns: Sequence[Sequence[Any]], size: int) -> list[tuple[Any, ...]]:
    return [tuple(filter(None, row)) for row in _rows(columns, size)]
