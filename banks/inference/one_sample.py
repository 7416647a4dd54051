"""Test a mean from raw values, and say what the p-value is the probability of."""

from typing import Any

from exgen import Exercise, normal_cdf, sqrt, t_cdf

from ._curves import two_tails
from ._testing import DECIDE, DIVISOR_N, NORMAL_AREA, ONE_TAIL, REJECT, RETAIN, T_AREAS

ex = Exercise("inference.one_sample", "Is the mean on target?", convention=T_AREAS,
              working_places=4)
ex.about("Makes a one-sample t test from raw values, and interprets its p-value.",
         topic="inference", order=50, level="introductory", minutes=10,
         assumes="The sample standard deviation; hypotheses and p-values; the t distribution",
         cases={"reject": "The mean differs significantly from the target.",
                "retain": "The gap could well be chance."})

# Givens
n = ex.given("n", "n", 6, 9, least=3)
target = ex.given("target", r"\mu_0", 200, 500, 25)
alpha = ex.given_from("alpha", r"\alpha", ["0.01", "0.05", "0.10"])
drift = ex.given("drift", r"\delta", -8, 8)
sigma = ex.given("sigma", r"\sigma", 3, 9)
d = ex.sample("d", n)
x = d.column("amount", "x", d.normal(target + drift, sigma), places=0)

# Working
mean = ex.step("mean", r"\bar x", d.mean(x))
s = ex.step("s", "s", d.sd(x))
se = ex.step("se", r"\mathrm{SE}", s / sqrt(n))
t = ex.step("t", "t", (mean - target) / se)
df = ex.step("df", r"\nu", n - 1)
p = ex.step("p", "p", 2 * (1 - t_cdf(abs(t), df)))
ex.prefer("t is neither tiny nor huge", (abs(t) > 0.9) & (abs(t) < 3.9))
ex.prefer("p is clear of the level", abs(p - alpha) > 0.003)
ex.cases(reject=p <= alpha, retain=p > alpha)

# Question
ex.stories({
    "rice": {"what": "bags", "product": "rice", "unit": "g"},
    "juice": {"what": "cartons", "product": "juice", "unit": "mL"},
    "honey": {"what": "jars", "product": "honey", "unit": "g"},
})
ex.question(r"""A machine should fill {{what}} with a mean of ${{target}}$ {{unit}} of {{product}}.
    An inspector measures a random sample of ${{n}}$ {{what}}, in {{unit}}:""")
d.table()
ex.question(r"""Take the amounts to be normal with mean $\mu$, and test $H_0: \mu = {{target}}$
    against $H_1: \mu \ne {{target}}$.""")
ex.number(mean, "Find the sample mean.", places=2)
ex.number(s, "Find the sample standard deviation.", places=2, least=0)
ex.number(t, "Find the test statistic, with its sign.", places=2)
ex.number(p, "Find the $p$-value.", places=3, least=0, most=1)
ex.choice("decision", DECIDE, shuffle=False,
          reject=("Reject $H_0$.", p <= alpha), retain=("Do not reject $H_0$.", p > alpha))
GIVEN_NULL = "A $p$-value assumes $H_0$, and measures how unusual the statistic would then be."
NOT_OF_NULL = "It is worked out by assuming $H_0$, so it cannot be the probability of a hypothesis."
ex.choice(
    "meaning", "The $p$-value is the probability of what?", show=4,
    as_extreme=("A statistic at least this far from 0, given that $H_0$ is true.", True,
                GIVEN_NULL),
    on_target=(r"""That a machine which is on target gives a new sample of this size with
        $\lvert t\rvert$ at least as large.""", True, GIVEN_NULL),
    as_strong=("Evidence at least this strong against $H_0$, if the mean is in fact on target.",
               True, GIVEN_NULL),
    null_true=("That $H_0$ is true, given a statistic at least this far from 0.", False,
               NOT_OF_NULL),
    machine_right=("""That the machine is on target, now that the evidence of this sample has been
        taken into account.""", False, NOT_OF_NULL),
    wrong_decision=("That the decision which this test has reached about $H_0$ is the wrong one.",
                    False, "That needs the probability of $H_0$, which a test does not give."),
    given_alternative=("A statistic at least this far from 0, given that $H_1$ is true.", False,
                       GIVEN_NULL),
)

# Solution
ex.explain("Summarize the sample:", mean, s)
ex.explain("Measure the gap from the target in standard errors:", se, t)
ex.explain("A gap in either direction counts against $H_0$, so take both tails:", df, p)
ex.explain(REJECT + " There is evidence that the machine's mean is off target.", when=p <= alpha)
ex.explain(RETAIN + """ The evidence is too weak to say that the mean is off target, which does not
    show that it is on target.""", when=p > alpha)
two_tails(ex, "t", t, df)

# Mistakes
ex.mistake("divisor_n", s, d.sd(x, ddof=0), DIVISOR_N)
ex.mistake("variance_for_sd", s, s**2, "That is the variance. Take its square root.")
ex.mistake("no_root_n", se, s, r"""You divided by $s$, the spread of single values. A mean varies
    less: its standard error is $s/\sqrt{n}$.""")
ex.mistake("reversed", t, -t, "Subtract the target from the sample mean, not the other way round.")
ex.mistake("one_tail", p, p / 2, ONE_TAIL)
ex.mistake("normal_area", p, 2 * (1 - normal_cdf(abs(t))), NORMAL_AREA, when=abs(t) < 3)

# The deviations from 254 are −4, −2, 0, 0, 2 and 4, so s² = 40/5 and t = 4/√(8/6) = √12.
ex.example(n=6, target=250, alpha="0.05", d={"amount": [250, 252, 254, 254, 256, 258]},
           mean="254.00", s="2.83", t="3.46", p="0.018", decision="reject", meaning="as_extreme")


@ex.oracle
def by_scipy(d: dict[str, Any], target: float, alpha: float, **_: float) -> dict[str, float | str]:
    from scipy import stats

    test = stats.ttest_1samp(d["amount"], target)
    return {"mean": stats.tmean(d["amount"]), "s": stats.tstd(d["amount"]), "t": test.statistic,
            "p": test.pvalue, "decision": "reject" if test.pvalue <= alpha else "retain"}
