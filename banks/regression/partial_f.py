"""The partial F test for adding a categorical predictor."""

from exgen import Exercise, f_quantile

from . import _refit

ex = Exercise("regression.partial_f", "Comparing two nested models", working_places=4)
ex.about("Tests whether a categorical predictor improves a regression, by the partial F test.",
         topic="regression", order=50, level="intermediate", minutes=7,
         assumes="Multiple regression; dummy variables; the F distribution",
         cases={"reject": "The larger model fits significantly better.",
                "retain": "The fall in RSS could well be chance."})
ex.accept_tables()

# Givens
p = ex.given("p", "p", 2, 4, least=1)
k = ex.given("k", "k", 3, 6, least=2)
n = ex.given("n", "n", 14, 30, around=p + k)
rss1 = ex.given("rss1", r"\mathrm{RSS}_B", "200.0", "700.0", "0.1")
rss0 = ex.given("rss0", r"\mathrm{RSS}_A", "30.0", "600.0", "0.1", around=rss1)
ex.require("the larger model fits better, but not perfectly",
           (rss0 > rss1) & (rss1 > 0) & (n > p + k))

# Working
q = ex.step("q", "q", k - 1)
df = ex.step("df", r"\nu", n - (1 + p + q))
mse = ex.step("mse", r"\hat\sigma^2", rss1 / df)
gain = ex.step("gain", "G", (rss0 - rss1) / q)
f = ex.step("f", "F", gain / mse)
ex.route(f, ((rss0 - rss1) / rss1) * (df / q))
critical = ex.step("critical", "F^*", f_quantile(0.95, q, df))
ex.prefer("F is moderate, and clear of the critical value",
          (f > 1.1) & (f < 9) & (abs(f - critical) > 0.25))
ex.cases(reject=f > critical, retain=f <= critical)

# Question
ex.stories({
    "wheat": {"who": "An agronomist", "y": "the yield of wheat", "units": "plots",
              "x": "measurements of the soil", "factor": "variety", "levels": "varieties"},
    "concrete": {"who": "An engineer", "y": "the strength of concrete", "units": "batches",
                 "x": "measurements of the mix", "factor": "supplier", "levels": "suppliers"},
})
ex.question("""{{who}} models {{y}} from $n = {{n}}$ {{units}}. Model A has an intercept and
    $p = {{p}}$ numerical {{x}}. Model B has all of these and also the {{factor}}, a categorical
    predictor with $k = {{k}}$ levels, coded by dummy variables. There are no interactions. Assume
    independent normal errors with equal variance.""")
ex.two_way(["Residual sum of squares"], {"Model A": [rss0], "Model B": [rss1]})
ex.number(mse, "Find Model B's unbiased estimate of the error variance.", places=2, least=0)
ex.number(f, "Find the $F$ statistic for testing Model A against Model B.", places=2, least=0)
ex.number(critical, "Find the critical value of the test at the 5% level.", places=2, least=0)
verdict = ex.choice(
    "verdict", "At that level, and allowing for the {{x}}, what does the test show?",
    reject=("There is evidence that at least two {{levels}} differ in mean.", f > critical),
    retain=("There is too little evidence that any {{levels}} differ in mean.", f <= critical),
    all_differ=("There is evidence that each {{factor}} differs from all the others.", False,
                "Rejecting says only that at least one dummy's coefficient is not 0."),
    all_equal=("There is evidence that all the {{levels}} have the same mean.", False,
               "A test can fail to find a difference, but it cannot show that there is none."))

# Solution
ex.explain("""**Degrees of freedom.** One level is the baseline, so Model B adds $k - 1$ dummies.
    The null hypothesis is that all of their coefficients are 0.""", q, df)
ex.explain("""**Error variance.** Model B's estimate is used, since it is unbiased whether or not
    the null hypothesis holds.""", mse)
ex.explain("""**Statistic.** Even useless predictors lower the RSS, each by the error variance
    on average. So compare the fall per added coefficient with that.""", gain, f)
ex.explain("**Decision.** Only a large $F$ counts against Model A, so all 5% is in the upper tail.",
           critical)
ex.explain("$F > F^*$, so reject Model A. The test does not say which {{levels}} differ.",
           when=f > critical)
ex.explain(r"""$F \le F^*$, so do not reject Model A. The {{levels}} may still differ, by too
    little for these data to show.""", when=f <= critical)
figure = ex.figure("""$F$ is the slope from B to A, divided by the slope from the origin to B. Model
    A is rejected if it lies above the ring.""", x="Residual degrees of freedom", y="RSS")
figure.line((0, 0), (df + q, (df + q) * mse), colour="grey", dashed=True)
figure.line((df, rss1), (df + q, rss0), colour="black")
figure.point((df + q, rss0), colour="blue", label="Model A")
figure.point((df, rss1), colour="orange", label="Model B")
figure.point((df + q, rss1 + q * critical * mse), hollow=True, label="Where $F = F^*$")

# Mistakes
ex.mistake("smaller_model_s_df", df, n - p - 1,
           "Those are Model A's degrees of freedom. Model B also spends one on each dummy.",
           slip=True)
ex.mistake("dummy_for_each_level", q, k,
           "With an intercept, $k$ levels need only $k - 1$ dummies.", slip=True)
ex.mistake("smaller_model_s_variance", mse, rss0 / (n - p - 1),
           "That is Model A's estimate, which is too large if the {{levels}} really differ.")
ex.mistake("fall_not_divided", gain, rss0 - rss1,
           "Divide the fall in RSS by the number of added coefficients, $k - 1$.")
ex.mistake("df_swapped", critical, f_quantile(0.95, df, q),
           "The numerator's degrees of freedom come first: the number of added coefficients.")
ex.mistake("two_tails", critical, f_quantile(0.975, q, df),
           "Only a large $F$ counts against Model A, so put all 5% in the upper tail.")
ex.mistake("overstated", verdict, verdict.rule(all_differ=f > critical, all_equal=True),
           "The test either finds that some levels differ, or fails to. It shows no more.")

# Examples
# (240 / 3) / (400 / 20) = 4, and a table gives 3.10 for 3 and 20 degrees of freedom.
ex.example(p=2, k=4, n=26, rss1=400, rss0=640, mse="20.00", f="4.00", critical="3.10",
           verdict="reject")


@ex.oracle
def by_fitting_data(p: int, k: int, n: int, rss1: float, rss0: float) -> dict[str, float | str]:
    import numpy as np
    from scipy import stats

    noise, *numerical = np.random.default_rng(0).normal(size=(p + 1, n))
    dummies = [np.arange(n) % k == level for level in range(1, k)]
    within = _refit.fit(noise, *numerical, *dummies).resid
    between = _refit.fit(noise, *numerical).resid - within
    y = sum(v * np.sqrt(size / (v @ v)) for v, size in ((within, rss1), (between, rss0 - rss1)))
    full = _refit.fit(y, *numerical, *dummies)
    f, p_value, added = full.compare_f_test(_refit.fit(y, *numerical))
    return {"mse": full.scale, "f": f, "critical": stats.f.isf(0.05, added, full.df_resid),
            "verdict": "reject" if p_value < 0.05 else "retain"}
