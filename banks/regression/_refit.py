"""For the oracles: data that have an exercise's summaries exactly, fitted by statsmodels."""

from typing import Any


def data(n: int, sds: list[float], correlations: list[list[float]], means: Any = 0) -> Any:
    """`n` rows with exactly these sample statistics, a column for each variable."""
    import numpy as np

    noise = np.random.default_rng(0).normal(size=(n, len(sds)))
    basis, _ = np.linalg.qr(noise - noise.mean(axis=0))
    return means + np.sqrt(n - 1) * basis @ np.linalg.cholesky(correlations).T * sds


def fit(y: Any, *predictors: Any) -> Any:
    """Least squares, with an intercept."""
    import numpy as np
    from statsmodels.regression.linear_model import OLS

    return OLS(y, np.column_stack([np.ones(len(y)), *predictors])).fit()


def fit_with_error(sigma: float, fitted: Any, *predictors: Any) -> Any:
    """The fit that has these fitted values, and the residual standard error `sigma`."""
    import numpy as np

    noise = fit(np.random.default_rng(1).normal(size=len(fitted)), *predictors)
    return fit(fitted + noise.resid * sigma / np.sqrt(noise.scale), *predictors)
