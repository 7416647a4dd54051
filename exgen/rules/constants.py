"""The numbers and windows of one variant to which the rules refer."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from decimal import Decimal

from exgen.formulas.exact import evaluate
from exgen.formulas.rounding import rounded_text
from exgen.formulas.tree import CONDITIONS, Formula, named
from exgen.model.definition import ChoicePart, Definition, NumberPart, Part
from exgen.model.variant import Key, Variant
from graders import Window

NEAR = Decimal("0.05")  # of the key: a near miss
EXACTLY = 2  # units of the last place within which an answer is taken for a convenient one


def unit(part: NumberPart) -> Decimal:
    return Decimal(1).scaleb(-part.places)


def key_of(part: Part, variant: Variant) -> Key:
    return next(key for key in variant.keys if key.id == part.id)


def right_value(part: Part, variant: Variant) -> Decimal:
    if isinstance(part, NumberPart):
        return Decimal(variant.values[part.id])
    answer = key_of(part, variant).answer
    return _place(part, answer) if isinstance(part, ChoicePart) else Decimal(len(answer.split()))


def accepted(part: Part, variant: Variant) -> list[Window]:
    if not isinstance(part, NumberPart):
        return [_around(right_value(part, variant))]
    return [Window(Decimal(low), Decimal(high)) for low, high in key_of(part, variant).windows]


def mistaken(part: Part, mistake: str, variant: Variant) -> list[Window]:
    return [
        Window(Decimal(landing.low), Decimal(landing.high))
        if isinstance(part, NumberPart)
        else _around(_place(part, landing.answer))
        for landing in key_of(part, variant).mistakes
        if landing.id == mistake
    ]


def imprecise(part: NumberPart, variant: Variant) -> list[Window]:
    return [_around(Decimal(text)) for text in key_of(part, variant).imprecise]


def leads(part: Part, route: int, variant: Variant) -> Decimal:
    """1 if the route leads to this variant's key."""
    return Decimal(route not in key_of(part, variant).detours)


def own_rounding(part: NumberPart, variant: Variant) -> Decimal:
    """How far honest rounding within a part can move its answer."""
    key = key_of(part, variant)
    reach = max(unit(part), (Decimal(key.high) - Decimal(key.low)) / 2)
    # To a whole number, one off is an error and not a matter of rounding.
    return reach + (unit(part) / 10 if part.places else Decimal("-0.000001"))


def unwritten(part: NumberPart, variant: Variant) -> Decimal:
    """How much a student may have kept beyond the digits written down. Of a count, nothing."""
    is_count = not part.places and part.id not in variant.rounded.split()
    return Decimal(0) if is_count else unit(part)


def slips(part: NumberPart, variant: Variant) -> list[Window]:
    """The key with the wrong sign, power of ten, digit, or order of two neighbouring digits."""
    key, size = key_of(part, variant), unit(part)
    answer, low, high = map(Decimal, (key.answer, key.low, key.high))
    if not answer:
        return []
    found = [Window(-high, -low)]
    for power in (-3, -2, -1, 1, 2, 3):
        if power > 0 or abs(answer).scaleb(power) >= 10 * size:
            found.append(Window(low.scaleb(power) - size / 2, high.scaleb(power) + size / 2))
    right = abs(int(answer / size))
    far = (n for n in _misspellings(right) if abs(n - right) > NEAR * right)
    return found + [_around((n * size).copy_sign(answer)) for n in sorted(set(far))]


def _misspellings(right: int) -> Iterator[int]:
    digits = str(right)
    if len(digits) == 1:
        # Any other digit would make every small guess a slip.
        yield from filter(None, (right - 1, right + 1))
        return
    for at in range(len(digits)):
        before, after = digits[:at], digits[at + 1 :]
        yield from (int(f"{before}{digit}{after}") for digit in range(at == 0, 10))
        yield int(f"{before}{after[:1]}{digits[at]}{after[1:]}")


def pieces(definition: Definition, formula: Formula, uses: Collection[str]) -> Iterator[Formula]:
    """The largest pieces of a formula that rest on givens but on no earlier answer."""
    under = definition.reached(formula, [*uses, *definition.function_steps])
    if formula.op in CONDITIONS or not under:
        return
    if set(uses).isdisjoint(under):
        yield formula
        yield from (named(name) for name in under if name in definition.givens)
    elif formula.op != "name":
        for argument in formula.args:
            yield from pieces(definition, argument, uses)
    elif formula.value not in uses:
        yield from pieces(definition, definition.steps[formula.value], uses)


def ready_made(
    definition: Definition, part: NumberPart, formulas: Collection[Formula], variant: Variant
) -> list[Window]:
    """The sizes of some pieces of a part's formula."""
    known, sizes = variant.known(definition.function_steps), set()
    for formula in formulas:
        with suppress(ArithmeticError):
            sizes.add(rounded_text(abs(evaluate(formula, definition.steps, known)), part.places))
    reach = EXACTLY * unit(part) if part.places else Decimal(0)
    return [_around(Decimal(size), reach) for size in sorted(sizes)]


def _place(part: Part, option: str) -> Decimal:
    assert isinstance(part, ChoicePart)
    return Decimal(list(part.options).index(option))


def _around(centre: Decimal, reach: Decimal = Decimal(0)) -> Window:
    return Window(centre - reach, centre + reach)
