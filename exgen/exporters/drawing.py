"""From an exercise's plots and a variant's coordinates to figures of the neutral document."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise

from exgen.exporters.document import Figure, Label, Point, Shape, Text
from exgen.plot import COLOURS, Axis, Mark, Plot

_LEFT, _BOTTOM, _RIGHT, _TOP = 34.0, 28.0, 254.0, 158.0
_HEIGHT, _MARGIN, _LEGEND = 178.0, 12.0, 112.0
_INK, _FAINT = COLOURS["black"], "555555"
_EDGES = ((0, _LEFT, 1), (0, _RIGHT, -1), (1, _BOTTOM, 1), (1, _TOP, -1))


def figures(
    plots: Sequence[Plot], drawn: str, code: str, told: Callable[[str], Text]
) -> Iterator[Figure]:
    """`drawn` holds the values of each plot's formulas. A mark that is undefined is left out."""
    numbers = map(float, drawn.split())
    for position, plot in enumerate(plots, start=1):
        shown, *limits = islice(numbers, 5)
        marks = [(m, next(numbers), list(islice(numbers, 2 * len(m.points)))) for m in plot.marks]
        if shown == 1 and limits[0] < limits[1] and limits[2] < limits[3]:
            canvas = _Canvas(plot, limits, told)
            for mark, wanted, coordinates in marks:
                if wanted == 1 and math.isfinite(sum(coordinates)):
                    canvas.draw(mark, list(zip(coordinates[::2], coordinates[1::2], strict=True)))
            yield canvas.finish(f"figure-{code}-{position}")


class _Canvas:
    def __init__(self, plot: Plot, limits: Sequence[float], told: Callable[[str], Text]) -> None:
        self._plot = plot
        self._told = told
        self._x, self._y = limits[:2], limits[2:]
        self._shapes: list[Shape] = []
        self._labels: list[Label] = []
        self._legend: dict[str, Mark] = {}

    def draw(self, mark: Mark, values: list[Point]) -> None:
        points = [self._at(*value) for value in values]
        colour, (x, y) = COLOURS[mark.colour], points[0]
        match mark.kind:
            case "line" | "dashes":
                for segment in pairwise(points):
                    if cut := tuple(dict.fromkeys(_clipped(segment))):
                        self._shapes.append(_shape(mark, cut))
            case "area" if cut := _clipped(points):
                self._shapes.append(_shape(mark, cut))
            case "dot" | "ring" if _clipped(points):
                self._shapes.append(_shape(mark, (points[0],)))
            case "bar":
                (left, foot), (right, _) = (self._at(values[0][0] + d, 0) for d in (-0.4, 0.4))
                corners = _clipped([(left, foot), (left, y), (right, y), (right, foot)])
                self._shapes.append(Shape("area", corners, colour))
                self._labels.append(Label(self._told(mark.label), (x, y + 4), "middle", _INK))
            case "text" if _clipped(points):
                baseline = y - (12 if y == _BOTTOM and not self._plot.x.title else 3)
                self._labels.append(Label(self._told(mark.label), (x, baseline), "middle", colour))
            case _:
                return
        if mark.label and mark.kind not in ("bar", "text"):
            self._legend.setdefault(mark.label, mark)

    def finish(self, name: str) -> Figure:
        self._axes(self._plot.x, self._plot.y)
        for row, (label, mark) in enumerate(self._legend.items()):
            x, y = _RIGHT + _MARGIN, _TOP - 6 - 15 * row
            sample: tuple[Point, ...] = ((x, y), (x + 14, y))
            if mark.kind == "area":
                sample = ((x, y - 4), (x, y + 4), (x + 14, y + 4), (x + 14, y - 4))
            elif mark.kind in ("dot", "ring"):
                sample = ((x + 7, y),)
            self._shapes.append(_shape(mark, sample))
            self._labels.append(Label(self._told(label), (x + 19, y - 3), "start", _INK))
        width = _RIGHT + _MARGIN + _LEGEND * bool(self._legend)
        description = self._told(self._plot.description)
        return Figure(name, description, width, _HEIGHT, tuple(self._shapes), tuple(self._labels))

    def _at(self, x: float, y: float) -> Point:
        across, up = ((v - low) / (high - low) for v, (low, high) in ((x, self._x), (y, self._y)))
        return _LEFT + across * (_RIGHT - _LEFT), _BOTTOM + up * (_TOP - _BOTTOM)

    def _axes(self, x_axis: Axis, y_axis: Axis) -> None:
        strokes = [((_LEFT, _TOP), (_LEFT, _BOTTOM)), ((_LEFT, _BOTTOM), (_RIGHT, _BOTTOM))]
        if x_axis.title:
            self._labels.append(
                Label(self._told(x_axis.title), ((_LEFT + _RIGHT) / 2, 4), "middle", _INK)
            )
            for value, text in _ticks(*self._x):
                x, _ = self._at(value, 0)
                strokes.append(((x, _BOTTOM), (x, _BOTTOM - 3)))
                self._labels.append(Label(text, (x, _BOTTOM - 12), "middle", _FAINT))
        if y_axis.title:
            self._labels.append(
                Label(self._told(y_axis.title), (_LEFT - 8, _TOP + 9), "start", _INK)
            )
            for value, text in _ticks(*self._y):
                _, y = self._at(0, value)
                strokes.append(((_LEFT, y), (_LEFT - 3, y)))
                self._labels.append(Label(text, (_LEFT - 5, y - 3), "end", _FAINT))
        self._shapes += [Shape("line", stroke, _FAINT, 0.5) for stroke in strokes]


def _shape(mark: Mark, points: tuple[Point, ...]) -> Shape:
    assert mark.kind != "bar" and mark.kind != "text"
    colour = COLOURS[mark.colour]
    if mark.kind == "area":
        colour = bytes(255 - (255 - channel) // 4 for channel in bytes.fromhex(colour)).hex()
    return Shape(mark.kind, points, colour, 1.4 if mark.kind == "line" else 0.9)


@lru_cache(maxsize=1024)
def _ticks(low: float, high: float) -> list[tuple[float, Text]]:
    """At most seven round values."""
    power = math.floor(math.log10((high - low) / 6))
    step = next(s for f in (1, 2, 5, 10) if (s := f * 10.0**power) * 6.001 >= high - low)
    places = max(0, -math.floor(math.log10(step) + 1e-9))
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [(k * step, Text("{{tick}}", {"tick": f"{k * step:.{places}f}"})) for k in multiples]


def _clipped(corners: Sequence[Point]) -> tuple[Point, ...]:
    """The part of a polygon that lies within the axes, by Sutherland and Hodgman's method."""
    for axis, edge, side in _EDGES:
        depths = [(corner[axis] - edge) * side + 1e-6 for corner in corners]
        if not depths or min(depths) >= 0:
            continue
        kept = []
        for at, (corner, depth) in enumerate(zip(corners, depths, strict=True)):
            (x, y), before = corners[at - 1], depths[at - 1]
            if (depth < 0) != (before < 0):
                share = before / (before - depth)
                crossing = (x + share * (corner[0] - x), y + share * (corner[1] - y))
                kept.append((round(crossing[0], 3), round(crossing[1], 3)))
            if depth >= 0:
                kept.append(corner)
        corners = kept
    return tuple(corners)
