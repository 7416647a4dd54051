"""Explain in writing why the lasso switched predictors, and what that does and does not show."""

from exgen import Exercise, maximum, minimum, sign, sqrt, where

from . import _figures
from ._wording import ANY_SIGN, CONVENTION, STORIES

ex = Exercise("lasso.explain", "Explain a switch", convention=CONVENTION, working_places=4)
ex.about("Explains in writing why the lasso switches between correlated predictors, with a rubric.",
         topic="lasso", order=110, level="advanced", minutes=15,
         assumes="The lasso's KKT conditions; selection, prediction and cause")

# Givens
rho = ex.given("rho", r"\rho", "0.950", "0.995", "0.005")
lam = ex.given("lam", r"\lambda", "0.05", "0.30", "0.01")
ex.require("the penalty lam is positive", lam > 0)
c1 = ex.given("c1", "c_1", "0.500", "0.850", "0.001")
c2 = ex.given("c2", "c_2", "-0.030", "0.030", "0.001", around=sign(rho) * c1)
c1_new = ex.given("c1_new", "c'_1", "-0.030", "0.030", "0.001", around=c1)
c2_new = ex.given("c2_new", "c'_2", "-0.030", "0.030", "0.001", around=c2)
ex.correlations([rho], [c1, c2], of=["x1", "x2", "y"])
ex.correlations([rho], [c1_new, c2_new], of=["x1", "x2", "y_new"])

# Working, for the rubrics and the model answers
x1_first = abs(c1) > abs(c2)
ex.step("j", "j", where(x1_first, 1, 2))
ex.step("k", "k", where(x1_first, 2, 1))
lead = ex.step("lead", "c", where(x1_first, c1, c2))
other = ex.step("other", r"\tilde c", where(x1_first, c2, c1))
lead_new = where(x1_first, c2_new, c1_new)
b = ex.step("b", "b", where(lead > 0, lead - lam, lead + lam))
b_new = ex.step("b_new", "b'", lead_new - sign(lead_new) * lam)
g = ex.step("g", "g", other - rho * b)
ex.step("rms", r"\mathrm{RMS}", sqrt(b**2 + b_new**2 - 2 * rho * b * b_new))
ex.step("apart", "D", sqrt(b**2 + b_new**2))
ex.step("share", "R^2", other**2)
ex.require("the predictors are strongly correlated: |rho| is at least 0.9", abs(rho) >= 0.9)
ex.require("each |c| exceeds both lam and 0.3",
           minimum(abs(c1), abs(c2), abs(c1_new), abs(c2_new)) > maximum(lam, 0.3))
ex.require("each c moves by 0.05 at most", maximum(abs(c1_new - c1), abs(c2_new - c2)) <= 0.05)
ex.require("the one active predictor switches",
           (abs(g) <= lam) & (abs(where(x1_first, c1_new, c2_new) - rho * b_new) <= lam))

# Question
ex.stories(STORIES)
ex.stories(ANY_SIGN, when=minimum(rho, c1) < 0)
SETTING = r"""
    {{study}} models {{y}} ($y$) from {{x1}} ($x_1$) and {{x2}} ($x_2$) with the lasso.
    The predictors have $\rho = {{rho}}$ and the penalty is $\lambda = {{lam}}$. The original data
    give $c_1 = {{c1}}$ and $c_2 = {{c2}}$. The response is then measured afresh on the same cases,
    and centred and scaled as before; $X$ does not change. The revised data give
    $c'_1 = {{c1_new}}$ and $c'_2 = {{c2_new}}$."""
for fit, fit_new, when in (("{{b:.3f}},\\ 0", "0,\\ {{b_new:.3f}}", x1_first),
                           ("0,\\ {{b:.3f}}", "{{b_new:.3f}},\\ 0", ~x1_first)):
    ex.question(SETTING + rf""" The lasso gives $\hat\beta = ({fit})$ for the original data, and
        $\hat\beta' = ({fit_new})$ for the revised data.""", when=when)
ex.written(
    "why", r"""For the original data, explain why $x_{{k}}$ is inactive although
    $\lvert c_{{k}}\rvert > \lambda$. Support this with a calculation. Then say why so small a
    revision changes the selection.""",
    rubric=[
        r"""States that an inactive predictor's correlation with the residual, not with $y$, must be
        at most $\lambda$ in absolute value.""",
        r"Finds that residual correlation, about ${{g:.4f}}$, and compares it with ${{lam}}$.",
        r"""Says that the predictors are near substitutes, and that the revision reverses a near tie
        in $\lvert c_j\rvert$.""",
    ],
    answer=r"""The KKT condition bounds a predictor's correlation with the residual, not with $y$.
    The fit of $x_{{j}}$ takes up most of what $x_{{k}}$ could explain, and leaves it
    ${{other}} - {{(rho)}} \times {{(b)}} \approx {{g:.4f}}$. That does not exceed
    $\lambda = {{lam}}$ in size, so $x_{{k}}$ stays at zero. With $\rho = {{rho}}$ the predictors
    are near substitutes, and their correlations with $y$ are nearly tied. A predictor that is
    active alone has the larger $\lvert c_j\rvert$, and the revision reverses that order.""",
    lines=7)
ex.written(
    "fits", """How much does the switch change the fitted values? Give a measure, and compare it
    with the change in the coefficients. Must the two fits agree as closely on new cases?""",
    rubric=[
        """Finds a measure that allows for the correlation, such as the root-mean-square difference,
        about ${{rms:.3f}}$.""",
        """Says that the fitted values move far less than the coefficients, because the predictors
        are so strongly correlated.""",
        "Says that the fits can disagree on new cases where the predictors do not move together.",
    ],
    answer=r"""With $b = {{b:.3f}}$ and $b' = {{b_new:.3f}}$, the fitted values differ in root mean
    square by $\sqrt{b^2 + b'^2 - 2\rho b b'} \approx {{rms:.3f}}$, on a scale where $y$ has a
    spread of 1.
    The coefficient vectors are $\sqrt{b^2 + b'^2} \approx {{apart:.3f}}$ apart. The fits are much
    closer, because the coefficients are of like size and one predictor is nearly a stand-in for the
    other. That holds only for cases like these. In a new case where the predictors part, so do the
    predictions.""",
    lines=7)
ex.written(
    "meaning", """A colleague sees only the original fit, and concludes: “$x_{{j}}$ is what drives
    {{y}}, and $x_{{k}}$ tells us nothing about it.” Assess both halves of this conclusion, using
    all that you know of the data.""",
    rubric=[
        "Says that selection rests on correlations, which do not establish a cause.",
        "Uses the switch, or the near tie, to deny that $x_{{j}}$ is uniquely important.",
        """Says that $x_{{k}}$ is informative on its own, and only adds little once $x_{{j}}$ is in
        the fit.""",
    ],
    answer="""Neither half follows. The lasso uses only correlations, which cannot tell a cause from
    a stand-in for one. Nor is $x_{{j}}$ uniquely important: it led narrowly, and a second
    measurement of the response selects $x_{{k}}$ instead. On its own, $x_{{k}}$ has a correlation
    of ${{other}}$ with the original response, and so explains about {{share:.0%}} of its variation.
    Its zero means only that, given $x_{{j}}$, it adds too little to pay the penalty.""")

# Solution
_figures.plane(ex, rho, lam, (c1, c2), (c1_new, c2_new))
