"""Where honest work lands for a batch of givens: by the key, each method and each mistake."""

from collections.abc import Sequence, Sized
from dataclasses import replace
from decimal import Decimal
from functools import reduce
from itertools import chain
from typing import NamedTuple

import numpy as np

from exgen.authoring.exercise import Exercise
from exgen.authoring.table_readings import readings
from exgen.formulas.batch import Batch, Column, Flags, Floats
from exgen.formulas.honest_work import HonestWork
from exgen.formulas.intervals import Interval, hull, places_for, significant_digits
from exgen.formulas.rounding import padded_text
from exgen.formulas.tree import Formula, named
from exgen.model.definition import TABLE, Departure, NumberPart
from exgen.model.variant import Landing

SOFTWARE = "software"  # names its landing among a key's methods
_AT_ONCE = 2000
_FINEST = 28  # decimal places, for an answer to significant figures


class Result(NamedTuple):
    id: str
    value: Floats
    answer: Floats  # like the window, in units of the last place of the part's key
    window: Interval  # NaN where the result does not apply
    places: Floats | int  # of the part's key
    figures: int

    def where(self, rows: Flags) -> "Result":
        return self._replace(window=self.window.only(rows))

    @property
    def applies(self) -> Flags:
        return self.window.low <= self.window.high

    def landings(self) -> list[Landing | None]:
        texts = (written(units, self.places, self.figures) for units in (self.answer, *self.window))
        return [
            Landing(self.id, answer, low, high) if applies else None
            for applies, answer, low, high in zip(self.applies.tolist(), *texts, strict=True)
        ]


def written(units: Floats, places: Floats | int, figures: int = 0) -> list[str]:
    """Numbers that are given in units of the last place."""
    units = np.nan_to_num(units)
    if isinstance(places, int):
        return Column(units.astype(np.int64), places).texts()
    rows = zip(units.tolist(), places.astype(int).tolist(), strict=True)
    return [padded_text(Decimal(f"{n:.12g}").scaleb(-own), figures) for n, own in rows]


