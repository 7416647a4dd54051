"""Compare two means without assuming equal variances."""

from exgen import Exercise, floor, maximum, minimum, sqrt, t_cdf

from ._curves import two_tails
from ._testing import DECIDE, ONE_TAIL, REJECT, RETAIN, T_AREAS

ex = Exercise("inference.two_samples", "Do two means differ?", convention=T_AREAS, working_places=4)
ex.about("Makes Welch's two-sample t test from summaries: standard error, t, df and p-value.",
         topic="inference", order=60, level="introductory", minutes=10,
         assumes="The one-sample t test; the variance of a difference",
         cases={"reject": "The means differ significantly.",
                "retain": "The difference could well be chance."})

# Givens
n1 = ex.given("n1", "n_1", 8, 30, least=2)
n2 = ex.given("n2", "n_2", 8, 30, least=2)
mean1 = ex.given("mean1", r"\bar x_1", "50.0", "75.0", "0.1")
mean2 = ex.given("mean2", r"\bar x_2", "-12.0", "12.0", "0.1", around=mean1)
s1 = ex.given("s1", "s_1", "4.0", "13.0", "0.1")
s2 = ex.given("s2", "s_2", "4.0", "13.0", "0.1")
alpha = ex.given_from("alpha", r"\alpha", ["0.01", "0.05", "0.10"])
ex.require("the standard deviations are positive", (s1 > 0) & (s2 > 0))

# Working
v1 = ex.step("v1", "v_1", s1**2 / n1)
v2 = ex.step("v2", "v_2", s2**2 / n2)
se = ex.step("se", r"\mathrm{SE}", sqrt(v1 + v2))
t = ex.step("t", "t", (mean1 - mean2) / se)
df = ex.step("df", r"\nu", (v1 + v2) ** 2 / (v1**2 / (n1 - 1) + v2**2 / (n2 - 1)))
p = ex.step("p", "p", 2 * (1 - t_cdf(abs(t), df)))
ex.prefer("sizes and spreads differ enough for pooling to matter",
          (abs(n1 - n2) >= 4) & (maximum(s1, s2) > 1.3 * minimum(s1, s2)))
ex.prefer("t is neither tiny nor huge", (abs(t) > 0.9) & (abs(t) < 3.3))
ex.prefer("p is clear of the level", abs(p - alpha) > 0.003)
ex.cases(reject=p <= alpha, retain=p > alpha)

# Question
ex.stories({
    "seedlings": {"study": "A nursery assigns young trees at random to two composts, and measures "
                           "their height in cm after a year", "group": "Compost"},
    "assembly": {"study": "A factory assigns new workers at random to two kinds of training, and "
                          "then times one assembly by each, in seconds", "group": "Training"},
    "crabs": {"study": "A biologist samples crabs at random from two bays, and measures the width "
                       "of each shell in mm", "group": "Bay"},
})
ex.question("{{study}}.")
ex.two_way(["Size, $n_i$", r"Mean, $\bar x_i$", "Standard deviation, $s_i$"],
           {"{{group}} 1": [n1, mean1, s1], "{{group}} 2": [n2, mean2, s2]})
ex.question(r"""Take both populations to be normal, and use Welch's test of $H_0: \mu_1 = \mu_2$
    against $H_1: \mu_1 \ne \mu_2$ (in SciPy, `equal_var=False`). With $v_i = s_i^2/n_i$, its
    degrees of freedom are
    $$\nu = \frac{(v_1 + v_2)^2}{v_1^2/(n_1 - 1) + v_2^2/(n_2 - 1)}.$$""")
ex.number(se, r"Find the standard error of $\bar x_1 - \bar x_2$.", places=3, least=0)
ex.number(t, r"Find the test statistic for $\bar x_1 - \bar x_2$, with its sign.", places=2)
ex.number(df, r"Find $\nu$.", places=1, least=1)
ex.number(p, "Find the $p$-value.", places=3, least=0, most=1)
ex.choice("decision", DECIDE, shuffle=False,
          reject=("Reject $H_0$.", p <= alpha), retain=("Do not reject $H_0$.", p > alpha))

# Solution
ex.explain("The samples are independent, so the variances of their means add:", v1, v2, se)
ex.explain("Measure the difference in standard errors:", t)
ex.explain("The degrees of freedom need not be whole. Take both tails:", df, p)
ex.explain(REJECT + " There is evidence that the two population means differ.", when=p <= alpha)
ex.explain(RETAIN + """ The evidence is too weak to say that the population means differ, which does
    not show that they are equal.""", when=p > alpha)
two_tails(ex, "t", t, df)

# Mistakes
ex.method("whole_df", p, 2 * (1 - t_cdf(abs(t), floor(df))),
          "It comes from the degrees of freedom rounded down.")
ex.mistake("errors_added", se, sqrt(v1) + sqrt(v2), """You added the two standard errors. It is
    variances that add: sum the squares, then take the root.""")
ex.mistake("sds_not_squared", se, sqrt(s1 / n1 + s2 / n2), """Square each standard deviation before
    you divide by its sample size.""")
pooled = ((n1 - 1) * s1**2 + (n2 - 1) * s2**2) / (n1 + n2 - 2)
ex.mistake("pooled", se, sqrt(pooled * (1 / n1 + 1 / n2)), """That pools the variances, as if the
    populations had the same one. Welch's test keeps them apart. In SciPy, pass
    `equal_var=False`.""")
ex.mistake("reversed", t, -t, "Subtract the second mean from the first.")
ex.mistake("pooled_df", df, n1 + n2 - 2, """$n_1 + n_2 - 2$ belongs to the pooled test. Welch's has
    fewer, by the formula in the question.""")
ex.mistake("smaller_df", df, minimum(n1, n2) - 1, """The smaller sample's $n - 1$ is only a lower
    bound. Use the formula in the question.""")
ex.mistake("one_tail", p, p / 2, ONE_TAIL)

# v₁ = 4 and v₂ = 5, so SE = 3 and ν = 81/(16/8 + 25/19).
ex.example(n1=9, n2=20, mean1="67.5", mean2="60.0", s1="6.0", s2="10.0", alpha="0.05",
           se="3.000", t="2.50", df="24.4", p="0.020", decision="reject")


@ex.oracle
def by_scipy(
    n1: int, n2: int, mean1: float, mean2: float, s1: float, s2: float, alpha: float
) -> dict[str, float | str]:
    from scipy import stats

    first = mean1 + s1 * stats.zscore(range(n1), ddof=1)  # data with these summaries
    second = mean2 + s2 * stats.zscore(range(n2), ddof=1)
    test = stats.ttest_ind(first, second, equal_var=False)
    return {"se": (mean1 - mean2) / test.statistic, "t": test.statistic, "df": test.df,
            "p": test.pvalue, "decision": "reject" if test.pvalue <= alpha else "retain"}
