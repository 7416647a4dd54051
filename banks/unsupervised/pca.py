"""Variance explained and a score, from the output of a principal component analysis."""

from typing import Any

from exgen import Exercise, rounded, sqrt, total

ex = Exercise("unsupervised.pca", "Reading principal components", working_places=4)
ex.about("Finds the variance explained, the components to keep and a score, from PCA's output.",
         topic="unsupervised", order=10, level="intermediate", minutes=8,
         assumes="Variance; principal components, loadings and scores",
         cases={"one": "The first component alone reaches the target share of variance.",
                "more": "It takes two or three components."})

# Givens
sds = [ex.given("s1", "s_1", "14.0", "27.0", "0.1"), ex.given("s2", "s_2", "6.5", "12.5", "0.1"),
       ex.given("s3", "s_3", "4.0", "7.5", "0.1"), ex.given("s4", "s_4", "2.0", "4.5", "0.1")]
s1, s2, s3, s4 = sds
ex.require("the components are in order", (s1 > s2) & (s2 > s3) & (s3 > s4) & (s4 > 0))
target = ex.given("target", "T", 70, 85, 5)
means = ex.given_list("mean", r"\bar x", 4, "52.0", "68.0", "0.1")
level = ex.given("level", r"\ell", -16, 16)
xs = ex.given_list("x", "x", 4, -5, 5, around=[rounded(mean, 0) + level for mean in means])

# The loadings are two directions made orthonormal, so that some data have exactly this output.
u = ex.given_list("u", "u", 4, 30, 70)
v = ex.given_list("v", "v", 4, -9, 9)
size = total(a * a for a in u)
along = total(a * b for a, b in zip(u, v, strict=True)) / size
rest = [b - along * a for a, b in zip(u, v, strict=True)]
rest_size = total(b * b for b in rest)
ex.require("the two directions differ", rest_size > 1)
first = [ex.step(f"first_{j}", rf"\phi_{{{j}1}}", rounded(a / sqrt(size), 3))
         for j, a in enumerate(u, 1)]
second = [ex.step(f"second_{j}", rf"\phi_{{{j}2}}", rounded(b / sqrt(rest_size), 3))
          for j, b in enumerate(rest, 1)]

# Working
e1, e2, e3, e4 = eigenvalues = [ex.step(f"e{k}", rf"\lambda_{k}", s**2)
                                for k, s in enumerate(sds, 1)]
variance = ex.step("variance", "V", e1 + e2 + e3 + e4)
share = ex.step("share", "C_1", e1 / variance)
share_two = ex.step("share_two", "C_2", (e1 + e2) / variance)
ex.route(share_two, share + e2 / variance)
share_three = ex.step("share_three", "C_3", (e1 + e2 + e3) / variance)
centred = [x - mean for x, mean in zip(xs, means, strict=True)]
score = ex.step("score", "z_1", total(a * d for a, d in zip(first, centred, strict=True)))
goal = target / 100
ex.prefer("no share is close to the target",
          (abs(share - goal) > 0.008) & (abs(share_two - goal) > 0.008))
ex.prefer("the score is not tiny", abs(score) > 3)
ex.cases(one=share >= goal, more=share < goal)

# Question
ex.stories({
    "exams": {"data": "A school records each student's marks out of 100 in four subjects",
              "one": "student", "v1": "Algebra", "v2": "Biology", "v3": "French", "v4": "History"},
    "humidity": {"data": "Four weather stations record the relative humidity, in percent, each day",
                 "one": "day", "v1": "Airport", "v2": "Farm", "v3": "Harbour", "v4": "Ridge"},
})
ex.question("""{{data}}. A principal component analysis is made of the four variables, centred but
    not scaled. The scores on its components have these standard deviations:""")
ex.two_way(["PC1", "PC2", "PC3", "PC4"], {"Standard deviation": sds})
ex.question("""The next table has the loadings of the first two components, with the variables'
    means and the values for one {{one}}. Each component's squared loadings add up to 1. Use the
    loadings as printed, signs included, and give proportions as decimals.""")
