from exgen import Exercise, binomial_cdf, chi2_cdf, chi2_quantile, f_cdf, f_quantile

ex = Exercise("critical", "Critical values")
ex.accept_tables()
level = ex.given_from("level", "C", ["0.90", "0.95", "0.99"])
k = ex.given("k", "k", 2, 14)
n = ex.given("n", "n", 5, 150)
chi2 = ex.step("chi2", "c", chi2_quantile(level, k))
f = ex.step("f", "f", f_quantile(level, k, n))
areas = ex.step("areas", "a", chi2_cdf(k, n / 10) + (1 - f_cdf(2, k, n)) + binomial_cdf(k, n, 0.1))

ex.question("Take the level ${{level}}$, with ${{k}}$ and ${{n}}$ degrees of freedom.")
ex.number(chi2, r"Find the critical $\chi^2$ on the first.", places=3)
ex.number(f, "Find the critical $F$.", places=3)
ex.explain("Look them up:", chi2, f, areas)
