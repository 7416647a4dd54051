"""Formulas compiled into response processing, to agree with `exgen.formulas.exact`.

An engine computes in binary floats, where 0.3 - 0.1 - 0.2 is not 0. So a sum that cancels to within
rounding error is set to 0, which settles ties, signs, roots and divisions by zero alike. NULL
stands for an undefined value.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from exgen.errors import ExgenError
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
from exgen.formulas.operator_record import Qti
from exgen.formulas.operators import OPERATORS
from exgen.formulas.tree import CONDITIONS, Formula
from exgen.model.definition import Definition

_ROUNDING_ERROR = Decimal("1e-11")  # as a share of the terms of a sum


class Value(NamedTuple):
    expression: Element
    exact: bool = False  # the float nearest to the true value, so that equal values are equal
    fallible: bool = False  # it may be undefined


def label_of(formula: Formula) -> str:
    """Under which `Compiler.compile` is handed the value of a piece that QTI cannot work out."""
    return repr(formula.as_data())


def beyond_qti(
    definition: Definition, formula: Formula, stops: Collection[str]
) -> Iterator[Formula]:
    """The largest pieces of a formula that QTI cannot work out, not looking behind `stops`."""
    seen, waiting = {*stops, *definition.givens, *definition.function_steps}, [formula]
    while waiting:
        piece = waiting.pop()
        if piece.op == "name" and piece.value not in seen:
            seen.add(piece.value)
            waiting.append(definition.steps[piece.value])
        elif piece.args and OPERATORS[piece.op].qti is None:
            yield piece
        else:
            waiting += piece.args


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
        operator = OPERATORS[formula.op]
        if operator.qti is None and label_of(formula) in own:
            return own[label_of(formula)]
        if operator.qti is None:
            raise ExgenError(f"QTI cannot work out {formula.op}, so it cannot follow it through.")
        values = [self.compile(argument, own) for argument in formula.args]
        terms: Qti = _Terms(self)
        result = operator.qti(terms, *values)
        assert isinstance(result, Value)
        exact = operator.jumps != "never" or all(value.exact for value in values)
        fallible = bool(operator.domain) or any(value.fallible for value in (result, *values))
        return Value(result.expression, exact and not operator.calculated, fallible)

    def stored(self, expression: Element) -> Element:
        """A short expression with the same value, for use more than once."""
        if not len(expression):
            return expression
        return self.worked_out(assign("", expression), kind="float")

    def worked_out(self, *rules: Element, kind: str) -> Element:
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


class _Terms(NamedTuple):
    """The `Qti` on which the operators' records call."""

    compiler: Compiler

    def number(self, text: str) -> Value:
        return Value(number(text))

    def element(self, tag: str, *terms: Value) -> Value:
        fallible = any(term.fallible for term in terms)
        return Value(node(tag, *(term.expression for term in terms)), fallible=fallible)

    def function(self, name: str, term: Value) -> Value:
        return Value(function(name, term.expression), fallible=term.fallible)

    def negated(self, term: Value) -> Value:
        return term._replace(expression=negated(term.expression))

    def larger(self, first: Value, second: Value) -> Value:
        return Value(larger(first.expression, second.expression))

    def kept(self, term: Value) -> Value:
        return term._replace(expression=self.compiler.stored(term.expression))

    def error_in(self, term: Value) -> Value:
        return Value(node("product", number(_ROUNDING_ERROR), function("abs", term.expression)))

    def only_if(self, condition: Value, term: Value) -> Value:
        return self.either(condition, term, Value(node("null"), fallible=True))

    def either(self, condition: Value, then: Value, otherwise: Value, kind: str = "float") -> Value:
        branches = [(condition.expression, [assign("", then.expression)])]
        if condition.fallible:
            branches.append((node("isNull", condition.expression), [assign("", node("null"))]))
        rule = first_of(*branches, otherwise=assign("", otherwise.expression))
        fallible = any(term.fallible for term in (condition, then, otherwise))
        return Value(self.compiler.worked_out(rule, kind=kind), fallible=fallible)

    def sum(self, tag: str, first: Value, second: Value) -> Value:
        if first.exact and second.exact:
            return self.element(tag, first, second)
        # Terms that cancel are of one size, so either will do as the yardstick.
        if len(second.expression):
            first = yardstick = self.kept(first)
        else:
            yardstick = second
        cancels = node("lte", function("abs", variable("")), self.error_in(yardstick).expression)
        zeroed = first_of((cancels, [assign("", number(0))]))
        total = assign("", self.element(tag, first, second).expression)
        return Value(self.compiler.worked_out(total, zeroed, kind="float"))

    def comparison(self, tag: str, first: Value, second: Value) -> Value:
        sides = first.expression, second.expression
        if not (first.exact and second.exact) and "0" not in (side.text for side in sides):
            sides = self.sum("subtract", first, second).expression, number(0)
        fallible = first.fallible or second.fallible
        return Value(equal(*sides) if tag == "equal" else node(tag, *sides), fallible=fallible)

    def joined(self, tag: str, first: Value, second: Value) -> Value:
        if not (first.fallible or second.fallible):
            return self.element(tag, first, second)
        # The second half may be undefined where the first decides. Engines differ on that.
        halves = (second, first) if tag == "and" else (first, second)
        return self.either(first, *halves, "boolean")
