"""Bell curves with an area shaded."""

from exgen import Exercise, Formula, exp, maximum, minimum

EDGE = 4
GRID = [k / 4 for k in range(-4 * EDGE, 4 * EDGE + 1)]


def _height(x: Formula | float, df: Formula | None) -> Formula:
    """The density of t, or without `df` the standard normal's, scaled to a peak of 1."""
    return exp(-(x**2) / 2) if df is None else (1 + x**2 / df) ** (-(df + 1) / 2)


def shaded(
    ex: Exercise, caption: str, axis: str, *spans: tuple[Formula | int, Formula | int],
    df: Formula | None = None,
) -> None:
    """The curve on a standard scale, shaded over each span."""
    figure = ex.figure(caption, x=(axis, -EDGE, EDGE), y=("", 0, 1.1))
    for low, high in spans:
        xs = [minimum(maximum(x, low), high) for x in GRID]
        figure.area((xs[0], 0), *((x, _height(x, df)) for x in xs), (xs[-1], 0), colour="blue")
    figure.line(*((x, _height(abs(x), df)) for x in GRID), colour="black")


def two_tails(ex: Exercise, symbol: str, statistic: Formula, df: Formula | None = None) -> None:
    shaded(ex, f"""The distribution of the statistic if $H_0$ is true. The $p$-value is the shaded
        area, which starts at the observed ${symbol}$ and at its mirror image.""", f"${symbol}$",
        (-EDGE, -abs(statistic)), (abs(statistic), EDGE), df=df)
