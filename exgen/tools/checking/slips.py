"""How often right work on an honest slip earns its marks: the price of refusing to be gamed."""

import random
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction

from exgen.formulas.exact import evaluate
from exgen.tools.checking.cohort import Cohort
from exgen.tools.checking.kinds import is_right, kind_of
from exgen.tools.checking.report import Carried

_STUDENTS = 100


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
        keys = {key.id: key for key in cohort.variants[row].keys}
        slips = list(kind_of(part).slips(keys[part.id], chance))
        for kind, slip, value in chance.sample(slips, min(1, len(slips))):
            with suppress(ArithmeticError):  # which would tell the student of the slip
                later = _worked_on(cohort, row, {part.id: value})
                right = {name: key.answer for name, key in keys.items()}
                credits = cohort.credits(row, right | later | {part.id: slip})
                for name in later.keys() & credits.keys():
                    if not is_right(keys[name], later[name]):
                        due[kind] += 1
                        earned[kind] += credits[name] == 1
    if not due:
        return None
    kinds = {kind: earned[kind] / due[kind] for kind in sorted(due)}
    return Carried(earned.total() / due.total(), kinds, due.total())


def _worked_on(cohort: Cohort, row: int, slip: Mapping[str, Fraction]) -> dict[str, str]:
    """The later answers that rest on the slip."""
    definition, variant = cohort.definition, cohort.variants[row]
    true = variant.known(definition.function_steps)
    own, typed = dict(slip), {}
    for part, key in zip(definition.parts, variant.keys, strict=True):
        ways = (w for w in definition.carried_ways(part.id) if w[0] not in key.detours)
        way = next((way for _, way, uses in ways if own.keys() & uses), None)
        if way is None:
            continue
        own[part.id] = value = evaluate(way, definition.steps, true | own)
        typed[part.id] = kind_of(part).typed(value)
    return typed
