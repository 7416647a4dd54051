"""An assignment with short texts and written answers, beside a number and alone."""

import csv
import io

from tests.course import read_csv

AWKWARD = r"L*2 <&> {x} #1 ~a/b"
MIXED = f"""
from exgen import Exercise

ex = Exercise("mixed", "A bound")
ex.stories({{"farm": {{"what": "crop yield"}}, "shop": {{"what": "weekly sales"}}}})
a, b = ex.given("a", "a", 11, 99), ex.given("b", "b", 101, 199)
ratio = ex.step("ratio", "r", a / b)
ex.question("A model has $a = {{{{a}}}}$ and $b = {{{{b}}}}$.")
ex.number(ratio, "Find $a / b$.", places=3)
ex.written(
    "why",
    "Why is your answer to (a) below 1?",
    rubric=[("Compares {{{{a}}}} with {{{{b}}}}.", 3), "Mentions the denominator."],
    answer="The divisor {{{{b}}}} is larger.",
)
ex.text("method", "Which method only shrinks?", accept=["ridge regression", "{AWKWARD}"])
ex.text("response", "What is the response?", accept=["{{{{what}}}}"])
"""
TERMS = """
from exgen import Exercise

ex = Exercise("terms", "Terms")
ex.text("test", "Which test compares two means?", accept=["t-test"])
"""
WRITTEN = """
[[problem]]
text = "Why can the lasso's choice change?"
rubric = ["Ties it to the correlation.", "Separates fit from coefficients."]
answer = "Collinear predictors trade places."
points = 4
"""
PROBLEMS = f"""
[[problem]]
exercise = "mixed.py"
title = "A first check"
weights = {{ why = 4 }}
{WRITTEN}
[[problem]]
exercise = "terms.py"
"""
SECRETS = ["ridge", "L*2", "t-test", "Compares", "denominator", "divisor", "Ties it", "Collinear"]
ESSAY = (
    '=SUM(A1), he said; part 2: "no" \\, <b>\n\nمرحبا 回归\n' + "It is long. " * 400 + "The end."
)


def build(course, problems=PROBLEMS, **options):
    course.write("mixed.py", MIXED)
    course.write("terms.py", TERMS)
    return course.build(problems, **options)


def as_csv(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def to_review(course):
    return {(row["student"], row["part"]): row for row in read_csv(course.graded / "review.csv")}


def decide(course, student, column="points", **by_part):
    """Parts are named like `p1b`."""
    rows = to_review(course)
    for part, typed in by_part.items():
        rows[student, part[1:]][column] = typed
    header = list(next(iter(rows.values())))
    course.write("out/graded/review.csv", as_csv(header, *(row.values() for row in rows.values())))
