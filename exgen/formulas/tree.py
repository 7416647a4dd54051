"""The expression tree in which an exercise writes each formula once."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import reduce
from numbers import Real
from typing import Any, NoReturn, TypeAlias

from exgen.errors import ExgenError

Operand: TypeAlias = "Formula | int | float | Decimal"
Condition: TypeAlias = "Formula | bool"
Data: TypeAlias = tuple[Any, ...]

DEEPEST = 1000  # operations one inside another, through steps too
CONDITIONS = frozenset({"lt", "le", "eq", "and", "or", "not"})
_LEAVES = frozenset({"number", "name", "frozen"})


class Formula:
    """An immutable node. It is never simplified, so a solution shows what the author wrote."""

    __slots__ = ("_names", "args", "op", "value")
    __hash__ = object.__hash__
    __array_priority__ = 1  # so that a numpy number on the left gives way

    def __init__(self, op: str, *args: Operand, value: Any = None) -> None:
        self.op = op
        self.args = tuple(as_formula(arg) for arg in args)
        self.value = value  # a number's Decimal, a name, or the function that a step calls
        self._names: tuple[str, ...] | None = None

    def __add__(self, other: Operand) -> Formula:
        return Formula("add", self, other)

    def __radd__(self, other: Operand) -> Formula:
        return Formula("add", other, self)

    def __sub__(self, other: Operand) -> Formula:
        return Formula("sub", self, other)

    def __rsub__(self, other: Operand) -> Formula:
        return Formula("sub", other, self)

    def __mul__(self, other: Operand) -> Formula:
        if getattr(other, "__array_ufunc__", True) is None:  # a matrix, which scales itself
            return NotImplemented
        return Formula("mul", self, other)

    def __rmul__(self, other: Operand) -> Formula:
        return Formula("mul", other, self)

    def __truediv__(self, other: Operand) -> Formula:
        return Formula("div", self, other)

    def __rtruediv__(self, other: Operand) -> Formula:
        return Formula("div", other, self)

    def __pow__(self, exponent: Operand) -> Formula:
        multiplied = isinstance(exponent, int) and 1 <= exponent <= 12
        return Formula("pow" if multiplied else "power", self, exponent)

    def __rpow__(self, base: Operand) -> Formula:
        return Formula("power", base, self)

    def __xor__(self, other: object) -> NoReturn:
        raise ExgenError("^ is not a power in Python. Write x ** 2.")

    def __floordiv__(self, other: object) -> NoReturn:
        raise ExgenError("write floor(a / b) for a // b, and a - b * floor(a / b) for a % b.")

    __rxor__ = __xor__
    __rfloordiv__ = __mod__ = __rmod__ = __floordiv__

    def __neg__(self) -> Formula:
        return Formula("neg", self)

    def __abs__(self) -> Formula:
        return Formula("abs", self)

    def __lt__(self, other: Operand) -> Formula:
        return Formula("lt", self, other)

    def __le__(self, other: Operand) -> Formula:
        return Formula("le", self, other)

    def __gt__(self, other: Operand) -> Formula:
        return Formula("lt", other, self)

    def __ge__(self, other: Operand) -> Formula:
        return Formula("le", other, self)

    def __eq__(self, other: Operand) -> Formula:  # type: ignore[override]
        return Formula("eq", self, other)

    def __ne__(self, other: Operand) -> Formula:  # type: ignore[override]
        return ~(self == other)

    def __and__(self, other: Formula) -> Formula:
        return Formula("and", as_condition(self), as_condition(other))

    def __or__(self, other: Formula) -> Formula:
        return Formula("or", as_condition(self), as_condition(other))

    def __invert__(self) -> Formula:
        return Formula("not", as_condition(self))

    def __bool__(self) -> NoReturn:
        raise ExgenError(
            "a formula has no value until a variant is drawn. Write (a < b) & (b < c) for "
            "a < b < c; &, | and ~ for and, or and not; and where(), maximum() and minimum() "
            "for if, max and min."
        )

    def __float__(self) -> NoReturn:
        raise ExgenError(
            "a formula cannot be passed to math, numpy or scipy. Use exgen's own sqrt(), "
            "exp(), log(), floor(), normal_cdf(), t_quantile() and the like, or make the function "
            "a step with ex.call()."
        )

    def __round__(self, places: int = 0) -> NoReturn:
        raise ExgenError(
            "round() cannot take a formula. Ask for places= in ex.number(), "
            "or use exgen's rounded(), floor() or ceil()."
        )

    def __format__(self, specification: str) -> NoReturn:
        raise ExgenError("an f-string cannot show a formula. Write {{name}} in a plain string.")

    def __array__(self, *arguments: object, **options: object) -> NoReturn:
        self.__float__()

    def substituted(self, name: str, formula: Formula) -> Formula:
        if self.op == "name" and self.value == name:
            return formula
        arguments = (arg.substituted(name, formula) for arg in self.args)
        return Formula(self.op, *arguments, value=self.value)

    def nodes(self) -> Iterator[Formula]:
        yield self
        for arg in self.args:
            yield from arg.nodes()

    def names(self) -> list[str]:
        """The givens and steps that the formula mentions itself, each once."""
        if self._names is None:
            under = (name for arg in self.args for name in arg.names())
            self._names = (self.value,) if self.op == "name" else tuple(dict.fromkeys(under))
        return list(self._names)

    def as_data(self) -> Data:
        """Nested tuples, equal for formulas that are written alike."""
        if self.op == "call":
            return ("frozen", self.value.name)
        if self.op in _LEAVES:
            return (self.op, str(self.value))
        return (self.op, *(arg.as_data() for arg in self.args))


def allow_deep_formulas() -> None:
    """Whatever walks a formula takes a few of Python's frames for each level."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 8 * DEEPEST))


