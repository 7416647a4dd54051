"""A program run for one attempt at one variant. Only what is asked for is worked out.

The exercise's formulas are worked in fractions. The rules only compare results, in decimals, which
are as exact for typed numbers and far quicker.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, assert_never

from exgen.formulas.exact import evaluate
from exgen.formulas.tree import Formula, as_formula
from exgen.model.definition import Definition
from exgen.model.peers import Peers
from exgen.model.variant import Variant
from exgen.rules.program import Among, Cases, Common, Defined, Program, Rule, Worked, most_peers
from graders import Window

if TYPE_CHECKING:
    from exgen.formulas.batch import Batch

_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "lt", "le", "eq", "abs")},
    "div": operator.truediv,
    "max": max,
    "min": min,
    "not": operator.not_,
}
_ENDS_INCLUDED = 1 + 1e-9  # widens a reach by more than floats can err


class Attempt(dict[str, Any]):
    """The value of every name. A rule that is among the inputs is taken from there."""

    def __init__(self, rules: "Interpreter", variant: Variant, inputs: Mapping[str, Any]) -> None:
        self._exact: dict[Decimal, Fraction] = {}
        super().__init__({name: self.decimal(value) for name, value in inputs.items()})
        self.variant = variant
        self.results: dict[int, Fraction | ArithmeticError] = {}
        self._rules = rules

    def __missing__(self, name: str) -> Any:
        value = self[name] = self._rules.code(name)(self)
        return value

    def decimal(self, value: Any) -> Any:
        if type(value) is not Fraction:
            return value
        decimal = Decimal(value.numerator) / value.denominator
        self._exact[decimal] = value
        return decimal

    def result(self, worked: Worked) -> Fraction | ArithmeticError:
        if id(worked) not in self.results:
            definition = self._rules.definition
            known = self.variant.known(definition.function_steps) | self.own(worked)
            try:
                self.results[id(worked)] = evaluate(worked.formula, definition.steps, known)
            except ArithmeticError as error:
                self.results[id(worked)] = error.with_traceback(None)
        return self.results[id(worked)]

    def own(self, worked: Worked) -> dict[str, Fraction]:
        values = ((part, self._rules.formula(own)(self)) for part, own in worked.own.items())
        return {part: self._exact.get(value) or Fraction(value) for part, value in values}


_Code = Callable[[Attempt], Any]


def _first(cases: list[tuple[_Code, _Code]], otherwise: _Code, attempt: Attempt) -> Any:
    for test, value in cases:
        if test(attempt):
            return value(attempt)
    return otherwise(attempt)


def _among(value: Decimal, windows: Sequence[Window]) -> bool:
    return any(low <= value <= high for low, high in windows)


class Interpreter:
    def __init__(self, program: Program, definition: Definition, peers: Peers) -> None:
        self.program, self.definition, self._peers = program, definition, peers
        self._named: dict[str, _Code] = {}
        self._formulas: dict[Formula, _Code] = {}

    def code(self, name: str) -> _Code:
        if name not in self._named:
            if constant := self.program.numbers.get(name):
                self._named[name] = lambda attempt: constant(attempt.variant)
            else:
                self._named[name] = self._rule(self.program.rules[name])
        return self._named[name]

    def _rule(self, rule: Rule) -> _Code:
        match rule:
            case Formula():
                return self.formula(rule)
            case Cases():
                cases = [(self.formula(test), self.formula(value)) for test, value in rule.cases]
                return partial(_first, cases, self.formula(rule.otherwise))
            case Among():
                value, windows = self.formula(rule.value), self.program.windows[rule.windows]
                return lambda a: _among(value(a), windows(a.variant))
            case Worked():
                return lambda a: a.decimal(x) if isinstance(x := a.result(rule), Fraction) else 0
            case Defined():
                return lambda a: isinstance(a.result(rule.worked), Fraction)
            case Common():
                return lambda a: self._is_common(rule, a)
        assert_never(rule)

    def formula(self, node: Formula) -> _Code:
        if node not in self._formulas:
            self._formulas[node] = self._compiled(node)
        return self._formulas[node]

    def _compiled(self, node: Formula) -> _Code:
        if node.op == "name":
            return operator.itemgetter(node.value)
        if node.op == "number":
            return lambda _: node.value
        left, right = self.formula(node.args[0]), self.formula(node.args[-1])
        if node.op == "and":
            return lambda a: left(a) and right(a)
        if node.op == "or":
            return lambda a: left(a) or right(a)
        operation = _OPERATIONS[node.op]
        if len(node.args) == 1:
            return lambda a: operation(left(a))
        return lambda a: operation(left(a), right(a))

    def _is_common(self, rule: Common, attempt: Attempt) -> bool:
        if not self._peers:
            return False
        own = {part: as_formula(self.formula(f)(attempt)) for part, f in rule.worked.own.items()}
        results = self._batch.replacing(own).values(rule.worked.formula)
        value, reach = (float(self.formula(f)(attempt)) for f in (rule.value, rule.reach))
        return bool(
            (abs(results - value) <= reach * _ENDS_INCLUDED).sum() > most_peers(len(results))
        )

    @cached_property
    def _batch(self) -> "Batch":
        from exgen.formulas.batch import Batch, Column

        steps = {name: f for name, f in self.definition.steps.items() if name not in self._peers}
        return Batch(steps, {name: Column.parse(texts) for name, texts in self._peers.items()})
