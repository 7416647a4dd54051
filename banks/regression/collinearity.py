"""How correlated predictors inflate a standard error."""

from math import cos, sin, tau
from typing import Any

from exgen import Exercise, f_cdf, f_quantile, rounded, sqrt, t_cdf, t_quantile

from . import _refit

ex = Exercise("regression.collinearity", "Two correlated predictors", working_places=4)
ex.about("Finds a variance inflation factor (VIF) and a slope's SE, and reconciles t with F.",
         topic="regression", order=70, level="intermediate", minutes=8,
         assumes="Multiple regression; correlation; the t test of a slope and the overall F test",
         cases={"masked": "F is significant, but neither slope's t is.",
                "clear": "F is significant, and so is the first slope's t."})

# Givens
n = ex.given("n", "n", 25, 70, least=4)
r = ex.given("r", "r_{12}", "0.820", "0.970", "0.001")
s1 = ex.given("s1", "s_1", "6.0", "9.5", "0.1")
s2 = ex.given("s2", "s_2", "0.1", "1.5", "0.1", around=s1)
b1 = ex.given("b1", "b_1", "0.25", "0.85", "0.01")
b2 = ex.given("b2", "b_2", "0.10", "0.45", "0.01")
s = ex.given("s", "s", "5.00", "9.00", "0.01")
ex.require("the summaries are possible", (abs(r) < 1) & (s1 > 0) & (s2 > 0) & (s > 0))

# The tests that the question reports, as these data would give them
explained = (n - 1) * ((b1 * s1) ** 2 + (b2 * s2) ** 2 + 2 * r * b1 * s1 * b2 * s2)
f = ex.step("f", "F", rounded(explained / (2 * s**2), 1))
t2 = b2 * s2 * sqrt((n - 1) * (1 - r**2)) / s
p2 = ex.step("p2", "p_2", rounded(2 * (1 - t_cdf(abs(t2), n - 3)), 2))
critical = ex.step("critical", "t^*", rounded(t_quantile(0.975, n - 3), 2))
ex.require("the F test has p < 0.001", 1 - f_cdf(f, 2, n - 3) < 0.001)
ex.require("the second slope is not significant", p2 > 0.06)

# Working
vif = ex.step("vif", r"\mathrm{VIF}", 1 / (1 - r**2))
factor = ex.step("factor", "c", sqrt(vif))
plain = ex.step("plain", r"\mathrm{SE}_0", s / (s1 * sqrt(n - 1)))
se = ex.step("se", r"\operatorname{SE}(b_1)", factor * plain)
ex.route(se, sqrt(s**2 * vif / ((n - 1) * s1**2)))
t = ex.step("t", "t_1", b1 / se)
significant = abs(t) > critical
ex.prefer("t is clear of the critical value", abs(abs(t) - critical) > 0.15)
ex.cases(masked=~significant, clear=significant)

# Question
ex.stories({
    "body": {"who": "A clinic", "units": "adults", "y": "weight in kilograms",
             "x1": "height", "x2": "arm span", "scale": "in centimetres"},
    "marks": {"who": "A college", "units": "students", "y": "the final exam mark",
              "x1": "the first test's mark", "x2": "the second test's mark",
              "scale": "out of 100"},
})
ex.question("""{{who}} regressed {{y}} on {{x1}} ($x_1$) and {{x2}} ($x_2$), both {{scale}}, with an
    intercept, for $n = {{n}}$ {{units}}. The predictors' correlation is $r_{12} = {{r}}$, and the
    residual standard error is $s = {{s}}$. Standard deviations have the divisor $n - 1$.""")
ex.two_way(["Standard deviation", "Fitted slope"], {"$x_1$": [s1, b1], "$x_2$": [s2, b2]})
ex.question("""The overall test has $F = {{f}}$, with $p < 0.001$. The $t$ test of the slope of
    $x_2$ has $p = {{p2}}$. A two-sided $t$ test at the 5% level has the critical value
    {{critical}}.""")
ex.number(vif, "Find the variance inflation factor of $x_1$.", places=2, least=1)
ex.number(factor, """How many times as large is the standard error of the slope of $x_1$ as it would
    be with uncorrelated predictors, and all else the same?""", places=3, least=1)
