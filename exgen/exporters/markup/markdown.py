"""The Markdown that exercises may use, and the walk that every writer shares."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from html import unescape
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from exgen.errors import ExgenError
from exgen.exporters.markup.formatted import IN_MATHS, IN_PROSE
from exgen.exporters.markup.slots import MARK, as_typed
from exgen.model.icon import DATA_URL, Icon

_PARSER = (
    MarkdownIt("commonmark", {"html": False, "typographer": True})
    .enable(["table", "smartquotes"])
    .disable(["code", "reference", "autolink"])
)
# Formulas are lifted out before Markdown is read, or the bars of |r| would split a table's cell.
_FORMULA = re.compile(
    rf"""(?P<stray>\\\(|\\begin\b)
    | \\. | (?P<ticks>`+|~~~+).+?(?P=ticks)
    | \$\$(?P<display>.+?)\$\$
    | \$(?!\s)(?P<inline>(?:\\text\w*\{{[^{{}}]*\}}|\\.|[^\\$])++)(?<![^\\]\s)\$(?!\d)
    | (?P<unclosed>\$(?!\d|{MARK}))""",
    re.VERBOSE | re.DOTALL,
)
_FIRST_FORMULA = 0x100000
_LIFTED = re.compile("([\U00100000-\U0010ffff])")
_ICON = re.compile(rf"({DATA_URL.pattern}) (\d+\.\d+)x(\d+\.\d+)")
_PRINTOUT = {"fence", "table"}
_NAMES = {"hr": "horizontal rule", "blockquote": "block quotation"}


class MarkupWriter(ABC):
    """Writes one source in an output language."""

    between_blocks = "\n\n"
    line_break: str

    def __init__(self) -> None:
        self._formulas: list[tuple[str, bool]] = []

    @classmethod
    def blocks(cls, source: str) -> str:
        writer = cls()
        return writer._blocks(writer._parse(source))

    @classmethod
    def inline(cls, source: str) -> str:
        """Like `blocks`, but a lone paragraph is left bare, to run on in a line."""
        writer = cls()
        blocks = writer._parse(source)
        if [block.type for block in blocks] == ["paragraph"]:
            return writer._spans(blocks[0])
        return writer._blocks(blocks)

    @abstractmethod
    def words(self, text: str) -> str: ...

    @abstractmethod
    def maths(self, tex: str, display: bool) -> str: ...

    @abstractmethod
    def emphasis(self, content: str, strong: bool) -> str: ...

    @abstractmethod
    def code(self, text: str, block: bool) -> str: ...

    @abstractmethod
    def items(self, items: list[str], numbered: bool) -> str: ...

    @abstractmethod
    def table(self, rows: list[list[str]], aligns: list[str]) -> str:
        """The first row is the header; a column aligns `left`, `center` or `right`."""

    @abstractmethod
    def icon(self, icon: Icon) -> str: ...

    def paragraph(self, content: str) -> str:
        return content

    def printout(self, content: str) -> str:
        """Code and tables that follow each other, as in a program's output."""
        return content

    def _parse(self, source: str) -> list[SyntaxTreeNode]:
        prose = _FORMULA.sub(self._lift, source).translate(IN_PROSE)
        return SyntaxTreeNode(_PARSER.parse(prose)).children

    def _lift(self, match: re.Match[str]) -> str:
        if match["stray"]:
            raise ExgenError(f"{match[0]} stands outside maths. Write maths as $...$ or $$...$$.")
        if match["unclosed"]:
            raise ExgenError(
                "a $ has no partner. Write maths as $x$, with no space just inside the dollars, "
                r"and a dollar sign as \$."
            )
        if "](data:image/" in match[0]:
            raise ExgenError("an icon cannot stand in maths or code. Put it outside them.")
        if not (tex := match["display"] or match["inline"]):
            return match[0]
        tex = re.sub(r"\s+", " ", tex).translate(IN_MATHS)
        self._formulas.append((tex, bool(match["display"])))
        return chr(_FIRST_FORMULA + len(self._formulas) - 1)

    def _blocks(self, nodes: Iterable[SyntaxTreeNode]) -> str:
        written = []
        for _, group in groupby(nodes, lambda node: node.type in _PRINTOUT):
            run = list(group)
            content = self.between_blocks.join(map(self._node, run))
            mixed = {node.type for node in run} == _PRINTOUT
            written.append(self.printout(content) if mixed else content)
        return self.between_blocks.join(written)

    def _spans(self, parent: SyntaxTreeNode) -> str:
        return "".join(map(self._node, parent.children))

    def _node(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text":
                return "".join(map(self._piece, filter(None, _LIFTED.split(node.content))))
            case "inline":
                return self._spans(node)
            case "paragraph":
                return self._spans(node) if node.hidden else self.paragraph(self._spans(node))
            case "softbreak":
                return self.words(" ")
            case "hardbreak":
                return self.line_break
            case "em" | "strong":
                return self.emphasis(self._spans(node), node.type == "strong")
            case "code_inline" | "fence":
                return self.code(as_typed(node.content.rstrip("\n")), node.type == "fence")
            case "image":
                found = _ICON.fullmatch(f"{node.attrs['src']} {node.attrs.get('title')}")
                if not found:
                    raise ExgenError(
                        "a Markdown image is not supported. In an exercise, use ex.image() for a "
                        "figure, or ex.icon() for an image in a text."
                    )
                size = float(found[2]), float(found[3])
                return self.icon(Icon(found[1], unescape(node.content), *size))
            case "bullet_list" | "ordered_list":
                if node.attrs.get("start", 1) != 1:
                    raise ExgenError("a numbered list must start at 1.")
                items = [self._blocks(item.children) for item in node.children]
                return self.items(items, node.type == "ordered_list")
            case "table":
                rows = [row.children for section in node.children for row in section.children]
                styles = [str(cell.attrs.get("style", "left")) for cell in rows[0]]
                aligns = [style.removeprefix("text-align:") for style in styles]
                return self.table([list(map(self._spans, row)) for row in rows], aligns)
        raise ExgenError(
            f"a Markdown {_NAMES.get(node.type, node.type)} is not supported. "
            "Use paragraphs, emphasis, lists, tables, code and maths."
        )

    def _piece(self, piece: str) -> str:
        if _LIFTED.match(piece):
            return self.maths(*self._formulas[ord(piece) - _FIRST_FORMULA])
        return self.words(piece)


def filled_tex(tex: str) -> str:
    """Ready a formula for TeX itself, where a number is one item only inside braces."""
    argument = rf"((?:[_^}}|]|\\(?:sqrt|[dt]?frac|binom))\s*)({MARK}+)"
    braced = re.sub(argument, lambda m: m[1] + "".join(f"{{{mark}}}" for mark in m[2]), tex)
    return re.sub(r"(?<!\\)%", r"\\%", as_typed(braced))
