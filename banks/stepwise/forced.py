"""A predictor that is forced into the model can change which candidate enters next."""

from exgen import Exercise, sign, sqrt

from . import _figures, _oracles, _snippets
from ._wording import ANY_SIGN, CONVENTION, STORIES

ex = Exercise("stepwise.forced", "Selection with a forced predictor", convention=CONVENTION)
ex.about("Finds partial correlations and F statistics, with a predictor forced into the model.",
         topic="stepwise", order=30, level="intermediate", minutes=14,
         assumes="Partial correlation; the F statistic for entering",
         cases={"reverses": "The candidate less correlated with y enters next.",
                "keeps": "The candidate more correlated with y enters next."})

# Givens
n = ex.given("n", "n", 20, 80, least=5)
r12 = ex.given("r12", "r_{12}", "0.950", "0.995", "0.005")
r1 = ex.given("r1", "r_1", "0.600", "0.850", "0.001")
r2 = ex.given("r2", "r_2", "-0.020", "0.020", "0.001", around=sign(r12) * r1)
r1z = ex.given("r1z", "r_{1z}", "0.400", "0.750", "0.005")
r2z = ex.given("r2z", "r_{2z}", "-0.080", "0.080", "0.005", around=sign(r12) * r1z)
ryz = ex.given("ryz", "r_{yz}", "0.300", "0.700", "0.005")
ex.correlations([r12], [r1, r2])  # so that a refusal names these three when they alone are at fault
ex.correlations([r12], [r1z, r2z], [r1, r2, ryz], of=["x1", "x2", "z", "y"])

# Working
p1 = ex.step("p1", "p_1", (r1 - r1z * ryz) / sqrt((1 - r1z**2) * (1 - ryz**2)))
p2 = ex.step("p2", "p_2", (r2 - r2z * ryz) / sqrt((1 - r2z**2) * (1 - ryz**2)))
f1 = ex.step("f1", "F_1", (n - 3) * p1**2 / (1 - p1**2))
f2 = ex.step("f2", "F_2", (n - 3) * p2**2 / (1 - p2**2))
agreement = (abs(r1) - abs(r2)) * (f1 - f2)
for p, r, rz in ((p1, r1, r1z), (p2, r2, r2z)):
    ex.route(p, (r - rz * ryz) / (sqrt(1 - rz**2) * sqrt(1 - ryz**2)))
for f, p in ((f1, p1), (f2, p2)):
    ex.route(f, (n - 3) * (p**2 / (1 - p**2)))
    ex.route(f, p**2 / ((1 - p**2) / (n - 3)))
ex.prefer("x1 still matters given z", abs(p1) >= 0.3)
ex.prefer("x2 still matters given z", abs(p2) >= 0.3)
ex.cases(reverses=agreement < 0, keeps=agreement > 0)

# Question
ex.stories(STORIES)
ex.stories(ANY_SIGN, when=(r1 < 0) | (r12 < 0))
ex.question("""
    {{study}} models {{y}} ($y$) from $n = {{n}}$ observations. The candidate predictors are
    {{x1}} ($x_1$) and {{x2}} ($x_2$), with $r_{12} = {{r12}}$.
    Their correlations with the response are $r_1 = {{r1}}$ and $r_2 = {{r2}}$. Before selection
    starts, {{z}} ($z$) is forced into the model. Its correlations with $x_1$, $x_2$ and $y$ are
    $r_{1z} = {{r1z}}$, $r_{2z} = {{r2z}}$ and $r_{yz} = {{ryz}}$.""")
ex.number(p1, "Find the partial correlation $p_1$ of $x_1$ with $y$, given $z$.",
          places=4, least=-1, most=1)
ex.number(p2, "Find the partial correlation $p_2$ of $x_2$ with $y$, given $z$.",
          places=4, least=-1, most=1)
ex.number(f1, "Find the $F$ statistic for adding $x_1$ to the model.", places=2, least=0)
ex.number(f2, "Find the $F$ statistic for adding $x_2$ to the model.", places=2, least=0)
ex.choice("first", "Which candidate is added first?", shuffle=False,
          x1=("$x_1$", f1 > f2), x2=("$x_2$", f2 > f1))

# Solution
ex.explain("**Method.** Remove from each candidate, and from $y$, what $z$ explains:", p1, p2)
ex.explain("The larger model has three coefficients, so $n - 3$ degrees of freedom remain:", f1, f2)
ex.explain("$F_1 > F_2$, so $x_1$ is added first.", when=f1 > f2)
ex.explain("$F_2 > F_1$, so $x_2$ is added first.", when=f2 > f1)
ex.explain("""**Check.** The winner has the larger $p_j^2$, though the smaller $r_j^2$: forcing $z$
    in reverses the marginal order.""", when=agreement < 0)
ex.explain("""**Check.** The winner has the larger $p_j^2$. Here the marginal correlations do not
    contradict that order, but they do not decide it.""", when=agreement >= 0)
marginal1, marginal2 = ((n - 2) * r**2 / (1 - r**2) for r in (r1, r2))
_figures.side_by_side(ex, "The $F$ statistics for entering, before and after $z$ is forced in.",
                      {"Without $z$": (marginal1, marginal2), "With $z$ in the model": (f1, f2)})
ex.data(n, ddof=1, **_snippets.FORCED)

# Mistakes
for p, r, rz in ((p1, r1, r1z), (p2, r2, r2z)):
    ex.mistake("marginal_r", p, r, """That is the marginal correlation. With $z$ in the model,
        only what $z$ leaves unexplained in the candidate and in $y$ counts.""")
    ex.mistake("no_root", p, (r - rz * ryz) / ((1 - rz**2) * (1 - ryz**2)),
        """The denominator needs a square root: it is a product
        of two residual standard deviations, not of two variances.""")
for f, p in ((f1, p1), (f2, p2)):
    ex.mistake("n_minus_2_for_df", f, (n - 2) * p**2 / (1 - p**2), """Check the degrees of freedom.
        The intercept, $z$ and the candidate use one each, which leaves $n - 3$.""", slip=True)

# Examples
ex.example(n=30, r12="0.990", r1="0.800", r2="0.795", r1z="0.700", r2z="0.650", ryz="0.600",
           p1="0.6651", p2="0.6662", f1="21.42", f2="21.54", first="x2")
ex.oracle(_oracles.forced)
