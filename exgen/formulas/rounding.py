"""The one rule for rounding: a half goes away from zero."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, overload

if TYPE_CHECKING:
    from exgen.formulas.batch import Floats


@overload
def round_half_away(value: Fraction) -> int: ...
@overload
def round_half_away(value: Floats) -> Floats: ...
def round_half_away(value: Any) -> Any:
    """The nearest whole number."""
    # The halves are counted first, as adding 0.5 would lift a float that is just short of a tie.
    return (2 * abs(value) // 1 + 1) // 2 * (1 - 2 * (value < 0))


def rounded_text(value: Fraction, places: int) -> str:
    """With exactly so many places, and no minus before a zero."""
    numerator, denominator = value.as_integer_ratio()
    if places < 0:
        return str(round_half_away(value / 10**-places) * 10**-places)
    size = (2 * abs(numerator) * 10**places // denominator + 1) // 2  # fractions are far slower
    return format(Decimal(f"{-size if numerator < 0 else size}e-{places}"), "f")


def magnitude(value: Decimal | Fraction | float) -> int:
    """The power of ten of the first digit; 0 for 0."""
    if isinstance(value, Fraction):
        value = Decimal(value.numerator) / value.denominator
    return Decimal(str(value)).adjusted() if value else 0


def padded_text(value: Decimal, figures: int) -> str:
    """With all its digits, and zeros up to so many significant figures."""
    places = max(figures - 1 - magnitude(value), -int(value.normalize().as_tuple().exponent))
    return rounded_text(Fraction(value), places)
