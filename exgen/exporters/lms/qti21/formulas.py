"""Formulas compiled into response processing, to agree with `exgen.arithmetic.exact`.

An engine computes in binary floats, where 0.3 - 0.1 - 0.2 is not 0. So a sum that cancels to within
rounding error is set to 0, which settles ties, signs, roots and divisions by zero alike. NULL
stands for an undefined value.
"""

from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from exgen.exporters.lms.qti21.elements import (
    Element,
    assign,
    equal,
    first_of,
    function,
    larger,
    negated,
    node,
    number,
    template,
    variable,
)
from exgen.formulas.tree import CONDITIONS, Formula
from exgen.model.definition import Definition

_ROUNDING_ERROR = Decimal("1e-11")  # as a share of the terms of a sum


class Value(NamedTuple):
    expression: Element
    exact: bool = False  # the float nearest to the true value, so that equal values are equal
    fallible: bool = False  # it may be undefined


class Compiler:
    """Gathers the rules that must run before the expressions that it returns are used.

    A given or a function step becomes the slot `{known[name]}`.
    """

    def __init__(self, definition: Definition) -> None:
        self.rules: list[Element] = []
        self.variables: dict[str, str] = {}  # working variables, with their types
        self._definition = definition
        self._counts = Counter[str]()
        self._stored: dict[str, Element] = {}

    def compile(self, formula: Formula, own: Mapping[str, Value]) -> Value:
        """`own` holds the steps whose values the student's answers replace."""
        if formula.op == "number":
            return Value(number(formula.value), exact=True)
        if formula.op == "name":
            return self._named(formula.value, own)
        values = [self.compile(argument, own) for argument in formula.args]
        match formula.op:
            case "add" | "sub":
                return self._sum("sum" if formula.op == "add" else "subtract", *values)
            case "lt" | "le" | "eq":
                return self._comparison(formula.op, *values)
            case "where":
                return self._either(values[0], values[1], values[2], "float")
            case "and" | "or" if any(value.fallible for value in values):
                # The second half may be undefined where the first decides. Engines differ on that.
                first, second = values
                halves = (second, first) if formula.op == "and" else (first, second)
                return self._either(first, *halves, "boolean")
        exact = formula.op in ("sign", "ceil") or (
            formula.op in ("neg", "abs", "max", "min") and all(value.exact for value in values)
        )
        fallible = formula.op in ("div", "sqrt") or any(value.fallible for value in values)
        return Value(self._plain(formula.op, *(v.expression for v in values)), exact, fallible)

    def stored(self, expression: Element) -> Element:
        """A short expression with the same value, for use more than once."""
        if not len(expression):
            return expression
        return self._worked_out(assign("", expression), kind="float")

    def or_zero(self, expression: Element) -> Element:
        undefined = node("isNull", variable(""))
        zeroed = first_of((undefined, [assign("", number(0))]))
        return self._worked_out(assign("", expression), zeroed, kind="float")

    def _worked_out(self, *rules: Element, kind: str) -> Element:
        """Run rules once, on a new variable. They refer to it by an empty identifier."""
        text = template(*rules)
        if text not in self._stored:
            self._counts[kind] += 1
            name = f"{kind}-{self._counts[kind]}"
            for element in (element for rule in rules for element in rule.iter()):
                if element.get("identifier") == "":
                    element.set("identifier", name)
            self.rules += rules
            self.variables[name] = kind
            self._stored[text] = variable(name)
        return self._stored[text]

    def _named(self, name: str, own: Mapping[str, Value]) -> Value:
        if name in own:
            return own[name]
        if name in self._definition.givens or name in self._definition.function_steps:
            return Value(number(f"{{known[{name}]}}"), exact=True)
        step = self._definition.steps[name]
        value = self.compile(step, own)
        return (
            value
            if step.op in CONDITIONS
            else value._replace(expression=self.stored(value.expression))
        )

    def _plain(self, op: str, *arguments: Element) -> Element:
        first = arguments[0]
        match op:
            case "neg":
                return negated(first)
            case "max":
                return larger(*arguments)
            case "abs":
                return function("abs", first)
            case "sqrt":
                # OpenOlat's engine takes the root of a negative number, and then crashes on it.
                first = self.stored(first)
                root = assign("", node("power", first, number("0.5")))
                defined = node("gte", first, number(0))
                rule = first_of((defined, [root]), otherwise=assign("", node("null")))
                return self._worked_out(rule, kind="float")
            case "sign":
                return _as_float(function("signum", first))
            case "ceil":
                first = self.stored(first)
                return _as_float(function("ceil", node("subtract", first, _error_in(first))))
        return node({"mul": "product", "div": "divide", "pow": "power"}.get(op, op), *arguments)

    def _sum(self, tag: str, first: Value, second: Value) -> Value:
        fallible = first.fallible or second.fallible
        left, right = first.expression, second.expression
        if first.exact and second.exact:
            return Value(node(tag, left, right), fallible=fallible)
        # Terms that cancel are of one size, so either will do as the yardstick.
        if len(right):
            left = yardstick = self.stored(left)
        else:
            yardstick = right
        cancels = node("lte", function("abs", variable("")), _error_in(yardstick))
        zeroed = first_of((cancels, [assign("", number(0))]))
        total = self._worked_out(assign("", node(tag, left, right)), zeroed, kind="float")
        return Value(total, fallible=fallible)

    def _comparison(self, op: str, first: Value, second: Value) -> Value:
        sides = first.expression, second.expression
        if not (first.exact and second.exact) and "0" not in (side.text for side in sides):
            sides = self._sum("subtract", first, second).expression, number(0)
        test = equal(*sides) if op == "eq" else node("lt" if op == "lt" else "lte", *sides)
        return Value(test, fallible=first.fallible or second.fallible)

    def _either(self, condition: Value, then: Value, otherwise: Value, kind: str) -> Value:
        branches = [(condition.expression, [assign("", then.expression)])]
        if condition.fallible:
            branches.append((node("isNull", condition.expression), [assign("", node("null"))]))
        rule = first_of(*branches, otherwise=assign("", otherwise.expression))
        fallible = condition.fallible or then.fallible or otherwise.fallible
        return Value(self._worked_out(rule, kind=kind), then.exact and otherwise.exact, fallible)


def _error_in(term: Element) -> Element:
    return node("product", number(_ROUNDING_ERROR), function("abs", term))


def _as_float(whole: Element) -> Element:
    return node("sum", whole, number(0))
