"""A ridge term leaves more unexplained, so a predictor that the lasso drops may join the fit."""

from exgen import Exercise, ceil, maximum

from . import _oracles
from ._wording import CONVENTION, STORIES

ex = Exercise("ridge.elastic_net", "From the lasso to the elastic net", convention=CONVENTION,
              working_places=4)
ex.about("Checks the elastic net's KKT condition for a correlated predictor that the lasso drops.",
         topic="ridge", order=30, level="advanced", minutes=9,
         assumes="The lasso's KKT conditions; the ridge penalty",
         cases={"joins": "The ridge term brings x₂ into the fit.",
                "stays_out": "The ridge term is too weak to bring x₂ in."})

# Givens
rho = ex.given("rho", r"\rho", "0.80", "0.97", "0.01")
c1 = ex.given("c1", "c_1", "0.50", "0.88", "0.01")
c2 = ex.given("c2", "c_2", "-0.25", "-0.02", "0.01", around=c1)
lam1 = ex.given("lam1", r"\lambda_1", "0.10", "0.35", "0.01")
lam2 = ex.given("lam2", r"\lambda_2", "0.05", "0.40", "0.01")
ex.require("both penalties are positive", (lam1 > 0) & (lam2 > 0))
ex.require("either predictor would enter alone: c1 > c2 > lam1", (c1 > c2) & (c2 > lam1))
ex.require("the lasso keeps only x1", abs(c2 - rho * (c1 - lam1)) < lam1)
ex.correlations([rho], [c1, c2], of=["x1", "x2", "y"])

# Working
b1 = ex.step("b1", r"\hat\beta_1", (c1 - lam1) / (1 + lam2))
resid2 = ex.step("resid2", r"x_2^\top r/n", c2 - rho * b1)
limit = ex.step("limit", r"\lambda_2^*", rho * (c1 - lam1) / (c2 - lam1) - 1)
ex.route(limit, (c1 - lam1) / ((c2 - lam1) / rho) - 1)
within = abs(resid2) <= lam1
ex.prefer("the limit is among the usual penalties", (limit > 0.05) & (limit < 0.4))
ex.prefer("the verdict is clear", abs(resid2 - lam1) > 0.003)
ex.cases(joins=~within, stays_out=within)

# Question
ex.stories(STORIES)
ex.question(r"""
    {{study}} models {{y}} ($y$) from {{x1}} ($x_1$) and {{x2}} ($x_2$). The data give
    $\rho = {{rho}}$, $c_1 = {{c1}}$ and $c_2 = {{c2}}$. The elastic net minimizes
    $$\frac{1}{2n}\mathrm{RSS} + \lambda_1(\lvert\beta_1\rvert + \lvert\beta_2\rvert)
    + \frac{\lambda_2}{2}(\beta_1^2 + \beta_2^2),$$
    and its coefficients are not rescaled afterwards. With $\lambda_1 = {{lam1}}$ and
    $\lambda_2 = 0$, which is the lasso, only $x_1$ has a coefficient other than zero.
    Keep this $\lambda_1$, set $\lambda_2 = {{lam2}}$, and minimize over $\beta_1$ with
    $\beta_2$ held at 0. Call this fit's residual $r$.""")
ex.number(b1, "Find the coefficient of $x_1$ in this fit.", places=4, least=-1, most=1)
ex.number(resid2, r"Find the residual correlation of $x_2$, which is $x_2^\top r/n$.", places=4,
          least=-2, most=2)
kkt = ex.choice(
    "kkt", "Does the KKT condition for $x_2$ hold at this fit?",
    holds=("It holds, so the elastic net leaves $x_2$ out.", within),
    fails=("It fails, so the elastic net uses $x_2$ too.", ~within),
)
ex.number(limit, r"""With the same $\lambda_1$, find the largest $\lambda_2$ at which the elastic
    net leaves $x_2$ out.""", places=3, least=0)

