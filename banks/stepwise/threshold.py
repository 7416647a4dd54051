"""Run forward selection to its end, under a threshold for entering."""

from exgen import Exercise, maximum, minimum, sign, sqrt, where

from . import _figures, _oracles, _snippets
from ._wording import CONVENTION, DEGREES_OF_FREEDOM, DISTINCT, R_NOT_SQUARED, SIGNED_R

ex = Exercise("stepwise.threshold", "Where does selection stop?", convention=CONVENTION)
ex.about("Runs forward selection to its end, under a threshold for entering.",
         topic="stepwise", order=20, level="intermediate", minutes=12,
         assumes="The F statistic for entering; partial correlation",
         cases={"none": "No candidate enters, which is quickest.",
                "one": "One enters, and selection stops.",
                "both": "Both enter."})

# Givens
n = ex.given("n", "n", 15, 50, least=4)
r12 = ex.given("r12", "r_{12}", "0.20", "0.80", "0.01")
r1 = ex.given("r1", "r_1", "0.25", "0.70", "0.01")
r2 = ex.given("r2", "r_2", "-0.15", "0.15", "0.01", around=sign(r12) * r1)
f_enter = ex.given("f_enter", r"F_{\mathrm{in}}", "3.0", "6.0", "0.5", least=0)
ex.correlations([r12], [r1, r2], of=["x1", "x2", "y"])

# Working: the first step
f1 = ex.step("f1", "F_1", (n - 2) * r1**2 / (1 - r1**2))
f2 = ex.step("f2", "F_2", (n - 2) * r2**2 / (1 - r2**2))
for f, r in ((f1, r1), (f2, r2)):
    ex.route(f, (n - 2) * (r**2 / (1 - r**2)))
    ex.route(f, r**2 / ((1 - r**2) / (n - 2)))
    ex.route(f, (r * sqrt(n - 2) / sqrt(1 - r**2)) ** 2)  # as the square of t

# Question
ex.stories(DISTINCT)
ex.question(r"""
    {{study}} models {{y}} ($y$) from $n = {{n}}$ observations. The candidate predictors are
    {{x1}} ($x_1$) and {{x2}} ($x_2$), with $r_{12} = {{r12}}$.
    Their correlations with the response are $r_1 = {{r1}}$ and $r_2 = {{r2}}$. Selection starts
    from the intercept alone. At each step the best remaining candidate enters if its $F$ statistic
    exceeds $F_{\mathrm{in}} = {{f_enter}}$; otherwise selection stops.""")
ex.number(f1, "Find the $F$ statistic for entering $x_1$.", places=2, least=0)
ex.number(f2, "Find the $F$ statistic for entering $x_2$.", places=2, least=0)
first = ex.choice("first", "Which candidate is the better at the first step?", shuffle=False,
                  x1=("$x_1$", f1 > f2), x2=("$x_2$", f2 > f1))

# The second step is worked from that choice, so it follows through from the student's.
x1_leads = first.is_("x1")
lead = ex.step("lead", "", where(x1_leads, r1, r2))
other = ex.step("other", "", where(x1_leads, r2, r1))
p = ex.step("p", "p", (other - r12 * lead) / sqrt((1 - r12**2) * (1 - lead**2)))
both_r2 = ex.step("both_r2", "R^2", (r1**2 + r2**2 - 2 * r12 * r1 * r2) / (1 - r12**2))
f_partial = ex.step("f_partial", "F_p", (n - 3) * p**2 / (1 - p**2))
by_r2 = (n - 3) * (both_r2 - lead**2) / (1 - both_r2)
f_check = ex.step("f_check", "F_p", by_r2)
ex.route(p, (other - r12 * lead) / (sqrt(1 - r12**2) * sqrt(1 - lead**2)))
ex.route(f_partial, by_r2)
ex.route(f_partial, (n - 3) * (p**2 / (1 - p**2)))
ex.number(f_partial, """Find the $F$ statistic for adding the other candidate to the model that
    holds the better one, whether or not selection gets that far.""", places=2, least=0)

