"""What a number that no named mistake explains has in common with the problem."""

import math
from collections.abc import Iterator

from exgen.grading.grades import PartResult
from exgen.model.definition import Definition
from exgen.model.manifest import label
from exgen.samples.unseen import unseen_givens
from graders import Reason

# With fewer units of the last place than this, numbers meet by chance.
_FEWEST_UNITS = 20
_NEAR = 0.01
_MULTIPLES = {
    -1: "the right answer with the opposite sign",
    2: "twice the right answer",
    0.5: "half the right answer",
    **{10**power: f"{10**power:,} times the right answer" for power in (1, 2, 3)},
    **{10**-power: f"the right answer divided by {10**power:,}" for power in (1, 2, 3)},
}


def resemblance(definition: Definition, part: PartResult) -> str:
    """Markdown that completes "This is ...", or nothing."""
    if part.mark.chosen or not (typed := part.as_float):
        return ""
    if part.mark.reason is Reason.ROUNDED:
        return "rounded too far"
    key = part.key
    right = float(part.variant.values[key.id])
    unit = 10.0 ** -definition.numbers[key.id].places_for(typed)
    for name, given in part.variant.givens.items():
        if float(given) == typed and name in definition.symbols.keys() - unseen_givens(definition):
            return f"the given ${definition.symbols[name]}$"
    if abs(typed) < _FEWEST_UNITS * unit:
        return ""
    for words, value, magnified in _relatives(part, right):
        if abs(typed - value) <= unit * max(1, magnified):
            return words
    return (
        "close, but outside the range accepted" if abs(typed - right) <= _NEAR * abs(right) else ""
    )


def _relatives(part: PartResult, right: float) -> Iterator[tuple[str, float, float]]:
    """Each with the factor by which it magnifies the rounding of the right answer."""
    for factor, words in _MULTIPLES.items():
        yield words, right * factor, factor
    for position, key in enumerate(part.variant.keys):
        if key.low and position != part.position:
            yield f"the answer to {label(part.number, position)}", float(key.answer), 1
    # Near 1, a number is hardly told from its square or its root.
    if abs(right - 1) > _NEAR:
        yield "the square of the right answer", right * right, 1
        yield "the square root of the right answer", math.sqrt(max(right, 0)), 1
    yield "1 minus the right answer", 1 - right, 1