# Solution
ex.explain(r"""**Method.** At the solution, a predictor with $\hat\beta_j \ne 0$ has the residual
    correlation $\lambda_1\operatorname{sign}(\hat\beta_j) + \lambda_2\hat\beta_j$. The ridge term
    is flat at zero, so one with $\hat\beta_j = 0$ has the lasso's bound: at most $\lambda_1$ in
    absolute value. With $x_1$ alone, $c_1 - \hat\beta_1 = \lambda_1 + \lambda_2\hat\beta_1$,
    so""", b1)
ex.explain(r"Since $r = y - \hat\beta_1 x_1$, the residual correlation of $x_2$ is", resid2)
ex.explain(r"""**Check.** $\lvert {{resid2}}\rvert \le \lambda_1 = {{lam1}}$, so the condition
    holds, and this fit is the elastic net's solution.""", when=within)
ex.explain(r"""**Check.** $\lvert {{resid2}}\rvert > \lambda_1 = {{lam1}}$, so the condition fails,
    and $x_2$ joins the fit.""", when=~within)
ex.explain(r"""**The limit.** A larger $\lambda_2$ shrinks $\hat\beta_1$, and leaves more for $x_2$
    to explain. This is how the elastic net comes to keep correlated predictors together. The bound
    is reached when $c_2 - \rho(c_1 - \lambda_1)/(1 + \lambda_2) = \lambda_1$, that is at""", limit)
right = ceil(10 * maximum(lam2, limit) + 0.5) / 10
figure = ex.figure("The residual correlation of $x_2$ when $x_1$ is fitted alone.",
                   x=(r"Ridge penalty $\lambda_2$", 0, right), y="Residual correlation")
grid = [right * k / 10 for k in range(11)]
figure.line(*((t, c2 - rho * (c1 - lam1) / (1 + t)) for t in grid), colour="blue")
figure.line((0, lam1), (right, lam1), label=r"the bound $\lambda_1$", dashed=True)
figure.point((lam2, resid2), label=r"$\lambda_2 = {{lam2}}$")
figure.point((limit, lam1), label=r"$\lambda_2^*$", hollow=True)
figure.say("Where it passes the bound, $x_2$ joins the fit.")

# Mistakes
ex.mistake("ridge_left_out", b1, c1 - lam1, r"""That is the lasso's coefficient. The ridge term
    shrinks it further: divide by $1 + \lambda_2$.""")
ex.mistake("ridge_doubled", [b1, limit], [(c1 - lam1) / (1 + 2 * lam2), limit / 2], r"""The ridge
    term here is $\lambda_2\beta_1^2/2$, whose derivative is $\lambda_2\beta_1$. The divisor is
    $1 + \lambda_2$.""", slip=True)
ex.mistake("scaled_first", b1, c1 / (1 + lam2) - lam1, r"""Subtract $\lambda_1$ first, and then
    divide all that is left by $1 + \lambda_2$.""")
ex.mistake("raw_correlation", resid2, c2, r"""That is the correlation with $y$ itself. Take off what
    the fit of $x_1$ explains, which is $\rho\hat\beta_1$.""")
ex.mistake("bound_widened", kkt, kkt.rule(holds=abs(resid2) <= lam1 + lam2, fails=True), r"""The
    bound is $\lambda_1$ alone. The ridge term has no slope at zero, so it does nothing to keep a
    predictor out.""")
ex.mistake("divisor_given", limit, limit + 1, r"That is $1 + \lambda_2$. Subtract 1.", slip=True)

# Examples
ex.example(rho="0.90", c1="0.80", c2="0.68", lam1="0.20", lam2="0.20",
           b1="0.500", resid2="0.230", kkt="fails", limit="0.125")
ex.example(rho="0.90", c1="0.75", c2="0.60", lam1="0.20", lam2="0.10",
           b1="0.500", resid2="0.150", kkt="holds", limit=0.2375)
ex.oracle(_oracles.elastic_net)
