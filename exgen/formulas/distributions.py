"""The distributions, as operators: each has a lower tail, an upper tail and perhaps a quantile.

scipy and mpmath are slow to load, so they are imported only when a value is needed.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Never

import numpy as np

from exgen.errors import ExgenError
from exgen.formulas.intervals import at_corners
from exgen.formulas.operator_record import (
    ATOM,
    POWER,
    SUM,
    Bound,
    Jumps,
    Kind,
    Operator,
    Piece,
    Writer,
    bracketed,
)
from exgen.formulas.precision import UndefinedError, uncancelled
from exgen.formulas.tree import Formula, Operand

if TYPE_CHECKING:
    from exgen.formulas.batch import Floats

__all__ = [
    "binomial_cdf",
    "chi2_cdf",
    "chi2_quantile",
    "f_cdf",
    "f_quantile",
    "normal_cdf",
    "normal_quantile",
    "t_cdf",
    "t_quantile",
]

DISTRIBUTIONS: dict[str, Operator] = {}

_LARGEST_SIZE = 10**6  # the time that an exact value takes grows with its root


def normal_cdf(x: Operand, *unwanted: Never) -> Formula:
    """P(Z ≤ x) for the standard normal."""
    return _written("normal_cdf", x, *unwanted)


def normal_quantile(p: Operand, *unwanted: Never) -> Formula:
    """The x with P(Z ≤ x) = p."""
    return _written("normal_quantile", p, *unwanted)


def t_cdf(x: Operand, df: Operand) -> Formula:
    """P(T ≤ x). The degrees of freedom need not be whole."""
    return _written("t_cdf", x, df)


def t_quantile(p: Operand, df: Operand) -> Formula:
    """The x with P(T ≤ x) = p."""
    return _written("t_quantile", p, df)


def chi2_cdf(x: Operand, df: Operand) -> Formula:
    """P(χ² ≤ x)."""
    return _written("chi2_cdf", x, df)


def chi2_quantile(p: Operand, df: Operand) -> Formula:
    """The x with P(χ² ≤ x) = p."""
    return _written("chi2_quantile", p, df)


def f_cdf(x: Operand, df1: Operand, df2: Operand) -> Formula:
    """P(F ≤ x), with the numerator's degrees of freedom first."""
    return _written("f_cdf", x, df1, df2)


def f_quantile(p: Operand, df1: Operand, df2: Operand) -> Formula:
    """The x with P(F ≤ x) = p."""
    return _written("f_quantile", p, df1, df2)


def binomial_cdf(k: Operand, n: Operand, p: Operand) -> Formula:
    """The probability of at most k successes in n trials."""
    return _written("binomial_cdf", k, n, p)


class _Area(Formula):
    """`1 - cdf` is an operator of its own, since subtracting would lose a small tail's digits."""

    __slots__ = ()

    def __rsub__(self, other: Operand) -> Formula:
        if not isinstance(other, Formula) and other == 1:
            return Formula(self.op.replace("_cdf", "_upper"), *self.args)
        return super().__rsub__(other)


def _written(name: str, *args: Operand) -> Formula:
    if len(args) > len(DISTRIBUTIONS[name].takes):
        raise ExgenError(
            f"{name}() is for the standard normal. Write normal_cdf((x - mean) / sd), or "
            "mean + sd * normal_quantile(p)."
        )
    formula = (_Area if name.endswith("_cdf") else Formula)(name, *args)
    for position, relation, limit, otherwise in DISTRIBUTIONS[name].domain:
        argument = formula.args[position]
        if argument.op == "number" and not relation(argument.value, limit):
            raise ExgenError(
                f"{name}() is given {argument.value}, which is {otherwise}. Check the order of "
                "its arguments, and write 95% as 0.95."
            )
    return formula


class _Family(NamedTuple):
    """The functions take scipy.special, then a value or an area, then the parameters."""

    name: str
    parameters: tuple[Kind, ...]
    variable: str  # TeX, with a %s for each parameter
    tails: tuple[Callable[..., Floats], Callable[..., Floats]]  # below and above
    quantile: str = ""  # TeX, with a %s for the probability and each parameter
    inverses: tuple[Callable[..., Floats], ...] = ()  # of each tail
    symmetric: bool = False
    jumps: Jumps = "never"  # or rises so steeply that float error would show


def _special() -> Any:
    from scipy import special

    return special


def _bounds(kinds: tuple[Kind, ...]) -> Iterator[Bound]:
    for at, kind in enumerate(kinds):
        if kind == "df":
            yield Bound(at, operator.gt, 0, "0 or fewer degrees of freedom")
            yield Bound(at, operator.le, _LARGEST_SIZE, "over a million degrees of freedom")
        elif kind == "count":
            yield Bound(at, operator.ge, 0, "a negative number of trials")
            yield Bound(at, operator.le, _LARGEST_SIZE, "over a million trials")
        elif kind == "probability" and at:
            yield Bound(at, operator.ge, 0, "a probability below 0")
            yield Bound(at, operator.le, 1, "a probability above 1")
        elif kind == "probability":
            yield Bound(at, operator.gt, 0, "a probability of 0 or less")
            yield Bound(at, operator.lt, 1, "a probability of 1 or more")


