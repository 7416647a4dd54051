"""One figure as an author draws on it: its charts, marks and readings."""

from collections.abc import Iterable, Mapping
from typing import Literal

from exgen.authoring.sampling import Sampling, per_row
from exgen.errors import ExgenError, unknown
from exgen.formulas.tree import Condition, Formula, Operand, as_condition, as_quantity
from exgen.model.plot import (
    COLOURS,
    Kind,
    Plot,
    PlotMark,
    Reading,
    Remark,
    Series,
    SeriesKind,
)
from exgen.model.sample import samples_in

Place = tuple[Operand, Operand]
Values = Iterable[Operand] | Formula  # a list, or a formula of a sample's columns

MOST_POINTS = 10_000
_MOST_CATEGORIES, _MOST_SERIES, _MOST_BAR_SERIES = 12, 6, 4


class Figure:
    """Adds charts and marks to a figure. Their labels make up the legend."""

    def __init__(self, ex: Sampling, plot: Plot) -> None:
        self._ex = ex
        self._plot = plot
        self._checked = ex._checked
        self._text = ex._text

    def say(self, text: str, *, when: Condition = True) -> None:
        """Add a sentence to the caption, such as what this variant's figure shows."""
        self._plot.remarks.append(Remark(self._text(text), self._ex._when(when)))

    def describe(self, text: str, *, when: Condition = True) -> None:
        """Add a sentence to the alternative text alone."""
        self._plot.remarks.append(Remark(self._text(text), self._ex._when(when), unseen=True))

    def read_x(self, name: str, symbol: str, value: Operand, *, within: Operand) -> Formula:
        """A step that students read off the horizontal axis, to within a tolerance."""
        return self._read("x", name, symbol, value, within)

    def read_y(self, name: str, symbol: str, value: Operand, *, within: Operand) -> Formula:
        """A step that students read off the vertical axis, to within a tolerance."""
        return self._read("y", name, symbol, value, within)

    def scatter(
        self,
        x: Values,
        y: Values,
        *,
        label: str = "",
        rows: Condition = True,
        when: Condition = True,
    ) -> None:
        """A point for each pair. `rows` picks some of a sample's rows, here and below."""
        self._chart("scatter", (x, y), (), label, when, rows)

    def curve(
        self,
        x: Values,
        y: Values,
        *,
        label: str = "",
        rows: Condition = True,
        when: Condition = True,
    ) -> None:
        """A line graph through the pairs, in their order, or for a sample from left to right."""
        self._chart("curve", (x, y), (), label, when, rows)

    def box(
        self, category: str, values: Values, *, rows: Condition = True, when: Condition = True
    ) -> None:
        """A boxplot of data, with whiskers that reach at most 1.5 IQR from the box."""
        self._chart("box", (values,), (category,), "", when, rows)

    def box_from(
        self, category: str, five: Values, *, outliers: Values = (), when: Condition = True
    ) -> None:
        """A boxplot from its lower whisker, three quartiles and upper whisker."""
        if len(ends := self._column(five)) != 5:
            raise ExgenError("give five numbers: whisker, three quartiles, whisker.")
        self._chart("summary", ((*ends, *self._column(outliers)),), (category,), "", when)

    def histogram(
        self,
        values: Values,
        *,
        width: Operand = 0,
        edge: Operand = 0,
        density: bool = False,
        rows: Condition = True,
        when: Condition = True,
    ) -> None:
        """Bars of a round width, or of this one, with an edge at `edge`."""
        self._chart(
            "density" if density else "histogram", (values, (edge, width)), (), "", when, rows
        )

    def histogram_from(
        self, heights: Values, *, start: Operand, width: Operand, when: Condition = True
    ) -> None:
        """A histogram from the heights of its bars."""
        if (stated := self._checked(width)).op == "number" and stated.value <= 0:
            raise ExgenError("width must be above 0.")
        self._chart("counts", (heights, (start, width)), (), "", when)

    def bars(
        self, heights: Mapping[str, Operand], *, label: str = "", when: Condition = True
    ) -> None:
        """A bar for each category. Those of another label stand beside these."""
        if not isinstance(heights, Mapping):
            raise ExgenError('give each category with its height: bars({"Bus": a, "Car": b}).')
        self._chart("bars", (heights.values(),), tuple(heights), label, when)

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
        shown = self._ex._when(when)
        self._plot.marks.append(PlotMark(kind, checked, colour, self._text(label), shown, places))

    def _pair(self, point: Place) -> tuple[Formula, Formula]:
        if not isinstance(point, tuple | list) or len(point) != 2:
            raise ExgenError("give each point as a pair, (x, y).")
        return self._checked(point[0]), self._checked(point[1])

    def _column(self, values: Values) -> tuple[Formula, ...]:
        if isinstance(values, Formula) and samples_in(values):
            return (as_quantity(per_row(self._ex, values)),)
        if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
            raise ExgenError("a chart needs a list of numbers or formulas, or a sample's column.")
        if len(listed := list(values)) > MOST_POINTS:
            raise ExgenError(f"a chart shows at most {MOST_POINTS:,} values.")
        return tuple(as_quantity(self._checked(value)) for value in listed)

    def _chart(
        self,
        kind: SeriesKind,
        values: tuple[Values, ...],
        categories: tuple[str, ...],
        label: str,
        when: Condition,
        rows: Condition = True,
    ) -> None:
        plot, columns = self._plot, tuple(map(self._column, values))
        if not columns[0]:
            raise ExgenError("a chart needs at least one value.")
        picked = as_condition(rows if rows is True else per_row(self._ex, as_condition(rows)))
        data = [column[0] for column in columns[: 1 + (kind in ("scatter", "curve"))] if column]
        if len({frozenset(samples_in(f)) for f in (*data, *[picked] * (rows is not True))}) > 1:
            raise ExgenError("take x, y and rows= from the same sample, or give plain lists.")
        if kind == "counts" and samples_in(data[0]):
            raise ExgenError("give a list of heights. For a sample's column, use histogram().")
        if kind in ("scatter", "curve") and len(columns[0]) != len(columns[1]):
            sizes = f"x has {len(columns[0])} values and y has {len(columns[1])}"
            raise ExgenError(f"{sizes}. Give one of each for every point.")
        if plot.series and bool(categories) != bool(plot.categories):
            raise ExgenError(
                "boxes and bars stand on categories, and other charts on numbers. "
                "Give this chart a figure of its own."
            )
        if categories and not plot.x.fitted:
            raise ExgenError('categories make up the x axis, so give only its title: x="Group".')
        if not plot.y.title or not (categories or plot.x.title):
            raise ExgenError("a chart's axes need titles, without which they have no ticks.")
        names = tuple(map(self._text, categories))
        plot.series.append(
            Series(kind, columns, names, self._text(label), self._ex._when(when), picked)
        )
        if len(plot.categories) > _MOST_CATEGORIES:
            raise ExgenError(f"a figure has room for {_MOST_CATEGORIES} categories. Split it.")
        most = _MOST_BAR_SERIES if kind == "bars" else _MOST_SERIES
        if len({series.label for series in plot.series}) > most:
            raise ExgenError(f"only {most} labels can be told apart in print. Split the figure.")

    def _read(
        self, axis: Literal["x", "y"], name: str, symbol: str, value: Operand, within: Operand
    ) -> Formula:
        plot, tolerance = self._plot, as_quantity(self._checked(within))
        if not plot.in_question and not self._ex.definition.samples:
            raise ExgenError("students cannot read a figure in the solution. Add in_question=True.")
        if not getattr(plot, axis).title or (axis == "x" and plot.categories):
            raise ExgenError(f"the {axis} axis has no numbers to read. Only a titled scale has.")
        if not symbol:
            raise ExgenError(f"the reading '{name}' needs a symbol.")
        if tolerance.op == "number" and tolerance.value <= 0:
            raise ExgenError("within must be above 0: nobody reads a figure exactly.")
        if any(r.axis == axis and r.within.as_data() != tolerance.as_data() for r in plot.readings):
            raise ExgenError(f"give every reading of the {axis} axis the same within=.")
        step = self._ex.step(name, symbol, value)
        if not plot.in_question and all(r.axis != axis for r in plot.readings):
            self._state_own_tolerance(name, getattr(plot, axis).title, tolerance)
        plot.readings.append(Reading(name, axis, tolerance))
        return step

    def _state_own_tolerance(self, name: str, title: str, tolerance: Formula) -> None:
        """Students draw a solution's figure themselves, so no caption can state it."""
        if tolerance.op == "number":
            stated = f"{tolerance.value:f}"
        elif tolerance.op == "name":
            stated = "{{" + tolerance.value + "}}"
            self._ex.require(f"the tolerance of {name} is above 0", tolerance > 0)
        else:
            raise ExgenError("the question prints this within=, so make it a number or a step.")
        text = rf"In your own plot, read {title} to within $\pm {stated}$."
        self._ex.question(text, when=self._plot.when)
