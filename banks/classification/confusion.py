"""A classifier's rates at two thresholds, when one class is rare."""

from exgen import Exercise, maximum

ex = Exercise("classification.confusion", "A classifier at two thresholds", working_places=4)
ex.about("Finds sensitivity, specificity, precision and accuracy from confusion matrices.",
         topic="classification", order=20, level="introductory", minutes=8,
         assumes="Two-way tables; sensitivity, specificity, precision and accuracy",
         cases={"better": "The classifier is more accurate than always naming the larger class.",
                "worse": "It is less accurate than that, though its accuracy looks high."})

# Givens
low = ex.given("low", "c_1", 20, 40, 5)
high = ex.given("high", "c_2", 55, 75, 5)
a1 = ex.given("a1", "a_1", 4, 30, least=0)
a2 = ex.given("a2", "a_2", 15, 50, least=0)
a3 = ex.given("a3", "a_3", 25, 80, least=0)
b1 = ex.given("b1", "b_1", 300, 850, least=0)
b2 = ex.given("b2", "b_2", 60, 190, least=0)
b3 = ex.given("b3", "b_3", 10, 95, least=0)
ex.require("the thresholds are in order", low < high)
ex.prefer("positives grow commoner with the score",
          (a1 * b2 < 0.7 * a2 * b1) & (a2 * b3 < 0.7 * a3 * b2))

# Working
positives = ex.step("positives", "P", a1 + a2 + a3)
negatives = ex.step("negatives", "N", b1 + b2 + b3)
n = ex.step("n", "n", positives + negatives)
sensitivity = ex.step("sensitivity", r"\text{sensitivity}", a3 / positives)
precision = ex.step("precision", r"\text{precision}", a3 / (a3 + b3))
accuracy = ex.step("accuracy", r"\text{accuracy}", (a3 + b1 + b2) / n)
majority = ex.step("majority", r"\text{baseline}", maximum(positives, negatives) / n)
sensitivity_low = ex.step("sensitivity_low", r"\text{sensitivity}", (a2 + a3) / positives)
specificity_low = ex.step("specificity_low", r"\text{specificity}", b1 / negatives)
ex.prefer("the accuracy is clear of the baseline", abs(accuracy - majority) > 0.008)
ex.cases(better=accuracy > majority, worse=accuracy < majority)

# Question
ex.stories({
    "claims": {"who": "An insurer", "one": "claim", "all": "claims",
               "yes": "Fraudulent", "no": "Honest"},
    "scans": {"who": "A hospital", "one": "scan", "all": "scans",
              "yes": "Fracture", "no": "No fracture"},
    "boards": {"who": "A factory", "one": "circuit board", "all": "boards",
               "yes": "Faulty", "no": "Sound"},
})
ex.question("""{{who}} has a classifier that gives each {{one}} a risk score $s$ from 0 to 100.
    It predicts the positive class, “{{yes}}”, when the score is at or above a threshold. The
    table counts the {{all}} of a test set by true class and score. Give rates as decimals.""")
ex.two_way(["$s < {{low}}$", r"${{low}} \le s < {{high}}$", r"$s \ge {{high}}$"],
           {"{{yes}}": [a1, a2, a3], "{{no}}": [b1, b2, b3]}, corner="True class")
for rate, name in ((sensitivity, "sensitivity (recall)"),
                   (precision, "precision (positive predictive value)"), (accuracy, "accuracy")):
    ex.number(rate, "At the threshold {{high}}, find the " + name + ".", places=3, least=0, most=1)
verdict = ex.choice(
    "verdict", """A simple rule assigns every {{one}} to the larger class. On this test set, which
    is more accurate?""", shuffle=False,
    classifier=("The classifier, at the threshold {{high}}", accuracy > majority),
    simple_rule=("The simple rule", accuracy < majority))
for rate, name in ((sensitivity_low, "sensitivity"), (specificity_low, "specificity")):
    ex.number(rate, "At the threshold {{low}}, find the " + name + ".", places=3, least=0, most=1)

# Solution
ex.explain("""**Totals.** Write $a_1, a_2, a_3$ for the row of the positive class, and
    $b_1, b_2, b_3$ for the other.""", positives, negatives, n)
ex.explain("""**At {{high}}**, only the last column is predicted positive: $a_3$ are true positives,
    $b_3$ false positives, and $b_1 + b_2$ true negatives. Sensitivity divides by those that *are*
    positive, and precision by those *predicted* positive.""", sensitivity, precision, accuracy)