starts, goes_on = where(x1_leads, f1, f2) > f_enter, f_partial > f_enter
ex.choice(
    "final", "Which candidates are in the final model?", shuffle=False, none=("Neither", ~starts),
    x1=("Only $x_1$", starts & ~goes_on & x1_leads),
    x2=("Only $x_2$", starts & ~goes_on & ~x1_leads),
    both=("Both", starts & goes_on),
)
ex.prefer("each candidate would enter alone, or neither", ~starts | (minimum(f1, f2) > f_enter))
ex.prefer("the end is too close to guess",
          where(starts, abs(f_partial - f_enter), f_enter - maximum(f1, f2)) <= 2.5)
ex.cases(none=~starts, one=starts & ~goes_on, both=starts & goes_on)

# Solution
ex.explain("""**Method.** With an intercept and $x_j$ alone, $R^2 = r_j^2$, and the $F$ statistic
    for entering has 1 and $n - 2$ degrees of freedom.""", f1, f2)
for j, k, leads in ((1, 2, x1_leads), (2, 1, ~x1_leads)):
    ex.explain(f"""$F_{j} > F_{k}$, so $x_{j}$ is the better candidate. With $x_{j}$ in the model,
        $x_{k}$ is judged by its partial correlation $p$ with $y$, on $n - 3$ degrees of
        freedom:""",
        p, f_partial, when=leads)
    ex.explain(rf"""$F_{j}$ does not exceed $F_{{\mathrm{{in}} }}$, so selection stops at once,
        whatever $F_p$ is. Neither candidate enters.""", when=leads & ~starts)
    ex.explain(rf"""$F_{j}$ exceeds $F_{{\mathrm{{in}} }}$ but $F_p$ does not, so the final model
        holds only $x_{j}$.""", when=leads & starts & ~goes_on)
    ex.explain(rf"""$F_{j}$ and $F_p$ both exceed $F_{{\mathrm{{in}} }}$, so $x_{j}$ enters, and
        then $x_{k}$.""", when=leads & starts & goes_on)
ex.explain("**Check.** The gain in $R^2$ from the second candidate gives the same $F_p$:",
           both_r2, f_check)
_figures.against_threshold(ex, f1, f2, f_partial, f_enter,
                           x1_leads=x1_leads, starts=starts, goes_on=goes_on)
ex.data(n, ddof=1, **_snippets.THRESHOLD)

# Mistakes
for f, r in ((f1, r1), (f2, r2)):
    ex.mistake("n_for_df", f, n * r**2 / (1 - r**2), DEGREES_OF_FREEDOM, slip=True)
    ex.mistake("n_minus_1_for_df", f, (n - 1) * r**2 / (1 - r**2), DEGREES_OF_FREEDOM, slip=True)
    ex.mistake("r_not_squared", f, (n - 2) * r / (1 - r), R_NOT_SQUARED)
ex.mistake("signed_r_ranked", first, first.rule(x1=r1 > r2, x2=r2 > r1), SIGNED_R)
ex.mistake("marginal_f_reused", f_partial, (n - 2) * other**2 / (1 - other**2), """That is this
    candidate's $F$ from the first step. Once the other is in the model, only what is left to
    explain counts: work from the partial correlation.""")
ex.mistake("n_minus_2_for_df", f_partial, (n - 2) * p**2 / (1 - p**2), """Check the degrees of
    freedom. The intercept and the two slopes use one each, which leaves $n - 3$.""")

# Examples
ex.example(n=30, r12="0.50", r1="0.60", r2="0.50", f_enter="4.0",
           f1="15.75", f2="9.33", first="x1", f_partial="2.45", final="x1")
ex.example(n=40, r12="-0.30", r1="0.45", r2="-0.55", f_enter="4.0",
           f1="9.65", f2="16.48", first="x2", f_partial="5.43", final="both")
ex.oracle(_oracles.threshold)