ex.number(se, "Find that slope's standard error in this fit.", places=3, least=0)
ex.number(t, "Find its $t$ statistic.", places=2)
verdict = ex.choice(
    "verdict", "At the 5% level, what do the three tests show?",
    masked=("The pair helps to predict, but neither is shown to add to the other.", ~significant),
    clear=("The pair helps to predict, and $x_1$ is shown to add to $x_2$.", significant),
    useless=("Neither predictor is related to the response, so both can be dropped.", False,
             "Each $t$ tests dropping one predictor and keeping the other. $F$ tests both."),
    unrelated=("$x_1$ is related to the response, and $x_2$ is shown to be unrelated to it.", False,
               "Its large $p$-value says only that $x_2$ is not shown to add to $x_1$."))

# Solution
ex.explain("""**Inflation.** The VIF is $1 / (1 - R_1^2)$, where $R_1^2$ comes from regressing $x_1$
    on the other predictors. With only one other, $R_1^2 = r_{12}^2$. The VIF multiplies the slope's
    variance, so its root multiplies the standard error.""", vif, factor)
ex.explain(r"**Standard error.** With uncorrelated predictors it would be $\mathrm{SE}_0$.",
           plain, se, t)
ex.explain("""**Verdict.** $F$ shows that the slopes are not both 0. Each $t$ asks only what one
    predictor adds once the other is in the model.""")
ex.explain("""Neither slope is significant. The predictors share so much of their information
    that either can stand in for the other, but they cannot both be dropped.""", when=~significant)
ex.explain("""$t_1$ passes {{critical}} despite the inflation, so $x_1$ adds to $x_2$. The large
    $p$-value of $x_2$ does not mean that it would be useless alone.""", when=significant)
reach = ex.step("reach", "w", se * sqrt(2 * f_quantile(0.95, 2, n - 3)))
turns = [(round(cos(k * tau / 32), 3), round(sin(k * tau / 32), 3)) for k in range(33)]
figure = ex.figure("""The data fix the slopes' total effect far better than its division between
    them. The region is long, yet it misses the origin.""", x="Slope of $x_1$", y="Slope of $x_2$")
figure.line(*((b1 + reach * u, b2 + reach * s1 / s2 * (v / factor - r * u)) for u, v in turns),
            colour="blue", label="Joint 95% region")
figure.line((b1 - critical * se, b2), (b1 + critical * se, b2), colour="orange", dashed=True,
            label="95% interval for $x_1$")
figure.point((b1, b2), label="Estimate")
figure.point((0, 0), hollow=True, label="Both slopes 0")

# Mistakes
ex.mistake("r_not_squared", vif, 1 / (1 - r), "Square the correlation: $R_1^2 = r_{12}^2$.")
ex.mistake("vif_for_its_root", [factor, se], [vif, vif * plain],
           "The VIF multiplies the variance. The standard error grows by its square root.",
           slip=True)
ex.mistake("not_inflated", se, plain,
           "That would hold for uncorrelated predictors. Multiply it by the root of the VIF.")
ex.mistake("no_sample_size", plain, s / s1,
           r"Divide by the root of the sum of squares of $x_1$, which is $s_1 \sqrt{n - 1}$.")
ex.mistake("n_for_n_minus_1", plain, s / (s1 * sqrt(n)),
           "The sum of squares of $x_1$ is $(n - 1) s_1^2$, not $n s_1^2$.", slip=True)
ex.mistake("small_t_as_unrelated", verdict, verdict.rule(unrelated=significant, useless=True),
           "A small $t$ says only that a predictor is not shown to add to the other one.")

# Examples
# 1 - 0.96² = 0.28², so the standard error is 7 / (8 × 5 × 0.28).
ex.example(n=26, r="0.96", s1=8, s2=9, b1="0.5", b2="0.3", s=7, vif="12.76", factor="3.571",
           se="0.625", t="0.80", verdict="masked")


@ex.oracle
def by_fitting_data(n: int, r: float, s1: float, s2: float, b1: float, b2: float,
                    s: float) -> dict[str, float | str]:
    def fitted(correlation: float) -> Any:
        x1, x2 = _refit.data(n, [s1, s2], [[1, correlation], [correlation, 1]]).T
        return _refit.fit_with_error(s, b1 * x1 + b2 * x2, x1, x2)

    model, ideal = fitted(r), fitted(0)
    assert model.f_pvalue < 0.0011 and model.pvalues[2] > 0.05
    return {"vif": model.cov_params()[1, 1] / ideal.cov_params()[1, 1],
            "factor": model.bse[1] / ideal.bse[1], "se": model.bse[1], "t": model.tvalues[1],
            "verdict": "clear" if model.pvalues[1] < 0.05 else "masked"}
