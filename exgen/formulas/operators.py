"""Every operator, as one record, and the functions by which an exercise writes them.

A record's name is stored in manifests, so it never changes.
"""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from exgen.errors import ExgenError
from exgen.formulas.distributions import DISTRIBUTIONS
from exgen.formulas.intervals import Interval, at_corners, hull
from exgen.formulas.operator_record import (
    ATOM,
    POWER,
    PRODUCT,
    SUM,
    Bound,
    Jumps,
    Operator,
    Piece,
    Qti,
    Writer,
    bracketed,
)
from exgen.formulas.precision import (
    DIGITS,
    LEAST_POWER,
    MOST_POWER,
    UndefinedError,
    in_decimals,
    uncancelled,
)
from exgen.formulas.printed_tables import TABLES
from exgen.formulas.rounding import round_half_away
from exgen.formulas.tree import Formula, Operand, as_formula

if TYPE_CHECKING:
    from exgen.formulas.batch import Batch, Flags, Floats

# exgen exports these.
__all__ = ["ceil", "exp", "floor", "log", "maximum", "minimum", "rounded", "sign", "sqrt"]

OPERATORS: dict[str, Operator] = DISTRIBUTIONS | TABLES

_ROOT_SCALE = 10**DIGITS
_MOST_EXPONENT = int(MOST_POWER * math.log(10))  # of e
_TOO_LARGE = "a number of over 100 digits"
_MOST_PLACES = 8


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
    exact=lambda a, b: uncancelled(a + b, a),
    batch=np.add,
    interval=_rising(np.add),
    calculated=True,
    places=_as_its_arguments,
    notation=_write_sum,
    qti=lambda q, a, b: q.sum("sum", a, b),
    script="(a, b) => uncancelled(a.plus(b), a)",
)

OPERATORS["sub"] = Operator(
    takes=("number", "number"),
    domain=(),
    jumps="never",
    exact=lambda a, b: uncancelled(a - b, a),
    batch=np.subtract,
    interval=lambda a, b: Interval(a.low - b.high, a.high - b.low),
    calculated=True,
    places=_as_its_arguments,
    notation=lambda w, a, b: Piece(f"{w.write(a).tex} - {w.later(b).at_least(PRODUCT)}", SUM),
    qti=lambda q, a, b: q.sum("subtract", a, b),
    script="(a, b) => uncancelled(a.minus(b), a)",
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
    script="(x) => x.negated()",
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
    script="(a, b) => a.times(b)",
)


def _storey(w: Writer, node: Formula) -> str:
    """A numerator or a denominator. A simple quotient in it is slashed, to stay legible."""
    if node.op == "div":
        above, below = map(w.later, node.args)
        if r"\frac" not in above.tex + below.tex:
            return f"{above.at_least(PRODUCT)}/{below.at_least(POWER)}"
    return w.enclosed(node)


def _write_quotient(w: Writer, a: Formula, b: Formula) -> Piece:
    if w.slashed:
        return Piece(f"{w.later(a).at_least(PRODUCT)}/{w.later(b).at_least(POWER)}", PRODUCT)
    return Piece(rf"\frac{{{_storey(w, a)} }}{{{_storey(w, b)} }}", POWER)


OPERATORS["div"] = Operator(
    takes=("number", "number"),
    domain=(Bound(1, operator.ne, 0, "a division by zero"),),
    jumps="never",
    exact=operator.truediv,
    batch=np.divide,
    interval=lambda a, b: hull(*(x / y for x in a for y in b)).only(b.low * b.high > 0),
    calculated=True,
    places=_endless,
    notation=_write_quotient,
    qti=lambda q, a, b: q.element("divide", a, b),
    script="(a, b) => a.over(b)",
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
    script="(x) => x.abs()",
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
    script="(x, n) => x.raised(n)",
)


def _exact_power(x: Fraction, a: Fraction) -> Fraction:
    if x < 0 and a.denominator != 1:
        raise UndefinedError("a fractional power of a negative number")
    if not x and a < 0:
        raise UndefinedError("a division by zero")
    if not x:
        return Fraction(not a)
    exponent = a * _exact_log(abs(x))
    if exponent > _MOST_EXPONENT:
        raise UndefinedError(_TOO_LARGE)
    return _exact_exp(exponent) * (-1 if x < 0 and a % 2 else 1)


def _batch_power(x: Floats, a: Floats) -> Floats:
    found = np.power(x, a) + 0 * x * a  # numpy takes an undefined number to the power 0 for 1
    return np.where(np.abs(found) <= math.exp(_MOST_EXPONENT), found, np.nan)


