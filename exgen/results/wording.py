"""Phrases that the notes of a grading run share."""

from collections.abc import Sequence

_MOST_NAMED = 12


def some(names: Sequence[str]) -> str:
    """A list that stays short in a class of any size."""
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")
