"""What leaving out a correlated predictor does to a slope."""

from exgen import Exercise

from . import _refit

ex = Exercise("regression.omitted", "Leaving out a predictor", working_places=4)
ex.about("Finds the omitted-variable bias in a slope, and whether confounding reverses its sign.",
         topic="regression", order=80, level="intermediate", minutes=7,
         assumes="Multiple regression; a simple regression's slope from r and the SDs",
         cases={"flips": "The slope changes sign.",
                "shrinks": "The slope keeps its sign, and is too small.",
                "inflates": "The slope keeps its sign, and is too large."})

# Givens
b1 = ex.given("b1", "b_1", "0.90", "2.40", "0.01")
b2 = ex.given("b2", "b_2", "0.70", "1.90", "0.01")
s1 = ex.given("s1", "s_1", "2.0", "3.6", "0.1")
s2 = ex.given("s2", "s_2", "5.0", "9.0", "0.1")
r = ex.given("r", "r_{12}", "-0.70", "0.70", "0.01")
ex.require("the summaries are possible", (s1 > 0) & (s2 > 0) & (abs(r) < 1))
ex.require("both slopes are positive, as in the stories", (b1 > 0) & (b2 > 0))
ex.prefer("the predictors are plainly correlated", abs(r) >= 0.2)

# Working
delta = ex.step("delta", r"\delta", r * s2 / s1)
ex.route(delta, r * (s2 / s1))
bias = ex.step("bias", "B", b2 * delta)
short = ex.step("short", "a_1", b1 + bias)
ex.prefer("the short slope is clear of 0", abs(short) > 0.15)
flips, shrinks, inflates = short < 0, (short >= 0) & (short < b1), short >= b1
ex.cases(flips=flips, shrinks=shrinks, inflates=inflates)

# Question
PAY = {"who": "An economist", "units": "workers", "y": "yearly pay in thousands of euros",
       "x2": "years of experience"}
CROP = {"who": "An agronomist", "units": "fields", "y": "tomato yield in tonnes per hectare",
        "x2": "the season's rainfall in centimetres"}
ex.stories({"training": PAY | {"x1": "months of training"},
            "compost": CROP | {"x1": "compost in tonnes per hectare"}})
ex.stories({"schooling": PAY | {"x1": "years of schooling"},
            "irrigation": CROP | {"x1": "irrigation in centimetres"}}, when=r < 0)
ex.question("""{{who}} regressed {{y}} ($y$) on {{x1}} ($x_1$) and {{x2}} ($x_2$), for a sample of
    {{units}}. The predictors' correlation is $r_{12} = {{r}}$.""")
ex.two_way(["Standard deviation", "Fitted slope"], {"$x_1$": [s1, b1], "$x_2$": [s2, b2]})
ex.question("""A colleague uses the same data, but regresses $y$ on $x_1$ alone. Every regression
    here is by least squares, with an intercept.""")
ex.number(delta, """Find the slope of the auxiliary regression, which predicts the omitted variable
    from the included one.""", places=3)
ex.number(bias, """Find the omitted-variable bias in this sample: the colleague's slope minus the
    slope of $x_1$ in the table.""", places=2)
ex.number(short, "Find the colleague's slope.", places=2)
ex.choice(
    "effect", """The colleague takes that slope for the effect of $x_1$ with $x_2$ held fixed.
    Compared with the fit that does hold it fixed, what does the colleague report?""",
    shuffle=False,
    inflates=("An effect in the same direction, but stronger.", inflates),
    shrinks=("An effect in the same direction, but weaker.", shrinks),
    flips=("An effect in the opposite direction.", flips))

# Solution
ex.explain(r"""**Auxiliary regression.** Among {{units}} that differ by one unit of $x_1$, the
    fitted $x_2$ differs by $\delta$, the slope of $x_2$ on $x_1$.""", delta)
ex.explain("""**Bias.** Each of those units of $x_2$ moves the fitted $y$ by its slope $b_2$. With
    $x_2$ left out, $x_1$ is credited with that on top of its own slope $b_1$. For least squares,
    this holds exactly.""", bias, short)
ex.explain("More $x_1$ comes with more $x_2$, so $x_1$ looks stronger than it does at equal $x_2$.",
           when=inflates)
ex.explain("More $x_1$ comes with less $x_2$, which hides part of the slope at equal $x_2$.",
           when=shrinks)
ex.explain("""More $x_1$ comes with so much less $x_2$ that the sign changes: $y$ rises with $x_1$
    at equal $x_2$, yet falls with it over the whole sample.""", when=flips)
figure = ex.figure("""Each dashed line holds $x_2$ fixed. As $x_1$ changes, the typical $x_2$
    changes too, so the colleague's line cuts across them.""",
                   x="$x_1$, less its mean", y="$y$, less its mean")
for centre in (-s1, 0, s1):
    figure.line(*((centre + u, short * centre + b1 * u) for u in (-0.7 * s1, 0.7 * s1)),
                dashed=True, colour="blue", label="At equal $x_2$" if centre is s1 else "")
figure.line(*((x, short * x) for x in (-2 * s1, 2 * s1)), colour="orange", label="$x_1$ alone")

# Mistakes
ex.mistake("auxiliary_reversed", delta, r * s1 / s2,
           "That slope predicts $x_1$ from $x_2$. The omitted $x_2$ is the response here.")
ex.mistake("r_for_slope", delta, r,
           "The correlation is the slope only in standard units. Multiply it by $s_2 / s_1$.")
ex.mistake("included_slope_used", bias, b1 * delta,
           "The bias comes through the omitted variable, so multiply by the slope of $x_2$.")
ex.mistake("bias_subtracted", short, b1 - bias,
           "The colleague's slope is the one that contains the bias, so add it.")

# Examples
# A unit more of x1 comes with 2 fewer of x2, so y changes by 1.2 - 2 × 1.5.
ex.example(b1="1.2", b2="1.5", s1=2, s2=8, r="-0.5", delta="-2.000", bias="-3.00", short="-1.80",
           effect="flips")


@ex.oracle
def by_fitting_data(b1: float, b2: float, s1: float, s2: float, r: float) -> dict[str, float | str]:
    x1, x2 = _refit.data(20, [s1, s2], [[1, r], [r, 1]]).T
    full = _refit.fit_with_error(5, b1 * x1 + b2 * x2, x1, x2)
    long, short = full.params[1], _refit.fit(full.model.endog, x1).params[1]
    effect = "flips" if short / long < 0 else "shrinks" if short / long < 1 else "inflates"
    return {"delta": _refit.fit(x2, x1).params[1], "bias": short - long, "short": short,
            "effect": effect}
