"""A small change in the response may switch the selected predictor, yet barely move the fit."""

from exgen import Exercise, minimum, sign, sqrt, where

from . import _figures, _oracles, _snippets
from ._software import CLEAR_OF_THE_BOUND, stalls, unfinished
from ._wording import ANY_SIGN, CONVENTION, NO_SHRINKAGE, RAW_CORRELATION, STORIES

ex = Exercise("lasso.switch", "A small change in the response", convention=CONVENTION)
ex.about("Refits the lasso after a small change in the response, and compares the two fits.",
         topic="lasso", order=80, level="advanced", minutes=12,
         assumes="The lasso's KKT conditions; correlated predictors",
         cases={"switches": "The other predictor is selected after the change.",
                "stays": "The same predictor is selected both times."})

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

# Question. Each fit is worked from the choice before it, so it follows through from the student's.
ex.stories(STORIES)
ex.stories(ANY_SIGN, when=minimum(rho, c1) < 0)
ex.question(r"""
    {{study}} models {{y}} ($y$) from {{x1}} ($x_1$) and {{x2}} ($x_2$) with the lasso.
    The predictors have $\rho = {{rho}}$ and the penalty is $\lambda = {{lam}}$. The original data
    give $c_1 = {{c1}}$ and $c_2 = {{c2}}$. The response is then measured afresh on the same cases,
    and centred and scaled as before; $X$ does not change. The revised data give
    $c'_1 = {{c1_new}}$ and $c'_2 = {{c2_new}}$. """
    "For each version of the data, exactly one predictor is active.")

selected = ex.choice("selected", "Which predictor is active for the original data?", shuffle=False,
                     x1=("$x_1$", abs(c1) > abs(c2)), x2=("$x_2$", abs(c2) > abs(c1)))
lead = where(selected.is_("x1"), c1, c2)
other = where(selected.is_("x1"), c2, c1)
b = ex.step("b", "b", where(lead > 0, lead - lam, lead + lam))
resid = ex.step("resid", "g", other - rho * b)
ex.require("one predictor is active for the original data", (abs(lead) > lam) & (abs(resid) <= lam))
ex.number(b, "Find its coefficient, $b$.", places=4, least=-1, most=1)
ex.number(resid, "Find the residual correlation $g$ of the other predictor.",
          places=4, least=-2, most=2)

selected_new = ex.choice(
    "selected_new", "Which predictor is active for the revised data?", shuffle=False,
    x1=("$x_1$", abs(c1_new) > abs(c2_new)), x2=("$x_2$", abs(c2_new) > abs(c1_new)),
)
lead_new = where(selected_new.is_("x1"), c1_new, c2_new)
other_new = where(selected_new.is_("x1"), c2_new, c1_new)
b_new = ex.step("b_new", "b'", where(lead_new > 0, lead_new - lam, lead_new + lam))
resid_new = ex.step("resid_new", "g'", other_new - rho * b_new)
ex.require("one predictor is active for the revised data",
           (abs(lead_new) > lam) & (abs(resid_new) <= lam))
ex.number(b_new, "Find its coefficient, $b'$.", places=4, least=-1, most=1)
ex.number(resid_new, "Find the residual correlation $g'$ of the other predictor.",
          places=4, least=-2, most=2)

switched = selected != selected_new
across = sqrt(b**2 + b_new**2 - 2 * rho * b * b_new)
rms = ex.step("rms", r"\mathrm{RMS}", where(switched, across, abs(b - b_new)))
ex.cases(switches=switched, stays=~switched)
ex.number(rms, r"""Find the root-mean-square difference $\lVert\hat y - \hat y'\rVert/\sqrt{n}$
    between the two vectors of fitted values.""", places=4, least=0)

# Solution
ex.explain(r"""**Method.** A predictor that is active alone has its correlation with the response,
    moved towards zero by $\lambda$, as its coefficient.""")
for j, k in ((1, 2), (2, 1)):
    ex.explain(f"""**The original data.** $x_{j}$ has the larger absolute correlation with the
        response, so it is the active predictor, and $x_{k}$ is left with $g$:""",
        b, resid, when=selected.is_(f"x{j}"))
for j, k in ((1, 2), (2, 1)):
    ex.explain(f"""**The revised data.** $x_{j}$ has the larger absolute correlation with the
        response, so it is the active predictor, and $x_{k}$ is left with $g'$:""",
        b_new, resid_new, when=selected_new.is_(f"x{j}"))
ex.explain(r"""**The fits.** They use different predictors, whose correlation is $\rho$. Expanding
    the square of their difference,""", rms, when=switched)
ex.explain("**The fits.** Both are multiples of one scaled predictor, so", rms, when=~switched)
ex.explain(r"""**Check.** Neither $\lvert g\rvert$ nor $\lvert g'\rvert$ exceeds
    $\lambda = {{lam}}$, so both fits meet the KKT conditions.""")
_figures.plane(ex, rho, lam, (c1, c2), (c1_new, c2_new))
ex.data(50, ddof=0, **_snippets.SWITCH)
stray, stray_new = unfinished(rho, lam, c1, c2), unfinished(rho, lam, c1_new, c2_new)
ex.software(b, error=stray)
ex.software(resid, error=minimum(stray, CLEAR_OF_THE_BOUND))
ex.software(b_new, error=stray_new)
ex.software(resid_new, error=minimum(stray_new, CLEAR_OF_THE_BOUND))
ex.software(rms, error=(stray + stray_new) * sqrt(2 * (1 - abs(rho))))
ex.software(needs=~stalls(rho, lam, c1, c2) & ~stalls(rho, lam, c1_new, c2_new))

# Mistakes
ex.mistake("no_shrinkage", b, lead, NO_SHRINKAGE)
ex.mistake("raw_correlation", resid, other, RAW_CORRELATION)
ex.mistake("no_shrinkage", b_new, lead_new, NO_SHRINKAGE)
ex.mistake("raw_correlation", resid_new, other_new, RAW_CORRELATION)
ex.mistake("coefficient_distance", rms, sqrt(b**2 + b_new**2), r"""That is the distance between the
    coefficient vectors. The fitted values are closer than that, because the predictors are
    correlated: include the cross term $-2\rho b b'$.""", when=switched)
ex.mistake("sizes_compared", rms, abs(b - b_new), r"""You compared the sizes of the coefficients,
    but they multiply different predictors. Expand $\lVert\hat y - \hat y'\rVert^2/n$.""",
    when=switched)
ex.mistake("switch_assumed", rms, across, r"""Both fits use the same predictor here, and its
    correlation with itself is 1, not $\rho$.""", when=~switched)

# Examples
ex.example(rho="0.99", lam="0.20", c1="0.800", c2="0.793", c1_new="0.793", c2_new="0.800",
           selected="x1", b="0.600", resid="0.199",
           selected_new="x2", b_new="0.600", resid_new="0.199", rms="0.0849")
ex.example(rho="0.98", lam="0.10", c1="0.50", c2="0.484", c1_new="0.484", c2_new="0.50",
           selected="x1", b="0.40", resid="0.092",
           selected_new="x2", b_new="0.40", resid_new="0.092", rms="0.08")
ex.oracle(_oracles.switch)
