"""One sweep of coordinate descent, in which each update uses those before it."""

from exgen import Exercise, Formula, ceil, maximum, minimum, sign, total, where

from . import _oracles
from ._wording import ANY_SIGN, CONVENTION

ex = Exercise("lasso.descent", "A sweep of coordinate descent", convention=CONVENTION,
              working_places=4)
ex.about("Makes one sweep of coordinate descent for the lasso, with three predictors.",
         topic="lasso", order=75, level="advanced", minutes=7,
         assumes="The lasso's objective; soft thresholding; partial residuals",
         cases={"zeroed": "The sweep sets one coefficient, which may be any of them, to zero.",
                "kept": "All three coefficients stay active."})

# Givens
rho12 = ex.given("rho12", r"\rho_{12}", "0.20", "0.70", "0.05")
rho13 = ex.given("rho13", r"\rho_{13}", "-0.60", "0.60", "0.05")
rho23 = ex.given("rho23", r"\rho_{23}", "-0.60", "0.60", "0.05")
c1 = ex.given("c1", "c_1", "0.30", "0.80", "0.01")
c2 = ex.given("c2", "c_2", "0.30", "0.80", "0.01")
c3 = ex.given("c3", "c_3", "-0.70", "0.70", "0.01")
start1 = ex.given("start1", r"\beta_1^{(0)}", "0.10", "0.50", "0.05")
start2 = ex.given("start2", r"\beta_2^{(0)}", "0.10", "0.50", "0.05")
start3 = ex.given("start3", r"\beta_3^{(0)}", "-0.40", "0.40", "0.05")
lam = ex.given("lam", r"\lambda", "0.08", "0.25", "0.01")
ex.require("the penalty lam is positive", lam > 0)
ex.correlations([rho12], [rho13, rho23], [c1, c2, c3], of=["x1", "x2", "x3", "y"])
ex.prefer("every pair is correlated", minimum(abs(rho13), abs(rho23)) >= 0.15)
ex.prefer("x3 starts on the side of c3, which passes lam", (start3 * c3 > 0) & (abs(c3) > lam))


# Working
def soft(z: Formula) -> Formula:
    return where(z > lam, z - lam, where(z < -lam, z + lam, 0))


z1 = ex.step("z1", "z_1", c1 - rho12 * start2 - rho13 * start3)
b1 = ex.step("b1", r"\beta_1^{(1)}", soft(z1))
z2 = ex.step("z2", "z_2", c2 - rho12 * b1 - rho23 * start3)
b2 = ex.step("b2", r"\beta_2^{(1)}", soft(z2))
z3 = ex.step("z3", "z_3", c3 - rho13 * b1 - rho23 * b2)
b3 = ex.step("b3", r"\beta_3^{(1)}", soft(z3))
updates = {1: (z1, b1), 2: (z2, b2), 3: (z3, b3)}
zeros = total([where(abs(z) <= lam, 1, 0) for z in (z1, z2, z3)])
ex.prefer("no z is near zero or the threshold",
          minimum(*(minimum(abs(z), abs(abs(z) - lam)) for z in (z1, z2, z3))) > 0.01)
ex.prefer("at most one coefficient is zeroed", zeros <= 1)
ex.cases(zeroed=zeros > 0, kept=zeros == 0)

# Question
ex.stories(ANY_SIGN)
ex.question(r"""
    {{study}} models {{y}} ($y$) from {{x1}} ($x_1$), {{x2}} ($x_2$) and {{x3}} ($x_3$) with the
    lasso, at $\lambda = {{lam}}$. With $\rho_{jk} = x_j^\top x_k/n$, the data give
    $\rho_{12} = {{rho12}}$, $\rho_{13} = {{rho13}}$ and $\rho_{23} = {{rho23}}$, and
    $c_1 = {{c1}}$, $c_2 = {{c2}}$ and $c_3 = {{c3}}$.""")
ex.question(r"""
    Cyclic coordinate descent minimizes the objective over one coefficient at a time, with the
    others held at their current values. Start from
    $\beta^{(0)} = ({{start1}},\ {{start2}},\ {{start3}})$, and make one sweep in the order
    $\beta_1$, $\beta_2$, $\beta_3$.""")
