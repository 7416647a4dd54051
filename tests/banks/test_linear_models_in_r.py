"""R's `lm`, on data that have each variant's summaries, earns full marks."""

import pytest

from tests.banks.in_r import assert_full_marks, solved_in_r

# Columns with exactly these statistics; and errors with exactly this residual standard error.
DATA = """
exactly <- function(n, sds, r, means = c(0, 0))
  t(means + sds * t(scale(poly(1:n, 2)) %*% chol(matrix(c(1, r, r, 1), 2))))
errors <- function(x, s) { e <- lm(rnorm(NROW(x)) ~ x); resid(e) * s / sigma(e) }
set.seed(1)
"""

SOLUTIONS = {
    "regression.line": """
        xy <- exactly(n, c(x_sd, y_sd), r, c(x_mean, y_mean)); x <- xy[, 1]
        m <- lm(xy[, 2] ~ x); at <- predict(m, data.frame(x = x0))
        list(slope = coef(m)[2], intercept = coef(m)[1], predicted = at, residual = y0 - at)""",
    "regression.fit": """
        m <- lm(rent ~ area + distance + age, d); row <- coef(summary(m))["age", ]
        list(b = row[1], se = row[2], p = row[4], adjusted = summary(m)$adj.r.squared,
             verdict = if (row[4] < 0.05) "related" else "unclear",
             predicted = predict(m, data.frame(area = area0, distance = distance0, age = age0)))""",
    "regression.output": """
        fitted_at <- function(r) {
          z <- exactly(n, c(1, 1), r); e <- errors(z, s)
          x <- z %*% diag(coef(summary(lm(e ~ z)))[-1, 2] / c(se1, b2 / t2))
          summary(lm(x %*% c(b1, b2) + e ~ x))
        }
        ratio <- b1 / se1 / t2
        m <- fitted_at(uniroot(function(r) fitted_at(r)$r.squared - r2,
                               c(-min(ratio, 1 / ratio, 0.999), 0.999), tol = 1e-9)$root)
        list(t1 = coef(m)[2, 3], se2 = coef(m)[3, 2], df = m$df[2], adjusted = m$adj.r.squared,
             f = m$fstatistic[1],
             verdict = if (coef(m)[2, 4] < 0.05) "significant" else "unclear")""",
    "regression.intervals": """
        x <- x_mean + c(scale(1:n)) * sqrt(sxx / (n - 1)); y <- b0 + b1 * x + errors(x, s)
        at <- function(kind) predict(lm(y ~ x), data.frame(x = x0), interval = kind, se.fit = TRUE)
        all <- at("confidence"); one <- at("prediction")$fit
        list(fitted = one[1], se = all$se.fit, for_mean = all$fit[3] - one[1],
             for_one = one[3] - one[1],
             verdict = if (one[2] <= y0 && y0 <= one[3]) "ordinary" else "surprising")""",
    "regression.partial_f": """
        x <- matrix(rnorm(n * p), n); g <- gl(k, 1, n); e <- rnorm(n)
        within <- resid(lm(e ~ x + g)); between <- resid(lm(e ~ x)) - within
        y <- within * sqrt(rss1 / sum(within^2)) + between * sqrt((rss0 - rss1) / sum(between^2))
        a <- anova(lm(y ~ x), lm(y ~ x + g))[2, ]
        list(mse = sigma(lm(y ~ x + g))^2, f = a$F, critical = qf(0.95, a$Df, a$Res.Df),
             verdict = if (a$`Pr(>F)` < 0.05) "reject" else "retain")""",
    "regression.interaction": """
        d <- expand.grid(x = low:high, D = 0:1)
        m <- lm(b0 + b1 * x + b2 * D + b3 * x * D ~ x * D, d)
        at <- function(x, D) predict(m, data.frame(x, D)); apart <- function(x) at(x, 1) - at(x, 0)
        ends <- apart(c(low, high)) > 0
        list(slope = diff(at(0:1, 1)), predicted = at(x0, 1), gap = apart(x0),
             crossing = uniroot(apart, c(-99, 99), tol = 1e-10)$root,
             above = c("nowhere", "early", "late", "everywhere")[1 + ends[1] + 2 * ends[2]])""",
    "regression.collinearity": """
        row_at <- function(r) {
          x <- exactly(n, c(s1, s2), r); coef(summary(lm(x %*% c(b1, b2) + errors(x, s) ~ x)))[2, ]
        }
        row <- row_at(r); times <- row[2] / row_at(0)[2]
        list(vif = times^2, factor = times, se = row[2], t = row[3],
             verdict = if (row[4] < 0.05) "clear" else "masked")""",
    "regression.omitted": """
        x <- exactly(20, c(s1, s2), r); y <- x %*% c(b1, b2) + errors(x, 5)
        long <- coef(lm(y ~ x))[2]; short <- coef(lm(y ~ x[, 1]))[2]
        list(delta = coef(lm(x[, 2] ~ x[, 1]))[2], bias = short - long, short = short,
             effect = if (short < 0) "flips" else if (short < long) "shrinks" else "inflates")""",
}


@pytest.fixture(scope="module")
def solved():
    with_data = {name: DATA + code for name, code in SOLUTIONS.items()}
    return solved_in_r(with_data, count=5)


@pytest.mark.parametrize("name", SOLUTIONS)
def test_r_earns_full_marks(solved, name):
    assert_full_marks(solved[name])
