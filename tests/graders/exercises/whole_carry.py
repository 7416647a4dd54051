from exgen import Exercise

ex = Exercise("whole_carry", "Degrees of freedom")
r = ex.given("r", "r", 3, 30)
c = ex.given("c", "c", 3, 30)
a = ex.step("a", "a", r - 1)
df = ex.step("df", r"\nu", a * (c - 1))
ex.question("A table has {{r}} rows and {{c}} columns.")
ex.number(a, "How many rows are free?", places=0)
ex.number(df, "Find the degrees of freedom.", places=0)
ex.explain("Multiply:", a, df)
ex.example(r=5, c=7, a=4, df=24)
