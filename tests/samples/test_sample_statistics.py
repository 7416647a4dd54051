"""Statistics against statsmodels, pandas and R, each reading the file that students get."""

import io
import shutil
import subprocess
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from exgen import Exercise, log
from exgen.formulas.tree import named
from exgen.samples.written import row_values, sample_csv
from exgen.solver.windows import Windows, batch_of
from exgen.tools.catalogue import sample

ex = Exercise("everything", "Everything")
n = ex.given("n", "n", 41, 48)
x0 = ex.given("x0", "x_0", 1995, 2015)
d = ex.sample("d", n)
x = d.column("x", "x", d.uniform(1990, 2020), places=0)
w = d.column("w", "w", 1 + d.exponential(3), places=3)
g = d.groups("g", ["mid", "high", "low"], chances=[1, 1, 1])
y = d.column("y", "y", d.normal(9000 * (x - 1980) + g.pick(0, 9000, -9000), 20000), places=2)
k = d.binary("k", "k", log_odds=(x - 2005) / 10)
d.attach()
line, full = d.least_squares(y, x), d.least_squares(y, x, log(w), g, w * g.is_("low"))
origin, logit = d.least_squares(y, x, w, intercept=False), d.logistic(k, x, w)
mid, high, low = d.by(g)
residuals, chances = full.residuals, logit.fitted

# Each formula, then the same in Python and in R.
FULL = "y ~ x + np.log(w) + g + I(w * (g == 'low'))"
PAIRS = [
    (d.sum(y), "t.y.sum()", "sum(y)"),
    (d.mean(y / w), "(t.y / t.w).mean()", "mean(y / w)"),
    (d.mean(w > 3), "(t.w > 3).mean()", "mean(w > 3)"),
    (d.sd(y), "t.y.std()", "sd(y)"),
    (d.variance(w, ddof=0), "t.w.var(ddof=0)", "mean((w - mean(w))^2)"),
    (d.covariance(x, w), "t.x.cov(t.w)", "cov(x, w)"),
    (d.correlation(x, y), "t.x.corr(t.y)", "cor(x, y)"),
    (d.count(w > d.mean(w)), "(t.w > t.w.mean()).sum()", "sum(w > mean(w))"),
    (d.count(x >= x0), "(t.x >= x0).sum()", "sum(x >= x0)"),
    (low.count(), "(t.g == 'low').sum()", "sum(g == 'low')"),
    (high.sd(y), "t.groupby('g').y.std()['high']", "sd(y[g == 'high'])"),
    (mid.median(w), "t.groupby('g').w.median()['mid']", "median(w[g == 'mid'])"),
    (d.minimum(w), "t.w.min()", "min(w)"),
    (d.maximum(abs(residuals)), "full.resid.abs().max()", "max(abs(resid(full)))"),
    (d.value(residuals, 4), "full.resid[3]", "resid(full)[4]"),
    (d.value(y, 3), "t.y[2]", "y[3]"),
    (d.quantile(w, 0.9), "t.w.quantile(0.9)", "quantile(w, 0.9)"),
    *(
        (d.quantile(w, p, rule=rule), f"np.quantile(t.w, {p}, method='{method}')", code)
        for rule, method in ((1, "inverted_cdf"), (2, "averaged_inverted_cdf"), (6, "weibull"))
        for p in (0.01, 0.25, 0.75)
        for code in [f"quantile(w, {p}, type = {rule})"]
    ),
    (d.quantile(w, 0.25, rule="hinges"), "np.median(s[: (len(s) + 1) // 2])", "fivenum(w)[2]"),
    (d.quantile(w, 0.75, rule="hinges"), "np.median(s[len(s) // 2 :])", "fivenum(w)[4]"),
    (d.quantile(w, 0.75, rule="halves"), "np.median(s[-(len(s) // 2) :])", None),
    (line.intercept, "line.params.iloc[0]", "coef(line)[1]"),
    (line.coefficient(x), "line.params.x", "coef(line)[2]"),
    (line.se(1), "line.bse.iloc[0]", "coef(summary(line))[1, 2]"),
    (line.leverage(x=d.value(x, 2)), "line.get_influence().hat_matrix_diag[1]", "hat(x)[2]"),
    (full.coefficient(log(w)), "full.params['np.log(w)']", "coef(full)[3]"),
    (full.coefficient(g.is_("mid")), "full.params['g[T.mid]']", "coef(full)['gmid']"),
    (full.t(w * g.is_("low")), "full.tvalues.iloc[-1]", "coef(summary(full))[6, 3]"),
    (full.p(log(w)), "full.pvalues['np.log(w)']", "coef(summary(full))[3, 4]"),
    (full.rss, "full.ssr", "deviance(full)"),
    (full.sigma, "full.scale ** 0.5", "sigma(full)"),
    (full.adjusted_r2, "full.rsquared_adj", "summary(full)$adj.r.squared"),
    (full.f, "full.fvalue", "summary(full)$fstatistic[1]"),
    (full.predict(x=x0, w=2, g="low"), "at.predicted_mean[0]", "at$fit"),
    (full.leverage(x=x0, w=2, g="low"), "at.se_mean[0] ** 2 / full.scale", None),
    (origin.r2, "origin.rsquared", "summary(origin)$r.squared"),
    (origin.adjusted_r2, "origin.rsquared_adj", "summary(origin)$adj.r.squared"),
    (origin.f, "origin.fvalue", "summary(origin)$fstatistic[1]"),
    (logit.intercept, "logit.params.iloc[0]", "coef(logit)[1]"),
    (logit.se(w), "logit.bse.w", None),
    (logit.p(x), "logit.pvalues.x", None),
    (logit.aic, "logit.aic", "AIC(logit)"),
    (logit.null_deviance, "-2 * logit.llnull", "logit$null.deviance"),
    (logit.predict(x=x0, w=2), "logit.predict(point)[0]", None),
]
ex.number(ex.step("asked", "a", d.mean(w)), "Find it.", places=3)
SE = logit.se(1)


