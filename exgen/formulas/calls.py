"""An author's Python function, applied to columns of values or of intervals."""

from __future__ import annotations

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from exgen.formulas.intervals import Interval

if TYPE_CHECKING:
    from exgen.formulas.batch import Floats

Function = Callable[..., float]
Corner = tuple[float, ...]

_IN_FULL = 7  # with so many inexact arguments, trying every corner costs no more than a search
_CLIMBS = 3  # from so many of the best corners sampled


class OfColumns(ABC):
    """A function of exact arguments, which is quicker with whole columns of them."""

    @abstractmethod
    def values(self, arguments: Sequence[Floats]) -> Floats: ...

    @abstractmethod
    def range(self, arguments: Sequence[Floats]) -> Interval:
        """All that honest work can give."""


def call(function: Function, arguments: Sequence[Floats]) -> Floats:
    if isinstance(function, OfColumns):
        return function.values(arguments)
    (values,) = _by_row(lambda row: [function(*row)], arguments, 1)
    return values


def call_range(function: Function, arguments: Sequence[Interval]) -> Interval:
    """The least and the greatest value at the corners of the arguments' intervals."""
    if isinstance(function, OfColumns):
        return function.range([argument.low for argument in arguments])

    def extremes(row: list[float]) -> list[float]:
        ends = [tuple(dict.fromkeys(pair)) for pair in zip(row[::2], row[1::2], strict=True)]
        if sum(len(own) > 1 for own in ends) <= _IN_FULL:
            values = [function(*corner) for corner in itertools.product(*ends)]
        else:
            values = _searched(function, ends)
        return [math.nan] * 2 if math.isnan(sum(values)) else [min(values), max(values)]

    return Interval(*_by_row(extremes, [end for argument in arguments for end in argument], 2))


def _by_row(
    work: Callable[[list[float]], list[float]], columns: Sequence[Floats], width: int
) -> list[Floats]:
    """Do the work once for each distinct row that is defined. It fills `width` new columns."""
    distinct, positions = np.unique(np.column_stack(columns), axis=0, return_inverse=True)
    found = [work(r) if math.isfinite(sum(r)) else [math.nan] * width for r in distinct.tolist()]
    return list(np.array(found, dtype=np.float64).reshape(-1, width)[positions.ravel()].T)


def _searched(function: Function, ends: Sequence[tuple[float, ...]]) -> list[float]:
    """The values met on the way to the extreme corners, in calls linear in the arguments.

    Moving one argument at a time finds the extremes of a function that is monotone in each. To
    get past ties and turning points, the climbs start from the best of a sample in which every
    two arguments meet in all four ways: the rows of a Hadamard matrix, and their opposites.
    """
    values: dict[Corner, float] = {}

    def value(corner: Corner) -> float:
        if corner not in values:
            values[corner] = function(*corner)
        return values[corner]

    sample = [
        tuple(own[-(((row & at).bit_count() + side) % 2)] for at, own in enumerate(ends))
        for row in range(1 << len(ends).bit_length())
        for side in (0, 1)
    ]
    ranked = sorted(dict.fromkeys(sample), key=value)
    for best, starts in ((min, ranked[:_CLIMBS]), (max, ranked[-_CLIMBS:])):
        for corner in starts:
            for at in [*range(len(ends))] * 2:
                moves = ((*corner[:at], end, *corner[at + 1 :]) for end in ends[at])
                corner = best(corner, *moves, key=value)
    return list(values.values())
