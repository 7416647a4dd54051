from exgen import Exercise, exp, floor, log, rounded, t_quantile

ex = Exercise("functions", "Each function that QTI has")
a = ex.given("a", "a", "0.31", "1.99", "0.01")
b = ex.given("b", "b", "1.1", "2.9", "0.1")
n = ex.given("n", "n", 5, 40)
shown = ex.step("shown", "s", rounded(a / b, 2))
x = ex.step("x", "x", a * b + shown)
steps = [
    ex.step("grown", "g", exp(x) / b),
    ex.step("logged", "l", b * log(x)),
    ex.step("floored", "f", floor(10 * x) + a),
    ex.step("root", "r", x ** (1 / b)),
    ex.step("doubled", "d", a * 2**x),
    ex.step("inverse", "i", b * x**-1),
    ex.step("short", "h", rounded(-x, 2) * b),
    ex.step("margin", "m", x * t_quantile(0.975, n)),
]

ex.question("Take ${{a}}$, ${{b}}$, ${{n}}$ and ${{shown}}$.")
for step in (x, *steps):
    ex.number(step, "Find it.", places=3 if step is x else 2)
ex.explain("Work it out:", shown, x, *steps)
