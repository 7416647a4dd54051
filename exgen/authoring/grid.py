"""The decimal values that a given may take."""

from dataclasses import dataclass
from decimal import Decimal

from exgen.errors import ExgenError
from exgen.formulas.batch import decimal_places
from exgen.formulas.tree import Formula
from exgen.phrases import listed

MOST_PLACES = 6
LARGEST = 10**8
_MOST_LISTED = 20


@dataclass(frozen=True, eq=False)
class Grid:
    """Evenly spaced values, in units of their last place; with `around`, offsets from it."""

    units: range | tuple[int, ...]
    places: int
    around: Formula | None = None

    @staticmethod
    def spanning(low: Decimal, high: Decimal, step: Decimal) -> "Grid":
        places = _places(low, step)
        _places(high)
        if step <= 0:
            raise ExgenError(f"the step must be above 0, not {step}.")
        if high < low:
            raise ExgenError(f"the range from {low} to {high} is empty. Put the lower end first.")
        first, stride = int(low.scaleb(places)), int(step.scaleb(places))
        count = int((high - low) // step) + 1
        return Grid(range(first, first + count * stride, stride), places)

    @staticmethod
    def listing(*values: Decimal) -> "Grid":
        places = _places(*values)
        return Grid(tuple(sorted({int(value.scaleb(places)) for value in values})), places)

    @property
    def step(self) -> Decimal:
        return self.value(self.units.step if isinstance(self.units, range) else 1)

    @property
    def fixed(self) -> bool:
        return len(self.units) == 1 and self.around is None

    def value(self, units: int) -> Decimal:
        return Decimal(units).scaleb(-self.places)

    def __contains__(self, text: str) -> bool:
        units = Decimal(text).scaleb(self.places)
        return units == int(units) and int(units) in self.units

    def __str__(self) -> str:
        low, high = self.value(self.units[0]), self.value(self.units[-1])
        if self.around is not None:
            return f"{_centre(self.around)} plus {low} to {high}, step {self.step}"
        if isinstance(self.units, tuple) and len(self.units) > _MOST_LISTED:
            return f"one of {len(self.units):,} values from {low} to {high}"
        if isinstance(self.units, tuple) or self.fixed:
            return ", ".join(str(self.value(units)) for units in self.units)
        return f"{low} to {high}, step {self.step}"


def _centre(around: Formula) -> str:
    """In words, for a list of givens."""
    match around.op, [arg.op for arg in around.args]:
        case "name", _:
            return str(around.value)
        case "mul", ["sign", "name"]:
            return f"±{around.args[1].value}"
    return f"a function of {listed(around.names())},"


def _places(*numbers: Decimal) -> int:
    for number in numbers:
        if not number.is_finite() or abs(number) > LARGEST or decimal_places(number) > MOST_PLACES:
            raise ExgenError(
                f"{number} is past the limits of a given: "
                f"{LARGEST:,} in size and {MOST_PLACES} decimal places."
            )
    return max(map(decimal_places, numbers))
