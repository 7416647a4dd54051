"""A figure as an exercise describes it: marks whose coordinates are formulas."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from exgen.errors import ExgenError, unknown
from exgen.formulas.tree import Condition, Formula, Operand, as_condition
from exgen.model.stored import Stored

Kind = Literal["line", "dashes", "area", "dot", "ring", "bar", "heading", "text"]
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
    places: int = 0  # of the height that is written above a bar


@dataclass(frozen=True, eq=False)
class Remark:
    text: str
    when: Stored


@dataclass(frozen=True, eq=False)
class Plot:
    description: str
    x: Axis
    y: Axis
    when: Stored
    marks: list[Mark] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    recorded: list[Stored] = field(default_factory=list)  # its formulas, once it is issued

    def formulas(self) -> list[Formula]:
        """What a variant records of the figure: each formula once, and no constants."""
        return self.recorded or list(
            {f.as_data(): f for f in self.in_order() if f.names()}.values()
        )

    def in_order(self) -> Iterator[Formula]:
        """Every number of the figure, in the order in which it is drawn."""
        yield from (self.when, self.x.low, self.x.high, self.y.low, self.y.high)
        yield from (remark.when for remark in self.remarks)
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

    def say(self, text: str, *, when: Condition = True) -> None:
        """Add a sentence to the description, such as what this variant's figure shows."""
        self._plot.remarks.append(Remark(self._text(text), self._checked(as_condition(when))))

    def line(
        self,
        *points: Place,
        label: str = "",
        colour: str = "black",
        dashed: bool = False,
        when: Condition = True,
    ) -> None:
        """Straight segments through the points, each an (x, y) pair. Grey lines are thin."""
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

    def bar(
        self,
        top: Place,
        *,
        places: int,
        label: str = "",
        colour: str = "blue",
        when: Condition = True,
    ) -> None:
        """A bar 0.8 wide, from 0 to `top`, with its height at its end and its label at the foot."""
        x, height = self._pair(top)
        # Rounded as a key is, so that the figure never contradicts the answer.
        rounded = Formula("round", height * 10**places) / 10**places
        self._add("bar", ((x, rounded),), colour, label, when, places)

    def heading(self, x: Operand, text: str, *, when: Condition = True) -> None:
        """Words under the labels of a group of bars, where the axis has no title."""
        self._add("heading", ((x, 0),), "black", text, when)

    def text(self, at: Place, text: str, *, colour: str = "black", when: Condition = True) -> None:
        """Words, centred on a point."""
        self._add("text", (at,), colour, text, when)

    def _add(
        self,
        kind: Kind,
        points: tuple[Place, ...],
        colour: str,
        label: str,
        when: Condition,
        places: int = 0,
    ) -> None:
        if colour not in COLOURS:
            raise ExgenError(unknown("colour", colour, COLOURS))
        if len(points) < (fewest := {"line": 2, "dashes": 2, "area": 3}.get(kind, 1)):
            raise ExgenError(f"give at least {fewest} points, each as a pair, (x, y).")
        checked = tuple(map(self._pair, points))
        shown = self._checked(as_condition(when))
        self._plot.marks.append(Mark(kind, checked, colour, self._text(label), shown, places))

    def _pair(self, point: Place) -> tuple[Formula, Formula]:
        if not isinstance(point, tuple | list) or len(point) != 2:
            raise ExgenError("give each point as a pair, (x, y).")
        return self._checked(point[0]), self._checked(point[1])
