"""Correct eight tests by Bonferroni's method and by Benjamini and Hochberg's."""

from exgen import Exercise, Formula, maximum, minimum, total, where

ex = Exercise("inference.multiple_tests", "Many tests at once", working_places=5, convention="""
    **Multiple tests.** A $p$-value passes a threshold if it is at or below it. A hypothesis's
    adjusted $p$-value is the smallest level at which the procedure would reject it, as in R's
    `p.adjust`.""")
ex.about("Applies the Bonferroni and Benjamini–Hochberg (FDR) corrections, and adjusts a p-value.",
         topic="inference", order=120, level="intermediate", minutes=10,
         assumes="p-values; the family-wise error rate; the false discovery rate",
         cases={"agree": "Both procedures reject the same hypotheses.",
                "differ": "Benjamini–Hochberg rejects more, one of them above its own threshold."})

# Givens: most p-values are near the thresholds, and some are far above.
M = 8
RANKS = range(1, M + 1)
UNITS = [*range(3, 120), *range(120, 600, 4), *range(600, 8000, 97)]
P_VALUES = [f"0.{units:04d}" for units in UNITS]
ps = [ex.given_from(f"p_{i}", f"p_{i}", P_VALUES) for i in RANKS]
alpha = ex.given_from("alpha", r"\alpha", ["0.05", "0.10"])
ex.require("each p-value is from 0 to 1", (minimum(*ps) >= 0) & (maximum(*ps) <= 1))


def how_many(conditions: list[Formula]) -> Formula:
    return total([where(condition, 1, 0) for condition in conditions])


# Working: sort, by carrying the largest that remains to the end.
ordered = list(ps)
for last in range(M - 1, 0, -1):
    for i in range(last):
        pair = ordered[i : i + 2]
        ordered[i] = ex.step(f"low_{last}_{i}", "", minimum(*pair))
        ordered[i + 1] = ex.step(f"high_{last}_{i}", "", maximum(*pair))
ordered = [ex.step(f"sorted_{j}", f"p_{{({j})}}", p) for j, p in enumerate(ordered, 1)]
bars = [ex.step(f"bar_{j}", f"t_{j}", j * alpha / M) for j in RANKS]
scaled = [ex.step(f"scaled_{j}", f"a_{j}", M * p / j) for j, p in enumerate(ordered, 1)]
passes = [p <= bar for p, bar in zip(ordered, bars, strict=True)]
by_bonferroni = ex.step("by_bonferroni", "R_B", how_many([p <= bars[0] for p in ps]))
by_bh = ex.step("by_bh", "R", maximum(*(where(ok, j, 0) for j, ok in enumerate(passes, 1))))
before_failure = minimum(*(where(ok, M, j) for j, ok in enumerate(passes)))
uncorrected = how_many([p <= alpha for p in ps])
third = ordered[2]
adjusted_b = ex.step("adjusted_b", r"\tilde p_{\mathrm{B}}", minimum(1, M * third))
adjusted_bh = ex.step("adjusted_bh", r"\tilde p_{\mathrm{BH}}", minimum(*scaled[2:]))
agree = by_bh == by_bonferroni
ex.prefer("a failure comes before the last pass, if they differ", agree | (before_failure < by_bh))
ex.prefer("correcting matters", (by_bh > 0) & (by_bh < uncorrected))
ex.prefer("the p-values differ", minimum(*(ordered[j] - ordered[j - 1] for j in range(1, M))) > 0)
ex.prefer("the adjusted p-value is not capped", adjusted_b < 1)
ex.cases(agree=agree, differ=~agree)

# Question
ex.stories({
    "genes": {"study": "A laboratory tests eight genes for a change in activity under a drug",
              "item": "Gene"},
    "shop": {"study": "An online shop tests eight new features of its site for a change in sales",
             "item": "Feature"},
    "water": {"study": "An agency tests eight rivers for a change in their nitrate levels",
              "item": "River"},
})
ex.question("{{study}}. The tests are independent, and each null hypothesis says “no change”.")
ex.two_way(list("STUVWXYZ"), {"$p$-value": ps}, corner="{{item}}")
COUNTS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight")


def counted(count: Formula) -> dict[str, Formula]:
    return {word: count == j for j, word in enumerate(COUNTS)}


bonferroni, bh = (
    ex.choice(name, f"How many null hypotheses does {procedure} at ${{{{alpha}}}}$?",
              show=None, shuffle=False, obvious=False,
              **{word: (str(j), count == j) for j, word in enumerate(COUNTS)})
    for name, count, procedure in (
        ("bonferroni", by_bonferroni,
         "Bonferroni's procedure reject, to control the family-wise error rate"),
        ("bh", by_bh,
         "the Benjamini–Hochberg procedure reject, to control the false discovery rate")))
