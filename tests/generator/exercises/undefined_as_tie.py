from exgen import Exercise

ex = Exercise("undefined_as_tie", "A ratio")
d = ex.given("d", "d", 1, 30)
s = ex.given("s", "s", 0, 9)
t = ex.step("t", "t", d / s)
ex.question("Let $d = {{d}}$ and $s = {{s}}$.")
ex.choice("v", "Is $d/s$ above 2?", yes=("Yes", t > 2), no=("No", t <= 2))
