"""The convention, the stories and the feedback that the lasso exercises share."""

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

# The usual stories would be absurd with a negative correlation.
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
FITTED_ALONE = """That is how a predictor is fitted when it is active
    alone. Correlated predictors share the work, so solve both equations together."""
PENALTY_LEFT_OUT = r"""That is the least-squares coefficient. In the lasso's
    equations, each active predictor keeps a residual correlation of size $\lambda$, not 0."""
