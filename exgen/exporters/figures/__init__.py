"""From an exercise's plots and a variant's numbers to figures of the neutral document."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import islice

import numpy as np

from exgen.exporters.document import Drawing, Figure, Picture, Text
from exgen.exporters.figures.alt_text import Words
from exgen.exporters.figures.painter import Painter
from exgen.exporters.figures.series import Chart, chart
from exgen.exporters.markup.plain import to_plain
from exgen.formulas.batch import Floats
from exgen.formulas.exact import UndefinedError, evaluate
from exgen.formulas.tree import Formula
from exgen.generator import streams
from exgen.model.charts import extents
from exgen.model.definition import Definition
from exgen.model.plot import Plot, Series
from exgen.model.variant import Variant
from exgen.samples.written import row_values

_SIDES = {"x": "horizontal", "y": "vertical"}
_LEFT_EDGE = "A value on an edge counts in the bar to its right."

Told = Callable[[str], Text]


def figures(
    definition: Definition, variant: Variant, values: Mapping[str, str], *, in_question: bool
) -> Iterator[tuple[Plot, Figure]]:
    """Those of the question, or those of the solution. A mark that is undefined is left out."""

    def told(text: str) -> Text:
        return Text(definition.told(text, variant.story), values)

    recorded = map(float, variant.drawn.split())
    for position, plot in enumerate(definition.figures, start=1):
        count, constants, formulas, order = _layout(plot)
        known = [*islice(recorded, count), *constants]
        wanted = plot.in_question == in_question and plot.story in ("", variant.story)
        if not wanted or known[order[0]] != 1:
            continue
        numbers = dict(zip(formulas, map(known.__getitem__, order), strict=True))
        if plot.image:
            caption, alt = _captions(plot, numbers, told, [])
            size = numbers[plot.x.high], numbers[plot.y.high]
            yield plot, Picture(plot.image, caption, *size, definition.images[plot.image], alt)
            continue
        # Students see the code, and must not be able to guess a figure's address from it.
        hidden = [*variant.givens.values(), *variant.values.values()] if plot.series else []
        name = f"figure-{streams.key(variant.code, variant.drawn, str(position), *hidden):016x}"
        columns = {own: _columns(definition, variant, own, numbers) for own in plot.series}
        if drawing := _drawing(plot, name, numbers, columns, told):
            yield plot, drawing


def _columns(
    definition: Definition, variant: Variant, series: Series, numbers: dict[Formula, float]
) -> list[Floats]:
    sampled = []
    if series.sample:
        picked, *values = row_values(definition, variant, series.rows, *series.per_row)
        rows = np.flatnonzero(picked == 1)
        rows = rows[np.argsort(values[0][rows], kind="stable")]
        sampled = [column[rows] for column in values]
    return sampled + [np.array([numbers[f] for f in column]) for column in series.listed]


def _drawing(
    plot: Plot,
    name: str,
    numbers: dict[Formula, float],
    columns: dict[Series, list[Floats]],
    told: Told,
) -> Drawing | None:
    limits = _limits(plot, numbers, columns)
    shown = [series for series in plot.series if numbers[series.when] == 1]
    categories = list(dict.fromkeys(name for series in shown for name in series.categories))
    if categories:
        limits[:2] = 0.5, len(categories) + 0.5
    if not (limits[0] < limits[1] and limits[2] < limits[3] and math.isfinite(sum(limits))):
        return None
    styles = list(dict.fromkeys(series.label for series in shown))
    charts = [chart(s, styles.index(s.label), columns[s], categories) for s in shown]
    marks = [
        (mark, coordinates)
        for mark in plot.marks
        if numbers[mark.when] == 1
        and math.isfinite(sum(coordinates := [numbers[f] for at in mark.points for f in at]))
    ]
    readings = plot.readings if plot.in_question else ()
    within = {str(r.axis): numbers[r.within] for r in readings if numbers[r.within] > 0}
    canvas = Painter(plot, limits, categories, told)
    canvas.chart(charts)
    for mark, coordinates in marks:
        canvas.draw(mark, coordinates)
    caption, alt = _captions(
        plot, numbers, told, list(_notes(within, charts)) if plot.in_question else []
    )
    if plot.in_question:
        words = Words(plot, canvas.frame, within, lambda text: to_plain(told(text)))
        alt = " ".join([alt, *words.sentences(charts, marks)]).strip()
    return canvas.finish(name, caption, alt, within)


def _limits(
    plot: Plot, numbers: dict[Formula, float], columns: dict[Series, list[Floats]]
) -> list[float]:
    if not (plot.x.fitted or plot.y.fitted):
        return [numbers[end] for axis in (plot.x, plot.y) for end in (axis.low, axis.high)]
    axes = extents(plot, lambda f: np.array([numbers[f]]), lambda s: [c[None] for c in columns[s]])
    return [float(end[0]) for axis in axes for end in axis.ends]


def _notes(within: dict[str, float], charts: list[Chart]) -> Iterator[str]:
    if any(c.series.kind in ("histogram", "density") for c in charts):
        yield _LEFT_EDGE
    for axis, tolerance in sorted(within.items()):
        stated = np.format_float_positional(tolerance, trim="-")
        yield rf"Read the {_SIDES[axis]} axis to within $\pm {stated}$."


def _captions(
    plot: Plot, numbers: dict[Formula, float], told: Told, notes: list[str]
) -> tuple[Text, str]:
    """What is printed under the figure, and what only its alternative text says."""
    remarks = [remark for remark in plot.remarks if numbers[remark.when] == 1]
    seen = [plot.description, *(r.text for r in remarks if not r.unseen), *notes]
    return told(" ".join(seen)), " ".join(to_plain(told(r.text)) for r in remarks if r.unseen)


@lru_cache(maxsize=256)
def _layout(plot: Plot) -> tuple[int, list[float], list[Formula], list[int]]:
    """How many numbers a variant records, the constants after them, and where each formula is."""
    recorded, formulas = plot.formulas(), list(plot.in_order())
    constants = {f.as_data(): _constant(f) for f in formulas if not f.names()}
    known = {data: at for at, data in enumerate([*(f.as_data() for f in recorded), *constants])}
    return len(recorded), list(constants.values()), formulas, [known[f.as_data()] for f in formulas]


def _constant(formula: Formula) -> float:
    try:
        return float(evaluate(formula, {}, {}))
    except UndefinedError:
        return math.nan
