"""The boxes that `inference.boxplots` draws are those that R draws for data with its answers."""

import numpy as np
import pytest

from tests.banks.in_r import assert_full_marks, solved_in_r
from tests.course import exercise
from tests.exporters.test_charts import figures_of, heights

NAME = "inference.boxplots"
# 40,001 times, spread evenly within each quarter, so that R's hinges and its quartiles agree.
TIMES = """times <- function(centre, width, lean, reach) approx(0:4,
        centre + width * c(-reach * lean, -lean, 0, 1 - lean, reach * (1 - lean)), n = 40001
    )$y * top / 100
    a <- times(centre_A, width_A, lean_A, reach_A)
    b <- times(centre_B, width_B, lean_B, reach_B)
    skew <- function(x) mean(scale(x)^3)
    apart <- c(centre = abs(median(a) - median(b)) / IQR(a), width = abs(log(IQR(a) / IQR(b))),
               shape = abs(skew(a) - skew(b)))
    plot <- boxplot(a, b, plot = FALSE)
    stopifnot(!length(plot$out))
    c(list(median = median(a), iqr = IQR(b), difference = names(which.max(apart)),
           shape_a = c("left", "even", "right")[findInterval(skew(a), c(-0.3, 0.3)) + 1]),
      setNames(c(plot$stats, mean(a), mean(b)), paste0("drawn", 1:12)))"""


@pytest.fixture(scope="module")
def solved():
    return solved_in_r({NAME: TIMES})[NAME]


def test_r_earns_full_marks(solved):
    assert_full_marks((v, {key.id: said[key.id] for key in v.keys}) for v, said in solved)


def test_the_whiskers_quartiles_and_means_are_drawn_where_r_has_them(solved):
    for variant, said in solved:
        (figure,) = figures_of(exercise(NAME), variant)
        ink = (shape.points for shape in figure.shapes if shape.colour == "222222")
        drawn = np.array(heights(figure, np.concatenate(list(ink))))
        in_r = np.array([float(said[f"drawn{at}"]) for at in range(1, 13)])
        apart = abs(drawn[:, None] - in_r) / float(variant.givens["top"])
        # Each height is R's and each of R's is drawn.
        assert max(*apart.min(axis=0), *apart.min(axis=1)) < 1e-5
