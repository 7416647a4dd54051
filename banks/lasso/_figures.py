"""The two pictures of the lasso with two predictors: its path, and its map of active sets."""

from itertools import product

from exgen import Exercise, Formula, ceil, maximum, minimum, sign

Pair = tuple[Formula, Formula]

_FAR = 400  # far enough along a boundary to leave any axes


def path(ex: Exercise, rho: Formula, c1: Formula, c2: Formula, lam: Formula | None = None) -> None:
    """Both coefficients against the penalty. With two predictors, neither ever leaves the path."""
    e1, e2 = c1 - rho * c2, c2 - rho * c1  # the least-squares coefficients, times 1 - rho^2
    smaller, scale = minimum(abs(e1), abs(e2)), 1 - rho**2
    first, second = maximum(abs(c1), abs(c2)), smaller / (1 - rho * sign(e1 * e2))
    right = ceil(10 * (first if lam is None else maximum(first, lam)) + 0.5) / 10
    low = -ceil(0.2 - 5 * minimum(e1, e2, 0) / scale) / 5
    high = ceil(0.2 + 5 * maximum(e1, e2, 0) / scale) / 5
    figure = ex.figure(r"The lasso path: each coefficient as the penalty $\lambda$ varies.",
                       x=(r"Penalty $\lambda$", 0, right), y=("Coefficient", low, high))
    figure.line((0, 0), (right, 0), colour="grey")
    for j, e, colour in ((1, e1, "blue"), (2, e2, "orange")):
        bend = sign(e) * (abs(e) - smaller) / scale
        figure.line((0, e / scale), (second, bend), (first, 0), (right, 0),
                    label=f"$x_{j}$", colour=colour, dashed=j == 2)
    for j, lead, other in ((1, c1, c2), (2, c2, c1)):
        figure.say(rf"As $\lambda$ falls, $x_{j}$ joins first.", when=abs(lead) > abs(other))
    figure.say("The two predictors join together.", when=abs(c1) == abs(c2))
    figure.say("Their paths coincide.", when=c1 == c2)
    if lam is None:
        figure.point((first, 0), label="first entry")
        figure.point((second, 0), label="second entry", hollow=True)
        figure.say(r"""The entries are marked at $\lambda = {{lam_first}}$ and
            $\lambda \approx {{lam_second}}$. The path is straight between them, and ends in the
            least-squares fit at $\lambda = 0$.""")
        return
    figure.line((lam, low), (lam, high), label=r"$\lambda = {{lam}}$", colour="grey")
    alone = (second <= lam) & (lam < first)
    for active, when in {
        "neither predictor is": first <= lam,
        "only $x_1$ is": alone & (abs(c1) > abs(c2)),
        "only $x_2$ is": alone & (abs(c2) > abs(c1)),
        "both predictors are": lam < second,
    }.items():
        figure.say(r"At the vertical line, $\lambda = {{lam}}$, " f"{active} active.", when=when)


def plane(ex: Exercise, rho: Formula, lam: Formula, old: Pair, new: Pair) -> None:
    """The active set for any c1 and c2 near two versions with one active predictor each."""
    across, up = (ceil(100 * (a + b) - 0.5) / 200 for a, b in zip(old, new, strict=True))
    moves = (abs(a - b) for a, b in zip(old, new, strict=True))
    reach = ceil(50 * maximum(*moves) + 1.5) / 100
    figure = ex.figure(
        r"""The active set for each $(c_1, c_2)$ near the data, at $\rho = {{rho}}$ and
        $\lambda = {{lam}}$.""",
        x=("$c_1$", across - 1.7 * reach, across + 1.7 * reach),
        y=("$c_2$", up - reach, up + reach),
    )

    def at(s1: int, s2: int, b1: int, b2: int) -> Pair:
        """The correlations that leave these coefficients residual correlations of ±lam."""
        return s1 * lam + b1 + rho * b2, s2 * lam + rho * b1 + b2

    for s in (1, -1):
        far = s * _FAR
        figure.area(at(s, -1, 0, 0), at(s, -1, far, 0), at(s, 1, far, 0), at(s, 1, 0, 0),
                    label="$x_1$ alone", colour="blue")
        figure.area(at(-1, s, 0, 0), at(-1, s, 0, far), at(1, s, 0, far), at(1, s, 0, 0),
                    label="$x_2$ alone", colour="orange")
    corners = list(product((1, -1), repeat=2))
    for s1, s2 in corners:
        far1, far2 = s1 * _FAR, s2 * _FAR
        figure.area(at(s1, s2, 0, 0), at(s1, s2, far1, 0), at(s1, s2, far1, far2),
                    at(s1, s2, 0, far2), label="both active", colour="green")
    square = [(lam, lam), (lam, -lam), (-lam, -lam), (-lam, lam)]
    figure.area(*square, label="neither active")
    figure.line(*square, square[0], colour="grey")
    for s1, s2 in corners:
        figure.line(at(s1, s2, s1 * _FAR, 0), at(s1, s2, 0, 0), at(s1, s2, 0, s2 * _FAR),
                    colour="grey")
    figure.line(old, new, colour="grey", dashed=True)
    figure.point(old, label="original data")
    figure.point(new, label="revised data", hollow=True)
    leads = [{1: abs(c1) > abs(c2), 2: abs(c2) > abs(c1)} for c1, c2 in (old, new)]
    for j in (1, 2):
        figure.say(f"""The revision carries the data from the region of $x_{j}$ alone into that of
            $x_{3 - j}$ alone.""", when=leads[0][j] & leads[1][3 - j])
        figure.say(f"Both versions of the data lie where $x_{j}$ is active alone.",
                   when=leads[0][j] & leads[1][j])
