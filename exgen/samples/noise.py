"""Random decimals of six places, which no library's last bits can change."""

import math
from collections.abc import Callable
from functools import cache
from statistics import NormalDist

import numpy as np

from exgen.formulas.batch import Column, Floats, Integers
from exgen.hashing import Words, key, mix

PLACES = 6
_BITS = 16

QUANTILES: dict[str, Callable[[float], float]] = {
    "normal": NormalDist().inv_cdf,
    "exponential": lambda p: -math.log1p(-p),
}


def noise(name: str, seeds: Words, rows: Words) -> Column:
    """A value for each seed and row. The name, such as `normal.2`, gives the law and the stream."""
    words = mix(mix(np.array([key("sample", name)], dtype=np.uint64), seeds), rows)
    law = name.partition(".")[0]
    if law == "uniform":  # strictly between 0 and 1, and centred on a half
        return Column((words % np.uint64(10**PLACES - 1)).astype(np.int64) + 1, PLACES)
    return Column(_table(law)[(words >> np.uint64(64 - _BITS)).astype(np.intp)], PLACES)


def unrounded(law: str) -> Floats:
    """Equally likely values, in units of the last place. A test shows that none is near a tie."""
    chances = (np.arange(2**_BITS) + 0.5) / 2**_BITS
    return np.array([QUANTILES[law](chance) * 10**PLACES for chance in chances.tolist()])


@cache
def _table(law: str) -> Integers:
    return np.rint(unrounded(law)).astype(np.int64)
