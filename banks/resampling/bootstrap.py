"""The spread of bootstrap replicates is the standard error, and their quantiles an interval."""

from typing import Any

from exgen import Exercise, minimum, normal_quantile, sqrt

# With 21 replicates every quantile asked is one of them, and the usual rules agree on which.
B = 21

ex = Exercise("resampling.bootstrap", "A bootstrap by hand", working_places=4, convention=r"""
    **The bootstrap.** Each of $B$ resamples is drawn from the data with replacement, and has as
    many values as the data. A *replicate* is the statistic worked from one resample. Variances of
    replicates have the divisor $B - 1$. A percentile interval runs between two quantiles of the
    replicates, and leaves equal shares in the two tails.""")
ex.about("Finds a bootstrap standard error and a percentile interval from printed replicates.",
         topic="resampling", order=30, level="intermediate", minutes=8,
         assumes="The standard deviation; quantiles; confidence intervals",
         cases={"covers": "The interval holds the value that is claimed.",
                "excludes": "The claimed value lies outside the interval."})

# Givens
n = ex.given("n", "n", 30, 80, least=2)
estimate = ex.given("estimate", r"\hat\theta", "30.0", "80.0", "0.1")
spread = ex.given("spread", "v", "0.07", "0.11", "0.01")
level = ex.given_from("level", "C", ["0.80", "0.90"])
claim = ex.given("claim", r"\theta_0", 20, 100)
d = ex.sample("d", B)
replicate = d.column("replicate", r"\theta^*", d.skewed(estimate, spread * estimate, 0.5),
                     places=1)

# Working
mean = ex.step("mean", r"\bar{\theta^*}", d.mean(replicate))
se = ex.step("se", r"\mathrm{SE}_B", d.sd(replicate))
tail = ex.step("tail", "p", (1 - level) / 2)
position = ex.step("position", "k", 1 + (B - 1) * tail)
lower = ex.step("lower", "L", d.quantile(replicate, tail))
upper = ex.step("upper", "U", d.quantile(replicate, 1 - tail))
covers = (lower <= claim) & (claim <= upper)
ex.prefer("the claim is near the estimate", abs(claim - estimate) < 2.6 * spread * estimate)
ex.prefer("the claim is not the estimate", abs(claim - estimate) > 0.6 * spread * estimate)
ex.prefer("the claim is clear of both ends", minimum(abs(claim - lower), abs(claim - upper)) > 0.25)
ex.cases(covers=covers, excludes=~covers)

# Question
ex.stories({
    "clinic": {"study": "A clinic", "values": "waiting times", "statistic": "trimmed mean",
               "unit": "minutes"},
    "soil": {"study": "A surveyor", "values": "lead concentrations in garden soil",
             "statistic": "geometric mean", "unit": "mg/kg"},
    "potatoes": {"study": "A packer", "values": "weights of baking potatoes",
               "statistic": "standard deviation", "unit": "g"},
})
ex.question(r"""
    {{study}} has a random sample of {{n}} {{values}}. Their {{statistic}} is
    $\hat\theta = {{estimate}}$ {{unit}}, which estimates the population's {{statistic}}, $\theta$.
    Here are $B = 21$ bootstrap replicates. A real analysis would use thousands.""")
d.table()
ex.number(mean, "Find the mean of the replicates.", places=2, least=0)
ex.number(se, r"Find the bootstrap standard error of $\hat\theta$.", places=2, least=0)
ex.number(lower, r"Find the lower end of the {{level:.0%}} percentile interval for $\theta$.",
          places=1, least=0)
ex.number(upper, "Find its upper end.", places=1, least=0)
verdict = ex.choice(
    "verdict", r"A report claims that $\theta = {{claim}}$ {{unit}}. What does the interval say?",
    shuffle=False,
    covers=("The claim is consistent with the data, at this level.", covers),
    excludes=("The data are evidence against the claim, at this level.", ~covers),
    proves=("The claim is proved to be true.", False,
            "An interval holds many values, so it cannot prove any one of them."),
)

