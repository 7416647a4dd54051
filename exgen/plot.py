"""A figure as an exercise describes it: marks whose coordinates are formulas."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from exgen.errors import ExgenError, unknown
from exgen.formula import Condition, Formula, Operand, as_condition
from exgen.stored import Stored

Kind = Literal["line", "dashes", "area", "dot", "ring", "bar", "text"]
Place = tuple[Operand, Operand]

# Told apart under the common kinds of colour blindness.
COLOURS = {
    "black": "222222",
    "grey": "777777",
    "blue": "0072B2",
    "orange": "D55E00",
    "green": "009E73",
    "purple": "CC79A7",
}


@dataclass(frozen=True, eq=False)
class Axis:
    title: str  # without one, the axis has no ticks
    low: Stored
    high: Stored


@dataclass(frozen=True, eq=False)
class Mark:
    kind: Kind
    points: tuple[tuple[Stored, Stored], ...]
    colour: str
    label: str
    when: Stored


@dataclass(frozen=True, eq=False)
class Plot:
    description: str
    x: Axis
    y: Axis
    when: Stored
    marks: list[Mark] = field(default_factory=list)

    def formulas(self) -> Iterator[Formula]:
        """What a variant records of the figure, in the order in which it is drawn."""
        yield from (self.when, self.x.low, self.x.high, self.y.low, self.y.high)
        for mark in self.marks:
            yield mark.when
            for point in mark.points:
                yield from point


class Figure:
    """Adds marks to a figure. What falls outside its axes is cut off.

    The labels of lines, areas and points make up the legend.
    """

    def __init__(
        self, plot: Plot, checked: Callable[[Operand], Formula], text: Callable[[str], str]
    ) -> None:
        self._plot = plot
        self._checked = checked
        self._text = text

    def line(
        self,
        *points: Place,
        label: str = "",
        colour: str = "black",
        dashed: bool = False,
        when: Condition = True,
    ) -> None:
        """Straight segments through the points, each an (x, y) pair."""
        self._add("dashes" if dashed else "line", points, colour, label, when)

    def area(
        self, *corners: Place, label: str = "", colour: str = "grey", when: Condition = True
    ) -> None:
        """A polygon, filled with a tint of the colour."""
        self._add("area", corners, colour, label, when)

    def point(
        self,
        at: Place,
        *,
        label: str = "",
        colour: str = "black",
        hollow: bool = False,
        when: Condition = True,
    ) -> None:
        """A dot or a ring."""
        self._add("ring" if hollow else "dot", (at,), colour, label, when)

    def bar(self, top: Place, label: str, *, colour: str = "blue", when: Condition = True) -> None:
        """A bar 0.8 wide, from 0 up to `top`, with its label above it."""
        self._add("bar", (top,), colour, label, when)

    def text(self, at: Place, text: str, *, colour: str = "black", when: Condition = True) -> None:
        """Words, centred on a point. At the foot of an axis with no title, they stand below it."""
        self._add("text", (at,), colour, text, when)

    def _add(
        self, kind: Kind, points: tuple[Place, ...], colour: str, label: str, when: Condition
    ) -> None:
        if colour not in COLOURS:
            raise ExgenError(unknown("colour", colour, COLOURS))
        if not points or not all(isinstance(p, tuple | list) and len(p) == 2 for p in points):
            raise ExgenError("give each point as a pair, (x, y).")
        checked = tuple((self._checked(x), self._checked(y)) for x, y in points)
        shown = self._checked(as_condition(when))
        self._plot.marks.append(Mark(kind, checked, colour, self._text(label), shown))
