"""Read a plot of the lasso path: the order of entry, the active set and a coefficient."""

from itertools import permutations

from exgen import Exercise, Formula, maximum, minimum, total, where

from . import _oracles
from ._wording import ANY_SIGN, CONVENTION

ex = Exercise("lasso.read_path", "Reading a lasso path", convention=CONVENTION)
ex.about("Reads the order of entry, the active set and a coefficient off a plot of the lasso path.",
         topic="lasso", order=5, level="intermediate", minutes=4,
         assumes="The lasso's penalty; reading a graph",
         cases={"overtaken": "The last predictor to leave is not the largest in least squares.",
                "leads": "The last predictor to leave is also the largest in least squares."})

# Givens, of which students see only lam. They number the predictors in order of entry and turn each
# to enter upwards; `order` and the signs then disguise that.
rho12 = ex.given("rho12", r"\rho_{12}", "-0.30", "0.70", "0.05")
rho13 = ex.given("rho13", r"\rho_{13}", "-0.30", "0.70", "0.05")
rho23 = ex.given("rho23", r"\rho_{23}", "-0.50", "0.30", "0.05")
c1 = ex.given("c1", "c_1", "0.30", "0.79", "0.01")
c2 = ex.given("c2", "c_2", "-0.50", "-0.02", "0.01", around=c1)
c3 = ex.given("c3", "c_3", "-0.20", "0.60", "0.01")
signs = [ex.given_from(f"sign{k}", f"s_{k}", [-1, 1]) for k in (1, 2, 3)]
order = ex.given_from("order", "o", range(1, 7))
lam = ex.given("lam", r"\lambda", "0.05", "0.50", "0.05")
ex.require("the penalty lam is positive", lam > 0)
ex.correlations([rho12], [rho13, rho23], [c1, c2, c3], of=["x1", "x2", "x3", "y"])

# Working. The path is straight between the penalties at which predictors enter.
u1, u2 = (c1 - rho12 * c2) / (1 - rho12**2), (c2 - rho12 * c1) / (1 - rho12**2)
g1, g2 = (rho13 - rho12 * rho23) / (1 - rho12**2), (rho23 - rho12 * rho13) / (1 - rho12**2)
left = c3 - rho13 * u1 - rho23 * u2
ex.require("the third predictor enters upwards", (left > 0) & (g1 + g2 < 1))
second = ex.step("second", r"\lambda_2", u2 * (1 + rho12))
third = ex.step("third", r"\lambda_3", left / (1 - g1 - g2))
ols3 = ex.step("ols3", "b_3", left / (1 - rho13 * g1 - rho23 * g2))
ols1, ols2 = ex.step("ols1", "b_1", u1 - g1 * ols3), ex.step("ols2", "b_2", u2 - g2 * ols3)
ex.require("the predictors enter in order, and stay",
           (third < second) & (second < c1) & (minimum(ols1, ols2) > 0)
           & (abs(c3) < c1) & (abs(c3 - rho13 * (c1 - second)) < second))
pull = third / (1 + rho12)
# The three coefficients at no penalty, and where the third and the second predictor leave.
corners: list[list[Formula | int]] = [[ols1, ols2, ols3], [u1 - pull, u2 - pull, 0],
                                      [c1 - second, 0, 0]]
at1, at2, at3 = (
    ex.step(f"at{k}", f"a_{k}", where(lam < third, ols + (bend - ols) * lam / third, beyond))
    for k, ols, bend, beyond in (
        (1, ols1, u1 - pull, where(lam < second, u1 - lam / (1 + rho12), c1 - lam)),
        (2, ols2, u2 - pull, maximum(u2 - lam / (1 + rho12), 0)),
        (3, ols3, 0, 0),
    )
)
top, rival = maximum(at1, at2, at3), maximum(ols2, ols3)
ex.require("the path fits the axes, and some predictor is active at lam",
           (maximum(c1, ols1, rival) < 0.8) & (lam < c1))
ex.require("one coefficient is clearly the largest at lam",
           total([where(at > top - 0.05, 1, 0) for at in (at1, at2, at3)]) == 1)
ex.require("lam is clear of the entries", minimum(abs(lam - second), abs(lam - third)) > 0.03)
ex.prefer("the entries are well apart", minimum(c1 - second, second - third, third) > 0.06)
ex.prefer("each line is plain to see", (minimum(ols1, ols2, ols3, top) > 0.1)
          & (abs(ols1 - rival) > 0.04) & (abs(ols2 - ols3) > 0.04))
ex.cases(overtaken=rival > ols1, leads=rival <= ols1)


def of_predictor(j: int, values: list[Formula]) -> Formula:
    """Of three values in order of entry, the one for the predictor that is printed as x_j."""
    return total([where(order == number, values[names.index(j)], 0)
                  for number, names in enumerate(permutations((1, 2, 3)), start=1)])


def of_largest(values: list[Formula]) -> Formula:
    return where(at1 == top, values[0], where(at2 == top, values[1], values[2]))


# Question
ex.stories(ANY_SIGN)
ex.question("""{{study}} models {{y}} ($y$) from {{x1}} ($x_1$), {{x2}} ($x_2$) and {{x3}} ($x_3$)
    with the lasso.""")
