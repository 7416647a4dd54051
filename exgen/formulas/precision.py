"""Values that no fraction holds are worked to 70 digits, and ties are decided at 45."""

from collections.abc import Callable
from decimal import Decimal, localcontext
from fractions import Fraction

DIGITS, TIE_DIGITS = 70, 45
LEAST_POWER = -320  # of ten. A smaller value is 0, as it is in a student's software
MOST_POWER = 100  # a larger one is undefined, so that no typed answer makes grading slow

_TIE_SCALE = 10**TIE_DIGITS


class UndefinedError(ArithmeticError):
    """A formula has no value here. The message completes "this leads to ..."."""


def settled(x: Fraction) -> Fraction:
    """Drop the error of the last digits, so that a root squared is exactly its argument."""
    if x.denominator <= _TIE_SCALE:
        return x
    leading_zeros = max(0, x.denominator.bit_length() - x.numerator.bit_length()) * 3 // 10
    scale = _TIE_SCALE * 10**leading_zeros
    return Fraction(round(x * scale), scale)


def uncancelled(total: Fraction, term: Fraction) -> Fraction:
    """A sum, or 0 where nothing but the error of its terms is left."""
    cancels = total.denominator > _TIE_SCALE and abs(total) * _TIE_SCALE < abs(term)
    return Fraction(0) if cancels else total


def in_decimals(function: Callable[..., Decimal], *args: Fraction) -> Fraction:
    with localcontext(prec=DIGITS + 10):
        result = function(*(Decimal(x.numerator) / x.denominator for x in args))
    return Fraction(result if result.adjusted() >= LEAST_POWER else 0)
