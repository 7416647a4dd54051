"""The numbers and windows of one variant to which the rules refer."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from exgen.formulas.exact import evaluate
from exgen.formulas.rounding import rounded_text
from exgen.formulas.tree import Formula, named
from exgen.model.definition import ChoicePart, Definition, NumberPart, Part
from exgen.model.twins import right_options
from exgen.model.variant import Key, Variant, fraction
from exgen.samples.unseen import unseen_givens
from graders import NOISE, Window

NEAR = Decimal("0.05")  # of the key: a near miss
ALMOST = Decimal("0.01")  # of a ready-made result: an answer this close needs no work either


def key_of(part: Part, variant: Variant) -> Key:
    return next(key for key in variant.keys if key.id == part.id)


def right_value(part: Part, variant: Variant) -> Decimal:
    if isinstance(part, NumberPart):
        return Decimal(variant.values[part.id])
    answer = key_of(part, variant).answer
    return _place(part, answer) if isinstance(part, ChoicePart) else Decimal(len(answer.split()))


def accepted(definition: Definition, part: Part, noisy: bool, variant: Variant) -> list[Window]:
    if isinstance(part, ChoicePart):
        right = right_options(definition, variant, key_of(part, variant))
        return [_point(_place(part, option)) for option in right]
    if not isinstance(part, NumberPart):
        return [_point(right_value(part, variant))]
    return [_window(part, low, high, noisy) for low, high in key_of(part, variant).windows]


def mistaken(part: Part, mistake: str, noisy: bool, variant: Variant) -> list[Window]:
    return [
        _window(part, landing.low, landing.high, noisy)
        if isinstance(part, NumberPart)
        else _point(_place(part, landing.answer))
        for landing in key_of(part, variant).mistakes
        if landing.id == mistake
    ]


def _window(part: NumberPart, low: str, high: str, noisy: bool) -> Window:
    """If `noisy`, wide enough for the 0.7199999999999998 that software prints for 0.72."""
    noise = part.unit_for(Decimal(high) or Decimal(1)) / NOISE if noisy else 0
    return Window(Decimal(low) - noise, Decimal(high) + noise)


def imprecise(part: NumberPart, variant: Variant) -> list[Window]:
    return [_point(Decimal(text)) for text in key_of(part, variant).imprecise]


def imprecise_digits(part: NumberPart, variant: Variant) -> list[Window]:
    """Those without the point. Final zeros may be left out, but 2.30 does not pass for 2.3."""
    wholes = (int(text.replace(".", "")) for text in key_of(part, variant).imprecise)
    cuts = ((whole, 10**zeros) for whole in wholes for zeros in range(len(str(whole))))
    return [_point(Decimal(whole // power)) for whole, power in cuts if not whole % power]


def rivals(definition: Definition, part: NumberPart, variant: Variant) -> list[Window]:
    """The givens and the named mistakes, to two digits or more and fewer places than asked."""
    unseen = unseen_givens(definition)
    seen = (text for name, text in variant.givens.items() if name not in unseen)
    texts = (*seen, *(m.answer for m in key_of(part, variant).mistakes))
    return list(map(_point, sorted({n for text in texts for n in _shortened(text, part)})))


@lru_cache(maxsize=65_536)
def _shortened(text: str, part: NumberPart) -> list[Decimal]:
    number = Decimal(text)
    places = part.places_for(number)
    # Fewer places than reach the first digit cannot leave two.
    fewer = range(max(places - part.places, -number.adjusted()), places)
    found = (Decimal(rounded_text(fraction(text), p)) for p in fewer)
    return [short for short in found if len(short.as_tuple().digits) > 1]


def leads(part: Part, route: int, variant: Variant) -> Decimal:
    """1 if the route leads to this variant's key."""
    return Decimal(route not in key_of(part, variant).detours)


def own_rounding(part: NumberPart, variant: Variant) -> Decimal:
    """How far honest rounding within a part can move its answer, in last places."""
    key = key_of(part, variant)
    width = (Decimal(key.high) - Decimal(key.low)) / part.unit_for(Decimal(key.answer))
    # To a whole number, one off is an error and not a matter of rounding.
    return max(Decimal(1), width / 2) + Decimal("0.1" if part.places else "-0.000001")


