"""Texts as XHTML, with maths left for MathJax or set as MathML."""

import re
from html import escape
from itertools import repeat

from exgen.exporters.document import Text
from exgen.exporters.markup.markdown import MarkupWriter, filled_tex
from exgen.exporters.markup.maths.mathml import mathml
from exgen.exporters.markup.slots import converter
from exgen.model.icon import DATA_URL, Icon, icon_name

_EMBEDDED = re.compile(f'<img src="({DATA_URL.pattern})')


class _HtmlWriter(MarkupWriter):
    between_blocks = "\n"
    line_break = "<br/>"

    def words(self, text: str) -> str:
        return escape(text, quote=False)

    def maths(self, tex: str, display: bool) -> str:
        tex = self.words(filled_tex(tex))
        return rf"\[{tex}\]" if display else rf"\({tex}\)"

    def emphasis(self, content: str, strong: bool) -> str:
        return f"<strong>{content}</strong>" if strong else f"<em>{content}</em>"

    def code(self, text: str, block: bool) -> str:
        code = f"<code>{self.words(text)}</code>"
        return f"<pre>{code}</pre>" if block else code

    def icon(self, icon: Icon) -> str:
        size = f'width="{icon.width * 4 / 3:.0f}" height="{icon.height * 4 / 3:.0f}"'
        return f'<img src="{icon.url}" alt="{escape(icon.alt)}" {size}/>'

    def paragraph(self, content: str) -> str:
        return f"<p>{content}</p>"

    def items(self, items: list[str], numbered: bool) -> str:
        content = "".join(f"<li>{item}</li>" for item in items)
        return f"<ol>{content}</ol>" if numbered else f"<ul>{content}</ul>"

    def table(self, rows: list[list[str]], aligns: list[str]) -> str:
        def cell(content: str, align: str, heads: str) -> str:
            if heads and content:
                return f'<th scope="{heads}" align="{align}">{content}</th>'
            return f'<td align="{align}">{content}</td>'

        # Words on the left of columns of numbers are the headings of their rows.
        headed = aligns[0] == "left" and set(aligns[1:]) == {"right"}
        scopes = ["row" * headed] + [""] * len(aligns)
        head = f"<tr>{''.join(map(cell, rows[0], aligns, repeat('col')))}</tr>"
        body = "".join(f"<tr>{''.join(map(cell, row, aligns, scopes))}</tr>" for row in rows[1:])
        return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"


class MathmlHtml(_HtmlWriter):
    def maths(self, tex: str, display: bool) -> str:
        return mathml(tex, display)


_html, _inline_html = converter(_HtmlWriter.blocks), converter(_HtmlWriter.inline)
_mathml, _inline_mathml = converter(MathmlHtml.blocks), converter(MathmlHtml.inline)


def to_html(text: Text, *, inline: bool = False) -> str:
    r"""Maths stays TeX, inside `\( \)` or `\[ \]`. With `inline`, a lone paragraph has no `<p>`."""
    return _inline_html(text) if inline else _html(text)


def with_linked_icons(html: str, folder: str = "") -> str:
    """For a package, which holds each icon as a file."""
    return _EMBEDDED.sub(lambda found: f'<img src="{folder}{icon_name(found[1])}', html)


def to_mathml_html(text: Text, *, inline: bool = False) -> str:
    """Like `to_html`, with maths as MathML."""
    return _inline_mathml(text) if inline else _mathml(text)
