"""The code that repeats a solution on its data file."""

from inspect import cleandoc

from exgen import Exercise, Formula, where

from ._shared import shrunk

_R = """library(glmnet)  # its objective is the sheet's
d <- read.csv("{{data_file}}")
X <- as.matrix(d[startsWith(names(d), "x")])
"""
_R_LASSO = """lasso <- function(X, y, lambda, ...)
  glmnet(X, y, lambda = lambda, thresh = 1e-20, ...)$beta[, 1]
"""
_PYTHON = """import numpy as np, pandas as pd
from sklearn.linear_model import %s  # its objective is the sheet's
d = pd.read_csv("{{data_file}}")
X = d.filter(like="x").to_numpy()
"""
_PYTHON_LASSO = """def lasso(X, y, lam):
    return Lasso(alpha=lam, tol=1e-12, max_iter=10**6).fit(X, y).coef_
"""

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
    left = where(abs(c1) > abs(c2), c2 - rho * shrunk(c1, lam), c1 - rho * shrunk(c2, lam))
    return abs(abs(left) - lam) < CLEAR_OF_THE_BOUND


def offer_data(
    ex: Exercise, *, r: str, python: str, rows: Formula | int = 50, whole_path: bool = False
) -> None:
    """The code follows lines that read the data and, but for a whole path, define `lasso`."""
    if whole_path:
        r_start, python_start = _R, _PYTHON % "lars_path"
    else:
        r_start, python_start = _R + _R_LASSO, _PYTHON % "Lasso" + _PYTHON_LASSO
    ex.data(rows, ddof=0, r=r_start + cleandoc(r), python=python_start + cleandoc(python))
