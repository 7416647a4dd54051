"""One formula for one variant, in fractions."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache, partial

from exgen.formulas.operator_record import Operator
from exgen.formulas.operators import OPERATORS
from exgen.formulas.precision import UndefinedError as UndefinedError
from exgen.formulas.precision import settled, uncancelled
from exgen.formulas.tree import Formula

_fraction = lru_cache(maxsize=4096)(Fraction)


def _at_a_jump(x: Fraction) -> Fraction:
    """The whole number or the half that x is but for the error of its last digits, or else x."""
    return near if (near := settled(x)).denominator <= 2 else x


def _applied(operator: Operator, args: list[Fraction]) -> Fraction:
    if operator.jumps == "at a tie":
        return operator.exact(uncancelled(args[0] - args[1], args[0]), 0)
    for position, relation, limit, otherwise in operator.domain:
        if settled(args[position]) == limit:
            args[position] = Fraction(limit)
        if not relation(args[position], limit):
            raise UndefinedError(otherwise)
    return operator.exact(*(args if operator.jumps == "never" else map(_at_a_jump, args)))


def evaluate(
    formula: Formula, steps: Mapping[str, Formula], known: Mapping[str, Fraction]
) -> Fraction:
    """The formula's value, 1 or 0 for a condition. A name in `known` is not worked out again."""
    return settled(_value(steps, dict(known), formula))


def _value(steps: Mapping[str, Formula], values: dict[str, Fraction], node: Formula) -> Fraction:
    match node.op:
        case "number":
            return _fraction(node.value)
        case "name" | "frozen":
            if node.value not in values:
                values[node.value] = _value(steps, values, steps[node.value])
            return values[node.value]
        case "call":
            result = node.value(*(float(_value(steps, values, arg)) for arg in node.args))
            if not math.isfinite(result):
                raise UndefinedError(f"a value for which {node.value.name} is undefined")
            return Fraction(repr(result))
    operator = OPERATORS[node.op]
    if operator.lazy:
        return operator.exact(*(partial(_value, steps, values, arg) for arg in node.args))
    return _applied(operator, [_value(steps, values, arg) for arg in node.args])
