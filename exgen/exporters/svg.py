"""A figure as an SVG file."""

from html import escape

from exgen.exporters.document import Figure, Shape
from exgen.exporters.markup.plain import to_plain

LABEL_SIZE = 9
DOT_RADIUS = 2.6
DASH, GAP = 3, 2


def to_svg(figure: Figure) -> bytes:
    """Written as text, not as a tree: a bank holds thousands, and only the labels are not ours."""
    width, height = figure.width, figure.height
    labels = (
        f'<text x="{at[0]:.1f}" y="{height - at[1]:.1f}" text-anchor="{anchor}" fill="#{colour}">'
        f"{escape(to_plain(text))}</text>"
        for text, at, anchor, colour in figure.labels
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}pt" height="{height:g}pt" '
        f'viewBox="0 0 {width:g} {height:g}" font-size="{LABEL_SIZE}" '
        f'font-family="Libertinus Serif, serif"><rect width="100%" height="100%" fill="#fff"/>'
        f"{''.join(_element(shape, height) for shape in figure.shapes)}{''.join(labels)}</svg>"
    ).encode()


def _element(shape: Shape, height: float) -> str:
    kind, points, colour, weight = shape
    stroke = f'stroke="#{colour}" stroke-width="{weight:g}"'
    if kind in ("dot", "ring"):
        (x, y), fill = points[0], colour if kind == "dot" else "fff"
        return (
            f'<circle cx="{x:.1f}" cy="{height - y:.1f}" r="{DOT_RADIUS}" fill="#{fill}" {stroke}/>'
        )
    path = " ".join(f"{x:.1f},{height - y:.1f}" for x, y in points)
    if kind == "area":
        return f'<polygon points="{path}" fill="#{colour}"/>'
    dashes = f' stroke-dasharray="{DASH} {GAP}"' if kind == "dashes" else ""
    return f'<polyline points="{path}" fill="none" {stroke}{dashes}/>'
