"""A figure as a file and in words, and a drawing as SVG."""

import re
import unicodedata
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape
from itertools import groupby
from operator import itemgetter

from exgen.exporters.document import (
    Drawing,
    Figure,
    File,
    FrozenText,
    Layer,
    Picture,
    Point,
    Shape,
    Text,
)
from exgen.exporters.markup.plain import to_plain

LABEL_SIZE = 9
DOT_RADIUS = 2.6
DASH, GAP = 3, 2

_MATHS = re.compile(r"(?<!\\)\$.+?(?<!\\)\$", re.DOTALL)
_FENCE = "\uf8f0"  # marks where maths starts and ends, once its dollars are gone
_VARIABLE = re.compile(r"(?<![A-Za-z])[A-Za-zα-ω][\u0300-\u036f]*+(?![A-Za-z])")
_SUBSCRIPT = re.compile("([₀-₎ₐ-ₜᵢ-ᵥⱼ]+)([^<₀-₎ₐ-ₜᵢ-ᵥⱼ]*)")


def as_file(figure: Figure) -> File:
    content = b64decode(figure.content) if isinstance(figure, Picture) else to_svg(figure)
    return figure.file_name, content


def data_url(figure: Figure) -> str:
    if isinstance(figure, Picture):
        return f"data:image/{figure.file_name.rpartition('.')[2]};base64,{figure.content}"
    return f"data:image/svg+xml;base64,{b64encode(to_svg(figure)).decode()}"


def alternative_text(figure: Figure) -> str:
    return " ".join(f"{to_plain(figure.description)} {figure.alt}".split())


def in_words(figure: Figure) -> str:
    """For where there is only text."""
    return f"[Figure: {alternative_text(figure)}]"


def to_svg(figure: Drawing) -> bytes:
    """Written as text, not as a tree: a bank holds thousands, and only the labels are not ours."""
    width, height = figure.width, figure.height
    layers = "".join(
        [layer.written.get(height) or _layer(layer, height) for layer in figure.layers]
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}pt" height="{height:g}pt" '
        f'viewBox="0 0 {width:g} {height:g}" font-size="{LABEL_SIZE}" text-anchor="middle" '
        f'font-family="New Computer Modern, serif"><rect width="100%" height="100%" fill="#fff"/>'
        f"{layers}</svg>"
    ).encode()


def _layer(layer: Layer, height: float) -> str:
    labels = [_label(text.frozen(), at, to, ink, height) for text, at, to, ink in layer.labels]
    shapes = "".join(_elements(layer.shapes, height))
    return layer.written.setdefault(height, f'<g fill="none">{shapes}</g>{"".join(labels)}')


@lru_cache(maxsize=4096)
def _words(source: str, values: tuple[tuple[str, str], ...]) -> str:
    """Plain text, with the variables of its maths in italics."""
    fenced = _MATHS.sub(rf"{_FENCE}\g<0>{_FENCE}", source)
    pieces = escape(to_plain(Text(fenced, dict(values))), quote=False).split(_FENCE)
    pieces[1::2] = (
        _VARIABLE.sub(r'<tspan font-style="italic">\g<0></tspan>', p) for p in pieces[1::2]
    )
    return _SUBSCRIPT.sub(_lowered, "".join(pieces))


def _lowered(match: re.Match[str]) -> str:
    """Fonts' own subscript characters are too small to read at this size."""
    script = f'<tspan dy="1.8" font-size="6.5">{unicodedata.normalize("NFKC", match[1])}</tspan>'
    # Only a character can carry the move back to the baseline.
    return script + f'<tspan dy="-1.8">{match[2] or " "}</tspan>'


@lru_cache(maxsize=4096)
def _label(text: FrozenText, at: Point, anchor: str, colour: str, height: float) -> str:
    words = _words(*text)
    anchored = f' text-anchor="{anchor}"' * (anchor != "middle")
    return (
        f'<text x="{at[0]:.4g}" y="{height - at[1]:.4g}"{anchored} fill="#{colour}">{words}</text>'
    )


def _elements(shapes: Iterable[Shape], height: float) -> Iterator[str]:
    """Neighbours of one style, such as the ticks of an axis, share an element."""
    for (kind, colour, weight), alike in groupby(shapes, itemgetter(0, 2, 3)):
        stroke = f'stroke="#{colour}" stroke-width="{weight:g}"'
        if kind in ("dot", "ring"):
            style = f'r="{DOT_RADIUS}" fill="#{colour if kind == "dot" else "fff"}" {stroke}'
            for x, y in (shape.points[0] for shape in alike):
                yield f'<circle cx="{x:.4g}" cy="{height - y:.4g}" {style}/>'
        elif kind == "area":
            for shape in alike:
                yield f'<path d="{_path(shape.points, height)}z" fill="#{colour}"/>'
        elif kind in ("curve", "markers"):
            for shape in alike:
                dashes = " ".join(map(str, shape.dashes))
                style = f'{stroke} stroke-linecap="round" stroke-linejoin="round"'
                style += dashes and f' stroke-dasharray="{dashes}"'
                yield f'<path d="{"".join([_path(s, height) for s in shape.strokes])}" {style}/>'
        else:
            paths = "".join([_path(shape.points, height) for shape in alike])
            dashes = f' stroke-dasharray="{DASH} {GAP}"' if kind == "dashes" else ""
            yield f'<path d="{paths}" {stroke}{dashes}/>'


def _path(points: tuple[Point, ...], height: float) -> str:
    return "M" + " ".join([f"{x:.4g},{height - y:.4g}" for x, y in points])
