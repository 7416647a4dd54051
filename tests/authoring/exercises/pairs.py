"""Two lists in a table, sums over them, and a tick list."""

from statistics import fmean

from exgen import Exercise, maximum, minimum, total

ex = Exercise("own.pairs", "Before and after")

before = ex.given_list("before", "x", 12, "10.0", "30.0", "0.1")
after = ex.given_list("after", "y", 12, "-3.0", "4.0", "0.1", around=before)
changes = [y - x for x, y in zip(before, after, strict=True)]
gain = ex.step("gain", r"\bar d", total(changes) / 12)
ex.prefer("there is a change", abs(gain) > 0.05)

ex.question("Twelve plants are measured twice.")
ex.table({"Before, $x_i$": before, "After, $y_i$": after})
ex.number(gain, "Find the mean change.", places=3)
ex.ticks("claims", "Which are true?", count=4)
ex.claim("rose", "The mean rose.", "The mean change is ${{gain}}$.", true=gain > 0, topic="mean")
ex.claim("fell", "The mean fell.", "The mean change is ${{gain}}$.", true=gain < 0, topic="mean")
ex.claim("all", "Every plant gained.", "See the table.", true=minimum(*changes) > 0)
ex.claim("some", "Some plant gained.", "See the table.", true=maximum(*changes) > 0)
ex.claim("paired", "The two samples are paired.", "The plants are the same.", true=True)
ex.claim("twelve", "There are 12 pairs.", "A pair a plant.", true=True)
ex.claim("apart", "The samples are independent.", "They are paired.", true=False, mistake="apart")
ex.claim("cause", "It proves a cause.", "There is no control.", true=False)
ex.claim("many", "There are 24 plants.", "Each is measured twice.", true=False)
ex.explain("Average the changes:", gain)
ex.mistake("reversed", gain, -gain, "Subtract the earlier value from the later.")


@ex.oracle
def from_the_means(before, after):
    rose = fmean(after) > fmean(before)
    gained = [y > x for x, y in zip(before, after, strict=True)]
    claims = {"rose": rose, "fell": not rose, "all": all(gained), "some": any(gained)}
    return {"gain": fmean(after) - fmean(before), "claims": claims}
