"""Names that QTI, or the rule `<part>_<option>`, has already given to something else."""

from exgen import Exercise

ex = Exercise("sample.clashes", "Clashing names")

a = ex.given("a", "a", 11, 99)
duration = ex.step("duration", "d", 2 * a)
ex.question("Take $a = {{a}}$.")
ex.number(duration, "Double it.", places=0)
ex.number(ex.step("SCORE", "s", duration + 1), "Add one.", places=0)
ex.choice("size", "Is it big?", big=("Yes", duration > 99), small=("No", duration < 99))
ex.number(ex.step("size_big", "b", 3 * duration), "Treble the double.", places=0)
