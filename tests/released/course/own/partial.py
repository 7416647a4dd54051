"""Correlations, with a data file that has them."""

from exgen import Exercise, sqrt

ex = Exercise("pinned.partial", "A partial correlation")
n = ex.given("n", "n", 12, 20)
r12 = ex.given("r12", "r_{12}", "0.20", "0.80", "0.01")
r1 = ex.given("r1", "r_{y1}", "0.30", "0.85", "0.01")
r2 = ex.given("r2", "r_{y2}", "-0.60", "0.60", "0.01")
ex.correlations([r12], [r1, r2], of=["x1", "x2", "y"])
ex.data(n, ddof=1)

partial = ex.step("partial", "p", (r1 - r2 * r12) / sqrt((1 - r2**2) * (1 - r12**2)))

ex.question("In ${{n}}$ rows, $r_{12} = {{r12}}$, $r_{y1} = {{r1}}$ and $r_{y2} = {{r2}}$.")
ex.number(partial, "Find the partial correlation of $y$ and $x_1$.", places=3, least=-1, most=1)
ex.explain("Take out $x_2$:", partial)
