"""Test a proportion and estimate it, each with its own standard error."""

from exgen import Exercise, Formula, minimum, normal_cdf, normal_quantile, rounded, sign, sqrt

from ._curves import two_tails
from ._testing import DECIDE, ONE_TAIL, REJECT, RETAIN

ex = Exercise("inference.proportion", "Testing and estimating a proportion", working_places=5,
              convention=r"""**Proportions.** Use the normal approximation with no continuity
    correction, and the Wald interval $\hat p \pm z^* \cdot \mathrm{SE}$. The corrected test and
    Wilson's interval, which R's `prop.test` gives, are accepted too. In statsmodels,
    `proportions_ztest` needs its `prop_var` argument.""")
ex.about("Makes a z test for one proportion, and finds its confidence interval.",
         topic="inference", order=80, level="introductory", minutes=10,
         assumes="The normal table; hypotheses and p-values; confidence intervals",
         cases={"reject": "The proportion differs significantly from the old one.",
                "retain": "The gap could well be chance."})
ex.accept_tables()

# Givens
n = ex.given("n", "n", 120, 480, 10)
p0 = ex.given("p0", "p_0", "0.12", "0.35", "0.01")
x = ex.given("x", "x", -28, 28, around=rounded(n * p0, 0))
alpha = ex.given_from("alpha", r"\alpha", ["0.01", "0.05", "0.10"])
ex.require("there are at least 10 of each kind, seen and expected",
           minimum(x, n - x, n * p0, n * (1 - p0)) >= 10)

# Working
share = ex.step("share", r"\hat p", x / n)
se0 = ex.step("se0", r"\mathrm{SE}_0", sqrt(p0 * (1 - p0) / n))
z = ex.step("z", "z", (share - p0) / se0)
p = ex.step("p", "p", 2 * (1 - normal_cdf(abs(z))))
se = ex.step("se", r"\mathrm{SE}", sqrt(share * (1 - share) / n))
critical = ex.step("critical", "z^*", normal_quantile(1 - alpha / 2))
lower = ex.step("lower", "L", share - critical * se)
upper = ex.step("upper", "U", share + critical * se)
level = ex.step("level", "C", 1 - alpha)
ex.prefer("z is neither tiny nor huge", (abs(z) > 1) & (abs(z) < 3))
ex.prefer("the test and the interval agree", ((p <= alpha) & ((p0 < lower) | (p0 > upper)))
          | ((p > alpha) & (p0 > lower) & (p0 < upper)))
ex.cases(reject=p <= alpha, retain=p > alpha)

# Question
ex.stories({
    "cycling": {"all": "a city's commuters", "some": "commuters", "did": "cycled to work"},
    "returns": {"all": "a large online shop's orders", "some": "orders", "did": "were returned"},
    "oaks": {"all": "the oaks in a large forest", "some": "oaks", "did": "showed leaf damage"},
})
ex.question(r"""Last year, {{p0:.0%}} of {{all}} {{did}}. In a random sample of ${{n}}$ {{some}}
    this year, ${{x}}$ {{did}}. Test $H_0$: this year's population proportion is ${{p0}}$, against
    a two-sided alternative. Give proportions as decimals.""")
ex.number(z, "Find the test statistic $z$, with its sign.", places=2)
ex.number(p, "Find the $p$-value.", places=3, least=0, most=1)
ex.choice("decision", DECIDE, shuffle=False,
          reject=("Reject $H_0$.", p <= alpha), retain=("Do not reject $H_0$.", p > alpha))
ex.number(se, """The rest concerns a confidence interval for this year's proportion. Find the
    standard error that the Wald interval uses.""", places=4, least=0)
ex.number(lower, "Find the lower end of the {{level:.0%}} confidence interval.",
          places=3, least=0, most=1)
ex.number(upper, "Find its upper end.", places=3, least=0, most=1)

# Solution
ex.explain("""**The test** asks what would happen if $H_0$ were true, so its standard error uses
    $p_0 = {{p0}}$:""", share, se0, z, p)
ex.explain(REJECT + " There is evidence that the proportion has changed.", when=p <= alpha)
ex.explain(RETAIN + """ The evidence of a change is too weak, which does not show that there is
    none.""", when=p > alpha)
ex.explain(r"**The interval** assumes no value, so its standard error uses $\hat p$:",
           se, critical, lower, upper)
two_tails(ex, "z", z)


# Other methods
def wilson(centre: Formula, side: int) -> Formula:
    reach = critical * sqrt(centre * (1 - centre) / n + critical**2 / (4 * n**2))
    return (centre + critical**2 / (2 * n) + side * reach) / (1 + critical**2 / n)


half = 1 / (2 * n)
ex.method("corrected", z, (share - p0 - sign(share - p0) * half) / se0,
          "It has a continuity correction.")
ex.method("wilson", [lower, upper], [wilson(share, -1), wilson(share, 1)],
          "It is an end of Wilson's interval.")
ex.method("wilson_corrected", [lower, upper], [wilson(share - half, -1), wilson(share + half, 1)],
          "It is an end of Wilson's interval with a continuity correction.")

# Mistakes
ex.mistake("estimate_in_test", se0, se, r"""You used $\hat p$ in the test's standard error. A test
    assumes $H_0$, so use $p_0$. In statsmodels' `proportions_ztest`, pass $p_0$ as `prop_var`.""")
ex.mistake("reversed", z, -z, r"Subtract $p_0$ from $\hat p$, not the other way round.")
ex.mistake("one_tail", p, p / 2, ONE_TAIL)
ex.mistake("null_in_interval", se, se0, r"""You used $p_0$ in the interval's standard error. An
    interval assumes no value for the proportion, so use $\hat p$.""")
ex.mistake("no_critical_value", critical, 1, """You went one standard error either side. Multiply it
    by the critical value for the confidence level.""", slip=True)
ex.mistake("centred_on_null", [lower, upper], [p0 - critical * se0, p0 + critical * se0], r"""That
    interval is built round $p_0$. An estimate comes from the sample: build it round $\hat p$.""")

# The test's standard error is 0.4/20, and the interval is 0.25 ± 1.96 × 0.02165.
ex.example(n=400, p0="0.20", x=100, alpha="0.05",
           z="2.50", p="0.012", decision="reject", se="0.0217", lower="0.208", upper="0.292")


@ex.oracle
def by_statsmodels(n: int, p0: float, x: int, alpha: float) -> dict[str, float | str]:
    from scipy.stats import norm
    from statsmodels.stats.proportion import proportion_confint, proportions_ztest

    z, p = proportions_ztest(x, n, p0, prop_var=p0)
    lower, upper = proportion_confint(x, n, alpha)
    return {"z": z, "p": p, "decision": "reject" if p <= alpha else "retain",
            "se": (upper - lower) / (2 * norm.isf(alpha / 2)), "lower": lower, "upper": upper}
