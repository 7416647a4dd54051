"""Least squares in whole numbers, and logistic regression in floats.

Each gives its residual sum of squares or deviance, then the coefficients, then their standard
errors. A fit that has no unique, finite estimate raises `ArithmeticError`.
"""

import math
from collections.abc import Sequence

import numpy as np

from exgen.formulas.batch import Column
from exgen.samples.summaries import cross_products, single

_COLLINEAR = 10**7  # R drops a term if what the others leave of it is so many times shorter
_ROUNDS = 25  # as many as R allows
_CERTAIN = 30  # log-odds beyond which R warns of fitted probabilities of 0 or 1


def _inverse(products: Sequence[Sequence[int]]) -> tuple[list[list[int]], int]:
    """The adjugate and the determinant, by Bareiss's elimination."""
    size, last = len(products), 1
    rows = [[*row[:size], *(int(i == j) for j in range(size))] for i, row in enumerate(products)]
    for at in range(size):
        own, pivot = rows[at], rows[at][at]
        if pivot * _COLLINEAR**2 <= last * products[at][at]:
            raise ArithmeticError
        for i, row in enumerate(rows):
            if i != at:
                rows[i] = [(pivot * a - row[at] * b) // last for a, b in zip(row, own, strict=True)]
        last = pivot
    return [row[size:] for row in rows], last


def least_squares(y: Column, *terms: Column) -> list[float]:
    *products, (*with_y, squares) = cross_products([*terms, y])
    adjugate, determinant = _inverse(products)
    # These are the coefficients and the RSS in units, times the determinant.
    solved = [sum(a * b for a, b in zip(row, with_y, strict=True)) for row in adjugate]
    left = squares * determinant - sum(a * b for a, b in zip(solved, with_y, strict=True))
    below, df = determinant * 10**y.places, len(y.units) - len(terms)
    scales = [10**term.places for term in terms]
    return [
        left / (below * 10**y.places),
        *(each * scale / below for each, scale in zip(solved, scales, strict=True)),
        *(math.sqrt(left * adjugate[j][j] * s**2 / (df * below**2)) for j, s in enumerate(scales)),
    ]


def leverage(*columns: Column) -> list[float]:
    """The first half of the columns are the terms, and the others their values at a point."""
    terms, point = columns[: len(columns) // 2], columns[len(columns) // 2 :]
    adjugate, determinant = _inverse(cross_products(terms))
    at = list(enumerate(single(x) * 10**t.places for x, t in zip(point, terms, strict=True)))
    return [float(sum(a * adjugate[i][j] * b for i, a in at for j, b in at) / determinant)]


def logistic(response: Column, *terms: Column) -> list[float]:
    """After the standard errors come those of R, which stops sooner and uses stale weights."""
    y = response.floats()
    if len(y) <= len(terms) or (y * (1 - y)).any():
        raise ArithmeticError
    _inverse(cross_products(terms))
    basis, triangle = np.linalg.qr(np.column_stack([term.floats() for term in terms]))
    back, side = np.linalg.inv(triangle), 2 * y - 1
    odds, deviance = side * math.log(3), 2 * len(y) * math.log(4 / 3)  # R's start
    in_r: list[float] = []
    for _ in range(_ROUNDS):
        chance = 1 / (1 + np.exp(-odds))
        weights = chance * (1 - chance)
        try:
            spread = np.linalg.inv(basis.T * weights @ basis)
        except np.linalg.LinAlgError:
            break
        solved = spread @ (basis.T @ (weights * odds + y - chance))
        moved, odds = odds, basis @ solved
        if not np.abs(odds).max() < _CERTAIN:
            break
        before, deviance = deviance, 2 * float(np.log1p(np.exp(-side * odds)).sum())
        if in_r or abs(deviance - before) < 1e-8 * (deviance + 0.1):
            errors = np.sqrt((back @ spread * back).sum(axis=1)).tolist()
            in_r = in_r or errors
            if np.abs(odds - moved).max() < 1e-11:
                # Ten digits, so that the last bits of a library's result never reach a manifest.
                pairs = zip((back @ solved).tolist(), errors, strict=True)
                coefficients = [b if abs(b) > 1e-10 * error else 0 for b, error in pairs]
                return [float(f"{x:.10g}") for x in (deviance, *coefficients, *errors, *in_r)]
    raise ArithmeticError
