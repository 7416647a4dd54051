"""Read TeX maths into a tree, refusing whatever is unknown or malformed."""

import re
from collections import deque
from functools import lru_cache
from typing import NamedTuple

from exgen.errors import ExgenError, unknown
from exgen.exporters.markup.maths import symbols
from exgen.exporters.markup.slots import MARK


class Node(NamedTuple):
    """A symbol of a kind in `symbols`, or one of these.

    | kind | text | children |
    |---|---|---|
    | number, sign, function, limits, words | as printed | |
    | space | width in ems | |
    | row | | its items |
    | fraction, binomial | | upper, lower |
    | root | | radicand, index |
    | scripts, stack | | base, lower, upper |
    | accent | command | base |
    | brace | ⏟ or ⏞ | base |
    | fenced | | opening, row, closing |
    | sized | height in ems | delimiter |
    | style | display or inline | row |
    | boxed | | row |
    | table | aligned, cases, or l, c or r for each column | rows of cells |
    """

    kind: str
    text: str = ""
    children: tuple["Node", ...] = ()


EMPTY = Node("row")
_TOKEN = re.compile(
    r"\\(?:text(?:rm|normal)?|mbox)\s*\{(?:\\.|[^\\{}]|\{[^{}]*\})*\}"
    r"|\\(?:begin|end)\s*\{[^{}]*\}|\\operatorname\*|\\[A-Za-z]+|\\.|\S"
)
_LEADING = re.compile(r"(?<=\\\\)\[-?[\d.]+ ?(pt|mm|cm|em|ex)\]")  # left to each engine
_SIZES = {"big": "1.2", "Big": "1.8", "bigg": "2.4", "Bigg": "3"}
_SIZED = re.compile(r"\\([bB]igg?)([lrm]?)")
_BARS = {"|": "vert", r"\vert": "vert", r"\|": "Vert", r"\Vert": "Vert", "‖": "Vert"}
_MATRICES = {
    "matrix": "",
    "pmatrix": "()",
    "bmatrix": "[]",
    "Bmatrix": "{}",
    "vmatrix": "||",
    "Vmatrix": "‖‖",
}
_ENDINGS = ("}", "&", "\\\\", r"\right", "")
_BEFORE_A_SIGN = {"binary", "sign", "relation", "opening", "punctuation", "large"}


@lru_cache(maxsize=4096)
def parse(tex: str) -> Node:
    try:
        return _TexParser(tex).formula()
    except ExgenError as error:
        raise ExgenError(f"cannot set ${tex.strip()}$: {error}") from None


def core(node: Node) -> Node:
    """The symbol that decides how a node is spaced."""
    return core(node.children[0]) if node.kind in ("scripts", "stack", "sized") else node


def _row(items: list[Node]) -> Node:
    return items[0] if len(items) == 1 else Node("row", "", tuple(items))


def _pair_bars(tokens: list[str]) -> list[str]:
    """Tell the bars of |x| apart from each other, and from the lone bar of P(A|B)."""
    waiting: list[dict[str, int]] = [{}]
    for at, token in enumerate(tokens):
        if token in ("(", "[", "{", r"\{"):
            waiting.append({})
        elif token in (")", "]", "}", r"\}") and len(waiting) > 1:
            waiting.pop()
        elif token in ("&", "\\\\"):
            waiting[-1].clear()
        elif at and re.fullmatch(r"\\(left|middle|right|[bB]igg?[lrm])", tokens[at - 1]):
            continue
        elif (bar := _BARS.get(token)) and bar in waiting[-1]:
            tokens[waiting[-1].pop(bar)], tokens[at] = rf"\l{bar}", rf"\r{bar}"
        elif bar:
            waiting[-1][bar] = at
    return tokens


def _in_font(node: Node, font: str) -> Node:
    if node.kind in ("letter", "upright", "number"):
        text = "".join(symbols.in_font(character, font) for character in node.text)
        return Node("number" if node.kind == "number" else "upright", text)
    if node.kind == "table":
        raise ExgenError("a font command cannot hold an environment.")
    children = [_in_font(child, font) for child in node.children]
    if node.kind == "row" and children and all(child.kind == "upright" for child in children):
        return Node("upright", "".join(child.text for child in children))
    return node._replace(children=tuple(children))


