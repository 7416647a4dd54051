"""Texts as readable Unicode, for terminals and spreadsheets."""

import re
from textwrap import indent

from exgen.exporters.document import Text
from exgen.exporters.markup.markdown import MarkupWriter
from exgen.exporters.markup.maths.plain import plain
from exgen.exporters.markup.slots import converter
from exgen.model.icon import Icon

_LEFT, _RIGHT = "\x1e", "\x1f"  # each starts a cell; no source may hold them
_CELL = re.compile(f"([{_LEFT}{_RIGHT}])([^{_LEFT}{_RIGHT}]*)")
_TABLE = re.compile(f"[{_LEFT}{_RIGHT}].*(?:\n *[{_LEFT}{_RIGHT}].*)*")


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

    def icon(self, icon: Icon) -> str:
        return f"[{icon.alt}]"

    def items(self, items: list[str], numbered: bool) -> str:
        return "\n".join(
            f"{f'{number}.' if numbered else '•'} {indent(item, '  ').lstrip()}"
            for number, item in enumerate(items, 1)
        )

    def table(self, rows: list[list[str]], aligns: list[str]) -> str:
        starts = [_RIGHT if align == "right" else _LEFT for align in aligns]
        return "\n".join("".join(map(str.__add__, starts, row)) for row in rows)


_unaligned = converter(_Plain.blocks)


def to_plain(text: Text) -> str:
    plain = _unaligned(text)
    return _TABLE.sub(_aligned, plain) if _LEFT in plain or _RIGHT in plain else plain


def _aligned(table: re.Match[str]) -> str:
    """Once the slots are filled, for only then are the widths known."""
    rows = [_CELL.findall(line) for line in table[0].split("\n")]
    widths = [max(len(cell) for _, cell in column) for column in zip(*rows, strict=True)]

    def padded(cell: tuple[str, str], width: int) -> str:
        return cell[1].rjust(width) if cell[0] == _RIGHT else cell[1].ljust(width)

    return "\n".join(" | ".join(map(padded, row, widths)).rstrip() for row in rows)
