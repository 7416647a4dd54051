from exgen import Exercise, rounded, sqrt, t_cdf

ex = Exercise("printout", "A printed estimate")
raw = ex.given("raw", "w", 100, 9000)
n = ex.given("n", "n", 10, 400)
root = ex.step("root", "r", sqrt(n))
b = ex.step("b", "b", rounded(raw / root / 7, 2))
t = ex.step("t", "t", b * root / 100)
whole = ex.step("whole", "k", rounded(10 * t, 0))
p = ex.step("p", "p", 1 - t_cdf(t, n))

ex.question("An estimate from ${{n}}$ values prints as ${{b}}$.")
ex.number(root, "Find the root.", places=4)
ex.number(t, "Find $t$.", places=3)
ex.number(whole, "Round ten times that.", places=0)
ex.number(p, "Find the p-value.", places=4, least=0, most=1, obvious=p < 0.001)
ex.explain("Read it off:", b, t, whole, p)
ex.mistake("no_root", root, n, "Take the root.")
