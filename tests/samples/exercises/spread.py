from exgen import Exercise

ex = Exercise("spread", "How much do they vary?")
n = ex.given("n", "n", 50, 90)
sigma = ex.given("sigma", r"\sigma", 10, 40)
d = ex.sample("d", n)
x = d.column("volume", "x", d.normal(500, sigma), places=1)

ex.question("Bottles were filled, and their volumes measured.")
d.attach()
ex.number(ex.step("s", "s", d.sd(x)), "Find the standard deviation.", places=3)
