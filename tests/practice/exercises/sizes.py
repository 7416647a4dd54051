"""What no built-in exercise asks: significant figures, and a number as a single choice."""

from exgen import Exercise, exp

ex = Exercise("sizes", "Sizes")
a, b = ex.given("a", "a", 101, 999), ex.given("b", "b", 11, 97)
ex.question("Take $a = {{a}}$ and $b = {{b}}$.")
ratio = ex.step("ratio", "r", a / b)
large = ex.step("large", "l", ratio * a * 7)
offered = ex.step("offered", "o", ratio + b / 7)
small = ex.step("small", "s", exp(-offered / 4) / a)
ex.number(ratio, "Find $a / b$.", figures=4)
ex.number(large, "Multiply it by $7a$.", figures=4)
ex.number(offered, "Find $r + b / 7$.", places=2, options=5)
ex.number(small, "Find $e^{-o / 4} / a$.", figures=3)
ex.mistake("upside_down", ratio, b / a, "That is $b / a$.")
ex.mistake("no_seven", large, ratio * a, "The 7 is missing.")
ex.mistake("undivided", offered, ratio + b, "Divide by 7.")
