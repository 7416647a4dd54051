"""What a person marks from: the working fits the page, and the key lists every accepted range."""

import pytest

from exgen import Exercise, normal_cdf, total
from exgen.exporters.compose import ProblemComposer
from exgen.exporters.markup.plain import to_plain
from exgen.tools.catalogue import sample
from tests.course import read_csv

TAIL = """
from exgen import Exercise, normal_cdf
ex = Exercise("tail", "A tail")
ex.accept_tables()
x = ex.given("x", "x", 75, 85)
p = ex.step("p", "p", 1 - normal_cdf((x - 70) / 7.5))
ex.question("Let $x = {{x}}$.")
ex.number(p, "Find the tail.", places=4)
"""


def working(ex, step):
    ex.text("name", "Name it.", accept=["it"])
    ex.explain("", step)
    (variant,) = sample(ex, None, {}, "tests", 1, print)
    (line,) = ProblemComposer.alone(ex.definition).problem(variant).solution.working
    return to_plain(line)


@pytest.mark.parametrize(
    ("z", "ending"), [(10, "7.620×10^−24"), (13, "≈6.1×10^−39"), (30, "≈0"), (4, "0.000031671")]
)
def test_a_tiny_value_has_an_exponent(z, ending):
    ex = Exercise("tiny", "Tiny")
    p = ex.step("p", "p", 1 - normal_cdf(ex.given_from("z", "z", [z])))
    assert working(ex, p).replace(" ", "").endswith(ending)


def test_a_sum_of_very_many_terms_is_abridged():
    ex = Exercise("long", "Long")
    a = ex.given_from("a", "a", [2])
    line = working(ex, ex.step("s", "s", total([a * k for k in range(1, 201)])))
    assert len(line) < 80 and "200" in line and line.endswith("40200")


def test_the_key_lists_the_ranges_of_other_methods(course):
    course.write("tail.py", TAIL)
    course.build('[[problem]]\nexercise = "tail.py"\nset = { x = 83 }', students=["s1"])
    row = read_csv(course.out / "key.csv")[0]
    assert (row["low"], row["high"]) == ("0.0414", "0.0416") and "0.0418" in row["guide"]
