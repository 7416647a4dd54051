"""One formula for one variant, in fractions."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction

from exgen.formulas.tree import Formula

_ROOT_SCALE = 10**70
_TIE_SCALE = 10**45


class UndefinedError(ArithmeticError):
    """A formula has no value here. The message completes "this leads to ..."."""


def _settled(x: Fraction) -> Fraction:
    """Drop the error of 70-digit roots, so that a root squared is exactly its argument."""
    if x.denominator <= _TIE_SCALE:
        return x
    return Fraction(round(x * _TIE_SCALE), _TIE_SCALE)


def _root(x: Fraction) -> Fraction:
    if not _settled(x):
        return Fraction(0)
    if x < 0:
        raise UndefinedError("the square root of a negative number")
    scaled = math.isqrt(x.numerator * x.denominator * _ROOT_SCALE**2)
    return Fraction(scaled, x.denominator * _ROOT_SCALE)


def _quotient(x: Fraction, y: Fraction) -> Fraction:
    if not _settled(y):
        raise UndefinedError("a division by zero")
    return x / y


_OPERATIONS: dict[str, Callable[..., Fraction]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": _quotient,
    "pow": operator.pow,
    "neg": operator.neg,
    "abs": abs,
    "sqrt": _root,
    "sign": lambda x: Fraction((_settled(x) > 0) - (_settled(x) < 0)),
    "ceil": lambda x: Fraction(math.ceil(_settled(x))),
    "max": max,
    "min": min,
    "lt": lambda x, y: Fraction(_settled(x - y) < 0),
    "le": lambda x, y: Fraction(_settled(x - y) <= 0),
    "eq": lambda x, y: Fraction(_settled(x - y) == 0),
    "not": lambda x: 1 - x,
}


def evaluate(
    formula: Formula, steps: Mapping[str, Formula], known: Mapping[str, Fraction]
) -> Fraction:
    """The formula's value, 1 or 0 for a condition. A name in `known` is not worked out again."""
    values = dict(known)

    def value(node: Formula) -> Fraction:
        match node.op:
            case "number":
                return Fraction(node.value)
            case "name" | "frozen":
                if node.value not in values:
                    values[node.value] = value(steps[node.value])
                return values[node.value]
            case "where":
                return value(node.args[1 if value(node.args[0]) else 2])
            case "and":
                return value(node.args[0]) and value(node.args[1])
            case "or":
                return value(node.args[0]) or value(node.args[1])
            case "call":
                result = node.value(*(float(value(arg)) for arg in node.args))
                if not math.isfinite(result):
                    raise UndefinedError(f"a value for which {node.value.name} is undefined")
                return Fraction(repr(result))
        return _OPERATIONS[node.op](*map(value, node.args))

    return _settled(value(formula))
