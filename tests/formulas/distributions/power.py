from exgen import Exercise, ceil, normal_quantile

ex = Exercise("power", "How large a study?")
alpha = ex.given_from("alpha", r"\alpha", ["0.002", "0.01", "0.05", "0.10"])
power = ex.given_from("power", r"\pi", ["0.80", "0.90", "0.95"])
effect = ex.given("effect", "d", "0.100", "0.600", "0.005")
z = ex.step("z", "z", normal_quantile(1 - alpha / 2))
size = ex.step("size", "n", ceil(((z + normal_quantile(power)) / effect) ** 2))
ex.accept_tables()

ex.question("A two-sided test at level ${{alpha}}$ needs power ${{power}}$ at $d = {{effect}}$.")
ex.number(size, "Find the smallest sample that will do.", places=0)
ex.explain("Solve for the size, and round up:", z, size)
ex.mistake("rounded_down", size, size - 1, "Round up.")
ex.mistake("one_sided", z, normal_quantile(1 - alpha), "The test has two sides.")
