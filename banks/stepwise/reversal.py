"""A small change in the response may reverse the order of entry."""

from exgen import Exercise, sign, sqrt

from . import _figures, _oracles, _snippets
from ._wording import ANY_SIGN, CONVENTION, DEGREES_OF_FREEDOM, R_NOT_SQUARED, SIGNED_R, STORIES

ex = Exercise("stepwise.reversal", "How stable is the first step?", convention=CONVENTION)
ex.about("Repeats the first step of forward selection after a small change in the response.",
         topic="stepwise", order=40, level="intermediate", minutes=10,
         assumes="The F statistic for entering",
         cases={"reverses": "The other candidate enters first after the change.",
                "stays": "The same candidate enters first both times."})

# Givens
n = ex.given("n", "n", 20, 80, least=4)
r12 = ex.given("r12", "r_{12}", "0.950", "0.995", "0.005")
r1 = ex.given("r1", "r_1", "0.500", "0.850", "0.001")
r2 = ex.given("r2", "r_2", "-0.010", "0.010", "0.001", around=sign(r12) * r1)
r1_new = ex.given("r1_new", "r'_1", "-0.010", "0.010", "0.001", around=r1)
r2_new = ex.given("r2_new", "r'_2", "-0.010", "0.010", "0.001", around=r2)
ex.correlations([r12], [r1, r2], of=["x1", "x2", "y"])
ex.correlations([r12], [r1_new, r2_new], of=["x1", "x2", "y_new"])
ex.prefer("the revised correlations are new numbers",
          (r1_new != r1) & (r1_new != r2) & (r2_new != r2) & (r2_new != r1))

# Working
f1 = ex.step("f1", "F_1", (n - 2) * r1**2 / (1 - r1**2))
f2 = ex.step("f2", "F_2", (n - 2) * r2**2 / (1 - r2**2))
f1_new = ex.step("f1_new", "F'_1", (n - 2) * r1_new**2 / (1 - r1_new**2))
f2_new = ex.step("f2_new", "F'_2", (n - 2) * r2_new**2 / (1 - r2_new**2))
for f, r in ((f1, r1), (f2, r2), (f1_new, r1_new), (f2_new, r2_new)):
    ex.route(f, (n - 2) * (r**2 / (1 - r**2)))
    ex.route(f, r**2 / ((1 - r**2) / (n - 2)))
    ex.route(f, (r * sqrt(n - 2) / sqrt(1 - r**2)) ** 2)  # as the square of t

# Question
ex.stories(STORIES)
ex.stories(ANY_SIGN, when=(r1 < 0) | (r12 < 0))
ex.question(r"""
    {{study}} models {{y}} ($y$) from $n = {{n}}$ observations. The candidate predictors are
    {{x1}} ($x_1$) and {{x2}} ($x_2$), with $r_{12} = {{r12}}$.
    The original data give $r_1 = {{r1}}$ and $r_2 = {{r2}}$. The response is then measured
    afresh on the same cases; the predictors do not change. The revised data give
    $r'_1 = {{r1_new}}$ and $r'_2 = {{r2_new}}$. Selection starts from the intercept alone each
    time.""")
ex.number(f1, "Find the $F$ statistic for entering $x_1$ with the original data.",
          places=2, least=0)
ex.number(f2, "Find the $F$ statistic for entering $x_2$ with the original data.",
          places=2, least=0)
first = ex.choice("first", "Which candidate enters first with the original data?", shuffle=False,
                  x1=("$x_1$", f1 > f2), x2=("$x_2$", f2 > f1))
ex.number(f1_new, "Find the $F$ statistic for entering $x_1$ with the revised data.",
          places=2, least=0)
ex.number(f2_new, "Find the $F$ statistic for entering $x_2$ with the revised data.",
          places=2, least=0)
first_new = ex.choice("first_new", "Which candidate enters first with the revised data?",
                      shuffle=False, x1=("$x_1$", f1_new > f2_new), x2=("$x_2$", f2_new > f1_new))
ex.cases(reverses=first != first_new, stays=first == first_new)

# Solution
ex.explain("""**Method.** With an intercept and $x_j$ alone, $R^2 = r_j^2$, and the $F$ statistic
    for entering has 1 and $n - 2$ degrees of freedom. For the original data,""", f1, f2)
ex.explain("$F_1 > F_2$, so $x_1$ enters first.", when=f1 > f2)
ex.explain("$F_2 > F_1$, so $x_2$ enters first.", when=f2 > f1)
ex.explain("For the revised data,", f1_new, f2_new)
ex.explain("$F'_1 > F'_2$, so $x_1$ enters first.", when=f1_new > f2_new)
ex.explain("$F'_2 > F'_1$, so $x_2$ enters first.", when=f2_new > f1_new)
ex.explain("""**Check.** Each time, the larger absolute correlation wins. The revision changes which
    one that is, so the order of entry reverses.""", when=first != first_new)
ex.explain("""**Check.** Each time, the larger absolute correlation wins. The revision does not
    change which one that is, so the order of entry stays.""", when=first == first_new)
_figures.both_versions(ex, (f1, f2), (f1_new, f2_new))
ex.data(n, ddof=1, **_snippets.REVERSAL)

# Mistakes
for f, r in ((f1, r1), (f2, r2), (f1_new, r1_new), (f2_new, r2_new)):
    ex.mistake("n_for_df", f, n * r**2 / (1 - r**2), DEGREES_OF_FREEDOM, slip=True)
    ex.mistake("n_minus_1_for_df", f, (n - 1) * r**2 / (1 - r**2), DEGREES_OF_FREEDOM, slip=True)
    ex.mistake("r_not_squared", f, (n - 2) * r / (1 - r), R_NOT_SQUARED)
ex.mistake("signed_r_ranked", first, first.rule(x1=r1 > r2, x2=r2 > r1), SIGNED_R)
ex.mistake("signed_r_ranked", first_new, first_new.rule(x1=r1_new > r2_new, x2=r2_new > r1_new),
           SIGNED_R)

# Examples
ex.example(n=30, r12="0.990", r1="0.800", r2="0.795", r1_new="0.796", r2_new="0.799",
           f1="49.78", f2="48.09", first="x1", f1_new="48.42", f2_new="49.43", first_new="x2")
ex.oracle(_oracles.reversal)
