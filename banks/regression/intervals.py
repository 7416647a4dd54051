"""An interval for a mean response, and one for a new observation."""

from exgen import Exercise, normal_quantile, rounded, sqrt, t_quantile

from . import _refit

ex = Exercise("regression.intervals", "Intervals around a fitted line", working_places=4)
ex.about("Finds a confidence and a prediction interval, and picks the one that judges a new value.",
         topic="regression", order=40, level="intermediate", minutes=10,
         assumes="Simple regression; the residual standard error; t intervals",
         cases={"ordinary": "The new value is outside the confidence interval only.",
                "surprising": "The new value is outside the prediction interval too."})
ex.accept_tables()

# Givens
n = ex.given("n", "n", 7, 14, least=3)
b0 = ex.given("b0", "b_0", "12.0", "30.0", "0.1")
b1 = ex.given("b1", "b_1", "1.20", "2.40", "0.01")
s = ex.given("s", "s", "2.50", "6.00", "0.01")
x_mean = ex.given("x_mean", r"\bar x", "18.0", "26.0", "0.1")
sxx = ex.given("sxx", "S_{xx}", 100, 600)
x0 = ex.given("x0", "x_0", 10, 35)
y0 = ex.given("y0", "y_0", -18, 18, around=rounded(b0 + b1 * x0, 0))
ex.require("the spreads are positive", (s > 0) & (sxx > 0))
ex.prefer("x has a believable spread", (sxx > 16 * (n - 1)) & (sxx < 49 * (n - 1)))
distance = (x0 - x_mean) ** 2 / sxx
ex.prefer("x0 is off centre, but among the data", (n * distance > 0.5) & (n * distance < 2.5))

# Working
fitted = ex.step("fitted", r"\hat y_0", b0 + b1 * x0)
h = ex.step("h", "h", 1 / n + distance)
t = ex.step("t", "t^*", t_quantile(0.975, n - 2))
se = ex.step("se", r"\operatorname{SE}(\hat y_0)", s * sqrt(h))
ex.route(se, sqrt(s**2 * h))
for_mean = ex.step("for_mean", "m_1", t * se)
se_new = ex.step("se_new", r"\mathrm{SE}_{\mathrm{new}}", sqrt(s**2 + se**2))
ex.route(se_new, s * sqrt(1 + h))
for_one = ex.step("for_one", "m_2", t * se_new)
miss = ex.step("miss", "d", abs(y0 - fitted))
ex.prefer("the new value is clearly outside the narrower interval", miss > 1.1 * for_mean)
ex.prefer("the new value is clear of the wider interval's end",
          (abs(miss - for_one) > 0.08 * for_one) & (miss < 1.6 * for_one))
ex.prefer("no delivery is faster than a kilometre a minute", y0 > x0)
ex.cases(ordinary=miss <= for_one, surprising=miss > for_one)

# Question
ex.stories({
    "deliveries": {"who": "A courier", "unit": "delivery", "units": "deliveries",
                   "x": "distance in kilometres", "y": "time in minutes"},
    "plants": {"who": "A grower", "unit": "sunflower", "units": "sunflowers",
               "x": "days since planting out", "y": "height in centimetres"},
})
ex.question(r"""{{who}} regressed {{y}} ($y$) on {{x}} ($x$) for $n = {{n}}$ {{units}}. The
    least-squares line is $\hat y = {{b0}} + {{b1}} x$, with residual standard error $s = {{s}}$.
    Also $\bar x = {{x_mean}}$ and $S_{xx} = \sum (x_i - \bar x)^2 = {{sxx}}$. Assume that the mean
    is linear in $x$, and that the errors are independent and normal with equal variance.""")
ex.number(fitted, "Find the fitted value at $x_0 = {{x0}}$.", places=2)
ex.number(se, "Find the standard error of that fitted value.", places=3, least=0)
ex.number(for_mean, r"""A 95% interval for the mean $y$ of all {{units}} with $x = {{x0}}$ is
    $\hat y_0 \pm m_1$. Find $m_1$.""", places=2, least=0)
ex.number(for_one, r"""A 95% interval for the $y$ of one new {{unit}} with $x = {{x0}}$ is
    $\hat y_0 \pm m_2$. Find $m_2$.""", places=2, least=0)