def _words(text: str) -> Node:
    items = []
    for at, piece in enumerate(re.split(r"(?<!\\)\$", text)):
        if at % 2:
            items.append(_TexParser(piece).formula())
        elif command := re.search(r"\\(?![ %$#&_{}])[A-Za-z]*.?", piece):
            raise ExgenError(rf"{command[0]} is not supported inside \text.")
        elif piece:
            items.append(Node("words", re.sub(r"\\(.)|[{}]", r"\1", piece).replace("~", " ")))
    return _row(items)


class _TexParser:
    def __init__(self, tex: str) -> None:
        self.tokens = deque(_pair_bars(_TOKEN.findall(_LEADING.sub("", tex))))

    def peek(self) -> str:
        return self.tokens[0] if self.tokens else ""

    def take(self) -> str:
        return self.tokens.popleft() if self.tokens else ""

    def skip(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def expect(self, token: str) -> None:
        if (found := self.take()) != token:
            raise ExgenError(
                f"{found} is out of place." if found else f"the closing {token} is missing."
            )

    def formula(self) -> Node:
        return self.row_to("")

    def row_to(self, ending: str) -> Node:
        row = self.row(ending)
        self.expect(ending)
        return row

    def row(self, ending: str = "", before: str = "opening") -> Node:
        items: list[Node] = []
        while (token := self.peek()) not in (*_ENDINGS, ending) and not token.startswith(r"\end"):
            item = self.scripted()
            if item.kind == "binary" and before in _BEFORE_A_SIGN:
                item = item._replace(kind="sign")
            if item.kind != "space":
                before = core(item).kind
            items.append(item)
        return _row(items)

    def scripted(self) -> Node:
        base = EMPTY if self.peek() in ("_", "^", "'") else self.number() or self.atom()
        stacked = self.skip(r"\limits") or base.kind == "brace"
        scripts: dict[str, Node] = {}
        primes: list[Node] = []
        while self.peek() in ("_", "^", "'"):
            token = self.take()
            if token in scripts or (token == "'" and "^" in scripts):
                raise ExgenError("a double subscript or superscript needs braces.")
            if token == "'":
                primes.append(Node("ordinary", "′"))
            else:
                scripts[token] = self.argument(token)
        if not scripts and not primes:
            return base
        if len(primes) == 2:
            primes = [Node("ordinary", "″")]
        upper = _row([*primes, scripts["^"]] if "^" in scripts else primes)
        return Node("stack" if stacked else "scripts", "", (base, scripts.get("_", EMPTY), upper))

    def number(self) -> Node | None:
        digits = ""
        while self.peek().isdecimal() or (
            self.peek() == "." and len(self.tokens) > 1 and self.tokens[1].isdecimal()
        ):
            digits += self.take()
        return Node("number", digits) if digits else None

    def argument(self, command: str) -> Node:
        if self.peek() in (*_ENDINGS, "_", "^"):
            raise ExgenError(f"{command} lacks an argument.")
        return self.atom()

    def delimiter(self, kind: str) -> Node:
        token = self.take()
        found, text = symbols.SYMBOLS.get(token, ("", ""))
        if found not in ("opening", "closing") and text not in ("|", "‖", "/", "."):
            raise ExgenError(f"'{token}' is not a bracket.")
        return Node(kind or found, text.strip("."))

    def atom(self) -> Node:
        token = self.take()
        if token == "{":
            group = self.row_to("}")
            # Braces take away a symbol's spacing, as in 1{,}000.
            spaced = group.kind in ("punctuation", "relation")
            return group._replace(kind="ordinary") if spaced else group
        if token in symbols.SYMBOLS:
            return Node(*symbols.SYMBOLS[token])
        if token in symbols.SPACES:
            return Node("space", symbols.SPACES[token])
        if token.isdecimal() or re.fullmatch(MARK, token):
            return Node("number", token)
        if token.isalpha() and token.isascii():
            return Node("letter", token)
        if token.startswith("\\"):
            return self.command(token)
        raise ExgenError(f"the character {token} is not supported. Write it as a TeX command.")

    def command(self, token: str) -> Node:
        if token in symbols.ACCENTS:
            return Node("accent", token, (self.argument(token),))
        if token in symbols.FONTS:
            return _in_font(self.argument(token), symbols.FONTS[token])
        if re.fullmatch(symbols.FUNCTIONS, token):
            return Node("function", token[1:])
        if re.fullmatch(symbols.FUNCTIONS_WITH_LIMITS, token):
            return Node("limits", token[1:])
        if sized := _SIZED.fullmatch(token):
            kind = {"l": "opening", "r": "closing", "m": "relation", "": ""}[sized[2]]
            return Node("sized", _SIZES[sized[1]], (self.delimiter(kind),))
        if token.endswith("}"):
            command, _, content = token[:-1].partition("{")
            return self.environment(content) if "begin" in command else _words(content)
        return self.construct(token)

    def construct(self, token: str) -> Node:
        match name := token[1:]:
            case "frac" | "dfrac" | "tfrac" | "binom":
                kind = "binomial" if name == "binom" else "fraction"
                node = Node(kind, "", (self.argument(token), self.argument(token)))
                style = {"dfrac": "display", "tfrac": "inline"}.get(name)
                return Node("style", style, (node,)) if style else node
            case "sqrt":
                index = self.row_to("]") if self.skip("[") else EMPTY
                return Node("root", "", (self.argument(token), index))
            case "left":
                opening, row = self.delimiter("opening"), self.row_to(r"\right")
                return Node("fenced", "", (opening, row, self.delimiter("closing")))
            case "middle":
                return Node("sized", "", (self.delimiter("relation"),))
            case "operatorname" | "operatorname*":
                return Node("limits" if "*" in name else "function", self.name(token))
            case "overset" | "stackrel" | "underset":
                label, base = self.argument(token), self.argument(token)
                symbol = Node(*symbols.SYMBOLS.get(base.text, ("", "")))
                base = symbol if symbol.kind == "relation" else base
                labels = (label, EMPTY) if name == "underset" else (EMPTY, label)
                return Node("stack", "", (base, *labels))
            case "xrightarrow":
                return Node("stack", "", (Node("relation", "⟶"), EMPTY, self.argument(token)))
            case "underbrace" | "overbrace":
                return Node("brace", "⏟" if name == "underbrace" else "⏞", (self.argument(token),))
            case "boxed":
                return Node("boxed", "", (self.argument(token),))
            case "displaystyle" | "textstyle":
                return Node("style", "display" if "display" in name else "inline", (self.row(),))
            case "not" if (negated := {"=": "≠", r"\in": "∉"}.get(self.peek())) and self.take():
                return Node("relation", negated)
        known = [*symbols.SYMBOLS, *symbols.ACCENTS, *symbols.FONTS, r"\frac", r"\sqrt", r"\text"]
        near = [command for command in known if command[:2].lower() == token[:2].lower()]
        raise ExgenError(unknown("command", token, near or known))

    def name(self, command: str) -> str:
        argument = self.argument(command)
        items = argument.children if argument.kind == "row" else (argument,)
        if any(item.children for item in items):
            raise ExgenError(f"{command} takes plain letters only.")
        return "".join(" " if item.kind == "space" else item.text for item in items)

    def environment(self, name: str) -> Node:
        columns = {"aligned": "aligned", "split": "aligned", "cases": "cases", "gathered": "c"}
        if name == "array":
            columns[name] = self.name("array")
            if not re.fullmatch("[lcr]+", columns[name]):
                raise ExgenError("the columns of an array may only be l, c or r.")
        elif name not in columns and name not in _MATRICES:
            raise ExgenError(unknown("environment", name, [*columns, "array", *_MATRICES]))
        rows = self.rows(name)
        width = max(len(row.children) for row in rows)
        if width > {"cases": 2, "gathered": 1, "array": len(columns.get(name, ""))}.get(name, 99):
            raise ExgenError(f"a row of {name} has too many &.")
        table = Node("table", columns.get(name, "c" * width), rows)
        if brackets := ("{", "") if name == "cases" else _MATRICES.get(name):
            opening, closing = Node("opening", brackets[0]), Node("closing", brackets[1])
            return Node("fenced", "", (opening, table, closing))
        return table

    def rows(self, name: str) -> tuple[Node, ...]:
        rows: list[Node] = []
        while not rows or self.skip("\\\\"):
            cells = [self.row()]
            while self.skip("&"):
                continues = name in ("aligned", "split") and len(cells) % 2
                cells.append(self.row(before="letter" if continues else "opening"))
            rows.append(Node("row", "", tuple(cells)))
        self.expect(rf"\end{{{name}}}")
        return tuple(rows[:-1] if len(rows) > 1 and cells == [EMPTY] else rows)
