"""Size one study for a margin of error, and another for power."""

from itertools import count
from statistics import NormalDist

from exgen import Exercise, ceil, floor, normal_quantile

ex = Exercise("inference.sample_size", "How large a study?", working_places=4, convention=r"""
    **Study size.** Treat $\sigma$ as known, and use the normal distribution, not $t$. A margin of
    error is half the width of a confidence interval.""")
ex.about("Finds the sample size for a margin of error, and the group size for a test's power.",
         topic="inference", order=90, level="introductory", minutes=8,
         assumes="Confidence intervals for a mean; the two-sample z test; power")
ex.accept_tables()

# Givens
sigma = ex.given("sigma", r"\sigma", "10.0", "20.0", "0.1")
level = ex.given_from("level", "C", ["0.90", "0.95", "0.99"])
margin = ex.given("margin", "m", "2.0", "5.0", "0.5")
delta = ex.given("delta", r"\delta", "5.0", "12.0", "0.5")
alpha = ex.given_from("alpha", r"\alpha", ["0.01", "0.05"])
power = ex.given_from("power", r"\mathrm{power}", ["0.80", "0.90"])
ex.require("sigma, the margin and the difference are positive",
           (sigma > 0) & (margin > 0) & (delta > 0))

# Working
z = ex.step("z", "z^*", normal_quantile((1 + level) / 2))
bound = ex.step("bound", r"n_{\min}", (z * sigma / margin) ** 2)
size = ex.step("size", "n", ceil(bound))
z_test = ex.step("z_test", r"z_{\mathrm{test}}", normal_quantile(1 - alpha / 2))
z_power = ex.step("z_power", r"z_{\mathrm{power}}", normal_quantile(power))
ratio = (z_test + z_power) * sigma / delta
group_bound = ex.step("group_bound", r"g_{\min}", 2 * ratio**2)
group = ex.step("group", "g", ceil(group_bound))
ex.prefer("neither study is tiny", (size >= 20) & (group >= 20))
for each, name in ((bound, "the sample"), (group_bound, "a group")):
    ex.prefer(f"the bound on {name} is clear of a whole number",
              abs(each - floor(each) - 0.5) < 0.45)

# Question
ex.stories({
    "pressure": {"who": "A clinic", "what": "systolic blood pressure", "units": "mmHg",
                 "subjects": "patients", "arms": "a new drug and a placebo"},
    "reading": {"who": "A school district", "what": "reading score", "units": "points",
                "subjects": "pupils", "arms": "two reading programmes"},
    "battery": {"who": "A manufacturer", "what": "battery life", "units": "minutes",
                "subjects": "batteries", "arms": "two charging routines"},
})
ex.question(r"""{{who}} plans two studies of {{what}}. In every group concerned it is close to
    normal, with standard deviation $\sigma = {{sigma}}$ {{units}}.""")
ex.number(size, """The first study will estimate the mean from a random sample, with
    {{level:.0%}} confidence and a margin of error of at most ${{margin}}$ {{units}}. Find the
    smallest number of {{subjects}} that will do.""", places=0, least=1)
ex.number(group, r"""The second will compare {{arms}} in two independent groups of equal size, by
    a two-sided test at the level $\alpha = {{alpha}}$. Its power must be at least {{power:.0%}}
    if the true means differ by ${{delta}}$ {{units}}. Find the smallest number of {{subjects}}
    **in each group**.""", places=0, least=1)
ex.ticks("planning", "Which statements are true, other things being equal?", count=4)
SQUARE = "A margin $m$ shrinks with the square root of the size, so the size goes with $1/m^2$."
ex.claim("quadruple", "Halving the margin takes about four times the sample.", SQUARE,
         true=True, topic="margin")
ex.claim("double", "Halving the margin takes about twice the sample.", SQUARE,
         true=False, topic="margin")
for name, word, true in (("surer_larger", "larger", True), ("surer_smaller", "smaller", False)):
    ex.claim(name, f"A higher confidence level calls for a {word} sample.",
             "It raises $z^*$, and only more data can keep the margin the same.",
             true=true, topic="confidence")
