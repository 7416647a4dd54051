"""A figure's axes: where a value lands, what is cut off, and the ticks and the grid."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import count, pairwise
from typing import NamedTuple

from exgen.exporters.document import FrozenText, Label, Layer, Point, Shape, Text
from exgen.exporters.markup.plain import to_plain
from exgen.model.charts import SIZE, round_step
from exgen.model.plot import COLOURS

LEFT, FOOT, MARGIN, ROW = 34.0, 29.0, 14.0, 11.0
RIGHT = LEFT + SIZE["x"]
FIRST_ROW, LAST_ROW = 12.0, 4.0  # baselines: so far below the axis, and above the figure's edge
INK, FAINT = COLOURS["black"], "555555"
_LONGEST_TICK = 6  # characters
_PARTS_OF_A_CELL = 5  # the eye divides the gap between two grid lines into no more


class Frame(NamedTuple):
    """The values at the ends of the axes, and the heights of their lower and upper edges."""

    left: float
    right: float
    bottom: float
    top: float
    foot: float
    head: float

    def at(self, x: float, y: float) -> Point:
        left, right, bottom, top, foot, head = self
        return (
            LEFT + (x - left) / (right - left) * (RIGHT - LEFT),
            foot + (y - bottom) / (top - bottom) * (head - foot),
        )

    def runs(self, points: Sequence[Point]) -> list[tuple[Point, ...]]:
        """The unbroken stretches of a line that lie within the axes."""
        if self._inside(points):
            return [tuple(points)] * (len(points) > 1)
        runs: list[tuple[Point, ...]] = []
        for segment in pairwise(points):
            # Clipped as a polygon, a segment goes there and back.
            if cut := sorted(self.clipped(segment), key=lambda point: math.dist(point, segment[0])):
                if runs and runs[-1][-1] == cut[0]:
                    runs[-1] += (cut[-1],)
                else:
                    runs.append((cut[0], cut[-1]))
        return runs

    def _inside(self, points: Sequence[Point]) -> bool:
        foot, head = self.foot, self.head
        for x, y in points:  # noqa: SIM110, as a generator takes three times as long
            if not (LEFT <= x <= RIGHT and foot <= y <= head):
                return False
        return True

    def clipped(self, corners: Sequence[Point]) -> tuple[Point, ...]:
        """The part of a polygon that lies within the axes, by Sutherland and Hodgman's method."""
        if self._inside(corners):
            return tuple(corners)
        for axis, edge, side in (
            (0, LEFT, 1),
            (0, RIGHT, -1),
            (1, self.foot, 1),
            (1, self.head, -1),
        ):
            depths = [(corner[axis] - edge) * side + 1e-6 for corner in corners]
            if max(depths) < 0:
                return ()
            if min(depths) >= 0:
                continue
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


@lru_cache(maxsize=4096)
def number(value: float, places: int) -> Text:
    return Text("{{number}}", {"number": f"{value + 0.0:.{places}f}"})


def thawed(text: FrozenText) -> Text:
    return Text(text[0], dict(text[1]))


def tint(colour: str, dilution: int) -> str:
    return bytes(255 - (255 - part) // dilution for part in bytes.fromhex(COLOURS[colour])).hex()


def width_of(text: Text) -> float:
    """About how many points a label takes."""
    return sum(2.8 if c in " .,iljt()" else 6.8 if c.isupper() else 4.8 for c in to_plain(text))


def places_in(step: float) -> int:
    return max(0, -math.floor(math.log10(step) + 1e-9))


def _places(values: Sequence[float]) -> int:
    """The fewest that write the ticks."""
    error = 1e-4 * abs(values[-1] - values[0] or values[0])
    return next(p for p in count() if all(abs(v - round(v, p)) <= error for v in values))


def _rule(*points: Point) -> Shape:
    return Shape("line", points, FAINT, 0.5)


@lru_cache
def corner(foot: float, head: float) -> Layer:
    return Layer([_rule((LEFT, head), (LEFT, foot), (RIGHT, foot))], [])


def _tick_step(span: float) -> float:
    power = math.floor(math.log10(span / 6))
    return next(step for f in (1, 2, 5, 10) if (step := f * 10.0**power) * 6.001 >= span)


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [
        k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    ]


@lru_cache(maxsize=1024)
def scale(
    title: FrozenText,
    low: float,
    high: float,
    foot: float,
    head: float,
    upright: bool,
    only: tuple[float, ...],
) -> Layer:
    """An axis's title, and ticks at no more than seven round values, or at some of `only`."""
    step, words, power = _tick_step(high - low), thawed(title), 0
    values = _multiples(step, low, high)
    if only := tuple(value for value in only if low <= value <= high):
        wanted = [value for value in values if only[0] <= value <= only[-1]]
        if len(wanted) < 2 or not {round(value, 12) for value in wanted} <= set(only):
            values = list(only[:: math.ceil(len(only) / 8)])
    if max(len(f"{value:.{_places(values)}f}") for value in values) > _LONGEST_TICK:
        power = 3 * math.floor(math.log10(max(-low, high)) / 3)
    if power:
        words = words._replace(source=rf"{words.source} ($\times 10^{{{power}}}$)")
    at = (LEFT - 8, head + 9) if upright else ((LEFT + RIGHT) / 2, LAST_ROW)
    ticks, labels = [], [Label(words, at, "start" if upright else "middle", INK)]
    places = _places([value / 10.0**power for value in values])
    for value in values:
        text = number(value / 10.0**power, places)
        x, y = Frame(low, high, low, high, foot, head).at(value, value)
        if upright:
            ticks.append(_rule((LEFT, y), (LEFT - 3, y)))
            labels.append(Label(text, (LEFT - 5, y - 3), "end", FAINT))
        else:
            ticks.append(_rule((x, foot), (x, foot - 3)))
            labels.append(Label(text, (x, foot - FIRST_ROW), "middle", FAINT))
    return Layer(ticks, labels)


@lru_cache(maxsize=1024)
def grid(low: float, high: float, foot: float, head: float, upright: bool, within: float) -> Layer:
    """Lines at the ticks of an axis that is read, and as many between as its tolerance needs."""
    major = minor = _tick_step(high - low)
    finest = max(_PARTS_OF_A_CELL * within, (high - low) / 50) * (1 + 1e-9)
    while minor > finest or abs(major / minor - round(major / minor)) > 1e-6:
        minor = round_step(0.99 * minor)
    lines = []
    for step, colour, weight in ((minor, "bbbbbb", 0.4), (major, "888888", 0.6)):
        for value in _multiples(step, low, high):
            x, y = Frame(low, high, low, high, foot, head).at(value, value)
            ends = ((LEFT, y), (RIGHT, y)) if upright else ((x, foot), (x, head))
            lines.append(Shape("line", ends, colour, weight))
    return Layer(lines, [])
