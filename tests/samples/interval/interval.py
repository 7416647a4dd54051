"""A part of each kind, with options that hold the marks by which reports separate things.

The manifest beside this file was built from it, and Moodle 4.5.6 wrote the reports on that bank.
"""

from exgen import Exercise

ex = Exercise("sample.interval", "A margin and a limit")

mean = ex.given("mean", r"\bar x", "10.00", "30.00", "0.01")
se = ex.given("se", "s", "0.51", "2.99", "0.02")
target = ex.given("target", "t", "1.00", "6.00", "0.01", around=mean)

margin = ex.step("margin", "m", 2 * se)
upper = ex.step("upper", "u", mean + margin)
ex.prefer("the limit is clear of the target", abs(upper - target) >= 0.25)
ex.cases(inside=target < upper, outside=target > upper)

ex.question(r"A mean of ${{mean}}$ has standard error ${{se}}$. The target is ${{target}}$.")
ex.number(margin, "Find two standard errors.", places=2, least=0)
ex.number(upper, "Find the upper limit.", places=2)
ex.choice(
    "verdict",
    "Where is the target?",
    inside=("Inside; that is, $t < u$ & **all** is well.", target < upper),
    outside=(r"Outside, since $\lvert t - \bar x\rvert > m$.", target > upper),
)
ex.ticks("claims", "Which are true?", count=4)
ex.claim("wider", "More confidence widens it; *always*.", "It does.", true=True)
ex.claim("shrinks", r"It shrinks like $1/\sqrt{n}$, roughly.", "It does.", true=True)
ex.claim("data", "It holds 95% of the data.", "It does not.", true=False)
ex.claim("fixed", "Its ends are fixed, as in part 2: no sample moves them.", "No.", true=False)
ex.claim("sure", "It is sure to hold the mean.", "It may miss.", true=False)

ex.explain("The margin and the limit are", margin, upper)
ex.mistake("one_error", margin, se, "Take two standard errors.")
ex.mistake("lower_limit", upper, mean - margin, "That is the lower limit.")
