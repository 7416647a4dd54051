"""The small language in which marking is described.

A program is named rules over named inputs and a variant's constants. No rule is ever undefined or
rests on itself, so rules may be worked out on demand, or all in their order.

Each part has these inputs, and the outputs `outcome`, `mistake`, `credit`, `reason` and `way`:

    <part>-given   whether there is an answer that could be read
    <part>-value   the number; the option's place; or right ticks less wrong ones. 0 if not given
    <part>-step    for a number, the worth of the last place typed: 0.01 for 3.10
    <part>-unit    the worth of the last significant figure asked: 0.1 for 31.42 to three
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import reduce
from typing import NamedTuple

from exgen.formulas.tree import Formula, Operand, as_formula, named
from exgen.model.variant import Variant
from graders import Window


class Cases(NamedTuple):
    """The value beside the first condition that holds."""

    cases: tuple[tuple[Formula, Formula], ...]
    otherwise: Formula


class Among(NamedTuple):
    """Whether a value lies in one of a variant's windows."""

    value: Formula
    windows: str


class Worked(NamedTuple):
    """A formula of the exercise with other values for some parts; 0 where it is undefined."""

    formula: Formula
    own: Mapping[str, Formula]


class Defined(NamedTuple):
    worked: Worked


class Common(NamedTuple):
    """Whether too many of the problem's peers give a result within reach of a value."""

    worked: Worked
    value: Formula
    reach: Formula


Rule = Formula | Cases | Among | Worked | Defined | Common
"""A rule's own formula uses only + - * /, abs, max, min, comparisons, and, or and not.

Both sides of an inequality between calculated values are sizes, never below 0.
"""

NEVER = Formula("lt", 0, 0)


@dataclass
class Program:
    rules: dict[str, Rule] = field(default_factory=dict)
    numbers: dict[str, Callable[[Variant], Decimal]] = field(default_factory=dict)
    windows: dict[str, Callable[[Variant], Sequence[Window]]] = field(default_factory=dict)
    mistakes: dict[str, list[str]] = field(default_factory=dict)  # `<part>-mistake` counts from 1
    carrying: set[str] = field(default_factory=set)  # the parts that can be `carried`

    def define(self, name: str, rule: Rule) -> Formula:
        self.rules[name] = rule
        return named(name)

    def number(self, name: str, constant: Callable[[Variant], Decimal]) -> Formula:
        self.numbers[name] = constant
        return named(name)

    def among(
        self, name: str, value: Formula, windows: Callable[[Variant], Sequence[Window]]
    ) -> Formula:
        self.windows[name] = windows
        return self.define(name, Among(value, name))


def first(*cases: tuple[Formula, Operand], otherwise: Operand) -> Cases:
    possible = ((test, as_formula(value)) for test, value in cases if test is not NEVER)
    return Cases(tuple(possible), as_formula(otherwise))


def every(*conditions: Formula) -> Formula:
    if any(condition is NEVER for condition in conditions):
        return NEVER
    return reduce(lambda a, b: Formula("and", a, b), conditions)


def some(*conditions: Formula) -> Formula:
    possible = [condition for condition in conditions if condition is not NEVER]
    return reduce(lambda a, b: Formula("or", a, b), possible or [NEVER])


def no(condition: Formula) -> Formula:
    return Formula("not", condition)


def most_peers(count: int) -> int:
    """How many of so many peers the same numbers may fit. One may be the student's own variant."""
    return max(1, count // 10)
