"""Find the leave-one-out error of a line from one fit's residuals and leverages."""

from exgen import Exercise, minimum, rounded, total, where

ex = Exercise("resampling.leave_one_out", "Leaving one out", working_places=4, convention="""
    **Errors.** A residual, or an error of prediction, is the observed value minus the predicted
    one. A mean squared error divides by the number of observations.""")
ex.about("Finds the leave-one-out cross-validation (LOOCV) error from residuals and leverages.",
         topic="resampling", order=20, level="intermediate", minutes=8,
         assumes="Simple regression; residuals and leverage; leave-one-out cross-validation")

# Givens: with these spacings of x, leverages and residuals end within two places. So a student who
# refits the line five times gets the key too.
N = 5
SPACINGS = [(0, 2, 4, 6, 8), (0, 1, 4, 7, 8), (0, 1, 4, 8, 12), (0, 2, 3, 4, 6), (0, 2, 3, 6, 9),
            (0, 3, 6, 7, 9), (0, 4, 8, 11, 12), (0, 4, 6, 8, 12)]
spacing = ex.given("spacing", "s", 1, len(SPACINGS))
lowest = ex.given("lowest", "a", 5, 15)
xs = ex.given_list("x", "x", N, 0, 0, around=[
    lowest + total([where(spacing == at, offset, 0) for at, offset in enumerate(offsets, 1)])
    for offsets in zip(*SPACINGS, strict=True)])
ys = ex.given_list("y", "y", N, -6, 6, around=[28 + 2 * x for x in xs])

# Working: the fit, which the sheet prints
x_bar, y_bar = ex.step("x_bar", "", total(xs) / N), ex.step("y_bar", "", total(ys) / N)
sxx = ex.step("sxx", "", total([(x - x_bar) ** 2 for x in xs]))
slope = ex.step("slope", "", total([(x - x_bar) * y for x, y in zip(xs, ys, strict=True)]) / sxx)
leverages = [1 / N + (x - x_bar) ** 2 / sxx for x in xs]
residuals = [y - y_bar - slope * (x - x_bar) for x, y in zip(xs, ys, strict=True)]
hs = [ex.step(f"h_{i}", f"h_{i}", rounded(h, 2)) for i, h in enumerate(leverages, 1)]
es = [ex.step(f"e_{i}", f"e_{i}", rounded(e, 2)) for i, e in enumerate(residuals, 1)]
ex.prefer("the last point is off the line, and none is on it",
          (abs(es[-1]) > 0.995) & (minimum(*map(abs, es)) > 0.005))

# Working: the student's
rows = list(zip(es, hs, strict=True))
misses = [ex.step(f"d_{i}", f"d_{i}", e / (1 - h)) for i, (e, h) in enumerate(rows, 1)]
miss = misses[-1]
prediction = ex.step("prediction", r"\hat y_{(5)}", ys[-1] - miss)
training = ex.step("training", r"\mathrm{MSE}", total([e**2 for e in es]) / N)
cv = ex.step("cv", r"\mathrm{CV}", total([d**2 for d in misses]) / N)
ex.route(cv, total([e**2 / (1 - h) ** 2 for e, h in rows]) / N)

# Question
ex.stories({
    "courier": {"y_is": "the minutes that a courier's round takes", "x_is": "its number of stops",
                "units": "rounds"},
    "kiosk": {"y_is": "the cold drinks that a kiosk sells in a day", "units": "days",
              "x_is": "the temperature at noon, in °C"},
    "seedlings": {"y_is": "a sunflower's height, in cm", "units": "plants",
                  "x_is": "the days since it was planted out"},
})
ex.question("""A least squares line with an intercept predicts {{y_is}} ($y$) from {{x_is}} ($x$).
    The table has all five {{units}} to which it was fitted, with their residuals and leverages.
    You need not fit any line yourself.""")
ex.table({"$x_i$": xs, "$y_i$": ys, "Residual, $e_i$": es, "Leverage, $h_i$": hs})
ex.number(miss, """Suppose that the line is fitted without observation 5, and then predicts it. Find
    the error of that prediction, with its sign.""", places=2)
ex.number(prediction, "Find the value that the line without observation 5 predicts for it.",
          places=2)
ex.number(training, "Find the training mean squared error of the line fitted to all five.",
          places=2, least=0)
ex.number(cv, "Find the leave-one-out cross-validation estimate of the test mean squared error.",
          places=1, least=0)

# Solution
ex.explain("""An observation pulls the line towards itself, which shrinks its error by the factor
    $1 - h_i$. Dividing by that factor gives the error $d_i$ of the line that never saw it:""",
    miss, prediction)
ex.explain("The training error averages the squared residuals:", training)
ex.explain("Leave-one-out averages the squares of the $d_i$ instead:", *misses[:-1], cv)
ex.explain("""Each $1 - h_i$ is below 1, so this exceeds the training error, which flatters the line
    by testing it on the data that chose it.""")
figure = ex.figure("Without observation 5, the line moves away from it.", x="$x$", y="$y$")
figure.scatter(xs, ys)
figure.line(*((xs[i], ys[i] - es[i]) for i in (0, -1)), label="All five")
# The line without the last point still passes through the mean of the others.
x_rest, y_rest = total(xs[:-1]) / (N - 1), total(ys[:-1]) / (N - 1)
start = y_rest + (prediction - y_rest) * (xs[0] - x_rest) / (xs[-1] - x_rest)
figure.line((xs[0], start), (xs[-1], prediction), label="Without 5", colour="orange", dashed=True)

# Mistakes
ex.mistake("residual_kept", misses, es, """That uses the residual as it stands, from a line that has
    seen the observation. Divide it by $1 - h_i$.""")
ex.mistake("multiplied", misses, [e * (1 - h) for e, h in rows],
           "Leaving a point out makes its error larger. Divide by $1 - h_i$; do not multiply.",
           slip=True)
ex.mistake("leverage_for_complement", misses, [e / h for e, h in rows],
           "Divide the residual by $1 - h_i$, not by $h_i$.", slip=True)
ex.mistake("error_added", prediction, ys[-1] + miss,
           "The error is observed minus predicted, so subtract it from $y_5$.")
ex.mistake("degrees_of_freedom", training, total([e**2 for e in es]) / (N - 2),
           r"That is $\hat\sigma^2$. The training error is a plain mean, over all five.")
for step, terms in ((training, es), (cv, misses)):
    ex.mistake("summed", step, total([term**2 for term in terms]),
               "That is the sum of the squares. Divide by the number of observations.", slip=True)
ex.mistake("complement_not_squared", cv, total([e**2 / (1 - h) for e, h in rows]) / N,
           "Square the whole of $e_i/(1 - h_i)$, the denominator too.")

# Examples: the residuals are 1, −2, 0, 2 and −1, and the leverages 0.6, 0.3, 0.2, 0.3 and 0.6.
ex.example(spacing=1, lowest=4, x=[4, 6, 8, 10, 12], y=[37, 38, 44, 50, 51],
           d_5="-2.50", prediction="53.50", training=2, cv="5.8")


@ex.oracle
def by_refitting(x: list[float], y: list[float], **_: int) -> dict[str, float]:
    import numpy as np
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import LeaveOneOut, cross_val_predict

    design = np.reshape(x, (-1, 1))
    held_out = cross_val_predict(LinearRegression(), design, y, cv=LeaveOneOut())
    fitted = LinearRegression().fit(design, y).predict(design)
    return {"d_5": y[-1] - held_out[-1], "prediction": held_out[-1],
            "training": np.mean((y - fitted) ** 2), "cv": np.mean((y - held_out) ** 2)}
