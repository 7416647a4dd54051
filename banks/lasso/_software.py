"""The code that repeats a solution on its data file."""

from inspect import cleandoc

from exgen import Exercise, Formula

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


def offer_data(
    ex: Exercise, *, r: str, python: str, rows: Formula | int = 50, whole_path: bool = False
) -> None:
    """The code follows lines that read the data and, but for a whole path, define `lasso`."""
    if whole_path:
        r_start, python_start = _R, _PYTHON % "lars_path"
    else:
        r_start, python_start = _R + _R_LASSO, _PYTHON % "Lasso" + _PYTHON_LASSO
    ex.data(rows, ddof=0, r=r_start + cleandoc(r), python=python_start + cleandoc(python))
