"""Charts as shapes. Series differ in more than colour, so that they survive a photocopier."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, assert_never

import numpy as np

from exgen.exporters.document import Point, Shape
from exgen.exporters.figures.frame import INK, Frame, tint
from exgen.formulas.batch import Floats
from exgen.model import charts
from exgen.model.plot import COLOURS, Series

_COLOURS = ("blue", "orange", "green", "purple", "black", "grey")
_DASHES = ((), (5, 3), (0.1, 3.4), (7, 3, 0.1, 3), (11, 3), (2, 3))
_WEIGHTS = (1.3, 1.3, 2, 1.6, 1, 1.3)
_FILLS = (tint("blue", 4), COLOURS["orange"], "ffffff", "444444")
_DOT = (((-0.08, 0), (0.08, 0)),)  # Typst drops a stroke of no length
_MARKERS: tuple[tuple[tuple[Point, ...], ...], ...] = (
    _DOT,
    (((-1, -0.7), (1, -0.7), (0, 1.1), (-1, -0.7)),),
    (((-1, 0), (1, 0)), ((0, -1), (0, 1))),
    (((-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8), (-0.8, -0.8)),),
    (((-0.8, -0.8), (0.8, 0.8)), ((-0.8, 0.8), (0.8, -0.8))),
    (((-1, 0), (0, 1.2), (1, 0), (0, -1.2), (-1, 0)),),
)
_SIZES = ((60, 2.0), (400, 1.4), (2000, 0.9))  # a marker's radius, for up to so many points
_SMALLEST = 0.6


class Chart(NamedTuple):
    """A series in one variant, with the numbers that are drawn.

    `x` holds a histogram's edges, or the places of categories, from 1.
    """

    series: Series
    style: int
    x: Floats
    y: Floats


def chart(series: Series, style: int, columns: Sequence[Floats], categories: list[str]) -> Chart:
    first, places = columns[0], np.array([categories.index(c) + 1.0 for c in series.categories])
    match series.kind:
        case "scatter" | "curve":
            defined = np.isfinite(first + columns[1])
            return Chart(series, style, first[defined], columns[1][defined])
        case "box":
            first = first[np.isfinite(first)]
            return Chart(series, style, places, np.array(charts.box(first) if len(first) else []))
        case "summary" | "bars":
            return Chart(series, style, places, first)
        case "histogram" | "density" | "counts":
            edges, heights = charts.bins(series.kind, first, *columns[1])
            return Chart(series, style, edges, heights if np.isfinite(edges).all() else heights[:0])
        case _:
            assert_never(series.kind)


def shapes(own: Chart, every: Sequence[Chart], frame: Frame) -> Iterator[Shape]:
    series, style, x, y = own
    match series.kind:
        case "scatter":
            crowd = sum(len(each.x) for each in every if each.series.kind == "scatter")
            radius = next((size for most, size in _SIZES if crowd <= most), _SMALLEST)
            yield from _markers(style, _visible(frame, x, y), radius)
        case "curve":
            runs = frame.runs(list(map(frame.at, x.tolist(), y.tolist())))
            yield from (_curve(style, run) for run in runs)
        case "box" | "summary":
            yield from _box(frame, x[0], y.tolist())
        case "histogram" | "density" | "counts":
            for left, right, height in zip(x, x[1:], y, strict=False):
                yield from _block(frame, left, right, 0, height, _FILLS[0])
        case "bars":
            styles = sorted({each.style for each in every if each.series.kind == "bars"})
            width = 0.7 / len(styles)
            for left, height in zip(x - 0.35 + width * styles.index(style), y, strict=True):
                yield from _block(frame, left, left + width, 0, height, _FILLS[style % len(_FILLS)])
        case _:
            assert_never(series.kind)


def sample(own: Chart, x: float, y: float, width: float) -> list[Shape]:
    """What stands for it in the legend."""
    if own.series.kind == "scatter":
        return list(_markers(own.style, ((x + width / 2, y),), _SIZES[0][1]))
    if own.series.kind == "curve":
        return [_curve(own.style, ((x, y), (x + width, y)))]
    left, right = x + width - 12, x + width
    corners = ((left, y - 4), (left, y + 4), (right, y + 4), (right, y - 4))
    return _outlined(corners, _FILLS[own.style % len(_FILLS)])


def _curve(style: int, points: tuple[Point, ...]) -> Shape:
    return Shape("curve", points, COLOURS[_COLOURS[style]], _WEIGHTS[style], dashes=_DASHES[style])


def _visible(frame: Frame, x: Floats, y: Floats) -> tuple[Point, ...]:
    """The points within the axes, sorted, without those that another would hide."""
    inside = (x >= frame.left) & (x <= frame.right) & (y >= frame.bottom) & (y <= frame.top)
    across, up = frame.at(x[inside], y[inside])  # type: ignore[arg-type]
    points = np.column_stack([across, up])
    _, kept = np.unique(np.rint(points * 2) @ [4096, 1], return_index=True)
    return tuple(map(tuple, points[kept].tolist()))


def _markers(style: int, points: tuple[Point, ...], radius: float) -> Iterator[Shape]:
    size = 1.2 * radius if style else 1
    strokes = tuple(tuple((size * x, size * y) for x, y in stroke) for stroke in _MARKERS[style])
    if points:
        weight = radius * (0.4 if style else 2)
        yield Shape("markers", points, COLOURS[_COLOURS[style]], weight, marker=strokes)


def _outlined(corners: tuple[Point, ...], fill: str) -> list[Shape]:
    return [Shape("area", corners, fill), Shape("curve", (*corners, corners[0]), INK, 0.7)]


def _block(
    frame: Frame, left: float, right: float, low: float, high: float, fill: str
) -> list[Shape]:
    if not np.isfinite(left + right + low + high):
        return []
    corners = frame.clipped(list(map(frame.at, (left, left, right, right), (low, high, high, low))))
    return _outlined(corners, fill) if corners else []


def _box(frame: Frame, x: float, numbers: list[float]) -> Iterator[Shape]:
    if not (numbers and np.isfinite(numbers[:5]).all()):
        return
    least, low, middle, high, most, *beyond = numbers
    half = min(0.3, 0.12 * (frame.right - frame.left))
    yield from _block(frame, x - half, x + half, low, high, tint("blue", 6))
    lines = [((x, least), (x, low), 0.7), ((x, high), (x, most), 0.7)]
    lines += [((x - half / 2, end), (x + half / 2, end), 0.7) for end in (least, most)]
    for start, end, weight in (*lines, ((x - half, middle), (x + half, middle), 1.6)):
        runs = frame.runs([frame.at(*start), frame.at(*end)])
        yield from (Shape("line", run, INK, weight) for run in runs)
    for point in _visible(frame, np.full(len(beyond), x), np.array(beyond)):
        yield Shape("ring", (point,), INK, 0.7)