def _power_range(x: Interval, a: Interval) -> Interval:
    is_whole = (a.low == a.high) & (a.low % 1 == 0)
    # Like a root's, a base that rounding takes below 0 stops there.
    x = x.only(is_whole | (a.low < a.high) | (x.high < 0), Interval(np.maximum(x.low, 0), x.high))
    nearest_zero = np.clip(0, *x)
    powers = at_corners(_batch_power)
    found = hull(*powers(x, a), *powers(Interval(nearest_zero, nearest_zero), a))
    return found.only(is_whole | (x.low >= 0))


def _qti_power(q: Qti, x: Any, a: Any) -> Any:
    """Each test guards the next, because an engine fails on infinity and on an imaginary root."""
    x, a, zero, one = q.kept(x), q.kept(a), q.number("0"), q.number("1")
    is_zero = q.comparison("equal", x, zero)
    size = q.either(is_zero, one, q.function("abs", x))
    grown = _qti_exp(q, q.element("product", a, q.function("ln", size)))
    half = q.kept(q.element("divide", a, q.number("2")))
    is_even, is_whole = (q.comparison("equal", _qti_floor(q, n), n) for n in (half, a))
    of_negative = q.only_if(is_whole, q.either(is_even, grown, q.negated(grown)))
    of_zero = q.only_if(q.element("gte", a, zero), q.either(q.element("gt", a, zero), zero, one))
    return q.either(is_zero, of_zero, q.either(q.element("gt", x, zero), grown, of_negative))


_SCRIPT_POWER = f"""(x, a) => {{
  if (x.n < 0n && a.d !== 1n) throw new Undefined("a fractional power of a negative number");
  if (!x.n && a.n < 0n) throw new Undefined("a division by zero");
  if (!x.n) return exact(!a.n);
  const exponent = a.times(logarithm(x.abs()));
  if (exponent.gt(exact({_MOST_EXPONENT}))) throw new Undefined("{_TOO_LARGE}");
  return exponential(exponent).times(a.n % 2n ? x.sign() : ONE);
}}"""

OPERATORS["power"] = Operator(
    takes=("number", "number"),
    domain=(),
    jumps="at whole numbers",  # a negative number has whole powers only
    exact=_exact_power,
    batch=_batch_power,
    interval=_power_range,
    calculated=True,
    places=_endless,
    notation=lambda w, x, a: Piece(f"{w.later(x).at_least(ATOM)}^{{{w.small(a)} }}", POWER),
    qti=_qti_power,
    script=_SCRIPT_POWER,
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
    script="squareRoot",
)


def exp(x: Operand) -> Formula:
    """e to the power x."""
    return Formula("exp", x)


def _exact_exp(x: Fraction) -> Fraction:
    return in_decimals(Decimal.exp, max(x, Fraction(3 * LEAST_POWER)))


def _qti_exp(q: Qti, x: Any) -> Any:
    x = q.kept(x)
    return q.only_if(q.element("lte", x, q.number(str(_MOST_EXPONENT))), q.function("exp", x))


OPERATORS["exp"] = Operator(
    takes=("number",),
    domain=(Bound(0, operator.le, _MOST_EXPONENT, _TOO_LARGE),),
    jumps="never",
    exact=_exact_exp,
    batch=np.exp,
    interval=_rising(np.exp),
    calculated=True,
    places=_endless,
    notation=_called(r"\exp"),
    qti=_qti_exp,
    script="exponential",
)


def log(x: Operand, base: Operand | None = None) -> Formula:
    """The natural logarithm, unless a base is given; undefined at 0 and below."""
    return Formula("log", x) if base is None else log(x) / log(base)


def _exact_log(x: Fraction) -> Fraction:
    return in_decimals(Decimal.ln, x) if uncancelled(x - 1, x) else Fraction(0)


def _qti_log(q: Qti, x: Any) -> Any:
    x = q.kept(x)
    found = q.only_if(q.element("gt", x, q.number("0")), q.function("ln", x))
    return q.either(q.comparison("equal", x, q.number("1")), q.number("0"), found)


OPERATORS["log"] = Operator(
    takes=("number",),
    domain=(Bound(0, operator.gt, 0, "the logarithm of 0 or less"),),
    jumps="never",
    exact=_exact_log,
    batch=np.log,
    interval=lambda x: Interval(*map(np.log, x)).only(x.low > 0),
    calculated=True,
    places=_endless,
    notation=_called(r"\ln"),
    qti=_qti_log,
    script="logarithm",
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
    script="(x) => x.sign()",
)


def _to_whole(
    exact: Callable[[Fraction], int],
    batch: Callable[..., Floats],
    notation: Callable[..., Piece],
    qti: Callable[..., object],
    script: str,
    jumps: Jumps = "at whole numbers",
) -> Operator:
    return Operator(
        takes=("number",),
        domain=(),
        jumps=jumps,
        exact=lambda x: Fraction(exact(x)),
        batch=batch,
        interval=_rising(batch),
        calculated=False,
        places=_whole,
        notation=notation,
        qti=qti,
        script=script,
    )


