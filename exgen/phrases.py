"""Counts and lists in English."""

from collections.abc import Collection, Iterable
from itertools import islice


def counted(number: int | str, noun: str) -> str:
    return f"{number} {noun}{'s' * (str(number) != '1')}"


def listed(items: Iterable[str]) -> str:
    """`a, b and c`."""
    *others, last = list(items) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def some(names: Collection[str], most: int = 12) -> str:
    """A list that stays short in a class of any size."""
    rest = len(names) - most
    more = f" and {rest:,} more" if rest > 0 else ""
    return ", ".join(islice(names, most)) + more


def few(names: Collection[str]) -> str:
    """Shorter still, for a list inside a doubt."""
    return some(names, 5)
