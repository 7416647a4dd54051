"""A small change in the response may reverse the order of entry."""

from . import _oracles
from ._shared import F_METHOD
from ._shared import both_versions, close_candidates, first_step, revised, stepwise_exercise

ex = stepwise_exercise("reversal", "How stable is the first step?")

n, r12, r1, r2 = close_candidates(ex, gap="0.010")
r1_new, r2_new = revised(ex, n, r12, r1, r2)

f1, f2, first = first_step(ex, n, r1, r2, data=" with the original data")
f1_new, f2_new, first_new = first_step(ex, n, r1_new, r2_new, "_new", " with the revised data")
ex.cases(reverses=first != first_new, stays=first == first_new)

ex.explain(F_METHOD + " For the original data,", f1, f2)
ex.explain("$F_1 > F_2$, so $x_1$ enters first.", when=f1 > f2)
ex.explain("$F_2 > F_1$, so $x_2$ enters first.", when=f2 > f1)
ex.explain("For the revised data,", f1_new, f2_new)
ex.explain("$F'_1 > F'_2$, so $x_1$ enters first.", when=f1_new > f2_new)
ex.explain("$F'_2 > F'_1$, so $x_2$ enters first.", when=f2_new > f1_new)
ex.explain("""**Check.** Each time, the larger absolute correlation wins. The revision changes which
    one that is, so the order of entry reverses.""", when=first != first_new)
ex.explain("""**Check.** Each time, the larger absolute correlation wins. The revision does not
    change which one that is, so the order of entry stays.""", when=first == first_new)
both_versions(ex, (f1, f2), (f1_new, f2_new))

ex.oracle(_oracles.reversal)
ex.example(n=30, r12="0.990", r1="0.800", r2="0.795", r1_new="0.796", r2_new="0.799",
           f1="49.78", f2="48.09", first="x1", f1_new="48.42", f2_new="49.43", first_new="x2")
