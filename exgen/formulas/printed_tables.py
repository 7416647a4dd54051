"""Printed tables, as operators. Authors do not write these: `table_readings.py` does.

The normal table has z to 2 places and the area below it to 4. It is read in a straight line between
its entries, forwards or backwards, so the nearest entry is a matter of rounding.
"""

from __future__ import annotations

import math
import operator
from bisect import bisect_right
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from exgen.formulas.intervals import Interval
from exgen.formulas.operator_record import POWER, Bound, Operator, Piece, bracketed

if TYPE_CHECKING:
    from exgen.formulas.batch import Floats

Entries = tuple[Sequence[Fraction], Sequence[Fraction]]  # what is looked up, and what is found

_LAST = 390  # hundredths; from here on the area prints as 1
# The degrees of freedom that even the shortest tables of t, χ² and F have.
_ROWS = (*range(1, 31), 40, 60, 120)
_COLUMNS = (*range(1, 11), 12, 15, 20, 24, 30, 40, 60, 120)
_INFINITY = 10**6  # stands for the last row


@cache
def _areas() -> Entries:
    zs = [Fraction(n, 100) for n in range(-_LAST, _LAST + 1)]
    return zs, [Fraction(f"{math.erfc(-z / math.sqrt(2)) / 2:.4f}") for z in zs]


@cache
def _backwards(share: float = 0.5) -> Entries:
    """Far out, one area stands for a run of z. A reader takes one, this far along the run."""
    entries = groupby(zip(*_areas(), strict=True), operator.itemgetter(1))
    runs = {area: [z for z, _ in run] for area, run in entries}
    return list(runs), [run[0] + Fraction(share) * (run[-1] - run[0]) for run in runs.values()]


def _exactly(x: Fraction, entries: Entries) -> Fraction:
    xs, ys = entries
    x = min(max(x, xs[0]), xs[-1])
    at = min(bisect_right(xs, x), len(xs) - 1)
    return ys[at] + (x - xs[at]) * (ys[at] - ys[at - 1]) / (xs[at] - xs[at - 1])


@cache
def _in_floats(table: Callable[..., Entries], *share: float) -> Floats:
    return np.array(table(*share), dtype=np.float64)


def _read(x: Floats, table: Callable[..., Entries], *share: float) -> Floats:
    xs, ys = _in_floats(table, *share)
    return np.asarray(np.interp(x, xs, ys))


def _record(table: Callable[[], Entries], name: str, **own: Any) -> Operator:
    return Operator(
        jumps="never",
        exact=lambda x: _exactly(x, table()),
        batch=lambda x: _read(x, table),
        calculated=True,
        notation=lambda w, x: Piece(name + r"_{\text{table} }" + bracketed(w.enclosed(x)), POWER),
        qti=None,
        script=lambda: 'tableOf("{}", "{}")'.format(*(" ".join(map(str, c)) for c in table())),
        **own,
    )


def _listed(dfs: Sequence[int]) -> Operator:
    """The degrees of freedom at or below in such a table. A longer one has some that are nearer."""
    listed = np.array([*dfs, _INFINITY], dtype=np.float64)

    def below(df: Floats) -> Floats:
        at = np.searchsorted(listed[:-1], df, side="right") - 1
        return np.where(np.isnan(df), df, listed[at.clip(0)])

    def interval(df: Interval) -> Interval:
        above = listed[np.searchsorted(listed[:-1], df.high)]
        nearest = np.minimum(above, 2 * df.high - below(df.high))
        # Some tables go from 100 to 200 or 1000.
        least = np.minimum(below(df.low), 100)
        return Interval(least, np.where(df.high > dfs[-1], above, nearest))

    return Operator(
        takes=("df",),
        domain=(Bound(0, operator.ge, 1, "fewer degrees of freedom than a table has"),),
        jumps="at whole numbers",
        exact=lambda df: Fraction(dfs[bisect_right(dfs, df) - 1]),
        batch=below,
        interval=interval,
        calculated=False,
        places=lambda *_: 0,
        notation=lambda w, df: Piece(r"\operatorname{row}" + bracketed(w.enclosed(df)), POWER),
        qti=None,
        script=f"(df) => {list(dfs)}.map(exact).findLast((row) => row.le(df))",
    )


TABLES = {
    "table_row": _listed(_ROWS),
    "table_column": _listed(_COLUMNS),
    "table_area": _record(
        _areas,
        r"\Phi",
        takes=("number",),
        domain=(),
        places=lambda batch, z: 2 + np.maximum(batch.most_places(z), 2),
        interval=lambda z: Interval(_read(z.low, _areas), _read(z.high, _areas)),
    ),
    "table_z": _record(
        _backwards,
        r"\Phi^{-1}",
        takes=("probability",),
        domain=(
            Bound(0, operator.gt, 0, "a probability of 0 or less"),
            Bound(0, operator.lt, 1, "a probability of 1 or more"),
        ),
        places=lambda *_: math.inf,
        interval=lambda p: Interval(_read(p.low, _backwards, 0), _read(p.high, _backwards, 1)),
    ),
}
