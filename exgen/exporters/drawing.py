"""From an exercise's plots and a variant's coordinates to figures of the neutral document."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from exgen.exporters.document import Drawing, FrozenText, Label, Layer, Point, Shape, Text
from exgen.formulas.exact import UndefinedError, evaluate
from exgen.formulas.tree import Formula
from exgen.generator import streams
from exgen.model.plot import COLOURS, Mark, Plot

_LEFT, _BOTTOM, _RIGHT, _TOP = 34.0, 29.0, 254.0, 159.0
_HEIGHT, _MARGIN, _LEGEND = 178.0, 14.0, 100.0
_FIRST_ROW, _SECOND_ROW = _BOTTOM - 12, 4.0  # the baselines under the horizontal axis
_INK, _FAINT = COLOURS["black"], "555555"
_EDGES = ((0, _LEFT, 1), (0, _RIGHT, -1), (1, _BOTTOM, 1), (1, _TOP, -1))


def figures(
    plots: Sequence[Plot], drawn: str, code: str, told: Callable[[str], Text]
) -> Iterator[Drawing]:
    """`drawn` holds the values of each plot's formulas. A mark that is undefined is left out."""
    recorded = map(float, drawn.split())
    for position, plot in enumerate(plots, start=1):
        count, constants, order = _layout(plot)
        known = [*islice(recorded, count), *constants]
        numbers = map(known.__getitem__, order)
        shown, *limits = islice(numbers, 5)
        if shown == 1 and limits[0] < limits[1] and limits[2] < limits[3]:
            remarks = [remark.text for remark in plot.remarks if next(numbers) == 1]
            canvas = _Canvas(_Frame(*limits), told)
            for mark in plot.marks:
                wanted, *coordinates = islice(numbers, 1 + 2 * len(mark.points))
                if wanted == 1 and math.isfinite(sum(coordinates)):
                    canvas.draw(mark, coordinates)
            description = told(" ".join([plot.description, *remarks]))
            # Students see the code, and must not be able to guess a figure's address from it.
            secret = streams.key(code, drawn, str(position))
            yield canvas.finish(plot, f"figure-{secret:016x}", description)


@lru_cache(maxsize=256)
def _layout(plot: Plot) -> tuple[int, list[float], list[int]]:
    """How many numbers a variant records, the constants after them, and the order of their use."""
    recorded = plot.formulas()
    constants = {f.as_data(): _constant(f) for f in plot.in_order() if not f.names()}
    known = [*(formula.as_data() for formula in recorded), *constants]
    order = [known.index(formula.as_data()) for formula in plot.in_order()]
    return len(recorded), list(constants.values()), order


def _constant(formula: Formula) -> float:
    try:
        return float(evaluate(formula, {}, {}))
    except UndefinedError:
        return math.nan


class _Frame(NamedTuple):
    """The values at the ends of the axes."""

    left: float
    right: float
    bottom: float
    top: float

    def at(self, x: float, y: float) -> Point:
        left, right, bottom, top = self
        return (
            _LEFT + (x - left) / (right - left) * (_RIGHT - _LEFT),
            _BOTTOM + (y - bottom) / (top - bottom) * (_TOP - _BOTTOM),
        )


class _Canvas:
    def __init__(self, frame: _Frame, told: Callable[[str], Text]) -> None:
        self._frame = frame
        self._told = told
        self._shapes: list[Shape] = []
        self._labels: list[Label] = []
        self._legend: dict[str, Mark] = {}
        self._heights: list[Label] = []

    def draw(self, mark: Mark, coordinates: list[float]) -> None:
        points = list(map(self._frame.at, coordinates[::2], coordinates[1::2]))
        x, y = points[0]
        match mark.kind:
            case "line" | "dashes" if runs := _runs(points):
                self._shapes += [_shape(mark, run) for run in runs]
            case "area" if cut := _clipped(points):
                self._shapes.append(_shape(mark, cut))
            case "dot" | "ring" if _clipped(points):
                self._shapes.append(_shape(mark, (points[0],)))
            case "bar":
                return self._bar(mark, *coordinates)
            case "heading":
                return self._write(mark.label, (x, _SECOND_ROW))
            case "text" if _clipped(points):
                return self._write(mark.label, (x, y - 3), COLOURS[mark.colour])
            case _:
                return None
        if mark.label:
            self._legend.setdefault(mark.label, mark)
        return None

    def finish(self, plot: Plot, name: str, description: Text) -> Drawing:
        self._labels += map(self._clear_of_lines, self._heights)
        layers = [Layer(self._shapes, self._labels)]
        if plot.x.title:
            layers.append(_scale(self._told(plot.x.title).frozen(), *self._frame[:2], False))
        if plot.y.title:
            layers.append(_scale(self._told(plot.y.title).frozen(), *self._frame[2:], True))
        labels = dict.fromkeys([mark.label for mark in plot.marks if mark.label in self._legend])
        for row, label in enumerate(labels):
            layers.append(_legend_row(row, self._legend[label], self._told(label).frozen()))
        width = _RIGHT + _MARGIN + _LEGEND * bool(self._legend)
        return Drawing(name, description, width, _HEIGHT, (*layers, _CORNER))

    def _bar(self, mark: Mark, position: float, height: float) -> None:
        (left, foot), (right, end) = (
            self._frame.at(position - 0.4, 0),
            self._frame.at(position + 0.4, height),
        )
        if corners := _clipped([(left, foot), (left, end), (right, end), (right, foot)]):
            self._shapes.append(Shape("area", corners, _tint(mark.colour, 2)))
            x, ends = (left + right) / 2, [y for _, y in corners]
            baseline = max(ends) + 4 if height >= 0 else min(ends) - 10
            self._heights.append(Label(_number(height, mark.places), (x, baseline), "middle", _INK))
            self._write(mark.label, (x, _FIRST_ROW))

    def _clear_of_lines(self, label: Label) -> Label:
        """Lift a bar's height over a level line that would strike it through."""
        x, baseline = label.at
        for shape in self._shapes:
            (_, level), *others = shape.points
            if [y for _, y in others] == [level] and baseline - 2 < level < baseline + 8:
                baseline = level + 3
        return label._replace(at=(x, baseline))

    def _write(self, text: str, at: Point, colour: str = _INK) -> None:
        if text:
            self._labels.append(Label(self._told(text), at, "middle", colour))


