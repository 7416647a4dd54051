"""The least-squares line from means, standard deviations and a correlation."""

from exgen import Exercise

from . import _refit

ex = Exercise("regression.line", "A line from summary statistics", working_places=4)
ex.about("Finds the least-squares line from means, SDs and r, then a prediction and a residual.",
         topic="regression", order=10, level="introductory", minutes=7,
         assumes="Mean and standard deviation; correlation; the equation of a line",
         cases={"positive": "The line rises.", "negative": "The line falls."})

# Givens
n = ex.given("n", "n", 25, 60, least=3)
x_mean = ex.given("x_mean", r"\bar x", "18.0", "24.0", "0.1")
x_sd = ex.given("x_sd", "s_x", "3.0", "5.0", "0.1")
y_mean = ex.given("y_mean", r"\bar y", "55.0", "70.0", "0.1")
y_sd = ex.given("y_sd", "s_y", "7.0", "12.0", "0.1")
r = ex.given("r", "r", "-0.88", "0.88", "0.01")
x0 = ex.given("x0", "x_0", 12, 30)
y0 = ex.given("y0", "y_0", 40, 85)
ex.require("the summaries are possible", (x_sd > 0) & (y_sd > 0) & (abs(r) < 1))
ex.prefer("the correlation is clear", abs(r) >= 0.4)
ex.prefer("x0 is off centre, but among the data",
          (abs(x0 - x_mean) > 2) & (abs(x0 - x_mean) < 1.8 * x_sd))

# Working
slope = ex.step("slope", "b_1", r * y_sd / x_sd)
ex.route(slope, r * (y_sd / x_sd))
intercept = ex.step("intercept", "b_0", y_mean - slope * x_mean)
predicted = ex.step("predicted", r"\hat y_0", intercept + slope * x0)
ex.route(predicted, y_mean + slope * (x0 - x_mean))
residual = ex.step("residual", "e", y0 - predicted)
ex.prefer("the residual is of an ordinary size",
          (abs(residual) > 2) & (residual**2 < 5 * (1 - r**2) * y_sd**2))
ex.cases(positive=r > 0, negative=r < 0)

# Question
CAFE = {"who": "A café", "unit": "day", "x": "the top temperature in °C"}
CLASS = {"who": "A teacher", "unit": "student", "y": "the exam mark out of 100"}
ex.stories({"drinks": CAFE | {"y": "the number of iced drinks sold"},
            "revision": CLASS | {"x": "the hours spent revising"}})
ex.stories({"soup": CAFE | {"y": "the number of bowls of soup sold"},
            "job": CLASS | {"x": "the weekly hours of paid work"}}, when=r < 0)
ex.question("""{{who}} recorded {{x}} ($x$) and {{y}} ($y$) for each of {{n}} {{unit}}s. The
    scatterplot is roughly linear, and the correlation is $r = {{r}}$.""")
ex.two_way(["Mean", "Standard deviation"], {"$x$": [x_mean, x_sd], "$y$": [y_mean, y_sd]})
ex.question(r"The least-squares line for predicting $y$ from $x$ is $\hat y = b_0 + b_1 x$.")
ex.number(slope, "Find the slope.", places=3)
ex.number(intercept, "Find the intercept.", places=2)
ex.number(predicted, "Predict $y$ for a {{unit}} with $x_0 = {{x0}}$.", places=1)
ex.number(residual, "One such {{unit}} had $y_0 = {{y0}}$. Find the residual.", places=1)

# Solution
ex.explain("""**Slope.** One standard deviation more of $x$ goes with a change of $r$ standard
    deviations in the predicted $y$. In the variables' own units:""", slope)
ex.explain(r"**Intercept.** The line passes through $(\bar x, \bar y)$.", intercept)
ex.explain("**Prediction.** Put $x_0$ into the line.", predicted)
ex.explain("""**Residual.** It is the observed value less the predicted one, so it is positive
    for a point above the line.""", residual)
left, right = x_mean - 2 * x_sd, x_mean + 2 * x_sd
figure = ex.figure("The residual is the vertical distance from the line to the observation.",
                   x=("$x$", left, right), y="$y$")
figure.line(*((x, intercept + slope * x) for x in (left, right)), label="Least-squares line")
figure.line((x0, predicted), (x0, y0), dashed=True, colour="orange", label="Residual")
figure.point((x_mean, y_mean), hollow=True, label="The two means")
figure.point((x0, y0), label="Observation")

# Mistakes
ex.mistake("x_on_y", slope, r * x_sd / y_sd,
           "That slope predicts $x$ from $y$. The response's standard deviation goes on top.")
ex.mistake("r_for_slope", slope, r,
           "The correlation is the slope only in standard units. Multiply it by $s_y / s_x$.")
ex.mistake("r_left_out", slope, y_sd / x_sd,
           "$s_y / s_x$ would be the slope only if $r$ were 1. Multiply it by $r$.")
ex.mistake("means_swapped", intercept, x_mean - slope * y_mean,
           r"The means have changed places. Solve $\bar y = b_0 + b_1 \bar x$ for $b_0$.")
ex.mistake("product_added", intercept, y_mean + slope * x_mean,
           r"Subtract $b_1 \bar x$ from $\bar y$, and keep the sign of $b_1$ as you do.")
ex.mistake("no_intercept", predicted, slope * x0, "Add the intercept to $b_1 x_0$.")
ex.mistake("residual_reversed", residual, -residual,
           "A residual is observed minus predicted, not the other way round.")

# Examples
ex.example(n=30, x_mean=20, x_sd=4, y_mean=60, y_sd=10, r="0.6", x0=24, y0=71,
           slope="1.500", intercept="30.00", predicted="66.0", residual="5.0")


@ex.oracle
def by_fitting_data(n: int, x_mean: float, x_sd: float, y_mean: float, y_sd: float, r: float,
                    x0: float, y0: float) -> dict[str, float | str]:
    x, y = _refit.data(n, [x_sd, y_sd], [[1, r], [r, 1]], [x_mean, y_mean]).T
    line = _refit.fit(y, x)
    (at_x0,) = line.predict([1, x0])
    return {"intercept": line.params[0], "slope": line.params[1], "predicted": at_x0,
            "residual": y0 - at_x0}
