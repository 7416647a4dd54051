"""Fit one predictor, then check the KKT bound for the other."""

from exgen import Exercise, minimum, sign, where

from . import _figures, _oracles, _snippets
from ._wording import ABSOLUTE_VALUE, ANY_SIGN, CONVENTION, NO_SHRINKAGE, RAW_CORRELATION, STORIES

ex = Exercise("lasso.one_active", "Is one predictor enough?", convention=CONVENTION)
ex.about("Fits the lasso with one predictor, then checks the KKT bound for a second.",
         topic="lasso", order=10, level="advanced", minutes=7,
         assumes="Soft thresholding; the lasso's KKT conditions",
         cases={"holds": "The bound holds, so one predictor is enough.",
                "fails": "The bound fails, so x₂ must enter.",
                "boundary": "x₂ lies exactly on the bound.",
                "overshoot": "The bound fails on the side opposite to x₂'s correlation with y."})

# Givens
rho = ex.given("rho", r"\rho", "0.60", "0.96", "0.01")
c1 = ex.given("c1", "c_1", "0.50", "0.90", "0.01")
c2 = ex.given("c2", "c_2", "-0.55", "0.55", "0.01", around=sign(rho) * c1)
lam = ex.given("lam", r"\lambda", "0.05", "0.30", "0.01")
ex.require("the penalty lam is positive", lam > 0)
ex.correlations([rho], [c1, c2], of=["x1", "x2", "y"])

# Working
b1 = ex.step("b1", r"\hat\beta_1", where(c1 > 0, c1 - lam, c1 + lam))
resid2 = ex.step("resid2", r"x_2^\top r/n", c2 - rho * b1)
within = abs(resid2) <= lam
ex.require("x1 enters: |c1| > lam", abs(c1) > lam)
ex.prefer("x1 leads: |c1| > |c2|", abs(c1) > abs(c2))
ex.prefer("x2 would enter alone: |c2| > lam", abs(c2) > lam)
ex.prefer("c2 has the sign that rho and c1 suggest", rho * c1 * c2 > 0)
ex.prefer("the verdict is too close to guess", abs(abs(resid2) - lam) <= 0.08)
ex.prefer("x2 is not over-explained", (resid2 * c2 > 0) | (abs(resid2) >= lam))
ex.cases(holds=within, fails=~within)
ex.cases_on_request(boundary=abs(resid2) == lam, overshoot=sign(c2) * resid2 < -lam)

# Question
ex.stories(STORIES)
ex.stories(ANY_SIGN, when=minimum(rho, c1, c2) < 0)
ex.question(r"""
    {{study}} models {{y}} ($y$) from {{x1}} ($x_1$) and {{x2}} ($x_2$) with the lasso.
    The data give $\rho = {{rho}}$, $c_1 = {{c1}}$ and $c_2 = {{c2}}$, and the penalty is
    $\lambda = {{lam}}$. Consider the best fit in which only $x_1$ is active.""")
ex.number(b1, "Find the coefficient of $x_1$ in this fit.", places=4, least=-1, most=1)
ex.number(resid2, "Find the residual correlation of $x_2$.", places=4, least=-2, most=2,
          obvious=abs(resid2) == lam)
kkt = ex.choice(
    "kkt", "Does the KKT condition for $x_2$ hold at this fit?",
    holds=("It holds, so this fit is the lasso solution.", within),
    fails=("It fails, so this fit is not the lasso solution.", ~within),
)

# Solution
ex.explain(r"""**Method.** At the lasso solution an active predictor has residual correlation
    $\lambda \operatorname{sign}(\hat\beta_j)$, and an inactive one has at most $\lambda$ in
    absolute value. With $x_1$ alone, its residual correlation is $c_1 - \hat\beta_1$, so""", b1)
ex.explain(r"Since $r = y - \hat\beta_1 x_1$, the residual correlation of $x_2$ is", resid2)
ex.explain(r"""**Check.** $\lvert {{resid2}}\rvert \le \lambda = {{lam}}$, so the condition holds
    and $\hat\beta = ({{b1}},\ 0)$ is the lasso solution.""", when=within)
ex.explain("The bound is met with equality, which is allowed.", when=abs(resid2) == lam)
ex.explain(r"""**Check.** $\lvert {{resid2}}\rvert > \lambda = {{lam}}$, so the condition fails:
    moving $\beta_2$ away from zero lowers the objective.""", when=~within)
_figures.path(ex, rho, c1, c2, lam)
ex.data(50, ddof=0, **_snippets.ONE_ACTIVE)

# Mistakes
ex.mistake("no_shrinkage", b1, c1, NO_SHRINKAGE)
ex.mistake("raw_correlation", resid2, c2, RAW_CORRELATION)
ex.mistake("rho_dropped", resid2, c2 - b1, r"""You subtracted all of $\hat\beta_1$. The fit
    $\hat\beta_1 x_1$ reaches $x_2$ only through their correlation: subtract $\rho\hat\beta_1$.""")
ex.mistake("absolute_value_ignored", kkt, kkt.rule(holds=resid2 <= lam, fails=True), ABSOLUTE_VALUE)

# Examples
ex.example(rho="0.90", c1="0.80", c2="0.73", lam="0.20", b1="0.60", resid2="0.19", kkt="holds")
ex.example(rho="0.80", c1="0.65", c2="0.59", lam="0.15", b1="0.50", resid2="0.19", kkt="fails")
ex.example(rho="0.95", c1="0.70", c2="0.65", lam="0.10", b1="0.60", resid2="0.08", kkt="holds")
ex.oracle(_oracles.one_active)
