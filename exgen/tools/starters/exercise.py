"""A z test for a mean. Change a little at a time, and run `exgen check` on this file as you go."""

from statistics import NormalDist

from exgen import Exercise, sqrt

ex = Exercise("NAME", "A z test for a mean")

# For the catalogue, and optional. Students see none of it.
ex.about(
    "Finds a standard error and a z statistic, and decides.",
    topic="inference",
    level="introductory",
    minutes=5,
    assumes="The normal distribution",
    cases={"reject": "The mean is off target.", "retain": "The gap could well be chance."},
)

# Givens are drawn afresh for each student: a name, a TeX symbol, then from, to and step.
n = ex.given("n", "n", 20, 90, least=2)
mu = ex.given("mu", r"\mu_0", 200, 500, 10)
sigma = ex.given("sigma", r"\sigma", "20.0", "45.0", "0.1")
mean = ex.given("mean", r"\bar x", "-20.0", "20.0", "0.1", around=mu)

# Write each formula once. The key, the worked solution and follow-through all come from it.
se = ex.step("se", r"\mathrm{SE}", sigma / sqrt(n))
z = ex.step("z", "z", (mean - mu) / se)
significant = abs(z) > 1.96
ex.require("sigma is positive", sigma > 0)
ex.prefer("z is neither tiny nor huge", (abs(z) > 0.5) & (abs(z) < 4))
ex.cases(reject=significant, retain=~significant)  # drawn equally often

# Texts are Markdown with $maths$, in r"..." strings. {{name}} shows a value.
ex.question(r"""A machine should fill bags with a mean of $\mu_0 = {{mu}}$ g. The weights are
    normal, with $\sigma = {{sigma}}$ g. A sample of $n = {{n}}$ has $\bar x = {{mean}}$ g.""")
ex.number(se, "Find the standard error of the mean.", places=3, least=0)
ex.number(z, r"Find the test statistic for $H_0: \mu = \mu_0$.", places=2)
ex.choice(
    "decision",
    "What does a two-sided test at the 5% level decide?",
    reject=("Reject $H_0$.", significant),
    retain=("Do not reject $H_0$.", ~significant),
)

# The solution shows each step in symbols, then in numbers, then its result.
ex.explain("Measure the distance from the target in standard errors:", se, z)
ex.explain(r"$\lvert z\rvert > 1.96$, so reject $H_0$.", when=significant)
ex.explain(r"$\lvert z\rvert \le 1.96$, so do not reject $H_0$.", when=~significant)

# A student whose answer follows from one of these formulas gets its feedback.
ex.mistake("no_root", se, sigma / n, r"Divide $\sigma$ by $\sqrt{n}$, not by $n$.")
ex.mistake("reversed", z, -z, r"Subtract $\mu_0$ from $\bar x$, not the other way round.")

# Only an example or an oracle can show that a formula is wrong. Work one by hand, or from a book.
ex.example(n=25, mu=300, sigma="30.0", mean="286.5", se="6.0", z="-2.25", decision="reject")


@ex.oracle  # a second solution, by other means, for every variant that is checked
def by_p_value(n: int, mu: float, sigma: float, mean: float) -> dict[str, float | str]:
    means = NormalDist(mu, (sigma**2 / n) ** 0.5)
    p = 2 * min(means.cdf(mean), 1 - means.cdf(mean))
    decision = "reject" if p < 0.05 else "retain"
    return {"se": means.stdev, "z": means.zscore(mean), "decision": decision}
