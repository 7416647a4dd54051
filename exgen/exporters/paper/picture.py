"""A figure as a LaTeX picture, so that a source needs no file beside it."""

import math
from itertools import pairwise

from exgen.exporters.document import Drawing, Label, Point, Shape
from exgen.exporters.markup.latex import to_latex
from exgen.exporters.svg import DASH, DOT_RADIUS, GAP

_ANCHORS = {"start": "l", "middle": "c", "end": "r"}


def to_picture(figure: Drawing) -> str:
    lines = [
        rf"\begin{{picture}}({figure.width:g},{figure.height:g})",
        *map(_shape, figure.shapes),
        *map(_label, figure.labels),
        r"\end{picture}",
    ]
    return "%\n".join(lines)


def _shape(shape: Shape) -> str:
    kind, points, colour, weight, *_ = shape
    if kind in ("curve", "markers"):
        return rf"\color[HTML]{{{colour.upper()}}}\put(0,0){{\exgenstrokes{{{_strokes(shape)}}}}}"
    path, diameter = _path(*points), f"{{{2 * DOT_RADIUS:g}}}"
    match kind:
        case "line":
            drawn = rf"\polyline{path}"
        case "dashes":
            drawn = "".join(_dashes(*segment) for segment in pairwise(points))
        case "area":
            drawn = rf"\polygon*{path}"
        case "dot":
            drawn = rf"\put{path}{{\circle*{diameter}}}"
        case "ring":
            drawn = rf"\put{path}{{{{\color{{white}}\circle*{diameter}}}\circle{diameter}}}"
    return rf"\color[HTML]{{{colour.upper()}}}\linethickness{{{weight:g}bp}}{drawn}"


def _strokes(shape: Shape) -> str:
    """In PDF's own operators: TeX has neither the memory nor the speed for 10,000 circles."""
    paths = (
        "\n".join(f"{x:.2f} {y:.2f} {'l' if at else 'm'}" for at, (x, y) in enumerate(stroke))
        for stroke in shape.strokes
    )
    style = f"{shape.weight:g} w 1 J 1 j [{' '.join(map(str, shape.dashes))}] 0 d"
    return "\n".join([style, *paths, "S"])


def _dashes(start: Point, end: Point) -> str:
    length = math.dist(start, end) or 1
    x, y = ((to - at) / length for at, to in zip(start, end, strict=True))
    # Stretched a little, so that a dash reaches each end.
    count = max(1, round((length + GAP) / (DASH + GAP)))
    stride = (length + GAP) / count
    dash = _path((0, 0), (x * (stride - GAP), y * (stride - GAP)))
    return rf"\multiput{_path(start, (x * stride, y * stride))}{{{count}}}{{\polyline{dash}}}"


def _label(label: Label) -> str:
    box = rf"\makebox[0pt][{_ANCHORS[label.anchor]}]{{{to_latex(label.text)}}}"
    return rf"\color[HTML]{{{label.colour.upper()}}}\put{_path(label.at)}{{{box}}}"


def _path(*points: Point) -> str:
    return "".join(f"({x:.3f},{y:.3f})" for x, y in points)
