"""Marking one typed number against its windows."""

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from graders.marks import DEFAULT_POLICY, FULL, Mark, Outcome, Policy
from graders.typed import UnreadableError, read_number


class Window(NamedTuple):
    """Both ends are included."""

    low: Decimal
    high: Decimal

    def holds(self, value: Fraction) -> bool:
        return self.low <= value <= self.high


class NumberKey(NamedTuple):
    value: Decimal  # to more places than were asked
    places: int
    windows: tuple[Window, ...]  # the key's own, then those of other accepted methods
    mistakes: tuple[tuple[str, Window], ...] = ()
    imprecise: tuple[Decimal, ...] = ()
    least: Decimal | None = None
    most: Decimal | None = None

    @property
    def unit(self) -> Fraction:
        return Fraction(1, 10**self.places)

    def possible(self, value: Fraction) -> bool:
        too_low = self.least is not None and value < self.least
        return not (too_low or (self.most is not None and value > self.most))


def grade_number(typed: str, key: NumberKey, policy: Policy = DEFAULT_POLICY) -> Mark:
    try:
        value = read_number(typed, policy.decimal_mark)
    except UnreadableError as error:
        return Mark(Outcome.UNREADABLE, note=str(error))
    if value is None:
        return Mark(Outcome.BLANK)
    if any(window.holds(value) for window in key.windows):
        return Mark(Outcome.CORRECT, FULL, value)
    for mistake, window in key.mistakes:
        if window.holds(value):
            return Mark(Outcome.MISTAKE, policy.for_mistake(mistake), value, mistakes=(mistake,))
    if value in key.imprecise:
        return Mark(Outcome.IMPRECISE, policy.imprecise, value)
    return Mark(Outcome.WRONG, value=value)
