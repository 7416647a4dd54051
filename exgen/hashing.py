"""Random bits that depend on their labels alone, whatever the versions of Python and numpy."""

import hashlib

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]


def key(*labels: str) -> int:
    """64 bits from which the labels, the secret seed among them, cannot be recovered."""
    return int.from_bytes(hashlib.blake2b("\0".join(labels).encode(), digest_size=8).digest())


def mix(keys: Words, counters: Words) -> Words:
    """The SplitMix64 output at each counter of each key's stream."""
    z = keys + (counters + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))
