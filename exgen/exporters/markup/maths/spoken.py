"""Maths in English words, as the alternative text of a formula."""

import unicodedata

from exgen.exporters.markup.maths.parser import EMPTY, Node, core, parse
from exgen.exporters.markup.maths.symbols import ACCENTS, SPOKEN

_POWERS = {"2": "squared", "3": "cubed", "T": "transpose"}
_NAMES = {("chi", "2"): "chi squared", ("Phi", "minus 1"): "Phi inverse"}
_MARKS = ("⊤", "⊺", "′", "″", "∗", "†")


def spoken(tex: str) -> str:
    return " ".join(_say(parse(tex)).split())


def _say(node: Node) -> str:
    kind, text, children = node
    match kind:
        case "space":
            return ""
        case "fraction":
            upper, lower = map(_say, children)
            if any(child.kind in ("row", "fraction") for child in children):
                return f"the fraction {upper} over {lower} end fraction"
            return f"{upper} over {lower}"
        case "binomial":
            return " choose ".join(map(_say, children))
        case "root":
            index = "square root" if children[1] == EMPTY else f"root {_say(children[1])}"
            return f"{index} of {_closed(children[0], 'root')}"
        case "scripts" | "stack":
            return _scripts(node)
        case "accent":
            return f"{_say(children[0])} {ACCENTS[text].spoken}"
        case "table" if text in ("aligned", "cases"):
            return "; ".join(map(_say, children))
        case "table":
            rows = [", ".join(map(_say, row.children)) for row in children]
            return "; ".join(f"row {number}: {row}" for number, row in enumerate(rows, 1))
    if children:
        return " ".join(map(_say, children))
    letters = unicodedata.normalize("NFKC", text) if kind == "upright" else text
    key = ("binary" if kind == "sign" else kind, text)
    return (
        SPOKEN.get(key)
        or SPOKEN.get(("letter", letters))
        or SPOKEN.get(("ordinary", text), letters)
    )


def _closed(node: Node, name: str) -> str:
    return _say(node) + f" end {name}" * (node.kind == "row")


def _scripts(node: Node) -> str:
    base, lower, upper = node.children
    if core(base).kind in ("large", "limits") or node.kind == "stack":
        words = ("from", "to") if EMPTY not in (lower, upper) else ("over", "with")
        limits = [
            f"{word} {_say(n)}" for word, n in zip(words, (lower, upper), strict=True) if n != EMPTY
        ]
        return " ".join([_say(base), *limits]) + ","
    said = _say(base)
    if name := _NAMES.get((said, _say(upper))):
        said, upper = name, EMPTY
    if lower != EMPTY:
        said += f" sub {_closed(lower, 'sub')}"
    if (power := _say(upper)) in _POWERS:
        return f"{said} {_POWERS[power]}"
    if upper == EMPTY or upper.text in _MARKS:
        return f"{said} {power}"
    if upper.kind == "words":
        return f"{said} superscript {power}"
    return f"{said} to the power {_closed(upper, 'power')}"
