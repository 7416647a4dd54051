"""Texts as HTML with MathML, arranged so that a browser breaks their lines well."""

import re
from itertools import pairwise
from xml.etree.ElementTree import Element, fromstring, tostring

from exgen.exporters.markup.html import MathmlHtml
from exgen.exporters.markup.slots import MARK, converter

_FITS_A_PHONE = 20  # characters
_REACHABLE = ' tabindex="0"'  # what may scroll sideways must take the keyboard's focus
_PUNCTUATED = re.compile(r"([(“‘]*)(<math>.*?</math>)([.,;:?!)”’]*)")


class _Flowing(MathmlHtml):
    def maths(self, tex: str, display: bool) -> str:
        formula = re.sub(' xmlns="[^"]*"', "", super().maths(tex, False), count=1)
        (root,) = fromstring(re.sub("(>[′″]</mo>)", r' class="prime"\1', formula))
        items = _chain(root)
        # No browser breaks a formula, so on a phone a line of working would lose its result.
        stages = _rows(items, _breaks(items) if display or _is_long(root) else [])
        opening = '<math displaystyle="true">' if display else "<math>"
        line = "".join(f"{opening}{_breakable(stage)}</math>" for stage in stages)
        reachable = _REACHABLE * any(map(_is_long, stages))
        return f'<span class="displayed"{reachable}>{line}</span>' if display else line


def _breaks(items: list[Element]) -> list[int]:
    """Before each relation but an equation's first, and at a wide space between two equations."""
    breaks, equated, space = [], False, 0
    for at, item in enumerate(items):
        if item.tag == "mspace" and item.get("width") in ("1em", "2em"):
            space = at + 1
        elif item.text in ("=", "≈"):
            breaks += [space or at] * equated
            equated, space = True, 0
    return breaks


def _chain(line: Element) -> list[Element]:
    """A line's items. Aligned rows that each continue the one above make one line."""
    if line.tag == "mrow":
        return _chain(line[0]) if len(line) == 1 else list(line)
    if line.tag != "mtable" or not line.get("displaystyle") or any(len(row) != 3 for row in line):
        return [line]
    # A row holds its left side, its right side in padding, and the right side's phantom.
    rights = [_chain(row[1][0][0]) for row in line]
    for row, right in zip(line[1:], rights[1:], strict=True):
        if any(row[0].itertext()) or not right or right[0].get("form") != "infix":
            return [line]
    return _chain(line[0][0][0]) + [item for right in rights for item in right]


def _is_long(row: Element) -> bool:
    return len(re.sub(MARK, "0.0000", "".join(row.itertext()))) > _FITS_A_PHONE


def _breakable(formula: Element) -> str:
    """Groups the terms of each long row, even under a root, for a narrow screen to wrap."""
    for row in list(formula.iter("mrow")):
        operators = [at for at, item in enumerate(row) if at and item.get("form") == "infix"]
        if operators and _is_long(row):
            row[:] = _rows(list(row), operators)
            row.set("class", "terms")
    return tostring(formula, encoding="unicode", method="html")


def _rows(items: list[Element], cuts: list[int]) -> list[Element]:
    rows = []
    for start, end in pairwise([0, *cuts, len(items)]):
        rows.append(Element("mrow"))
        rows[-1].extend(items[start:end])
    return rows


def _tied(html: str) -> str:
    """A browser would break a line between a formula and its comma."""
    return _PUNCTUATED.sub(
        lambda found: f'<span class="tied">{found[0]}</span>' if found[1] or found[3] else found[0],
        html,
    )


def _blocks(source: str) -> str:
    return re.sub("<(table|pre)>", rf"<\1{_REACHABLE}>", _tied(_Flowing.blocks(source)))


to_blocks = converter(_blocks)
to_inline = converter(lambda source: _tied(_Flowing.inline(source)))