# Solution
ex.explain(r"""**The standard error.** The replicates vary from resample to resample much as
    $\hat\theta$ would from sample to sample. So their standard deviation is itself the standard
    error, with no further division:""", mean, se)
ex.explain("""**The interval.** At the level $C$, each tail has the share $p$. Among the 21 sorted
    replicates, that quantile is in position $k$:""", tail, position)
ex.explain("""Counting to position {{position}} from the smallest replicate gives the lower end,
    ${{lower:.1f}}$ {{unit}}. Counting from the largest gives the upper end,
    ${{upper:.1f}}$ {{unit}}.""")
ex.explain("""The interval holds ${{claim}}$, so the claim is consistent with the data. So is every
    other value in it, and none of them is proved.""", when=covers)
ex.explain("The interval does not hold ${{claim}}$, so the data are evidence against the claim.",
           when=~covers)
ex.explain("""More replicates would make these answers less dependent on the luck of resampling.
    They would not take the standard error towards zero: that needs more data.""")
figure = ex.figure("The replicates, in the order drawn, with the interval and the claim.",
                   x="Replicate ({{unit}})", y=("Resample", 0, B + 1))
figure.area((lower, 0), (upper, 0), (upper, B + 1), (lower, B + 1), colour="blue",
            label="{{level:.0%}} interval")
figure.scatter(replicate, d.row)
figure.line((claim, 0), (claim, B + 1), label="claim", colour="orange", dashed=True)

# Mistakes
ex.mistake("divided_by_root_b", se, se / sqrt(B), r"""Dividing by $\sqrt{B}$ gives the error in the
    mean of the replicates, which more resampling would take to zero. The standard error of
    $\hat\theta$ is their standard deviation itself.""")
ex.mistake("divided_by_root_n", se, se / sqrt(n), """Each replicate comes from a whole resample, so
    their spread already reflects the sample size. Do not divide by its square root.""")
ex.mistake("divisor_b", se, d.sd(replicate, ddof=0), """You divided the sum of squares by $B$, as
    NumPy's `std` does by default. Divide by $B - 1$.""", slip=True)
ex.mistake("variance", se, d.variance(replicate), "That is the variance. Take its square root.")
ex.mistake("tails_not_halved", [lower, upper],
           [d.quantile(replicate, 1 - level), d.quantile(replicate, level)],
           """You left the whole excluded share in each tail. Split it between the two.""",
           slip=True)
margin = normal_quantile(1 - tail) * se
ex.mistake("normal_interval", [lower, upper], [estimate - margin, estimate + margin], """That is the
    normal interval, the estimate plus or minus a multiple of the standard error. The percentile
    interval takes its ends from the ordered replicates.""")
ex.mistake("claim_proved", verdict, verdict.rule(proves=covers, excludes=True), """The interval
    holds many other values too. The data do not rule the claim out, which is no proof of it.""",
    when=covers)

# Examples
ex.example(n=40, estimate="50.0", level="0.80", claim=59,
           d={"replicate": [*range(51, 61), *range(40, 51)]},
           mean="50.00", se="6.20", lower="42.0", upper="58.0", verdict="excludes")


@ex.oracle
def by_scipy(d: dict[str, Any], level: float, claim: float, **_: float) -> dict[str, Any]:
    from types import SimpleNamespace

    import numpy as np
    from scipy.stats import bootstrap

    # With no new resamples, scipy summarizes those that it is handed.
    given = SimpleNamespace(bootstrap_distribution=d["replicate"])
    result = bootstrap((d["replicate"],), np.mean, n_resamples=0, bootstrap_result=given,
                       method="percentile", confidence_level=level)
    low, high = result.confidence_interval
    inside = low - 1e-9 <= claim <= high + 1e-9
    return {"mean": np.mean(d["replicate"]), "se": result.standard_error, "lower": low,
            "upper": high, "verdict": "covers" if inside else "excludes"}
