"""How often right work on an honest slip earns its marks: the price of refusing to be gamed."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import assert_never

from exgen.formulas.exact import evaluate
from exgen.model.definition import ChoicePart, NumberPart, Part, TicksPart
from exgen.model.variant import Key
from exgen.tools.checking.marks import Cohort
from exgen.tools.checking.report import Carried

_STUDENTS = 150


def carried_slips(cohort: Cohort) -> Carried | None:
    """Each student makes one slip, and works on from it. There is no result if nothing follows."""
    definition, chance = cohort.definition, random.Random(0)
    used = {
        use for p in cohort.numbers for *_, uses in definition.carried_ways(p.id) for use in uses
    }
    sources = [part for part in definition.parts if part.id in used]
    due, earned = Counter[str](), Counter[str]()
    for row in cohort.everyone[:_STUDENTS] if sources else ():
        part = chance.choice(sources)
        key = cohort.variants[row].keys[cohort.positions[part.id]]
        slips = list(_slips(part, key, chance))
        for kind, slip, value in chance.sample(slips, min(1, len(slips))):
            with suppress(ArithmeticError):  # which would tell the student of the slip
                later = _worked_on(cohort, row, {part.id: value})
                right = {k.id: k.answer for k in cohort.variants[row].keys}
                credits = cohort.credits(row, right | later | {part.id: slip})
                for name in later.keys() & credits.keys():
                    due[kind] += 1
                    earned[kind] += credits[name] == 1
    if not due:
        return None
    kinds = {kind: earned[kind] / due[kind] for kind in sorted(due)}
    return Carried(earned.total() / due.total(), kinds, due.total())


def _worked_on(cohort: Cohort, row: int, slip: Mapping[str, Fraction]) -> dict[str, str]:
    """The later answers that the slip makes wrong."""
    definition, variant = cohort.definition, cohort.variants[row]
    true = variant.known(definition.function_steps)
    own, changed = dict(slip), {}
    for part, key in zip(definition.parts, variant.keys, strict=True):
        ways = (w for w in definition.carried_ways(part.id) if w[0] not in key.detours)
        way = next((way for _, way, uses in ways if own.keys() & uses), None)
        if way is None:
            continue
        own[part.id] = value = evaluate(way, definition.steps, true | own)
        match part:
            case NumberPart():
                if not _is_right(key, answer := f"{float(value):.{part.places}f}"):
                    changed[part.id] = answer
            case ChoicePart():
                changed[part.id] = dict(enumerate(part.options)).get(int(value), "")
            case TicksPart():
                pass
            case _:
                assert_never(part)
    return changed


def _slips(part: Part, key: Key, chance: random.Random) -> Iterator[tuple[str, str, Fraction]]:
    """Each kind of slip that this answer allows, as it is typed and as formulas know it."""
    match part:
        case NumberPart():
            for kind, number in _miscalculated(key, chance).items():
                typed = f"{number:.{part.places}f}"
                low, high = (Decimal(typed) if b is None else b for b in (part.least, part.most))
                if low <= Decimal(typed) <= high and not _is_right(key, typed):
                    yield kind, typed, Fraction(typed)
        case ChoicePart():
            option = chance.choice([option for option in part.options if option != key.answer])
            yield "wrong option", option, Fraction(list(part.options).index(option))
        case TicksPart():
            pass
        case _:
            assert_never(part)


def _miscalculated(key: Key, chance: random.Random) -> dict[str, Decimal]:
    right, text, side = Decimal(key.answer), key.answer, chance.choice((-1, 1))
    slips = {
        "sign": -right,
        "power of ten": right.scaleb(side),
        "near miss": right * (1 + side * Decimal(chance.uniform(0.002, 0.03))),
        "other arithmetic": right * Decimal(chance.uniform(1.1, 2)) ** side,
    }
    pairs = [text[at : at + 2] for at in range(len(text) - 1)]
    if places := [at for at, pair in enumerate(pairs) if pair.isdigit() and pair[0] != pair[1]]:
        at = chance.choice(places)
        slips["swapped digits"] = Decimal(text[:at] + pairs[at][::-1] + text[at + 2 :])
    if key.mistakes:
        slips["named mistake"] = Decimal(chance.choice(key.mistakes).answer)
    return slips


def _is_right(key: Key, typed: str) -> bool:
    return any(Decimal(low) <= Decimal(typed) <= Decimal(high) for low, high in key.windows)
