"""Random numbers that depend on their labels alone, whatever the versions of Python and numpy."""

from collections.abc import Iterable
from typing import TypeVar

from exgen.hashing import Words as Words
from exgen.hashing import key as key
from exgen.hashing import mix as mix

T = TypeVar("T")

# No vowels, look-alikes or E: a code spells no word, and no spreadsheet reads it as a number.
_LETTERS, _DIGITS = "BCDFGHJKMNPQRTVWXZ", "346789"
_CODE = (_LETTERS, _DIGITS, _LETTERS, _LETTERS, _DIGITS, _LETTERS, _LETTERS)
CODE_PATTERN = "".join(f"[{alphabet}]" for alphabet in _CODE)


def shuffled(names: Iterable[str], *labels: str) -> list[str]:
    return sorted(names, key=lambda name: key(*labels, name))


def pick(weights: dict[T, int], *labels: str) -> T:
    ticket = key(*labels) % sum(weights.values())
    for choice, weight in weights.items():
        ticket -= weight
        if ticket < 0:
            return choice
    raise AssertionError("the ticket is below the sum of the weights")


def new_code(used: set[str], *labels: str) -> str:
    """A code that is not in `used`, to which it is added."""
    bits, code = key(*labels), ""
    for alphabet in _CODE:
        bits, position = divmod(bits, len(alphabet))
        code += alphabet[position]
    if code in used:
        return new_code(used, *labels, code)
    used.add(code)
    return code
