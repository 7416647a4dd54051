"""Solve for two active predictors, then check the KKT bound for a third."""

from itertools import product

from exgen import Exercise, minimum, where

from . import _oracles, _snippets
from ._software import CLEAR_OF_THE_BOUND, descent_error
from ._wording import ABSOLUTE_VALUE, ANY_SIGN, CONVENTION, FITTED_ALONE, PENALTY_LEFT_OUT, STORIES

ex = Exercise("lasso.third_predictor", "Does a third predictor enter?", convention=CONVENTION)
ex.about("Solves the lasso for two active predictors, then checks the KKT bound for a third.",
         topic="lasso", order=50, level="advanced", minutes=12,
         assumes="The lasso's KKT conditions with two active predictors",
         cases={"holds": "The bound holds, so x₃ stays out.",
                "fails": "The bound fails, so x₃ must enter."})

# Givens
rho12 = ex.given("rho12", r"\rho_{12}", "0.20", "0.70", "0.01")
rho13 = ex.given("rho13", r"\rho_{13}", "0.30", "0.80", "0.01")
rho23 = ex.given("rho23", r"\rho_{23}", "0.30", "0.80", "0.01")
c1 = ex.given("c1", "c_1", "0.45", "0.80", "0.01")
c2 = ex.given("c2", "c_2", "0.45", "0.80", "0.01")
c3 = ex.given("c3", "c_3", "0.15", "0.75", "0.01")
lam = ex.given("lam", r"\lambda", "0.05", "0.30", "0.01")
ex.require("the penalty lam is positive", lam > 0)
ex.correlations([rho12], [rho13, rho23], [c1, c2, c3], of=["x1", "x2", "x3", "y"])

# Working: two active predictors have the signs of their least-squares coefficients.
up1, up2 = c1 > rho12 * c2, c2 > rho12 * c1
a1 = ex.step("a1", "a_1", where(up1, c1 - lam, c1 + lam))
a2 = ex.step("a2", "a_2", where(up2, c2 - lam, c2 + lam))
b1 = ex.step("b1", r"\hat\beta_1", (a1 - rho12 * a2) / (1 - rho12**2))
b2 = ex.step("b2", r"\hat\beta_2", (a2 - rho12 * a1) / (1 - rho12**2))
resid3 = ex.step("resid3", r"x_3^\top r/n", c3 - rho13 * b1 - rho23 * b2)
within = abs(resid3) <= lam
ex.route(b1, a1 - rho12 * b2)  # by substitution
ex.route(b2, a2 - rho12 * b1)
ex.route(b2, (a1 - b1) / rho12)
ex.route(b1, 1 / (1 - rho12**2) * a1 - rho12 / (1 - rho12**2) * a2)  # by the inverse matrix
ex.route(b2, 1 / (1 - rho12**2) * a2 - rho12 / (1 - rho12**2) * a1)
ex.prefer("neither coefficient is tiny", (abs(b1) >= 0.01) & (abs(b2) >= 0.01))
ex.require("x1 and x2 are both active without x3",
           (where(up1, b1, -b1) > 0) & (where(up2, b2, -b2) > 0))
ex.prefer("x3 would enter alone: |c3| > lam", abs(c3) > lam)
ex.prefer("x3 does not lead", (abs(c3) < abs(c1)) | (abs(c3) < abs(c2)))
ex.prefer("the verdict is too close to guess", abs(abs(resid3) - lam) <= 0.06)
ex.cases(holds=within, fails=~within)

# Question
ex.stories(STORIES)
ex.stories(ANY_SIGN, when=minimum(rho12, rho13, rho23, c1, c2, c3) < 0)
ex.question(r"""{{study}} models {{y}} ($y$) from {{x1}} ($x_1$), {{x2}} ($x_2$) and {{x3}} ($x_3$)
    with the lasso. With $\rho_{jk} = x_j^\top x_k/n$, the data give $\rho_{12} = {{rho12}}$,
    $\rho_{13} = {{rho13}}$, $\rho_{23} = {{rho23}}$, $c_1 = {{c1}}$, $c_2 = {{c2}}$ and
    $c_3 = {{c3}}$. The penalty is $\lambda = {{lam}}$.""")
for (sign1, has1), (sign2, has2) in product(*(((">", up), ("<", ~up)) for up in (up1, up2))):
    ex.question(rf"""Consider the best fit that leaves out $x_3$. It has $\hat\beta_1 {sign1} 0$ and
        $\hat\beta_2 {sign2} 0$.""", when=has1 & has2)
ex.number(b1, "Find the coefficient of $x_1$ in this fit.", places=4)
ex.number(b2, "Find the coefficient of $x_2$.", places=4)
ex.number(resid3, "Find the residual correlation of $x_3$.", places=4, least=-2, most=2)
kkt = ex.choice(
    "kkt", "Does the KKT condition for $x_3$ hold at this fit?",
    holds=("It holds, so this fit is the lasso solution.", within),
    fails=("It fails, so this fit is not the lasso solution.", ~within),
)

# Solution
ex.explain(r"""**Method.** An active predictor has residual correlation
    $\lambda \operatorname{sign}(\hat\beta_j)$. That gives
    $\hat\beta_1 + \rho_{12}\hat\beta_2 = a_1$ and $\rho_{12}\hat\beta_1 + \hat\beta_2 = a_2$,
    where""", a1, a2)
ex.explain("Solving the two equations together,", b1, b2)
ex.explain(r"""Since $r = y - \hat\beta_1 x_1 - \hat\beta_2 x_2$, each active predictor takes its
    part of $c_3$:""", resid3)
ex.explain(r"""**Check.** The coefficients have the stated signs, and
    $\lvert {{resid3}}\rvert \le \lambda = {{lam}}$. The condition holds, and $x_3$ is inactive in
    the lasso solution.""", when=within)
ex.explain(r"""**Check.** The coefficients have the stated signs, but
    $\lvert {{resid3}}\rvert > \lambda = {{lam}}$. The condition fails: moving $\beta_3$ away from
    zero lowers the objective.""", when=~within)
ex.data(50, ddof=0, **_snippets.THIRD_PREDICTOR)
ex.software(b1, b2, error=descent_error(rho12), needs=abs(abs(resid3) - lam) >= CLEAR_OF_THE_BOUND)

# Mistakes
ex.mistake("fitted_alone", [b1, b2], [a1, a2], FITTED_ALONE)
ex.mistake("penalty_left_out", [a1, a2], [c1, c2], PENALTY_LEFT_OUT)
ex.mistake("raw_correlation", resid3, c3, r"""That is the correlation with $y$ itself. The KKT
    condition concerns what is left of it once both active predictors are fitted.""")
for kept in (rho13 * b1, rho23 * b2):
    ex.mistake("term_forgotten", resid3, c3 - kept, r"""You allowed for only one active predictor.
        Both are in the residual, so subtract $\rho_{13}\hat\beta_1$ and $\rho_{23}\hat\beta_2$.""")
ex.mistake("absolute_value_ignored", kkt, kkt.rule(holds=resid3 <= lam, fails=True), ABSOLUTE_VALUE)

# Examples
ex.example(rho12="0.50", rho13="0.60", rho23="0.40", c1="0.70", c2="0.65", c3="0.45", lam="0.15",
           b1="0.40", b2="0.30", resid3="0.09", kkt="holds")
ex.example(rho12="-0.20", rho13="0.30", rho23="0.30", c1="0.54", c2="-0.50", c3="-0.13", lam="0.10",
           b1="0.375", b2="-0.325", resid3="-0.145", kkt="fails")
ex.oracle(_oracles.third_predictor)
