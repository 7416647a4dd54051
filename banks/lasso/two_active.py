"""Solve the KKT equations for two positive coefficients, then check the signs."""

from exgen import where

from . import _oracles
from ._shared import MODELS, active_pair, lasso_exercise, mind_signs, penalty
from ._software import descent_error, offer_data

ex = lasso_exercise("two_active", "Two active predictors")

rho = ex.given("rho", r"\rho", "0.50", "0.92", "0.01")
c1 = ex.given("c1", "c_1", "0.45", "0.88", "0.01")
c2 = ex.given("c2", "c_2", "-0.15", "0.15", "0.01", around=c1)
lam = penalty(ex)
ex.correlations([rho], [c1, c2], of=["x1", "x2", "y"])
mind_signs(ex, rho, c1, c2)

a1 = ex.step("a1", "a_1", c1 - lam)
a2 = ex.step("a2", "a_2", c2 - lam)
b1, b2 = active_pair(ex, rho, (c1, c2), (a1, a2))
positive = (b1 > 0) & (b2 > 0)
ex.prefer("each predictor would enter alone", (a1 > 0) & (a2 > 0))
ex.cases(symmetric=positive & (c1 == c2), asymmetric=positive & (c1 != c2), sign_fails=~positive)

ex.question(MODELS + r"""
    The data give $\rho = {{rho}}$, $c_1 = {{c1}}$ and $c_2 = {{c2}}$, and the penalty is
    $\lambda = {{lam}}$. Write down the KKT equations on the assumption that both coefficients are
    positive, and solve them. Give what the equations give, even if a lasso solver would not.""")
ex.number(b1, "What do the equations give for the coefficient of $x_1$?", places=4)
ex.number(b2, "What do they give for the coefficient of $x_2$?", places=4)
ex.choice(
    "signs", "Is this pair the lasso solution?",
    valid=("Yes, it agrees with the assumed signs.", positive),
    invalid=("No, it contradicts the assumed signs.", ~positive),
)

ex.explain(r"""**Method.** A positive coefficient needs a residual correlation of exactly
    $\lambda$. That gives $\hat\beta_1 + \rho\hat\beta_2 = a_1$ and
    $\rho\hat\beta_1 + \hat\beta_2 = a_2$, where""", a1, a2)
ex.explain("Solving the two equations together,", b1, b2)
ex.explain("""**Check.** Both values are positive, as assumed, and there is no inactive predictor to
    check. The pair is the lasso solution.""", when=positive)
ex.explain("""**Check.** The equations apply only if both coefficients are positive, and these
    values are not. The pair is not the lasso solution: other signs or another active set must be
    tried.""", when=~positive)
offer_data(ex, r="""
    n <- nrow(d)
    round(solve(crossprod(X) / n, crossprod(X, d$y) / n - {{lam}}), 4)
    round(lasso(X, d$y, {{lam}}), 4)  # the same only if the signs hold""", python="""
    n = len(d)
    print(np.linalg.solve(X.T @ X / n, X.T @ d.y / n - {{lam}}).round(4))
    print(lasso(X, d.y, {{lam}}).round(4))  # the same only if the signs hold""")
ex.software(b1, b2, error=where(positive, descent_error(rho), 0))

ex.oracle(_oracles.two_active)
ex.example(rho="0.90", c1="0.80", c2="0.80", lam="0.20",
           b1="0.315789", b2="0.315789", signs="valid")
ex.example(rho="0.80", c1="0.60", c2="0.60", lam="0.20", b1="0.2222", b2="0.2222", signs="valid")
