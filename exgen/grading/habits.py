"""The errors of a simulated student. Files that any release wrote are recognised by them, so what
they give for a sheet can never change.
"""

from decimal import Decimal
from functools import lru_cache

from exgen.generator import streams
from exgen.model.manifest import IssuedSheet
from exgen.model.variant import Key, Variant

FILE_NAME = "simulated-responses.csv"
STAMP = " (simulated)"  # follows the sheet code, where it is pasted along with the row

_ERRORS = {"mistake": 7, "imprecise": 2, "slip": 2, "blank": 1}
_ABILITIES = {10: 2, 25: 3, 60: 3, 200: 2}  # the weight of a right answer, against those above
_WORDS = "Simulated."
_MOST_SLIPS = 100


@lru_cache(maxsize=1)  # a sheet's parts are asked for in turn
def _habits(sheet_code: str) -> dict[str, int]:
    return {"right": streams.pick(_ABILITIES, sheet_code), **_ERRORS}


def _in_words(key: Key) -> bool:
    return not (key.low or key.options)


def planned(sheet: IssuedSheet, variant: Variant, key: Key) -> str:
    """The answer to a part, before any earlier error is carried into it."""
    labels = (variant.code, key.id)
    habit = streams.pick(_habits(sheet.code), *labels)
    if _in_words(key) and habit != "blank":
        return key.answer if habit == "right" and key.answer else _WORDS
    if habit == "mistake" and key.mistakes:
        # Earlier mistakes are likelier, as authors tend to name the common one first.
        odds = {m.answer: len(key.mistakes) - place for place, m in enumerate(key.mistakes)}
        return streams.pick(odds, *labels, "which")
    if habit == "imprecise" and key.imprecise:
        return key.imprecise[0]
    if habit in ("slip", "mistake") and key.options:
        return streams.shuffled(key.options, *labels)[0]
    if habit == "slip":
        return str((Decimal(key.answer) * Decimal("1.1")).quantize(Decimal(key.answer)))
    return "" if habit == "blank" else key.answer


def chance(key: Key, error: str) -> float:
    """At most how likely it is that a real student made the very error that was planned for them.

    The plan is drawn at random, so this holds however students behave. Only a slip assumes
    anything: that their own would be no likelier to land on it than between it and the key.
    """
    weight: float
    if not error:
        weight = _ERRORS["blank"]
    elif _in_words(key):
        return 1
    elif key.options or error in (*key.imprecise, *(m.answer for m in key.mistakes)):
        weight = _ERRORS["mistake"] + _ERRORS["slip"] + _ERRORS["imprecise"] * (not key.options)
    else:
        right = Decimal(key.answer)
        steps = abs(Decimal(error) - right).scaleb(-int(right.as_tuple().exponent))
        weight = _ERRORS["slip"] / min(max(float(steps), 1), _MOST_SLIPS)
    return weight / (min(_ABILITIES) + sum(_ERRORS.values()))
