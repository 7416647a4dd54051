"""Texts as Typst markup, for the page template."""

import re

from exgen.exporters.markup.markdown import MarkupWriter
from exgen.exporters.markup.maths.typst import equation, string
from exgen.exporters.markup.slots import converter

_LIGATURE = re.compile(r"--|<<|>>|,,|''|[`!?]`")  # which the font joins, as TeX does


def escape(text: str) -> str:
    """Markup that prints plain text as typed."""
    if _LIGATURE.search(text):
        return f"#text(ligatures: false, {string(text)});"
    return f"#{string(text)};" if text else ""


class _Typst(MarkupWriter):
    line_break = "#linebreak();"

    def words(self, text: str) -> str:
        return escape(text)

    def maths(self, tex: str, display: bool) -> str:
        return equation(tex, display)

    def emphasis(self, content: str, strong: bool) -> str:
        return f"#{'strong' if strong else 'emph'}[{content}];"

    def code(self, text: str, block: bool) -> str:
        return f"#raw({string(text)}, block: {str(block).lower()});"

    def items(self, items: list[str], numbered: bool) -> str:
        return f"#{'enum' if numbered else 'list'}[{']['.join(items)}];"

    def table(self, rows: list[list[str]], aligns: list[str]) -> str:
        head, *body = ["".join(f"[{cell}], " for cell in row) for row in rows]
        return f"#ruled(({', '.join(aligns)},), table.header({head}), {''.join(body)});"


to_typst = converter(_Typst.blocks)
