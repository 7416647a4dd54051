"""A function step, givens from lists, and a second accepted method."""

import math
from statistics import NormalDist

from exgen import Exercise, ceil

ex = Exercise("own.sample_size", "How large a sample?")

level = ex.given_from("level", "C", ["0.90", "0.95", "0.99"])
margin = ex.given("margin", "m", "0.020", "0.050", "0.001")
p = ex.given("p", "p", "0.20", "0.80", "0.01")

quantile = NormalDist().inv_cdf
z = ex.call("z", "z^*", quantile, (1 + level) / 2)
z_table = ex.call("z_table", "z^*", lambda q: round(quantile(q), 2), (1 + level) / 2)
needed = ex.step("needed", "n_0", (z / margin) ** 2 * p * (1 - p))
size = ex.step("size", "n", ceil(needed))

ex.question("A poll is to have the margin ${{margin}}$ at confidence ${{level}}$, if $p = {{p}}$.")
ex.number(size, "Find the smallest sample that will do.", places=0, least=1)
ex.explain("Solve for the size, and round up:", z, needed, size)

ex.method("table", z, z_table, "It comes from the table's $z^* = {{z_table}}$.")
ex.mistake("rounded_down", size, size - 1, "Round up, or the margin is too wide.")
ex.example(level="0.99", margin="0.03", p="0.5", size=1844)
ex.example(level="0.99", margin="0.03", p="0.5", size=1849)


@ex.oracle
def smallest_that_fits(level, margin, p):
    def covers(n):
        return math.erf(margin * math.sqrt(n / (2 * p * (1 - p)))) >= level

    return {"size": next(n for n in range(1, 10_000) if covers(n))}
