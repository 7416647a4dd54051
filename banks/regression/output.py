"""The gaps in a printed regression summary."""

from typing import Any

from exgen import Exercise, t_cdf, t_quantile

from . import _refit

ex = Exercise("regression.output", "Reading a regression summary", working_places=4)
ex.about("Fills the gaps in R's regression summary: t, SE, residual df, adjusted R² and F.",
         topic="regression", order=30, level="intermediate", minutes=9,
         assumes="Multiple regression; the t test of a slope; R² and the overall F test",
         cases={"significant": "The first slope is significant.",
                "unclear": "The first slope is not significant."})
ex.accept_tables()

# Givens
n = ex.given("n", "n", 15, 45, least=4)
b0 = ex.given("b0", "b_0", "15.000", "35.000", "0.001")
se0 = ex.given("se0", r"\mathrm{SE}_0", "5.000", "8.000", "0.001")
b1 = ex.given("b1", "b_1", "0.200", "1.200", "0.001")
se1 = ex.given("se1", r"\mathrm{SE}_1", "0.200", "0.450", "0.001")
b2 = ex.given("b2", "b_2", "0.800", "2.000", "0.001")
t2 = ex.given("t2", "t_2", "2.500", "5.500", "0.001")
s = ex.given("s", "s", "5.000", "8.000", "0.001")
r2 = ex.given("r2", "R^2", "0.3000", "0.7500", "0.0001")
ex.require("the summaries are possible", (se1 > 0) & (b2 * t2 > 0) & (r2 > 0) & (r2 < 1))

# Working
t1 = ex.step("t1", "t_1", b1 / se1)
se2 = ex.step("se2", r"\mathrm{SE}_2", b2 / t2)
df = ex.step("df", r"\nu", n - 3)
adjusted = ex.step("adjusted", r"R^2_{\mathrm{adj}}", 1 - (1 - r2) * (n - 1) / df)
ex.route(adjusted, 1 - (1 - r2) * ((n - 1) / df))
f = ex.step("f", "F", (r2 / 2) / ((1 - r2) / df))
ex.route(f, (r2 / (1 - r2)) * (df / 2))
critical = ex.step("critical", "t^*", t_quantile(0.975, df))
significant = abs(t1) > critical
ex.require("both predictors explain more than either adds", (2 * f > t1**2) & (2 * f > t2**2))
ex.prefer("the predictors are only mildly correlated", abs(2 * f / (t1**2 + t2**2) - 1.3) < 0.5)
ex.prefer("t is clear of the critical value", abs(abs(t1) - critical) > 0.15)
ex.cases(significant=significant, unclear=~significant)

# Question
ex.stories({
    "marks": {"who": "A lecturer", "units": "students", "response": "the exam mark",
              "first": "lectures attended", "second": "hours of revision",
              "y": "mark", "x1": "lectures", "x2": "revision"},
    "rounds": {"who": "A courier", "units": "rounds", "response": "the minutes taken",
               "first": "parcels carried", "second": "kilometres driven",
               "y": "minutes", "x1": "parcels", "x2": "distance"},
})
t0 = ex.step("t0", "t_0", b0 / se0)
p0, p2 = (ex.step(f"p{j}", f"p_{j}", 2 * (1 - t_cdf(abs(t), n - 3))) for j, t in ((0, t0), (2, t2)))
ex.question("""{{who}} regressed {{response}} on {{first}} and {{second}}, for $n = {{n}}$
    {{units}}. Some entries of the summary are hidden.""")
ex.output(
    {"Estimate": ".3f", "Std. Error": ".3f", "t value": ".3f", "Pr(>|t|)": ".3p"},
    {"(Intercept)": [b0, se0, t0, p0], "{{x1}}": [b1, se1, t1, "?"], "{{x2}}": [b2, se2, t2, p2]},
    before="lm(formula = {{y}} ~ {{x1}} + {{x2}})",
    after="""Residual standard error: {{s}} on {{?df}} degrees of freedom
Multiple R-squared: {{r2}}, Adjusted R-squared: {{?adjusted}}
F-statistic: {{?f}} on 2 and {{?df}} DF""")
ex.number(t1, "Find the $t$ statistic of `{{x1}}`.", places=2)
ex.number(se2, "Find the standard error of `{{x2}}`.", places=3, least=0)
ex.number(df, "Find the residual degrees of freedom.", places=0, least=1)
ex.number(adjusted, "Find the adjusted $R^2$.", places=3, most=1)
ex.number(f, "Find the $F$ statistic.", places=2, least=0)
verdict = ex.choice(
    "verdict", """In a two-sided test at the 5% level, and with `{{x2}}` in the model, what do the
    data show about the true coefficient of `{{x1}}`?""",
    significant=("There is evidence that it differs from 0.", significant),
    unclear=("There is too little evidence that it differs from 0.", ~significant),
    zero=("There is evidence that it equals 0.", False,
          "A test can fail to find an effect, but it cannot show that there is none."))

