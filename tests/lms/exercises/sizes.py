"""Answers to significant figures, from 1e-9 to 1e+7."""

from exgen import Exercise

ex = Exercise("sizes", "A rate")
a = ex.given("a", "a", "1.10", "9.90")
b = ex.given("b", "b", 3, 97)
k = ex.given("k", "k", -8, 8)
rate = ex.step("rate", "r", a / b * 10**k)
total = ex.step("total", "T", rate * (b + 13) * 7 / 3)
ex.question("Let $a = {{a}}$, $b = {{b}}$ and $k = {{k}}$.")
ex.number(rate, "Find $10^k a / b$.", figures=3)
ex.number(total, "Find $7 r (b + 13) / 3$.", figures=3)
ex.explain("Divide, then multiply.", rate, total)
ex.mistake("upside_down", rate, b / a * 10**k, "Divide by $b$.")
ex.mistake("no_third", total, rate * (b + 13) * 7, "Divide by 3.")
ex.oracle(lambda a, b, k: {"rate": a / b * 10**k, "total": a / b * 10**k * (b + 13) * 7 / 3})
