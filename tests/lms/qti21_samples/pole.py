from exgen import Exercise

ex = Exercise("pole", "A formula with a pole")
k = ex.given("k", "k", 3, 9)
x = ex.step("x", "x", k / 7)
y = ex.step("y", "y", k / (2 - x))
ex.question("Let $k = {{k}}$.")
ex.number(x, "Find $k/7$.", places=2)
ex.number(y, "Find $k/(2 - x)$.", places=1)
