"""Made-up observations whose sample correlations are exactly those of a variant."""

import math
from fractions import Fraction

import numpy as np

from exgen.errors import ExgenError
from exgen.formulas.batch import Floats
from exgen.formulas.exact import evaluate
from exgen.formulas.tree import Formula
from exgen.generator import streams
from exgen.model.definition import Definition
from exgen.model.variant import Variant

MOST_ROWS = 10_000
_PLACES = 12


def row_count(definition: Definition, variant: Variant) -> int:
    assert definition.data is not None
    rows = int(_value(definition.data.rows, definition, variant))
    fewest = max(len(earlier) for earlier in definition.variables.values()) + 2
    if not fewest <= rows <= MOST_ROWS:
        raise ExgenError(
            f"a data file for {definition.name} has from {fewest} to {MOST_ROWS:,} rows, "
            f"not {rows:,}. Change the givens, or leave out data = true."
        )
    return rows


def data_csv(definition: Definition, variant: Variant) -> bytes:
    """Only correctly rounded operations are used, so the bytes are the same on every machine."""
    assert definition.data is not None
    rows = row_count(definition, variant)
    loadings: dict[str, list[float]] = {}
    for name, earlier in definition.variables.items():
        own: list[float] = []  # a row of the Cholesky factor
        for other, correlation in earlier.items():
            *shared, pivot = loadings[other]
            explained = math.fsum(a * b for a, b in zip(own, shared, strict=True))
            own.append((float(_value(correlation, definition, variant)) - explained) / pivot)
        loadings[name] = [*own, math.sqrt(1 - math.fsum(a * a for a in own))]
    basis = _basis(variant.code, rows, max(map(len, loadings.values())))
    scale = math.sqrt(rows - definition.data.ddof)
    columns = [
        sum((a * noise for a, noise in zip(own, basis, strict=False)), np.zeros(rows)) * scale
        for own in loadings.values()
    ]
    line = ",".join([f"%.{_PLACES}f"] * len(columns)) + "\n"
    body = line * rows % tuple(np.column_stack(columns).ravel().tolist())
    return f"{','.join(loadings)}\n{body}".encode()


def _value(formula: Formula, definition: Definition, variant: Variant) -> Fraction:
    return evaluate(formula, definition.steps, variant.known(definition.function_steps))


def _basis(code: str, rows: int, size: int) -> list[Floats]:
    """Centred, orthonormal columns of nearly normal noise: each value sums twelve uniform ones."""
    key = np.array([streams.key("data", code)], dtype=np.uint64)
    words = streams.mix(key, np.arange(size * rows * 12, dtype=np.uint64)) >> np.uint64(40)
    basis = [np.full(rows, 1 / math.sqrt(rows))]
    for column in words.reshape(size, rows, 12).sum(axis=2).astype(np.float64):
        for earlier in basis:
            column = column - math.fsum((column * earlier).tolist()) * earlier
        basis.append(column / math.sqrt(math.fsum((column * column).tolist())))
    return basis[1:]
