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
    size = (2 * abs(numerator) * 10**places // denominator + 1) // 2  # fractions are far slower
    return format(Decimal(f"{-size if numerator < 0 else size}e-{places}"), "f")
