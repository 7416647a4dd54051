"""Maths as a line of Unicode text."""

import re
import unicodedata

from exgen.exporters.markup.maths.parser import EMPTY, Node, core, parse
from exgen.exporters.markup.maths.symbols import ACCENTS

_LOWERED = dict(
    zip("0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)
_RAISED = dict(zip("0123456789+−=()inkT⊤⊺′″∗†", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿᵏᵀᵀᵀ′″*†", strict=True))
_SEPARATING = {"binary", "sign", "relation", "punctuation"}


def plain(tex: str) -> str:
    return " ".join(_text(parse(tex)).split())


def _text(node: Node) -> str:
    kind, text, children = node
    match kind:
        case "row":
            return _row(children)
        case "binary" | "relation":
            return "·" if text == "⋅" else f" {text} "
        case "punctuation":
            return f"{text} "
        case "space":
            return "" if text.startswith("-") else " "
        case "fraction":
            return "/".join(map(_operand, children))
        case "binomial":
            return "({} choose {})".format(*map(_operand, children))
        case "root":
            return f"{_script(children[1], _RAISED, '')}√{_operand(children[0])}"
        case "scripts" | "stack":
            base, lower, upper = children
            scripts = _script(lower, _LOWERED, "_") + _script(upper, _RAISED, "^")
            if base.kind in ("binary", "relation"):
                return f" {base.text}{scripts} "
            return _operand(base) + scripts
        case "accent":
            base_text = _text(children[0])
            if len(base_text) == 1:
                return base_text + ACCENTS[text].combining
            return f"{ACCENTS[text].spoken}({base_text})"
        case "table":
            between = " " if text == "aligned" else ", "
            rows = [between.join(_text(c).strip(", ") for c in row.children) for row in children]
            continued = [row.children[0] == EMPTY for row in children]
            return "".join(
                (" " if on else "; ") + row for on, row in zip(continued, rows, strict=True)
            )[1:].strip()
    return "".join(map(_text, children)) if children else text


def _row(items: tuple[Node, ...]) -> str:
    kinds = ["opening", *(core(item).kind for item in items), "closing"]
    pieces = []
    for before, item, after in zip(kinds, items, kinds[2:], strict=False):
        piece = _text(item)
        alone = before in {*_SEPARATING, "opening"} and after in {*_SEPARATING, "closing"}
        if (_is_fraction(item) and not alone) or (before == "ordinary" and _is_fraction(item)):
            piece = f"({piece})"
        elif core(item).kind in ("function", "limits", "large"):
            piece = " " * (before != "opening") + piece + " " * (after not in ("opening", "fenced"))
        elif item.kind == "root" and after not in {*_SEPARATING, "closing", "ordinary"}:
            piece += " "
        pieces.append(piece)
    return "".join(pieces)


def _is_fraction(node: Node) -> bool:
    return node.kind == "fraction" or (node.kind == "style" and _is_fraction(node.children[0]))


def _operand(node: Node) -> str:
    text = _text(node).strip()
    return f"({text})" if _is_fraction(node) or (node.kind == "row" and text) else text


def _script(node: Node, forms: dict[str, str], sign: str) -> str:
    text = _text(node).strip()
    tight = unicodedata.normalize("NFC", text.replace(" ", ""))
    if all(character in forms for character in tight):
        return "".join(forms[character] for character in tight)
    return sign + (text if re.fullmatch(r".|\w+", text) and node.kind != "row" else f"({text})")