def _shape(mark: Mark, points: tuple[Point, ...]) -> Shape:
    assert mark.kind != "bar" and mark.kind != "heading" and mark.kind != "text"
    if mark.kind == "area":
        return Shape("area", points, _tint(mark.colour, 4))
    thin = mark.colour == "grey" or mark.kind in ("dot", "ring")
    return Shape(mark.kind, points, COLOURS[mark.colour], 0.7 if thin else 1.4)


def _tint(colour: str, dilution: int) -> str:
    return bytes(255 - (255 - part) // dilution for part in bytes.fromhex(COLOURS[colour])).hex()


def _rule(*points: Point) -> Shape:
    return Shape("line", points, _FAINT, 0.5)


def _number(value: float, places: int) -> Text:
    return Text("{{number}}", {"number": f"{value + 0.0:.{places}f}"})


_CORNER = Layer([_rule((_LEFT, _TOP), (_LEFT, _BOTTOM), (_RIGHT, _BOTTOM))], [])


def _thawed(text: FrozenText) -> Text:
    return Text(text[0], dict(text[1]))


@lru_cache(maxsize=1024)
def _legend_row(row: int, mark: Mark, words: FrozenText) -> Layer:
    x, y = _RIGHT + _MARGIN, _TOP - 6 - 15 * row
    sample: tuple[Point, ...] = ((x, y), (x + 13, y))
    if mark.kind == "area":
        sample = ((x, y - 4), (x, y + 4), (x + 13, y + 4), (x + 13, y - 4))
    elif mark.kind in ("dot", "ring"):
        sample = ((x + 6.5, y),)
    return Layer([_shape(mark, sample)], [Label(_thawed(words), (x + 18, y - 3), "start", _INK)])


@lru_cache(maxsize=1024)
def _scale(title: FrozenText, low: float, high: float, upright: bool) -> Layer:
    """An axis's title, and ticks at no more than seven round values."""
    power = math.floor(math.log10((high - low) / 6))
    step = next(s for f in (1, 2, 5, 10) if (s := f * 10.0**power) * 6.001 >= high - low)
    places = max(0, -math.floor(math.log10(step) + 1e-9))
    at = (_LEFT - 8, _TOP + 9) if upright else ((_LEFT + _RIGHT) / 2, _SECOND_ROW)
    ticks, labels = [], [Label(_thawed(title), at, "start" if upright else "middle", _INK)]
    for multiple in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1):
        text = _number(multiple * step, places)
        x, y = _Frame(low, high, low, high).at(multiple * step, multiple * step)
        if upright:
            ticks.append(_rule((_LEFT, y), (_LEFT - 3, y)))
            labels.append(Label(text, (_LEFT - 5, y - 3), "end", _FAINT))
        else:
            ticks.append(_rule((x, _BOTTOM), (x, _BOTTOM - 3)))
            labels.append(Label(text, (x, _FIRST_ROW), "middle", _FAINT))
    return Layer(ticks, labels)


def _runs(points: Sequence[Point]) -> list[tuple[Point, ...]]:
    """The unbroken stretches of a line that lie within the axes."""
    if _inside(points):
        return [tuple(points)] * (len(points) > 1)
    runs: list[tuple[Point, ...]] = []
    for segment in pairwise(points):
        # Clipped as a polygon, a segment goes there and back.
        if cut := sorted(_clipped(segment), key=lambda point: math.dist(point, segment[0])):
            if runs and runs[-1][-1] == cut[0]:
                runs[-1] += (cut[-1],)
            else:
                runs.append((cut[0], cut[-1]))
    return runs


def _inside(points: Sequence[Point]) -> bool:
    return not [x for x, y in points if not (_LEFT <= x <= _RIGHT and _BOTTOM <= y <= _TOP)]


def _clipped(corners: Sequence[Point]) -> tuple[Point, ...]:
    """The part of a polygon that lies within the axes, by Sutherland and Hodgman's method."""
    if _inside(corners):
        return tuple(corners)
    for axis, edge, side in _EDGES:
        depths = [(corner[axis] - edge) * side + 1e-6 for corner in corners]
        if max(depths) < 0:
            return ()
        kept = []
        for at, (corner, depth) in enumerate(zip(corners, depths, strict=True)):
            (x, y), before = corners[at - 1], depths[at - 1]
            if (depth < 0) != (before < 0):
                share = before / (before - depth)
                kept.append((x + share * (corner[0] - x), y + share * (corner[1] - y)))
            if depth >= 0:
                kept.append(corner)
        corners = kept
    return tuple(corners)
