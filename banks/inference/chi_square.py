"""Test a two-way table for independence."""

from exgen import Exercise, chi2_cdf, total

ex = Exercise("inference.chi_square", "A test of independence", working_places=4, convention=r"""
    **Two-way tables.** Use Pearson's $\chi^2$ statistic, with no continuity correction. Find its
    $p$-value with software or a calculator.""")
ex.about("Finds expected counts, Pearson's chi-square (χ²) and its p-value in a two-way table.",
         topic="inference", order=100, level="introductory", minutes=10,
         assumes="Two-way tables; independence; p-values",
         cases={"reject": "The association is significant at 5%.",
                "retain": "The table could well come from independent variables."})

# Givens
top = ex.given_list("top", "O_1", 3, 24, 70, least=0)
bottom = ex.given_list("bottom", "O_2", 3, -26, 26, around=[1.5 * o for o in top], least=0)

# Working
rows = [ex.step(f"row_{i}", f"R_{i}", total(row)) for i, row in enumerate((top, bottom), 1)]
columns = [ex.step(f"column_{j + 1}", f"C_{j + 1}", top[j] + bottom[j]) for j in range(3)]
n = ex.step("n", "n", total(rows))
observed = [ex.step(f"o_{i}{j}", f"O_{{{i}{j}}}", count)
            for i, row in enumerate((top, bottom), 1) for j, count in enumerate(row, 1)]
expected = [ex.step(f"e_{i}{j}", f"E_{{{i}{j}}}", row * column / n)
            for i, row in enumerate(rows, 1) for j, column in enumerate(columns, 1)]
cells = list(zip(observed, expected, strict=True))
terms = [ex.step(f"term_{cell}", f"T_{{{cell}}}", (o - e) ** 2 / e)
         for cell, (o, e) in zip((11, 12, 13, 21, 22, 23), cells, strict=True)]
chi2 = ex.step("chi2", r"\chi^2", total(terms[:3]) + total(terms[3:]))
p = ex.step("p", "p", 1 - chi2_cdf(chi2, 2))
significant = p < 0.05
for cell, e in enumerate(expected, 1):
    ex.require(f"expected count {cell} is at least 5", e >= 5)
ex.prefer("p is neither extreme nor borderline", (p > 0.002) & (p < 0.6) & (abs(p - 0.05) > 0.005))
ex.cases(reject=significant, retain=~significant)

# Question
ex.stories({
    "travel": {"who": "employees of a large firm", "first": "work pattern",
               "second": "usual way of travelling to work", "r1": "Part-time", "r2": "Full-time",
               "c1": "Car", "c2": "Bus", "c3": "Bicycle"},
    "library": {"who": "members of a city's libraries", "first": "age group",
                "second": "preferred format", "r1": "Under 35", "r2": "35 or over",
                "c1": "Print", "c2": "E-book", "c3": "Audio"},
    "survey": {"who": "voters in a county", "first": "type of area",
               "second": "view of a planned wind farm", "r1": "Rural", "r2": "Urban",
               "c1": "For", "c2": "Against", "c3": "Undecided"},
})
ex.question("A random sample of {{n}} {{who}} is classified by {{first}} and by {{second}}.")
ex.two_way(["{{c1}}", "{{c2}}", "{{c3}}", "Total"],
           {"{{r1}}": [*top, rows[0]], "{{r2}}": [*bottom, rows[1]], "Total": [*columns, n]})
ex.number(expected[0], """Find the count expected in the cell “{{r1}}, {{c1}}” if the two variables
    are independent.""", places=2, least=0)
ex.number(chi2, "Find the test statistic for the whole table.", places=2, least=0)
ex.number(p, "Find the $p$-value.", places=3, least=0, most=1)
decision = ex.choice(
    "decision", "What does the test show at the 5% level?",
    reject=("There is evidence that the variables are associated.", significant),
    retain=("There is too little evidence that the variables are associated.", ~significant),
    independent=("The variables have been shown to be independent.", False,
                 "A test can fail to find an association, but cannot show that there is none."),
    causal=("One variable has been shown to influence the other.", False,
            "Nothing was assigned at random, so a third variable could explain an association."),
)

# Solution
ex.explain("""Under independence, each row is divided among the columns as the whole sample is. So
    an expected count is the row's total times the column's, over $n$:""", expected[0])
ex.explain("""
    | Expected | {{c1}} | {{c2}} | {{c3}} |
    | --- | --: | --: | --: |
    | {{r1}} | {{e_11:.4f}} | {{e_12:.4f}} | {{e_13:.4f}} |
    | {{r2}} | {{e_21:.4f}} | {{e_22:.4f}} | {{e_23:.4f}} |""")
ex.explain(r"""All are at least 5, so the $\chi^2$ approximation is sound. Each of the six cells
    adds a term like the first:""", terms[0], chi2)
ex.explain(r"""There are $(2 - 1)(3 - 1) = 2$ degrees of freedom, and only large values count
    against independence:""", p)
ex.explain("""$p < 0.05$, so there is evidence of an association. A survey cannot say what causes
    it.""", when=significant)
ex.explain(r"""$p \ge 0.05$, so chance could explain the differences. That does not show that the
    variables are independent.""", when=~significant)
figure = ex.figure("""The row “{{r1}}”. The other row misses its expected counts by the same
    amounts, in the opposite direction.""", x="", y="Count")
for label, counts in (("Observed", top), ("Expected", expected[:3])):
    figure.bars(dict(zip(("{{c1}}", "{{c2}}", "{{c3}}"), counts, strict=True)), label=label)

# Mistakes
INDEPENDENT = """Independence does not make the {} equally common. Multiply the row's total by the
    column's, and divide by $n$."""
ex.mistake("equal_cells", expected, [n / 6] * 6, INDEPENDENT.format("cells"), slip=True)
ex.mistake("equal_rows", expected, [c / 2 for c in columns] * 2, INDEPENDENT.format("rows"),
           slip=True)
ex.mistake("equal_columns", expected, [r / 3 for r in rows for _ in columns],
           INDEPENDENT.format("columns"), slip=True)
ex.mistake("divided_by_observed", chi2, total([(o - e) ** 2 / o for o, e in cells]),
           "Divide each squared difference by the expected count, not by the observed one.")
ex.mistake("one_row", chi2, total(terms[:3]), "That is the first row alone. Add all six cells.")
ex.mistake("cells_minus_one", p, 1 - chi2_cdf(chi2, 5), """With $r$ rows and $c$ columns, the
    degrees of freedom are $(r - 1)(c - 1)$, not $rc - 1$: once the totals are fixed, two cells
    settle the rest.""")
ex.mistake("lower_tail", p, chi2_cdf(chi2, 2),
           "That is the area below the statistic. The $p$-value is the area above it.")
ex.mistake("rule_reversed", decision, decision.rule(reject=~significant, retain=True),
           "It is a small $p$-value, below 0.05, that counts against independence.")

# Examples: the columns each total 100, so 40 and 60 are expected; χ² = 200/40 + 200/60.
ex.example(top=[30, 40, 50], bottom=[70, 60, 50], e_11=40, chi2="8.33", p="0.016",
           decision="reject")


@ex.oracle
def by_scipy(top: list[int], bottom: list[int]) -> dict[str, float | str]:
    from scipy.stats import chi2_contingency

    test = chi2_contingency([top, bottom])
    return {"e_11": test.expected_freq[0, 0], "chi2": test.statistic, "p": test.pvalue,
            "decision": "reject" if test.pvalue < 0.05 else "retain"}
