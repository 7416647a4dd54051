"""Leverage, the standardized residual and Cook's distance of one observation."""

from exgen import Exercise, rounded, sqrt

ex = Exercise("regression.influence", "How much does one point matter?", working_places=4)
ex.about("Finds a point's leverage, standardized residual and Cook's distance, and judges it.",
         topic="regression", order=90, level="intermediate", minutes=9,
         assumes="Simple regression; leverage; standardized residuals; Cook's distance",
         cases={"influential": "Cook's distance is above 1.",
                "outlying": "The residual is large, but the leverage too low for much influence.",
                "neither": "The point is neither an outlier nor influential."})

# Givens
n = ex.given("n", "n", 12, 25, least=4)
b0 = ex.given("b0", "b_0", "12.0", "30.0", "0.1")
b1 = ex.given("b1", "b_1", "1.20", "2.40", "0.01")
s = ex.given("s", "s", "2.50", "6.00", "0.01")
x_mean = ex.given("x_mean", r"\bar x", "18.0", "26.0", "0.1")
x = ex.given("x", "x_i", 3, 24, around=rounded(x_mean, 0))
own = (x - x_mean) ** 2 * n / (n - 1)  # what the point itself adds to Sxx
sxx = ex.given("sxx", "S_{xx}", 200, 600, around=rounded(own, 0))
y = ex.given("y", "y_i", -15, 15, around=rounded(b0 + b1 * x, 0))
ex.require("the spreads are positive", (s > 0) & (sxx > own))

# Working
h = ex.step("h", "h_i", 1 / n + (x - x_mean) ** 2 / sxx)
e = ex.step("e", "e_i", y - (b0 + b1 * x))
r = ex.step("r", "r_i", e / (s * sqrt(1 - h)))
cook = ex.step("cook", "D_i", r**2 / 2 * (h / (1 - h)))
ex.route(cook, r**2 * h / (2 * (1 - h)))
ex.route(cook, e**2 * h / (2 * s**2 * (1 - h) ** 2))
ex.require("the other points can supply the rest of the RSS", r**2 < n - 2)
ex.prefer("the residual is neither tiny nor most of the RSS",
          (abs(r) > 0.8) & (r**2 < 0.65 * (n - 2)))
ex.prefer("both measures are clear of their cut-offs",
          (abs(abs(r) - 2) > 0.1) & ((cook < 0.7) | (cook > 1.1)) & (cook > 0.04) & (cook < 3))
influential, outlying = cook > 1, (cook <= 1) & (abs(r) > 2)
neither = (cook <= 1) & (abs(r) <= 2)
ex.cases(influential=influential, outlying=outlying, neither=neither)

# Question
ex.stories({
    "deliveries": {"who": "A courier", "units": "deliveries", "x_is": "distance in kilometres",
                   "y_is": "time in minutes"},
    "trees": {"who": "A forester", "units": "oaks", "x_is": "trunk diameter in centimetres",
              "y_is": "age in years"},
})
ex.question(r"""{{who}} regressed {{y_is}} ($y$) on {{x_is}} ($x$) for $n = {{n}}$ {{units}}. The
    least-squares line is $\hat y = {{b0}} + {{b1}} x$, with residual standard error $s = {{s}}$.
    Also $\bar x = {{x_mean}}$ and $S_{xx} = \sum (x_j - \bar x)^2 = {{sxx}}$. One of these
    {{units}} has $x_i = {{x}}$ and $y_i = {{y}}$.""")
ex.number(h, "Find its leverage $h_i$, the diagonal entry of the hat matrix.",
          places=4, least=0, most=1)
ex.number(r, """Find its standardized residual $r_i$: the residual over its own standard error,
    estimated with $s$ (the internally studentized residual).""", places=3)
ex.number(cook, "Find its Cook's distance $D_i$.", places=3, least=0)
verdict = ex.choice(
    "verdict", r"""Call a point an outlier if $\lvert r_i \rvert > 2$, and influential if $D_i > 1$.
    What is this one?""", shuffle=False,
    influential=("Influential, whether or not it is an outlier", influential),
    outlying=("An outlier, but not influential", outlying),
    neither=("Neither an outlier nor influential", neither))

