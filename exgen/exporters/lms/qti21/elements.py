"""QTI's expressions, rules and declarations as trees.

A tree is serialized once, as a template for `str.format`. It holds slots such as `{key.low}`, and
none of the users' text.
"""

from collections.abc import Callable
from copy import copy
from decimal import Decimal
from operator import itemgetter
from string import Formatter
from typing import TypeAlias

from lxml import etree

from exgen.exporters.lms.xml import serialized

Element: TypeAlias = etree._Element
Branch = tuple[Element, list[Element]]
"""A condition and the rules that it guards. An undefined condition counts as false."""

_QTI = "http://www.imsglobal.org/xsd/imsqti_v2p1"
_LOCATION = "{http://www.w3.org/2001/XMLSchema-instance}schemaLocation"
# Importers tell the version of QTI from the schema's address.
ROOT = {
    "xmlns": _QTI,
    _LOCATION: f"{_QTI} http://www.imsglobal.org/xsd/qti/qtiv2p1/imsqti_v2p1.xsd",
}


def node(tag: str, *content: Element | str, **attributes: str) -> Element:
    """Children are copied, so that one expression can stand in several places."""
    element = etree.Element(tag, attributes)
    for item in content:
        if not isinstance(item, str):
            element.append(copy(item))
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + item
        else:
            element.text = (element.text or "") + item
    return element


def template(*elements: Element) -> str:
    return "".join(etree.tostring(element, encoding="unicode") for element in elements)


def file_template(root: Element) -> Callable[..., bytes]:
    """Fills as `str.format` does, but encodes the long fixed part once, and each slot apart."""
    pieces = list(Formatter().parse(serialized(root).decode()))
    fixed = [text.encode() for text, *_ in pieces]
    fields = [f"{{{field}}}" for _, field, *_ in pieces if field]
    distinct = list(dict.fromkeys(fields))
    order = [0] * (len(fixed) + len(fields))
    order[::2] = range(len(fixed))
    order[1::2] = (len(fixed) + distinct.index(field) for field in fields)
    arranged = itemgetter(*order)
    return lambda **slots: b"".join(
        arranged(fixed + [field.format_map(slots).encode() for field in distinct])
    )


def number(value: Decimal | int | str) -> Element:
    text = value if isinstance(value, str) else f"{Decimal(value):f}"
    return node("baseValue", text, baseType="float")


def word(identifier: str) -> Element:
    return node("baseValue", identifier, baseType="identifier")


def variable(identifier: str) -> Element:
    return node("variable", identifier=identifier)


def function(name: str, argument: Element) -> Element:
    return node("mathOperator", argument, name=name)


def equal(first: Element, second: Element) -> Element:
    return node("equal", first, second, toleranceMode="exact")


def negated(value: Element) -> Element:
    return node("subtract", number(0), value)


def larger(first: Element, second: Element) -> Element:
    """Not QTI's `max`, which in OpenOlat's engine is always above 0."""
    return negated(node("min", negated(first), negated(second)))


def assign(identifier: str, expression: Element) -> Element:
    return node("setOutcomeValue", expression, identifier=identifier)


def first_of(*branches: Branch, otherwise: Element | None = None) -> Element:
    cases = [
        node("responseElseIf" if position else "responseIf", condition, *rules)
        for position, (condition, rules) in enumerate(branches)
    ]
    if otherwise is not None:
        cases.append(node("responseElse", otherwise))
    return node("responseCondition", *cases)


def outcome(
    identifier: str, kind: str = "float", default: str = "", cardinality: str = "single"
) -> Element:
    content = [node("defaultValue", node("value", default))] if default else []
    return node(
        "outcomeDeclaration",
        *content,
        identifier=identifier,
        cardinality=cardinality,
        baseType=kind,
    )
