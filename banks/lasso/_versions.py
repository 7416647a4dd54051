"""Two versions of a data set, with the same predictors and one of them active in each."""

from typing import NamedTuple

from exgen import Exercise, Formula, sign

from ._shared import MODELS, penalty

SETTING = MODELS + r"""
    The predictors have $\rho = {{rho}}$ and the penalty is $\lambda = {{lam}}$. The original data
    give $c_1 = {{c1}}$ and $c_2 = {{c2}}$. A few responses are then corrected and $y$ is scaled
    again; $X$ does not change. The revised data give $c'_1 = {{c1_new}}$ and
    $c'_2 = {{c2_new}}$."""


class Versions(NamedTuple):
    rho: Formula
    lam: Formula
    old: tuple[Formula, Formula]
    new: tuple[Formula, Formula]


def two_versions(ex: Exercise) -> Versions:
    rho = ex.given("rho", r"\rho", "0.950", "0.995", "0.005")
    lam = penalty(ex)
    c1 = ex.given("c1", "c_1", "0.500", "0.850", "0.001")
    c2 = ex.given("c2", "c_2", "-0.030", "0.030", "0.001", around=sign(rho) * c1)
    c1_new = ex.given("c1_new", "c'_1", "-0.030", "0.030", "0.001", around=c1)
    c2_new = ex.given("c2_new", "c'_2", "-0.030", "0.030", "0.001", around=c2)
    ex.correlations([rho], [c1, c2])
    ex.correlations([rho], [c1_new, c2_new])
    return Versions(rho, lam, (c1, c2), (c1_new, c2_new))