@cache
def drawn():
    variants = sample(ex, None, {}, "tests", 8, print)
    files = [sample_csv(ex.definition, v, ex.definition.samples["d"]) for v in variants]
    return variants, files, batch_of(ex, [variant.givens for variant in variants])


def in_python(variant, file):
    t, x0 = pd.read_csv(io.BytesIO(file)), int(variant.givens["x0"])
    point = pd.DataFrame({"x": [x0], "w": [2], "g": ["low"]})
    models = {"line": "y ~ x", "full": FULL, "origin": "y ~ x + w - 1"}
    fits = {name: smf.ols(formula, t).fit(method="qr") for name, formula in models.items()}
    fits |= {"logit": smf.logit("k ~ x + w", t).fit(disp=0), "point": point}
    return fits | {"t": t, "s": np.sort(t.w), "x0": x0, "at": fits["full"].get_prediction(point)}


def test_every_statistic_is_that_of_statsmodels_and_pandas():
    variants, files, batch = drawn()
    for row, each in enumerate(zip(variants, files, strict=True)):
        names = in_python(*each) | {"np": np}
        for formula, code, _ in PAIRS:
            assert batch.values(formula)[row] == pytest.approx(eval(code, names), rel=2e-7), code


def test_residuals_and_fitted_values_for_figures_are_those_of_statsmodels():
    (variant, *_), (file, *_), _ = drawn()
    fits = in_python(variant, file)
    ours = row_values(ex.definition, variant, residuals, chances, g.is_("low"))
    assert ours[0] == pytest.approx(fits["full"].resid.to_numpy(), abs=0.01)
    assert ours[1] == pytest.approx(fits["logit"].predict(), abs=0.001)
    assert ours[2].tolist() == (fits["t"].g == "low").tolist()


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_every_statistic_is_that_of_r_and_honest_work_covers_its_early_stop(tmp_path):
    variants, files, batch = drawn()
    pairs = [(formula, code) for formula, _, code in PAIRS if code]
    script = ""
    for row, (variant, file) in enumerate(zip(variants, files, strict=True)):
        (tmp_path / f"{row}.csv").write_bytes(file)
        script += f"""with(read.csv("{row}.csv"), {{
            x0 <- {variant.givens["x0"]}; line <- lm(y ~ x); origin <- lm(y ~ x + w - 1)
            full <- lm({FULL.replace("np.", "")}); logit <- glm(k ~ x + w, family = binomial)
            at <- predict(full, data.frame(x = x0, w = 2, g = "low"), se.fit = TRUE)
            found <- c({", ".join(code for _, code in pairs)}, coef(summary(logit))[1, 2])
            cat(sprintf("%.15g", found), "\\n")\n}})\n"""
    (tmp_path / "all.R").write_text(script)
    printed = subprocess.check_output(["Rscript", "all.R"], cwd=tmp_path, text=True)
    *theirs, errors = np.loadtxt(io.StringIO(printed)).T
    for (formula, code), values in zip(pairs, theirs, strict=True):
        assert batch.values(formula) == pytest.approx(values, rel=1e-6), code
    low, high = Windows(ex, batch).work.range(SE)
    assert ((low <= errors + 1e-7) & (errors - 1e-7 <= high)).all()
    assert np.abs(errors - batch.values(SE)).max() > 1e-4  # or the line above would prove little


