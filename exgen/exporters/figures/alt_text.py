"""What a question's figure shows, for a student who cannot see it.

It says where the ink is, about as closely as an eye could, and never what that means: a box has a
line across it, not a median.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import assert_never

import numpy as np

from exgen.exporters.figures.frame import Frame, places_in
from exgen.exporters.figures.series import Chart
from exgen.formulas.batch import Floats
from exgen.model.charts import round_step
from exgen.model.plot import Plot, PlotMark

_MOST_LISTED, _STRIPS, _MOST_BEYOND = 40, 8, 10
_MARKS = {
    "line": "A line{} through",
    "dashes": "A dashed line{} through",
    "area": "An area{} with corners",
    "dot": "A dot{} at",
    "ring": "A ring{} at",
    "bar": "A bar{} up to",
    "text": "The words{} at",
}


class Words:
    def __init__(
        self, plot: Plot, frame: Frame, within: Mapping[str, float], plain: Callable[[str], str]
    ) -> None:
        self._plot, self._frame, self._plain = plot, frame, plain
        spans = {"x": frame.right - frame.left, "y": frame.top - frame.bottom}
        self._units = {a: round_step(min(within.get(a, s), s / 100)) for a, s in spans.items()}

    def sentences(
        self, charts: Sequence[Chart], marks: Iterable[tuple[PlotMark, list[float]]]
    ) -> Iterator[str]:
        plot, frame = self._plot, self._frame
        for side, axis, title, low, high in (
            ("Horizontal", "x", plot.x.title, frame.left, frame.right),
            ("Vertical", "y", plot.y.title, frame.bottom, frame.top),
        ):
            numeric = axis == "y" or not plot.categories
            span = f", from {self._near(axis, low)} to {self._near(axis, high)}" * numeric
            if title:
                yield f"{side} axis: {self._plain(title)}{span}."
        yield from (self._chart(chart) for chart in charts if len(chart.y))
        for mark, coordinates in marks:
            if mark.kind in _MARKS:
                points = self._points(coordinates[::2], coordinates[1::2])
                yield f"{_MARKS[mark.kind].format(self._called(mark.label))} {points}."

    def _near(self, axis: str, value: float) -> str:
        unit = self._units[axis]
        if not np.isfinite(value):
            return "none"
        text = f"{round(value / unit) * unit + 0.0:.{places_in(unit)}f}".replace("-", "−")
        return text.rstrip("0").rstrip(".") if "." in text else text

    def _heights(self, values: Iterable[float]) -> list[str]:
        return [self._near("y", value) for value in values]

    def _called(self, label: str) -> str:
        return label and f" “{self._plain(label)}”"

    def _points(self, x: Iterable[float], y: Iterable[float]) -> str:
        pairs = zip(x, self._heights(y), strict=True)
        return ", ".join(f"({self._near('x', across)}, {up})" for across, up in pairs)

    def _chart(self, chart: Chart) -> str:
        series, _, x, y = chart
        called = self._called(series.label)
        match series.kind:
            case "scatter" if len(x) > _MOST_LISTED:
                return f"{len(x)} points{called}, left to right. {' '.join(self._strips(x, y))}"
            case "scatter":
                order = np.lexsort((y, x))
                return f"Points{called} at {self._points(x[order], y[order])}."
            case "curve":
                kept = _turns(x, y)
                return f"A line{called} through {self._points(x[kept], y[kept])}."
            case "box" | "summary":
                return self._box(series.categories[0], y)
            case "histogram" | "density" | "counts":
                whole = series.kind == "histogram"
                heights = [f"{count:.0f}" for count in y] if whole else self._heights(y)
                edges = (f"{a:.8g} to {b:.8g}".replace("-", "−") for a, b in pairwise(x.round(12)))
                bars = map("{}: {}".format, edges, heights)
                return f"Adjoining bars, with their heights: {'; '.join(bars)}."
            case "bars":
                bars = map("{}: {}".format, map(self._plain, series.categories), self._heights(y))
                return f"Bars{called}, with their heights: {'; '.join(bars)}."
            case _:
                assert_never(series.kind)

    def _box(self, category: str, numbers: Floats) -> str:
        least, low, middle, high, most = self._heights(numbers[:5])
        beyond = self._heights(np.sort(numbers[5:][np.isfinite(numbers[5:])]))
        rings = f" Rings at {', '.join(beyond)}." if beyond else ""
        if len(beyond) > _MOST_BEYOND:
            below = int((numbers[5:] < numbers[0]).sum())
            rings = f" {below} rings below and {len(beyond) - below} above"
            rings += f", from {beyond[0]} to {beyond[-1]}."
        return (
            f"A box{self._called(category)} from {low} to {high}, with a line across at {middle} "
            f"and whiskers to {least} and {most}.{rings}"
        )

    def _strips(self, x: Floats, y: Floats) -> Iterator[str]:
        edges = np.linspace(x.min(), x.max(), _STRIPS + 1)
        strips = np.searchsorted(edges[1:-1], x)
        for strip, (left, right) in enumerate(pairwise(edges)):
            own = np.sort(y[strips == strip])
            where = f"From {self._near('x', left)} to {self._near('x', right)}"
            if len(own) > 5:
                least, low, middle, high, most = self._heights(np.quantile(own, np.arange(5) / 4))
                yield (
                    f"{where}: {len(own)} around height {middle}, half within {low} to {high}, "
                    f"all within {least} to {most}."
                )
            elif len(own):
                yield f"{where}: at height {', '.join(self._heights(own))}."


def _turns(x: Floats, y: Floats) -> list[int]:
    """The points that best keep a line's shape, by adding the one furthest from it each time."""
    if len(x) <= _MOST_LISTED:
        return list(range(len(x)))
    kept, every = [0, len(x) - 1], np.arange(len(x))
    while len(kept) < _MOST_LISTED:
        off = sum(np.abs(v - np.interp(every, kept, v[kept])) / (np.ptp(v) or 1) for v in (x, y))
        if np.max(off) < 0.002:
            break
        kept = sorted([*kept, int(np.argmax(off))])
    return kept
