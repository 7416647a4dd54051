"""Translate a penalty from another program's objective, and from an unscaled predictor."""

from exgen import Exercise, where

from . import _oracles, _snippets
from ._wording import ANY_SIGN, CONVENTION, NO_SHRINKAGE, STORIES

ex = Exercise("lasso.convention", "The same fit under another convention", convention=CONVENTION)
ex.about("Translates a lasso penalty from another program's objective and an unscaled predictor.",
         topic="lasso", order=60, level="advanced", minutes=8,
         assumes="The lasso's objective; soft thresholding; standardizing",
         cases={"rss": "The other program's loss is the RSS.",
                "half_rss": "Its loss is RSS/2.",
                "mean_rss": "Its loss is RSS/n."})

# Givens
n = ex.given("n", "n", 20, 120, least=3)
loss = ex.given("loss", r"\mathrm{loss}", 1, 3, least=1)  # RSS, RSS/2 or RSS/n
penalty = ex.given("penalty", "t", "0.2", "60.0", "0.1")
scale = ex.given("scale", "s", "1.2", "4.0", "0.1")
c1 = ex.given("c1", "c_1", "0.45", "0.90", "0.01")
ex.correlations([c1], of=["x1", "y"])
ex.require("loss is 1 (RSS), 2 (RSS/2) or 3 (RSS/n)", loss <= 3)
ex.require("the penalty and the scale are positive", (penalty > 0) & (scale > 0))

# Working
divisor = ex.step("divisor", "D", where(loss == 1, 1, where(loss == 2, 2, n)))
lam = ex.step("lam", r"\lambda", divisor * penalty / (2 * n * scale))
beta = ex.step("beta", r"\hat\beta", where(c1 > 0, c1 - lam, c1 + lam))
b = ex.step("b", r"\hat\gamma", beta / scale)
slope = ex.step("slope", "m", 2 * n * scale * (abs(c1) - scale * abs(b)) / divisor)
ex.route(lam, penalty / scale / (2 * n / divisor))
ex.route(lam, divisor / (2 * n) * penalty / scale)
ex.require("the predictor is active: |c1| exceeds the equivalent penalty", abs(c1) > lam)
ex.prefer("the shrinkage is moderate", (lam >= 0.04) & (abs(beta) >= 0.15))
ex.cases(rss=loss == 1, half_rss=loss == 2, mean_rss=loss == 3)

# Question
ex.stories(STORIES)
ex.stories(ANY_SIGN, when=c1 < 0)
for form, objective in enumerate((r"\mathrm{RSS}", r"\mathrm{RSS}/2", r"\mathrm{RSS}/n"), start=1):
    ex.question(r"""{{study}} models {{y}} ($y$) from {{x1}} alone, with $n = {{n}}$ and
        $c_1 = {{c1}}$. The response is scaled as above, but the predictor is only centred: its
        values are $u = s\,x_1$, with $s = {{scale}}$. A program minimizes
        $""" + objective + r""" + t\lvert\gamma\rvert$, where
        $\mathrm{RSS} = \lVert y - \gamma u\rVert^2$. With $t = {{penalty}}$ it reports a
        coefficient $\hat\gamma$ that is not zero.""", when=loss == form)
ex.number(lam, r"""What $\lambda$ gives the same fitted values under the convention stated above,
    with $x_1$ as the predictor?""", places=4, least=0, most=1)
ex.number(b, "Find the coefficient that the program reports.", places=4)

# Solution
ex.explain(r"""**Method.** The objective is $\mathrm{RSS}/D + t\lvert\gamma\rvert$ with
    $D = {{divisor}}$. The fitted values $\gamma u$ are $\beta x_1$ with $\beta = s\gamma$, and
    multiplying an objective by $D/(2n)$ does not move its minimum. Together these turn it into
    $\mathrm{RSS}/(2n) + \lambda\lvert\beta\rvert$, with""", lam)
ex.explain(r"""Under the stated convention, $c_1$ is moved towards zero by $\lambda$. Then return to
    the units of $u$:""", beta, b)
ex.explain(r"""**Check.** At the program's minimum, $\mathrm{RSS}/D$ must fall with
    $\lvert\gamma\rvert$ as fast as the penalty rises. Its rate $m$ should equal
    $t = {{penalty}}$:""",
    slope)
ex.data(n, ddof=0, **_snippets.OTHER_CONVENTION)

# Mistakes
ex.mistake("lambda_unchanged", lam, penalty, r"""A penalty has a meaning only beside its own loss
    and its own scale of predictor. Rewrite the objective as
    $\mathrm{RSS}/(2n) + \lambda\lvert\beta\rvert$, and read $\lambda$ off.""")
ex.mistake("scale_ignored", lam, divisor * penalty / (2 * n), r"""You converted the loss but not the
    predictor. Since $\gamma = \beta/s$, the penalty on $\beta$ is divided by $s$.""")
ex.mistake("factor_2", lam, where(loss == 2, 0.5, 2) * divisor * penalty / (2 * n * scale), r"""That
    is out by a factor 2. The stated loss is $\mathrm{RSS}/(2n)$: find what turns the program's loss
    into it, and multiply the penalty by the same.""")
ex.mistake("no_shrinkage", beta, c1, NO_SHRINKAGE)
ex.mistake("not_rescaled", b, beta, r"""That is the coefficient of $x_1$. The program's predictor is
    $s$ times as large, so its coefficient is $\hat\beta/s$.""")
ex.mistake("scale_inverted", b, beta * scale, r"""Larger values need a smaller coefficient for the
    same fit: divide by $s$.""")

# Examples
ex.example(n=50, loss=1, penalty="30.0", scale="2.0", c1="0.65", lam="0.15", b="0.25")
ex.example(n=40, loss=2, penalty="12.0", scale="3.0", c1="-0.70", lam="0.10", b="-0.20")
ex.example(n=60, loss=3, penalty="0.9", scale="2.5", c1="0.80", lam="0.18", b="0.248")
ex.oracle(_oracles.convention)
