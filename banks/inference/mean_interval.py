"""Find a t interval for a mean, and say what it does and does not mean."""

from exgen import Exercise, maximum, minimum, normal_quantile, sqrt, t_quantile

ex = Exercise("inference.mean_interval", "A confidence interval for a mean", working_places=4)
ex.about("Finds a t confidence interval for a mean, judges a claim by it, and interprets it.",
         topic="inference", order=40, level="introductory", minutes=7,
         assumes="The standard error of a mean; the t table",
         cases={"covers": "The interval covers the claimed mean.",
                "excludes": "The interval excludes it."})
ex.accept_tables()

# Givens
n = ex.given("n", "n", 6, 24, least=2)
level = ex.given_from("level", "C", ["0.90", "0.95", "0.98", "0.99"])
claim = ex.given("claim", r"\mu_0", 250, 450, 10)
mean = ex.given("mean", r"\bar x", "-30.0", "30.0", "0.1", around=claim)
s = ex.given("s", "s", "12.0", "36.0", "0.1")
ex.require("s is positive", s > 0)

# Working
se = ex.step("se", r"\mathrm{SE}", s / sqrt(n))
df = ex.step("df", r"\nu", n - 1)
critical = ex.step("critical", "t^*", t_quantile((1 + level) / 2, df))
margin = ex.step("margin", "m", critical * se)
lower = ex.step("lower", "L", mean - margin)
upper = ex.step("upper", "U", mean + margin)
covers = (lower <= claim) & (claim <= upper)
gap = abs(mean - claim) / margin
ex.prefer("the claim is near an end, but clear of it",
          (gap > 0.4) & (gap < 1.7) & (abs(gap - 1) > 0.08))
ex.cases(covers=covers, excludes=~covers)

# Question
ex.stories({
    "coffee": {"who": "A café chain", "quantity": "caffeine content", "all": "large coffees",
               "unit": "mg"},
    "laptops": {"who": "A manufacturer", "quantity": "battery life", "all": "laptops",
                "unit": "minutes"},
    "soup": {"who": "A cannery", "quantity": "sodium content", "all": "tins of soup", "unit": "mg"},
})
ex.question(r"""{{who}} claims that the mean {{quantity}} of its {{all}} is ${{claim}}$ {{unit}}.
    A random sample of ${{n}}$ has mean ${{mean}}$ {{unit}} and sample standard deviation ${{s}}$
    {{unit}}. Take the population to be normal. You will find a two-sided {{level:.0%}} confidence
    interval for its mean.""")
ex.number(se, "Find the standard error of the sample mean.", places=2, least=0)
ex.number(critical, "Find the positive critical value for the interval.", places=3, least=0)
ex.number(lower, "Find the lower end of the interval.", places=1)
ex.number(upper, "Find the upper end of the interval.", places=1)
ex.choice("verdict", "At this level, what does the interval say about the claim?", shuffle=False,
          consistent=("The data are consistent with the claim.", covers),
          against=("The data are evidence against the claim.", ~covers),
          proved=("The data prove that the claim is true.", False,
                  "An interval holds many means, and cannot single out one of them."))
METHOD = "The level is the long-run success rate of the method, over all random samples."
ex.choice(
    "meaning", "What does “{{level:.0%}} confidence” mean here?", show=4,
    repeated=("""If sampling were repeated many times, about {{level:.0%}} of the intervals would
        contain the population mean.""", True, METHOD),
    method=("""The method captures the population mean for {{level:.0%}} of random samples.""",
            True, METHOD),
    beforehand=("""Before the sample was drawn, there was a {{level:.0%}} chance that its interval
        would cover the population mean.""", True, METHOD),
    individuals=("About {{level:.0%}} of all the {{all}} have a {{quantity}} inside this interval.",
                 False, "The interval is for the mean. Individuals vary far more than means do."),
    sample_values=("About {{level:.0%}} of the values in the sample lie inside this interval.",
                   False, "The interval is for the mean, and narrows as the sample grows."),
    future_means=("""If sampling were repeated many times, about {{level:.0%}} of the sample means
        would fall inside this interval.""", False, """Sample means centre on the population mean,
        and this interval centres on one sample's mean."""),
    own_mean=("""There is a {{level:.0%}} chance that this interval covers the mean of the sample
        from which it was worked out.""", False, "The sample mean is always at its centre."),
)

# Solution
ex.explain(r"""The population's standard deviation is estimated by $s$, so use $t$. For the level
    $C = {{level}}$, each tail holds $(1 - C)/2$, so the area below $t^*$ is $(1 + C)/2$:""",
    se, df, critical)
ex.explain("Go one margin of error either side of the sample mean:", margin, lower, upper)
ex.explain("""The claimed ${{claim}}$ is inside the interval, so the data are consistent with it.
    They do not prove it: they are consistent with every other mean inside, too.""", when=covers)
ex.explain("The claimed ${{claim}}$ is outside the interval, so the data are evidence against it.",
           when=~covers)
figure = ex.figure("The interval, round the sample mean. The dashed line is the claim.",
                   x=("Mean {{quantity}} ({{unit}})", minimum(lower, claim) - margin / 2,
                      maximum(upper, claim) + margin / 2), y=("", 0, 2))
figure.line((lower, 0.9), (lower, 1.1), (lower, 1), (upper, 1), (upper, 0.9), (upper, 1.1))
figure.point((mean, 1))
figure.line((claim, 0), (claim, 2), dashed=True, colour="orange")

# Mistakes
ex.mistake("no_root_n", se, s, r"""That is the spread of single values. A mean of $n$ of them varies
    less: divide $s$ by $\sqrt{n}$.""")
ex.mistake("n_for_root_n", se, s / n, r"Divide $s$ by $\sqrt{n}$, not by $n$.")
ex.mistake("z_for_t", critical, normal_quantile((1 + level) / 2), """That is the normal critical
    value, which needs the population's standard deviation. With $s$ in its place, use $t$ on
    $n - 1$ degrees of freedom.""")
ex.mistake("one_sided", critical, t_quantile(level, df), """That value leaves all of $1 - C$ in one
    tail, where $C$ is the level. A two-sided interval leaves half of it in each.""")
ex.mistake("n_for_df", df, n, """Estimating the mean uses one degree of freedom, which leaves
    $n - 1$.""", when=n <= 12, slip=True)

# A table gives 2.131 for 15 degrees of freedom, so the margin is 2.131 × 5 = 10.66.
ex.example(n=16, level="0.95", claim=300, mean="312.0", s="20.0",
           se="5.00", critical="2.131", lower="301.3", upper="322.7", verdict="against",
           meaning="repeated")


@ex.oracle
def by_scipy(n: int, level: float, claim: float, mean: float, s: float) -> dict[str, float | str]:
    from scipy import stats

    values = mean + s * stats.zscore(range(n), ddof=1)  # data with these summaries
    test, se = stats.ttest_1samp(values, claim), stats.sem(values)
    lower, upper = test.confidence_interval(level)
    return {"se": se, "critical": (upper - lower) / (2 * se), "lower": lower, "upper": upper,
            "verdict": "against" if test.pvalue < 1 - level else "consistent"}
