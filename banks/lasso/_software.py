"""How far a lasso solver may stray with its default settings, for `ex.software`."""

from exgen import Formula, where

# Within this of its bound, coordinate descent may stop before a predictor has left the fit.
CLEAR_OF_THE_BOUND = 0.001


def descent_error(rho: Formula) -> Formula:
    """How far from a pair of coefficients the default glmnet may stop; scikit-learn goes nearer.

    It stops once a sweep moves neither by the root of its threshold, 1e-7. Each sweep's moves are
    rho^2 times the last one's, so those that it leaves undone add up to no more than this.
    """
    return 0.000317 * rho**2 / (1 - rho**2)


def stalls(rho: Formula, lam: Formula, c1: Formula, c2: Formula) -> Formula:
    """Whether the weaker predictor is so near its bound that a solver may misjudge it."""
    b1, b2 = (where(c > 0, c - lam, c + lam) for c in (c1, c2))
    left = where(abs(c1) > abs(c2), c2 - rho * b1, c1 - rho * b2)
    return abs(abs(left) - lam) < CLEAR_OF_THE_BOUND


def unfinished(rho: Formula, lam: Formula, c1: Formula, c2: Formula) -> Formula:
    """What a solver may leave on x1, which it tries first, of a fit that belongs to x2."""
    return where(stalls(rho, lam, c1, c2) & (abs(c2) > abs(c1)), descent_error(rho), 0)
