"""Complete the table of a one-way analysis of variance."""

from exgen import Exercise, Formula, ceil, f_cdf, maximum

ex = Exercise("inference.anova", "An analysis of variance", working_places=4, convention="""
    **Tests with $F$.** Find $p$-values with software or a calculator's $F$ distribution.""")
ex.about("Completes a one-way ANOVA table, from degrees of freedom to F and its p-value.",
         topic="inference", order=110, level="introductory", minutes=8,
         assumes="Sums of squares; the F distribution; p-values",
         cases={"reject": "The means differ significantly at 5%.",
                "retain": "The differences between the means could well be chance."})

# Givens
k = ex.given("k", "k", 3, 7, least=2)
size = ex.given("size", "m", 7, 18, least=2)
sst = ex.given("sst", r"\mathrm{SST}", "-250.0", "250.0", "0.1", around=40 * k * size)
ssb = ex.given("ssb", r"\mathrm{SSB}", "-160.0", "160.0", "0.1", around=55 * k + 35)
ex.require("each sum of squares is positive", (ssb > 0) & (ssb < sst))

# Working
n = ex.step("n", "n", k * size)
df1 = ex.step("df1", r"\mathrm{df}_B", k - 1)
df2 = ex.step("df2", r"\mathrm{df}_W", n - k)
ssw = ex.step("ssw", r"\mathrm{SSW}", sst - ssb)
msb = ex.step("msb", r"\mathrm{MSB}", ssb / df1)
msw = ex.step("msw", r"\mathrm{MSW}", ssw / df2)
f = ex.step("f", "F", msb / msw)
p = ex.step("p", "p", 1 - f_cdf(f, df1, df2))
significant = p < 0.05
ex.prefer("p is neither extreme nor borderline", (p > 0.002) & (p < 0.6) & (abs(p - 0.05) > 0.005))
ex.cases(reject=significant, retain=~significant)

# Question
ex.stories({
    "tomato": {"who": "A grower", "groups": "fertilisers", "units": "plots",
               "what": "yield of tomatoes, in kg"},
    "paint": {"who": "A laboratory", "groups": "paints", "units": "panels",
              "what": "drying time, in minutes"},
    "typing": {"who": "A college", "groups": "typing courses", "units": "students",
               "what": "final speed, in words a minute"},
})
ex.question("""{{who}} compares {{k}} {{groups}}, assigning {{size}} {{units}} at random to each,
    and records the {{what}}. Assume independent, normal errors with the same variance in every
    group. Fill the lettered gaps of the table.""")
completed = ex.two_way(
    {"df": "d", "Sum of squares": ".1f", "Mean square": ".2f", "$F$": ".3f", "$p$": ".4f"},
    {"Between groups": [df1, ssb, msb, f, p], "Within groups": [df2, ssw, msw, None, None],
     "Total": [None, sst, None, None, None]}, corner="Source")
ex.number(df1, "Find the degrees of freedom between groups.", places=0, least=1)
ex.number(df2, "Find the degrees of freedom within groups.", places=0, least=1)
ex.number(ssw, "Find the sum of squares within groups.", places=1, least=0)
ex.number(msb, "Find the mean square between groups.", places=2, least=0)
ex.number(msw, "Find the mean square within groups.", places=2, least=0)
ex.number(f, "Find the test statistic.", places=3, least=0)
ex.number(p, "Find the $p$-value.", places=4, least=0, most=1)
decision = ex.choice(
    "decision", "At the 5% level, what does the test say of the true means?",
    reject=("There is evidence that at least two of them differ.", significant),
    retain=("There is too little evidence that any of them differ.", ~significant),
    all_differ=("There is evidence that each differs from all the others.", False,
                "The alternative is only that the means are not all equal."),
    all_equal=("They have been shown to be equal.", False,
               "A test can fail to find a difference, but cannot show that there is none."),
)

# Solution
ex.explain("""There are $k$ groups of $m$. The $k$ group means vary about one overall mean, and the
    $n$ observations about $k$ group means. The two sums of squares add up to the total:""",
    n, df1, df2, ssw)