def ceil(x: Operand) -> Formula:
    """The least whole number that is not below x."""
    return Formula("ceil", x)


def _qti_ceil(q: Qti, x: Any) -> Any:
    """An engine's ceiling is an integer, which can overflow, so a huge number stays as it is."""
    x = q.kept(x)
    whole = _as_float(q, q.function("ceil", q.element("subtract", x, q.error_in(x))))
    return q.either(q.element("lte", q.function("abs", x), q.number("2000000000")), whole, x)


OPERATORS["ceil"] = _to_whole(
    math.ceil, np.ceil, _fenced(r"\lceil", r"\rceil "), _qti_ceil, "(x) => x.ceil()"
)


def floor(x: Operand) -> Formula:
    """The greatest whole number that is not above x."""
    return Formula("floor", x)


def _qti_floor(q: Qti, x: Any) -> Any:
    return q.negated(_qti_ceil(q, q.negated(x)))


OPERATORS["floor"] = _to_whole(
    math.floor, np.floor, _fenced(r"\lfloor", r"\rfloor "), _qti_floor, "(x) => x.floor()"
)


def _qti_round(q: Qti, x: Any) -> Any:
    """QTI's own takes a negative half towards 0."""
    x = q.kept(x)
    size = _qti_floor(q, q.element("sum", q.function("abs", x), q.number("0.5")))
    return q.element("product", q.function("signum", x), size)


OPERATORS["round"] = _to_whole(
    round_half_away,
    round_half_away,
    _called(r"\operatorname{round}"),
    _qti_round,
    "(x) => x.round()",
    "at halves",
)


def rounded(x: Operand, places: int) -> Formula:
    """x to so many places, a half going away from zero. As an unasked step, it is like a given."""
    if not isinstance(places, int) or not 0 <= places <= _MOST_PLACES:
        raise ExgenError(
            f"rounded() needs a plain number of places from 0 to {_MOST_PLACES}: rounded(x, 2). "
            "For tens, write 10 * rounded(x / 10, 0)."
        )
    return Formula("rounded", Formula("round", as_formula(x) * 10**places), places)


def _write_rounded(w: Writer, units: Formula, places: Formula) -> Piece:
    (scaled,) = units.args
    return _called(r"\operatorname{round}")(w, scaled.args[0], places)


# It takes the number of last places, so that halves are settled by one operator.
OPERATORS["rounded"] = Operator(
    takes=("number", "places"),
    domain=(),
    jumps="never",
    exact=lambda units, places: units / 10**places,
    batch=lambda units, places: units / 10**places,
    interval=lambda units, places: Interval(*(end / 10**places.low for end in units)),
    calculated=False,
    places=lambda batch, units, places: int(places.value),
    notation=_write_rounded,
    qti=lambda q, units, places: q.element(
        "divide", units, q.element("power", q.number("10"), places)
    ),
    script="(units, places) => units.over(exact(10).raised(places))",
)
# A whole step that is rounded stands for a number on the page. Nothing passes through it.
OPERATORS["printed"] = OPERATORS["rounded"]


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
    script="(a, b) => (a.lt(b) ? b : a)",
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
    script="(a, b) => (b.lt(a) ? b : a)",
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
        script=f"(gap, zero) => exact(gap.{relation.__name__}(zero))",
    )


OPERATORS["lt"] = _comparison(operator.lt, "lt", lambda a, b: (a.high < b.low, a.low < b.high))
OPERATORS["le"] = _comparison(operator.le, "lte", lambda a, b: (a.high <= b.low, a.low <= b.high))
OPERATORS["eq"] = _comparison(
    operator.eq, "equal", lambda a, b: ((a.low == b.high) & (a.high == b.low), a.meets(b))
)


def _junction(tag: str, undecided: int, interval: np.ufunc) -> Operator:
    """The second condition counts only where the first is `undecided`, as in Python."""

    def batch(a: Floats, b: Floats) -> Floats:
        return np.where(a == undecided, b, a)

    return Operator(
        takes=("condition", "condition"),
        domain=(),
        jumps="never",
        lazy=True,
        exact=lambda a, b: b() if (first := a()) == undecided else first,
        batch=batch,
        interval=_rising(interval),
        calculated=False,
        places=_whole,
        notation=None,
        qti=lambda q, a, b: q.joined(tag, a, b),
        script=f"(a, b) => (a().n === {undecided}n ? b() : a())",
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
    script="(a) => ONE.minus(a)",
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
    script="(test, a, b) => (test().n ? a() : b())",
)
