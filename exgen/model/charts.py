"""The numbers behind a chart: a box's, a histogram's, and the ends of the axes."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, assert_never

import numpy as np

from exgen.formulas.batch import Flags, Floats
from exgen.formulas.intervals import Interval
from exgen.formulas.tree import Formula
from exgen.model.plot import Axis, Plot, Series, SeriesKind

SIZE = {"x": 220.0, "y": 170.0}  # of a chart's axes, in points
FINEST = 2.0  # points: nobody is asked to read more closely, on paper or on a phone
_MOST_BARS = 100
_PADDING = 0.05


def round_step(most: float) -> float:
    """The largest of 1, 2 and 5 times a power of ten that is no more than `most`."""
    power = math.floor(math.log10(most) + 1e-9)
    return float(next(s for f in (5, 2, 1) if (s := float(f"{f}e{power}")) <= most * (1 + 1e-8)))


def box(values: Floats) -> list[float]:
    """Whisker, quartiles (R's type 7) and whisker, then the points beyond 1.5 IQR."""
    low, middle, high = np.quantile(values, [0.25, 0.5, 0.75]).tolist()
    reach = 1.5 * (high - low) * (1 + 1e-9)
    near = (values >= low - reach) & (values <= high + reach)
    ends = min(values[near].min(), low), max(values[near].max(), high)
    return [ends[0], low, middle, high, ends[1], *np.sort(values[~near]).tolist()]


def bins(kind: SeriesKind, values: Floats, edge: float, width: float) -> tuple[Floats, Floats]:
    """A histogram's edges and heights. A bar holds its left edge. A width of 0 is chosen here."""
    if kind == "counts":
        return edge + width * np.arange(len(values) + 1.0), values
    values = values[np.isfinite(values)]
    if not (len(values) and math.isfinite(edge + width)):
        return np.array([math.nan] * 2), np.array([math.nan])
    span = float(np.ptp(values)) or 1
    if width <= 0:
        width = round_step(1.5 * span / (math.log2(len(values)) + 1))
    width *= math.ceil(span / width / _MOST_BARS)
    places = np.floor((values - edge) / width + 1e-9)
    counts = np.bincount((places - places.min()).astype(int)).astype(float)
    edges = edge + width * (places.min() + np.arange(len(counts) + 1))
    return edges, counts / (len(values) * width) if kind == "density" else counts


class Extent(NamedTuple):
    """An axis's ends in each of some variants."""

    ends: Interval
    cuts: Flags  # some data lie beyond them


def extents(
    plot: Plot, value: Callable[[Formula], Floats], data: Callable[[Series], Sequence[Floats]]
) -> tuple[Extent, Extent]:
    """`data` gives each column of a series with a row for each variant."""
    whole: tuple[list[Floats], list[Floats]] = [], []
    clipped: tuple[list[Floats], list[Floats]] = [], []
    for series in plot.series:
        shown = (value(series.when) == 1)[:, None]
        for axis, values in _spans(series.kind, data(series)):
            (clipped if series.kind == "curve" else whole)[axis].append(
                np.where(shown, values, np.nan)
            )
    for mark in plot.marks:
        for axis in (0, 1):
            values = np.column_stack([value(point[axis]) for point in mark.points])
            if mark.kind == "bar":
                values = values * [0, 1] if axis else values + np.array([-0.4, 0.4])
            kept = whole if mark.kind in ("dot", "ring", "bar") else clipped
            kept[axis].append(np.where((value(mark.when) == 1)[:, None], values, np.nan))
    x, y = (_extent(a, value, whole[at], clipped[at]) for at, a in enumerate((plot.x, plot.y)))
    return x, y


def _spans(kind: SeriesKind, columns: Sequence[Floats]) -> Iterator[tuple[int, Floats]]:
    match kind:
        case "scatter" | "curve":
            yield from enumerate(columns)
        case "box" | "summary":
            yield 1, columns[0]
        case "bars":
            yield from ((1, columns[0]), (1, columns[0] * 0))
        case "histogram" | "density" | "counts":
            found = [bins(kind, values, *grid) for values, grid in zip(*columns, strict=True)]
            yield 0, np.array([(edges[0], edges[-1]) for edges, _ in found]).reshape(-1, 2)
            yield 1, np.array([(0, heights.max()) for _, heights in found]).reshape(-1, 2)
        case _:
            assert_never(kind)


def _extent(
    axis: Axis, value: Callable[[Formula], Floats], whole: list[Floats], clipped: list[Floats]
) -> Extent:
    low, high = value(axis.low), value(axis.high)
    values = np.hstack([np.full((len(low), 1), np.nan), *whole, *clipped * axis.fitted])
    least, most = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
    if not axis.fitted:
        noise = 1e-9 * (high - low)
        return Extent(Interval(low, high), (least < low - noise) | (most > high + noise))
    padding = np.where(most > least, _PADDING * (most - least), 1)
    low = np.where(np.isnan(least), low, least - padding * (least != 0))
    high = np.where(np.isnan(most), high, most + padding)
    return Extent(Interval(low, high), np.zeros(len(low), dtype=bool))
