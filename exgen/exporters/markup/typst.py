"""Texts as Typst markup, for the page template."""

import re

from exgen.exporters.markup.markdown import MarkupWriter
from exgen.exporters.markup.maths.typst import equation, string
from exgen.exporters.markup.slots import converter
from exgen.model.icon import Icon

_LIGATURE = re.compile(r"--|<<|>>|,,|''|[`!?]`")  # which the font joins, as TeX does


def escape(text: str) -> str:
    """Markup that prints plain text as typed."""
    if _LIGATURE.search(text):
        return f"#text(ligatures: false, {string(text)});"
    return f"#{string(text)};" if text else ""


def wrapped_image(url: str, width: float, height: float) -> str:
    """A string that holds it inside an SVG, since the engine takes only text."""
    size = f"width='{width}pt' height='{height}pt'"
    return f"\"<svg xmlns='http://www.w3.org/2000/svg' {size}><image {size} href='{url}'/></svg>\""


class _TypstWriter(MarkupWriter):
    line_break = "#linebreak();"
    _beside_icons = ""

    def words(self, text: str) -> str:
        # Typst drops a bare space after a displayed formula, but would print one in a string.
        return " " * text.startswith(" ") + escape(text.lstrip(" "))

    def maths(self, tex: str, display: bool) -> str:
        return equation(tex, display)

    def emphasis(self, content: str, strong: bool) -> str:
        return f"#{'strong' if strong else 'emph'}[{content}];"

    def code(self, text: str, block: bool) -> str:
        return f"#{'listing' if block else 'raw'}({string(text)});"

    def icon(self, icon: Icon) -> str:
        self._beside_icons = " + horizon"
        svg = wrapped_image(icon.url, icon.width, icon.height)
        image = f'image(bytes({svg}), format: "svg", alt: {string(icon.alt)})'
        return f"#box(baseline: {icon.height / 2:.1f}pt - 0.3em, {image});"

    def printout(self, content: str) -> str:
        return f"#unbroken[{content}];"

    def items(self, items: list[str], numbered: bool) -> str:
        return f"#{'enum' if numbered else 'list'}[{']['.join(items)}];"

    def table(self, rows: list[list[str]], aligns: list[str]) -> str:
        head, *body = ["".join(f"[{cell}], " for cell in row) for row in rows]
        sides = ", ".join(align + self._beside_icons for align in aligns)
        return f"#ruled(({sides},), table.header({head}), {''.join(body)});"


def _remembered(source: str) -> str:
    markup = _TypstWriter.blocks(source)
    return markup and f"#markup({string(markup)});"


to_typst = converter(_remembered)
