"""One number, and a data file."""

from exgen import Exercise

ex = Exercise("with_data", "Explained variation")

n = ex.given("n", "n", 20, 40)
r = ex.given("r", "r", "0.31", "0.89", "0.01")
ex.correlations([r], of=["x", "y"])
ex.data(n, ddof=1, r='d <- read.csv("{{data_file}}")')
share = ex.step("share", "R^2", r**2)

ex.question("In $n = {{n}}$ observations, $r = {{r}}$.")
ex.number(share, "Find the share explained.", places=4)
ex.explain("Square it.", share)
