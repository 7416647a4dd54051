"""Texts as readable Unicode, for terminals and spreadsheets."""

from textwrap import indent

from exgen.exporters.markup.markdown import MarkupWriter
from exgen.exporters.markup.maths.plain import plain
from exgen.exporters.markup.slots import converter


class _Plain(MarkupWriter):
    line_break = "\n"

    def words(self, text: str) -> str:
        return text

    def maths(self, tex: str, display: bool) -> str:
        return plain(tex)

    def emphasis(self, content: str, strong: bool) -> str:
        return content

    def code(self, text: str, block: bool) -> str:
        return text

    def items(self, items: list[str], numbered: bool) -> str:
        return "\n".join(
            f"{f'{number}.' if numbered else '•'} {indent(item, '  ').lstrip()}"
            for number, item in enumerate(items, 1)
        )

    def table(self, rows: list[list[str]], aligns: list[str]) -> str:
        return "\n".join(" | ".join(row) for row in rows)


to_plain = converter(_Plain.blocks)
