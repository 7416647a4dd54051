"""How far apart are two fits that put the same coefficient on different predictors?"""

from exgen import Exercise, minimum, sqrt

from . import _oracles, _snippets
from ._wording import ANY_SIGN, CONVENTION, STORIES

ex = Exercise("lasso.fit_difference", "Different predictors, different predictions?",
              convention=CONVENTION)
ex.about("Measures the gap between two fits that put one coefficient on different predictors.",
         topic="lasso", order=90, level="intermediate", minutes=5,
         assumes="Correlation; the variance of a difference")

# Givens
rho = ex.given("rho", r"\rho", "0.850", "0.995", "0.001")
b = ex.given("b", "b", "0.20", "0.80", "0.01")
ex.correlations([rho], of=["x1", "x2"])
ex.require("b is a possible lasso coefficient: 0 < |b| < 1", (abs(b) > 0) & (abs(b) < 1))

# Working
rms = ex.step("rms", r"\mathrm{RMS}", abs(b) * sqrt(2 * (1 - rho)))
apart = ex.step("apart", r"\lVert\hat\beta - \hat\beta'\rVert", abs(b) * sqrt(2))
ex.route(rms, sqrt(2 * b**2 * (1 - rho)))
ex.route(rms, abs(b) * sqrt(2) * sqrt(1 - rho))
ex.route(rms, sqrt(b**2 + b**2 - 2 * rho * b**2))

# Question
ex.stories(STORIES)
ex.stories(ANY_SIGN, when=minimum(rho, b) < 0)
ex.question(r"""
    {{study}} models {{y}} ($y$) from {{x1}} ($x_1$) and {{x2}} ($x_2$) with the lasso.
    The predictors have $\rho = {{rho}}$. One version of the response gives the fitted values
    $\hat y = b\,x_1$, and another gives $\hat y' = b\,x_2$, with $b = {{b}}$ both times.""")
ex.number(rms, r"""Find the root-mean-square difference $\lVert\hat y - \hat y'\rVert/\sqrt{n}$
    between the two vectors of fitted values.""", places=4, least=0)

# Solution
ex.explain(r"""**Method.** The difference is $b\,(x_1 - x_2)$, and
    $\lVert x_1 - x_2\rVert^2/n = 1 - 2\rho + 1 = 2(1 - \rho)$. So""", rms)
ex.explain(r"""**Check.** The formula gives 0 at $\rho = 1$, as it must for identical predictors.
    The distance between the coefficient vectors takes no account of $\rho$:""", apart)
ex.data(50, ddof=0, **_snippets.FIT_DIFFERENCE)

# Mistakes
for unrooted in (2 * b**2 * (1 - rho), abs(b) * 2 * (1 - rho)):
    ex.mistake("no_root", rms, unrooted,
        r"You left out the square root. Find the mean square, $2b^2(1 - \rho)$, then its root.")
ex.mistake("no_factor_2", rms, abs(b) * sqrt(1 - rho), r"""A factor 2 is missing under the root:
    each predictor adds 1 to $\lVert x_1 - x_2\rVert^2/n$, and the cross term is $-2\rho$.""")
ex.mistake("rho_squared", rms, abs(b) * sqrt(2 * (1 - rho**2)), r"""$1 - \rho^2$ is what remains
    after regressing one predictor on the other. Here they are only subtracted, which gives
    $2(1 - \rho)$.""")

# Examples
ex.example(rho="0.98", b="0.40", rms="0.08")
ex.example(rho="0.99", b="0.600", rms="0.0849")
ex.oracle(_oracles.fit_difference)
