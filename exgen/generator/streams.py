"""Random numbers that depend on their labels alone, whatever the versions of Python and numpy."""

import hashlib
from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]
T = TypeVar("T")

# No vowels, look-alikes or E: a code spells no word, and no spreadsheet reads it as a number.
_LETTERS, _DIGITS = "BCDFGHJKMNPQRTVWXZ", "346789"
_CODE = (_LETTERS, _DIGITS, _LETTERS, _LETTERS, _DIGITS, _LETTERS, _LETTERS)
CODE_PATTERN = "".join(f"[{alphabet}]" for alphabet in _CODE)


def key(*labels: str) -> int:
    """64 bits from which the labels, the secret seed among them, cannot be recovered."""
    return int.from_bytes(hashlib.blake2b("\0".join(labels).encode(), digest_size=8).digest())


def mix(keys: Words, counters: Words) -> Words:
    """The SplitMix64 output at each counter of each key's stream."""
    z = keys + (counters + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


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