ex.number(adjusted_b, """Take the test with the third smallest $p$-value. Find its adjusted
    $p$-value under Bonferroni's procedure.""", places=4, least=0, most=1)
ex.number(adjusted_bh, """Find the same test's adjusted $p$-value under the Benjamini–Hochberg
    procedure.""", places=4, least=0, most=1)

# Solution
ex.explain(r"""**Bonferroni** compares every $p$-value with $\alpha/8 = {{bar_1}}$, and rejects
    {{by_bonferroni}}. The chance of even one false rejection is then at most $\alpha$.""")
ex.explain(r"""**Benjamini–Hochberg** sorts the $p$-values, and gives the $j$th smallest the
    threshold $j\alpha/8$:""")
ex.explain("\n".join([
    r"| Rank $j$ | $p_{(j)}$ | $j\alpha/8$ | $8p_{(j)}/j$ |", "| --- | --: | --: | --: |",
    *("| # | {{sorted_#:.4f}} | {{bar_#:.5f}} | {{scaled_#:.4f}} |".replace("#", str(j))
      for j in RANKS)]))
ex.explain("The last rank to pass is {{by_bh}}, so it rejects every hypothesis up to that rank.")
ex.explain("""That includes any earlier $p$-value that is above its own threshold, as happens
    here.""", when=before_failure < by_bh)
ex.explain(r"""For independent tests, this keeps the expected share of false rejections among all
    rejections to at most $\alpha$.""")
ex.explain("**Adjusted $p$-values.** Bonferroni multiplies by the number of tests:", adjusted_b)
ex.explain(r"""Benjamini–Hochberg rejects rank 3 as soon as it or any later rank passes. So take
    the least of the last column from rank 3 down:
    $\tilde p_{\mathrm{BH}} = {{adjusted_bh:.4f}}$.""")
figure = ex.figure("The sorted $p$-values, as far as the axis reaches, and their thresholds.",
                   x=("Rank", 0, M + 1), y=("$p$-value", 0, 1.2 * alpha))
figure.scatter(list(RANKS), ordered)
figure.line((1, bars[0]), (M, alpha), label="Benjamini–Hochberg", colour="orange")
figure.line((1, bars[0]), (M, bars[0]), label="Bonferroni", colour="green", dashed=True)

# Mistakes
for choice in (bonferroni, bh):
    ex.mistake("uncorrected", choice, choice.rule(**counted(uncorrected)), r"""That compares each
        $p$-value with $\alpha$ itself, and makes no allowance for there being eight tests.""")
ex.mistake("stopped_at_first_failure", bh, bh.rule(**counted(before_failure)), """Do not stop at the
    first $p$-value above its threshold. Find the last one that passes, and reject up to there.""")
ex.mistake("only_those_that_pass", bh, bh.rule(**counted(how_many(passes))), """Every hypothesis up
    to the last pass is rejected, even one whose $p$-value is above its own threshold.""")
ex.mistake("divided", adjusted_b, third / M,
           "It is the level that is divided by the number of tests. A $p$-value is multiplied.")
for adjusted, bar in ((adjusted_b, bars[0]), (adjusted_bh, bars[2])):
    ex.mistake("threshold_given", adjusted, bar, r"""That is the threshold which the $p$-value must
        pass. An adjusted $p$-value is scaled up instead, to be compared with $\alpha$ itself.""")
ex.mistake("own_rank_only", adjusted_bh, scaled[2], """That is the level at which rank 3 passes its
    own threshold. A later rank passes at a lower level, and takes rank 3 with it.""",
    when=scaled[2] > adjusted_bh)
ex.mistake("ratio_inverted", adjusted_bh, 3 * third / M,
           "It is the level that is multiplied by $j/8$. A $p$-value is multiplied by $8/j$.")

# Examples: ranks 1, 2 and 4 pass 0.00625, 0.0125 and 0.025; rank 3 misses 0.01875.
ex.example(p_1="0.0210", p_2="0.4000", p_3="0.0010", p_4="0.0450", p_5="0.0110", p_6="0.7000",
           p_7="0.0230", p_8="0.0900", alpha="0.05",
           bonferroni="one", bh="four", adjusted_b="0.1680", adjusted_bh="0.0460")


@ex.oracle
def by_statsmodels(alpha: float, **givens: float) -> dict[str, float | str]:
    from statsmodels.stats.multitest import fdrcorrection

    values, level = sorted(givens.values()), alpha + 1e-12
    rejected, adjusted = fdrcorrection(values, level)
    # Bonferroni's adjustment is the one that the smallest of eight p-values would get.
    alone = [fdrcorrection([p] + [1] * (M - 1))[1][0] for p in values]
    return {"bonferroni": COUNTS[sum(p <= level for p in alone)], "bh": COUNTS[rejected.sum()],
            "adjusted_b": alone[2], "adjusted_bh": adjusted[2]}
