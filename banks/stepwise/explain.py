"""Explain in writing why the order of entry reversed, and what that does and does not show."""

from exgen import Exercise, maximum, minimum, sign, sqrt, where

from . import _figures
from ._wording import ANY_SIGN, CONVENTION, STORIES

ex = Exercise("stepwise.explain", "Explain a reversal", convention=CONVENTION, working_places=4)
ex.about("Explains in writing why forward selection's order of entry reverses, with a rubric.",
         topic="stepwise", order=70, level="intermediate", minutes=18,
         assumes="Forward selection; partial correlation; the F test; prediction and cause")

# Givens
n = ex.given("n", "n", 20, 80, least=4)
r12 = ex.given("r12", "r_{12}", "0.950", "0.995", "0.005")
r1 = ex.given("r1", "r_1", "0.500", "0.850", "0.001")
r2 = ex.given("r2", "r_2", "-0.010", "0.010", "0.001", around=sign(r12) * r1)
r1_new = ex.given("r1_new", "r'_1", "-0.010", "0.010", "0.001", around=r1)
r2_new = ex.given("r2_new", "r'_2", "-0.010", "0.010", "0.001", around=r2)
ex.correlations([r12], [r1, r2], of=["x1", "x2", "y"])
ex.correlations([r12], [r1_new, r2_new], of=["x1", "x2", "y_new"])
ex.prefer("the revised correlations are new numbers",
          (r1_new != r1) & (r1_new != r2) & (r2_new != r2) & (r2_new != r1))

# Working, for the rubrics and the model answers
f1 = ex.step("f1", "F_1", (n - 2) * r1**2 / (1 - r1**2))
f2 = ex.step("f2", "F_2", (n - 2) * r2**2 / (1 - r2**2))
f1_new = ex.step("f1_new", "F'_1", (n - 2) * r1_new**2 / (1 - r1_new**2))
f2_new = ex.step("f2_new", "F'_2", (n - 2) * r2_new**2 / (1 - r2_new**2))
ex.step("j", "j", where(f1 > f2, 1, 2))
ex.step("k", "k", where(f1 > f2, 2, 1))
ex.step("share", "R^2", minimum(r1**2, r2**2))
variance = ex.step("variance", "v", r1**2 + r2**2 - 2 * r12 * r1 * r2)
ex.step("rms", r"\mathrm{RMS}", sqrt(variance * (n - 1) / n))
ex.require("the candidates are strongly correlated: |r12| is at least 0.9", abs(r12) >= 0.9)
ex.require("each |r| exceeds 0.3", minimum(abs(r1), abs(r2)) > 0.3)
ex.require("each r moves by 0.05 at most", maximum(abs(r1_new - r1), abs(r2_new - r2)) <= 0.05)
ex.require("the order of entry reverses", (abs(r1) - abs(r2)) * (abs(r1_new) - abs(r2_new)) < 0)

# Question
ex.stories(STORIES)
ex.stories(ANY_SIGN, when=(r1 < 0) | (r12 < 0))
ex.question(r"""
    {{study}} models {{y}} ($y$) from $n = {{n}}$ observations. The candidate predictors are
    {{x1}} ($x_1$) and {{x2}} ($x_2$), with $r_{12} = {{r12}}$.
    The original data give $r_1 = {{r1}}$ and $r_2 = {{r2}}$. The response is then measured
    afresh on the same cases; the predictors do not change. The revised data give
    $r'_1 = {{r1_new}}$ and $r'_2 = {{r2_new}}$. Selection starts from the intercept alone each
    time.""")
ex.question(r"""The original data give $F_1 \approx {{f1:.2f}}$ and $F_2 \approx {{f2:.2f}}$, so
    $x_{{j}}$ enters first. The revised data give $F'_1 \approx {{f1_new:.2f}}$ and
    $F'_2 \approx {{f2_new:.2f}}$, so $x_{{k}}$ does.""")
ex.written(
    "why", """Explain what decides the first step, and why so small a revision reverses the order.
    If a third variable $z$ were forced in first, would the original data have to put $x_{{j}}$
    ahead of $x_{{k}}$?""",
    rubric=[
        r"Shows that $F$ rises with $\lvert r\rvert$, so the larger absolute correlation enters.",
        "Says that the candidates are near substitutes, and that the revision reverses a near tie.",
        "Says no: with $z$ forced in, partial correlations decide, and their order can differ.",
    ],
    answer=r"""At the first step $F = (n - 2)r^2/(1 - r^2)$, which rises with $\lvert r\rvert$, so
    the larger absolute correlation enters. With $r_{12} = {{r12}}$ the candidates are near
    substitutes, and their correlations with $y$ are nearly tied: ${{r1}}$ and ${{r2}}$. Moving them
    to ${{r1_new}}$ and ${{r2_new}}$ is enough to change the leader. With $z$ forced in, the order
    need not hold. Candidates are then ranked by their absolute partial correlations given $z$,
    which also depend on how each is correlated with $z$.""")
ex.written(
    "fits", r"""For the original data, the fit on $x_1$ alone and the fit on $x_2$ alone have a
    difference whose sample variance is about ${{variance:.5f}}$. Find the root mean square of the
    difference over the $n$ cases, and explain why it is not just the root of that variance. What
    does it say about predictions, here and on new cases?""",
    rubric=[
        r"""Multiplies the variance by $(n - 1)/n$ and takes the root, to get about
        ${{rms:.4f}}$.""",
        "Explains that the difference has mean zero, so only the divisors $n$ and $n - 1$ differ.",
        """Says that the fits are close on this sample, but can disagree on new cases in which the
        candidates do not move together.""",
    ],
    answer=r"""The difference has mean zero, so both measures start from the same sum of squares.
    The variance $v$ divides it by $n - 1$, and the mean square by $n$. The root mean square is thus
    $\sqrt{v(n - 1)/n} \approx {{rms:.4f}}$. That is small beside the standard deviation of $y$,
    which is 1, so on this sample the choice changes the predictions little. The fits agree only
    because the candidates move together. In a new case where they part, so do the predictions.""")
ex.written(
    "meaning", """A colleague sees only the original data, and concludes: “$x_{{j}}$ entered first,
    so it matters more to {{y}} than $x_{{k}}$ does. The $F$ table gives its exact $p$-value.”
    Assess both sentences, and state what an exact $F$ test assumes.""",
    rubric=[
        """Says that entering first shows only a better fit to this sample, and neither greater
        importance in the population nor a cause.""",
        "Names a linear mean, and independent normal errors of constant variance.",
        """Says that the table is for a candidate named in advance, so its $p$-value is too small
        for one chosen as the best.""",
    ],
    answer="""Entering first shows only that $x_{{j}}$ alone fits this sample a little better. The
    other candidate alone explains about {{share:.0%}} of the variation, and leads once the response
    is measured again. The order shows neither importance in the population nor a cause. Ranking by
    $F$ needs no model, but an exact test needs a linear mean, and independent normal errors of
    constant variance. Even then the table is for a candidate named in advance. The larger of two
    statistics passes a critical value more often, so the table's $p$-value is too small.""",
    lines=7)

# Solution
_figures.both_versions(ex, (f1, f2), (f1_new, f2_new))
