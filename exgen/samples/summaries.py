"""Summaries of columns, worked in whole numbers and rounded once, so that a tie stays a tie."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from exgen.formulas.batch import Column

_HALF = 22  # bits: 10,000 products of halves of 13-digit numbers add up within 64


def cross_products(columns: Sequence[Column]) -> list[list[int]]:
    """Of the columns' units."""
    units = np.array([column.units for column in columns])
    if np.abs(units).max(initial=0) < 1 << _HALF:
        products: list[list[int]] = (units @ units.T).tolist()
    else:
        halves = list(enumerate((units & (1 << _HALF) - 1, units >> _HALF)))
        pairs = ((a @ b.T).astype(object) << _HALF * (i + j) for i, a in halves for j, b in halves)
        products = np.sum(list(pairs), axis=0).tolist()
    return products


def total(x: Column) -> list[float]:
    return [int(x.units.sum()) / 10**x.places]


def centred_products(x: Column, y: Column) -> list[float]:
    """The sum of the products of deviations from the means."""
    n, products = len(x.units), cross_products([x, y])[0][1]
    centred = n * products - int(x.units.sum()) * int(y.units.sum())
    return [centred / (n * 10 ** (x.places + y.places))]


def single(x: Column) -> Fraction:
    """The value of a term that is the same in every row."""
    if not len(x.units):
        raise ArithmeticError
    return Fraction(int(x.units[0]), 10**x.places)


def in_row(x: Column, row: Column) -> list[float]:
    number = single(row)
    if number.denominator != 1 or not 1 <= number <= len(x.units):
        raise ArithmeticError
    return [int(x.units[int(number) - 1]) / 10**x.places]


class Rule(NamedTuple):
    """A convention for quantiles."""

    rank: Callable[[int, Fraction], Fraction]  # from 1; between ranks, values are interpolated
    words: str


def _of_halves(size: Callable[[int], int]) -> Callable[[int, Fraction], Fraction]:
    def rank(n: int, p: Fraction) -> Fraction:
        depth = Fraction(size(n) + 1, 2)
        return depth if 4 * p == 1 else n + 1 - depth if 4 * p == 3 else 1 + (n - 1) * p

    return rank


_BETWEEN = "of the $n$ sorted values, interpolating between neighbours"
_HALVES = "The quartiles are the medians of the lower and upper halves of the sorted values."
RULES: dict[int | str, Rule] = {
    1: Rule(
        lambda n, p: Fraction(math.ceil(n * p)),
        "The $p$ quantile is at position $np$, rounded up, of the $n$ sorted values.",
    ),
    2: Rule(
        lambda n, p: Fraction(math.ceil(n * p) + math.floor(n * p) + 1, 2),
        "The $p$ quantile is at position $np$, rounded up, of the $n$ sorted values. "
        "If $np$ is whole, it is the mean of that value and the next.",
    ),
    6: Rule(lambda n, p: (n + 1) * p, f"The $p$ quantile is at position $(n + 1)p$ {_BETWEEN}."),
    7: Rule(
        lambda n, p: 1 + (n - 1) * p,
        f"The $p$ quantile is at position $1 + (n - 1)p$ {_BETWEEN}, as R and NumPy do by default.",
    ),
    "hinges": Rule(
        _of_halves(lambda n: (n + 1) // 2), f"{_HALVES} A middle value belongs to both halves."
    ),
    "halves": Rule(_of_halves(lambda n: n // 2), f"{_HALVES} A middle value belongs to neither."),
}


def quantile(rule: Rule, x: Column, chance: Column) -> list[float]:
    n, p = len(x.units), single(chance)
    if not 0 <= p <= 1:
        raise ArithmeticError
    whole, part = divmod(min(max(rule.rank(n, p), Fraction(1)), Fraction(n)), 1)
    low, high = np.sort(x.units)[[whole - 1, min(whole, n - 1)]].tolist()
    return [float((low + part * (high - low)) / 10**x.places)]
