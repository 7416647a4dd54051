"""What a question's figures show, and when they cannot be read, so that a draw is made again."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from exgen.formulas.batch import Batch, Flags, Floats
from exgen.formulas.intervals import Interval
from exgen.formulas.tree import Formula, named
from exgen.model.charts import FINEST, SIZE, Extent, extents
from exgen.model.definition import Definition
from exgen.model.plot import Plot, Series
from exgen.model.sample import samples_in
from exgen.samples.rows import Rows

_AT_ONCE = 64  # variants, each of which may have 10,000 points


def shown_by(definition: Definition, plot: Plot) -> list[Formula]:
    """All that a figure shows. A sample is there as the step that stands for its data."""
    sampled = [series for series in plot.series if series.sample]
    names = [definition.samples[series.sample].checksum for series in sampled]
    names += (
        n for own in sampled for f in own.per_row for n in f.names() if not samples_in(named(n))
    )
    return [*plot.formulas(), *map(named, dict.fromkeys(names))]


def _data(definition: Definition, batch: Batch, series: Series) -> list[Floats]:
    """A sample's columns are filled out with NaN."""
    columns = []
    if series.sample:
        rows = Rows(definition.samples[series.sample], batch)
        sizes = np.array([span.stop - span.start for span in rows.spans])
        for formula in series.per_row:
            columns.append(np.full((batch.size, sizes.max()), np.nan))
            picked = np.where(rows.holds(series.rows), rows.values(formula), np.nan)
            columns[-1][np.arange(sizes.max()) < sizes[:, None]] = picked
    return columns + [np.column_stack(list(map(batch.values, own))) for own in series.listed]


def _extents(definition: Definition, batch: Batch, plot: Plot) -> list[Extent]:
    if batch.size <= _AT_ONCE or not any(series.sample for series in plot.series):
        return list(extents(plot, batch.values, partial(_data, definition, batch)))
    shares = np.array_split(np.arange(batch.size), -(-batch.size // _AT_ONCE))
    found = [_extents(definition, batch.take(rows), plot) for rows in shares]
    return [
        Extent(
            Interval(*np.hstack([own.ends for own in axis])), np.hstack([own.cuts for own in axis])
        )
        for axis in zip(*found, strict=True)
    ]


def unreadable(definition: Definition, batch: Batch) -> Iterator[tuple[str, str, Flags]]:
    """Each fault with its cure, the figure or the step at fault, and the variants that have it."""
    for number, plot in enumerate(definition.figures, start=1):
        if (
            not plot.in_question
            or plot.image
            or (plot.x.fitted and plot.y.fitted and not plot.readings)
        ):
            continue
        figure, shown = f"figure {number}", batch.holds(plot.when)
        axes = dict(zip("xy", _extents(definition, batch, plot), strict=True))
        for name, ((low, high), cuts) in axes.items():
            empty = ~(low < high)
            yield (
                f"the {name} axis of {figure} is empty (put its low end first)",
                figure,
                shown & empty,
            )
            cure = "widen it, or give only its title"
            yield (
                f"the {name} axis of {figure} cuts off data ({cure})",
                figure,
                shown & cuts & ~empty,
            )
        for reading in plot.readings:
            step, (low, high) = reading.step, axes[reading.axis].ends
            value, steps = batch.values(named(step)), SIZE[reading.axis] / FINEST
            yield (
                f"{step} lies off the {reading.axis} axis",
                step,
                shown & ((value < low) | (value > high)),
            )
            fine = ~(batch.values(reading.within) * steps * (1 + 1e-9) >= high - low)
            cure = f"make within= at least 1/{steps:g} of the {reading.axis} axis"
            yield f"{step} cannot be read so closely ({cure})", step, shown & fine
