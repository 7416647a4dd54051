"""Reading a figure as a person would: by its words, and off its axes."""

import numpy as np

from exgen.exporters.compose import ProblemComposer
from exgen.exporters.markup.plain import to_plain


def figure_of(exercise, variant):
    (figure,) = ProblemComposer.alone(exercise.definition).problem(variant).solution.figures
    return figure


def words(figure):
    return [to_plain(label.text) for label in figure.labels]


def in_data_units(figure, points):
    ticks = [label for label in figure.labels if label.colour == "555555"]
    scales = []
    # A label of the upright axis stands three points below its tick.
    for axis, anchor, drop in ((0, "middle", 0), (1, "end", 3)):
        own = [tick for tick in ticks if tick.anchor == anchor]
        values = [float(to_plain(tick.text).replace("−", "-")) for tick in own]
        scales.append(np.polyfit([tick.at[axis] + drop for tick in own], values, 1))
    return np.column_stack(list(map(np.polyval, scales, np.transpose(points))))
