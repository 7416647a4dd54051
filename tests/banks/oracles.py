"""Answers from fitting real data. Nothing here shares a formula with an exercise."""

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import Lasso, lars_path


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


def solve(rho, c1, c2, lam):
    *x, y = columns(matrix([rho], [c1, c2]))
    b1, b2 = beta = lasso(x, y, lam)
    active = "".join(f"x{j + 1}" for j in np.flatnonzero(np.abs(beta) > 1e-9))
    return {"active": {"": "none", "x1x2": "both"}.get(active, active), "b1": b1, "b2": b2}


def entry_point(rho, c1, c2):
    *x, y = columns(matrix([rho], [c1, c2]))
    knots, _, path = lars_path(np.column_stack(x), y, method="lasso")
    return {"lam_first": knots[0], "lam_second": knots[1], "same_sign": path[:, -1].prod() > 0}


def third_predictor(rho12, rho13, rho23, c1, c2, c3, lam):
    *x, y = columns(matrix([rho12], [rho13, rho23], [c1, c2, c3]))
    b1, b2 = lasso(x[:2], y, lam)
    assert b1 and b2
    verdict = "holds" if abs(lasso(x, y, lam)[2]) < 1e-9 else "fails"
    resid3 = np.mean(x[2] * (y - b1 * x[0] - b2 * x[1]))
    return {"b1": b1, "b2": b2, "resid3": resid3, "kkt": verdict}


def convention(n, loss, penalty, scale, c1):
    x, y = columns(matrix([c1]), n)
    weight = {1: 1, 2: 0.5, 3: 1 / n}[loss]
    # Bisect the slope of the program's own objective, on the side where the minimum lies.
    low, high = sorted([0, 2 * np.sign(c1) / scale])
    for _ in range(60):
        b = (low + high) / 2
        slope = -2 * weight * (scale * x) @ (y - b * scale * x) + penalty * np.sign(c1)
        low, high = (low, b) if slope > 0 else (b, high)
    lam = abs(np.mean(x * (y - b * scale * x)))
    np.testing.assert_allclose(lasso([x], y, lam) * x, b * scale * x, atol=1e-9)
    return {"lam": lam, "b": b}


def lasso_interpret(rho, lam, c1, c2, c1_new, c2_new):
    *x, y = columns(matrix([rho], [c1, c2]))
    y_new = columns(matrix([rho], [c1_new, c2_new]))[-1]
    fit = switch(rho, lam, c1, c2, c1_new, c2_new)
    assert fit["selected"] != fit["selected_new"]
    active, inactive = x if fit["selected"] == "x1" else x[::-1]
    residual, apart = y - fit["b"] * active, np.hypot(fit["b"], fit["b_new"])
    # Where the two correlations are equal in size, on the straight way between the versions.
    before, after = abs(c1) - abs(c2), abs(c1_new) - abs(c2_new)
    between = y + before / (before - after) * (y_new - y)
    truths = {
        "larger_is_selected": abs(active @ y) > abs(inactive @ y),
        "other_enters_alone": lasso([inactive], y, lam).any(),
        "each_explains_half": min(ols(y, column).rsquared for column in x) > 0.5,
        "residuals_uncorrelated": np.isclose(active @ residual, 0),
        "residual_is_penalty": np.isclose(abs(np.mean(active * residual)), lam),
        "nearly_active": lam - abs(fit["resid"]) < 0.01,
        "fits_close": fit["rms"] < 0.1,
        "fits_as_far_as_betas": np.isclose(fit["rms"], apart),
        "fits_closer_than_betas": fit["rms"] < apart,
        "both_on_the_way": lasso(x, between, lam).all(),
        "one_at_small_penalty": np.count_nonzero(lasso(x, y, lam / 5)) == 1,
        "none_at_large_penalty": np.abs(lasso(x, y, 0.7)).max() < 1e-9,
        "opposite_signs": ols(y, *x).params[1:].prod() < 0,
        "revised_fits_better": rms(y_new - fit["b_new"] * inactive) < rms(residual) - 1e-9,
    }
    return {"claims": truths}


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


def threshold(n, r12, r1, r2, f_enter):
    x1, x2, y = columns(matrix([r12], [r1, r2]), n, ddof=1)
    answers = first_step(n, r12, r1, r2)
    best, other = (x1, x2) if answers["first"] == "x1" else (x2, x1)
    answers["f_partial"] = entry_f(y, other, best)
    passed = np.cumprod(np.array([entry_f(y, best), answers["f_partial"]]) > f_enter + 1e-9)
    return answers | {"final": ["none", answers["first"], "both"][passed.sum()]}


def stepwise_interpret(n, r12, r1, r2, r1_new, r2_new):
    x1, x2, y = columns(matrix([r12], [r1, r2]), n, ddof=1)
    fit = reversal(n, r12, r1, r2, r1_new, r2_new) | threshold(n, r12, r1, r2, 0)
    assert fit["first"] != fit["first_new"]
    larger = first_step(10 * n, r12, r1, r2)["first"]
    truths = {
        "larger_r_wins": (abs(r1) > abs(r2)) == (fit["f1"] > fit["f2"]),
        "sign_matters": first_step(n, -r12, -r1, r2)["first"] != fit["first"],
        "larger_sample_reorders": larger != fit["first"],
        "order_free_of_n": larger == fit["first"],
        "opposite_moves": (fit["f1_new"] - fit["f1"]) * (fit["f2_new"] - fit["f2"]) < -1e-9,
        "unrelated_z_keeps_order": forced(n + 1, r12, r1, r2, 0, 0, 0.01)["first"] == fit["first"],
        "each_explains_half": min(ols(y, x).rsquared for x in (x1, x2)) > 0.5,
        "second_f_unchanged": np.isclose(fit["f_partial"], min(fit["f1"], fit["f2"])),
        "second_f_large": fit["f_partial"] > 0.5,
        "fits_close": stepwise_fit_difference(n, r12, r1, r2)["rms"] < 0.15,
    }
    return {"claims": truths}


