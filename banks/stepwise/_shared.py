"""The convention, the stories and the formulas that the forward-selection exercises share."""

from collections.abc import Mapping
from inspect import cleandoc

from exgen import Exercise, Formula, ceil, maximum, sign, sqrt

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

MODELS = """{{study}} models {{y}} ($y$) from $n = {{n}}$ observations. The candidate predictors are
    {{x1}} ($x_1$) and {{x2}} ($x_2$), with $r_{12} = {{r12}}$."""

F_METHOD = r"""**Method.** With an intercept and $x_j$ alone, $R^2 = r_j^2$, and the $F$ statistic
    for entering has 1 and $n - 2$ degrees of freedom."""

_R = """d <- read.csv("{{data_file}}")
entry <- function(y, x, ...)  # F for adding x to the intercept and ...
  coef(summary(lm(y ~ cbind(x, ...))))[2, "t value"]^2
"""
_PYTHON = """import numpy as np, pandas as pd, statsmodels.api as sm
d = pd.read_csv("{{data_file}}")
def entry(y, x, *kept):  # F for adding x to the intercept and kept
    X = sm.add_constant(np.column_stack([x, *kept]))
    return sm.OLS(y, X).fit().tvalues.iloc[1] ** 2
"""


def stepwise_exercise(
    name: str, title: str, *, stories: dict[str, dict[str, str]] = STORIES, working_places: int = 6
) -> Exercise:
    ex = Exercise(f"stepwise.{name}", title, convention=CONVENTION, working_places=working_places)
    ex.stories(stories)
    return ex


def close_candidates(
    ex: Exercise, *, lowest: str = "0.500", gap: str = "0.020", fewest: int = 4, alone: bool = True
) -> tuple[Formula, Formula, Formula, Formula]:
    """n, r12, r1 and r2 for two strongly correlated candidates, `alone` if no other variable is."""
    n = ex.given("n", "n", 20, 80, least=fewest)
    r12 = ex.given("r12", "r_{12}", "0.950", "0.995", "0.005")
    r1 = ex.given("r1", "r_1", lowest, "0.850", "0.001")
    r2 = ex.given("r2", "r_2", f"-{gap}", gap, "0.001", around=sign(r12) * r1)
    ex.correlations([r12], [r1, r2], of=["x1", "x2", "y"] if alone else [])
    ex.stories(ANY_SIGN, when=(r1 < 0) | (r12 < 0))
    return n, r12, r1, r2


def first_step(
    ex: Exercise, n: Formula, r1: Formula, r2: Formula, tag: str = "", data: str = "",
    prompt: str = "Which candidate enters first",
) -> tuple[Formula, Formula, Formula]:
    """Ask for both F statistics and for the candidate that enters first."""
    prime = "'" if tag else ""
    statistics = []
    for j, r in enumerate((r1, r2), start=1):
        f = ex.step(f"f{j}{tag}", f"F{prime}_{j}", (n - 2) * r**2 / (1 - r**2))
        ex.route(f, (n - 2) * (r**2 / (1 - r**2)))
        ex.route(f, r**2 / ((1 - r**2) / (n - 2)))
        ex.route(f, (r * sqrt(n - 2) / sqrt(1 - r**2)) ** 2)  # as the square of t
        ex.number(f, f"Find the $F$ statistic for entering $x_{j}${data}.", places=2, least=0)
        for name, df in (("n_for_df", n), ("n_minus_1_for_df", n - 1)):
            ex.mistake(name, f, df * r**2 / (1 - r**2), """Check the degrees of freedom. The
                intercept and the slope use one each, which leaves $n - 2$.""", slip=True)
        ex.mistake("r_not_squared", f, (n - 2) * r / (1 - r), """$F$ compares explained with
            unexplained variation, and the share explained is $r^2$, not $r$.""")
        statistics.append(f)
    f1, f2 = statistics
    first = ex.choice(f"first{tag}", f"{prompt}{data}?", shuffle=False,
                      x1=("$x_1$", f1 > f2), x2=("$x_2$", f2 > f1))
    ex.mistake("signed_r_ranked", first, first.rule(x1=r1 > r2, x2=r2 > r1), """You ranked the
        signed correlations. $F$ depends on $r^2$, so the larger absolute value wins.""")
    return f1, f2, first


def revised(
    ex: Exercise, n: Formula, r12: Formula, r1: Formula, r2: Formula
) -> tuple[Formula, Formula]:
    """The correlations with a second version of the response."""
    r1_new = ex.given("r1_new", "r'_1", "-0.010", "0.010", "0.001", around=r1)
    r2_new = ex.given("r2_new", "r'_2", "-0.010", "0.010", "0.001", around=r2)
    ex.correlations([r12], [r1_new, r2_new], of=["x1", "x2", "y_new"])
    ex.prefer("the revised correlations are new numbers",
              (r1_new != r1) & (r1_new != r2) & (r2_new != r2) & (r2_new != r1))
    ex.question(MODELS + r"""
        The original data give $r_1 = {{r1}}$ and $r_2 = {{r2}}$. The response is then measured
        afresh on the same cases; the predictors do not change. The revised data give
        $r'_1 = {{r1_new}}$ and $r'_2 = {{r2_new}}$. Selection starts from the intercept alone each
        time.""")
    offer_data(ex, n, r="""
        for (y in d[c("y", "y_new")])
          print(round(c(entry(y, d$x1), entry(y, d$x2)), 2))""", python="""
        for y in d.y, d.y_new:
            print(np.round([entry(y, d.x1), entry(y, d.x2)], 2))""")
    return r1_new, r2_new


def side_by_side(
    ex: Exercise, description: str, groups: Mapping[str, tuple[Formula, Formula]]
) -> None:
    """The two candidates' F statistics as bars, under one heading or several."""
    top = 5 * ceil(0.22 * maximum(*(f for pair in groups.values() for f in pair)))
    margin = 1.5 if len(groups) == 1 else 0.8
    figure = ex.figure(description, x=("", -margin, 3 * len(groups) - 2 + margin),
                       y=("$F$", 0, top))
    for at, (heading, (f1, f2)) in enumerate(groups.items()):
        figure.bar((3 * at, f1), places=2, label="$x_1$")
        figure.bar((3 * at + 1, f2), places=2, label="$x_2$", colour="orange")
        figure.heading(3 * at + 0.5, heading)
        for j, leads in ((1, f1 > f2), (2, f2 > f1)):
            figure.say(f"{heading}, $x_{j}$ has the larger $F$.", when=leads)


def both_versions(ex: Exercise, old: tuple[Formula, Formula], new: tuple[Formula, Formula]) -> None:
    side_by_side(ex, "The $F$ statistics for entering first, drawn from zero to keep their gap in "
                 "proportion.", {"In the original data": old, "In the revised data": new})


def offer_data(ex: Exercise, n: Formula, *, r: str, python: str) -> None:
    """The code follows lines that read the data and define the F for entering a model."""
    ex.data(n, ddof=1, r=_R + cleandoc(r), python=_PYTHON + cleandoc(python))
