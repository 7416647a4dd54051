"""Ridge pulls the coefficients of correlated predictors towards each other, as well as to zero."""

from exgen import Exercise, ceil, maximum, minimum

from . import _oracles
from ._wording import CONVENTION, STORIES

ex = Exercise("ridge.correlated", "Ridge with correlated predictors", convention=CONVENTION,
              working_places=4)
ex.about("Solves ridge for two correlated predictors, and finds its effective degrees of freedom.",
         topic="ridge", order=20, level="advanced", minutes=9,
         assumes="The normal equations; ridge regression; trace and eigenvalues of a 2 × 2 matrix",
         cases={"opposite": "Least squares gives opposite signs, and ridge does not.",
                "same": "Least squares gives two positive coefficients, as ridge does."})

# Givens
rho = ex.given("rho", r"\rho", "0.70", "0.94", "0.01")
c1 = ex.given("c1", "c_1", "0.45", "0.88", "0.01")
c2 = ex.given("c2", "c_2", "-0.22", "-0.02", "0.01", around=c1)
lam = ex.given("lam", r"\lambda", "0.10", "0.90", "0.05")
ex.require("the penalty lam is positive", lam > 0)
ex.require("rho, c1 and c2 are positive", minimum(rho, c1, c2) > 0)
ex.correlations([rho], [c1, c2], of=["x1", "x2", "y"])

# Working
ols1 = ex.step("ols1", r"\hat\beta_1^{LS}", (c1 - rho * c2) / (1 - rho**2))
ols2 = ex.step("ols2", r"\hat\beta_2^{LS}", (c2 - rho * c1) / (1 - rho**2))
ex.route(ols2, c2 - rho * ols1)
ex.route(ols2, (c1 - ols1) / rho)
a = ex.step("a", "a", 1 + lam)
b1 = ex.step("b1", r"\hat\beta_1^R", (a * c1 - rho * c2) / (a**2 - rho**2))
b2 = ex.step("b2", r"\hat\beta_2^R", (a * c2 - rho * c1) / (a**2 - rho**2))
ex.route(b2, (c2 - rho * b1) / a)
ex.route(b2, (c1 - a * b1) / rho)
df = ex.step("df", r"\mathrm{df}", (1 + rho) / (1 + rho + lam) + (1 - rho) / (1 - rho + lam))
ex.route(df, 2 * (a - rho**2) / (a**2 - rho**2))
ex.prefer("no coefficient is near zero", minimum(abs(ols1), abs(ols2), b1, b2) > 0.03)
opposite = ols1 * ols2 < 0
ex.cases(opposite=opposite, same=~opposite)

# Question
ex.stories(STORIES)
ex.question(r"""
    {{study}} models {{y}} ($y$) from {{x1}} ($x_1$) and {{x2}} ($x_2$). The data give
    $\rho = {{rho}}$, $c_1 = {{c1}}$ and $c_2 = {{c2}}$. Ridge regression minimizes
    $\frac{1}{2n}\mathrm{RSS} + \frac{\lambda}{2}(\beta_1^2 + \beta_2^2)$, here with
    $\lambda = {{lam}}$. Its *effective degrees of freedom* are the trace of the matrix $H$ for
    which the fitted values are $\hat y = Hy$.""")
ex.number(ols2, "Find the coefficient of $x_2$ in the least-squares fit on both predictors.",
          places=3)
ex.number(b1, "Find the ridge coefficient of $x_1$.", places=3)
ex.number(b2, "Find the ridge coefficient of $x_2$.", places=3)
ex.number(df, "Find the effective degrees of freedom of the ridge fit.", places=3, least=0, most=2)

# Solution
ex.explain(r"""**Method.** Setting both derivatives of the objective to zero gives
    $$(1 + \lambda)\beta_1 + \rho\beta_2 = c_1, \qquad \rho\beta_1 + (1 + \lambda)\beta_2 = c_2.$$
    Least squares is the case $\lambda = 0$:""", ols1, ols2)
ex.explain("**Ridge.** The penalty changes only the diagonal:", a, b1, b2)
ex.explain(r"""**Degrees of freedom.** $H = X(X^\top X + n\lambda I)^{-1}X^\top$, so each eigenvalue
    $d$ of $X^\top X/n$ adds $d/(d + \lambda)$ to its trace. The eigenvalues are $1 + \rho$ and
    $1 - \rho$:""", df)
ex.explain(r"""Those two terms are the factors by which ridge shrinks the sum and the difference of
    the coefficients. The data say little about the difference, and it shrinks far more.""")
ex.explain("""That is why the signs agree under ridge, though least squares gives a negative
    coefficient to a predictor that is positively correlated with $y$.""",
    when=opposite & (b1 * b2 > 0))
right = maximum(1, lam)
figure = ex.figure(r"The ridge path, from least squares at $\lambda = 0$.",
                   x=(r"Penalty $\lambda$", 0, right),
                   y=("Coefficient", -ceil(0.1 - 5 * minimum(ols1, ols2, 0)) / 5,
                      ceil(0.1 + 5 * maximum(ols1, ols2)) / 5))
figure.line((0, 0), (right, 0), colour="grey")
grid = [right * k**2 / 400 for k in range(21)]
for j, side, b, colour in ((1, 1, b1, "blue"), (2, -1, b2, "orange")):
    path = [(t, ((c1 + c2) / (1 + rho + t) + side * (c1 - c2) / (1 - rho + t)) / 2) for t in grid]
    figure.line(*path, label=f"$x_{j}$", colour=colour, dashed=j == 2)
    figure.point((lam, b), colour=colour)
figure.say(r"The dots mark the fit at $\lambda = {{lam}}$.")

# Mistakes
ex.mistake("fitted_alone", ols2, c2, """That is the slope when the predictor is fitted
    alone. Correlated predictors share the work, so solve both normal equations together.""")
ex.mistake("shrunk_alone", [b1, b2], [c1 / a, c2 / a], r"""That is ridge with one predictor, or with
    uncorrelated ones. Each equation also holds $\rho$ times the other coefficient.""")
ex.mistake("scaled_alike", [b1, b2], [ols1 / a, ols2 / a], r"""Dividing least squares by
    $1 + \lambda$ works only when $\rho = 0$. Add $\lambda$ to the diagonal of the normal
    equations, and solve them again.""")
ex.mistake("correlation_ignored", df, 2 / a, r"""That holds for uncorrelated predictors, where both
    eigenvalues of $X^\top X/n$ are 1. Here they are $1 + \rho$ and $1 - \rho$.""")
ex.mistake("predictors_counted", df, 2, """Least squares has one degree of freedom for each
    predictor. Ridge keeps both predictors but restrains them, so it has fewer.""")
ex.mistake("eigenvalues_squared", df,
           (1 + rho) ** 2 / ((1 + rho) ** 2 + lam) + (1 - rho) ** 2 / ((1 - rho) ** 2 + lam),
           r"""The formula with squares is for singular values. $1 + \rho$ and $1 - \rho$ are
           eigenvalues of $X^\top X/n$, which are already those squares.""")

# Examples
ex.example(rho="0.80", c1="0.70", c2="0.50", lam="0.20",
           ols2="-0.167", b1="0.550", b2="0.050", df="1.400")
ex.oracle(_oracles.correlated)
