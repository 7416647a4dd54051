"""Two candidate splits of a classification tree, by the Gini index and by the error rate."""

from exgen import Exercise, minimum, rounded

ex = Exercise("classification.split", "Choosing a split for a tree", working_places=4)
ex.about("Compares two splits of a classification tree by the Gini index and by the error rate.",
         topic="classification", order=40, level="intermediate", minutes=9,
         assumes="Classification trees; weighted means",
         cases={"agree": "The Gini index and the error rate prefer the same split.",
                "differ": "The Gini index prefers the split that misclassifies more."})

# Givens
yes = ex.given("yes", "Y", 40, 80, least=2)
no = ex.given("no", "N", 40, 80, least=2)
ya = ex.given("ya", "y_A", -17, 20, around=rounded(0.65 * yes, 0), least=0)
na = ex.given("na", "n_A", 1, 32, least=0)
yb = ex.given("yb", "y_B", -17, 20, around=rounded(0.65 * yes, 0), least=0)
nb = ex.given("nb", "n_B", 1, 32, least=0)
ex.require("the counts fit the node", (ya <= yes) & (yb <= yes) & (na <= no) & (nb <= no))

# Working
ya2, na2 = ex.step("ya2", "y'_A", yes - ya), ex.step("na2", "n'_A", no - na)
yb2, nb2 = ex.step("yb2", "y'_B", yes - yb), ex.step("nb2", "n'_B", no - nb)
children = {"left_a": ("G_A", ya, na), "right_a": ("G'_A", ya2, na2),
            "left_b": ("G_B", yb, nb), "right_b": ("G'_B", yb2, nb2)}
ginis = []
for name, (symbol, y, n) in children.items():
    ginis.append(ex.step(name, symbol, 2 * (y / (y + n)) * (n / (y + n))))
    ex.route(ginis[-1], 1 - (y / (y + n)) ** 2 - (n / (y + n)) ** 2)
    ex.prefer(f"{name} is mixed, with a clear majority", (minimum(y, n) > 0) & (abs(y - n) > 2))
left_a, right_a, left_b, right_b = ginis
share_a = ex.step("share_a", "w_A", (ya + na) / (yes + no))
share_b = ex.step("share_b", "w_B", (yb + nb) / (yes + no))
gini_a = ex.step("gini_a", "Q_A", share_a * left_a + (1 - share_a) * right_a)
gini_b = ex.step("gini_b", "Q_B", share_b * left_b + (1 - share_b) * right_b)
wrong_a = ex.step("wrong_a", "E_A", minimum(ya, na) + minimum(ya2, na2))
wrong_b = ex.step("wrong_b", "E_B", minimum(yb, nb) + minimum(yb2, nb2))
ex.require("neither measure ties", abs((gini_a - gini_b) * (wrong_a - wrong_b)) > 0)
ex.prefer("the indices are close but distinct",
          (abs(gini_a - gini_b) > 0.005) & (abs(gini_a - gini_b) < 0.06))
agree = (gini_a - gini_b) * (wrong_a - wrong_b) > 0
ex.cases(agree=agree, differ=~agree)

# Question
ex.stories({
    "trial": {"task": "whether a trial user will subscribe", "all": "users", "Yes": "Subscribed",
              "No": "Did not", "A": "visits a week", "B": "minutes a visit"},
    "seedlings": {"task": "whether a seedling will survive the winter", "all": "seedlings",
                  "Yes": "Survived", "No": "Died", "A": "height", "B": "soil moisture"},
    "flights": {"task": "whether a flight will arrive late", "all": "flights", "Yes": "Late",
                "No": "On time", "A": "hour of departure", "B": "wind speed"},
})
ex.question(r"""A classification tree predicts {{task}}. One node can be split on {{A}} (split A)
    or on {{B}} (split B). The table counts the training {{all}} in the children of each. A node
    with class proportions $p_k$ has the Gini index $\sum_k p_k (1 - p_k)$.""")
ex.two_way(["A, left", "A, right", "B, left", "B, right"],
           {"{{Yes}}": [ya, ya2, yb, yb2], "{{No}}": [na, na2, nb, nb2]})
ex.number(left_a, "Find the Gini index of the left child of split A.", places=3, least=0, most=1)
ex.number(gini_a, """Find the Gini index after split A: the mean, over all the node's {{all}}, of
    the index of the child that each falls in.""", places=3, least=0, most=1)
