"""With orthonormal predictors, ridge scales, the lasso shifts, and best subset keeps or drops."""

from exgen import Exercise, ceil, maximum, minimum, sign, sqrt, where

from . import _oracles

ex = Exercise("ridge.orthonormal", "Three penalties", working_places=4, convention=r"""
    **Orthonormal predictors.** The response $y$ and the predictors are centred, each predictor has
    $x_j^\top x_j = 1$, and $x_1^\top x_2 = 0$. With $\mathrm{RSS} = \lVert y - X\beta\rVert^2$,
    ridge regression minimizes $\mathrm{RSS} + \lambda\sum_j \beta_j^2$, and the lasso minimizes
    $\mathrm{RSS} + \lambda\sum_j \lvert\beta_j\rvert$. Best subset selection minimizes
    $\mathrm{RSS} + \lambda k$, where $k$ counts the coefficients that are not zero.""")
ex.about("Compares ridge, the lasso and hard thresholding (best subset) on orthonormal predictors.",
         topic="ridge", order=10, level="intermediate", minutes=7,
         assumes="Least squares; the ridge and lasso penalties; minimizing a quadratic",
         cases={"zeroed": "The lasso sets the coefficient of x₂ to zero; best subset keeps x₁.",
                "kept": "The lasso keeps both predictors; best subset keeps x₁.",
                "neither": "Best subset keeps neither predictor, though the lasso keeps x₁.",
                "second": "Best subset keeps only x₂, though the lasso keeps both."})

# Givens
z1 = ex.given("z1", "z_1", "-6.00", "6.00", "0.01")
z2 = ex.given("z2", "z_2", "-4.00", "4.00", "0.01")
lam = ex.given("lam", r"\lambda", "1.2", "7.0", "0.1")
ex.require("the penalty lam is positive", lam > 0)

# Working
soft = ex.step("soft", "t", lam / 2)
hard = ex.step("hard", "h", sqrt(lam))
ridge1 = ex.step("ridge1", r"\hat\beta_1^R", z1 / (1 + lam))
ridge2 = ex.step("ridge2", r"\hat\beta_2^R", z2 / (1 + lam))
lasso1 = ex.step("lasso1", r"\hat\beta_1^L",
                 where(z1 > soft, z1 - soft, where(z1 < -soft, z1 + soft, 0)))
lasso2 = ex.step("lasso2", r"\hat\beta_2^L",
                 where(z2 > soft, z2 - soft, where(z2 < -soft, z2 + soft, 0)))
zeroed = abs(z2) <= soft
in1, in2 = abs(z1) > hard, abs(z2) > hard
ex.require("best subset has no tie", (z1**2 != lam) & (z2**2 != lam))
ex.prefer("the lasso keeps x1", abs(z1) > soft + 0.1)
ex.prefer("z2 is not tiny, and is near enough to need checking",
          (abs(z2) > 0.4) & (abs(z2) < lam) & (abs(abs(z2) - soft) >= 0.05))
ex.prefer("neither estimate is at the hard threshold",
          minimum(abs(abs(z1) - hard), abs(abs(z2) - hard)) > 0.03)
ex.cases(zeroed=in1 & zeroed, kept=in1 & ~zeroed, neither=~in1 & ~in2, second=~in1 & in2)

# Question
ex.stories({
    "reactor": {"study": "A chemist", "y": "the yield of a reaction", "x1": "temperature",
                "x2": "stirring speed"},
    "bakery": {"study": "A bakery", "y": "the height of a loaf", "x1": "proving time",
               "x2": "oven temperature"},
    "glasshouse": {"study": "A nursery", "y": "the growth of seedlings", "x1": "watering",
                   "x2": "hours of light"},
})
ex.question(r"""
    {{study}} studies {{y}} ($y$) in a balanced experiment, in which {{x1}} ($x_1$) and
    {{x2}} ($x_2$) are coded to be orthonormal. Their least-squares coefficients are
    $z_1 = {{z1}}$ and $z_2 = {{z2}}$. Use $\lambda = {{lam}}$ for all three methods.""")
ex.number(ridge1, "Find the ridge coefficient of $x_1$.", places=3)
ex.number(ridge2, "Find the ridge coefficient of $x_2$.", places=3)
ex.number(lasso1, "Find the lasso coefficient of $x_1$.", places=2, obvious=abs(z1) <= soft)
ex.number(lasso2, "Find the lasso coefficient of $x_2$.", places=2, obvious=zeroed)
subset = ex.choice("subset", "Which predictors does best subset selection keep?", shuffle=False,
                   neither=("Neither", ~in1 & ~in2), x1=("Only $x_1$", in1 & ~in2),
                   x2=("Only $x_2$", in2 & ~in1), both=("Both", in1 & in2))

