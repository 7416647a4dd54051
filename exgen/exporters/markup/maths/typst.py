"""Maths in Typst's notation, spaced as TeX would space it."""

from exgen.exporters.markup.maths.parser import EMPTY, Node, parse
from exgen.exporters.markup.maths.symbols import ACCENTS

_ALIGNS = {"l": ("&", ""), "c": ("", ""), "r": ("", "&")}


def string(text: str) -> str:
    """A Typst string literal."""
    return '"' + text.replace("\\", r"\\").replace('"', r"\"").replace("\n", r"\n") + '"'


def typst(tex: str) -> str:
    node = parse(tex)
    first, *rest = node.children if node.kind == "row" and node.children else [node]
    if first[:2] == ("table", "aligned") and all(item.text in (".", ",") for item in rest):
        return _join([r" \ ".join(map(_aligned, first.children)), *map(_set, rest)])
    return _set(node)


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
        case "accent" if text == r"\overline":
            return f"overline({_set(children[0])})"
        case "accent":
            return f'accent({_set(children[0])}, "{ACCENTS[text].combining}")'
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
    return "\\" + symbol if symbol.isascii() and symbol else symbol or '""'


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