ex.two_way({"{{v1}}": "", "{{v2}}": "", "{{v3}}": "", "{{v4}}": ""},
           {"PC1 loading": [f"${{{{first_{j}:.3f}}}}$" for j in range(1, 5)],
            "PC2 loading": [f"${{{{second_{j}:.3f}}}}$" for j in range(1, 5)],
            "Mean": list(means), "This {{one}}": list(xs)})
ex.number(share, "Find the proportion of the total variance that PC1 explains.",
          places=3, least=0, most=1)
ex.number(share_two, "Find the proportion that PC1 and PC2 explain together.",
          places=3, least=0, most=1)
ex.choice("kept", """What is the smallest number of components that explains at least {{target}}%
    of the variance?""", shuffle=False,
    one=("One", share >= goal), two=("Two", (share < goal) & (share_two >= goal)),
    more=("Three or more", (share < goal) & (share_two < goal)))
ex.number(score, "Find this {{one}}'s score on PC1.", places=2)

# Solution
ex.explain("""**Variance.** A component's variance is the square of its standard deviation, and is
    an eigenvalue of the covariance matrix. The four add up to the total variance.""",
    *eigenvalues, variance)
ex.explain("The cumulative proportions are:", share, share_two)
ex.explain("PC1 alone reaches {{target}}%, so one component is enough.", when=share >= goal)
ex.explain("PC1 falls short of {{target}}%, and two components reach it.",
           when=(share < goal) & (share_two >= goal))
ex.explain("Two components fall short of {{target}}%, so it takes at least three.",
           when=share_two < goal)
ex.explain("**Score.** Centre each value, multiply by its PC1 loading, and add:", score)
ex.explain("""The PC1 loadings share a sign, so this score measures the overall level. Software may
    reverse all of a component's signs, which reverses its scores and changes no variance.""")
figure = ex.figure("The cumulative proportion of variance. The dashed line is the target.",
                   x="Components kept", y=("Proportion of variance", 0, 1))
figure.bars({"1": share, "2": share_two, "3": share_three, "4": 1})
figure.line((0.5, goal), (4.5, goal), dashed=True, colour="black")

# Mistakes
ex.mistake("sd_for_variance", eigenvalues, sds,
           "Variances add up, and standard deviations do not. Square each one first.", slip=True)
ex.mistake("two_components_only", share, e1 / (e1 + e2),
           "The total variance is that of all four components.")
ex.mistake("not_cumulative", share_two, e2 / variance, "That is PC2 alone. Add the share of PC1.")
ex.mistake("not_centred", score, total(a * x for a, x in zip(first, xs, strict=True)),
           "Subtract each variable's mean before you multiply by its loading.")
ex.mistake("sign_reversed", score, -score,
           "Subtract the mean from the value, and keep the loadings' signs as they are printed.")
ex.mistake("second_component", score, total(b * d for b, d in zip(second, centred, strict=True)),
           "That is the score on PC2. Use the loadings of PC1.", slip=True)
ex.mistake("score_standardized", score, score / s1,
           "That is the score in standard deviations. A score is not divided by anything.")

# Examples
# The variances are 400, 64, 25 and 9, of 498. PC1's loadings are 1/2; the deviations add to 30.
ex.example(s1=20, s2=8, s3=5, s4=3, target=85, mean=[60, 55, 65, 58], level=8, x=[70, 60, 72, 66],
           u=[50, 50, 50, 50], v=[1, 1, -1, -1],
           share="0.803", share_two="0.932", kept="two", score="15.00")


@ex.oracle
def by_scikit_learn(
    target: int, mean: list[float], x: list[float], u: list[int], v: list[int], **others: Any
) -> dict[str, float | str]:
    import numpy as np
    from sklearn.decomposition import PCA

    axes, _ = np.linalg.qr(np.column_stack([u, v]), mode="complete")
    spokes = (axes * [others[f"s{k}"] for k in range(1, 5)]).T
    pca = PCA().fit(mean + np.vstack([spokes, -spokes]))
    pca.components_ = np.round(pca.components_ * np.sign(pca.components_[0] @ u), 3)  # as printed
    shares = pca.explained_variance_ratio_.cumsum()
    return {"share": shares[0], "share_two": shares[1], "score": pca.transform([x])[0, 0],
            "kept": ["one", "two", "more", "more"][np.searchsorted(shares, target / 100)]}
