"""The first step of forward selection between two close candidates."""

from exgen import Exercise, sign, sqrt, where

from . import _figures, _oracles, _snippets
from ._wording import ANY_SIGN, CONVENTION, DEGREES_OF_FREEDOM, R_NOT_SQUARED, SIGNED_R, STORIES

ex = Exercise("stepwise.first_step", "The first step of forward selection", convention=CONVENTION)
ex.about("Finds the F statistic for entering each of two close candidates, and the winner.",
         topic="stepwise", order=10, level="intermediate", minutes=6,
         assumes="Correlation; R² and the F statistic of a simple regression",
         cases={"x1": "x₁ enters first.", "x2": "x₂ enters first.",
                "negative": "The winner's correlation with the response is negative."})

# Givens
n = ex.given("n", "n", 20, 80, least=4)
r12 = ex.given("r12", "r_{12}", "0.950", "0.995", "0.005")
r1 = ex.given("r1", "r_1", "-0.850", "0.850", "0.001")
r2 = ex.given("r2", "r_2", "-0.020", "0.020", "0.001", around=sign(r12) * r1)
ex.correlations([r12], [r1, r2], of=["x1", "x2", "y"])
ex.prefer("the correlations with y are strong", abs(r1) >= 0.5)

# Working
f1 = ex.step("f1", "F_1", (n - 2) * r1**2 / (1 - r1**2))
f2 = ex.step("f2", "F_2", (n - 2) * r2**2 / (1 - r2**2))
for f, r in ((f1, r1), (f2, r2)):
    ex.route(f, (n - 2) * (r**2 / (1 - r**2)))
    ex.route(f, r**2 / ((1 - r**2) / (n - 2)))
    ex.route(f, (r * sqrt(n - 2) / sqrt(1 - r**2)) ** 2)  # as the square of t
ex.cases(x1=f1 > f2, x2=f2 > f1)
ex.cases_on_request(negative=where(f1 > f2, r1, r2) < 0)

# Question
ex.stories(STORIES)
ex.stories(ANY_SIGN, when=(r1 < 0) | (r12 < 0))
ex.question("""
    {{study}} models {{y}} ($y$) from $n = {{n}}$ observations. The candidate predictors are
    {{x1}} ($x_1$) and {{x2}} ($x_2$), with $r_{12} = {{r12}}$.
    Their correlations with the response are $r_1 = {{r1}}$ and $r_2 = {{r2}}$. Selection starts
    from the intercept alone.""")
ex.number(f1, "Find the $F$ statistic for entering $x_1$.", places=2, least=0)
ex.number(f2, "Find the $F$ statistic for entering $x_2$.", places=2, least=0)
first = ex.choice("first", "Which candidate enters first?", shuffle=False,
                  x1=("$x_1$", f1 > f2), x2=("$x_2$", f2 > f1))

# Solution
ex.explain("""**Method.** With an intercept and $x_j$ alone, $R^2 = r_j^2$, and the $F$ statistic
    for entering has 1 and $n - 2$ degrees of freedom.""", f1, f2)
ex.explain("$F_1 > F_2$, so $x_1$ enters first.", when=f1 > f2)
ex.explain("$F_2 > F_1$, so $x_2$ enters first.", when=f2 > f1)
ex.explain(r"""**Check.** $F$ rises with $\lvert r\rvert$, whatever the sign of $r$, and the winner
    has the larger absolute correlation.""")
_figures.side_by_side(ex, "The two $F$ statistics, drawn from zero to keep their gap in "
                      "proportion.", {"At the first step": (f1, f2)})
ex.data(n, ddof=1, **_snippets.FIRST_STEP)

# Mistakes
for f, r in ((f1, r1), (f2, r2)):
    ex.mistake("n_for_df", f, n * r**2 / (1 - r**2), DEGREES_OF_FREEDOM, slip=True)
    ex.mistake("n_minus_1_for_df", f, (n - 1) * r**2 / (1 - r**2), DEGREES_OF_FREEDOM, slip=True)
    ex.mistake("r_not_squared", f, (n - 2) * r / (1 - r), R_NOT_SQUARED)
ex.mistake("signed_r_ranked", first, first.rule(x1=r1 > r2, x2=r2 > r1), SIGNED_R)

# Examples
ex.example(n=30, r12="0.990", r1="0.800", r2="0.795", f1="49.78", f2="48.09", first="x1")
ex.oracle(_oracles.first_step)
