"""The R and Python that repeat each solution on its data file, for `ex.data`."""

from inspect import cleandoc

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


def _with_lasso(*, r: str, python: str) -> dict[str, str]:
    """The code, after lines that read the data and define `lasso`."""
    return {"r": _R + _R_LASSO + cleandoc(r),
            "python": _PYTHON % "Lasso" + _PYTHON_LASSO + cleandoc(python)}


def _with_path(*, r: str, python: str) -> dict[str, str]:
    """The code, after lines that read the data and import a solver for the whole path."""
    return {"r": _R + cleandoc(r), "python": _PYTHON % "lars_path" + cleandoc(python)}


OTHER_CONVENTION = _with_lasso(
    r="""
        lambda <- {{divisor}} * {{penalty}} / (2 * nrow(d) * {{scale}})
        beta <- lasso(cbind(X, 0), d$y, lambda)[[1]]  # glmnet needs two columns
        round(c(lambda, beta / {{scale}}), 4)""",
    python="""
        lam = {{divisor}} * {{penalty}} / (2 * len(d) * {{scale}})
        (beta,) = lasso(X, d.y, lam)
        print(np.round([lam, beta / {{scale}}], 4))""",
)

ENTRY_POINT = _with_path(
    r="""
        fit <- glmnet(X, d$y, lambda = (1e5:1) / 1e5, thresh = 1e-20, maxit = 1e8)
        round(c(max(fit$lambda[fit$df >= 1]), max(fit$lambda[fit$df == 2])), 4)""",
    python="""
        knots, _, _ = lars_path(X, d.y.to_numpy(), method="lasso")
        print(knots[:2].round(4))""",
)

FIT_DIFFERENCE = {
    "r": """
        d <- read.csv("{{data_file}}")
        round(sqrt(mean(({{b}} * (d$x1 - d$x2))^2)), 4)""",
    "python": """
        import numpy as np, pandas as pd
        d = pd.read_csv("{{data_file}}")
        print(np.sqrt(np.mean(({{b}} * (d.x1 - d.x2)) ** 2)).round(4))""",
}

ONE_ACTIVE = _with_lasso(
    r="""
        b <- lasso(X, d$y, {{lam}}, exclude = 2)
        round(c(b[[1]], mean(d$x2 * (d$y - X %*% b))), 4)
        round(lasso(X, d$y, {{lam}}), 4)  # with both predictors on offer""",
    python="""
        (b1,) = lasso(X[:, :1], d.y, {{lam}})
        print(np.round([b1, np.mean(d.x2 * (d.y - b1 * d.x1))], 4))
        print(lasso(X, d.y, {{lam}}).round(4))  # with both predictors on offer""",
)

SOLVE = _with_lasso(
    r="""
        round(lasso(X, d$y, {{lam}}), 4)""",
    python="""
        print(lasso(X, d.y, {{lam}}).round(4))""",
)

SWITCH = _with_lasso(
    r="""
        Y <- cbind(d$y, d$y_new)
        B <- apply(Y, 2, function(y) lasso(X, y, {{lam}}))
        G <- crossprod(X, Y - X %*% B) / nrow(d)  # residual correlations
        round(rbind(B, G), 4)  # a column for each version
        round(sqrt(mean((X %*% (B[, 1] - B[, 2]))^2)), 4)""",
    python="""
        fits = []
        for y in d.y, d.y_new:
            b = lasso(X, y, {{lam}})
            fits.append(X @ b)
            print(b.round(4), (X.T @ (y - X @ b) / len(d)).round(4))
        print(np.sqrt(np.mean((fits[0] - fits[1]) ** 2)).round(4))""",
)

THIRD_PREDICTOR = _with_lasso(
    r="""
        b <- lasso(X, d$y, {{lam}}, exclude = 3)
        round(c(b[1:2], mean(d$x3 * (d$y - X %*% b))), 4)
        round(lasso(X, d$y, {{lam}}), 4)  # with all three on offer""",
    python="""
        b = lasso(X[:, :2], d.y, {{lam}})
        print(b.round(4), np.mean(d.x3 * (d.y - X[:, :2] @ b)).round(4))
        print(lasso(X, d.y, {{lam}}).round(4))  # with all three on offer""",
)

TWO_ACTIVE = _with_lasso(
    r="""
        n <- nrow(d)
        round(solve(crossprod(X) / n, crossprod(X, d$y) / n - {{lam}}), 4)
        round(lasso(X, d$y, {{lam}}), 4)  # the same only if the signs hold""",
    python="""
        n = len(d)
        print(np.linalg.solve(X.T @ X / n, X.T @ d.y / n - {{lam}}).round(4))
        print(lasso(X, d.y, {{lam}}).round(4))  # the same only if the signs hold""",
)
