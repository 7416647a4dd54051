"""Figures as an author writes them: their axes, charts, marks and readings, and images."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from exgen.authoring.images import Frozen, frozen
from exgen.authoring.sampling import Sampling, per_row
from exgen.authoring.source_lines import authors_line
from exgen.authoring.working import intact
from exgen.errors import ExgenError, check_known, unknown
from exgen.formulas.tree import Condition, Formula, Operand, as_condition, as_formula, as_quantity
from exgen.model.definition import SLOT
from exgen.model.icon import Icon
from exgen.model.plot import (
    COLOURS,
    Axis,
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
Scale = str | tuple[str, Operand, Operand]
Values = Iterable[Operand] | Formula  # a list, or a formula of a sample's columns

MOST_POINTS = 10_000
_MOST_CATEGORIES, _MOST_SERIES, _MOST_BAR_SERIES = 12, 6, 4


def _frozen(file: str | Path, width: float | None, widest: int) -> Frozen:
    if width is not None and not (isinstance(width, int | float) and 0.5 <= width <= widest):
        raise ExgenError(f"width is in centimetres, from 0.5 to {widest}.")
    return frozen(Path(authors_line().file).parent / file, width)


class Figures(Sampling):
    def figure(
        self,
        description: str,
        *,
        x: Scale,
        y: Scale,
        when: Condition = True,
        in_question: bool = False,
    ) -> Figure:
        """Add a figure to the solution, or at this point of the question, with its caption.

        An axis is its title, low end and high end, or only its title, to fit what is drawn.
        """
        if not self._text(description):
            raise ExgenError("describe the figure in a sentence, which is its caption.")
        return self._plot(description, self._axis("x", x), self._axis("y", y), when, in_question)

    def image(
        self,
        file: str | Path,
        alt: str,
        *,
        caption: str = "",
        width: float | None = None,
        story: str = "",
        when: Condition = True,
        in_question: bool = False,
    ) -> None:
        """Like `figure`, for a PNG, JPEG or SVG beside the exercise. `width` is in centimetres."""
        if not self._text(alt):
            raise ExgenError("say what the image shows, for a student who cannot see it.")
        if story:
            check_known("story", self.definition.stories, story)
        image = _frozen(file, width, 15)
        self.definition.images[image.name] = image.content
        x, y = (Axis("", as_formula(0), as_formula(end)) for end in (image.width, image.height))
        self._plot(caption, x, y, when, in_question, story=story, image=image.name).describe(alt)

    def icon(self, name: str, file: str | Path, alt: str, *, width: float = 1) -> None:
        """A small image that `{{name}}` shows in any text, such as an option or a table's cell."""
        alt = " ".join(intact(alt).split())
        if not alt or SLOT.search(alt):
            raise ExgenError("say in plain words what it shows, for a student who cannot see it.")
        if any(alt == other.alt for other in self.definition.icons.values()):
            raise ExgenError(f"another icon is also '{alt}'. Say what tells them apart.")
        image = _frozen(file, width, 5)
        url = f"data:image/{image.name.rpartition('.')[2]};base64,{image.content}"
        self._declare(name)
        self.definition.icons[name] = Icon(url, alt, image.width, image.height)

    def _plot(
        self, caption: str, x: Axis, y: Axis, when: Condition, in_question: bool, **image: Any
    ) -> Figure:
        after = len(self.definition.statement) if in_question else None
        plot = Plot(self._text(caption), x, y, self._when(when), after=after, **image)
        self.definition.figures.append(plot)
        self.places[f"figure {len(self.definition.figures)}"] = authors_line()
        return Figure(self, plot)

    def _axis(self, name: str, scale: Scale) -> Axis:
        if isinstance(scale, str):
            return Axis(self._text(scale), as_formula(0), as_formula(1), fitted=True)
        if not isinstance(scale, tuple | list) or len(scale) != 3:
            raise ExgenError(f'write an axis as {name}="Title", or as {name}=("Title", low, high).')
        return Axis(self._text(scale[0]), self._checked(scale[1]), self._checked(scale[2]))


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