ex.explain("**The simple rule** is right for the whole of the larger class:", majority)
ex.explain("The classifier is more accurate than this baseline.", when=accuracy > majority)
ex.explain("""The simple rule is more accurate, though it never detects the smaller class. When one
    class is rare, a high accuracy says little.""", when=accuracy < majority)
ex.explain("""**At {{low}}**, the middle column is predicted positive too. More positives are
    caught, at the price of more false alarms.""", sensitivity_low, specificity_low)
figure = ex.figure("Each threshold is one point of the ROC curve. Guessing gives the diagonal.",
                   x=("1 − specificity", 0, 1), y=("Sensitivity", 0, 1))
strict, lenient = (b3 / negatives, sensitivity), (1 - specificity_low, sensitivity_low)
figure.line((0, 0), (1, 1), dashed=True, colour="grey")
figure.line((0, 0), strict, lenient, (1, 1), colour="black")
figure.point(strict, label="Threshold {{high}}", colour="blue")
figure.point(lenient, label="Threshold {{low}}", colour="orange", hollow=True)

# Mistakes
PRECISION = "That is the precision. Sensitivity divides by all that truly are positive."
ex.mistake("precision_for_sensitivity", sensitivity, a3 / (a3 + b3), PRECISION)
ex.mistake("precision_for_sensitivity", sensitivity_low, (a2 + a3) / (a2 + a3 + b2 + b3), PRECISION)
ex.mistake("divided_by_all", sensitivity, a3 / n,
           "That divides by all the {{all}}. Divide by those that truly are positive.")
ex.mistake("sensitivity_for_precision", precision, a3 / positives,
           "That is the sensitivity. Precision divides by all that are predicted positive.")
ex.mistake("divided_by_all", precision, a3 / n,
           "That divides by all the {{all}}. Divide by those that are predicted positive.")
ex.mistake("error_rate", accuracy, 1 - accuracy,
           "That is the error rate. Accuracy is the share classified correctly.")
ex.mistake("middle_left_out", accuracy, (a3 + b1) / n,
           "The middle column is below {{high}}, so its negatives are classified correctly too.")
ex.mistake("judged_against_half", verdict,
           verdict.rule(classifier=accuracy > 0.5, simple_rule=True),
           "A high accuracy is not enough: the simple rule's is the larger class's whole share.")
ex.mistake("middle_only", sensitivity_low, a2 / positives,
           "Scores of {{high}} or more are also above {{low}}. Count both columns.")
ex.mistake("threshold_not_moved", specificity_low, (b1 + b2) / negatives,
           "That is the specificity at {{high}}. At {{low}}, the middle column is flagged too.")
ex.mistake("false_positive_rate", specificity_low, 1 - specificity_low,
           "That is the false positive rate. Specificity is the share of negatives left unflagged.")
ex.mistake("predictive_value_for_specificity", specificity_low, b1 / (a1 + b1),
           "That divides by the predicted negatives. Divide by all that truly are negative.")

# Examples
# At 60: TP 60, FN 40, FP 90, TN 810, so 130 errors against the simple rule's 100.
ex.example(low=30, high=60, a1=10, a2=30, a3=60, b1=720, b2=90, b3=90, sensitivity="0.600",
           precision="0.400", accuracy="0.870", verdict="simple_rule", sensitivity_low="0.900",
           specificity_low="0.800")


@ex.oracle
def by_scikit_learn(low: float, high: float, **counts: int) -> dict[str, float | str]:
    import numpy as np
    from sklearn.metrics import confusion_matrix

    sizes = [counts[row + column] for row in "ab" for column in "123"]
    truth, score = np.repeat([1, 1, 1, 0, 0, 0], sizes), np.repeat([low - 1, low, high] * 2, sizes)
    by_truth, by_prediction, lenient = (
        confusion_matrix(truth, score >= cut, normalize=over)
        for cut, over in ((high, "true"), (high, "pred"), (low, "true")))
    right = truth == (score >= high)
    return {"sensitivity": by_truth[1, 1], "precision": by_prediction[1, 1],
            "accuracy": right.mean(),
            "verdict": "classifier" if right.sum() > np.bincount(truth).max() else "simple_rule",
            "sensitivity_low": lenient[1, 1], "specificity_low": lenient[0, 0]}
