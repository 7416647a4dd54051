"""One figure as it is drawn: its charts, marks, axes and legend."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from math import ceil, floor

from exgen.exporters.document import Drawing, FrozenText, Label, Layer, Point, Shape, Text
from exgen.exporters.figures import frame, series
from exgen.exporters.figures.frame import FIRST_ROW, FOOT, INK, LAST_ROW, LEFT, MARGIN, RIGHT, ROW
from exgen.model.charts import SIZE
from exgen.model.plot import COLOURS, Plot, PlotMark

_SKETCH = 130.0  # the height of the axes of a solution's figure that has only marks
_ABOVE, _BESIDE, _SAMPLE = 19.0, 100.0, 20.0  # room for a title, a legend and a legend's sample


class Painter:
    def __init__(
        self, plot: Plot, limits: list[float], categories: list[str], told: Callable[[str], Text]
    ) -> None:
        self._plot, self._told = plot, told
        self._sketch = not (plot.in_question or plot.series)
        self._categories = list(map(told, categories))
        widest = max(map(frame.width_of, self._categories), default=0)
        self._staggered = (widest + 3) * len(categories) > SIZE["x"]
        foot = FOOT + ROW * self._staggered
        left, right, bottom, top = limits
        head = foot + (_SKETCH if self._sketch else SIZE["y"])
        self.frame = frame.Frame(left, right, bottom, top, foot, head)
        self._shapes: list[Shape] = []
        self._labels: list[Label] = []
        self._charts: dict[str, series.Chart] = {}
        self._legend: dict[str, PlotMark] = {}
        self._heights: list[Label] = []
        self._ticks: dict[str, tuple[float, ...]] = {}  # where only these make sense

    def chart(self, charts: Sequence[series.Chart]) -> None:
        for chart in charts:
            self._shapes += series.shapes(chart, charts, self.frame)
            if chart.series.kind in ("histogram", "density", "counts"):
                self._ticks["x"] = tuple(chart.x.round(12).tolist())
            elif self._passes_through_few_wholes(chart):
                self._ticks.setdefault(
                    "x", tuple(range(ceil(self.frame.left), floor(self.frame.right) + 1))
                )
            if chart.series.kind == "histogram" and self.frame.top < 6:
                self._ticks["y"] = tuple(range(6))
            if chart.series.label:
                self._charts.setdefault(chart.series.label, chart)

    def _passes_through_few_wholes(self, chart: series.Chart) -> bool:
        """A line graph of years, say, between which a tick would mean nothing."""
        few = 1 <= self.frame.right - self.frame.left < 6
        return few and chart.series.kind == "curve" and not (chart.x % 1).any()

    def draw(self, mark: PlotMark, coordinates: list[float]) -> None:
        points = list(map(self.frame.at, coordinates[::2], coordinates[1::2]))
        x, y = points[0]
        match mark.kind:
            case "line" | "dashes" if runs := self.frame.runs(points):
                self._shapes += [_shape(mark, run) for run in runs]
            case "area" if cut := self.frame.clipped(points):
                self._shapes.append(_shape(mark, cut))
            case "dot" | "ring" if self.frame.clipped(points):
                self._shapes.append(_shape(mark, (points[0],)))
            case "bar":
                return self._bar(mark, *coordinates)
            case "heading":
                return self._write(mark.label, (x, LAST_ROW))
            case "text" if self.frame.clipped(points):
                return self._write(mark.label, (x, y - 3), COLOURS[mark.colour])
            case _:
                return None
        if mark.label:
            self._legend.setdefault(mark.label, mark)
        return None

    def finish(self, name: str, caption: Text, alt: str, within: Mapping[str, float]) -> Drawing:
        left, right, bottom, top, foot, head = self.frame
        self._labels += map(self._clear_of_lines, self._heights)
        layers: list[Layer] = []
        grids = []
        for side, title, *ends in (
            ("x", self._plot.x.title, left, right),
            ("y", self._plot.y.title, bottom, top),
        ):
            axis = ends[0], ends[1], foot, head, side == "y"
            if side == "x" and self._categories:
                layers.append(Layer([], list(self._category_labels(title))))
            elif title:
                only = () if side in within else self._ticks.get(side, ())
                layers.append(frame.scale(self._told(title).frozen(), *axis, only))
                grids += [frame.grid(*axis, within[side])] if side in within else []
        # A tint is opaque, so it goes under the grid, and both under every line and point.
        filled = [shape for shape in self._shapes if shape.kind == "area"]
        drawn = [shape for shape in self._shapes if shape.kind != "area"]
        layers[:0] = Layer(filled, []), *grids, Layer(drawn, self._labels)
        labels = dict.fromkeys([m.label for m in self._plot.marks if m.label in self._legend])
        width, height = RIGHT + MARGIN, head + _ABOVE
        if self._sketch:
            width += _BESIDE * bool(labels)
            for row, label in enumerate(labels):
                words = self._told(label).frozen()
                layers.append(_legend_row(head - 6 - 15 * row, self._legend[label], words))
        elif labels or self._charts:
            legend, height = self._legend_above(list(labels), height)
            layers.append(legend)
        return Drawing(name, caption, width, height, (*layers, frame.corner(foot, head)), alt)

    def _category_labels(self, title: str) -> Iterator[Label]:
        for at, text in enumerate(self._categories):
            baseline = self.frame.foot - FIRST_ROW - ROW * self._staggered * (at % 2)
            yield Label(text, (self.frame.at(at + 1, 0)[0], baseline), "middle", INK)
        if title:
            yield Label(self._told(title), ((LEFT + RIGHT) / 2, LAST_ROW), "middle", INK)

    def _legend_above(self, labels: list[str], height: float) -> tuple[Layer, float]:
        """In rows, since beside the axes it would shrink them on a phone. With the new height."""
        samples = {label: partial(series.sample, own) for label, own in self._charts.items()}
        samples |= {label: partial(_sample, self._legend[label]) for label in labels}
        start, placed = LEFT - 8, []
        x, row = start, 0
        for label, sample in samples.items():
            width = _SAMPLE + 4 + frame.width_of(text := self._told(label))
            if x > start and x + width > RIGHT + MARGIN:
                x, row = start, row + 1
            placed.append((sample, text, x, row))
            x += width + 10
        height += (row + 1) * (ROW + 1) + 3
        shapes, words = [], []
        for sample, text, x, row in placed:
            y = height - 7 - row * (ROW + 1)
            shapes += sample(x, y, _SAMPLE)
            words.append(Label(text, (x + _SAMPLE + 4, y - 3), "start", INK))
        return Layer(shapes, words), height

    def _bar(self, mark: PlotMark, position: float, height: float) -> None:
        (left, foot), (right, end) = (
            self.frame.at(position - 0.4, 0),
            self.frame.at(position + 0.4, height),
        )
        if corners := self.frame.clipped([(left, foot), (left, end), (right, end), (right, foot)]):
            self._shapes.append(Shape("area", corners, frame.tint(mark.colour, 2)))
            x, ends = (left + right) / 2, [y for _, y in corners]
            baseline = max(ends) + 4 if height >= 0 else min(ends) - 10
            self._heights.append(
                Label(frame.number(height, mark.places), (x, baseline), "middle", INK)
            )
            self._write(mark.label, (x, self.frame.foot - FIRST_ROW))

    def _clear_of_lines(self, label: Label) -> Label:
        """Lift a bar's height over a level line that would strike it through."""
        x, baseline = label.at
        for points in [shape.points for shape in self._shapes if len(shape.points) == 2]:
            (_, level), (_, other) = points
            if level == other and baseline - 2 < level < baseline + 8:
                baseline = level + 3
        return label if baseline == label.at[1] else label._replace(at=(x, baseline))

    def _write(self, text: str, at: Point, colour: str = INK) -> None:
        if text:
            self._labels.append(Label(self._told(text), at, "middle", colour))


def _shape(mark: PlotMark, points: tuple[Point, ...]) -> Shape:
    assert mark.kind != "bar" and mark.kind != "heading" and mark.kind != "text"
    if mark.kind == "area":
        return Shape("area", points, frame.tint(mark.colour, 4))
    thin = mark.colour == "grey" or mark.kind in ("dot", "ring")
    return Shape(mark.kind, points, COLOURS[mark.colour], 0.7 if thin else 1.4)


def _sample(mark: PlotMark, x: float, y: float, width: float) -> list[Shape]:
    points: tuple[Point, ...] = ((x, y), (x + width, y))
    if mark.kind == "area":
        points = ((x, y - 4), (x, y + 4), (x + width, y + 4), (x + width, y - 4))
    elif mark.kind in ("dot", "ring"):
        points = ((x + width / 2, y),)
    return [_shape(mark, points)]


@lru_cache(maxsize=1024)
def _legend_row(y: float, mark: PlotMark, words: FrozenText) -> Layer:
    x = RIGHT + MARGIN
    return Layer(
        _sample(mark, x, y, 13), [Label(frame.thawed(words), (x + 18, y - 3), "start", INK)]
    )
