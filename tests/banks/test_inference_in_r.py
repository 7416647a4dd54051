"""R's own functions, called with their defaults, earn full marks in the inference exercises."""

import pytest

from tests.banks.in_r import assert_full_marks, solved_in_r

DECISION = 'decision = if (test$p.value <= alpha) "reject" else "retain"'
T_TEST = f"t = test$statistic, p = test$p.value, {DECISION}"
SOLUTIONS = {
    "inference.normal": """below <- function(x) pnorm(x, mu, sqrt(variance))
        list(z = qnorm(below(a)), p = c(1 - below(a), below(a), below(b) - below(a))[region],
             cutoff = qnorm(percent / 100, mu, sqrt(variance)))""",
    "inference.bayes": """joint <- c(base, 1 - base) *
            rbind(c(sensitivity, 1 - sensitivity), c(1 - specificity, specificity))
        given <- proportions(joint, 2)
        list(alarm = joint[2, 1], ppv = given[1, 1], missed = given[1, 2])""",
    "inference.mean_interval": """x <- mean + s * c(scale(1:n))
        test <- t.test(x, mu = claim, conf.level = level)
        list(se = test$stderr, critical = diff(test$conf.int) / 2 / test$stderr,
             lower = test$conf.int[1], upper = test$conf.int[2],
             verdict = if (test$p.value < 1 - level) "against" else "consistent")""",
    "inference.one_sample": f"""test <- t.test(d$amount, mu = target)
        list(mean = test$estimate, s = sd(d$amount), {T_TEST})""",
    "inference.two_samples": f"""
        test <- t.test(mean1 + s1 * c(scale(1:n1)), mean2 + s2 * c(scale(1:n2)))
        list(se = test$stderr, df = test$parameter, {T_TEST})""",
    "inference.paired": f"""test <- t.test(d$after, d$before, paired = TRUE)
        list(mean = test$estimate, se = test$stderr, {T_TEST})""",
    "inference.proportion": f"""test <- prop.test(x, n, p0, conf.level = 1 - alpha)
        list(z = sign(x - n * p0) * sqrt(test$statistic), p = test$p.value, {DECISION},
             lower = test$conf.int[1], upper = test$conf.int[2])""",
}


@pytest.fixture(scope="module")
def solved():
    return solved_in_r(SOLUTIONS)


@pytest.mark.parametrize("name", SOLUTIONS)
def test_r_earns_full_marks(solved, name):
    assert_full_marks(solved[name])