figure = ex.figure("The lasso's coefficients at each penalty.", in_question=True,
                   x=(r"Penalty $\lambda$", 0, 0.8), y=("Coefficient", -0.8, 0.8))
for j in (1, 2, 3):
    heights = [of_predictor(j, [s * size for s, size in zip(signs, corner, strict=True)])
               for corner in corners]
    figure.curve([0, third, second, c1, 0.8], [*heights, 0, 0], label=f"$x_{j}$")
plain = figure.read_y("plain", r"\hat\beta_2^{LS}",
                      of_predictor(2, signs) * of_predictor(2, [ols1, ols2, ols3]), within=0.02)
largest = figure.read_y("largest", r"\hat\beta", of_largest(signs) * top, within=0.02)
knot = figure.read_x("knot", r"\lambda^*", second, within=0.015)

leaves = {f"x{j}": of_predictor(j, [c1, second, third]) for j in (1, 2, 3)}
last = ex.choice("last", r"As $\lambda$ grows, which coefficient is the last to reach zero?",
                 shuffle=False, x1=("That of $x_1$", leaves["x1"] == c1),
                 x2=("That of $x_2$", leaves["x2"] == c1), x3=("That of $x_3$", leaves["x3"] == c1))
active = ex.choice("active", r"How many predictors are active at $\lambda = {{lam}}$?",
                   shuffle=False, one=("One", lam >= second),
                   two=("Two", (lam < second) & (lam >= third)), three=("Three", lam < third))
ex.number(plain, "Read off the least-squares coefficient of $x_2$, in the fit on all three.",
          places=2, least=-1, most=1)
ex.number(largest, r"""At $\lambda = {{lam}}$, read off the coefficient that is furthest from zero,
    with its sign.""", places=2, least=-1, most=1)
ex.number(knot, r"Read off the smallest $\lambda$ at which only one predictor is active.", places=2,
          least=0, most=1)

# Solution
ex.explain(r"""**Method.** At $\lambda = 0$, on the left, the fit is least squares. The penalty
    grows to the right, and a predictor is active wherever its line is off zero. The line of $x_2$
    starts at about ${{plain:.2f}}$.""")
for j in (1, 2, 3):
    ex.explain(r"""**The order.** The lines reach zero at about $\lambda = {{third:.2f}}$,
        ${{second:.2f}}$ and ${{c1}}$. """ f"""The last is that of $x_{j}$, which is the predictor
        with the largest absolute correlation with $y$.""", when=leaves[f"x{j}"] == c1)
ex.explain("""It does not have the largest least-squares coefficient in size. When predictors are
    correlated, the order of leaving need not be the order of size.""", when=rival > ols1)
for lines, when in (("one line is", lam >= second), ("all three lines are", lam < third),
                    ("two lines are", (lam < second) & (lam >= third))):
    ex.explain(r"**At the given penalty.** On the vertical at $\lambda = {{lam}}$, " + lines
               + " off zero. The height furthest from zero is about ${{largest:.2f}}$.", when=when)
ex.explain(r"""**One predictor.** Only one is left once the second line reaches zero, at about
    $\lambda = {{knot:.2f}}$.""")

# Mistakes
ex.mistake("direction_reversed", last, last.rule(**{x: at == third for x, at in leaves.items()}),
           r"""That coefficient is the first to reach zero. The penalty grows from left to right, so
           look for the line that stays off zero furthest to the right.""")
ex.mistake("largest_lasts", last, last.rule(**{
    f"x{j}": of_predictor(j, [ols1, ols2, ols3]) == rival for j in (1, 2, 3)
}), """That is the largest coefficient in least squares, but it need not last the longest. Follow
    each line to where it reaches zero.""", when=(ols2 > ols1) & (ols2 > ols3))
ex.mistake("dropped_counted", active, active.rule(one=lam < second, two=True), r"""You counted the
    lines that have already reached zero. The active ones reach it to the right of $\lambda$.""",
    when=lam >= third)
for reading in (plain, largest):
    ex.mistake("sign_dropped", reading, -reading, "That line is below zero, so keep its sign.",
               when=reading < 0, slip=True)
ex.mistake("wrong_end", plain, 0, r"""Every line ends at zero, under a large penalty. Least squares
    has no penalty, so read the height at $\lambda = 0$.""")
ols = of_largest(signs) * of_largest([ols1, ols2, ols3])
ex.mistake("least_squares_read", largest, ols, r"""That is where the line starts, at $\lambda = 0$,
    which is least squares. Read its height at the given penalty.""",
    when=abs(ols - largest) > 0.06)
ex.mistake("first_to_leave", knot, third, """There the first predictor leaves, and two are still
    active. Go on to the right, until the next line reaches zero.""")
ex.mistake("other_end", knot, c1, r"""There the last predictor leaves too. One is active over a
    range of $\lambda$, whose smallest value is at its left end.""")

# Examples. Uncorrelated predictors are each soft thresholded, and leave at their own c.
ex.example(rho12=0, rho13=0, rho23=0, c1="0.65", c2="0.45", c3="0.20", sign1=-1, sign2=1, sign3=1,
           order=3, lam="0.30", last="x2", active="two", plain="-0.65", largest="-0.35",
           knot="0.45")
ex.oracle(_oracles.read_path)
