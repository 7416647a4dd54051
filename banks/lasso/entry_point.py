"""Follow the path down from a large penalty, and find where each predictor joins it."""

from exgen import Exercise, maximum, sign, where

from . import _figures, _oracles, _snippets
from ._wording import ANY_SIGN, CONVENTION

ex = Exercise("lasso.entry_point", "Where each predictor joins the path", convention=CONVENTION)
ex.about("Finds the penalty at which each of two predictors joins the lasso path.",
         topic="lasso", order=40, level="advanced", minutes=8,
         assumes="The lasso's KKT conditions; the coefficient path",
         cases={"same_sign": "The second predictor joins with the same sign as the first.",
                "opposite_sign": "The second predictor joins with the opposite sign."})

# Givens
rho = ex.given("rho", r"\rho", "0.50", "0.90", "0.01")
c1 = ex.given("c1", "c_1", "-0.85", "0.85", "0.01")
c2 = ex.given("c2", "c_2", "-0.85", "0.85", "0.01")
ex.correlations([rho], [c1, c2], of=["x1", "x2", "y"])

# Working
x1_leads = abs(c1) > abs(c2)
lead = ex.step("lead", "", where(x1_leads, c1, c2))
other = ex.step("other", "", where(x1_leads, c2, c1))
lam_first = ex.step("lam_first", r"\lambda_1", maximum(abs(c1), abs(c2)))
left = ex.step("left", "e", other - rho * lead)
same = left * lead > 0
lam_second = ex.step("lam_second", r"\lambda_2", abs(left) / where(same, 1 - rho, 1 + rho))
b = ex.step("b", r"\hat\beta", where(lead > 0, lead - lam_second, lead + lam_second))
g = ex.step("g", "g", other - rho * b)
ex.require("one predictor joins first: |c1| and |c2| differ", abs(c1) != abs(c2))
ex.require("the second predictor joins at a positive penalty", left != 0)
ex.prefer("c2 has the sign that rho and c1 suggest", rho * c1 * c2 > 0)
ex.prefer("both predictors are informative", (abs(lead) >= 0.4) & (abs(other) >= 0.15))
ex.prefer("the second entry is clear of both ends", (lam_second >= 0.03) & (b * sign(lead) >= 0.03))
ex.cases(same_sign=same, opposite_sign=~same)

# Question
ex.stories(ANY_SIGN)
ex.question(r"""
    {{study}} models {{y}} ($y$) from {{x1}} ($x_1$) and {{x2}} ($x_2$) with the lasso.
    The data give $\rho = {{rho}}$, $c_1 = {{c1}}$ and $c_2 = {{c2}}$. Start with a penalty so large
    that neither predictor is active, and lower it steadily towards zero.""")
ex.number(lam_first, r"Below what penalty $\lambda_1$ is at least one predictor active?",
          places=4, least=0, most=1, obvious=True)
ex.number(lam_second, r"Below what penalty $\lambda_2$ are both predictors active?",
          places=4, least=0, most=1)

# Solution
ex.explain(r"""**Method.** A predictor joins when the absolute value of its residual correlation
    reaches $\lambda$. Before any has joined, the residual correlations are $c_1$ and $c_2$, so""",
    lam_first)
for j, k, leads in ((1, 2, x1_leads), (2, 1, ~x1_leads)):
    for way, back, has_sign in (("-", "+", lead > 0), ("+", "-", lead < 0)):
        ex.explain(rf"""Below this, $x_{j}$ is active alone with $\hat\beta = c_{j} {way} \lambda$,
            which leaves $x_{k}$ the residual correlation
            $g = c_{k} - \rho\hat\beta = e {back} \rho\lambda$, where""", left,
            when=leads & has_sign)
for minus, side, has_sign in (("", "positive", left > 0), ("-", "negative", left < 0)):
    for like, case in (("like", same), ("unlike", ~same)):
        ex.explain(rf"""As $\lambda$ falls to zero, $g$ tends to $e$, which is {side}. So the bound
            that it meets is $g = {minus}\lambda$, and the second predictor joins with a {side}
            coefficient, {like} the first. Solving for $\lambda$,""", lam_second,
            when=has_sign & case)
ex.explain(r"**Check.** At this penalty, $\lvert g\rvert$ should equal $\lambda_2$:", b, g)
_figures.path(ex, rho, c1, c2)
ex.data(50, ddof=0, **_snippets.ENTRY_POINT)

# Mistakes
ex.mistake("sign_kept", lam_first, lead, """A penalty is never negative. It is the absolute value of
    a correlation that must reach it.""", when=lead < 0)
ex.mistake("entry_at_c", lam_second, abs(other), r"""That is where the second predictor would join
    if it were alone. The first is already in the fit, so follow the second's residual correlation,
    which changes as $\lambda$ falls.""")
ex.mistake("no_shrinkage", lam_second, abs(left), r"""You gave the first predictor its least-squares
    coefficient. On the path that coefficient is shrunk by $\lambda$, so $\lambda$ stands on both
    sides of the equation.""")
for way_round in (1, -1):
    ex.mistake("wrong_bound", lam_second, way_round * abs(left) / where(same, 1 + rho, 1 - rho),
        r"""You solved for the bound that is not met. The residual correlation may reach
        $\lambda$ or $-\lambda$: keep the equation whose solution is positive.""")

# Examples
ex.example(rho="0.90", c1="0.80", c2="0.73", lam_first="0.80", lam_second="0.10")
ex.example(rho="0.80", c1="0.30", c2="0.60", lam_first="0.60", lam_second="0.10")
ex.example(rho="0.70", c1="-0.70", c2="-0.60", lam_first="0.70", lam_second="0.3667")
ex.oracle(_oracles.entry_point)
