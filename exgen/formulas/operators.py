"""Every operator, as one record, and the functions by which an exercise writes them.

A record's name is stored in manifests, so it never changes.
"""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from exgen.formulas.intervals import Interval, hull
from exgen.formulas.operator_record import (
    ATOM,
    POWER,
    PRODUCT,
    SUM,
    Bound,
    Operator,
    Piece,
    Qti,
    Writer,
    bracketed,
)
from exgen.formulas.rounding import round_half_away
from exgen.formulas.tree import Formula, Operand, as_formula

if TYPE_CHECKING:
    from exgen.formulas.batch import Batch, Flags, Floats

__all__ = ["ceil", "maximum", "minimum", "sign", "sqrt"]  # exgen exports these

OPERATORS: dict[str, Operator] = {}

_ROOT_SCALE = 10**70


# Pieces that several records share.


def _rising(function: Callable[..., Floats]) -> Callable[..., Interval]:
    """The interval of a function that never falls as any argument grows."""
    return lambda *args: Interval(*map(function, *args))


def _whole(*_: object) -> float:
    return 0


def _endless(*_: object) -> float:
    return math.inf


def _as_its_arguments(batch: Batch, *args: Formula) -> Floats | float:
    return reduce(np.maximum, map(batch.most_places, args))


def _called(name: str) -> Callable[..., Piece]:
    return lambda w, *args: Piece(name + bracketed(r",\ ".join(map(w.enclosed, args))), POWER)


def _fenced(opening: str, closing: str) -> Callable[..., Piece]:
    return lambda w, x: Piece(bracketed(w.enclosed(x), opening, closing), ATOM)


def _as_float(q: Qti, whole: Any) -> Any:
    return q.element("sum", whole, q.number("0"))


# Arithmetic, which Formula's own methods write.


def _write_sum(w: Writer, a: Formula, b: Formula) -> Piece:
    left, right = w.write(a), w.later(b)
    term = right.at_least(PRODUCT) if right.tex.startswith("-") else right.tex
    return Piece(f"{left.tex} + {term}", SUM)


OPERATORS["add"] = Operator(
    takes=("number", "number"),
    domain=(),
    jumps="never",
    exact=operator.add,
    batch=np.add,
    interval=_rising(np.add),
    calculated=True,
    places=_as_its_arguments,
    notation=_write_sum,
    qti=lambda q, a, b: q.sum("sum", a, b),
)

OPERATORS["sub"] = Operator(
    takes=("number", "number"),
    domain=(),
    jumps="never",
    exact=operator.sub,
    batch=np.subtract,
    interval=lambda a, b: Interval(a.low - b.high, a.high - b.low),
    calculated=True,
    places=_as_its_arguments,
    notation=lambda w, a, b: Piece(f"{w.write(a).tex} - {w.later(b).at_least(PRODUCT)}", SUM),
    qti=lambda q, a, b: q.sum("subtract", a, b),
)

OPERATORS["neg"] = Operator(
    takes=("number",),
    domain=(),
    jumps="never",
    exact=operator.neg,
    batch=np.negative,
    interval=lambda x: Interval(-x.high, -x.low),
    calculated=False,
    places=_as_its_arguments,
    notation=lambda w, x: Piece(f"-{w.later(x).at_least(PRODUCT)}", SUM),
    qti=lambda q, x: q.negated(x),
)


def _write_product(w: Writer, a: Formula, b: Formula) -> Piece:
    first, second = w.later(a).at_least(PRODUCT), w.later(b).at_least(PRODUCT)
    crossed = w.in_numbers or re.match(r"\d|\\frac", second)
    return Piece(first + (r" \times " if crossed else r"\,") + second, PRODUCT)


OPERATORS["mul"] = Operator(
    takes=("number", "number"),
    domain=(),
    jumps="never",
    exact=operator.mul,
    batch=np.multiply,
    interval=lambda a, b: hull(*(x * y for x in a for y in b)),
    calculated=True,
    places=lambda batch, a, b: batch.most_places(a) + batch.most_places(b),
    notation=_write_product,
    qti=lambda q, a, b: q.element("product", a, b),
)


def _storey(w: Writer, node: Formula) -> str:
    """A numerator or a denominator. A simple quotient in it is slashed, to stay legible."""
    if node.op == "div":
        above, below = map(w.later, node.args)
        if r"\frac" not in above.tex + below.tex:
            return f"{above.at_least(PRODUCT)}/{below.at_least(POWER)}"
    return w.enclosed(node)