verdict = ex.choice(
    "verdict", """A new {{unit}} with $x = {{x0}}$ has $y_0 = {{y0}}$. Judged by the appropriate
    95% interval, does it agree with the model?""", shuffle=False,
    ordinary=("Yes: it lies inside that interval.", miss <= for_one),
    surprising=("No: it lies outside that interval.", miss > for_one))

# Solution
ex.explain("**Centre.** Both intervals are centred on the line.", fitted)
ex.explain(r"""**The mean.** The fitted line is less certain the further $x_0$ is from $\bar x$.
    The *confidence interval* covers that uncertainty alone. Its $t^*$ leaves 2.5% in each tail,
    with $n - 2$ degrees of freedom.""", h, se, t, for_mean)
ex.explain("""**One new value** also scatters about the true line, so the *prediction interval*
    adds the variance $s^2$.""", se_new, for_one)
ex.explain("**Verdict.** A single {{unit}} is judged by the prediction interval.", miss)
ex.explain(r"$d \le m_2$, so it agrees with the model.", when=miss <= for_one)
ex.explain("$d > m_2$, so it is surprising under the model.", when=miss > for_one)
xs = [x_mean + k * sqrt(sxx / n) / 2 for k in range(-4, 5)]
figure = ex.figure("Both bands are narrowest at the mean of $x$.", x="$x$", y="$y$")
figure.line(*((x, b0 + b1 * x) for x in (xs[0], xs[-1])), colour="black", label="Fitted line")
for scatter, colour, label in ((0, "blue", "Confidence"), (1, "orange", "Prediction")):
    for side in (-1, 1):
        band = [(x, b0 + b1 * x + side * t * s * sqrt(scatter + 1 / n + (x - x_mean) ** 2 / sxx))
                for x in xs]
        figure.line(*band, colour=colour, dashed=bool(scatter), label=label if side > 0 else "")
figure.point((x0, y0), label="New value")

# Mistakes
ex.mistake("distance_left_out", h, 1 / n,
           r"$s / \sqrt n$ holds only at $\bar x$. Add $(x_0 - \bar x)^2 / S_{xx}$ under the root.")
ex.mistake("z_for_t", t, normal_quantile(0.975),
           "$s$ is an estimate, so use $t$ with $n - 2$ degrees of freedom, not 1.96.", slip=True)
ex.mistake("one_tail", t, t_quantile(0.95, n - 2),
           "That $t^*$ leaves 5% in each tail. A 95% interval leaves 2.5% in each.", slip=True)
ex.mistake("df_of_a_mean", t, t_quantile(0.975, n - 1),
           "A line has two coefficients, so $t^*$ has $n - 2$ degrees of freedom.", slip=True)
ex.mistake("prediction_for_confidence", for_mean, t * s * sqrt(1 + h),
           "That is the margin for one new value. A mean has no scatter of its own to allow for.")
ex.mistake("confidence_for_prediction", for_one, t * se,
           "That is the margin for the mean. One new value also scatters about it: add $s^2$.")
ex.mistake("line_taken_as_known", for_one, t * s,
           "That allows for scatter about the line, but not for the uncertainty of the line.")
ex.mistake("errors_added", se_new, s + se, "Add the two variances, and then take the root.")
ex.mistake("judged_by_confidence", verdict,
           verdict.rule(ordinary=miss <= for_mean, surprising=True),
           "The confidence interval is for the mean, and many single values fall outside it.")

# Examples
# h = 0.1 + 0.15 = 0.25, and a table gives 2.306 for 8 degrees of freedom.
ex.example(n=10, b0=20, b1="1.5", s=4, x_mean=20, sxx=240, x0=26, y0=66, fitted="59.00",
           se="2.000", for_mean="4.61", for_one="10.31", verdict="ordinary")


@ex.oracle
def by_fitting_data(n: int, b0: float, b1: float, s: float, x_mean: float, sxx: float, x0: float,
                    y0: float) -> dict[str, float | str]:
    (x,) = _refit.data(n, [(sxx / (n - 1)) ** 0.5], [[1]], x_mean).T
    at_x0 = _refit.fit_with_error(s, b0 + b1 * x, x).get_prediction([1, x0])
    (centre,), ((low, high),) = at_x0.predicted_mean, at_x0.conf_int(obs=True)
    return {"fitted": centre, "se": at_x0.se_mean[0], "for_mean": at_x0.conf_int()[0, 1] - centre,
            "for_one": high - centre, "verdict": "ordinary" if low <= y0 <= high else "surprising"}
