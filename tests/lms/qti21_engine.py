"""A small QTI 2.1 engine for the operators that the export uses.

Where real engines fall short of the specification, so does this one: it has no `max`, fails on the
root of a negative number and on infinity, and lets any NULL make `and` and `or` NULL.
"""

import math
import operator
from functools import cache

QTI = {"q": "http://www.imsglobal.org/xsd/imsqti_v2p1"}


def tag(element):
    return element.tag.rpartition("}")[2]


@cache
def _node(element):
    """Plain values, which are far quicker than XML to walk for each of thousands of attempts."""
    children = [_node(child) for child in element]
    return tag(element), dict(element.attrib), element.text, children


def _typed(text, kind):
    readers = {"float": float, "identifier": str, "string": str, "boolean": "true".__eq__}
    return readers[kind](text)


_FUNCTIONS = vars(math) | {
    "abs": abs,
    "ln": math.log,
    "log": math.log10,
    "signum": lambda x: (x > 0) - (x < 0),
}
_STRICT = {  # NULL in, NULL out
    "sum": lambda *terms: sum(terms),
    "product": lambda *factors: math.prod(factors),
    "subtract": operator.sub,
    "divide": lambda x, y: x / y if y else None,
    "power": math.pow,
    "min": min,
    "lt": operator.lt,
    "lte": operator.le,
    "gt": operator.gt,
    "gte": operator.ge,
    "and": lambda *conditions: all(conditions),
    "or": lambda *conditions: any(conditions),
    "not": operator.not_,
    "match": operator.eq,
    "stringMatch": lambda one, other: one.lower() == other.lower(),
    "containerSize": len,
    "multiple": lambda *values: frozenset(values),
}


class Session:
    """One attempt at an item. A variable that is not declared raises KeyError."""

    def __init__(self, item, responses):
        self.values, self.right, self._mappings = {}, {}, {}
        for declared in item.iterfind("q:responseDeclaration", QTI):
            name = declared.get("identifier")
            answer = responses.get(name)
            self.values[name] = frozenset(answer) if isinstance(answer, list) else answer
            self.right[name] = self._stated(declared)
            self._mappings[name] = declared.find("q:mapping", QTI)
        assert set(responses) <= set(self.values)
        for declared in item.iterfind("q:outcomeDeclaration", QTI):
            unset = 0.0 if declared.get("baseType") == "float" else None
            self.values[declared.get("identifier")] = self._stated(declared) or unset
        self._run(_node(item.find("q:responseProcessing", QTI))[-1])

    @staticmethod
    def _stated(declared):
        kind = declared.get("baseType")
        values = [_typed(value.text, kind) for value in declared.iterfind("*/q:value", QTI)]
        if not values:
            return None
        return frozenset(values) if declared.get("cardinality") == "multiple" else values[0]

    def _run(self, rules):
        for kind, attributes, _, children in rules:
            if kind == "setOutcomeValue":
                assert attributes["identifier"] in self.values
                self.values[attributes["identifier"]] = self.value(*children[0])
                continue
            assert kind == "responseCondition"
            for branch, _, _, inside in children:
                last = branch == "responseElse"
                if last or self.value(*inside[0]) is True:
                    self._run(inside if last else inside[1:])
                    break

    def value(self, kind, attributes, text, children):
        name = attributes.get("identifier")
        operands = children and [self.value(*child) for child in children]
        match kind:
            case "null":
                return None
            case "baseValue":
                return _typed(text, attributes.get("baseType"))
            case "variable":
                return self.values[name]
            case "correct":
                return self.right[name]
            case "mapResponse":
                mapping = self._mappings[name]
                worth = {entry.get("mapKey"): entry.get("mappedValue") for entry in mapping}
                other = mapping.get("defaultValue")
                return sum(float(worth.get(tick, other)) for tick in self.values[name])
            case "isNull":
                return operands[0] is None
        if None in operands:
            return None
        assert kind not in ("sum", "product", "min") or all(map(math.isfinite, operands))
        if kind == "equal":
            tolerance = float(attributes.get("tolerance", 0))
            return operands[0] - tolerance <= operands[1] <= operands[0] + tolerance
        function = _FUNCTIONS[attributes.get("name")] if kind == "mathOperator" else _STRICT[kind]
        return function(*operands)
