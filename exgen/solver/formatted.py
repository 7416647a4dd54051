"""Slots with a format: what they print, and whether the key follows from that."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import product
from typing import NamedTuple, assert_never

import numpy as np

from exgen.formulas.batch import Batch, Column, Flags, Floats, Integers
from exgen.formulas.intervals import hull, places_for
from exgen.formulas.tree import Formula, named
from exgen.model.definition import SLOT, ChoicePart, Definition, NumberPart, TicksPart, WorkedPart
from exgen.model.slot_format import SlotFormat, slot_name
from exgen.solver.windows import Windows


class Formatted(NamedTuple):
    form: SlotFormat
    units: Integers  # of the last place
    places: Integers
    below: Flags  # a p-value that is printed as less than one unit

    @staticmethod
    def of(batch: Batch, slot: str) -> "Formatted":
        name, _, written = slot.strip("()").partition(":")
        form, value = SlotFormat.of(written), named(name)
        places = np.full(batch.size, form.places)
        if form.figures:
            places = places_for(form.figures, np.nan_to_num(batch.signed(value))).astype(int)
        units = batch.rounded_each(value, places)[0].astype(np.int64)
        if form.figures:
            carried = np.abs(units) == 10**form.figures  # 9.996 is 10.0, not 10.00
            units, places = np.where(carried, units // 10, units), places - carried
        below = np.zeros(batch.size, dtype=bool)
        if form.style == "p":
            below = batch.holds(value < Decimal(1).scaleb(-form.places))
        return Formatted(form, np.where(below, 1, units), places, below)

    def texts(self) -> list[str]:
        rows = zip(self.units.tolist(), self.places.tolist(), self.below.tolist(), strict=True)
        return [self.form.text(Decimal(n).scaleb(-places), below=b) for n, places, b in rows]

    def floats(self) -> Floats:
        """As a reader takes them. Anything below a bound will do, so it is half of that."""
        read: Floats = np.where(self.below, 0.5, self.units) * 10.0**-self.places
        return read


def slots_in(definition: Definition, texts: Iterable[str]) -> list[str]:
    """The slots of the texts in any story, each once and without its brackets."""
    told = (definition.told(*each) for each in product(texts, definition.stories or [""]))
    return list(dict.fromkeys(slot.strip("()") for text in told for slot in SLOT.findall(text)))


def as_read(windows: Windows, slot: str) -> Floats:
    """Any slot, as a reader of the page takes it."""
    if ":" in slot:
        return Formatted.of(windows.batch, slot).floats()
    return windows.as_printed(slot_name(slot))


def unshown_digits(windows: Windows) -> Iterator[tuple[str, str, Flags]]:
    """Where work from the question's formatted numbers misses a key: a name, the cause, the rows.

    A student may take one number as printed and work out the others, or take them all.
    """
    definition = windows.definition
    texts = [p.text for p in definition.statement] + [part.prompt for part in definition.parts]
    slots = slots_in(definition, texts)
    read = {s: as_read(windows, s) for s in slots if ":" in s and slot_name(s) not in slots}
    for part in definition.worked_parts if read else ():
        under = {name for answer in _answers(part) for name in definition.reached(answer)}
        used = [slot for slot in read if slot_name(slot) in under]
        for taken in [[slot] for slot in used] + [used] * (len(used) > 1):
            columns = {slot_name(slot): _column(read[slot]) for slot in taken}
            batch = Batch(windows.batch.steps, {**windows.batch.givens, **columns})
            name, _, written = taken[0].partition(":")
            form = SlotFormat.of(written)
            cause = (
                f"{part.id} rests on more digits than {', '.join(f'{{{{{s}}}}}' for s in taken)} "
                f"shows (make {name} a step of rounded(x, {form.places}), and work from that)"
            )
            yield name, cause, _misses(windows, part, batch)


def _answers(part: WorkedPart) -> list[Formula]:
    match part:
        case NumberPart() | ChoicePart():
            return [named(part.id)]
        case TicksPart():
            return [claim.true for claim in part.claims.values()]
    assert_never(part)


def _misses(windows: Windows, part: WorkedPart, batch: Batch) -> Flags:
    if isinstance(part, NumberPart):
        key = windows.result(part)
        units = batch.values(named(part.id)) * 10.0**key.places
        return ~key.window.meets(hull(np.round(units)))
    differs = np.zeros(batch.size, dtype=bool)
    for answer in _answers(part):
        true = windows.batch.values(answer)
        differs |= (batch.values(answer) != true) & ~np.isnan(true)
    return differs


def _column(values: Floats) -> Column:
    places = int(places_for(14, np.abs(values).max(initial=1)).clip(0))
    return Column(np.rint(values * 10.0**places).astype(np.int64), places)