ex.explain(r"""If the true means are equal, both mean squares estimate $\sigma^2$. Otherwise the
    first tends to be larger, so the $p$-value is the upper tail:""", msb, msw, f, p)
ex.explain(completed)
ex.explain("""$p < 0.05$, so there is evidence that the means are not all equal. The test does not
    say which of them differ.""", when=significant)
ex.explain(r"""$p \ge 0.05$, so chance could explain the differences. That does not show that the
    means are equal.""", when=~significant)


def height(x: Formula) -> Formula:
    """The F density, but for its constant."""
    return x ** (df1 / 2 - 1) * (1 + df1 * x / df2) ** (-(df1 + df2) / 2)


end = ex.step("end", "", ceil(maximum(f + 1.5, 5)))
grid = [end * round(0.002 + 0.998 * (i / 24) ** 2, 4) for i in range(25)]
tail = [f + (end - f) * round((i / 8) ** 2, 4) for i in range(9)]
peak = height(maximum((df1 - 2) / df1 * df2 / (df2 + 2), grid[0]))
figure = ex.figure("""The $F$ distribution on {{df1}} and {{df2}} degrees of freedom. The $p$-value
    is the area beyond the dot.""", x=("$F$", 0, end), y=("", 0, 1.1 * peak))
figure.area((f, 0), *((x, height(x)) for x in tail), (end, 0))
figure.line(*((x, height(x)) for x in grid), colour="blue")
figure.point((f, 0), label="Observed $F$", colour="orange")

# Mistakes
ex.mistake("groups_for_df", df1, k,
           "That is the number of groups. The overall mean uses one degree of freedom.")
ex.mistake("total_df", df2, n - 1, """That is the total's. Within groups, each group's mean uses
    one degree of freedom, so take the number of groups from the number of observations.""")
ex.mistake("one_group", df2, size - 1, "That is one group's. Add those of all the groups.")
ex.mistake("added", ssw, sst + ssb, "The total is the sum of the other two, so subtract.")
ex.mistake("total_for_within", msw, sst / df2, "Divide the sum of squares of the same row.")
ex.mistake("sums_for_means", f, ssb / ssw, """$F$ compares mean squares. Divide each sum of squares
    by its degrees of freedom first.""")
ex.mistake("inverted", f, msw / msb, "The mean square between groups goes on top.")
ex.mistake("df_swapped", p, 1 - f_cdf(f, df2, df1),
           "The numerator's degrees of freedom, those between groups, come first.")
ex.mistake("lower_tail", p, f_cdf(f, df1, df2),
           "That is the area below $F$. The $p$-value is the area above it.")
ex.mistake("rule_reversed", decision, decision.rule(reject=~significant, retain=True),
           "It is a small $p$-value, below 0.05, that counts against equal means.")

# Examples: with two degrees of freedom on top, p = (SSW/SST)^(df/2) = 0.8^15.
ex.example(k=3, size=11, sst="1500.0", ssb="300.0", df1=2, df2=30, ssw=1200, msb=150, msw=40,
           f="3.75", p="0.0352", decision="reject")


@ex.oracle
def by_regression(k: int, size: int, sst: float, ssb: float) -> dict[str, float | str]:
    import numpy as np
    from statsmodels.regression.linear_model import OLS

    # Data with these sums of squares, regressed on the groups' dummies.
    between = np.repeat(np.arange(k) - (k - 1) / 2, size)
    within = np.tile(np.arange(size) - (size - 1) / 2, k)
    y = 50 + between * np.sqrt(ssb / (between @ between))
    y += within * np.sqrt((sst - ssb) / (within @ within))
    fit = OLS(y, np.repeat(np.eye(k), size, axis=0)).fit()
    return {"df1": fit.df_model, "df2": fit.df_resid, "ssw": fit.ssr, "msb": fit.mse_model,
            "msw": fit.mse_resid, "f": fit.fvalue, "p": fit.f_pvalue,
            "decision": "reject" if fit.f_pvalue < 0.05 else "retain"}