# Solution
ex.explain(r"""**Method.** With orthonormal predictors, RSS is a constant plus
    $\sum_j (z_j - \beta_j)^2$, so each coefficient can be found on its own.""")
ex.explain(r"""**Ridge.** The derivative of $(z_j - \beta_j)^2 + \lambda\beta_j^2$ vanishes at
    $\beta_j = z_j/(1 + \lambda)$. Both estimates shrink by the same factor:""", ridge1, ridge2)
ex.explain(r"""**The lasso.** Away from zero, $(z_j - \beta_j)^2 + \lambda\lvert\beta_j\rvert$ has
    the derivative $2(\beta_j - z_j) \pm \lambda$. So each estimate moves towards zero by
    $t = \lambda/2$, and stops if it gets there. This is *soft thresholding*:""",
    soft, lasso1, lasso2)
ex.explain(r"Here $\lvert z_2\rvert \le t$, so the lasso drops $x_2$. Ridge does not.", when=zeroed)
ex.explain(r"""**Best subset.** Keeping $x_j$ at its least-squares coefficient lowers RSS by $z_j^2$
    and costs $\lambda$. So it is kept, unshrunk, if $\lvert z_j\rvert$ exceeds $h = \sqrt\lambda$.
    This is *hard thresholding*:""", hard)
for j, kept in ((1, in1), (2, in2)):
    ex.explain(f"$\\lvert z_{j}\\rvert > h$, so $x_{j}$ is kept.", when=kept)
    ex.explain(f"$\\lvert z_{j}\\rvert < h$, so $x_{j}$ is dropped.", when=~kept)
end = ceil(maximum(abs(z1), abs(z2), soft, hard) + 0.5)
figure = ex.figure(r"What each method makes of a least-squares coefficient at $\lambda = {{lam}}$.",
                   x=("Least-squares coefficient $z$", -end, end), y=("Estimate", -end, end))
figure.line((-end, -end / (1 + lam)), (end, end / (1 + lam)), label="ridge", colour="blue")
figure.line((-end, soft - end), (-soft, 0), (soft, 0), (end, end - soft),
            label="lasso", colour="orange", dashed=True)
figure.line((-end, -end), (-hard, -hard), (-hard, 0), (hard, 0), (hard, hard), (end, end),
            label="best subset", colour="grey")
for z, ridge, lasso in ((z1, ridge1, lasso1), (z2, ridge2, lasso2)):
    figure.point((z, ridge), colour="blue")
    figure.point((z, lasso), colour="orange", hollow=True)
figure.say("The dots and rings mark $z_1 = {{z1}}$ and $z_2 = {{z2}}$.")

# Mistakes
ex.mistake("ridge_halved", [ridge1, ridge2], [z1 / (1 + soft), z2 / (1 + soft)], r"""The lasso's
    threshold is $\lambda/2$, but ridge has no half: both of its terms are squares, so the 2 from
    differentiating cancels. Divide by $1 + \lambda$.""", slip=True)
ex.mistake("ridge_zeroes", ridge2, 0, r"""Ridge divides each estimate by $1 + \lambda$, which never
    gives zero. Its penalty is flat at zero, so it cannot hold a coefficient there.""", when=zeroed)
for z, lasso in ((z1, lasso1), (z2, lasso2)):
    ex.mistake("threshold_not_halved", lasso, sign(z) * maximum(abs(z) - lam, 0), r"""The threshold
        is $\lambda$ when the loss is $\mathrm{RSS}/2$. Here the loss is RSS, whose derivative has
        a factor of 2, so the threshold is $\lambda/2$.""", when=abs(z) > soft, slip=True)
ex.mistake("past_zero", lasso2, z2 - sign(z2) * soft, """Soft thresholding stops at zero. An
    estimate that is smaller in size than the threshold does not change sign.""", when=zeroed)
ex.mistake("away_from_zero", lasso1, z1 - soft, """The lasso moves an estimate towards zero, so add
    the threshold to a negative one.""", when=z1 < -soft)
ex.mistake("no_root", subset,
           subset.rule(both=minimum(abs(z1), abs(z2)) > lam, x1=abs(z1) > lam, x2=abs(z2) > lam,
                       neither=True),
           r"""Keeping $x_j$ lowers RSS by $z_j^2$. Compare that, and not $\lvert z_j\rvert$, with
           the cost $\lambda$.""")

# Examples
ex.example(z1="5.00", z2="-1.20", lam="3.0",
           ridge1="1.250", ridge2="-0.300", lasso1="3.50", lasso2=0, subset="x1")
ex.example(z1="-4.50", z2="1.80", lam="2.0",
           ridge1="-1.500", ridge2="0.600", lasso1="-3.50", lasso2="0.80", subset="both")
ex.oracle(_oracles.orthonormal)