for name, word, true in (("strict_lowers", "lowers", True), ("strict_raises", "raises", False)):
    ex.claim(name, rf"With the group size fixed, a smaller $\alpha$ {word} the power.",
             "A stricter test rejects less often, even when the means do differ.",
             true=true, topic="level")
for name, word, true in (("subtle_larger", "larger", True), ("subtle_smaller", "smaller", False)):
    ex.claim(name, f"Detecting a smaller difference calls for {word} groups.",
             r"For a difference $\delta$, the group size goes with $1/\delta^2$.",
             true=true, topic="difference")
POWER = "Power is the chance of rejecting $H_0$ when the means differ by the stated amount."
ex.claim("power_detects", "Power is a chance of rejecting $H_0$ when it is false.", POWER,
         true=True, topic="power")
ex.claim("power_posterior", "Power is the chance that $H_0$ is false once it is rejected.", POWER,
         true=False, topic="power")

# Solution
ex.explain(r"""**The margin** is $z^*\sigma/\sqrt{n}$. Set it to at most $m$ and solve for $n$.
    Round up, since any smaller sample leaves the margin too wide:""", z, bound, size)
ex.explain(r"""**The power.** With $g$ in each group, the difference of the means has the standard
    error $\sigma\sqrt{2/g}$. The test rejects beyond $z_{\mathrm{test}}$ standard errors, and the
    true difference $\delta$ must lie $z_{\mathrm{power}}$ further out. The chance of rejecting in
    the other tail is negligible.""", z_test, z_power, group_bound, group)

# Mistakes
ROUND_UP = "Round up, however small the fraction: the whole number below falls short of the aim."
NOT_SQUARED = r"That solves for the square root of the size. Square it."
ex.mistake("rounded_down", size, floor(bound), ROUND_UP, slip=True)
ex.mistake("not_squared", bound, z * sigma / margin, NOT_SQUARED, slip=True)
ex.mistake("one_tail", z, normal_quantile(level), """An interval leaves half of the remaining
    probability in each tail, so at the level $C$, $z^*$ has the area $(1 + C)/2$ below it.""")
ex.mistake("rounded_down", group, floor(group_bound), ROUND_UP, slip=True)
ex.mistake("not_squared", group_bound, 2 * ratio, NOT_SQUARED, slip=True)
ex.mistake("one_sample", group_bound, ratio**2, r"""That is the size for one sample. Both means
    vary, so their difference has the variance $2\sigma^2/g$.""")
ex.mistake("both_groups", group, 2 * group, "That is the total. Give the size of one group.")
ex.mistake("one_sided", z_test, normal_quantile(1 - alpha),
           r"The test is two-sided, so each tail holds $\alpha/2$.")
ex.mistake("power_left_out", group_bound, 2 * (z_test * sigma / delta) ** 2, """That puts the true
    difference on the critical value, where the power is only 50%. Add the $z$ for the power.""")

# Examples: (1.96 × 15/3)² = 96.04, and 2 × (3.2415 × 15/10)² = 47.28.
ex.example(sigma="15.0", level="0.95", margin="3.0", delta="10.0", alpha="0.05", power="0.90",
           size=97, group=48)


@ex.oracle
def by_trying_each_size(
    sigma: float, level: float, margin: float, delta: float, alpha: float, power: float
) -> dict[str, float | dict[str, bool]]:
    import numpy as np
    from numpy.typing import NDArray
    from statsmodels.stats.power import NormalIndPower

    def least_sample(margin: float, level: float) -> int:
        return next(n for n in count(1)
                    if 2 * NormalDist(0, sigma / n**0.5).cdf(-margin) <= 1 - level)

    def powers(delta: float, alpha: float) -> NDArray[np.float64]:
        return np.asarray(NormalIndPower().power(delta / sigma, np.arange(1, 3000), alpha))

    n, short = least_sample(margin, level), int((powers(delta, alpha) < power).sum())
    return {"size": n, "group": short + 1, "planning": {
        "quadruple": round(least_sample(margin / 2, level) / n) == 4,
        "surer_larger": least_sample(margin, (1 + level) / 2) > n,
        "strict_lowers": bool(powers(delta, alpha / 2)[short] < powers(delta, alpha)[short]),
        "subtle_larger": bool(powers(delta / 2, alpha)[short] < power)}}
