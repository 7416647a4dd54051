"""A figure as an exercise describes it: marks whose coordinates are formulas."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from exgen.formulas.tree import Formula
from exgen.model.sample import samples_in
from exgen.model.stored import Stored

Kind = Literal["line", "dashes", "area", "dot", "ring", "bar", "heading", "text"]
SeriesKind = Literal["scatter", "curve", "box", "summary", "histogram", "density", "counts", "bars"]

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
    fitted: bool = False  # its ends follow from what is drawn


@dataclass(frozen=True, eq=False)
class PlotMark:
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
    unseen: bool = False  # it is in the alternative text, and not in the caption


@dataclass(frozen=True, eq=False)
class Series:
    """Data, drawn as a chart.

    A scatter and a curve have two columns. A summary's column is five numbers, then any outliers.
    The second column of a histogram, a density or counts is an edge and the width of a bar.
    """

    kind: SeriesKind
    columns: tuple[tuple[Stored, ...], ...]
    categories: tuple[str, ...]
    label: str
    when: Stored
    rows: Stored  # the condition on a sample's rows

    @cached_property
    def sample(self) -> str:
        """The sample that it draws, if any. Such a column is one formula, and is not recorded."""
        return next(iter(samples_in(self.columns[0][0])), "")

    @property
    def per_row(self) -> list[Formula]:
        return [column[0] for column in self.columns if samples_in(column[0])]

    @property
    def listed(self) -> tuple[tuple[Formula, ...], ...]:
        """The columns after those of a sample."""
        return self.columns[len(self.per_row) :]


@dataclass(frozen=True, eq=False)
class Reading:
    """A step that students read off an axis."""

    step: str
    axis: Literal["x", "y"]
    within: Stored


@dataclass(frozen=True, eq=False)
class Plot:
    description: str
    x: Axis
    y: Axis
    when: Stored
    marks: list[PlotMark] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    recorded: list[Stored] = field(default_factory=list)  # its formulas, once it is issued
    series: list[Series] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    after: int | None = None  # so many paragraphs of the statement; None in the solution
    story: str = ""  # the only one with which it is shown
    image: str = ""  # one of the definition's images, whose size in points ends the axes

    @property
    def in_question(self) -> bool:
        return self.after is not None

    @property
    def categories(self) -> list[str]:
        return list(dict.fromkeys(name for series in self.series for name in series.categories))

    def texts(self) -> Iterator[str]:
        yield from (self.description, self.x.title, self.y.title, *self.categories)
        yield from (remark.text for remark in self.remarks)
        yield from (mark.label for mark in self.marks)
        yield from (series.label for series in self.series)

    def printed_heights(self) -> list[Formula]:
        """Those of its single bars, from under `round(height * scale) / scale`."""
        return [m.points[0][1].args[0].args[0].args[0] for m in self.marks if m.kind == "bar"]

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
        yield from (reading.within for reading in self.readings)
        for series in self.series:
            yield series.when
            for column in series.listed:
                yield from column
