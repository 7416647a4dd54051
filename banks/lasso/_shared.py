"""The convention, the stories and the formulas that the lasso exercises share."""

from exgen import Exercise, Formula, minimum, where

CONVENTION = r"""
    **The lasso.** The response $y$ and each predictor $x_j$ are centred and scaled so that
    $y^\top y/n = x_j^\top x_j/n = 1$. The lasso minimizes
    $\frac{1}{2n}\lVert y - X\beta\rVert^2 + \lambda\lVert\beta\rVert_1$.
    Write $\rho = x_1^\top x_2/n$ and $c_j = x_j^\top y/n$. A fit with residual
    $r = y - X\hat\beta$ leaves $x_j$ the *residual correlation* $x_j^\top r/n$.
    A predictor is *active* if its coefficient is not zero.
"""

STORIES = {
    name: dict(zip(("study", "y", "x1", "x2", "x3"), words, strict=True))
    for name, words in {
        "forest": (
            "A forester", "timber volume", "trunk diameter", "crown width", "tree height",
        ),
        "housing": (
            "A valuer", "sale price", "floor area", "heated volume", "plot size",
        ),
        "clinic": (
            "A clinic", "body fat", "waist circumference", "hip circumference", "body weight",
        ),
        "wheat": (
            "An agronomist", "wheat yield", "canopy greenness", "leaf area", "soil nitrogen",
        ),
        "power": (
            "A utility", "summer electricity use", "peak temperature", "mean temperature",
            "hours of sunshine",
        ),
        "shop": (
            "An online shop", "daily revenue", "site visits", "page views", "advertising spend",
        ),
    }.items()
}

# For exercises that draw correlations of either sign.
ANY_SIGN = {
    name: dict(zip(("study", "y", "x1", "x2", "x3"), words, strict=True))
    for name, words in {
        "genes": (
            "A laboratory", "drug response", "the activity of one gene", "that of another",
            "that of a third",
        ),
        "lakes": ("An ecologist", "algal growth", "water acidity", "lake depth", "salinity"),
        "funds": (
            "An analyst", "a fund's return", "the oil price", "an exchange rate", "a bond yield",
        ),
        "wine": ("A winery", "a tasting score", "residual sugar", "acidity", "tannin"),
        "air": ("A city", "ozone level", "wind speed", "humidity", "air pressure"),
        "alloy": (
            "A foundry", "the toughness of an alloy", "nickel content", "cooling rate", "hardness",
        ),
    }.items()
}

MODELS = "{{study}} models {{y}} ($y$) from {{x1}} ($x_1$) and {{x2}} ($x_2$) with the lasso."

NO_SHRINKAGE = r"""
    That is the least-squares coefficient. The penalty pulls an active coefficient towards zero by
    $\lambda$.
"""
RAW_CORRELATION = r"""
    That is the correlation with $y$ itself. The KKT condition concerns what is left of it once
    the active predictor is fitted: subtract $\rho$ times the active coefficient.
"""
ABSOLUTE_VALUE = r"""
    The bound is on the absolute value. A residual correlation below $-\lambda$ breaks it too.
"""


def lasso_exercise(
    name: str, title: str, *, stories: dict[str, dict[str, str]] = STORIES, working_places: int = 6
) -> Exercise:
    ex = Exercise(f"lasso.{name}", title, convention=CONVENTION, working_places=working_places)
    ex.stories(stories)
    return ex


def mind_signs(ex: Exercise, *correlations: Formula) -> None:
    """The usual stories would be absurd with a negative correlation."""
    ex.stories(ANY_SIGN, when=minimum(*correlations) < 0)


def penalty(ex: Exercise) -> Formula:
    lam = ex.given("lam", r"\lambda", "0.05", "0.30", "0.01")
    ex.require("the penalty lam is positive", lam > 0)
    return lam


def shrunk(c: Formula, lam: Formula) -> Formula:
    """The coefficient of a predictor that is active alone."""
    return where(c > 0, c - lam, c + lam)


def active_pair(
    ex: Exercise, rho: Formula, c: tuple[Formula, Formula], a: tuple[Formula, Formula]
) -> tuple[Formula, Formula]:
    """Both coefficients, from the right-hand sides `a` of the KKT equations, and mistakes."""
    a1, a2 = a
    b1 = ex.step("b1", r"\hat\beta_1", (a1 - rho * a2) / (1 - rho**2))
    b2 = ex.step("b2", r"\hat\beta_2", (a2 - rho * a1) / (1 - rho**2))
    ex.route(b1, a1 - rho * b2)
    ex.route(b2, a2 - rho * b1)
    ex.route(b2, (a1 - b1) / rho)
    for b, own, other in ((b1, a1, a2), (b2, a2, a1)):
        ex.route(b, 1 / (1 - rho**2) * own - rho / (1 - rho**2) * other)  # by the inverse matrix
    ex.prefer("neither coefficient is tiny", (abs(b1) >= 0.01) & (abs(b2) >= 0.01))
    ex.mistake("fitted_alone", [b1, b2], a, """That is how a predictor is fitted when it is active
        alone. Correlated predictors share the work, so solve both equations together.""")
    ex.mistake("penalty_left_out", a, c, r"""That is the least-squares coefficient. In the lasso's
        equations, each active predictor keeps a residual correlation of size $\lambda$, not 0.""")
    return b1, b2
