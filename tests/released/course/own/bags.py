"""A z test: plain givens, a story, cases, a call, a shuffled choice, a mistake and a method."""

from statistics import NormalDist

from exgen import Exercise, sqrt

ex = Exercise("pinned.bags", "A z test for a mean")
n = ex.given("n", "n", 20, 90, least=2)
mu = ex.given("mu", r"\mu_0", 200, 500, 10)
sigma = ex.given("sigma", r"\sigma", "4.0", "9.0", "0.1")
mean = ex.given("mean", r"\bar x", "-4.0", "4.0", "0.1", around=mu)
level = ex.given_from("level", "C", ["0.90", "0.95", "0.99"])
ex.stories({good: {"good": good} for good in ("quinoa", "lentils", "semolina")})

quantile = NormalDist().inv_cdf
critical = ex.call("critical", "z^*", quantile, (1 + level) / 2)
table = ex.call("table", "z^*", lambda q: round(quantile(q), 2), (1 + level) / 2)
se = ex.step("se", r"\mathrm{SE}", sigma / sqrt(n))
z = ex.step("z", "z", (mean - mu) / se)
margin = ex.step("margin", "m", critical * se)
ex.require("sigma is positive", sigma > 0)
ex.prefer("z is neither tiny nor huge", (abs(z) > 0.5) & (abs(z) < 4))
ex.prefer("the verdict is clear", abs(abs(z) - critical) > 0.2)
ex.cases(reject=abs(z) > critical, retain=abs(z) <= critical)

ex.question(r"""Bags of {{good}} should weigh $\mu_0 = {{mu}}$ g, with $\sigma = {{sigma}}$ g.
    A sample of $n = {{n}}$ has $\bar x = {{mean}}$ g. Use the confidence ${{level}}$.""")
ex.number(se, "Find the standard error.", places=3, least=0)
ex.number(z, "Find the test statistic.", places=2)
ex.number(margin, "Find the margin of error.", places=3, least=0)
ex.choice(
    "verdict",
    "What does a two-sided test find?",
    heavy=("The bags are heavy.", z > critical),
    light=("The bags are light.", z < -critical),
    neither=("The bags may be right.", abs(z) <= critical),
)
ex.explain("Measure in standard errors:", se, z, critical, margin)
ex.mistake("no_root", se, sigma / n, r"Divide by $\sqrt{n}$.")
ex.method("table", critical, table, "It comes from the table's $z^* = {{table}}$.")
