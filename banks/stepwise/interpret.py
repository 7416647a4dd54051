"""What a reversal in the order of entry does and does not show."""

from exgen import Exercise, maximum, minimum, sign, sqrt, where

from . import _figures, _oracles, _snippets
from ._wording import ANY_SIGN, CONVENTION, STORIES

ex = Exercise("stepwise.interpret", "What does the order of entry show?", convention=CONVENTION,
              working_places=4)
ex.about("Judges claims about what the order of entry in forward selection shows.",
         topic="stepwise", order=60, level="intermediate", minutes=6,
         assumes="Forward selection; selection, prediction and cause")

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

# Working
f1 = ex.step("f1", "F_1", (n - 2) * r1**2 / (1 - r1**2))
f2 = ex.step("f2", "F_2", (n - 2) * r2**2 / (1 - r2**2))
f1_new = ex.step("f1_new", "F'_1", (n - 2) * r1_new**2 / (1 - r1_new**2))
f2_new = ex.step("f2_new", "F'_2", (n - 2) * r2_new**2 / (1 - r2_new**2))
lead = ex.step("lead", "r", where(f1 > f2, r1, r2))
other = ex.step("other", r"\tilde r", where(f1 > f2, r2, r1))
share = ex.step("share", "R^2", other**2)
p = ex.step("p", "p", (other - r12 * lead) / sqrt((1 - r12**2) * (1 - lead**2)))
f_partial = ex.step("f_partial", "F_p", (n - 3) * p**2 / (1 - p**2))
rms = ex.step("rms", r"\mathrm{RMS}", sqrt((r1**2 + r2**2 - 2 * r12 * r1 * r2) * (n - 1) / n))
ex.require("the candidates are strongly correlated: |r12| is at least 0.8", abs(r12) >= 0.8)
ex.require("each r moves by 0.1 at most", maximum(abs(r1_new - r1), abs(r2_new - r2)) <= 0.1)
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
for j, leads in ((1, f1 > f2), (2, f2 > f1)):
    ex.question(r"""The original data give $F_1 \approx {{f1}}$ and $F_2 \approx {{f2}}$, so """
                f"$x_{j}$ enters first. " r"""The revised data give $F'_1 \approx {{f1_new}}$ and
                $F'_2 \approx {{f2_new}}$, so """ f"$x_{3 - j}$ does.", when=leads)
ex.ticks("claims", "Tick every statement that is true.", count=6)

# Solution
ex.explain(r"""**Method.** Separate what is algebra from what needs a model. The order of entry is
    algebra: $F = (n - 2)r^2/(1 - r^2)$ rises with $\lvert r\rvert$, so it ranks two sample
    correlations and nothing else. A claim about a population, a cause or new data needs more.""")
ex.explain("""**Check.** The fitted values show how much the choice matters. For the original data,
    the two one-predictor fits differ in root mean square by""", rms)
_figures.both_versions(ex, (f1, f2), (f1_new, f2_new))
ex.data(n, ddof=1, **_snippets.REVERSAL)

# Claims, matched in length and tone. A reason must stand alone, as it does in the class report.
ex.claim("larger_r_wins", """At the first step, the larger absolute correlation always gives the
    larger $F$.""", r"""Both candidates share $n - 2$, and $r^2/(1 - r^2)$ rises with
    $\lvert r\rvert$.""", true=True, topic="ranking")
ex.claim("sign_matters", """Changing the sign of every value of $x_1$ could change which candidate
    enters first.""", "Negating $x_1$ negates $r_1$, but $F$ depends on $r_1^2$.",
    true=False, topic="ranking", mistake="signed_r_ranked")
ex.claim("larger_sample_reorders", """With the same correlations from a much larger sample, the
    order of entry might be different.""", """A larger $n$ multiplies both $F$ statistics by the
    same factor, so their order stays.""", true=False, topic="size", mistake="n_decides_the_order")
