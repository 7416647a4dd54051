"""Both tails of each distribution to 70 digits, and their inverses. Importing it loads mpmath.

mpmath's own incomplete beta and gamma lose a far tail to cancellation or fail to converge. So each
is summed here as a series of positive terms, with as many more digits as the other tail needs.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

import mpmath

from exgen.formulas.precision import DIGITS, LEAST_POWER, MOST_POWER, UndefinedError

Tails = tuple[Any, Any]  # below and above

_mp = mpmath.MPContext()  # an author's own use of mpmath keeps its precision
_mp.dps = DIGITS + 20
_SERIES = {"maxterms": 10**6, "maxprec": 10**6}
_MOST_STEPS = 12


def _from_series(front: Callable[[], Any], series: Callable[[], Any], *, is_low: bool) -> Tails:
    """The lower tail is the product. `front` is about as large as the smaller tail."""
    size = int(_mp.log10(front()))
    if size < LEAST_POWER - 20:
        return (_mp.zero, _mp.one) if is_low else (_mp.one, _mp.zero)
    with _mp.extradps(0 if is_low else max(0, -size)):
        below = front() * series()
        return below, 1 - below


def _gamma(x: Any, a: Any) -> Tails:
    if x <= 0:
        return _mp.zero, _mp.one
    return _from_series(
        lambda: _mp.exp(a * _mp.log(x) - x - _mp.loggamma(a)),
        lambda: _mp.hyp1f1(1, a + 1, x, force_series=True, **_SERIES) / a,
        is_low=x < a,
    )


def _beta(odds: Any, a: Any, b: Any) -> Tails:
    """At x / (1 - x), which stays precise at both ends."""
    if odds <= 0:
        return _mp.zero, _mp.one
    if odds > 1:
        return _beta(1 / odds, b, a)[::-1]
    return _from_series(
        lambda: odds**a / (1 + odds) ** (a + b) / _mp.beta(a, b),
        lambda: _mp.hyp2f1(a + b, 1, a + 1, odds / (1 + odds), **_SERIES) / a,
        is_low=odds * b < a,
    )


def _symmetric(x: Any, of_square: Tails) -> Tails:
    far = of_square[1] / 2
    return (far, 1 - far) if x < 0 else (1 - far, far)


def _binomial(k: Any, n: Any, p: Any) -> Tails:
    k = _mp.floor(k)
    if not 0 <= k < n or p == 1:
        return (_mp.one, _mp.zero) if k >= n else (_mp.zero, _mp.one)
    return _beta(p / (1 - p), k + 1, n - k)[::-1]


_TAILS: dict[str, Callable[..., Tails]] = {
    "normal": lambda x: _symmetric(x, _gamma(x * x / 2, _mp.one / 2)),
    "t": lambda x, df: _symmetric(x, _beta(x * x / df, _mp.one / 2, df / 2)),
    "chi2": lambda x, df: _gamma(x / 2, df / 2),
    "f": lambda x, df1, df2: _beta(x * df1 / df2, df1 / 2, df2 / 2),
    "binomial": _binomial,
}


def _real(x: Fraction) -> Any:
    return _mp.mpf(x.numerator) / x.denominator


def _fraction(x: Any) -> Fraction:
    return Fraction(_mp.nstr(x, DIGITS) if abs(x) > _mp.mpf(10) ** LEAST_POWER else 0)


@lru_cache(maxsize=4096)
def tail(name: str, upper: bool, *args: Fraction) -> Fraction:
    return _fraction(_TAILS[name](*map(_real, args))[upper])


@lru_cache(maxsize=4096)
def inverse(name: str, upper: bool, area: Fraction, near: float, *shape: Fraction) -> Fraction:
    """Where a tail has this area, by the secant method from an estimate."""
    parameters = list(map(_real, shape))

    def miss(x: Any) -> Any:
        return _TAILS[name](x, *parameters)[upper] / _real(area) - 1

    if abs(near) < 10.0**MOST_POWER:
        before, x = _mp.mpf(near), near + _mp.mpf(near or 1) / 10**15
        earlier = miss(before)
        for _ in range(_MOST_STEPS):
            if abs(off := miss(x)) < 10.0 ** -(DIGITS + 2):
                return _fraction(x)
            if off == earlier:
                break
            before, earlier, x = x, off, x - off * (x - before) / (off - earlier)
    raise UndefinedError("a quantile too far out to find")