# Solution
ex.explain("**The rows.** In each, $t$ is the estimate divided by its standard error.", t1, se2)
ex.explain("**Degrees of freedom.** One is spent on each coefficient, the intercept included.", df)
ex.explain("""**The whole fit.** Adjusted $R^2$ divides the residual and total sums of squares by
    their degrees of freedom. $F$ does so for the explained and residual sums.""", adjusted, f)
ex.explain("**The test** leaves 2.5% in each tail.", critical)
ex.explain(r"$\lvert t_1\rvert > t^*$, so `{{x1}}` adds to what `{{x2}}` predicts.",
           when=significant)
ex.explain(r"""$\lvert t_1\rvert \le t^*$, so a coefficient of 0 is compatible with the data. That
    does not show that it is 0.""", when=~significant)
figure = ex.figure("""Each estimate, with $t^*$ standard errors either side. A slope is significant
    when this 95% interval misses 0.""", x="Slope", y=("", 0, 3))
figure.line((0, 0), (0, 3), colour="grey")
for height, b, se, colour, label in ((2, b1, se1, "blue", "{{x1}}"),
                                     (1, b2, se2, "orange", "{{x2}}")):
    figure.line((b - critical * se, height), (b + critical * se, height), colour=colour,
                dashed=height == 1, label=label)
    figure.point((b, height), colour=colour)

# Mistakes
ex.mistake("t_inverted", t1, se1 / b1, "Divide the estimate by its standard error.")
ex.mistake("multiplied_by_t", se2, b2 * t2,
           "$t$ is the estimate over its standard error, so divide the estimate by $t$.")
SPENT = "Three coefficients are fitted, the intercept among them, and each costs one."
ex.mistake("n_for_df", df, n, SPENT)
ex.mistake("total_df", df, n - 1, SPENT)
ex.mistake("intercept_not_counted", df, n - 2, SPENT, slip=True)
ex.mistake("unexplained_share", adjusted, 1 - adjusted,
           "That is the adjusted share that is left unexplained. Subtract it from 1.")
ex.mistake("predictors_not_divided", f, r2 / ((1 - r2) / df),
           "Divide the explained share by its degrees of freedom too: there are two predictors.")
ex.mistake("large_p_as_proof", verdict, verdict.rule(significant=significant, zero=True),
           "A small $t$ is a lack of evidence for an effect, not evidence that there is none.")

# Examples
# With a total sum of squares of 100, the mean squares are 60 / 2, 40 / 20 and 100 / 22.
ex.example(n=23, b0=20, se0=6, b1="0.9", se1="0.3", b2="1.4", t2=4, s=6, r2="0.6", t1="3.00",
           se2="0.350", df=20, adjusted="0.560", f="15.00", verdict="significant")


@ex.oracle
def by_fitting_data(n: int, b1: float, se1: float, b2: float, t2: float, s: float, r2: float,
                    **intercept: float) -> dict[str, float | str]:
    """Searches for data whose fit prints what the question shows, and reads the gaps from it."""
    from scipy.optimize import brentq

    def fitted(r: float) -> Any:
        z1, z2 = _refit.data(n, [1, 1], [[1, r], [r, 1]]).T
        trial = _refit.fit_with_error(s, b1 * z1 + b2 * z2, z1, z2)
        x1, x2 = z1 * trial.bse[1] / se1, z2 * t2 / trial.tvalues[2]
        return _refit.fit_with_error(s, b1 * x1 + b2 * x2, x1, x2)

    least = -min(abs(b1 / se1 / t2), abs(t2 * se1 / b1), 0.999)  # R² rises with r from here
    model = fitted(brentq(lambda r: fitted(r).rsquared - r2, least, 0.999, xtol=1e-9))
    return {"t1": model.tvalues[1], "se2": model.bse[2], "df": model.df_resid,
            "adjusted": model.rsquared_adj, "f": model.fvalue,
            "verdict": "significant" if model.pvalues[1] < 0.05 else "unclear"}