# Solution
ex.explain("**Leverage** ignores $y$, and grows with the distance of $x_i$ from the mean:", h)
ex.explain(r"""**Residual.** A point pulls the line towards itself, so its residual has the standard
    error $s \sqrt{1 - h_i}$, which is less than $s$.""", e, r)
ex.explain("""**Cook's distance** measures how far the fitted values move when the point is left
    out. It combines the two, and divides by the number of coefficients, 2.""", cook)
ex.explain("""$D_i > 1$, so the point is influential. Check it, and report the fit with and without
    it; influence alone is no reason to delete it.""", when=influential)
ex.explain(r"""$\lvert r_i \rvert > 2$ but $D_i \le 1$: it is an outlier, with too little leverage
    to be influential.""", when=outlying)
ex.explain(r"$\lvert r_i \rvert \le 2$ and $D_i \le 1$, so it is neither.", when=neither)
ends = (x_mean - 10, x_mean + 26)
figure = ex.figure("The line, fitted with the point and without it.", x="$x$", y="$y$")
figure.line(*((at, b0 + b1 * at) for at in ends), colour="black", label="With")
figure.line(*((at, b0 + b1 * at - e / (1 - h) * (1 / n + (at - x_mean) * (x - x_mean) / sxx))
              for at in ends), colour="orange", dashed=True, label="Without")
figure.point((x, y), colour="blue", label="The point")

# Mistakes
ex.mistake("one_over_n_left_out", h, (x - x_mean) ** 2 / sxx,
           r"Add $1/n$: because of the intercept, even a point at $\bar x$ has that leverage.")
ex.mistake("residual_reversed", e, -e, "A residual is observed minus fitted.", slip=True)
ex.mistake("leverage_left_out", r, e / s,
           r"A residual varies less than an error does. Divide by $s \sqrt{1 - h_i}$, not by $s$.")
ex.mistake("no_root", r, e / (s * (1 - h)),
           "$1 - h_i$ scales the residual's variance, so take its square root.")
ex.mistake("one_coefficient", cook, 2 * cook,
           "Divide by the number of coefficients, which is 2 with the intercept.")
ex.mistake("not_squared", cook, abs(r) / 2 * h / (1 - h),
           "Cook's distance is a squared distance, and uses $r_i^2$.")
ex.mistake("outlier_taken_as_influential", verdict,
           verdict.rule(influential=abs(r) > 2, neither=True),
           "The residual alone does not settle influence, which needs leverage too. Use $D_i$.")

# Examples
# h = 0.05 + 0.31 = 0.36 and the residual is 8, with the standard error 4 × 0.8. D = 3.125 × 9/16.
ex.example(n=20, b0=20, b1=2, s=4, x_mean="19.5", x=35, sxx=775, y=98,
           h="0.3600", r="2.500", cook="1.758", verdict="influential")


@ex.oracle
def by_fitting_data(
    n: int, b0: float, b1: float, s: float, x_mean: float, x: float, sxx: float, y: float
) -> dict[str, float | str]:
    import numpy as np
    from statsmodels.regression.linear_model import OLS

    # Data with these summaries, whose first row is the point.
    steps = np.linspace(-1, 1, n - 1)
    xs = np.append(x, np.full(n - 1, (n * x_mean - x) / (n - 1)))
    xs[1:] += steps * np.sqrt((sxx - n * xs.var()) / (steps @ steps))
    design = np.column_stack([np.ones(n), xs])
    basis, _ = np.linalg.qr(np.column_stack([design, np.eye(n)[0], xs**2]))
    errors = basis[:, 2] * (y - b0 - b1 * x) / basis[0, 2]
    errors += basis[:, 3] * np.sqrt((n - 2) * s**2 - errors @ errors)
    found = OLS(design @ [b0, b1] + errors, design).fit().get_influence()
    r, cook = found.resid_studentized_internal[0], found.cooks_distance[0][0]
    return {"h": found.hat_matrix_diag[0], "r": r, "cook": cook,
            "verdict": "influential" if cook > 1 else "outlying" if abs(r) > 2 else "neither"}
