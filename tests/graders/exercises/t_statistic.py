from exgen import Exercise, sqrt

ex = Exercise("t_statistic", "A t statistic")
total, squares = ex.given("total", "T", 480, 560), ex.given("squares", "S", 40, 90)
mu = ex.given("mu", r"\mu", 40, 50)
mean, s = ex.step("mean", "m", total / 10), ex.step("s", "s", sqrt(squares / 9))
t = ex.step("t", "t", (mean - mu) / (s / sqrt(10)))
ex.route(t, sqrt(10) * (mean - mu) / s)
ex.question(r"Ten values have $T = {{total}}$ and $S = {{squares}}$. Test $\mu = {{mu}}$.")
for step in (mean, s, t):
    ex.number(step, "Find it.", places=2)
