"""What a switch between two correlated predictors does and does not show."""

from exgen import Exercise, maximum, minimum, sign, sqrt, where

from . import _figures, _oracles, _snippets
from ._software import stalls
from ._wording import ANY_SIGN, CONVENTION, STORIES

ex = Exercise("lasso.interpret", "What does a switch show?", convention=CONVENTION,
              working_places=4)
ex.about("Judges claims about what the lasso's switch between correlated predictors shows.",
         topic="lasso", order=100, level="intermediate", minutes=6,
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

# Working
x1_first = abs(c1) > abs(c2)
lead = ex.step("lead", "c", where(x1_first, c1, c2))
other = ex.step("other", r"\tilde c", where(x1_first, c2, c1))
lead_new = ex.step("lead_new", "c'", where(x1_first, c2_new, c1_new))
b = ex.step("b", "b", where(lead > 0, lead - lam, lead + lam))
b_new = ex.step("b_new", "b'", where(lead_new > 0, lead_new - lam, lead_new + lam))
g = ex.step("g", "g", other - rho * b)
g_new = ex.step("g_new", "g'", where(x1_first, c1_new, c2_new) - rho * b_new)
rms = ex.step("rms", r"\mathrm{RMS}", sqrt(b**2 + b_new**2 - 2 * rho * b * b_new))
apart = ex.step("apart", r"\lVert\hat\beta - \hat\beta'\rVert", sqrt(b**2 + b_new**2))
share = ex.step("share", "R^2", other**2)
left = other - rho * lead
joins = ex.step("joins", r"\lambda_2", abs(left) / (1 - rho * sign(left * lead)))
ols1 = ex.step("ols1", r"\beta_1", (c1 - rho * c2) / (1 - rho**2))
ols2 = ex.step("ols2", r"\beta_2", (c2 - rho * c1) / (1 - rho**2))
ex.require("the predictors are strongly correlated: |rho| is at least 0.8", abs(rho) >= 0.8)
ex.require("each |c| exceeds both lam and 0.3",
           minimum(abs(c1), abs(c2), abs(c1_new), abs(c2_new)) > maximum(lam, 0.3))
ex.require("each c moves by 0.1 at most", maximum(abs(c1_new - c1), abs(c2_new - c2)) <= 0.1)
ex.require("the one active predictor switches", (abs(g) <= lam) & (abs(g_new) <= lam))

# Question
ex.stories(STORIES)
ex.stories(ANY_SIGN, when=minimum(rho, c1) < 0)
SETTING = r"""
    {{study}} models {{y}} ($y$) from {{x1}} ($x_1$) and {{x2}} ($x_2$) with the lasso.
    The predictors have $\rho = {{rho}}$ and the penalty is $\lambda = {{lam}}$. The original data
    give $c_1 = {{c1}}$ and $c_2 = {{c2}}$. The response is then measured afresh on the same cases,
    and centred and scaled as before; $X$ does not change. The revised data give
    $c'_1 = {{c1_new}}$ and $c'_2 = {{c2_new}}$."""
for fit, fit_new, when in (("{{b}},\\ 0", "0,\\ {{b_new}}", x1_first),
                           ("0,\\ {{b}}", "{{b_new}},\\ 0", ~x1_first)):
    ex.question(SETTING + rf""" The lasso gives $\hat\beta = ({fit})$ for the original data, and
        $\hat\beta' = ({fit_new})$ for the revised data.""", when=when)
ex.ticks("claims", "Tick every statement that is true.", count=6)

# Solution
ex.explain(r"""**Method.** Judge each claim by the KKT conditions and by the fitted values, not by
    which coefficient is zero. Write $b$ and $b'$ for the two active coefficients. The fitted values
    differ, in root mean square, by""", rms)
ex.explain("The coefficient vectors are much further apart:", apart)
ex.explain(r"""**Check.** The inactive predictor is left the residual correlation ${{g}}$ in the
    original fit and ${{g_new}}$ in the revised one. Neither exceeds $\lambda = {{lam}}$ in absolute
    value, so both fits are solutions.""")
_figures.plane(ex, rho, lam, (c1, c2), (c1_new, c2_new))
ex.data(50, ddof=0, **_snippets.SWITCH)
ex.software(needs=~stalls(rho, lam, c1, c2) & ~stalls(rho, lam, c1_new, c2_new))

# Claims, matched in length and tone. A reason must stand alone, as it does in the class report.
ex.claim("selected_matters", """A predictor that is active alone must be the one that matters more
    in the population.""", r"""Selection shows which predictor has the larger $\lvert c_j\rvert$ in
    one sample. A small revision was enough to reverse that.""",
    true=False, topic="importance", mistake="selected_means_important")
ex.claim("larger_is_selected", r"""A predictor that is active alone must be the one with the larger
    absolute correlation with the response.""", r"""As $\lambda$ falls, it is the first to reach the
    bound, and with two predictors it never leaves.""", true=True, topic="importance")
ex.claim("effect_of_intervening", """In each fit, the active coefficient measures the effect on
    {{y}} of intervening on that predictor.""", """The lasso uses nothing but correlations. They do
    not tell a cause from a stand-in for one, or from a common effect.""",
    true=False, topic="cause", mistake="selected_means_causal")
ex.claim("no_cause_needed", """Both fits could arise even if neither predictor had any causal effect
    on {{y}}.""", """A common cause of all three variables could produce the same correlations, and
    so the same fits.""", true=True, topic="cause")
ex.claim("inactive_is_useless", """On its own, the predictor that the original fit leaves out would
    explain under 10% of the variation.""", """The inactive predictor's correlation with the
    response is ${{other}}$, close to the active one's ${{lead}}$. It is left out because it adds
    little to that one.""",
    true=False, when=share >= 0.2, topic="inactive", mistake="suppressed_means_uninformative")
ex.claim("other_enters_alone", r"""On its own, the predictor that the original fit leaves out would
    be active at $\lambda = {{lam}}$.""", r"""Alone, a predictor is active when its absolute
    correlation with the response exceeds $\lambda$, and here that correlation is ${{other}}$.""",
    true=True, topic="inactive")
ex.claim("each_explains_half", """By least squares, each predictor alone explains over half of the
    variation in the original response.""", """The share explained is $c_j^2$. For the weaker
    predictor it is ${{(other)}}^2$, or about ${{share}}$.""",
    true=share > 0.5, when=abs(share - 0.5) > 0.005, topic="inactive", mistake="r_not_squared")
ex.claim("residuals_uncorrelated", """In both fits, the active predictor must have a residual
    correlation of exactly zero.""", r"""Least squares takes a residual correlation to zero. The
    lasso stops short, and leaves an active predictor a residual correlation of size
    $\lambda = {{lam}}$.""",
    true=False, topic="residual", mistake="lasso_taken_for_least_squares")
ex.claim("residual_is_penalty", """In both fits, the active predictor has a residual correlation
    equal in size to the penalty.""", r"""That is the KKT condition for an active predictor: its
    residual correlation is $\lambda$, with the sign of its coefficient.""",
    true=True, topic="residual")
ex.claim("nearly_active", """In the original fit, the inactive predictor's residual correlation is
    within $0.01$ of its bound.""", r"""The inactive predictor's residual correlation is
    ${{other}} - {{(rho)}} \times {{(b)}} \approx {{g}}$, and its bound is ${{lam}}$ in size.""",
    true=lam - abs(g) < 0.01, when=abs(lam - abs(g) - 0.01) > 0.001, topic="bound",
    mistake="switch_means_tie")
ex.claim("fits_close", """The two vectors of fitted values differ by less than $0.1$ in root mean
    square.""", r"""The two fits differ by $\sqrt{b^2 + b'^2 - 2\rho b b'} \approx {{rms}}$. It
    depends on the coefficients as well as on $\rho$.""", true=rms < 0.1,
    when=abs(rms - 0.1) > 0.005, topic="distance", mistake="high_rho_guarantees_like_fits")
ex.claim("fits_as_far_as_betas", """In root mean square, the fitted values are as far apart
    as the coefficient vectors are in length.""", r"""Fits are as far apart as their coefficients
    only if $\rho = 0$. Here the two distances are about ${{rms}}$ and ${{apart}}$.""",
    true=False, topic="distance", mistake="coefficient_distance")
ex.claim("fits_closer_than_betas", """In root mean square, the fitted values are closer than
    the coefficient vectors are in length.""", r"""The cross term $-2\rho b b'$ brings the first
    distance down to about ${{rms}}$, against ${{apart}}$.""", true=True, topic="distance")
ex.claim("any_fits_close", r"""With $\rho = {{rho}}$, any fit on $x_1$ is close to any fit on $x_2$,
    whatever their coefficients.""", r"""The mean squared difference of two fits,
    $b^2 + b'^2 - 2\rho b b'$, is large if the coefficients differ enough, however high $\rho$
    is.""",
    true=False, topic="guarantee", mistake="high_rho_guarantees_like_fits")
ex.claim("fits_may_differ", r"""Even with $\rho = {{rho}}$, a fit on $x_1$ may lie far from a fit on
    $x_2$.""", r"""The mean squared difference, $b^2 + b'^2 - 2\rho b b'$, is small only if the
    coefficients match as well as the predictors.""", true=True, topic="guarantee")
ex.claim("agree_on_new_cases", """The two fits can be expected to agree as closely on new cases
    where the predictors are less correlated.""", """The two fits agree because the predictors move
    together in this sample. Where the predictors part, so do the predictions.""",
    true=False, topic="new_cases", mistake="like_fits_guarantee_like_predictions")
ex.claim("part_on_new_cases", """On new cases with the same means and spreads, a weaker correlation
    always puts the two fits further apart.""", r"""In $b^2 + b'^2 - 2\rho b b'$ only the cross term
    changes, and less is taken off as $\rho$ moves towards zero.""", true=True, topic="new_cases")
ex.claim("several_solutions", """The switch may have arisen because the objective has several
    minimizers.""", r"""With $\lvert\rho\rvert < 1$ the objective is strictly convex, so each
    version has one solution. It is sensitive to the data, but it is unique.""",
    true=False, topic="uniqueness", mistake="unstable_means_not_unique")
ex.claim("one_solution", """The switch can occur although the objective has a single
    minimizer.""", r"""With $\lvert\rho\rvert < 1$ the objective is strictly convex.""",
    true=True, topic="uniqueness")
ex.claim("coefficients_jump", """If the response changed gradually between the versions, the
    coefficients would jump at some point.""", """The solution is continuous in $c_1$ and $c_2$. The
    weight passes from one predictor to the other across a narrow wedge where both are active.""",
    true=False, topic="between", mistake="switch_means_jump")
ex.claim("both_on_the_way", """If the response changed gradually between the versions, both
    predictors would be active at some point.""", """The solution is continuous in $c_1$ and $c_2$,
    so one coefficient starts to grow before the other reaches zero.""", true=True, topic="between")
ex.claim("one_at_small_penalty", """With a fifth of the penalty, the original data would still have
    only one active predictor.""", r"""The second predictor joins the path at
    $\lambda \approx {{joins}}$, where its residual correlation meets the bound. Compare that with
    ${{lam}}/5$.""", true=joins <= lam / 5, when=abs(joins - lam / 5) > 0.002, topic="penalty",
    mistake="only_one_active")
ex.claim("none_at_large_penalty", r"""With $\lambda = 0.7$, neither predictor would be active for
    the original data.""", r"""No predictor is active once $\lambda$ reaches the larger
    $\lvert c_j\rvert$, which is $\lvert {{lead}}\rvert$.""",
    true=abs(lead) <= 0.7, topic="penalty", mistake="entry_point_misjudged")
ex.claim("leader_changes", """A large enough penalty might make the other predictor the active one
    for the original data.""", r"""Raising $\lambda$ only shrinks the active coefficient to zero.
    The predictor with the larger $\lvert c_j\rvert$ is the last to leave.""",
    true=False, topic="penalty", mistake="penalty_picks_the_predictor")
ex.claim("opposite_signs", """Least squares on both predictors would give coefficients of opposite
    signs for the original data.""", r"""Solving the KKT equations with $\lambda = 0$ gives about
    ${{ols1}}$ and ${{ols2}}$.""", true=ols1 * ols2 < 0, when=abs(ols1 * ols2) > 0.01,
    topic="least_squares", mistake="collinear_means_opposite_signs")
ex.claim("revised_fits_better", """The revised fit leaves a smaller mean squared residual than the
    original fit.""", r"""With $x_j$ active alone, the mean squared residual is
    $1 - c_j^2 + \lambda^2$. The active $c_j$ is ${{lead}}$ at first, and ${{lead_new}}$ after the
    revision.""", true=abs(lead_new) > abs(lead), when=abs(lead_new) != abs(lead),
    topic="quality", mistake="switch_means_improvement")

# Examples
ex.example(rho="0.99", lam="0.20", c1="0.800", c2="0.793", c1_new="0.793", c2_new="0.800", claims={
    "each_explains_half": True, "nearly_active": True, "fits_close": True,
    "one_at_small_penalty": False, "none_at_large_penalty": False, "opposite_signs": False,
})
ex.oracle(_oracles.interpret)
