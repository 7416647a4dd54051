import numpy as np

from exgen import Exercise, sqrt

ex = Exercise("fill", "Do the bottles hold enough?")
n = ex.given("n", "n", 8, 14)
mu = ex.given("mu", r"\mu", 496, 503)
d = ex.sample("d", n)
x = d.column("volume", "x", d.normal(mu, 4), places=1)

mean = ex.step("mean", r"\bar{x}", d.mean(x))
s = ex.step("s", "s", d.sd(x))
t = ex.step("t", "t", (mean - 500) / (s / sqrt(n)))
upper = ex.step("upper", "Q_3", d.quantile(x, 0.75))
ex.cases(short=t < -2.5, enough=t > -1.5)

ex.question("Bottles should hold 500 ml. Here are the volumes of {{n}} of them.")
d.table()
ex.number(mean, "Find the mean.", places=3)
ex.number(s, "Find the standard deviation.", places=3, least=0)
ex.number(t, "Find the $t$ statistic.", places=2)
ex.number(upper, "Find the upper quartile.", places=3)
ex.explain("From the sums:", mean, s, t, upper)
ex.mistake("divisor_n", s, d.sd(x, ddof=0), "Divide by $n - 1$.")
ex.example(d={"volume": [498, 502, 497, 501, 495]}, mean=498.6, s=2.881, t=-1.09, upper=501)


@ex.oracle
def by_numpy(d, **_):
    x = d["volume"]
    t = (x.mean() - 500) / x.std(ddof=1) * len(x) ** 0.5
    return {"mean": x.mean(), "s": x.std(ddof=1), "t": t, "upper": np.quantile(x, 0.75)}
