"""A slot's format, as in `{{p:.3f}}`: how it is written, and what it prints."""

import re
from decimal import Decimal
from typing import NamedTuple

from exgen.errors import ExgenError

FORMAT = r":[\w+,.%]+"
"""All that a slot may hold after its name. `SlotFormat.of` is stricter."""

_WRITTEN = re.compile(r"(\+?)([1-9]\d?)?(,?)(?:\.(\d\d?)([fp%ge])|d)")
_MOST_PLACES = 8
_LEAST_PLAIN = Decimal("0.0001")  # significant figures of a smaller number take an exponent


class SlotFormat(NamedTuple):
    plus: bool
    width: int
    thousands: bool
    precision: int
    style: str

    @staticmethod
    def of(written: str) -> "SlotFormat":
        if not (found := _WRITTEN.fullmatch(written)):
            raise ExgenError(
                f"'{written}' is not a format. Write .3f for decimal places, .3g for significant "
                "figures, .2e for an exponent, .1% for a percentage, .3p for a p-value, d for a "
                "whole number, or ,d and ,.2f for thousands."
            )
        plus, width, comma, precision, style = found.groups("")
        own = SlotFormat(bool(plus), int(width or 0), bool(comma), int(precision or 0), style)
        least = int(style in ("g", "p"))
        most = _MOST_PLACES - 2 * (style == "%")
        if not least <= own.precision <= most:
            raise ExgenError(f"the format '{written}' needs from {least} to {most} digits.")
        return own

    @property
    def figures(self) -> int:
        """The significant figures that it shows, or 0 if it shows decimal places."""
        return {"g": self.precision, "e": self.precision + 1}.get(self.style, 0)

    @property
    def places(self) -> int:
        return self.precision + 2 * (self.style == "%")

    def text(self, number: Decimal, *, below: bool = False) -> str:
        """The number is already rounded. With `below`, it is a bound and not the value."""
        options = "+" * self.plus + "," * self.thousands
        if self.style == "e" or (self.style == "g" and 0 < abs(number) < _LEAST_PLAIN):
            power = number.adjusted() if number else 0
            text = f"{number.scaleb(-power):{options}.{self.figures - 1}f}e{power}"
        else:
            text = format(number, options + ("%" if self.style == "%" else "f"))
        return ("< " * below + text).rjust(self.width)


def slot_name(slot: str) -> str:
    """The given or the step that a slot shows."""
    return slot.strip("()").partition(":")[0]
