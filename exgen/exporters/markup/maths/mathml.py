"""Maths as MathML that is valid MathML 2 and needs no more than a browser's MathML Core."""

from xml.etree.ElementTree import Element, tostring

from exgen.exporters.markup.maths.parser import EMPTY, Node, core, parse
from exgen.exporters.markup.maths.symbols import ACCENTS

_ALIGNS = {"l": "left", "c": "center", "r": "right"}
_THIN = "0.167em"


def mathml(tex: str, display: bool) -> str:
    root = _tag("math", _element(parse(tex)), xmlns="http://www.w3.org/1998/Math/MathML")
    if display:
        root.set("display", "block")
    return tostring(root, encoding="unicode", short_empty_elements=False)


def _tag(name: str, *content: Element | str, **attributes: str) -> Element:
    element = Element(name, attributes)
    for item in content:
        if isinstance(item, str):
            element.text = item
        else:
            element.append(item)
    return element


def _element(node: Node) -> Element:
    kind, text, children = node
    match kind:
        case "row":
            return _row(children)
        case "letter":
            return _tag("mi", text)
        case "upright" | "function" | "limits":
            return _tag("mi", text, mathvariant="normal")
        case "number":
            return _tag("mn", text)
        case "words":
            return _tag("mtext", text.replace(" ", "\N{NO-BREAK SPACE}"))
        case "space":
            return _tag("mspace", width=f"{text}em")
        case "opening" | "closing" | "ordinary" | "sign":
            return _tag("mo", text, stretchy="false", lspace="0em", rspace="0em")
        case "binary" | "relation":
            return _tag("mo", text, form="infix", stretchy="false")
        case "punctuation" | "large":
            return _tag("mo", text)
        case "fraction":
            return _tag("mfrac", *map(_element, children))
        case "binomial":
            stack = _tag("mfrac", *map(_element, children), linethickness="0")
            return _tag("mrow", _tag("mo", "("), stack, _tag("mo", ")"))
        case "root" if children[1] == EMPTY:
            return _tag("msqrt", _element(children[0]))
        case "root":
            return _tag("mroot", *map(_element, children))
        case "scripts" | "stack":
            return _scripts(node)
        case "accent":
            accent = ACCENTS[text]
            mark = _tag("mo", accent.alone, stretchy=str(accent.wide).lower())
            # As an accent, a bar is drawn touching its letter in Chromium.
            close = str(accent.spoken != "bar").lower()
            return _tag("mover", _element(children[0]), mark, accent=close)
        case "brace":
            name = "munder" if text == "⏟" else "mover"
            return _tag(name, _element(children[0]), _tag("mo", text, stretchy="true"))
        case "fenced":
            opening, row, closing = children
            return _tag("mrow", _fence(opening), _element(row), _fence(closing))
        case "sized":
            size = {"minsize": f"{text}em", "maxsize": f"{text}em"} if text else {}
            return _fence(children[0], **size)
        case "style":
            displayed = str(text == "display").lower()
            return _tag("mstyle", _element(children[0]), displaystyle=displayed)
        case "boxed":
            return _tag("menclose", _element(children[0]), notation="box")
    return _table(node)


def _fence(delimiter: Node, **size: str) -> Element:
    space = _THIN if delimiter.kind == "relation" else "0em"
    return _tag(
        "mo", delimiter.text, stretchy="true", symmetric="true", lspace=space, rspace=space, **size
    )


def _row(items: tuple[Node, ...]) -> Element:
    row = _tag("mrow")
    before = "opening"
    for item in items:
        kind = core(item).kind
        pair = {before, kind}
        # TeX sets the name of a function off from its neighbours, but not from a bracket.
        if pair & {"function", "limits"} and not pair & {"opening", "binary", "relation"}:
            row.append(_tag("mspace", width=_THIN))
        row.append(_element(item))
        before = kind
    return row


def _scripts(node: Node) -> Element:
    base, lower, upper = node.children
    element = _element(base)
    if base.kind == "limits":
        element = _tag("mo", base.text, movablelimits="true", lspace="0em", rspace="0em")
    stacked = node.kind == "stack" or base.kind == "limits"
    stacked |= base.kind == "large" and base.text not in "∫∬"
    below, above = ("under", "over") if stacked else ("sub", "sup")
    name = "m" + below * (lower != EMPTY) + above * (upper != EMPTY)
    scripts = [_element(script) for script in (lower, upper) if script != EMPTY]
    return _tag(name, element, *scripts) if scripts else element


def _table(node: Node) -> Element:
    table = _tag("mtable")
    if node.text == "aligned":
        table.attrib.update(displaystyle="true", columnspacing="0em")
    letters = {"aligned": "rl", "cases": "l"}.get(node.text, node.text)
    for row in node.children:
        cells = []
        for at, cell in enumerate(row.children):
            align = _ALIGNS[letters[at % len(letters)]]
            content = _element(cell)
            # Chromium centres every cell. Content of no width starts at one place all the same,
            # and its invisible twin in the next column makes the room for it.
            if align == "left":
                cells += [_tag("mtd", _tag("mpadded", content, width="0em"))]
                content = _tag("mphantom", content)
            cells.append(_tag("mtd", content, columnalign=align))
        table.append(_tag("mtr", *cells))
    return table