def unwritten(part: NumberPart, variant: Variant) -> Decimal:
    """How many last places a student may have kept beyond those written. Of a count, none."""
    is_count = not part.places and part.id not in variant.rounded.split()
    return Decimal(not is_count)


def misread(definition: Definition, step: str, side: int, variant: Variant) -> Decimal:
    """A value off a figure, at one end of its tolerance."""
    end = named(step) + side * definition.readings[step]
    known = variant.known(definition.function_steps)
    return Decimal(rounded_text(evaluate(end, definition.steps, known), 12)).normalize()


def slips(part: NumberPart, variant: Variant) -> list[Window]:
    """The key with the wrong sign, power of ten, digit, or order of two neighbouring digits."""
    key = key_of(part, variant)
    answer, low, high = map(Decimal, (key.answer, key.low, key.high))
    size = part.unit_for(answer)
    if not answer:
        return []
    found = [Window(-high, -low)]
    for power in slipped_powers(part, answer):
        unit = part.unit_for(answer.scaleb(power))
        found.append(Window(low.scaleb(power) - unit / 2, high.scaleb(power) + unit / 2))
    right = abs(int(answer / size))
    near, sign, places = int(NEAR * right), -1 if answer < 0 else 1, -size.adjusted()
    far = sorted({n for n in _misspellings(right, part.places) if abs(n - right) > near})
    return found + [_in_places(n * sign, places) for n in far]


@lru_cache(maxsize=65_536)
def _in_places(units: int, places: int) -> Window:
    return _point(Decimal(units).scaleb(-places))


def slipped_powers(part: NumberPart, answer: Decimal) -> list[int]:
    """The powers of ten that count as slips. What shrinks to one digit could be any guess."""
    moved = {power: abs(answer).scaleb(power) for power in (-3, -2, -1, 1, 2, 3)}
    return [p for p, size in moved.items() if p > 0 or size >= 10 * part.unit_for(size)]


def copies(
    part: NumberPart, names: Collection[str], shift: int, loose: Collection[str], variant: Variant
) -> list[Window]:
    """The sizes of some givens, as answers to a part, with the point moved up to `shift` places.

    The `loose` ones are in a quotient, where anything within 1% would cancel them as well.
    """
    shown = variant.givens | variant.values
    return sorted({c for n in sorted(names) for c in _copies(shown[n], part, shift, n in loose)})


@lru_cache(maxsize=4096)
def _copies(text: str, part: NumberPart, shift: int, loose: bool) -> list[Window]:
    sizes = (abs(Decimal(text)).scaleb(power) for power in range(-shift, shift + 1))
    # One more in the last place would serve as well, unless the number is too short to tell.
    leeway = ((s, ALMOST * s if loose else min(part.unit_for(s), ALMOST * s)) for s in sizes if s)
    return [Window(size - by, size + by) for size, by in leeway]


def _misspellings(right: int, places: int) -> Iterator[int]:
    digits = str(right).zfill(places)
    if right < 10:
        # Any other digit would make every small guess a slip.
        yield from filter(None, (right - 1, right + 1))
        return
    for at in range(len(digits)):
        before, after = digits[:at], digits[at + 1 :]
        worth = 10 ** len(after)
        without = right - int(digits[at]) * worth
        yield from range(without + worth * (at == 0), without + 10 * worth, worth)
        yield int(f"{before}{after[:1]}{digits[at]}{after[1:]}")


def ready_made(
    definition: Definition,
    part: NumberPart,
    formulas: Collection[Formula],
    share: Decimal,
    variant: Variant,
) -> list[Window]:
    """The sizes of some pieces of a part's formula, give or take a share."""
    known, sizes = variant.known(definition.function_steps), set()
    for formula in formulas:
        with suppress(ArithmeticError):
            sizes.add(part.written(abs(evaluate(formula, definition.steps, known))))
    # Moving the point is no work either.
    powers = (-1, 0, 1) if share else (0,)
    moved = (Decimal(size).scaleb(power) for size in sorted(sizes) for power in powers)
    return [Window(size - share * size, size + share * size) for size in sorted(moved)]


def _place(part: Part, option: str) -> Decimal:
    assert isinstance(part, ChoicePart)
    return Decimal(list(part.options).index(option))


def _point(value: Decimal) -> Window:
    return Window(value, value)