ORACLES = {
    "lasso.one_active": one_active,
    "lasso.two_active": two_active,
    "lasso.switch": switch,
    "lasso.fit_difference": lasso_fit_difference,
    "lasso.solve": solve,
    "lasso.entry_point": entry_point,
    "lasso.third_predictor": third_predictor,
    "lasso.convention": convention,
    "lasso.interpret": lasso_interpret,
    "stepwise.threshold": threshold,
    "stepwise.interpret": stepwise_interpret,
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
    ("lasso.solve", "none"): lambda g, a: a["active"] == "none",
    ("lasso.solve", "x1"): lambda g, a: a["active"] == "x1" and abs(g["c2"]) > g["lam"],
    ("lasso.solve", "x2"): lambda g, a: a["active"] == "x2" and abs(g["c1"]) > g["lam"],
    ("lasso.solve", "both"): lambda g, a: a["active"] == "both",
    ("lasso.entry_point", "same_sign"): lambda g, a: a["same_sign"],
    ("lasso.entry_point", "opposite_sign"): lambda g, a: (
        not a["same_sign"] and g["c1"] * g["c2"] > 0
    ),
    ("lasso.third_predictor", "holds"): lambda g, a: a["kkt"] == "holds" and g["c3"] > g["lam"],
    ("lasso.third_predictor", "fails"): lambda g, a: a["kkt"] == "fails",
    ("lasso.convention", "rss"): lambda g, a: g["loss"] == 1,
    ("lasso.convention", "half_rss"): lambda g, a: g["loss"] == 2,
    ("lasso.convention", "mean_rss"): lambda g, a: g["loss"] == 3,
    ("stepwise.threshold", "none"): lambda g, a: a["final"] == "none",
    ("stepwise.threshold", "one"): lambda g, a: (
        a["final"] in ("x1", "x2") and min(a["f1"], a["f2"]) > g["f_enter"]
    ),
    ("stepwise.threshold", "both"): lambda g, a: a["final"] == "both",
    ("stepwise.first_step", "x1"): lambda g, a: a["first"] == "x1" and g["r1"] > 0,
    ("stepwise.first_step", "x2"): lambda g, a: a["first"] == "x2" and g["r2"] > 0,
    ("stepwise.first_step", "negative"): lambda g, a: g[f"r{a['first'][1]}"] < 0,
    ("stepwise.reversal", "reverses"): lambda g, a: a["first"] != a["first_new"],
    ("stepwise.reversal", "stays"): lambda g, a: a["first"] == a["first_new"],
    ("stepwise.forced", "reverses"): lambda g, a: (a["first"] == "x1") == (g["r1"] < g["r2"]),
    ("stepwise.forced", "keeps"): lambda g, a: (a["first"] == "x1") == (g["r1"] > g["r2"]),
}


def moves_little(g, letter):
    return all(abs(g[f"{letter}{j}_new"] - g[f"{letter}{j}"]) < 0.1 + 1e-9 for j in (1, 2))


def no_tie(g, a):
    pairs = [(a[f"f1{tag}"], a[f"f2{tag}"]) for tag in ("", "_new") if f"f1{tag}" in a]
    return not any(np.isclose(*pair) for pair in pairs)


# What each question takes for granted, beyond what its oracle needs to give answers at all.
PREMISES = {
    "lasso.one_active": lambda g, a: a["b1"] != 0,
    "lasso.fit_difference": lambda g, a: 0 < abs(g["b"]) < 1,
    "lasso.entry_point": lambda g, a: 1e-9 < a["lam_second"] < a["lam_first"] - 1e-9,
    "lasso.convention": lambda g, a: abs(a["b"]) > 1e-9,
    "lasso.interpret": lambda g, a: (
        abs(g["rho"]) >= 0.8
        and min(abs(g[c]) for c in ("c1", "c2", "c1_new", "c2_new")) > max(g["lam"], 0.3)
        and moves_little(g, "c")
    ),
    "stepwise.first_step": no_tie,
    "stepwise.reversal": no_tie,
    "stepwise.forced": no_tie,
    "stepwise.threshold": lambda g, a: no_tie(g, a) and g["f_enter"] >= 0,
    "stepwise.interpret": lambda g, a: abs(g["r12"]) >= 0.8 and moves_little(g, "r"),
}


def well_posed(name, givens):
    """Whether real data have these givens, and the question makes sense of them."""
    fewest = {"lasso.convention": 3, "stepwise.forced": 5}.get(name, 4)
    counts = [givens.get("n", fewest), givens.get("loss", 1)]
    if any(count % 1 for count in counts) or counts[0] < fewest or not 1 <= counts[1] <= 3:
        return False
    if any(givens.get(positive, 1) <= 0 for positive in ("lam", "penalty", "scale")):
        return False
    try:
        answers = ORACLES[name](**givens)
    except (AssertionError, ValueError):  # no such data, or another active set than is asked about
        return False
    return name not in PREMISES or PREMISES[name](givens, answers)