ex.number(gini_b, "Find the Gini index after split B.", places=3, least=0, most=1)
by_gini = ex.choice("by_gini", "Which split does the Gini index prefer?", shuffle=False,
                    split_a=("Split A", gini_a < gini_b), split_b=("Split B", gini_a >= gini_b))
ex.choice("by_error", """Each child predicts its commoner class. Which split has the lower error
    rate on these {{all}}?""", shuffle=False,
    split_a=("Split A", wrong_a < wrong_b), split_b=("Split B", wrong_a >= wrong_b))

# Solution
ex.explain("""**Split A.** Write $y$ and $n$ for a child's counts in the two rows, with a prime for
    the right child, and $Y$ and $N$ for the node's. With two classes the index is $2p(1 - p)$.""",
    left_a, right_a)
ex.explain("Weight each child by its share of the {{all}}:", share_a, gini_a)
ex.explain("**Split B**, likewise:", left_b, right_b, share_b, gini_b)
ex.explain("A lower index means purer children, so it prefers split A.", when=gini_a < gini_b)
ex.explain("A lower index means purer children, so it prefers split B.", when=gini_a >= gini_b)
ex.explain("**Errors.** Each child misclassifies its rarer class. The counts are:",
           wrong_a, wrong_b)
ex.explain("Split A has the lower error rate.", when=wrong_a < wrong_b)
ex.explain("Split B has the lower error rate.", when=wrong_a >= wrong_b)
ex.explain("The two measures agree here, though they need not.", when=agree)
ex.explain("""The two measures disagree. The error rate only counts the minorities, wherever they
    fall. The Gini index also rewards a split that makes one child much purer than the other.""",
    when=~agree)

# Mistakes
ex.mistake("one_class_only", ginis, [gini / 2 for gini in ginis],
           "$p(1 - p)$ is the term of one class. Add the terms of both.", slip=True)
ex.mistake("purity", ginis, [1 - gini for gini in ginis],
           r"That uses $\sum_k p_k^2$. The Gini index is 1 minus that, and is 0 for a pure node.",
           slip=True)
ex.mistake("error_for_gini", ginis, [minimum(y, n) / (y + n) for _, y, n in children.values()],
           "That is the error rate. In each child, add up $p_k (1 - p_k)$ over the two classes.",
           slip=True)
for gini, left, right in ((gini_a, left_a, right_a), (gini_b, left_b, right_b)):
    ex.mistake("not_weighted", gini, (left + right) / 2,
               "That counts the two children equally. Weight each by its share of the {{all}}.")
    ex.mistake("children_added", gini, left + right,
               "Multiply each child's index by its share of the {{all}} before you add.")
ex.mistake("larger_chosen", by_gini, by_gini.rule(split_a=gini_a > gini_b, split_b=True),
           "The Gini index measures impurity, so the lower value is the better.")

# Examples
# A has (30, 10) and (10, 30): 3/8 in each. B has (19, 1) and (21, 39): 0.095 / 4 + 0.455 × 3/4.
ex.example(yes=40, no=40, ya=30, na=10, yb=19, nb=1, left_a="0.375", gini_a="0.375",
           gini_b="0.365", by_gini="split_b", by_error="split_a")


@ex.oracle
def by_growing_stumps(
    yes: int, no: int, ya: int, na: int, yb: int, nb: int
) -> dict[str, float | str]:
    import numpy as np
    from sklearn.tree import DecisionTreeClassifier

    truth = np.repeat([1, 0], [yes, no])
    answers, right = {}, {}
    for split, y, n in (("b", yb, nb), ("a", ya, na)):
        side = np.repeat([0, 1, 0, 1], [y, yes - y, n, no - n])[:, None]
        stump = DecisionTreeClassifier(max_depth=1).fit(side, truth)
        impurity = stump.tree_.impurity[stump.apply(side)]
        answers[split], right[split] = impurity.mean(), (stump.predict(side) == truth).sum()
    return {"left_a": impurity[0], "gini_a": answers["a"], "gini_b": answers["b"],
            "by_gini": "split_a" if answers["a"] < answers["b"] else "split_b",
            "by_error": "split_a" if right["a"] > right["b"] else "split_b"}
