import pytest

from exgen import Exercise
from exgen.exporters.compose import ProblemComposer
from exgen.exporters.markup.plain import to_plain
from exgen.tools.catalogue import sample


@pytest.mark.parametrize(
    ("x", "ticks"),
    [
        ([2020, 2021, 2022], ["2020", "2021", "2022"]),
        ([1, 1.5, 3], ["1.0", "1.5", "2.0", "2.5", "3.0"]),
    ],
)
def test_a_line_through_whole_numbers_has_no_tick_between_them(x, ticks):
    ex = Exercise("years", "Years")
    ex.figure("Sales.", x="Year", y="Sales", in_question=True).curve(x, [4, 9, 7])
    ex.text("trend", "Name the shape.", accept=["peak"])
    (variant,) = sample(ex, None, {}, "tests", 1, print)
    (figure,) = ProblemComposer.alone(ex.definition).problem(variant).figures
    labels = [to_plain(label.text) for label in figure.labels]
    assert labels[labels.index("Year") + 1 : labels.index("Sales")] == ticks