ex.claim("order_free_of_n", """The same correlations would give the same order of entry in any
    larger sample.""", """A larger $n$ multiplies both $F$ statistics by the same factor.""",
    true=True, topic="size")
ex.claim("ranks_swapped", """The order reversed because the revision changed which of the two
    candidates is the more strongly correlated with the response.""", """The correlations went from
    ${{r1}}$ and ${{r2}}$ to ${{r1_new}}$ and ${{r2_new}}$. Nothing else in $F$ changed.""",
    true=True, topic="reversal")
ex.claim("overlap_changed", """The order reversed because the revision changed how strongly the
    candidates are correlated with each other.""", """The predictors are the same, so $r_{12}$ is
    too, and it plays no part in the first step. A high $r_{12}$ only makes a near tie likely.""",
    true=False, topic="reversal", mistake="r12_decides_the_first_step")
ex.claim("opposite_moves", """The revision improved the fit of one candidate and worsened that of
    the other.""", """$F_1$ went from about ${{f1}}$ to ${{f1_new}}$, and $F_2$ from ${{f2}}$ to
    ${{f2_new}}$. A reversal needs only that one gains on the other.""",
    true=(f1_new - f1) * (f2_new - f2) < 0, topic="reversal",
    mistake="reversal_needs_opposite_moves")
FACTOR = """The mean squared difference of the two one-predictor fits is $(n - 1)/n$ times the
    difference's sample variance, because """
ex.claim("factor_from_divisor", FACTOR + "the two use different divisors.", """The difference has
    mean zero, so both start from one sum of squares. The variance divides it by $n - 1$, and the
    mean square by $n$.""", true=True, topic="factor")
ex.claim("factor_from_slope", FACTOR + "a slope is estimated in each fit.", """The factor
    $(n - 1)/n$ has nothing to do with fitting. One sum of squares is divided by $n - 1$ for the
    variance, and by $n$ for the mean square.""",
    true=False, topic="factor", mistake="factor_taken_for_lost_df")
ex.claim("forcing_may_reorder", """If a third variable is forced in first, the order of the two
    candidates may change.""", """They are then ranked by partial correlations, which depend on how
    each is correlated with the forced variable.""", true=True, topic="forcing")
ex.claim("forcing_keeps_order", """If a third variable is forced in first, the two $F$ statistics
    change but their order is kept.""", """With a variable forced in, the candidates are ranked
    by partial correlations. The one that overlaps more with that variable can lose its lead.""",
    true=False, topic="forcing", mistake="marginal_r")
ex.claim("unrelated_z_keeps_order", """Forcing in a variable that is uncorrelated with both
    candidates never changes their order.""", r"""Each partial correlation is then
    $r_j/\sqrt{1 - r_{yz}^2}$, so both are scaled alike.""", true=True, topic="forcing")
ex.claim("first_matters_more", """Entering first shows that a candidate matters more in the
    population than the other.""", """Entering first shows a larger absolute correlation in one
    sample. A small revision was enough to reverse that.""",
    true=False, topic="importance", mistake="entered_first_means_important")
ex.claim("first_fits_better", """Entering first shows only that a candidate fits this sample better
    on its own than the other.""", """The larger $F$ goes with the smaller residual sum of squares.
    That is all that the order shows.""", true=True, topic="importance")
ex.claim("slope_is_effect", """The slope of the first candidate to enter can be read as its causal
    effect on {{y}}.""", """Selection uses nothing but correlations. They do not tell a cause from a
    stand-in for one.""", true=False, topic="importance", mistake="selected_means_causal")
ex.claim("loser_is_useless", """On its own, the candidate that is passed over would explain under
    10% of the original variation.""", """The runner-up's correlation with the response is
    ${{other}}$, against the winner's ${{lead}}$.""", true=False, when=share >= 0.2, topic="loser",
    mistake="suppressed_means_uninformative")
