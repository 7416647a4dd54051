"""A figure and a data file."""

from exgen import Exercise

ex = Exercise("sample.attachments", "With files")

n = ex.given("n", "n", 20, 40)
r = ex.given("r", "r", "0.31", "0.89", "0.01")
ex.correlations([r], of=["x", "y"])
ex.data(n, ddof=1, r='d <- read.csv("{{data_file}}")')

ex.question("In $n = {{n}}$ observations, $r = {{r}}$.")
ex.number(ex.step("share", "R^2", r**2), "Find the share explained.", places=4)
ex.figure('The "unit" square & $r < 1$, at {{r}}.', x=("$x$", 0, 1), y=("$y$", 0, 1))
