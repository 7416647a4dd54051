"""Texts as HTML with MathML, arranged so that a browser breaks their lines well."""

import re
from xml.etree.ElementTree import Element, fromstring, tostring

from exgen.exporters.markup.html import MathmlHtml
from exgen.exporters.markup.slots import converter

_PUNCTUATED = re.compile(r"([(“‘]*)(<math>.*?</math>)([.,;:?!)”’]*)")


class _Flowing(MathmlHtml):
    def maths(self, tex: str, display: bool) -> str:
        formula = re.sub(' xmlns="[^"]*"', "", super().maths(tex, False), count=1)
        formula = re.sub("(>[′″]</mo>)", r' class="prime"\1', formula)
        return f'<span class="displayed">{_stages(formula)}</span>' if display else formula


def _stages(formula: str) -> str:
    """No browser breaks a formula, so on a phone a line of working would lose its result."""
    (root,) = fromstring(formula)
    stages, related = [Element("math", displaystyle="true")], False
    for item in root if root.tag == "mrow" else [root]:
        if item.tag == "mo" and item.text in ("=", "≈"):
            if related:
                stages.append(Element("math", displaystyle="true"))
            related = True
        stages[-1].append(item)
    return "".join(tostring(stage, encoding="unicode", method="html") for stage in stages)


def _tied(html: str) -> str:
    """A browser would break a line between a formula and its comma."""
    return _PUNCTUATED.sub(
        lambda found: f'<span class="tied">{found[0]}</span>' if found[1] or found[3] else found[0],
        html,
    )


to_blocks = converter(lambda source: _tied(_Flowing.blocks(source)))
to_inline = converter(lambda source: _tied(_Flowing.inline(source)))