OPERATORS["div"] = Operator(
    takes=("number", "number"),
    domain=(Bound(1, operator.ne, 0, "a division by zero"),),
    jumps="never",
    exact=operator.truediv,
    batch=np.divide,
    interval=lambda a, b: hull(*(x / y for x in a for y in b)).only(b.low * b.high > 0),
    calculated=True,
    places=_endless,
    notation=lambda w, a, b: Piece(rf"\frac{{{_storey(w, a)} }}{{{_storey(w, b)} }}", POWER),
    qti=lambda q, a, b: q.element("divide", a, b),
)


def _absolute(x: Interval) -> Interval:
    return Interval(np.maximum(np.maximum(x.low, -x.high), 0), np.maximum(-x.low, x.high))


OPERATORS["abs"] = Operator(
    takes=("number",),
    domain=(),
    jumps="never",
    exact=abs,
    batch=np.abs,
    interval=_absolute,
    calculated=False,
    places=_as_its_arguments,
    notation=_fenced(r"\lvert", r"\rvert "),
    qti=lambda q, x: q.function("abs", x),
)


def _power(x: Interval, exponent: Interval) -> Interval:
    base = x.only(exponent.low % 2 == 1, _absolute(x))
    return Interval(base.low**exponent.low, base.high**exponent.low)


OPERATORS["pow"] = Operator(
    takes=("number", "exponent"),
    domain=(),
    jumps="never",
    exact=operator.pow,
    batch=np.power,
    interval=_power,
    calculated=True,
    places=lambda batch, x, n: batch.most_places(x) * int(n.value),
    notation=lambda w, x, n: Piece(f"{w.later(x).at_least(ATOM)}^{{{n.value}}}", POWER),
    qti=lambda q, x, n: q.element("power", x, n),
)


# Functions.


def sqrt(x: Operand) -> Formula:
    """The square root; undefined below zero."""
    return Formula("sqrt", x)


def _root(x: Fraction) -> Fraction:
    scaled = math.isqrt(x.numerator * x.denominator * _ROOT_SCALE**2)
    return Fraction(scaled, x.denominator * _ROOT_SCALE)


def _qti_root(q: Qti, x: Any) -> Any:
    """OpenOlat's engine takes the root of a negative number, and then crashes on it."""
    x = q.kept(x)
    return q.only_if(q.element("gte", x, q.number("0")), q.element("power", x, q.number("0.5")))


OPERATORS["sqrt"] = Operator(
    takes=("number",),
    domain=(Bound(0, operator.ge, 0, "the square root of a negative number"),),
    jumps="never",
    exact=_root,
    batch=np.sqrt,
    interval=lambda x: Interval(np.sqrt(np.maximum(x.low, 0)), np.sqrt(x.high)),
    calculated=True,
    places=_endless,
    notation=lambda w, x: Piece(rf"\sqrt{{{w.enclosed(x)} }}", POWER),
    qti=_qti_root,
)


def sign(x: Operand) -> Formula:
    """-1, 0 or 1."""
    return Formula("sign", x)


OPERATORS["sign"] = Operator(
    takes=("number",),
    domain=(),
    jumps="at zero",
    exact=lambda x: Fraction((x > 0) - (x < 0)),
    batch=np.sign,
    interval=_rising(np.sign),
    calculated=False,
    places=_whole,
    notation=_called(r"\operatorname{sign}"),
    qti=lambda q, x: _as_float(q, q.function("signum", x)),
)


def ceil(x: Operand) -> Formula:
    """The least whole number that is not below x."""
    return Formula("ceil", x)


def _qti_ceil(q: Qti, x: Any) -> Any:
    x = q.kept(x)
    return _as_float(q, q.function("ceil", q.element("subtract", x, q.error_in(x))))


OPERATORS["ceil"] = Operator(
    takes=("number",),
    domain=(),
    jumps="at whole numbers",
    exact=lambda x: Fraction(math.ceil(x)),
    batch=np.ceil,
    interval=_rising(np.ceil),
    calculated=False,
    places=_whole,
    notation=_fenced(r"\lceil", r"\rceil "),
    qti=_qti_ceil,
)


