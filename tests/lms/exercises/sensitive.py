"""A result that magnifies the rounding of an earlier one."""

from exgen import Exercise

ex = Exercise("sensitive", "A thousand sevenths")

a = ex.given("a", "a", 1, 6)
seventh = ex.step("seventh", "s", a / 7)
scaled = ex.step("scaled", "t", 1000 * seventh + 900)

ex.question("Take $a = {{a}}$.")
ex.number(seventh, "Find $a/7$.", places=2)
ex.number(scaled, "Find $1000s + 900$.", places=2)
