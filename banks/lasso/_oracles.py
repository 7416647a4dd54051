"""Answers from minimizing the objective on a small data set. No exercise's formula is used."""

from itertools import permutations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Answers = dict[str, Any]

_ZERO = 1e-9
# Four centred, orthogonal columns of ±1.
_BASIS = np.array([(a, b, c, a * b) for a, b, c in product((1.0, -1.0), repeat=3)])


def _data(*rows: list[float]) -> tuple[Array, Array]:
    """Predictors and a response with these correlations, given as the rows below the diagonal."""
    lower = np.eye(len(rows) + 1)
    for i, row in enumerate(rows, start=1):
        lower[i, :i] = row
    columns = _BASIS[:, : len(lower)] @ np.linalg.cholesky(lower).T
    return columns[:, :-1], columns[:, -1]


def _signed(x: Array, y: Array, lam: float, signs: Array) -> Array:
    """For each row of signs, the minimizer if they held: least squares with a linear penalty."""
    inverse = np.linalg.pinv(x * np.abs(signs)[:, None, :])
    shifted = y - len(y) * lam * np.einsum("kj,kji->ki", signs, inverse)
    fits: Array = np.einsum("kji,ki->kj", inverse, shifted)
    return fits


def _lasso(x: Array, y: Array, lam: float) -> Array:
    """Try every pattern of signs, and keep the fit with the lowest objective."""
    fits = _signed(x, y, lam, np.array(list(product((0.0, 1.0, -1.0), repeat=x.shape[1]))))
    objective = np.mean((y - fits @ x.T) ** 2, axis=1) / 2 + lam * np.abs(fits).sum(axis=1)
    best: Array = fits[objective.argmin()]
    return np.where(np.abs(best) > _ZERO, best, 0)


def _rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))


def _with_last_left_out(x: Array, y: Array, lam: float) -> tuple[Array, float, str]:
    beta = _lasso(x[:, :-1], y, lam)
    left = float(np.mean(x[:, -1] * (y - x[:, :-1] @ beta)))
    return beta, left, "fails" if _lasso(x, y, lam)[-1] else "holds"


def one_active(rho: float, c1: float, c2: float, lam: float) -> Answers:
    beta, left, verdict = _with_last_left_out(*_data([rho], [c1, c2]), lam)
    return {"b1": beta[0], "resid2": left, "kkt": verdict}


def two_active(rho: float, c1: float, c2: float, lam: float) -> Answers:
    x, y = _data([rho], [c1, c2])
    ((b1, b2),) = _signed(x, y, lam, np.ones((1, 2)))
    return {"b1": b1, "b2": b2, "signs": "valid" if _lasso(x, y, lam).min() > 0 else "invalid"}


def third_predictor(
    rho12: float, rho13: float, rho23: float, c1: float, c2: float, c3: float, lam: float
) -> Answers:
    beta, left, verdict = _with_last_left_out(*_data([rho12], [rho13, rho23], [c1, c2, c3]), lam)
    return {"b1": beta[0], "b2": beta[1], "resid3": left, "kkt": verdict}


def solve(rho: float, c1: float, c2: float, lam: float) -> Answers:
    b1, b2 = _lasso(*_data([rho], [c1, c2]), lam)
    active = [["none", "x2"], ["x1", "both"]][bool(b1)][bool(b2)]
    return {"active": active, "b1": b1, "b2": b2}


def entry_point(rho: float, c1: float, c2: float) -> Answers:
    """The path is piecewise linear, so follow its last piece back until a coefficient vanishes."""

    def first_to_vanish(x: Array, y: Array) -> tuple[float, int]:
        end = _lasso(x, y, 0)
        roots = end / (end - _signed(x, y, 1, np.sign(end)[None])[0])
        return float(roots.min()), int(roots.argmin())

    x, y = _data([rho], [c1, c2])
    second, late = first_to_vanish(x, y)
    return {"lam_first": first_to_vanish(x[:, [1 - late]], y)[0], "lam_second": second}


