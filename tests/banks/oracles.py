"""Answers from fitting real data. Nothing here shares a formula with an exercise."""

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import Lasso


def matrix(*rows):
    full = np.eye(len(rows) + 1)
    for i, row in enumerate(rows, start=1):
        full[i, :i] = full[:i, i] = row
    return full


def columns(correlations, n=40, ddof=0):
    """Centred columns with exactly these sample correlations. Column j depends on rows to j."""
    noise = np.random.default_rng(0).normal(size=(int(n), len(correlations)))
    basis = np.linalg.qr(noise - noise.mean(axis=0))[0]
    assert np.linalg.eigvalsh(correlations).min() > 0
    return (basis @ np.linalg.cholesky(correlations).T * np.sqrt(n - ddof)).T


def lasso(predictors, y, lam):
    model = Lasso(alpha=lam, tol=1e-13, max_iter=100_000)
    return model.fit(np.column_stack(predictors), y).coef_


def ols(y, *predictors):
    return sm.OLS(y, np.column_stack([np.ones(len(y)), *predictors])).fit()


def entry_f(y, candidate, *kept):
    return ols(y, candidate, *kept).compare_f_test(ols(y, *kept))[0]


def rms(difference):
    return np.sqrt(np.mean(difference**2))


def one_active(rho, c1, c2, lam):
    x1, x2, y = columns(matrix([rho], [c1, c2]))
    (b1,) = lasso([x1], y, lam)
    holds = abs(lasso([x1, x2], y, lam)[1]) < 1e-9
    return {"b1": b1, "resid2": np.mean(x2 * (y - b1 * x1)), "kkt": "holds" if holds else "fails"}


def two_active(rho, c1, c2, lam):
    x1, x2, y = columns(matrix([rho], [c1, c2]))
    # For positive coefficients the penalty is linear, which is least squares on a shifted y.
    both = np.array([x1, x2])
    shift = np.linalg.lstsq(both, np.full(2, lam * len(y)), rcond=None)[0]
    _, b1, b2 = ols(y - shift, x1, x2).params
    valid = (lasso([x1, x2], y, lam) > 1e-9).all()
    if valid:
        np.testing.assert_allclose(lasso([x1, x2], y, lam), [b1, b2], atol=1e-7)
    return {"b1": b1, "b2": b2, "signs": "valid" if valid else "invalid"}


def switch(rho, lam, c1, c2, c1_new, c2_new):
    answers, fits = {}, []
    for tag, c in (("", [c1, c2]), ("_new", [c1_new, c2_new])):
        *x, y = columns(matrix([rho], c))
        beta = lasso(x, y, lam)
        (active,) = np.flatnonzero(np.abs(beta) > 1e-9)
        fits.append(beta @ x)
        answers[f"selected{tag}"], answers[f"b{tag}"] = f"x{active + 1}", beta[active]
        answers[f"resid{tag}"] = np.mean(x[1 - active] * (y - fits[-1]))
    return answers | {"rms": rms(fits[0] - fits[1])}


def lasso_fit_difference(rho, b):
    x1, x2 = columns(matrix([rho]))
    return {"rms": rms(b * x1 - b * x2)}


def first_step(n, r12, r1, r2):
    x1, x2, y = columns(matrix([r12], [r1, r2]), n, ddof=1)
    first = "x1" if ols(y, x1).ssr < ols(y, x2).ssr else "x2"
    return {"f1": entry_f(y, x1), "f2": entry_f(y, x2), "first": first}


def reversal(n, r12, r1, r2, r1_new, r2_new):
    new = {f"{part}_new": value for part, value in first_step(n, r12, r1_new, r2_new).items()}
    return first_step(n, r12, r1, r2) | new


def stepwise_fit_difference(n, r12, r1, r2):
    x1, x2, y = columns(matrix([r12], [r1, r2]), n, ddof=1)
    difference = ols(y, x1).fittedvalues - ols(y, x2).fittedvalues
    return {"variance": difference.var(ddof=1), "rms": rms(difference)}


def forced(n, r12, r1, r2, r1z, r2z, ryz):
    x1, x2, z, y = columns(matrix([r12], [r1z, r2z], [r1, r2, ryz]), n, ddof=1)
    answers = {"first": "x1" if ols(y, x1, z).ssr < ols(y, x2, z).ssr else "x2"}
    for j, x in ((1, x1), (2, x2)):
        answers[f"p{j}"] = np.corrcoef(ols(x, z).resid, ols(y, z).resid)[0, 1]
        answers[f"f{j}"] = entry_f(y, x, z)
    return answers


ORACLES = {
    "lasso.one_active": one_active,
    "lasso.two_active": two_active,
    "lasso.switch": switch,
    "lasso.fit_difference": lasso_fit_difference,
    "stepwise.first_step": first_step,
    "stepwise.reversal": reversal,
    "stepwise.fit_difference": stepwise_fit_difference,
    "stepwise.forced": forced,
}

# What each case promises, in terms of the givens and of the oracle's answers.
CASES = {
    ("lasso.one_active", "holds"): lambda g, a: a["kkt"] == "holds" and g["c1"] > g["c2"] > 0,
    ("lasso.one_active", "fails"): lambda g, a: a["kkt"] == "fails" and g["c1"] > g["c2"] > 0,
    ("lasso.one_active", "boundary"): lambda g, a: np.isclose(abs(a["resid2"]), g["lam"]),
    ("lasso.one_active", "overshoot"): lambda g, a: a["resid2"] < -g["lam"],
    ("lasso.two_active", "symmetric"): lambda g, a: a["signs"] == "valid" and g["c1"] == g["c2"],
    ("lasso.two_active", "asymmetric"): lambda g, a: a["signs"] == "valid" and g["c1"] != g["c2"],
    ("lasso.two_active", "sign_fails"): lambda g, a: a["signs"] == "invalid",
    ("lasso.switch", "switches"): lambda g, a: a["selected"] != a["selected_new"],
    ("lasso.switch", "stays"): lambda g, a: a["selected"] == a["selected_new"],
    ("stepwise.first_step", "x1"): lambda g, a: a["first"] == "x1" and g["r1"] > 0,
    ("stepwise.first_step", "x2"): lambda g, a: a["first"] == "x2" and g["r2"] > 0,
    ("stepwise.first_step", "negative"): lambda g, a: g[f"r{a['first'][1]}"] < 0,
    ("stepwise.reversal", "reverses"): lambda g, a: a["first"] != a["first_new"],
    ("stepwise.reversal", "stays"): lambda g, a: a["first"] == a["first_new"],
    ("stepwise.forced", "reverses"): lambda g, a: (a["first"] == "x1") == (g["r1"] < g["r2"]),
    ("stepwise.forced", "keeps"): lambda g, a: (a["first"] == "x1") == (g["r1"] > g["r2"]),
}
