"""Two versions of a data set, with the same predictors and one of them active in each."""

from typing import NamedTuple

from exgen import Exercise, Formula, sign

from ._figures import plane
from ._shared import MODELS, mind_signs, penalty
from ._software import offer_data, stalls

SETTING = MODELS + r"""
    The predictors have $\rho = {{rho}}$ and the penalty is $\lambda = {{lam}}$. The original data
    give $c_1 = {{c1}}$ and $c_2 = {{c2}}$. The response is then measured afresh on the same cases,
    and centred and scaled as before; $X$ does not change. The revised data give
    $c'_1 = {{c1_new}}$ and $c'_2 = {{c2_new}}$."""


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
    ex.correlations([rho], [c1, c2], of=["x1", "x2", "y"])
    ex.correlations([rho], [c1_new, c2_new], of=["x1", "x2", "y_new"])
    mind_signs(ex, rho, c1)
    plane(ex, rho, lam, (c1, c2), (c1_new, c2_new))
    offer_data(ex, r="""
        Y <- cbind(d$y, d$y_new)
        B <- apply(Y, 2, function(y) lasso(X, y, {{lam}}))
        G <- crossprod(X, Y - X %*% B) / nrow(d)  # residual correlations
        round(rbind(B, G), 4)  # a column for each version
        round(sqrt(mean((X %*% (B[, 1] - B[, 2]))^2)), 4)""", python="""
        fits = []
        for y in d.y, d.y_new:
            b = lasso(X, y, {{lam}})
            fits.append(X @ b)
            print(b.round(4), (X.T @ (y - X @ b) / len(d)).round(4))
        print(np.sqrt(np.mean((fits[0] - fits[1]) ** 2)).round(4))""")
    ex.software(needs=~stalls(rho, lam, c1, c2) & ~stalls(rho, lam, c1_new, c2_new))
    return Versions(rho, lam, (c1, c2), (c1_new, c2_new))
