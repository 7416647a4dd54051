"""Find the active set and the coefficients, whatever the signs."""

from exgen import Exercise, Formula, maximum, minimum, where

from . import _figures, _oracles, _snippets
from ._software import descent_error, stalls
from ._wording import ANY_SIGN, CONVENTION, NO_SHRINKAGE

ex = Exercise("lasso.solve", "Solving the lasso", convention=CONVENTION)
ex.about("Finds the lasso's active set and both coefficients, whatever their signs.",
         topic="lasso", order=30, level="advanced", minutes=12,
         assumes="The lasso's KKT conditions, with one and with two active predictors",
         cases={"x1": "Only x₁ is active.",
                "x2": "Only x₂ is active.",
                "both": "Both are active, which takes longest.",
                "none": "Neither is active, so there is no arithmetic."})

# Givens
rho = ex.given("rho", r"\rho", "-0.90", "0.90", "0.01")
c1 = ex.given("c1", "c_1", "-0.85", "0.85", "0.01")
c2 = ex.given("c2", "c_2", "-0.85", "0.85", "0.01")
lam = ex.given("lam", r"\lambda", "0.05", "0.30", "0.01")
ex.require("the penalty lam is positive", lam > 0)
ex.correlations([rho], [c1, c2], of=["x1", "x2", "y"])

# Working: a predictor is active exactly when the best fit without it breaks its bound.
own1, own2 = where(c1 > 0, c1 - lam, c1 + lam), where(c2 > 0, c2 - lam, c2 + lam)
alone1 = ex.step("alone1", "b_1", where(abs(c1) > lam, own1, 0))
alone2 = ex.step("alone2", "b_2", where(abs(c2) > lam, own2, 0))
g1, g2 = ex.step("g1", "g_1", c1 - rho * alone2), ex.step("g2", "g_2", c2 - rho * alone1)
a1 = ex.step("a1", "a_1", where(g1 > 0, c1 - lam, c1 + lam))
a2 = ex.step("a2", "a_2", where(g2 > 0, c2 - lam, c2 + lam))
in1, in2 = abs(g1) > lam, abs(g2) > lam
none, both, x1_leads = ~in1 & ~in2, in1 & in2, abs(c1) >= abs(c2)
weaker = minimum(abs(c1), abs(c2))
ex.prefer("the predictors are well correlated", abs(rho) >= 0.4)
ex.prefer("one predictor leads, and neither c is tiny", (abs(c1) != abs(c2)) & (weaker >= 0.05))
ex.prefer("each predictor would enter alone, or neither", none | (weaker > lam))
ex.prefer("the active set is too close to guess", abs(minimum(abs(g1), abs(g2)) - lam) <= 0.12)
ex.cases(x1=in1 & ~in2, x2=in2 & ~in1, both=both)
ex.cases_on_request(none=none)  # it needs no arithmetic

# Question, with the working that rests on the student's choice
ex.stories(ANY_SIGN)
ex.question(r"""
    {{study}} models {{y}} ($y$) from {{x1}} ($x_1$) and {{x2}} ($x_2$) with the lasso.
    The data give $\rho = {{rho}}$, $c_1 = {{c1}}$ and $c_2 = {{c2}}$. Find the lasso solution for
    the penalty $\lambda = {{lam}}$.""")
active = ex.choice(
    "active", "Which predictors are active?", shuffle=False, none=("Neither", none),
    x1=("Only $x_1$", in1 & ~in2), x2=("Only $x_2$", in2 & ~in1), both=("Both", both),
)


def coefficient(j: int, single: Formula, of_pair: Formula) -> Formula:
    """Written in terms of the choice, so that it follows through from the student's."""
    return where(active.is_("both"), of_pair, where(active.is_(f"x{j}"), single, 0))


b1 = ex.step("b1", r"\hat\beta_1", coefficient(1, alone1, (a1 - rho * a2) / (1 - rho**2)))
b2 = ex.step("b2", r"\hat\beta_2", coefficient(2, alone2, (a2 - rho * a1) / (1 - rho**2)))
ex.route(b1, coefficient(1, alone1, a1 - rho * b2))
ex.route(b2, coefficient(2, alone2, a2 - rho * b1))
ex.route(b2, coefficient(2, alone2, (a1 - b1) / rho))
# Who wrongly takes both to be active may well assume the signs of c1 and c2.
no_other_signs = ~both | ((c1 * g1 > 0) & (c2 * g2 > 0))
ex.route(b1, coefficient(1, alone1, (own1 - rho * own2) / (1 - rho**2)), when=no_other_signs)
ex.route(b2, coefficient(2, alone2, (own2 - rho * own1) / (1 - rho**2)), when=no_other_signs)
ex.prefer("neither coefficient is tiny", (~in1 | (abs(b1) >= 0.01)) & (~in2 | (abs(b2) >= 0.01)))
ex.number(b1, "Find the coefficient of $x_1$.", places=4, obvious=~in1)
ex.number(b2, "Find the coefficient of $x_2$.", places=4, obvious=~in2)

