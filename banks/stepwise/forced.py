"""A predictor that is forced into the model can change which candidate enters next."""

from exgen import Formula, sign, sqrt

from . import _oracles
from ._shared import MODELS, close_candidates, offer_data, side_by_side, stepwise_exercise

ex = stepwise_exercise("forced", "Selection with a forced predictor")

n, r12, r1, r2 = close_candidates(ex, lowest="0.600", fewest=5, alone=False)
r1z = ex.given("r1z", "r_{1z}", "0.400", "0.750", "0.005")
r2z = ex.given("r2z", "r_{2z}", "-0.080", "0.080", "0.005", around=sign(r12) * r1z)
ryz = ex.given("ryz", "r_{yz}", "0.300", "0.700", "0.005")
ex.correlations([r12], [r1z, r2z], [r1, r2, ryz], of=["x1", "x2", "z", "y"])

ex.question(MODELS + """
    Their correlations with the response are $r_1 = {{r1}}$ and $r_2 = {{r2}}$. Before selection
    starts, {{z}} ($z$) is forced into the model. Its correlations with $x_1$, $x_2$ and $y$ are
    $r_{1z} = {{r1z}}$, $r_{2z} = {{r2z}}$ and $r_{yz} = {{ryz}}$.""")


def partial_correlation(j: int, r: Formula, rz: Formula) -> Formula:
    left, scale = r - rz * ryz, (1 - rz**2) * (1 - ryz**2)
    p = ex.step(f"p{j}", f"p_{j}", left / sqrt(scale))
    ex.route(p, left / (sqrt(1 - rz**2) * sqrt(1 - ryz**2)))
    ex.prefer(f"x{j} still matters given z", abs(p) >= 0.3)
    ex.number(p, f"Find the partial correlation $p_{j}$ of $x_{j}$ with $y$, given $z$.",
              places=4, least=-1, most=1)
    ex.mistake("marginal_r", p, r, """That is the marginal correlation. With $z$ in the model,
        only what $z$ leaves unexplained in the candidate and in $y$ counts.""")
    ex.mistake("no_root", p, left / scale, """The denominator needs a square root: it is a product
        of two residual standard deviations, not of two variances.""")
    return p


def partial_f(j: int, p: Formula) -> Formula:
    f = ex.step(f"f{j}", f"F_{j}", (n - 3) * p**2 / (1 - p**2))
    ex.route(f, (n - 3) * (p**2 / (1 - p**2)))
    ex.route(f, p**2 / ((1 - p**2) / (n - 3)))
    ex.number(f, f"Find the $F$ statistic for adding $x_{j}$ to the model.", places=2, least=0)
    ex.mistake("n_minus_2_for_df", f, (n - 2) * p**2 / (1 - p**2), """Check the degrees of freedom.
        The intercept, $z$ and the candidate use one each, which leaves $n - 3$.""", slip=True)
    return f


p1, p2 = partial_correlation(1, r1, r1z), partial_correlation(2, r2, r2z)
f1, f2 = partial_f(1, p1), partial_f(2, p2)
ex.choice("first", "Which candidate is added first?", shuffle=False,
          x1=("$x_1$", f1 > f2), x2=("$x_2$", f2 > f1))
agreement = (abs(r1) - abs(r2)) * (f1 - f2)
ex.cases(reverses=agreement < 0, keeps=agreement > 0)

ex.explain("**Method.** Remove from each candidate, and from $y$, what $z$ explains:", p1, p2)
ex.explain("The larger model has three coefficients, so $n - 3$ degrees of freedom remain:", f1, f2)
ex.explain("$F_1 > F_2$, so $x_1$ is added first.", when=f1 > f2)
ex.explain("$F_2 > F_1$, so $x_2$ is added first.", when=f2 > f1)
ex.explain("""**Check.** The winner has the larger $p_j^2$, though the smaller $r_j^2$: forcing $z$
    in reverses the marginal order.""", when=agreement < 0)
ex.explain("""**Check.** The winner has the larger $p_j^2$. Here the marginal correlations do not
    contradict that order, but they do not decide it.""", when=agreement >= 0)
marginal1, marginal2 = ((n - 2) * r**2 / (1 - r**2) for r in (r1, r2))
side_by_side(ex, "The $F$ statistics for entering, before and after $z$ is forced in.",
             {"Without $z$": (marginal1, marginal2), "With $z$ in the model": (f1, f2)})
offer_data(ex, n, r="""
    left <- resid(lm(cbind(x1, x2, y) ~ z, d))
    round(cor(left)[1:2, "y"], 4)
    round(c(entry(d$y, d$x1, d$z), entry(d$y, d$x2, d$z)), 2)""", python="""
    left = [sm.OLS(v, sm.add_constant(d.z)).fit().resid for v in (d.x1, d.x2, d.y)]
    print(np.corrcoef(left)[2, :2].round(4))
    print(np.round([entry(d.y, d.x1, d.z), entry(d.y, d.x2, d.z)], 2))""")

ex.oracle(_oracles.forced)
ex.example(n=30, r12="0.990", r1="0.800", r2="0.795", r1z="0.700", r2z="0.650", ryz="0.600",
           p1="0.6651", p2="0.6662", f1="21.42", f2="21.54", first="x2")
