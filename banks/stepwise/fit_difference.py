"""How far apart are the two one-predictor fits?"""

from exgen import Exercise, sign, sqrt

from . import _oracles, _snippets
from ._wording import ANY_SIGN, CONVENTION, STORIES

ex = Exercise("stepwise.fit_difference", "Comparing two one-predictor fits", convention=CONVENTION)
ex.about("Measures the gap between the least-squares fits on two correlated predictors.",
         topic="stepwise", order=50, level="intermediate", minutes=5,
         assumes="Simple regression on standardized variables; the variance of a difference")

# Givens
n = ex.given("n", "n", 20, 80, least=4)
r12 = ex.given("r12", "r_{12}", "0.950", "0.995", "0.005")
r1 = ex.given("r1", "r_1", "0.500", "0.850", "0.001")
r2 = ex.given("r2", "r_2", "-0.020", "0.020", "0.001", around=sign(r12) * r1)
ex.correlations([r12], [r1, r2], of=["x1", "x2", "y"])

# Working
variance = ex.step("variance", "v", r1**2 + r2**2 - 2 * r12 * r1 * r2)
rms = ex.step("rms", r"\mathrm{RMS}", sqrt(variance * (n - 1) / n))
deviation = ex.step("deviation", "s_d", sqrt(variance))
for product in (r1 * r2 * r12, r12 * r1 * r2, r12 * r2 * r1):
    ex.route(variance, r1**2 + r2**2 - 2 * product)
ex.route(rms, sqrt(variance) * sqrt((n - 1) / n))
ex.route(rms, sqrt(variance / n * (n - 1)))

# Question
ex.stories(STORIES)
ex.stories(ANY_SIGN, when=(r1 < 0) | (r12 < 0))
ex.question(r"""
    {{study}} models {{y}} ($y$) from $n = {{n}}$ observations. The candidate predictors are
    {{x1}} ($x_1$) and {{x2}} ($x_2$), with $r_{12} = {{r12}}$.
    Their correlations with the response are $r_1 = {{r1}}$ and $r_2 = {{r2}}$. Let $d$ be the
    difference between the fitted values from regressing $y$ on $x_1$ alone and on $x_2$ alone.""")
ex.number(variance, "Find the sample variance $v$ of $d$.", places=6, least=0, most=4)
ex.number(rms, r"Find the root-mean-square difference $\sqrt{\sum_i d_i^2/n}$.", places=4, least=0)

# Solution
ex.explain(r"""**Method.** With standardized variables the slope on $x_j$ is $r_j$, so
    $d = r_1 x_1 - r_2 x_2$. Each $x_j$ has sample variance 1, and their covariance is $r_{12}$:""",
    variance)
ex.explain(r"The mean of $d$ is zero, so $\sum_i d_i^2 = v\,(n - 1)$ and", rms)
ex.explain("""**Check.** Dividing by $n$ and not by $n - 1$ must leave the result a little below the
    sample standard deviation of $d$:""", deviation)
ex.data(n, ddof=1, **_snippets.FIT_DIFFERENCE)

# Mistakes
ex.mistake("cross_term_dropped", variance, r1**2 + r2**2, """That would be the variance for
    uncorrelated predictors. Subtract twice the covariance of the two fits, $2 r_{12} r_1 r_2$.""")
ex.mistake("factor_left_out", rms, sqrt(variance), """That is the sample standard deviation, which
    divides by $n - 1$. A mean square divides by $n$, so multiply $v$ by $(n - 1)/n$ first.""")
ex.mistake("no_root", rms, variance * (n - 1) / n, "That is the mean square. Take its square root.")

# Examples
ex.example(n=30, r12="0.990", r1="0.800", r2="0.795", variance="0.012745", rms="0.1110")
ex.oracle(_oracles.fit_difference)
