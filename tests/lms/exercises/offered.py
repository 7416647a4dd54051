"""Numbers as single choices, a sampled choice, and a tick list with any number true."""

from exgen import Exercise, sqrt

ex = Exercise("offered", "A mean")
n = ex.given("n", "n", 12, 90)
gap = ex.given("gap", "d", "1.1", "9.9")
s = ex.given("s", "s", "2.1", "19.9")
se = ex.step("se", "e", s / sqrt(n))
t = ex.step("t", "t", gap / se)
ex.question("A mean of {{n}} values, with SD {{s}}, is {{gap}} above the target.")
ex.number(se, "Its standard error is", places=3, options=4)
ex.number(t, "The $t$ statistic is", figures=3, options=5)
ex.choice(
    "centre",
    "Which measures the centre?",
    show=3,
    mean=("The mean", True, "It balances the values."),
    median=("The median", True),
    range=("The range", False, "It measures spread."),
    iqr=("The IQR", False),
    skew=("The skewness", False),
)
ex.ticks("facts", "Tick what is true.", count=4, true=(0, 4))
for name, given, limit in (("n", n, 50), ("gap", gap, 5), ("s", s, 11), ("n", n, 30)):
    ex.claim(f"{name}_{limit}", f"{{{{{name}}}}} exceeds {limit}.", true=given > limit)
ex.explain("Standardize.", se, t)
ex.mistake("no_root", se, s / n, "Divide by the root of $n$.")
ex.mistake("sign", t, -t, "Subtract the target from the mean.")
ex.mistake("by_sd", t, gap / s, "Divide by the standard error.")
ex.oracle(lambda n, gap, s: {"se": s / n**0.5, "t": gap * n**0.5 / s, "centre": "median"})