ex.claim("each_explains_half", """On its own, each candidate explains over half of the variation in
    the original response.""", """The share explained is $r_j^2$. For the weaker candidate it is
    ${{(other)}}^2$, or about ${{share}}$.""",
    true=share > 0.5, when=abs(share - 0.5) > 0.005, topic="loser", mistake="r_not_squared")
SECOND = r"""With the winner in the model, the other's partial correlation is about ${{p}}$, which
    gives $F \approx {{f_partial}}$ on 1 and $n - 3$ degrees of freedom."""
ex.claim("second_f_unchanged", """For the original data, the runner-up has exactly the same $F$
    at the second step as at the first.""", SECOND, true=False,
    when=abs(f_partial - minimum(f1, f2)) > 0.1, topic="second_step", mistake="marginal_f_reused")
ex.claim("second_f_large", """For the original data, the $F$ statistic for adding the runner-up
    at the second step exceeds $0.5$.""", SECOND, true=f_partial > 0.5,
    when=abs(f_partial - 0.5) > 0.05, topic="second_step", mistake="marginal_f_reused")
ex.claim("fits_close", """For the original data, the two one-predictor fits differ by less than
    $0.15$ in root mean square.""", r"""The two fits differ by
    $\sqrt{(r_1^2 + r_2^2 - 2 r_{12} r_1 r_2)(n - 1)/n} \approx {{rms}}$.""",
    true=rms < 0.15, when=abs(rms - 0.15) > 0.005, topic="distance",
    mistake="high_rho_guarantees_like_fits")
ex.claim("agree_on_new_cases", """Any two fits that are close on this sample must give close
    predictions on new cases.""", """The two fits agree because the candidates move together here.
    In a new case where the candidates part, so do the predictions.""",
    true=False, topic="new_cases", mistake="like_fits_guarantee_like_predictions")
ex.claim("part_on_new_cases", """Two fits that are close on this sample can give very different
    predictions on new cases.""", """The predictions differ by $r_1 x_1 - r_2 x_2$, which is small
    only while the candidates move together.""", true=True, topic="new_cases")
ex.claim("ranking_needs_no_model", """Whatever the distribution of the errors, ranking by $F$ agrees
    with ranking by residual sum of squares.""", """That is algebra. Assumptions are needed only to
    turn an $F$ statistic into a $p$-value.""", true=True, topic="algebra")
ex.claim("ranking_needs_normality", """If the errors are not normal, ranking by $F$ may disagree
    with ranking by residual sum of squares.""", """The two rankings agree for any data, as a matter
    of algebra. Normality is needed only for the exact distribution of $F$.""",
    true=False, topic="algebra", mistake="ranking_needs_normality")
ex.claim("f_test_assumes", """The exact $F$ test assumes a linear mean, and independent normal
    errors of equal variance.""", """Under those conditions, and with no true effect, the $F$ of a
    candidate named in advance has exactly the $F$ distribution.""", true=True, topic="assumptions")
ex.claim("normal_predictors", """The exact $F$ test assumes that the predictors, as well as the
    errors, are normal.""", """The $F$ test treats the predictors as fixed. It needs a linear mean,
    and independent normal errors of equal variance.""",
    true=False, topic="assumptions", mistake="predictors_must_be_normal")
ex.claim("winner_p_exact", """Under the usual assumptions, the $F$ table gives an exact $p$-value
    for whichever candidate enters first.""", """The $F$ table is for one candidate named in
    advance. The larger of two statistics passes its critical value more often.""",
    true=False, topic="selection", mistake="selection_ignored")
ex.claim("winner_p_too_small", """Even under the usual assumptions, the $F$ table can overstate the
    evidence for a candidate chosen as the best.""", """The $F$ table is for one candidate named in
    advance. The larger of two statistics passes its critical value more often.""",
    true=True, topic="selection")

# Examples
ex.example(n=30, r12="0.990", r1="0.800", r2="0.795", r1_new="0.796", r2_new="0.799", claims={
    "opposite_moves": True, "each_explains_half": True, "second_f_large": False, "fits_close": True,
})
ex.oracle(_oracles.interpret)