class Windows:
    def __init__(self, exercise: Exercise, batch: Batch) -> None:
        self.exercise = exercise
        self.definition = exercise.definition
        self.batch = batch
        self.work = self._honest(batch)
        self._by_tables = {m: self._with_tables(m) for m in self.definition.mistakes}
        # The same work under each mistake and each other method.
        self.worlds = {
            departure: self._honest(batch.replacing(departure.replacements), self.work)
            for departure in chain(
                self._by_tables, self.definition.methods, *self._by_tables.values()
            )
        }
        self.software = None  # the work of a program that stops short of the exact solution
        if exercise.offers_software:
            places, asked = self.definition.working_places, self.definition.precisions
            self.software = HonestWork(batch, places, asked, {}, None, exercise.software_errors)
        self._results: dict[tuple[str, Departure | None], Result] = {}
        self._accepted: dict[str, list[Result]] = {}

    def result(self, part: NumberPart, departure: Departure | None = None) -> Result:
        if (part.id, departure) not in self._results:
            work = self.worlds[departure] if departure else self.work
            step = work.batch.steps[part.id]
            value = work.batch.values(step)
            places: Floats | int = part.places
            if part.figures:
                places = places_for(part.figures, value).clip(-_FINEST, _FINEST + 1)
                answer, ends = work.batch.rounded_each(step, places)
                defined = work.batch.defined(step) & (places <= _FINEST)
            else:
                column, ends = work.batch.rounded(step, part.places)
                answer, defined = column.units.astype(float), work.batch.defined(step, part.places)
            if departure and departure not in self.definition.methods:
                # No routes are declared for a mistake, and a quotient can be rounded in many ways.
                ends &= work.batch.most_places(step) < np.inf
            # To a whole number, one off is an error and not a matter of rounding.
            ends |= part.places == 0
            either_way = [answer + side * ~ends for side in (-1, 1)]
            if not departure or departure in self.definition.methods:
                either_way = [_possible(part, units, places) for units in either_way]
            window = hull(*work.step(part.id).in_units(places), *either_way)
            applies = defined & (np.abs(window.high - window.low) < 1e15)
            if part.figures and departure:
                # Its figures are its own, but it is compared in the key's units.
                own, places = places, self.result(part).places
                up, down = (10.0 ** np.maximum(gap, 0) for gap in (places - own, own - places))
                answer, low, high = (units * up / down for units in (answer, *window))
                window = Interval(low, high)
            if departure:
                applies &= self.batch.holds(departure.when)
            name = departure.id if departure else part.id
            result = Result(name, value, answer, window, places, part.figures)
            self._results[part.id, departure] = result.where(applies)
        return self._results[part.id, departure]

    def changes(self, departure: Departure, formula: Formula) -> bool:
        """Whether a replaced step lies under the formula."""
        under = self.definition.reached(formula, self.definition.printed_steps)
        return not departure.replacements.keys().isdisjoint(under)

    def _with_tables(self, mistake: Departure) -> list[Departure]:
        """The mistake as students make it who read printed tables."""
        steps = self.definition.steps | mistake.replacements
        ways = readings(steps, mixed=False) if self.definition.accepts_tables else ()
        return [replace(mistake, replacements=mistake.replacements | own) for own in ways]

    def mistaken(self, part: NumberPart, mistake: Departure) -> list[Result]:
        """Where a mistake lands, and where else it does with printed tables."""
        own = self.result(part, mistake)
        return [own, *_outside([own], [self.result(part, m) for m in self._by_tables[mistake]])]

    def methods(self, part: NumberPart) -> list[Result]:
        declared = [
            self.result(part, method)
            for method in self.definition.methods
            if self.changes(method, named(part.id))
        ]
        by_tables = [result for result in declared if result.id == TABLE]
        declared = [result for result in declared if result.id != TABLE]
        declared += _outside([self.result(part), *declared], by_tables)
        return [*declared, self._short_of_mistakes(part)] if self.software else declared

    def by_software(self, part: NumberPart) -> Result:
        """Where software may land, if that reaches outside the key's own window."""
        assert self.software
        key = self.result(part)
        window = hull(*self.software.step(part.id).in_units(key.places), *key.window)
        wider = (window.low < key.window.low) | (window.high > key.window.high)
        return key._replace(id=SOFTWARE, window=window).where(wider)

    def _short_of_mistakes(self, part: NumberPart) -> Result:
        """Numbers that are issued cannot be drawn again, so their window gives way to a mistake."""
        result, key = self.by_software(part), self.result(part).window
        low, high = result.window
        for departure in self.definition.own_mistakes(part.id):
            mistake = self.result(part, departure).window
            low = np.where(mistake.high < key.low, np.maximum(low, mistake.high + 1), low)
            high = np.where(mistake.low > key.high, np.minimum(high, mistake.low - 1), high)
        return result._replace(window=Interval(low, high))

    def is_accepted(self, part: NumberPart, window: Interval) -> Flags:
        if part.id not in self._accepted:
            self._accepted[part.id] = [self.result(part), *self.methods(part)]
        return reduce(np.logical_or, (window.meets(r.window) for r in self._accepted[part.id]))

    def printed(self, name: str) -> tuple[list[str], Flags]:
        """A step as the working shows it, and where that is exact."""
        definition, step = self.definition, named(name)
        if name in definition.printed_steps:
            column, ends = self.batch.rounded(step, int(definition.steps[name].args[1].value))
            return column.texts(), ends
        # Digits far past those asked would not follow from the rounded numbers shown.
        usual = min(definition.working_places, definition.asked_places.get(name, 8) + 2)
        values = self.batch.signed(step)
        wanted = places_for(significant_digits(usual), values)
        more = (wanted > usual) & (name not in definition.asked_places)
        places = np.where(more, wanted + 1, usual)
        if (asked := definition.numbers.get(name)) and asked.figures:
            places = places_for(asked.figures + 2, values)
        places = np.clip(places, 0, places_for(14, values).clip(0, 40))
        texts, ends = np.empty(self.batch.size, dtype=object), np.empty(self.batch.size, bool)
        for count in set(places.astype(int).tolist()):  # np.unique would import numpy.ma
            rows = places == count
            column, ends[rows] = self.batch.take(rows).rounded(step, count)
            texts[rows] = column.texts()
        written = zip(texts.tolist(), ends.tolist(), strict=True)
        return [t.rstrip("0").rstrip(".") if end and "." in t else t for t, end in written], ends

    def as_printed(self, name: str) -> Floats:
        """A given or a step, as a reader of the page takes it."""
        if name in self.batch.givens:
            return self.batch.givens[name].floats()
        return np.array(self.printed(name)[0], dtype=np.float64)

    def _honest(self, batch: Batch, usual: HonestWork | None = None) -> HonestWork:
        d = self.definition
        return HonestWork(batch, d.working_places, d.precisions, d.routes, usual, d.readings)


def _possible(part: NumberPart, units: Floats, places: Floats | int) -> Floats:
    """A last place past a bound is the bound, so that no tiny p-value accepts a negative one."""
    for bound, side in ((part.least, -1), (part.most, 1)):
        if bound is not None:
            past = np.round(float(bound) * 10.0**places, 6) + side
            units = np.where(units == past, units - side, units)
    return units


def _outside(known: list[Result], others: list[Result]) -> list[Result]:
    """The others, each where no earlier window holds all of its own."""
    found: list[Result] = []
    for result in others:
        low, high = result.window
        held = [(k.window.low <= low) & (high <= k.window.high) for k in (*known, *found)]
        if (new := result.applies & ~np.any(held, axis=0)).any():
            found.append(result.where(new))
    return found


def shares(rows: Sized) -> list[slice]:
    """Few enough to solve at once: every step of every mistake is kept for each row."""
    return [slice(start, start + _AT_ONCE) for start in range(0, len(rows), _AT_ONCE)]


def batch_of(exercise: Exercise, givens: Sequence[dict[str, str]]) -> Batch:
    columns = {name: Column.parse([row[name] for row in givens]) for name in exercise.grids}
    return Batch(exercise.definition.steps, columns, len(givens))
