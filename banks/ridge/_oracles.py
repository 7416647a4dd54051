"""Answers from scikit-learn's fits to a small data set. No exercise's formula is used."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Answers = dict[str, Any]

# Three centred, orthogonal columns of ±1.
_BASIS = np.array([(a, b, a * b) for a, b in product((1.0, -1.0), repeat=2)])
_ROWS = len(_BASIS)


def _data(rho: float, c1: float, c2: float) -> tuple[Array, Array]:
    columns = _BASIS @ np.linalg.cholesky([[1, rho, c1], [rho, 1, c2], [c1, c2, 1]]).T
    return columns[:, :2], columns[:, 2]


def orthonormal(z1: float, z2: float, lam: float) -> Answers:
    from sklearn.linear_model import Lasso, Ridge

    x = _BASIS[:, :2] / np.sqrt(_ROWS)
    y = x @ [z1, z2] + _BASIS[:, 2]
    ridge = Ridge(alpha=lam).fit(x, y).coef_
    lasso = Lasso(alpha=lam / (2 * _ROWS), tol=1e-12).fit(x, y).coef_

    def cost(columns: list[int]) -> float:
        fit = x[:, columns] @ np.linalg.lstsq(x[:, columns], y)[0]
        return float(np.sum((y - fit) ** 2) + lam * len(columns))

    subsets = {"neither": [], "x1": [0], "x2": [1], "both": [0, 1]}
    return {"ridge1": ridge[0], "ridge2": ridge[1], "lasso1": lasso[0], "lasso2": lasso[1],
            "subset": min(subsets, key=lambda name: cost(subsets[name]))}


def correlated(rho: float, c1: float, c2: float, lam: float) -> Answers:
    from sklearn.linear_model import Ridge

    x, y = _data(rho, c1, c2)
    ridge = Ridge(alpha=_ROWS * lam, fit_intercept=False)
    ols2, (b1, b2) = np.linalg.lstsq(x, y)[0][1], ridge.fit(x, y).coef_
    hat = ridge.fit(x, np.eye(_ROWS)).predict(x)
    return {"ols2": ols2, "b1": b1, "b2": b2, "df": np.trace(hat)}


def elastic_net(rho: float, c1: float, c2: float, lam1: float, lam2: float) -> Answers:
    from scipy.optimize import brentq
    from sklearn.linear_model import enet_path

    x, y = _data(rho, c1, c2)

    def fit(columns: Array, ridge: float) -> Any:
        return enet_path(np.asfortranarray(columns), y.copy(), alphas=[lam1 + ridge],
                         l1_ratio=lam1 / (lam1 + ridge), tol=1e-12, max_iter=100_000,
                         precompute=False, check_input=False)[1][:, 0]

    def left(ridge: float) -> float:
        return float(np.mean(x[:, 1] * (y - x[:, :1] @ fit(x[:, :1], ridge))))

    return {"b1": fit(x[:, :1], lam2)[0], "resid2": left(lam2),
            "kkt": "fails" if abs(fit(x, lam2)[1]) > 1e-9 else "holds",
            "limit": brentq(lambda ridge: left(ridge) - lam1, 0, 1000, xtol=1e-8)}
