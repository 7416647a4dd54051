"""A small change in the response may switch the selected predictor, yet barely move the fit."""

from exgen import Formula, minimum, sqrt, where

from . import _oracles
from ._shared import NO_SHRINKAGE, RAW_CORRELATION, lasso_exercise, shrunk
from ._software import CLEAR_OF_THE_BOUND, descent_error, stalls
from ._versions import SETTING, two_versions

ex = lasso_exercise("switch", "A small change in the response")
rho, lam, old, new = two_versions(ex)
ex.question(SETTING + " For each version of the data, exactly one predictor is active.")


def unfinished(c1: Formula, c2: Formula) -> Formula:
    """What a solver may leave on x1, which it tries first, of a fit that belongs to x2."""
    return where(stalls(rho, lam, c1, c2) & (abs(c2) > abs(c1)), descent_error(rho), 0)


def fit(c1: Formula, c2: Formula, tag: str, prime: str, data: str) -> tuple[Formula, Formula]:
    selected = ex.choice(
        f"selected{tag}", f"Which predictor is active for the {data} data?", shuffle=False,
        x1=("$x_1$", abs(c1) > abs(c2)), x2=("$x_2$", abs(c2) > abs(c1)),
    )
    lead, other = where(selected.is_("x1"), c1, c2), where(selected.is_("x1"), c2, c1)
    b = ex.step(f"b{tag}", f"b{prime}", shrunk(lead, lam))
    resid = ex.step(f"resid{tag}", f"g{prime}", other - rho * b)
    ex.require(f"one predictor is active for the {data} data",
               (abs(lead) > lam) & (abs(resid) <= lam))
    ex.number(b, f"Find its coefficient, $b{prime}$.", places=4, least=-1, most=1)
    ex.number(resid, f"Find the residual correlation $g{prime}$ of the other predictor.",
              places=4, least=-2, most=2)
    for j in (1, 2):
        ex.explain(f"""**The {data} data.** $x_{j}$ has the larger absolute correlation with the
            response, so it is the active predictor, and $x_{3 - j}$ is left with $g{prime}$:""",
            b, resid, when=selected.is_(f"x{j}"))
    ex.software(b, error=unfinished(c1, c2))
    ex.software(resid, error=minimum(unfinished(c1, c2), CLEAR_OF_THE_BOUND))
    ex.mistake("no_shrinkage", b, lead, NO_SHRINKAGE)
    ex.mistake("raw_correlation", resid, other, RAW_CORRELATION)
    return selected, b


ex.explain(r"""**Method.** A predictor that is active alone has its correlation with the response,
    moved towards zero by $\lambda$, as its coefficient.""")
selected, b = fit(*old, "", "", "original")
selected_new, b_new = fit(*new, "_new", "'", "revised")
switched = selected != selected_new
across = sqrt(b**2 + b_new**2 - 2 * rho * b * b_new)
rms = ex.step("rms", r"\mathrm{RMS}", where(switched, across, abs(b - b_new)))
ex.cases(switches=switched, stays=~switched)
ex.number(rms, r"""Find the root-mean-square difference $\lVert\hat y - \hat y'\rVert/\sqrt{n}$
    between the two vectors of fitted values.""", places=4, least=0)
ex.software(rms, error=(unfinished(*old) + unfinished(*new)) * sqrt(2 * (1 - abs(rho))))

ex.explain(r"""**The fits.** They use different predictors, whose correlation is $\rho$. Expanding
    the square of their difference,""", rms, when=switched)
ex.explain("**The fits.** Both are multiples of one scaled predictor, so", rms, when=~switched)
ex.explain(r"""**Check.** Neither $\lvert g\rvert$ nor $\lvert g'\rvert$ exceeds
    $\lambda = {{lam}}$, so both fits meet the KKT conditions.""")

ex.mistake("coefficient_distance", rms, sqrt(b**2 + b_new**2), r"""That is the distance between the
    coefficient vectors. The fitted values are closer than that, because the predictors are
    correlated: include the cross term $-2\rho b b'$.""", when=switched)
ex.mistake("sizes_compared", rms, abs(b - b_new), r"""You compared the sizes of the coefficients,
    but they multiply different predictors. Expand $\lVert\hat y - \hat y'\rVert^2/n$.""",
    when=switched)
ex.mistake("switch_assumed", rms, across, r"""Both fits use the same predictor here, and its
    correlation with itself is 1, not $\rho$.""", when=~switched)

ex.oracle(_oracles.switch)
ex.example(rho="0.99", lam="0.20", c1="0.800", c2="0.793", c1_new="0.793", c2_new="0.800",
           selected="x1", b="0.600", resid="0.199",
           selected_new="x2", b_new="0.600", resid_new="0.199", rms="0.0849")
ex.example(rho="0.98", lam="0.10", c1="0.50", c2="0.484", c1_new="0.484", c2_new="0.50",
           selected="x1", b="0.40", resid="0.092",
           selected_new="x2", b_new="0.40", resid_new="0.092", rms="0.08")
