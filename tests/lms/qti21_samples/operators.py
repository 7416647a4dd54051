"""Every operator under follow-through, every kind of part, and every kind of text."""

from statistics import NormalDist

from exgen import Exercise, ceil, maximum, minimum, sign, sqrt, where

ex = Exercise("sample.operators", 'All of <it> & "more" {at} 100%', convention="Use $a < b$ & {c}.")

a = ex.given("a", "a", "1.10", "4.90", "0.01")
b = ex.given("b", "b", "0.11", "0.89", "0.02")
level = ex.given_from("level", r"\gamma", ["0.90", "0.95"])

z = ex.call("z", "z", lambda level: NormalDist().inv_cdf((1 + level) / 2), level)
gap = ex.step("gap", "g", a - b)
margin = ex.step("margin", "m", z * sqrt(gap - b / 10) / 3)
size = ex.step("size", "n", ceil(gap * 10 + 0.3))
shrunk = ex.step("shrunk", "s", sign(gap - 2) * maximum(abs(gap - 2) - b, 0))
capped = ex.step("capped", "c", minimum(-(margin**3), 1 / (gap - a)))
safe = (gap > 1) & (sqrt(gap - 1) > b) | ~(1 / (gap - 1) != 2)
ratio = ex.step("ratio", "q", where(safe, margin / (gap - 1), margin + size))
ex.route(ratio, where(safe, margin * (1 / (gap - 1)), margin + size))
ex.route(ratio, margin + size)  # a detour wherever `safe` holds

ex.question(r"""
    Take $\gamma = {{level}}$, {braces}, 100% of <b>this</b> &amp; a table:

    | Name | $|x|$ |
    |:--|--:|
    | **$a$** | {{a}} |
    | `b` | ${{b}}$ |

    ```
    if (a < {{a}} && b) { print("%s ]]>") }
    ```

    1. One, with $$\sum_{i=1}^n x_i$$
    2. Two
""")
ex.number(gap, "Find $g$.", places=2, least=-1, most=9)
ex.number(margin, "Find $m$.\n\nThen pause.", places=3, least=0)
ex.number(size, "Find $n$.", places=0)
ex.number(shrunk, "Find $s$.", places=2, obvious=True)
ex.number(capped, "Find $c$.", places=2)
side = ex.choice(
    "side",
    "Which?\n\n| A | B |\n|---|---|\n| 1 | 2 |",
    low=("$g < 2$", gap < 2),
    even=("Just $2$.\n\nExactly so.", gap == 2),
    high=("More than {{b}} & more", gap > 2),
)
ex.number(ratio, "Find $q$.", places=2)
ex.number(ex.step("end", "e", where(side.is_("low"), gap + 7, gap * 7)), "Find $e$.", places=2)
ex.choice("total", "Is $s + g > 2$?", yes=("Yes", shrunk + gap > 2), no=("No", shrunk + gap <= 2))
ex.ticks("claims", "Which are true?", count=6)
for number in range(5):
    ex.claim(f"yes{number}", f"True {number}", "So.\n\n- For one\n- For two", true=True)
    ex.claim(f"no{number}", f"False {number}", "Not so.", true=False, mistake="credulous")

ex.explain("Work through", gap, z, margin, size, shrunk, capped, ratio)
ex.method("table", z, where(level == 0.9, 1.6, 2), "From a coarse table.")
ex.mistake(
    "added_where_it_should_have_subtracted",
    gap,
    a + b,
    "Subtract {{b}}: <not> $a + b$.\n\n```\na - b\n```",
)
ex.mistake("by_a", side, side.rule(low=a < 2, high=a >= 2), "Compare $g$, not $a$.")
