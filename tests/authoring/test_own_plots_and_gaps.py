"""Values read off a plot that students draw, and gaps for parts that are not numbers."""

from decimal import Decimal

import pytest

from exgen import Exercise, ExgenError, rounded
from exgen.exporters.compose import ProblemComposer
from exgen.exporters.markup.plain import to_plain
from exgen.model.twins import right_options
from exgen.tools.catalogue import sample


def dealt(ex):
    (variant,) = sample(ex, None, {}, "tests", 1, print)
    problem = ProblemComposer.alone(ex.definition).problem(variant)
    return variant, " ".join(map(to_plain, problem.statement))


def own_plot(within):
    ex = Exercise("own", "Your own boxplot")
    d = ex.sample("d", 31)
    x = d.column("x", "x", d.normal(50, 10), places=1)
    d.attach()
    figure = ex.figure("The times.", x="", y="the time")
    figure.box("All", x)
    middle = figure.read_y("middle", "M", d.median(x), within=within(ex, d.sd(x)))
    ex.number(middle, "Read the median.", places=1)
    return ex


@pytest.mark.parametrize(
    "within", [lambda ex, sd: 1.5, lambda ex, sd: ex.step("near", "e", rounded(sd / 7, 1))]
)
def test_the_question_states_the_tolerance_that_is_marked(within):
    variant, statement = dealt(own_plot(within))
    stated = Decimal(statement.partition("read the time to within ±")[2].strip(" ."))
    (key,) = variant.keys
    answer = Decimal(key.answer)
    assert [tuple(map(Decimal, w)) for w in key.windows] == [(answer - stated, answer + stated)]


def test_a_tolerance_that_cannot_be_printed_is_refused():
    with pytest.raises(ExgenError, match="make it a number or a step"):
        own_plot(lambda ex, sd: sd / 7)


def test_any_part_can_be_a_gap():
    ex = Exercise("gaps", "Gaps")
    ex.text("name", "Name it.", accept=["mean"])
    ex.choice("kind", "Which kind?", a=("robust", False), b=("sensitive", True))
    ex.question("The {{?name}} is {{?kind}}.")
    assert dealt(ex)[1] == "The (a) is (b)."


@pytest.mark.parametrize(("right", "wrong"), [("011", "11"), ("00", "0"), ("1 23", "12 3")])
def test_strings_of_digits_that_read_differently_are_not_twins(right, wrong):
    ex = Exercise("digits", "Digits")
    ex.choice("pick", "Which?", right=(right, True), wrong=(wrong, False))
    variant, _ = dealt(ex)
    assert right_options(ex.definition, variant, variant.keys[0]) == ["right"]