OPERATORS["round"] = Operator(
    takes=("number",),
    domain=(),
    jumps="at halves",
    exact=lambda x: Fraction(round_half_away(x)),
    batch=round_half_away,
    interval=_rising(round_half_away),
    calculated=False,
    places=_whole,
    notation=_called(r"\operatorname{round}"),
    qti=None,  # its own takes a negative half towards 0
)


def maximum(first: Operand, *others: Operand) -> Formula:
    """The largest of the arguments. For a list, write maximum(*values)."""
    return reduce(lambda a, b: Formula("max", a, b), others, as_formula(first))


OPERATORS["max"] = Operator(
    takes=("number", "number"),
    domain=(),
    jumps="never",
    exact=max,
    batch=np.maximum,
    interval=_rising(np.maximum),
    calculated=False,
    places=_as_its_arguments,
    notation=_called(r"\max"),
    qti=lambda q, a, b: q.larger(a, b),
)


def minimum(first: Operand, *others: Operand) -> Formula:
    """The smallest of the arguments."""
    return reduce(lambda a, b: Formula("min", a, b), others, as_formula(first))


OPERATORS["min"] = Operator(
    takes=("number", "number"),
    domain=(),
    jumps="never",
    exact=min,
    batch=np.minimum,
    interval=_rising(np.minimum),
    calculated=False,
    places=_as_its_arguments,
    notation=_called(r"\min"),
    qti=lambda q, a, b: q.element("min", a, b),
)


# Conditions, and the choice that they make.


def _comparison(
    relation: Callable[[Any, Any], Any],
    tag: str,
    surely_and_possibly: Callable[[Interval, Interval], tuple[Flags, Flags]],
) -> Operator:
    return Operator(
        takes=("number", "number"),
        domain=(),
        jumps="at a tie",
        exact=lambda gap, zero: Fraction(relation(gap, zero)),
        batch=lambda gap, zero: relation(gap, zero) + 0 * gap,
        interval=lambda a, b: Interval(
            *(truth.astype(float) for truth in surely_and_possibly(a, b))
        ),
        calculated=False,
        places=_whole,
        notation=None,
        qti=lambda q, a, b: q.comparison(tag, a, b),
    )


OPERATORS["lt"] = _comparison(operator.lt, "lt", lambda a, b: (a.high < b.low, a.low < b.high))
OPERATORS["le"] = _comparison(operator.le, "lte", lambda a, b: (a.high <= b.low, a.low <= b.high))
OPERATORS["eq"] = _comparison(
    operator.eq, "equal", lambda a, b: ((a.low == b.high) & (a.high == b.low), a.meets(b))
)


def _junction(tag: str, undecided: int, interval: np.ufunc) -> Operator:
    """The second condition counts only where the first is `undecided`, as in Python."""
    return Operator(
        takes=("condition", "condition"),
        domain=(),
        jumps="never",
        lazy=True,
        exact=lambda a, b: b() if (first := a()) == undecided else first,
        batch=lambda a, b: np.where(np.equal(a, undecided), b, a),
        interval=_rising(interval),
        calculated=False,
        places=_whole,
        notation=None,
        qti=lambda q, a, b: q.joined(tag, a, b),
    )


OPERATORS["and"] = _junction("and", 1, np.minimum)
OPERATORS["or"] = _junction("or", 0, np.maximum)

OPERATORS["not"] = Operator(
    takes=("condition",),
    domain=(),
    jumps="never",
    exact=lambda a: 1 - a,
    batch=lambda a: 1 - a,
    interval=lambda a: Interval(1 - a.high, 1 - a.low),
    calculated=False,
    places=_whole,
    notation=None,
    qti=lambda q, a: q.element("not", a),
)

OPERATORS["where"] = Operator(
    takes=("condition", "number", "number"),
    domain=(),
    jumps="never",
    lazy=True,
    exact=lambda test, a, b: a() if test() else b(),
    batch=lambda test, a, b: np.where(test == 1, a, b + 0 * test),
    interval=lambda test, a, b: a.only(test.low == 1, b.only(test.high == 0, hull(*a, *b))),
    calculated=False,
    places=lambda batch, test, *ways: np.where(batch.holds(test), *map(batch.most_places, ways)),
    notation=lambda w, test, a, b: w.write(a if w.holds(test) else b),
    qti=lambda q, test, a, b: q.either(test, a, b),
)