def stated(columns, places=1):
    ex = Exercise("stated", "Stated")
    d = ex.sample("d", len(columns["x"]))
    made = [d.column(name, name, 0, places=places) for name in columns]
    ex.example(d=columns)
    return d, *made, batch_of(ex, [ex.examples[0].givens])


def test_ties_and_zeros_are_exact():
    d, x, y, batch = stated({"x": [0.1, 0.2, -0.3, 0], "y": [1.1, 1.1, 1.1, 1.2]})
    fit = d.least_squares(y, x, x**2)
    assert batch.holds((d.sum(x) == 0) & (d.correlation(x, y) == 0) & (d.mean(y) == 1.125)).all()
    assert batch.rounded(d.mean(y), 2)[0].texts() == ["1.13"]
    assert batch.holds(d.least_squares(x + 2 * y, x, y).rss == 0).all()
    assert batch.values(fit.rss) > 0


def test_the_window_of_a_residual_covers_a_line_with_rounded_coefficients():
    ex = Exercise("line", "Line")
    d = ex.sample("d", 4)
    x, y = (d.column(name, name, 0, places=0) for name in "xy")
    fit = d.least_squares(y, x)
    ex.number(ex.step("b", "b", fit.coefficient(x)), "Slope?", places=2)
    ex.number(ex.step("e", "e", d.value(fit.residuals, 4)), "Residual?", places=2)
    ex.example(d={"x": [1, 2, 4, 17], "y": [3, 1, 9, 20]})
    low, high = Windows(ex, batch_of(ex, [ex.examples[0].givens])).work.step("e")
    assert low <= 20 - (8.25 + 1.10 * (17 - 6)) <= high  # the slope is 1.1024


def test_large_values_lose_no_digits():
    d, x, batch = stated({"x": ["9999999.000001", "9999999.000002", "9999999.000003"]}, places=6)
    assert batch.values(d.squares(x)).tolist() == [2e-12]


def test_a_fit_with_no_unique_finite_estimate_is_undefined():
    d, x, y, batch = stated({"x": [1, 2, 3, 4, 5, 6], "y": [3, 1, 4, 1, 5, 9]})
    separated, touching = d.logistic(x > 3, x), d.logistic(x > 4, y)
    hopeless = (d.least_squares(y, x, x / 3).rss, separated.deviance, touching.deviance)
    assert np.isnan([batch.values(formula) for formula in hopeless]).all()
    assert batch.defined(d.logistic(y > 2, x).deviance).all()
    assert batch.defined(named("d_data")).all()
