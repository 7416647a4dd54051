"""Every mark that means something to Moodle or Canvas, in every place where text can go."""

from exgen import Exercise

MARKS = (
    r"{1:NUMERICAL:=3} {:SA:=x} {#1} } ~ # &amp; & < > ]]> \\ [answer_a] 😀 "
    r"$\{a\}^{2} < \#\tilde b$ `\[code\]` end\\"
)

ex = Exercise("awkward", "A/B <i>tests</i> & 😀/")

a = ex.given("a", "a", "1.01", "9.99", "0.02")
n = ex.given("n", "n", 11, 97)
ex.prefer("n is prime to 7 and 10", (n == 11) | (n == 13) | (n == 23) | (n == 37) | (n == 97))

ratio = ex.step("ratio", r"\hat\theta_{1}", -a / n)
zero = ex.step("zero", "z", a - a)
count = ex.step("count", "k", 100 * n)
large = ex.step("large", "w", 100 * a / 7)

ex.question("Take $a = {{a}}$ and $n = {{n}}$. " + MARKS + "\n\n$$\\frac{a}{n} < 1$$")
ex.table({"Value": [a, n]})
ex.number(ratio, "Find $-a/n$. " + MARKS, places=5)
ex.number(zero, "Find $a - a$.", places=4, obvious=True)
ex.number(count, "Find $100n$.", places=0)
ex.number(large, "Find $100a/7$.", places=3)
size = ex.choice(
    "size", "Is $a > 5$?", big=("=Yes " + MARKS, a > 5), small=("%100%No " + MARKS, a <= 5)
)
ex.ticks("claims", "Which are true?", count=4)
ex.claim("positive", "$a > 0$ " + MARKS, "It is.", true=True)
ex.claim("over_three", "$a > 3$", "Compare.", true=a > 3)
ex.claim("negative", "$a < 0$ " + MARKS, "It is not.", true=False)
ex.claim("huge", "=$a > 100$", "It is not.", true=False)
ex.claim("tiny", "%50%$n < 1$", "It is not.", true=False)

ex.explain("The working. " + MARKS, ratio, zero, count, large)
ex.explain("| $j$ | Value |\n|---|--:|\n| 1 | {{ratio}} |\n\n```\nif (a < 5) { ~x }\n```")
ex.figure("The point $(a, n)$ & <no> more.", x=("$a$", 0, 10), y=("$n$", 0, 100)).point((a, n))
ex.method("rough", large, 14 * a, "A seventh is taken as 0.14.")
ex.mistake("sign_lost", ratio, a / n, "Mind the sign. " + MARKS)
ex.mistake("reversed", size, size.rule(big=a <= 5, small=a > 5), "Other way. " + MARKS)
