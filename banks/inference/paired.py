"""See that two measurements of each subject call for a test of their differences."""

from typing import Any

from exgen import Exercise, minimum, sqrt, t_cdf

from ._testing import DECIDE, DIVISOR_N, ONE_TAIL, REJECT, RETAIN, T_AREAS

ex = Exercise("inference.paired", "Has the mean changed?", convention=T_AREAS, working_places=4)
ex.about("Recognizes a paired design, and makes the paired t test from raw values.",
         topic="inference", order=70, level="introductory", minutes=10,
         assumes="The one-sample and two-sample t tests",
         cases={"changes": "The paired test rejects, and one that ignored the pairing would not.",
                "same": "Neither test rejects.",
                "both_reject": "Both tests reject."})

# Givens
SIZES = range(6, 10)
n = ex.given("n", "n", min(SIZES), max(SIZES), least=3)
alpha = ex.given_from("alpha", r"\alpha", ["0.05", "0.10"])
typical = ex.given("typical", r"\mu", 68, 80)
between = ex.given("between", r"\tau", 5, 10)
within = ex.given("within", r"\sigma", 3, 7)
effect = ex.given("effect", r"\delta", -10, 10)
d = ex.sample("d", n)
before = d.column("before", "x", d.normal(typical, between), places=0)
after = d.column("after", "y", d.normal(before + effect, within), places=0)

# Working
change = after - before
mean = ex.step("mean", r"\bar d", d.mean(change))
s = ex.step("s", "s_d", d.sd(change))
se = ex.step("se", r"\mathrm{SE}", s / sqrt(n))
t = ex.step("t", "t", mean / se)
df = ex.step("df", r"\nu", n - 1)
p = ex.step("p", "p", 2 * (1 - t_cdf(abs(t), df)))
se_apart = ex.step("se_apart", r"\mathrm{SE}'", sqrt((d.variance(before) + d.variance(after)) / n))
p_apart = ex.step("p_apart", "p'", 2 * (1 - t_cdf(abs(mean) / se_apart, 2 * n - 2)))
ex.require("pairing lowers the standard error", se < se_apart)
ex.prefer("every value suits the stories", minimum(d.minimum(before), d.minimum(after)) >= 52)
ex.prefer("pairing lowers it clearly", se < 0.75 * se_apart)
ex.prefer("t is neither tiny nor huge", (abs(t) > 0.9) & (abs(t) < 4.5))
ex.prefer("p is clear of the level", (abs(p - alpha) > 0.003) & (abs(p_apart - alpha) > 0.003))
ex.cases(changes=(p <= alpha) & (p_apart > alpha), same=(p > alpha) & (p_apart > alpha))
ex.cases_on_request(both_reject=(p <= alpha) & (p_apart <= alpha))

# Question
ex.stories({
    "pulse": {"who": "nurses", "one": "nurse", "event": "a month of night shifts",
              "quantity": "resting pulse", "unit": "beats a minute"},
    "typing": {"who": "typists", "one": "typist", "event": "a change of keyboard",
               "quantity": "typing speed", "unit": "words a minute"},
    "pressure": {"who": "adults", "one": "adult", "event": "six weeks on a new diet",
                 "quantity": "diastolic blood pressure", "unit": "mmHg"},
})
ex.question("""A study records the {{quantity}}, in {{unit}}, of ${{n}}$ randomly chosen {{who}},
    before and after {{event}}. The table lists them in the same order both times.""")
d.table()
ex.question("""Test $H_0$: the population's mean {{quantity}} is unchanged, against a two-sided
    alternative. Use the $t$ test that suits the design, and take its normality condition to
    hold.""")
ex.number(mean, "Estimate the mean change, as after minus before.", places=2)
ex.number(se, "Find the standard error of that estimate.", places=3, least=0)
ex.number(t, "Find the test statistic, with its sign.", places=2)
ex.number(p, "Find the $p$-value.", places=3, least=0, most=1)
ex.choice("decision", DECIDE, shuffle=False,
          reject=("Reject $H_0$.", p <= alpha), retain=("Do not reject $H_0$.", p > alpha))

# Solution
ex.explain("""Each {{one}} is measured twice, so the values come in pairs. Find each difference
    $d = y - x$, after minus before, and treat these as one sample.""")
for row in range(1, SIZES.stop):
    ex.step(f"d{row}", f"d_{row}", d.value(change, minimum(row, n)))
for size in SIZES:
    listed = ", ".join(f"${{{{d{row}}}}}$" for row in range(1, size + 1))
    ex.explain(f"The differences are {listed}.", when=n == size)
ex.explain("Summarize them:", mean, s, se)
ex.explain("Test whether their mean is 0, taking both tails:", t, df, p)
ex.explain(REJECT + """ There is evidence that the mean has changed. With no control group, the
    study cannot say why.""", when=p <= alpha)
ex.explain(RETAIN + """ The evidence of a change is too weak, which does not show that there is
    none.""", when=p > alpha)
ex.explain(r"""**Why pair?** Differences remove the variation from one {{one}} to the next. Treating
    the two sets as independent would leave it in, and give a standard error of {{se_apart:.3f}} and
    $p = {{p_apart:.3p}}$.""")
ex.explain("That test would not have rejected $H_0$.", when=ex.in_case("changes"))
figure = ex.figure("""Each point is one {{one}}, and the dashed line is no change. The test uses
    only the vertical distances from that line.""", x="Before", y="After")
figure.scatter(before, after)
low, high = d.minimum(before) - 2, d.maximum(before) + 2
figure.line((low, low), (high, high), dashed=True, colour="grey")

# Mistakes
ex.mistake("reversed", mean, -mean, "Subtract before from after, so that a rise is positive.")
ex.mistake("independent", [se, df], [se_apart, 2 * n - 2], """That treats before and after as
    independent samples. They come from the same {{who}}, so work with each one's difference.""",
    slip=True)
ex.mistake("divisor_n", s, d.sd(change, ddof=0), DIVISOR_N)
ex.mistake("no_root_n", se, s, r"""That is the standard deviation of the differences. For the
    standard error of their mean, divide by $\sqrt{n}$.""")
ex.mistake("one_tail", p, p / 2, ONE_TAIL)

# The differences are 0, 2, 4, 4, 6 and 8, so s² = 40/5 and t = 4/√(8/6) = √12.
ex.example(n=6, alpha="0.05",
           d={"before": [60, 75, 68, 82, 57, 71], "after": [60, 77, 72, 86, 63, 79]},
           mean="4.00", se="1.155", t="3.46", p="0.018", decision="reject")


@ex.oracle
def by_scipy(d: dict[str, Any], alpha: float, **_: float) -> dict[str, float | str]:
    from scipy import stats

    test = stats.ttest_rel(d["after"], d["before"])
    mean = sum(test.confidence_interval()) / 2
    return {"mean": mean, "se": mean / test.statistic, "t": test.statistic, "p": test.pvalue,
            "decision": "reject" if test.pvalue <= alpha else "retain"}
