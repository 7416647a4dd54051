"""One drawn and solved problem. Numbers are strings, exactly as they are printed."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

fraction = lru_cache(maxsize=65_536)(Fraction)  # a class's printed numbers repeat


class Landing(NamedTuple):
    """Where a named mistake or an accepted method leads."""

    id: str
    answer: str
    low: str
    high: str


@dataclass(slots=True)
class Key:
    """The solution of one part."""

    id: str
    answer: str  # at the places asked; an option's id; or the true claims' ids, with spaces
    low: str = ""
    high: str = ""
    mistakes: tuple[Landing, ...] = ()
    methods: tuple[Landing, ...] = ()
    imprecise: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # ids, in the order shown; a number's are the numbers offered
    detours: tuple[int, ...] = ()  # the declared routes that do not lead to this key

    @property
    def windows(self) -> list[tuple[str, str]]:
        """The key's own window, then those of the other accepted methods."""
        own = [(self.low, self.high)]
        return list(dict.fromkeys(own + [m[2:] for m in self.methods])) if self.methods else own

    @property
    def spans(self) -> list[tuple[str, str]]:
        """The windows in order, with those that overlap as one."""
        if not self.methods:
            return self.windows
        found: list[tuple[str, str]] = []
        for low, high in sorted(self.windows, key=lambda window: Decimal(window[0])):
            if found and Decimal(low) <= Decimal(found[-1][1]):
                low, high = found[-1][0], max(found.pop()[1], high, key=Decimal)
            found.append((low, high))
        return found

    @property
    def mistake_by_option(self) -> dict[str, str]:
        """For a choice. Of several mistakes that lead to one option, the first is named."""
        return {mistake.answer: mistake.id for mistake in reversed(self.mistakes)}


@dataclass(slots=True)
class Variant:
    exercise: str
    case: str
    code: str
    story: str
    givens: dict[str, str]
    values: dict[str, str]  # each step, as the worked solution prints it
    rounded: str  # the steps whose values do not end there, with spaces between
    branches: str  # 1 or 0 for each of the definition's branches
    keys: tuple[Key, ...]
    drawn: str = ""  # the values of the figures' formulas, with spaces between

    def known(self, function_steps: Iterable[str]) -> dict[str, Fraction]:
        """What formulas start from: the givens, and the steps that only a function can work out."""
        known = {name: fraction(text) for name, text in self.givens.items()}
        for name in function_steps:
            known[name] = fraction(self.values[name])
        return known

    def slots(self) -> dict[str, str]:
        """What fills each slot of a text."""
        plain = self.givens | self.values
        return plain | {f"({name})": f"({v})" if v[0] == "-" else v for name, v in plain.items()}


class Draw(NamedTuple):
    """What chance decides about a variant. Once it is issued, none of this changes."""

    code: str
    givens: dict[str, str]
    story: str
    options: dict[str, tuple[str, ...]]

    @staticmethod
    def of(variant: Variant) -> "Draw":
        options = {key.id: key.options for key in variant.keys if key.options}
        return Draw(variant.code, variant.givens, variant.story, options)