def convention(n: int, loss: int, penalty: float, scale: float, c1: float) -> Answers:
    """Minimize the program's own objective, which is a parabola on each side of zero."""
    x, y = _data([c1])
    u, weight = scale * x[:, 0], n * [1, 1 / 2, 1 / n][int(loss) - 1]

    def objective(b: float) -> float:
        return float(weight * np.mean((y - b * u) ** 2) + penalty * abs(b))

    sides = (side * np.arange(3.0) for side in (1, -1))
    parabolas = (np.polyfit(side, [objective(b) for b in side], 2) for side in sides)
    b = min([0.0, *(-linear / (2 * square) for square, linear, _ in parabolas)], key=objective)
    return {"lam": abs(np.mean(x[:, 0] * (y - b * u))), "b": b}


def fit_difference(rho: float, b: float) -> Answers:
    x1, x2 = _data([rho])
    return {"rms": _rms(b * x1[:, 0] - b * x2)}


def switch(rho: float, lam: float, c1: float, c2: float, c1_new: float, c2_new: float) -> Answers:
    answers: Answers = {}
    fits = []
    for tag, c in (("", [c1, c2]), ("_new", [c1_new, c2_new])):
        x, y = _data([rho], c)
        beta = _lasso(x, y, lam)
        (active,) = np.flatnonzero(beta)
        fits.append(x @ beta)
        answers[f"selected{tag}"], answers[f"b{tag}"] = f"x{active + 1}", beta[active]
        answers[f"resid{tag}"] = np.mean(x[:, 1 - active] * (y - fits[-1]))
    return answers | {"rms": _rms(fits[0] - fits[1])}


def interpret(
    rho: float, lam: float, c1: float, c2: float, c1_new: float, c2_new: float
) -> Answers:
    (x, y), (_, y_new) = _data([rho], [c1, c2]), _data([rho], [c1_new, c2_new])
    beta, beta_new = _lasso(x, y, lam), _lasso(x, y_new, lam)
    residual, difference = y - x @ beta, _rms(x @ (beta - beta_new))
    left = np.abs(residual @ x) / len(y)
    unexplained = [np.linalg.lstsq(x[:, [j]], y)[1][0] / len(y) for j in (0, 1)]
    truths = {
        "each_explains_half": max(unexplained) < 0.5,
        "other_enters_alone": _lasso(x[:, beta == 0], y, lam).any(),
        "residuals_uncorrelated": left[beta != 0][0] < _ZERO,
        "residual_is_penalty": abs(left[beta != 0][0] - lam) < _ZERO,
        "nearly_active": lam - left[beta == 0][0] < 0.01,
        "fits_close": difference < 0.1,
        "fits_as_far_as_betas": np.isclose(difference, np.linalg.norm(beta - beta_new)),
        "fits_closer_than_betas": difference < np.linalg.norm(beta - beta_new),
        "one_at_small_penalty": np.count_nonzero(_lasso(x, y, lam / 5)) == 1,
        "none_at_large_penalty": not _lasso(x, y, 0.7).any(),
        "opposite_signs": np.linalg.lstsq(x, y)[0].prod() < 0,
        "revised_fits_better": _rms(y_new - x @ beta_new) < _rms(residual) - _ZERO,
    }
    return {"claims": {claim: bool(true) for claim, true in truths.items()}}


def descent(
    rho12: float, rho13: float, rho23: float, c1: float, c2: float, c3: float,
    start1: float, start2: float, start3: float, lam: float,
) -> Answers:
    """Fit each predictor in turn to the residual that the others leave."""
    x, y = _data([rho12], [rho13, rho23], [c1, c2, c3])
    beta = np.array([start1, start2, start3], dtype=float)
    for j in range(3):
        beta[j] = 0
        (beta[j],) = _lasso(x[:, [j]], y - x @ beta, lam)
    return dict(zip(("b1", "b2", "b3"), beta, strict=True))


def read_path(
    rho12: float, rho13: float, rho23: float, c1: float, c2: float, c3: float,
    sign1: int, sign2: int, sign3: int, order: int, lam: float,
) -> Answers:
    from sklearn.linear_model import lars_path

    x, y = _data([rho12], [rho13, rho23], [c1, c2, c3])
    columns = np.argsort(list(permutations(range(3)))[order - 1])
    x = (x * [sign1, sign2, sign3])[:, columns]
    knots, entered, _ = lars_path(x, y, method="lasso")
    beta = _lasso(x, y, lam)
    return {"last": f"x{entered[0] + 1}", "largest": beta[np.abs(beta).argmax()],
            "active": ("none", "one", "two", "three")[np.count_nonzero(beta)], "knot": knots[1],
            "plain": np.linalg.lstsq(x, y)[0][1]}
