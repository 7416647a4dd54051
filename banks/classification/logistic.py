"""From a logistic regression's log-odds to odds, a probability and an odds ratio."""

from exgen import Exercise, exp

ex = Exercise("classification.logistic", "Reading a logistic regression", working_places=4)
ex.about("Finds odds, a probability, a class and an odds ratio from a logistic regression.",
         topic="classification", order=10, level="intermediate", minutes=8,
         assumes="Odds; the exponential function; dummy variables",
         cases={"above": "The probability is above the threshold.",
                "below": "The probability is below the threshold."})

# Givens
b0 = ex.given("b0", r"\hat\beta_0", "-5.50", "-3.00", "0.01")
b1 = ex.given("b1", r"\hat\beta_1", "0.035", "0.085", "0.001")
b2 = ex.given("b2", r"\hat\beta_2", "0.40", "1.30", "0.01")
x = ex.given("x", "x_1", 20, 55)
rise = ex.given("rise", r"\Delta", 5, 12)
cut = ex.given("cut", "c", "0.20", "0.45", "0.05")
ex.require("the threshold is a probability", (cut > 0) & (cut < 1))

# Working
eta = ex.step("eta", r"\eta", b0 + b1 * x + b2)
odds = ex.step("odds", r"\omega", exp(eta))
p = ex.step("p", r"\hat p", odds / (1 + odds))
ex.route(p, 1 / (1 + exp(-eta)))
ratio = ex.step("ratio", r"\mathrm{OR}", exp(rise * b1))
ex.route(ratio, exp(b1) ** rise)
p_new = ex.step("p_new", r"\hat p_{\mathrm{new}}", odds * ratio / (1 + odds * ratio))
ex.route(p_new, 1 / (1 + exp(-(eta + rise * b1))))
ex.route(p_new, 1 / (1 + exp(-rise * b1) / odds))
ex.route(p_new, p * ratio / (1 - p + p * ratio))
ex.prefer("the probability is moderate", (p > 0.1) & (p < 0.7))
ex.prefer("the probability is clear of the threshold", abs(p - cut) > 0.015)
ex.cases(above=p > cut, below=p < cut)

# Question
ex.stories({
    "loans": {"who": "A lender", "one": "borrower", "event": "defaults",
              "x1": "the percentage of income spent on debts", "x2": "has missed a payment before",
              "units": "percentage points"},
    "phones": {"who": "A phone company", "one": "customer", "event": "leaves within a year",
               "x1": "the monthly bill in dollars", "x2": "has made a complaint",
               "units": "dollars"},
    "clinic": {"who": "A clinic", "one": "patient", "event": "misses an appointment",
               "x1": "the wait for the appointment in days", "x2": "has missed one before",
               "units": "days"},
})
ex.question(r"""{{who}} models the probability $p$ that a {{one}} {{event}}. The fitted logistic
    regression is
    $$\ln \frac{\hat p}{1 - \hat p} = {{b0}} + {{b1}} x_1 + {{b2}} x_2,$$
    where $x_1$ is {{x1}}, and $x_2$ is 1 if the {{one}} {{x2}} and 0 otherwise. One {{one}} has
    $x_1 = {{x}}$, and {{x2}}. Give probabilities as decimals.""")
ex.number(odds, "Find the estimated odds that this {{one}} {{event}}, as a decimal.",
          places=3, least=0)
ex.number(p, "Find the estimated probability of that event.", places=3, least=0, most=1)
flag = ex.choice(
    "flag", "A {{one}} is flagged if the estimated probability exceeds ${{cut}}$. Is this one?",
    shuffle=False, flagged=("Flagged", p > cut), not_flagged=("Not flagged", p <= cut))
ex.number(ratio, """Find the odds ratio for an increase of {{rise}} {{units}} in $x_1$, with $x_2$
    held fixed.""", places=3, least=0)
ex.number(p_new, """A second {{one}} is like the first, except that $x_1$ is {{rise}} {{units}}
    higher. Find the estimated probability for the second.""", places=3, least=0, most=1)

