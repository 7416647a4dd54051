"""The convention, the stories and the feedback that the forward-selection exercises share."""

CONVENTION = r"""
    **Forward selection.** Each variable is centred and divided by its sample standard deviation,
    so its sum of squares over the $n$ observations is $n - 1$. Write $r_j$ for the sample
    correlation of the candidate $x_j$ with the response $y$, and $r_{12}$ for that of $x_1$ with
    $x_2$. Every model has an intercept. Each step adds the candidate with the largest $F$
    statistic for entering the current model.
"""

STORIES = {
    name: dict(zip(("study", "y", "x1", "x2", "z"), words, strict=True))
    for name, words in {
        "lungs": (
            "A physiologist", "lung capacity", "standing height", "arm span", "age",
        ),
        "rivers": (
            "A hydrologist", "peak river flow", "rainfall at the upper gauge",
            "rainfall at the lower gauge", "soil moisture",
        ),
        "fish": (
            "A fishery", "the weight of a trout", "total length", "fork length", "age",
        ),
        "cars": (
            "A test laboratory", "fuel use", "engine power", "engine torque", "vehicle weight",
        ),
        "reading": (
            "A school", "reading comprehension", "a spoken vocabulary score",
            "a written vocabulary score", "age",
        ),
        "concrete": (
            "An engineer", "the final strength of concrete", "strength after five days",
            "strength after seven days", "cement content",
        ),
    }.items()
}

# The usual stories would be absurd with a negative correlation.
ANY_SIGN = {
    name: dict(zip(("study", "y", "x1", "x2", "z"), words, strict=True))
    for name, words in {
        "genes": (
            "A laboratory", "drug response", "the activity of one gene", "that of its neighbour",
            "dose",
        ),
        "spectra": (
            "A mill", "the protein content of flour", "reflectance at one wavelength",
            "reflectance at another", "moisture",
        ),
        "markets": (
            "An analyst", "a fund's return", "the return on one index", "that on another",
            "a bond yield",
        ),
    }.items()
}

# For candidates that are related, but are not two measures of one thing.
DISTINCT = {
    name: dict(zip(("study", "y", "x1", "x2"), words, strict=True))
    for name, words in {
        "lungs": ("A physiologist", "lung capacity", "standing height", "body weight"),
        "rivers": ("A hydrologist", "peak river flow", "rainfall", "soil moisture"),
        "fish": ("A fishery", "the growth of trout", "feed supplied", "water temperature"),
        "cars": ("A test laboratory", "fuel use", "engine power", "vehicle weight"),
        "reading": ("A school", "reading comprehension", "vocabulary", "time spent reading"),
        "shops": ("A retailer", "a shop's sales", "floor area", "passing foot traffic"),
    }.items()
}

DEGREES_OF_FREEDOM = """Check the degrees of freedom. The
    intercept and the slope use one each, which leaves $n - 2$."""
R_NOT_SQUARED = """$F$ compares explained with
    unexplained variation, and the share explained is $r^2$, not $r$."""
SIGNED_R = """You ranked the
    signed correlations. $F$ depends on $r^2$, so the larger absolute value wins."""
