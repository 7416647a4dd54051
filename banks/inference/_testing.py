"""The wording that the tests of significance share."""

T_AREAS = r"""**Tests with $t$.** A sample standard deviation has the divisor $n - 1$ (in NumPy,
    `ddof=1`). Find $p$-values with software or a calculator's $t$ distribution."""
DECIDE = r"What does the test decide at the level $\alpha = {{alpha}}$?"
REJECT = r"$p \le \alpha = {{alpha}}$, so reject $H_0$."
RETAIN = r"$p > \alpha = {{alpha}}$, so do not reject $H_0$."
ONE_TAIL = """That is the area of one tail. The alternative is two-sided, so a statistic as far out
    on the other side counts too: double it."""
DIVISOR_N = """You divided the sum of squares by $n$. Deviations from the sample's own mean run
    small, which the divisor $n - 1$ corrects. In NumPy, pass `ddof=1`."""
NORMAL_AREA = """That area is the normal curve's. The standard error is itself an estimate, so the
    statistic follows $t$, whose tails are heavier."""
