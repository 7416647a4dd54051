"""A dummy variable and its interaction with a numerical predictor."""

from exgen import Exercise

from . import _refit

ex = Exercise("regression.interaction", "A dummy variable with an interaction", working_places=4)
ex.about("Reads two groups' lines from a dummy and an interaction, and finds where they cross.",
         topic="regression", order=60, level="intermediate", minutes=7,
         assumes="Multiple regression; dummy variables; the equation of a line",
         cases={"cross": "The lines cross within the range of the data.",
                "apart": "One line is the higher over the whole range of the data."})

# Givens
b0 = ex.given("b0", "b_0", "32.00", "48.00", "0.01")
b1 = ex.given("b1", "b_1", "1.30", "2.40", "0.01")
b2 = ex.given("b2", "b_2", "-12.00", "12.00", "0.01")
b3 = ex.given("b3", "b_3", "-0.90", "0.90", "0.01")
low = ex.given("low", r"x_{\min}", 2, 6)
high = ex.given("high", r"x_{\max}", 16, 24)
x0 = ex.given("x0", "x_0", 7, 15)
ex.require("the lines are not parallel", abs(b3) > 0)
ex.require("x0 is among the data, and 0 is not", (low > 0) & (low < x0) & (x0 < high))
ex.prefer("both differences are plain", (abs(b2) >= 1) & (abs(b3) >= 0.25))

# Working
gap = ex.step("gap", r"\Delta", b2 + b3 * x0)
slope = ex.step("slope", "m", b1 + b3)
predicted = ex.step("predicted", r"\hat y", (b0 + b2) + slope * x0)
ex.route(predicted, b0 + b1 * x0 + gap)
crossing = ex.step("crossing", "x^*", -b2 / b3)
ex.route(crossing, -b2 / (slope - b1))
ex.prefer("the crossing is clear of the range's ends",
          (abs(crossing - low) > 1) & (abs(crossing - high) > 1))
inside = (crossing > low) & (crossing < high)
ex.cases(cross=inside, apart=~inside)

# Question
ex.stories({
    "pay": {"who": "An economist", "y": "yearly pay in thousands of euros", "unit": "worker",
            "x": "years of experience", "base": "public-sector", "other": "private-sector"},
    "trees": {"who": "A nursery", "y": "height in centimetres", "unit": "sapling",
              "x": "weeks since planting out", "base": "shaded", "other": "unshaded"},
})
ex.question(r"""{{who}} regressed {{y}} ($y$) on {{x}} ($x$), a dummy $D$ and their product. $D$ is
    0 for {{base}} {{unit}}s and 1 for {{other}} {{unit}}s. In both groups, $x$ runs from {{low}} to
    {{high}}. The fit is
    $$\hat y = {{b0}} {{b1:+.2f}}\,x {{b2:+.2f}}\,D {{b3:+.2f}}\,x D.$$""")
ex.number(gap, "Find the difference in fitted $y$ at $x_0 = {{x0}}$: {{other}} minus {{base}}.",
          places=2)
ex.number(slope, "Find the slope of the fitted line for {{other}} {{unit}}s.", places=2)
ex.number(predicted, "Predict $y$ for {{other}} {{unit}}s with $x_0 = {{x0}}$.", places=2)
ex.number(crossing, "At what $x$ do the two fitted lines meet, if extended as far as needed?",
          places=2)
above = ex.choice(
    "above", "Over the range of the data, where is the fitted $y$ higher for {{other}} {{unit}}s?",
    shuffle=False,
    everywhere=("Everywhere.", ~inside & (gap > 0)),
    nowhere=("Nowhere.", ~inside & (gap <= 0)),
    early=("Only at the smaller values of $x$.", inside & (b3 < 0)),
    late=("Only at the larger values of $x$.", inside & (b3 > 0)))

# Solution
ex.explain(r"""**Two lines.** Write the fit as $\hat y = b_0 + b_1 x + b_2 D + b_3 x D$. With
    $D = 0$ it is $b_0 + b_1 x$. With $D = 1$ it is $(b_0 + b_2) + (b_1 + b_3) x$.""")
ex.explain("**Their difference** is $b_2 + b_3 x$. So $b_2$ alone is the difference at $x = 0$.",
           gap)
ex.explain("**The line for $D = 1$** has both its intercept and its slope changed.",
           slope, predicted)
ex.explain("**The lines meet** where the difference is 0.", crossing)
ex.explain("That is between {{low}} and {{high}}, so the groups change places within the data.",
           when=inside)
ex.explain("$b_3 < 0$, so the {{other}} line is the higher before that.", when=inside & (b3 < 0))
ex.explain("$b_3 > 0$, so the {{other}} line is the higher after that.", when=inside & (b3 > 0))
ex.explain(r"""That is not between {{low}} and {{high}}, so the difference has the sign of $\Delta$
    over the whole range of the data.""", when=~inside)
figure = ex.figure("The two fitted lines, over the range of the data.", x="$x$", y=r"$\hat y$")
figure.line(*((x, b0 + b1 * x) for x in (low, high)), label="$D = 0$", colour="blue")
figure.line(*((x, b0 + b2 + slope * x) for x in (low, high)), label="$D = 1$", colour="orange",
            dashed=True)
figure.point((crossing, b0 + b1 * crossing), hollow=True, when=inside)

# Mistakes
ex.mistake("main_effect_for_slope", slope, b1,
           "The coefficient of $x$ is the slope only where $D = 0$. Add that of $x D$.")
ex.mistake("interaction_for_slope", slope, b3,
           "The coefficient of $x D$ is the difference between the slopes. Add that of $x$.")
ex.mistake("dummy_left_out", predicted, b0 + slope * x0,
           "$D = 1$ changes the intercept as well as the slope. Add the coefficient of $D$.")
ex.mistake("main_effect_for_gap", gap, b2,
           "The coefficient of $D$ is the difference only at $x = 0$. It changes with $x$.")
ex.mistake("gap_reversed", gap, -gap, "Subtract the line for $D = 0$ from that for $D = 1$.")
ex.mistake("sign_lost", crossing, -crossing,
           "The difference is 0 where the term in $x D$ cancels the term in $D$: mind the sign.")
ex.mistake("dummy_s_sign_decides", above, above.rule(everywhere=b2 > 0, nowhere=True),
           "The coefficient of $D$ compares the groups at $x = 0$, which is outside the data.")

# Examples
# The lines are 40 + 1.5x and 34 + 2.25x.
ex.example(b0=40, b1="1.5", b2=-6, b3="0.75", low=3, high=20, x0=12, slope="2.25",
           predicted="61.00", gap="3.00", crossing="8.00", above="late")


@ex.oracle
def by_a_line_for_each_group(b0: float, b1: float, b2: float, b3: float, low: float, high: float,
                             x0: float) -> dict[str, float | str]:
    import numpy as np

    x = np.linspace(low, high, 5)
    base, other = (
        np.polynomial.Polynomial(_refit.fit(b0 + b1 * x + b2 * d + b3 * x * d, x).params)
        for d in (0, 1)
    )
    ends = int(other(low) > base(low)), int(other(high) > base(high))
    where = {(1, 1): "everywhere", (0, 0): "nowhere", (1, 0): "early", (0, 1): "late"}
    return {"slope": other.coef[1], "predicted": other(x0), "gap": other(x0) - base(x0),
            "crossing": (other - base).roots()[0], "above": where[ends]}
