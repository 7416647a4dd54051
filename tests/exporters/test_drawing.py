"""An author's figure, from its marks to SVG and LaTeX."""

import numpy as np
import pytest
from lxml import etree

from exgen import Exercise, ExgenError
from exgen.exporters.compose import ProblemComposer
from exgen.exporters.markup.plain import to_plain
from exgen.exporters.paper.picture import to_picture
from exgen.exporters.svg import to_svg
from exgen.tools.catalogue import sample
from tests.course import ONE_ACTIVE
from tests.figures import figure_of, in_data_units, words


class Sketch:
    """An exercise with one given, a = 2, and a figure whose axes run from 0 to 10."""

    def __init__(self):
        self.ex = Exercise("sketch", "A sketch")
        self.a = self.ex.given("a", "a", 2, 2)
        self.ex.question("Take $a = {{a}}$.")
        self.ex.number(self.ex.step("b", "b", 3 * self.a), "Find $3a$.", places=0)
        self.figure = self.ex.figure("At {{a}}.", x=("$x$", 0, 5 * self.a), y=("$y$", 0, 10))

    def variant(self):
        return sample(self.ex, None, {}, "", 1, lambda note: None)[0]

    def drawn(self):
        return figure_of(self.ex, self.variant())


@pytest.fixture
def sketch():
    return Sketch()


def test_a_line_that_leaves_the_axes_is_cut_at_them(sketch):
    sketch.figure.line((-2, 0), (sketch.a, 4), (4, 16), (6, 4), (8, 4), colour="blue")
    figure = sketch.drawn()
    up, down = (in_data_units(figure, s.points) for s in figure.shapes if s.colour == "0072B2")
    np.testing.assert_allclose(up, [(0, 2), (2, 4), (3, 10)], atol=1e-6)
    np.testing.assert_allclose(down, [(5, 10), (6, 4), (8, 4)], atol=1e-6)


def test_what_is_hidden_undefined_or_outside_is_not_in_the_legend(sketch):
    figure, a = sketch.figure, sketch.a
    figure.point((1, 1), label="shown", when=a == 2)
    figure.point((1, 1), label="hidden", when=a == 3)
    figure.point((1, 1 / (a - 2)), label="undefined")
    figure.line((11, 0), (12, 5), label="outside")
    figure.area((-1, -1), (-1, -2), (-2, -2), label="beyond")
    assert [word for word in words(sketch.drawn()) if word.isalpha()] == ["x", "y", "shown"]


def test_an_area_hides_no_point_of_a_chart(sketch):
    sketch.figure.scatter([4, 5], [4, 5])
    sketch.figure.area((1, 1), (9, 1), (9, 9), (1, 9))
    kinds = [shape.kind for shape in sketch.drawn().shapes]
    assert kinds[:2] == ["area", "markers"]


def test_the_description_says_what_holds_of_the_variant(sketch):
    sketch.figure.say("It is small.", when=sketch.a < 5)
    sketch.figure.say("It is large.", when=sketch.a >= 5)
    assert to_plain(sketch.drawn().description) == "At 2. It is small."


def test_a_figure_whose_condition_fails_does_not_disturb_the_next(sketch):
    ex, a = sketch.ex, sketch.a
    ex.figure("Never.", x=("", 0, a), y=("", 0, a + 1), when=a > 2).point((a / 3, a / 4))
    ex.figure("Last.", x=("", 0, a), y=("", 0, 9)).bar((1, a + 5), places=1)
    figures = ProblemComposer.alone(ex.definition).problem(sketch.variant()).solution.figures
    assert [to_plain(figure.description) for figure in figures] == ["At 2.", "Last."]
    assert words(figures[1]) == ["7.0"]


@pytest.mark.parametrize(("height", "label"), [(1.005, "1.01"), (1.00499999999, "1.00")])
def test_a_bar_is_rounded_as_a_key_is(sketch, height, label):
    sketch.figure.bar((5, sketch.a / 2 * height), places=2)
    assert label in words(sketch.drawn())


def test_a_level_line_does_not_strike_through_the_height_of_a_bar(sketch):
    sketch.figure.bar((5, 4.5), places=2)
    sketch.figure.line((0, 5), (10, 5))
    figure = sketch.drawn()
    label = figure.labels[words(figure).index("4.50")]
    assert in_data_units(figure, [label.at])[0, 1] > 5


def test_labels_stay_text(sketch):
    sketch.figure.text((5, 5), r"<b> & 5% of \$3 for $x_1 < {{a}}$")
    figure = sketch.drawn()
    texts = ["".join(text.itertext()) for text in etree.fromstring(to_svg(figure)).iter("{*}text")]
    assert texts[0] == "<b> & 5% of $3 for x1 < 2"
    assert r"\& 5\% of \$3" in to_picture(figure)


def test_bad_marks_are_refused(sketch):
    with pytest.raises(ExgenError, match="at least 2 points"):
        sketch.figure.line((1, 1))
    with pytest.raises(ExgenError, match="as a pair"):
        sketch.figure.point((1, 2, 3))
    with pytest.raises(ExgenError, match="orange"):
        sketch.figure.point((1, 2), colour="ornage")


@pytest.mark.parametrize("wanted", [True, False])
def test_an_assignment_can_turn_figures_off(course, wanted):
    course.build(ONE_ACTIVE, top=f"pool = 2\nfigures = {str(wanted).lower()}", to="moodle,latex")
    bank = (course.out / "lms" / "moodle.xml").read_text(encoding="utf-8")
    assert (".svg" in bank, "The lasso path" in bank) == (wanted, wanted)
    for folder, shown in (("solutions", wanted), ("sheets", False)):
        source = (course.out / "latex" / folder / "s1.tex").read_text(encoding="utf-8")
        assert ("The lasso path" in source) == shown