# Solution
ex.explain(r"""**Method.** At the solution, an active predictor has residual correlation
    $\lambda \operatorname{sign}(\hat\beta_j)$, and an inactive one has at most $\lambda$ in
    absolute value. Start with no predictor active, and add one only if it breaks its bound.""")
ex.explain(r"""With no predictor active, the residual is $y$, so the residual correlations are
    $c_1$ and $c_2$ themselves.""", when=maximum(abs(c1), abs(c2)) <= lam)
for j, k, leads, alone, g in ((1, 2, x1_leads, alone1, g2), (2, 1, ~x1_leads, alone2, g1)):
    ex.explain(rf"""$\lvert c_{j}\rvert$ exceeds $\lambda$, and $\lvert c_{k}\rvert$ is no larger,
        so try $x_{j}$ alone. Its coefficient, and the residual correlation left to $x_{k}$,
        are""", alone, g, when=leads & ~none)
    ex.explain(rf"""**Check.** $\lvert g_{k}\rvert \le \lambda = {{{{lam}}}}$, so $x_{k}$ stays
        inactive and this fit is the solution:""", b1, b2, when=leads & ~none & ~both)
    ex.explain(rf"""$\lvert g_{k}\rvert > \lambda$, so $x_{k}$ is active too, with the sign of
        $g_{k}$; $x_{j}$ keeps the sign of $c_{j}$. The KKT equations are
        $\hat\beta_1 + \rho\hat\beta_2 = a_1$ and $\rho\hat\beta_1 + \hat\beta_2 = a_2$, where""",
        a1, a2, when=leads & both)
ex.explain("Solving the two equations together,", b1, b2, when=both)
ex.explain("**Check.** Each coefficient has the sign that its equation assumed.", when=both)
ex.explain(r"""**Check.** Neither $\lvert {{c1}}\rvert$ nor $\lvert {{c2}}\rvert$ exceeds
    $\lambda = {{lam}}$, so the solution is $\hat\beta_1 = \hat\beta_2 = 0$.""", when=none)
_figures.path(ex, rho, c1, c2, lam)
ex.data(50, ddof=0, **_snippets.SOLVE)
near = ~none & stalls(rho, lam, c1, c2)
ex.software(b1, b2, error=where(both | near, descent_error(rho), 0), needs=~near)

# Mistakes
SEPARATE = r"""Comparing each $c_j$ with $\lambda$ and shrinking it on its own works only when
    $\rho = 0$. Once the stronger predictor is fitted, what counts for the other is its residual
    correlation."""
SIGN = r"""A negative coefficient has the residual correlation $-\lambda$, so $\lambda$ is added to
    $c_j$ in its equation, not subtracted."""
ex.mistake("only_one_active", active, active.rule(x1=x1_leads, x2=True), r"""Correlated predictors
    can be active together. Fit the stronger one alone, then see whether the other's residual
    correlation exceeds $\lambda$ in absolute value.""", when=both)
ex.mistake("separate_thresholding", active, active.rule(both=True), SEPARATE, when=weaker > lam)
ex.mistake("penalty_sign", [a1, a2], [c1 - lam, c2 - lam], SIGN, when=both & ((g1 < 0) | (g2 < 0)),
           slip=True)
for b, c, alone, leads in ((b1, c1, alone1, x1_leads), (b2, c2, alone2, ~x1_leads)):
    ex.mistake("separate_thresholding", b, alone, SEPARATE, when=(both | ~leads) & (weaker > lam))
    ex.mistake("no_shrinkage", b, c, NO_SHRINKAGE, when=leads & ~none & ~both)
    ex.mistake("penalty_sign", b, c - lam, SIGN, when=leads & ~none & ~both & (c < 0), slip=True)

# Examples
ex.example(rho="0.90", c1="0.80", c2="0.73", lam="0.20", active="x1", b1="0.60", b2="0")
ex.example(rho="-0.50", c1="0.50", c2="-0.60", lam="0.20", active="both", b1="0.1333", b2="-0.3333")
ex.example(rho="0.80", c1="0.60", c2="0.14", lam="0.10", active="both", b1="0.8556", b2="-0.4444")
ex.oracle(_oracles.solve)
