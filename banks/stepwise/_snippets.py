"""The R and Python that repeat each solution on its data file, for `ex.data`."""

from inspect import cleandoc

_R = """d <- read.csv("{{data_file}}")
entry <- function(y, x, ...)  # F for adding x to the intercept and ...
  coef(summary(lm(y ~ cbind(x, ...))))[2, "t value"]^2
"""
_PYTHON = """import numpy as np, pandas as pd, statsmodels.api as sm
d = pd.read_csv("{{data_file}}")
def entry(y, x, *kept):  # F for adding x to the intercept and kept
    X = sm.add_constant(np.column_stack([x, *kept]))
    return sm.OLS(y, X).fit().tvalues.iloc[1] ** 2
"""


def _with_entry(*, r: str, python: str) -> dict[str, str]:
    """The code, after lines that read the data and define the F for entering a model."""
    return {"r": _R + cleandoc(r), "python": _PYTHON + cleandoc(python)}


FIRST_STEP = _with_entry(
    r="""
        round(c(entry(d$y, d$x1), entry(d$y, d$x2)), 2)""",
    python="""
        print(np.round([entry(d.y, d.x1), entry(d.y, d.x2)], 2))""",
)

FIT_DIFFERENCE = {
    "r": """
        d <- read.csv("{{data_file}}")
        gap <- fitted(lm(y ~ x1, d)) - fitted(lm(y ~ x2, d))
        c(round(var(gap), 6), round(sqrt(mean(gap^2)), 4))""",
    "python": """
        import numpy as np, pandas as pd
        from statsmodels.formula.api import ols
        d = pd.read_csv("{{data_file}}")
        gap = ols("y ~ x1", d).fit().predict() - ols("y ~ x2", d).fit().predict()
        print(gap.var(ddof=1).round(6), np.sqrt(np.mean(gap**2)).round(4))""",
}

FORCED = _with_entry(
    r="""
        left <- resid(lm(cbind(x1, x2, y) ~ z, d))
        round(cor(left)[1:2, "y"], 4)
        round(c(entry(d$y, d$x1, d$z), entry(d$y, d$x2, d$z)), 2)""",
    python="""
        left = [sm.OLS(v, sm.add_constant(d.z)).fit().resid for v in (d.x1, d.x2, d.y)]
        print(np.corrcoef(left)[2, :2].round(4))
        print(np.round([entry(d.y, d.x1, d.z), entry(d.y, d.x2, d.z)], 2))""",
)

REVERSAL = _with_entry(
    r="""
        for (y in d[c("y", "y_new")])
          print(round(c(entry(y, d$x1), entry(y, d$x2)), 2))""",
    python="""
        for y in d.y, d.y_new:
            print(np.round([entry(y, d.x1), entry(y, d.x2)], 2))""",
)

THRESHOLD = _with_entry(
    r="""
        f <- c(entry(d$y, d$x1), entry(d$y, d$x2))
        best <- which.max(f)
        round(c(f, entry(d$y, d[[3 - best]], d[[best]])), 2)""",
    python="""
        f1, f2 = entry(d.y, d.x1), entry(d.y, d.x2)
        best, other = (d.x1, d.x2) if f1 > f2 else (d.x2, d.x1)
        print(np.round([f1, f2, entry(d.y, other, best)], 2))""",
)
