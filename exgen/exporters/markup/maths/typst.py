"""Maths in Typst's notation, spaced as TeX would space it."""

import re
from itertools import zip_longest

from exgen.exporters.markup.maths.parser import EMPTY, Node, parse
from exgen.exporters.markup.maths.spoken import spoken
from exgen.exporters.markup.maths.symbols import ACCENTS
from exgen.exporters.markup.slots import MARK

_SURE_TO_FIT = 70  # a line holds 85 digits; measuring is too slow to do for every formula
_KEPT_ON_A_LINE = 24
_ALIGNS = {"l": ("&", ""), "c": ("", ""), "r": ("", "&")}


def string(text: str) -> str:
    """A Typst string literal."""
    return '"' + text.replace("\\", r"\\").replace('"', r"\"").replace("\n", r"\n") + '"'


def equation(tex: str, display: bool) -> str:
    """A call to the page template that sets the formula, with its alternative text."""
    node = parse(tex)
    first, *rest = node.children if node.kind == "row" and node.children else [node]
    if display and first[:2] == ("table", "aligned") and all(n.text in (".", ",") for n in rest):
        body = _join([r" \ ".join(map(_aligned, first.children)), *map(_set, rest)])
    else:
        body = _set(node)
    call = "displayed" if display else "formula"
    if display and _width(node) > _SURE_TO_FIT:
        call = "wide-displayed"
    markup = f"{call}({string(spoken(tex) or 'space')}, ${body}$)"
    if (
        not display
        and _width(node) < _KEPT_ON_A_LINE
        and any(n.kind in ("relation", "binary") for n in rest)
    ):
        markup = f"box({markup})"
    return f"#{markup};"


def _width(node: Node) -> float:
    """A generous guess, in digits."""
    widths = [_width(child) for child in node.children]
    if node.kind in ("fraction", "binomial", "stack"):
        return max(widths) + 1
    if node.kind == "table":
        columns = zip_longest(*(row.children for row in node.children), fillvalue=EMPTY)
        return sum(max(map(_width, column)) + 2 for column in columns)
    if node.kind == "scripts":
        return widths[0] + 0.7 * max(widths[1:])
    if node.kind == "space":
        return 2 * float(node.text)
    if re.fullmatch(MARK, node.text):
        return 8
    return sum(widths) if widths else len(node.text) + 1.5 * (node.kind in ("relation", "binary"))


def _set(node: Node) -> str:
    kind, text, children = node
    match kind:
        case "row":
            return _join([_set(child) for child in children]) or '""'
        case "letter" | "number":
            return text
        case "upright":
            return f"upright({' '.join(text)})"
        case "words":
            return string(text)
        case "function":
            return f"op({string(text)})"
        case "limits":
            return f"op({string(text)}, limits: #true)"
        case "space":
            return f"#h({text}em);"
        case "fraction" | "binomial":
            return f"{'frac' if kind == 'fraction' else 'binom'}({', '.join(map(_set, children))})"
        case "root" if children[1] == EMPTY:
            return f"sqrt({_set(children[0])})"
        case "root":
            return f"root({_set(children[1])}, {_set(children[0])})"
        case "scripts" | "stack":
            return _scripts(node)
        case "accent":
            return f"{ACCENTS[text].typst}({_set(children[0])})"
        case "brace":
            return f"{'under' if text == '⏟' else 'over'}brace({_set(children[0])})"
        case "fenced":
            return _fenced(*children)
        case "sized" if text:
            delimiter = children[0]
            stretched = f"stretch({_escaped(delimiter.text)}, size: #{text}em)"
            return f'class("{delimiter.kind.replace("ordinary", "normal")}", {stretched})'
        case "sized":
            return f"mid({_escaped(children[0].text)})"
        case "style":
            return f"{text}({_set(children[0])})"
        case "boxed":
            return f"#boxed(${_set(children[0])}$);"
        case "table":
            return _table(node)
    # Typst would take these for relations or fences, and space them so.
    if text in ("|", "‖", "⊤", "⊥", "⊺", "⋮", "⋱", "\\", "/") or (
        kind == "ordinary" and text in ",:=<>"
    ):
        return f'class("{kind.replace("ordinary", "normal")}", {_escaped(text)})'
    if (kind, text) == ("punctuation", ":"):
        return r'class("punctuation", \:)'
    return _escaped(text)


def _escaped(symbol: str) -> str:
    return "\\" + symbol if symbol else '""'


def _join(pieces: list[str]) -> str:
    """Typst prints a space that stands next to a string; TeX would not."""
    joined = ""
    for piece in pieces:
        tight = not joined or joined.endswith('"') or piece.startswith('"')
        joined += piece if tight else f" {piece}"
    return joined


def _scripts(node: Node) -> str:
    base, lower, upper = node.children
    text = _set(base)
    if node.kind == "stack":
        text = f"limits({text})"
    elif base.kind == "relation":
        text = f"scripts({text})"
    scripts = []
    if lower != EMPTY:
        scripts.append(f"b: {_set(lower)}")
    if upper != EMPTY:
        scripts.append(f"t: {_set(upper)}")
    return f"attach({', '.join([text, *scripts])})"


def _fenced(opening: Node, row: Node, closing: Node) -> str:
    ends = [f'class("{end.kind}", {_escaped(end.text)})' for end in (opening, closing)]
    return f"lr({_join([ends[0], _set(row), ends[1]])})"


def _aligned(row: Node) -> str:
    cells = ["" if cell == EMPTY else _set(cell) for cell in row.children]
    return " wide & ".join(" & ".join(cells[at : at + 2]) for at in range(0, len(cells), 2))


def _table(node: Node) -> str:
    if node.text == "aligned":
        rows = [
            " & ".join(f"display({_set(cell)})" for cell in row.children) for row in node.children
        ]
    else:
        letters = node.text.replace("cases", "ll")
        rows = [
            ", ".join(
                _set(cell).join(_ALIGNS[letters[at % len(letters)]])
                for at, cell in enumerate(row.children)
            )
            for row in node.children
        ]
    return f"mat(delim: #none, column-gap: #1em, row-gap: #0.4em, {'; '.join(rows)})"