def reached(
    formula: Formula, steps: Mapping[str, Formula], stop_at: Collection[str] = ()
) -> list[str]:
    """The names on which a formula rests, not looking behind those in `stop_at`."""
    found: dict[str, None] = {}

    def visit(node: Formula) -> None:
        for name in node.names():
            if name not in found:
                found[name] = None
                if name in steps and name not in stop_at:
                    visit(steps[name])

    visit(formula)
    return list(found)


def resting_on(names: Collection[str], ways: Mapping[str, Iterable[Formula]]) -> set[str]:
    """The names, and every step with a formula that rests on one of them."""
    found, size = set(names), 0
    while size < len(found):
        size = len(found)
        found |= {n for n, own in ways.items() if any(found.intersection(f.names()) for f in own)}
    return found


def written_out(formula: Formula, steps: Mapping[str, Formula]) -> Formula:
    """The formula with each of these steps in place of its name."""
    if formula.op == "name" and formula.value in steps:
        return written_out(steps[formula.value], steps)
    arguments = (written_out(arg, steps) for arg in formula.args)
    return Formula(formula.op, *arguments, value=formula.value)


def named(name: str) -> Formula:
    """A given or a step."""
    return Formula("name", value=name)


def as_formula(operand: Operand) -> Formula:
    if isinstance(operand, Formula):
        return operand
    if type(operand).__name__ == "Matrix":
        raise ExgenError(
            "a number is needed here, not a matrix. Take one entry, as in A[0, 1], or name the "
            "whole with ex.matrix()."
        )
    if isinstance(operand, bool) or not isinstance(operand, Real | Decimal):
        raise ExgenError(f"a number or a formula is needed here, not a {type(operand).__name__}.")
    return Formula("number", value=as_decimal(operand))


def as_decimal(number: object) -> Decimal:
    """Through text, so that 0.1 is a tenth and not the float nearest to it."""
    if isinstance(number, Formula):
        raise ExgenError("a plain number is needed here. For a range that moves, use around=.")
    with suppress(InvalidOperation):
        if (decimal := Decimal(str(number).replace("−", "-"))).is_finite():
            return decimal
    raise ExgenError(f"'{number}' is not a number. Write it like 0.85 or -2.")


def as_quantity(formula: Formula) -> Formula:
    if formula.op in CONDITIONS:
        raise ExgenError(
            "a condition cannot be a step. Keep it in a Python variable, or use where(condition, "
            "1, 0). For a mistake in a choice, use the choice's rule()."
        )
    return formula


def as_condition(condition: Condition) -> Formula:
    if isinstance(condition, bool):
        return Formula("eq", 1, int(condition))
    if not isinstance(condition, Formula) or condition.op not in CONDITIONS:
        raise ExgenError(
            "a condition is needed here, such as c1 > lam. "
            "Put each comparison in brackets when joining them: (a < b) & (b < c)."
        )
    return condition


def total(terms: Iterable[Operand]) -> Formula:
    """The sum of some terms, written with no leading zero."""
    first, *others = list(terms) or [0]
    return reduce(Formula.__add__, others, as_formula(first))


def where(condition: Formula, then: Operand, otherwise: Operand) -> Formula:
    """One of two formulas. A solution shows only the one that applies."""
    return Formula("where", as_condition(condition), then, otherwise)
