from exgen import Exercise

ex = Exercise("ticks_greedy", "Claims")
a = ex.given("a", "a", 1, 200)
ex.question("Let $a = {{a}}$.")
ex.ticks("claims", "Which are true?", count=2)
ex.claim("fact", "$a$ is positive.", "It is.", true=True)
ex.claim("big", "$a > 100$.", "Compare.", true=a > 100, topic="size")
ex.claim("small", r"$a \le 100$.", "Compare.", true=a <= 100, topic="size")