for j, (z, b) in updates.items():
    ex.number(b, rf"Find $\beta_{j}$ after the sweep.", places=3, least=-2, most=2,
              obvious=abs(z) <= lam)

# Solution
ex.explain(r"""**Method.** In $\beta_j$ alone, the objective is a constant plus
    $\frac{1}{2}(\beta_j - z_j)^2 + \lambda\lvert\beta_j\rvert$, where
    $z_j = c_j - \sum_{k \ne j}\rho_{jk}\beta_k$ is $x_j^\top/n$ times the *partial residual*, which
    is what the other predictors leave of $y$. The minimizer is $z_j$ moved towards zero by
    $\lambda$, or zero if $\lvert z_j\rvert \le \lambda$.""")
for (j, (z, b)), text in zip(updates.items(), (
    r"**First update.** $\beta_2$ and $\beta_3$ still have their starting values:",
    r"**Second update.** Use the new $\beta_1$, and the starting $\beta_3$:",
    r"**Third update.** Both of the others are new:",
), strict=True):
    ex.explain(text, z, b, when=abs(z) > lam)
    ex.explain(text, z, when=abs(z) <= lam)
    ex.explain(rf"Since $\lvert z_{j}\rvert \le \lambda$, the update is $\beta_{j}^{{(1)}} = 0$.",
               when=abs(z) <= lam)
ex.explain("""One sweep does not in general reach the lasso solution. Sweeps are repeated until
    nothing moves, and on the way a coefficient may reach zero or leave it.""")
end = ceil(10 * maximum(abs(z1), abs(z2), abs(z3), lam) + 1) / 10
figure = ex.figure(r"Soft thresholding at $\lambda = {{lam}}$, with the three updates.",
                   x=("$z_j$", -end, end), y=(r"Updated $\beta_j$", -end, end))
figure.line((-end, -end), (end, end), label="no penalty", colour="grey")
figure.line((-end, lam - end), (-lam, 0), (lam, 0), (end, end - lam), label="soft threshold")
for (j, update), colour in zip(updates.items(), ("blue", "orange", "green"), strict=True):
    figure.point(update, label=rf"$\beta_{j}$", colour=colour, hollow=j == 2)


# Mistakes
def wrong_z(name: str, b: Formula, z: Formula, feedback: str) -> None:
    """It shows unless it is thresholded to the same zero as the right z."""
    ex.mistake(name, b, soft(z), feedback, when=(b != 0) | (abs(z) > lam))


stale = {2: c2 - rho12 * start1 - rho23 * start3, 3: c3 - rho13 * start1 - rho23 * start2}
for (j, (z, b)), c, start in zip(updates.items(), (c1, c2, c3), (start1, start2, start3),
                                 strict=True):
    if j in stale:
        wrong_z("stale_values", b, stale[j], """You used a starting value that the sweep had already
            replaced. Each update takes effect at once, and the next is worked from it.""")
    wrong_z("full_residual", b, z - start, """You thresholded the correlation with the full
        residual. Take off only the other predictors' fits, and not this predictor's own.""")
    wrong_z("raw_correlation", b, c, """You thresholded the correlation with $y$ itself. First
        take off what the other predictors explain at their current coefficients.""")
    ex.mistake("no_shrinkage", b, z, r"""That is the update for least squares. The lasso then moves
        it towards zero by $\lambda$, and stops at zero.""")
    ex.mistake("past_zero", b, z - sign(z) * lam, r"""Soft thresholding stops at zero. A value that
        is smaller in size than $\lambda$ becomes exactly 0.""", when=abs(z) < lam)
ex.mistake("away_from_zero", b3, z3 - lam, r"""The penalty moves a coefficient towards zero, so add
    $\lambda$ to a negative value.""", when=z3 < -lam)

# Examples
ex.example(rho12="0.50", rho13="0.20", rho23="0.40", c1="0.70", c2="0.60", c3="0.25",
           start1="0.30", start2="0.20", start3="0.10", lam="0.10",
           b1="0.480", b2="0.220", b3=0)
ex.oracle(_oracles.descent)
