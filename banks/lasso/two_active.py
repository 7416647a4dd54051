"""Solve the KKT equations for two positive coefficients, then check the signs."""

from exgen import Exercise, minimum, where

from . import _figures, _oracles, _snippets
from ._software import descent_error
from ._wording import ANY_SIGN, CONVENTION, FITTED_ALONE, PENALTY_LEFT_OUT, STORIES

ex = Exercise("lasso.two_active", "Two active predictors", convention=CONVENTION)
ex.about("Solves the KKT equations for two positive coefficients, then checks their signs.",
         topic="lasso", order=20, level="advanced", minutes=8,
         assumes="The lasso's KKT conditions; two linear equations",
         cases={"symmetric": "Equal correlations with y give equal coefficients.",
                "asymmetric": "The coefficients differ, and both are positive.",
                "sign_fails": "A coefficient is not positive, so the assumed signs fail."})

# Givens
rho = ex.given("rho", r"\rho", "0.50", "0.92", "0.01")
c1 = ex.given("c1", "c_1", "0.45", "0.88", "0.01")
c2 = ex.given("c2", "c_2", "-0.15", "0.15", "0.01", around=c1)
lam = ex.given("lam", r"\lambda", "0.05", "0.30", "0.01")
ex.require("the penalty lam is positive", lam > 0)
ex.correlations([rho], [c1, c2], of=["x1", "x2", "y"])

# Working
a1 = ex.step("a1", "a_1", c1 - lam)
a2 = ex.step("a2", "a_2", c2 - lam)
b1 = ex.step("b1", r"\hat\beta_1", (a1 - rho * a2) / (1 - rho**2))
b2 = ex.step("b2", r"\hat\beta_2", (a2 - rho * a1) / (1 - rho**2))
positive = (b1 > 0) & (b2 > 0)
ex.route(b1, a1 - rho * b2)  # by substitution
ex.route(b2, a2 - rho * b1)
ex.route(b2, (a1 - b1) / rho)
ex.route(b1, 1 / (1 - rho**2) * a1 - rho / (1 - rho**2) * a2)  # by the inverse matrix
ex.route(b2, 1 / (1 - rho**2) * a2 - rho / (1 - rho**2) * a1)
ex.prefer("neither coefficient is tiny", (abs(b1) >= 0.01) & (abs(b2) >= 0.01))
ex.prefer("each predictor would enter alone", (a1 > 0) & (a2 > 0))
ex.cases(asymmetric=positive & (c1 != c2), sign_fails=~positive)
ex.cases_on_request(symmetric=positive & (c1 == c2))  # one answer serves twice, and signs hold

# Question
ex.stories(STORIES)
ex.stories(ANY_SIGN, when=minimum(rho, c1, c2) < 0)
ex.question(r"""
    {{study}} models {{y}} ($y$) from {{x1}} ($x_1$) and {{x2}} ($x_2$) with the lasso.
    The data give $\rho = {{rho}}$, $c_1 = {{c1}}$ and $c_2 = {{c2}}$, and the penalty is
    $\lambda = {{lam}}$. Write down the KKT equations on the assumption that both coefficients are
    positive, and solve them. Use the equations themselves: a lasso solver may give another
    pair.""")
ex.number(b1, "What do the equations give for the coefficient of $x_1$?", places=4)
ex.number(b2, "What do they give for the coefficient of $x_2$?", places=4)
ex.choice(
    "signs", "Is this pair the lasso solution?",
    valid=("Yes, it agrees with the assumed signs.", positive),
    invalid=("No, it contradicts the assumed signs.", ~positive),
)

# Solution
ex.explain(r"""**Method.** A positive coefficient needs a residual correlation of exactly
    $\lambda$. That gives $\hat\beta_1 + \rho\hat\beta_2 = a_1$ and
    $\rho\hat\beta_1 + \hat\beta_2 = a_2$, where""", a1, a2)
ex.explain("Solving the two equations together,", b1, b2)
ex.explain("""**Check.** Both values are positive, as assumed, and there is no inactive predictor to
    check. The pair is the lasso solution.""", when=positive)
ex.explain("""**Check.** The equations apply only if both coefficients are positive, and these
    values are not. The pair is not the lasso solution: other signs or another active set must be
    tried.""", when=~positive)
_figures.path(ex, rho, c1, c2, lam)
ex.data(50, ddof=0, **_snippets.TWO_ACTIVE)
ex.software(b1, b2, error=where(positive, descent_error(rho), 0))

# Mistakes
ex.mistake("fitted_alone", [b1, b2], [a1, a2], FITTED_ALONE)
ex.mistake("penalty_left_out", [a1, a2], [c1, c2], PENALTY_LEFT_OUT)

# Examples
ex.example(rho="0.90", c1="0.80", c2="0.80", lam="0.20",
           b1="0.315789", b2="0.315789", signs="valid")
ex.example(rho="0.80", c1="0.60", c2="0.60", lam="0.20", b1="0.2222", b2="0.2222", signs="valid")
ex.oracle(_oracles.two_active)
