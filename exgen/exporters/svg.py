"""A figure as an SVG file."""

import re
from functools import lru_cache
from html import escape

from exgen.exporters.document import Figure, Point, Shape, Text
from exgen.exporters.markup.plain import to_plain

LABEL_SIZE = 9
DOT_RADIUS = 2.6
DASH, GAP = 3, 2

_MATHS = re.compile(r"(?<!\\)\$.+?(?<!\\)\$", re.DOTALL)
_FENCE = "\ue000"  # marks where maths starts and ends, once its dollars are gone
_VARIABLE = re.compile(r"(?<![A-Za-z])[A-Za-zα-ω][\u0300-\u036f]*+(?![A-Za-z])")


def to_svg(figure: Figure) -> bytes:
    """Written as text, not as a tree: a bank holds thousands, and only the labels are not ours."""
    width, height = figure.width, figure.height
    labels = (
        _label(_words(text.source, _used(text)), at, anchor, colour, height)
        for text, at, anchor, colour in figure.labels
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}pt" height="{height:g}pt" '
        f'viewBox="0 0 {width:g} {height:g}" font-size="{LABEL_SIZE}" text-anchor="middle" '
        f'font-family="New Computer Modern, serif"><rect width="100%" height="100%" fill="#fff"/>'
        f'<g fill="none">{"".join([_element(shape, height) for shape in figure.shapes])}</g>'
        f"{''.join(labels)}</svg>"
    ).encode()


def _used(text: Text) -> tuple[tuple[str, str], ...]:
    return tuple([(name, text.values[name]) for name in _slots(text.source)])


@lru_cache(maxsize=1024)
def _slots(source: str) -> list[str]:
    return re.findall(r"\{\{([\w()]+)\}\}", source)


@lru_cache(maxsize=4096)
def _words(source: str, values: tuple[tuple[str, str], ...]) -> str:
    """Plain text, with the variables of its maths in italics."""
    fenced = _MATHS.sub(rf"{_FENCE}\g<0>{_FENCE}", source)
    pieces = escape(to_plain(Text(fenced, dict(values))), quote=False).split(_FENCE)
    pieces[1::2] = (
        _VARIABLE.sub(r'<tspan font-style="italic">\g<0></tspan>', p) for p in pieces[1::2]
    )
    return "".join(pieces)


@lru_cache(maxsize=4096)
def _label(words: str, at: Point, anchor: str, colour: str, height: float) -> str:
    anchored = f' text-anchor="{anchor}"' * (anchor != "middle")
    return (
        f'<text x="{at[0]:.4g}" y="{height - at[1]:.4g}"{anchored} fill="#{colour}">{words}</text>'
    )


@lru_cache(maxsize=4096)
def _element(shape: Shape, height: float) -> str:
    kind, points, colour, weight = shape
    stroke = f'stroke="#{colour}" stroke-width="{weight:g}"'
    if kind in ("dot", "ring"):
        (x, y), fill = points[0], colour if kind == "dot" else "fff"
        return (
            f'<circle cx="{x:.4g}" cy="{height - y:.4g}" r="{DOT_RADIUS}" fill="#{fill}" {stroke}/>'
        )
    path = " ".join([f"{x:.4g},{height - y:.4g}" for x, y in points])
    if kind == "area":
        return f'<path d="M{path}z" fill="#{colour}"/>'
    dashes = f' stroke-dasharray="{DASH} {GAP}"' if kind == "dashes" else ""
    return f'<path d="M{path}" {stroke}{dashes}/>'
