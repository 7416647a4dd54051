from exgen import Exercise

ex = Exercise("ticks_rare", "Claims")
a = ex.given("a", "a", 1, 2001)
ex.question("Let $a = {{a}}$.")
ex.ticks("claims", "Which are true?", count=2)
ex.claim("big", "$a > 1000$.", "Compare.", true=a > 1000)
ex.claim("small", "$a < 1000$.", "Compare.", true=a < 1000)
ex.oracle(lambda a: {"claims": {"big": a > 1000, "small": a < 1000}})
