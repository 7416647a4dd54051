"""Turn a test's error rates into what its result means."""

from exgen import Exercise, maximum

ex = Exercise("inference.bayes", "What does a positive result mean?", working_places=5)
ex.about("Finds a screening test's predictive value from its base rate, by Bayes' rule.",
         topic="inference", order=20, level="introductory", minutes=7,
         assumes="Conditional probability; the law of total probability",
         cases={"below_half": "Most positive results are false, though the test is good.",
                "above_half": "Most positive results are true."})

# Givens
base = ex.given("base", "P(D)", "0.010", "0.150", "0.001")
sensitivity = ex.given("sensitivity", r"P(+ \mid D)", "0.75", "0.97", "0.01")
specificity = ex.given("specificity", r"P(- \mid D^c)", "0.85", "0.98", "0.01")
rates = (base, sensitivity, specificity)
for rate, name in zip(rates, ("base rate", "sensitivity", "specificity"), strict=True):
    ex.require(f"the {name} lies between 0 and 1", (rate > 0) & (rate < 1))

# Working
hit = ex.step("hit", r"P(D \cap +)", base * sensitivity)
alarm = ex.step("alarm", r"P(D^c \cap +)", (1 - base) * (1 - specificity))
positive = ex.step("positive", "P(+)", hit + alarm)
ppv = ex.step("ppv", r"P(D \mid +)", hit / positive)
missed = ex.step("missed", r"P(D \mid -)", base * (1 - sensitivity) / (1 - positive))
ex.prefer("the predictive value is clear of one half", abs(ppv - 0.5) > 0.03)
ex.prefer("a missed case is not vanishingly rare", missed > 0.002)
ex.cases(below_half=ppv < 0.5, above_half=ppv > 0.5)

# Question
ex.stories({
    "clinic": {"setting": "A clinic screens patients for an infection with a rapid test",
               "one": "patient", "all": "patients", "state": "infected"},
    "welds": {"setting": "A shipyard tests welds for cracks by ultrasound",
              "one": "weld", "all": "welds", "state": "cracked"},
    "wells": {"setting": "A county tests wells for arsenic with a field kit",
              "one": "well", "all": "wells", "state": "contaminated"},
})
ex.question("""{{setting}}. Of all the {{all}} tested, {{base:.1%}} are {{state}}. The test is
    positive for {{sensitivity:.0%}} of those that are {{state}} (its sensitivity), and negative for
    {{specificity:.0%}} of those that are not (its specificity).""")
ex.question("""One {{one}} is chosen at random. Write $D$ for “{{state}}”, $D^c$ for “not
    {{state}}”, and $+$ and $-$ for the test's results. Give probabilities as decimals.""")
ex.number(alarm, "Find the probability that the {{one}} is not {{state}} and tests positive.",
          places=4, least=0, most=1)
ex.number(ppv, "Given a positive result, find the probability that the {{one}} is {{state}}.",
          places=3, least=0, most=1)
ex.number(missed, "Given a negative result, find the probability that the {{one}} is {{state}}.",
          places=4, least=0, most=1)
ex.choice("commoner", "Which are more common among all the {{all}} tested?", shuffle=False,
          true_positives=("True positives", ppv > 0.5),
          false_positives=("False positives", ppv < 0.5))

# Solution
ex.explain("A positive result is either a true one or a false one:", hit, alarm, positive)
ex.explain("**Bayes' rule.** The positive predictive value is the share that is true:", ppv)
ex.explain("Likewise, find the missed cases as a share of all negative results:", missed)
ex.explain("""The predictive value is below one half, so false positives are more common: a small
    error rate in the large group outweighs a high detection rate in the small one.""",
    when=ppv < 0.5)
ex.explain("The predictive value is above one half, so true positives are more common.",
           when=ppv > 0.5)
figure = ex.figure("The positive results to be expected among 10,000 {{all}}.", x=("", -1, 2),
                   y=("Positive results", 0, 12_000 * maximum(hit, alarm)))
figure.bar((0, 10_000 * hit), places=0, label="True")
figure.bar((1, 10_000 * alarm), places=0, label="False", colour="orange")

# Mistakes
ex.mistake("conditional_for_joint", alarm, 1 - specificity, """That is the rate among the {{all}}
    that are not {{state}}. Multiply it by their share of all the {{all}}.""")
ex.mistake("specificity_for_error", alarm, (1 - base) * specificity, """The specificity is the
    chance of a correct *negative*. The chance of a false positive is 1 minus that.""")
ex.mistake("sensitivity_for_ppv", ppv, sensitivity, """That is the sensitivity: the chance of a
    positive result, given that the {{one}} is {{state}}. The question reverses the condition.""")
ex.mistake("base_rate_ignored", ppv, sensitivity / (sensitivity + 1 - specificity), """That would be
    right if half of the {{all}} were {{state}}. Weight each rate by the size of its group.""")
ex.mistake("joint_for_conditional", ppv, hit, """That is the share of *all* {{all}} that are true
    positives. Divide by the probability of a positive result.""")
ex.mistake("miss_rate", missed, 1 - sensitivity, """That is the chance of a negative result, given
    that the {{one}} is {{state}}. The question reverses the condition.""")
ex.mistake("negative_predictive_value", missed, 1 - missed, """That is the chance that a negative
    result is right. The question asks for the chance that it is wrong.""")

# Of 10,000, 200 have it: 180 test positive and 20 do not. Of the other 9,800, 490 test positive.
ex.example(base="0.020", sensitivity="0.90", specificity="0.95",
           alarm="0.0490", ppv="0.269", missed="0.0021", commoner="false_positives")


@ex.oracle
def by_weighted_cases(
    base: float, sensitivity: float, specificity: float
) -> dict[str, float | str]:
    import numpy as np

    has, shows = np.array([1, 1, 0, 0]), np.array([1, 0, 1, 0])
    weight = np.where(has, base, 1 - base) * np.abs(
        (has != shows) - np.where(has, sensitivity, specificity))
    return {"alarm": np.average(shows * (1 - has), weights=weight),
            "ppv": np.average(has, weights=weight * shows),
            "missed": np.average(has, weights=weight * (1 - shows)),
            "commoner": "true_positives" if weight[0] > weight[2] else "false_positives"}
