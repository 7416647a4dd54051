"""The convention, the stories and the formulas that the forward-selection exercises share."""

from exgen import Exercise, Formula, sign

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

MODELS = """{{study}} models {{y}} ($y$) from $n = {{n}}$ observations. The candidate predictors are
    {{x1}} ($x_1$) and {{x2}} ($x_2$), with $r_{12} = {{r12}}$."""

F_METHOD = r"""**Method.** With an intercept and $x_j$ alone, $R^2 = r_j^2$, and the $F$ statistic
    for entering has 1 and $n - 2$ degrees of freedom."""


def stepwise_exercise(name: str, title: str) -> Exercise:
    ex = Exercise(f"stepwise.{name}", title, convention=CONVENTION)
    ex.stories(STORIES)
    return ex


def close_candidates(
    ex: Exercise, *, lowest: str = "0.500", gap: str = "0.020", fewest: int = 4
) -> tuple[Formula, Formula, Formula, Formula]:
    """n, r12, r1 and r2 for two strongly correlated candidates."""
    n = ex.given("n", "n", 20, 80, least=fewest)
    r12 = ex.given("r12", "r_{12}", "0.950", "0.995", "0.005")
    r1 = ex.given("r1", "r_1", lowest, "0.850", "0.001")
    r2 = ex.given("r2", "r_2", f"-{gap}", gap, "0.001", around=sign(r12) * r1)
    ex.correlations([r12], [r1, r2])
    return n, r12, r1, r2


def first_step(
    ex: Exercise, n: Formula, r1: Formula, r2: Formula, tag: str = "", data: str = ""
) -> tuple[Formula, Formula, Formula]:
    """Ask for both F statistics and for the candidate that enters first."""
    prime = "'" if tag else ""
    statistics = []
    for j, r in enumerate((r1, r2), start=1):
        f = ex.step(f"f{j}{tag}", f"F{prime}_{j}", (n - 2) * r**2 / (1 - r**2))
        ex.route(f, (n - 2) * (r**2 / (1 - r**2)))
        ex.route(f, r**2 / ((1 - r**2) / (n - 2)))
        ex.number(f, f"Find the $F$ statistic for entering $x_{j}${data}.", places=2, least=0)
        for name, df in (("n_for_df", n), ("n_minus_1_for_df", n - 1)):
            ex.mistake(name, f, df * r**2 / (1 - r**2), """Check the degrees of freedom. The
                intercept and the slope use one each, which leaves $n - 2$.""")
        ex.mistake("r_not_squared", f, (n - 2) * r / (1 - r), """$F$ compares explained with
            unexplained variation, and the share explained is $r^2$, not $r$.""")
        statistics.append(f)
    f1, f2 = statistics
    first = ex.choice(f"first{tag}", f"Which candidate enters first{data}?", shuffle=False,
                      x1=("$x_1$", f1 > f2), x2=("$x_2$", f2 > f1))
    ex.mistake("signed_r_ranked", first, first.rule(x1=r1 > r2, x2=r2 > r1), """You ranked the
        signed correlations. $F$ depends on $r^2$, so the larger absolute value wins.""")
    return f1, f2, first


def revised(ex: Exercise, r12: Formula, r1: Formula, r2: Formula) -> tuple[Formula, Formula]:
    """The correlations with a slightly different response."""
    r1_new = ex.given("r1_new", "r'_1", "-0.010", "0.010", "0.001", around=r1)
    r2_new = ex.given("r2_new", "r'_2", "-0.010", "0.010", "0.001", around=r2)
    ex.correlations([r12], [r1_new, r2_new])
    ex.prefer("the revised correlations are new numbers",
              (r1_new != r1) & (r1_new != r2) & (r2_new != r2) & (r2_new != r1))
    ex.question(MODELS + r"""
        The original data give $r_1 = {{r1}}$ and $r_2 = {{r2}}$. A few responses are then
        corrected; the predictors do not change. The revised data give $r'_1 = {{r1_new}}$ and
        $r'_2 = {{r2_new}}$. Selection starts from the intercept alone each time.""")
    return r1_new, r2_new
