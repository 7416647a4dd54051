"""The first step of forward selection between two close candidates."""

from exgen import where

from . import _oracles
from ._shared import F_METHOD, MODELS
from ._shared import close_candidates, first_step, offer_data, side_by_side, stepwise_exercise

ex = stepwise_exercise("first_step", "The first step of forward selection")

n, r12, r1, r2 = close_candidates(ex, lowest="-0.850")
ex.prefer("the correlations with y are strong", abs(r1) >= 0.5)

ex.question(MODELS + """
    Their correlations with the response are $r_1 = {{r1}}$ and $r_2 = {{r2}}$. Selection starts
    from the intercept alone.""")
f1, f2, first = first_step(ex, n, r1, r2)
ex.cases(x1=f1 > f2, x2=f2 > f1)
ex.cases_on_request(negative=where(f1 > f2, r1, r2) < 0)

ex.explain(F_METHOD, f1, f2)
ex.explain("$F_1 > F_2$, so $x_1$ enters first.", when=f1 > f2)
ex.explain("$F_2 > F_1$, so $x_2$ enters first.", when=f2 > f1)
ex.explain(r"""**Check.** $F$ rises with $\lvert r\rvert$, whatever the sign of $r$, and the winner
    has the larger absolute correlation.""")
side_by_side(ex, "The two $F$ statistics, drawn from zero to keep their gap in proportion.",
             {"At the first step": (f1, f2)})
offer_data(ex, n, r="round(c(entry(d$y, d$x1), entry(d$y, d$x2)), 2)",
           python="print(np.round([entry(d.y, d.x1), entry(d.y, d.x2)], 2))")

ex.oracle(_oracles.first_step)
ex.example(n=30, r12="0.990", r1="0.800", r2="0.795", f1="49.78", f2="48.09", first="x1")
