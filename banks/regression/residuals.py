"""Diagnose a plot of residuals against fitted values."""

from typing import Any

from exgen import Exercise, maximum, where

ex = Exercise("regression.residuals", "Reading a residual plot")
ex.about("Diagnoses a residual plot (curve, unequal variance, outlier), and picks a remedy.",
         topic="regression", order=100, level="introductory", minutes=3,
         assumes="Simple regression; residuals; the assumptions of least squares",
         cases={"curved": "The mean is not linear.", "fanning": "The spread grows with the mean.",
                "outlier": "One point lies far from the rest.", "sound": "Nothing is amiss."})

# Givens
n = ex.given("n", "n", 70, 90, least=40)
slope = ex.given("slope", r"\beta_1", "1.8", "2.6", "0.1")
sigma = ex.given("sigma", r"\sigma", "2.0", "3.5", "0.1")
side = ex.given_from("side", "u", [-1, 1])
odd_row = ex.given("odd_row", "i", 8, 62)
shape = ex.given("shape", "k", 1, 4)
curved, fanning, outlier, sound = (abs(shape - k) < 0.5 for k in range(1, 5))
ex.cases(curved=curved, fanning=fanning, outlier=outlier, sound=sound)

d = ex.sample("d", n)
x = d.column("x", "x", 5 + 35 * (d.row - d.uniform(0, 1)) / n, places=1)  # no gaps to mislead
noise = d.uniform(-1.2, 1.2) + d.uniform(-1.2, 1.2)  # short tails, so no outlier by chance
error = (where(fanning, noise * (x - 3) / 18, noise)
         + where(curved, side * 0.014 * ((x - 22.5) ** 2 - 100), 0)
         + where(outlier & (abs(d.row - odd_row) < 0.5), 7.5 * side, 0))
y = d.column("y", "y", 20 + slope * x + sigma * error, places=1)

# Working: each plot must show its own pattern plainly, and no other by chance.
fit = d.least_squares(y, x)
bend = abs(d.correlation(fit.residuals, (x - 22.5) ** 2))
fan = d.correlation(abs(fit.residuals), x)
furthest = d.maximum(abs(fit.residuals))
reach = furthest / fit.sigma
ex.require("a curve is plain or absent", (curved & (bend > 0.68)) | (~curved & (bend < 0.16)))
ex.require("a fan is plain or absent", (fanning & (fan > 0.5)) | (~fanning & (abs(fan) < 0.12)))
ex.require("an outlier is plain or absent",
           (outlier & (reach > 5)) | (~outlier & (reach < where(fanning, 2.9, 2.5))))

# Question
ex.stories({
    "deliveries": {"who": "A courier", "units": "deliveries", "x_is": "distance in kilometres",
                   "y_is": "time in minutes", "unit": "minutes"},
    "trees": {"who": "A forester", "units": "oaks", "x_is": "trunk diameter in centimetres",
              "y_is": "age in years", "unit": "years"},
    "repairs": {"who": "A repair shop", "units": "bicycles", "x_is": "minutes of labour",
                "y_is": "the bill in dollars", "unit": "dollars"},
})
ex.question("""{{who}} regressed {{y_is}} on {{x_is}} for {{n}} {{units}}, fitting a straight line
    by least squares.""")
top = maximum(1.15 * furthest, 3.5 * fit.sigma)
figure = ex.figure("Residuals against fitted values.", x="Fitted value ({{unit}})",
                   y=("Residual ({{unit}})", -top, top), in_question=True)
figure.line((d.minimum(fit.fitted), 0), (d.maximum(fit.fitted), 0), colour="grey", dashed=True)
figure.scatter(fit.fitted, fit.residuals)
ex.choice(
    "seen", "Which description fits the plot best?",
    curved=("The mean response is not linear in the predictor.", curved,
            "That shows as a bend: residuals of one sign at both ends, and the other between."),
    fanning=("The variance of the errors is not constant.", fanning,
             "That shows as a band whose width changes steadily from left to right."),
    outlier=("One observation lies far from the pattern of the rest.", outlier,
             "That shows as one point well apart from all others, not merely as the largest."),
    sound=("There is no clear departure from the model.", sound,
           "That needs a level band of even width, with no point far outside it."))
# Not carried from the diagnosis, or any matching pair would earn half marks with the plot unread.
ex.choice(
    "remedy", "Which next step does the plot best support?",
    square=("Add the square of the predictor to the model.", curved,
            "A squared term mends a bend in the mean."),
    weights=("Refit by weighted least squares.", fanning,
             "Weights mend a spread that changes with the fitted value."),
    record=("Check one record, and compare the fits with and without it.", outlier,
            "That suits a single point that stands well apart from all others."),
    keep=("Keep the model as it is.", sound,
          "That suits a plot with no bend, no fan and no stray point."))

# Solution
ex.explain("""If the model holds, the residuals form a level band of even width about 0. Look at the
    band's centre, then at its width, then for points far outside it.""")
ex.explain("""Here the centre bends: the residuals have one sign at both ends, and the other in the
    middle. The mean is not linear, so the line's predictions are biased over much of the range. A
    squared term lets the fit bend too.""", when=curved)
ex.explain("""Here the centre is level, but the band widens to the right, so the variance is not
    constant. The slope is still unbiased, but the usual standard errors and prediction intervals
    are unreliable. Weighted least squares gives the noisier {{units}} less weight.""",
    when=fanning)
ex.explain("""Here the band is level and even, but one point lies far outside it, and inflates the
    residual standard error. Check its record, and compare the fits with and without it. Do not
    delete it merely because it fits badly.""", when=outlier)
ex.explain("""Here the band is level and even, and no point stands far outside it. Small clumps and
    gaps arise by chance, so the plot gives no reason to change the model. It cannot prove the model
    right: it says little about independence, for one.""", when=sound)

# Examples
# The points zigzag by 1 about y = 30 + i, but for the middle one, which is 20 higher.
ex.example(n=71, shape=3, seen="outlier", remedy="record",
           d={"x": [5 + i / 2 for i in range(71)],
              "y": [30 + i + (-1) ** i + 20 * (i == 35) for i in range(71)]})


@ex.oracle
def by_formal_tests(d: dict[str, Any], **model: float) -> dict[str, float | str]:
    import numpy as np
    from statsmodels.regression.linear_model import OLS
    from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset

    design = np.vander(d["x"], 2)
    line = OLS(d["y"], design).fit()
    found = {("curved", "square"): linear_reset(line, power=2).pvalue < 0.001,
             ("fanning", "weights"): het_breuschpagan(line.resid, design)[1] < 0.01,
             ("outlier", "record"): abs(line.get_influence().resid_studentized).max() > 4}
    ((seen, remedy),) = [pair for pair, shows in found.items() if shows] or [("sound", "keep")]
    return {"seen": seen, "remedy": remedy}
