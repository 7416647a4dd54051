"""A list of givens round a centre, and a tick list."""

from exgen import Exercise, maximum, minimum, total

ex = Exercise("pinned.readings", "Five readings")
target = ex.given("target", "t", 40, 90, 5)
x = ex.given_list("x", "x", 5, "-6.0", "6.0", "0.1", around=target)
ex.stories({place: {"place": place} for place in ("kiln", "boiler", "greenhouse")})

mean = ex.step("mean", r"\bar x", total(x) / 5)
spread = ex.step("spread", "R", maximum(*x) - minimum(*x))
ex.prefer("the mean is off target", abs(mean - target) > 0.3)

ex.question("A {{place}} set to ${{target}}$ gave the readings ${{x}}$.")
ex.number(mean, "Find the mean.", places=2)
ex.ticks("claims", "Which are true?", count=4)
ex.claim("above", "The mean is above target.", "Compare.", true=mean > target, topic="side")
ex.claim("below", "The mean is below target.", "Compare.", true=mean < target, topic="side")
ex.claim("wide", "The range exceeds eight.", "Subtract.", true=spread > 8)
ex.claim("rose", "The last reading exceeds the first.", "Compare.", true=x[4] > x[0])
ex.claim("units", "The mean has the units of a reading.", "It is an average.", true=True)
ex.claim("robust", "An outlier leaves the mean alone.", "It moves it.", true=False)
ex.claim("middle", "The mean is always the median.", "They may differ.", true=False)
ex.claim("exact", "Five readings give the true mean.", "They estimate it.", true=False)
ex.explain("Add and divide:", mean, spread)