# Solution
ex.explain(r"""**Three scales.** The equation gives the log-odds $\eta$, here with $x_2 = 1$. Undo
    the logarithm for the odds $\omega$, and solve $\omega = p / (1 - p)$ for the probability.""",
    eta, odds, p)
ex.explain(r"$\hat p > {{cut}}$, so the {{one}} is flagged.", when=p > cut)
ex.explain(r"$\hat p \le {{cut}}$, so the {{one}} is not flagged.", when=p <= cut)
ex.explain(r"""**The odds ratio.** Raising $x_1$ by $\Delta$ adds $\Delta \hat\beta_1$ to the
    log-odds, so it *multiplies* the odds by the same factor wherever it starts.""", ratio)
ex.explain("That factor applies to the odds, and not to the probability:", p_new)
figure = ex.figure("The fitted probability when $x_2 = 1$. The dashed line is the threshold.",
                   x=("$x_1$", 0, 80), y=("Probability", 0, 1))
figure.line(*((at, 1 / (1 + exp(-(b0 + b2 + b1 * at)))) for at in range(0, 81, 4)), colour="black")
figure.line((0, cut), (80, cut), dashed=True, colour="grey")
figure.point((x, p), label="First {{one}}", colour="blue")
figure.point((x + rise, p_new), label="Second {{one}}", colour="orange", hollow=True)

# Mistakes
ex.mistake("dummy_left_out", eta, b0 + b1 * x,
           "This {{one}} {{x2}}, so $x_2 = 1$: add its coefficient.", slip=True)
ex.mistake("log_odds_for_odds", odds, eta, "That is the log-odds. Raise $e$ to that power.")
ex.mistake("odds_for_probability", p, odds,
           r"Those are the odds, $p / (1 - p)$. The probability is the odds over 1 plus the odds.")
ex.mistake("other_outcome", [odds, p], [exp(-eta), 1 / (1 + exp(eta))],
           r"""That is for *no* event. The event's odds $\omega$ are $e$ to the log-odds, and its
           probability is $\omega / (1 + \omega)$.""", slip=True)
ex.mistake("threshold_of_half", flag, flag.rule(flagged=p > 0.5, not_flagged=True),
           "Compare the probability with the stated threshold, ${{cut}}$, and not with one half.")
ex.mistake("coefficient_for_ratio", ratio, rise * b1,
           "That is the change in the log-odds. Raise $e$ to that power for the odds ratio.")
ex.mistake("one_unit", ratio, exp(b1),
           "That is the odds ratio for one unit. Raise it to the power {{rise}}.")
ex.mistake("ratio_multiplied", ratio, rise * exp(b1),
           "Each unit multiplies the odds again: raise the ratio for one to the power {{rise}}.")
ex.mistake("probability_multiplied", p_new, p * ratio,
           "An odds ratio multiplies the odds. Turn the new odds into a probability afterwards.")

# Examples
# The log-odds are −1 and −0.5, where a table of the logistic curve has 0.2689 and 0.3775.
ex.example(b0=-4, b1="0.05", b2=1, x=40, rise=10, cut="0.25",
           odds="0.368", p="0.269", flag="flagged", ratio="1.649", p_new="0.378")


@ex.oracle
def by_logistic_distribution(
    b0: float, b1: float, b2: float, x: float, rise: float, cut: float
) -> dict[str, float | str]:
    import numpy as np
    from scipy.stats import logistic

    # The event happens when a logistic variable falls below the linear predictor.
    predictors = np.array([[1, x, 1], [1, x + rise, 1]]) @ [b0, b1, b2]
    yes, no = logistic.cdf(predictors), logistic.sf(predictors)
    return {"odds": yes[0] / no[0], "p": yes[0], "p_new": yes[1],
            "ratio": yes[1] * no[0] / (yes[0] * no[1]),
            "flag": "flagged" if predictors[0] > logistic.ppf(cut) else "not_flagged"}