def _record(takes: tuple[Kind, ...], batch: Callable[..., Floats], **own: Any) -> Operator:
    return Operator(
        takes=takes,
        domain=tuple(_bounds(takes)),
        batch=batch,
        # Only F can turn as its degrees of freedom grow, and not visibly within their rounding.
        interval=at_corners(batch),
        calculated=True,
        places=lambda *_: math.inf,
        qti=None,
        **own,
    )


def _tail(family: _Family, upper: bool) -> Operator:
    def exact(x: Fraction, *parameters: Fraction) -> Fraction:
        from exgen.formulas.exact_tails import tail

        if "count" in family.parameters and parameters[0].denominator != 1:
            raise UndefinedError("a number of trials that is not whole")
        return tail(family.name, upper, x, *parameters)

    def notation(w: Writer, x: Formula, *parameters: Formula) -> Piece:
        if not parameters:
            below = family.variable + bracketed(w.enclosed(x))
            return Piece(f"1 - {below}", SUM) if upper else Piece(below, POWER)
        variable = family.variable % tuple(map(w.small, parameters))
        relation = ">" if upper else r"\le"
        return Piece("P" + bracketed(f"{variable} {relation} {w.enclosed(x)}"), ATOM)

    return _record(
        ("number", *family.parameters),
        lambda *args: family.tails[upper](_special(), *args),
        exact=exact,
        notation=notation,
        jumps=family.jumps,
        script=f'(...values) => tail("{family.name}", {upper:d}, ...values)',
    )


def _quantile(family: _Family) -> Operator:
    def batch(p: Floats, *parameters: Floats) -> Floats:
        found = family.inverses[0](_special(), p, *parameters)
        return np.where(np.isfinite(found), found, np.nan)

    def exact(p: Fraction, *parameters: Fraction) -> Fraction:
        from exgen.formulas.exact_tails import inverse

        if family.symmetric and not uncancelled(p - Fraction(1, 2), p):
            return Fraction(0)
        area, upper = min(p, 1 - p), 2 * p > 1
        with np.errstate(all="ignore"):
            near = family.inverses[upper](_special(), *map(np.float64, (area, *parameters)))
        return inverse(family.name, upper, area, float(near), *parameters)

    def notation(w: Writer, *args: Formula) -> Piece:
        if not family.parameters:
            return Piece(family.quantile + bracketed(w.enclosed(args[0])), POWER)
        return Piece(family.quantile % tuple(map(w.small, args)), POWER)

    return _record(
        ("probability", *family.parameters),
        batch,
        exact=exact,
        notation=notation,
        jumps="never",
        script=f'(...values) => quantile("{family.name}", {family.symmetric:d}, ...values)',
    )


def _binomial(upper: bool, s: Any, k: Floats, n: Floats, p: Floats) -> Floats:
    k = np.floor(k)
    inside = (s.betainc if upper else s.betaincc)(k + 1, n - k, p)
    found = np.where(k < 0, float(upper), np.where(k >= n, float(not upper), inside))
    return np.where(n == np.floor(n), found + 0 * p, np.nan)


for _family in (
    _Family(
        "normal",
        (),
        r"\Phi",
        (lambda s, x: s.ndtr(x), lambda s, x: s.ndtr(-x)),
        r"\Phi^{-1}",
        (lambda s, p: s.ndtri(p), lambda s, p: -s.ndtri(p)),
        symmetric=True,
    ),
    _Family(
        "t",
        ("df",),
        "T_{%s }",
        (lambda s, x, df: s.stdtr(df, x), lambda s, x, df: s.stdtr(df, -x)),
        r"t_{%s;\ %s }",
        (lambda s, p, df: s.stdtrit(df, p), lambda s, p, df: -s.stdtrit(df, p)),
        symmetric=True,
    ),
    _Family(
        "chi2",
        ("df",),
        r"\chi^2_{%s }",
        (lambda s, x, df: s.chdtr(df, x.clip(0)), lambda s, x, df: s.chdtrc(df, x.clip(0))),
        r"\chi^2_{%s;\ %s }",
        (lambda s, p, df: 2 * s.gammaincinv(df / 2, p), lambda s, p, df: s.chdtri(df, p)),
        jumps="at zero",
    ),
    _Family(
        "f",
        ("df", "df"),
        r"F_{%s,\ %s }",
        (lambda s, x, *df: s.fdtr(*df, x.clip(0)), lambda s, x, *df: s.fdtrc(*df, x.clip(0))),
        r"F_{%s;\ %s,\ %s }",
        (lambda s, p, *df: s.fdtri(*df, p), lambda s, p, *df: 1 / s.fdtri(*df[::-1], p)),
        jumps="at zero",
    ),
    _Family(
        "binomial",
        ("count", "probability"),
        r"\operatorname{Bin}(%s,\ %s)",
        (partial(_binomial, False), partial(_binomial, True)),
        jumps="at whole numbers",
    ),
):
    DISTRIBUTIONS[f"{_family.name}_cdf"] = _tail(_family, upper=False)
    DISTRIBUTIONS[f"{_family.name}_upper"] = _tail(_family, upper=True)
    if _family.inverses:
        DISTRIBUTIONS[f"{_family.name}_quantile"] = _quantile(_family)
