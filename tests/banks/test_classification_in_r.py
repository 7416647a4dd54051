"""Classification, principal components and regression diagnostics, as R works them out."""

import pytest

from tests.banks.in_r import assert_full_marks, solved_in_r

SOLUTIONS = {
    "classification.logistic": """
        rows <- expand.grid(x1 = c(20, 40, 60), x2 = 0:1)
        rows$y <- plogis(b0 + b1 * rows$x1 + b2 * rows$x2)
        fit <- glm(y ~ x1 + x2, quasibinomial, rows)
        new <- data.frame(x1 = c(x, x + rise), x2 = 1)
        p <- predict(fit, new, type = "response")
        list(odds = exp(predict(fit, new))[1], p = p[1], p_new = p[2],
             ratio = exp(rise * coef(fit)["x1"]),
             flag = if (p[1] > cut) "flagged" else "not_flagged")""",
    "classification.confusion": """
        sizes <- c(a1, a2, a3, b1, b2, b3)
        truth <- rep(rep(c(TRUE, FALSE), each = 3), sizes)
        score <- rep(rep(c(0, low, high), 2), sizes)
        strict <- table(truth, score >= high)
        lenient <- prop.table(table(truth, score >= low), 1)
        list(sensitivity = prop.table(strict, 1)[2, 2], precision = prop.table(strict, 2)[2, 2],
             accuracy = mean(truth == (score >= high)),
             verdict = if (sum(diag(strict)) > max(table(truth))) "classifier" else "simple_rule",
             sensitivity_low = lenient[2, 2], specificity_low = lenient[1, 1])""",
    "classification.lda": """
        rows <- data.frame(x = c(m1 + s * scale(1:n1), m2 + s * scale(1:n2)),
                           class = rep(c("first", "second"), c(n1, n2)))
        fit <- lda(class ~ x, rows)
        second <- function(at) predict(fit, data.frame(x = at))$posterior[, 2]
        list(boundary = uniroot(function(at) second(at) - 0.5, c(0, 60), tol = 1e-9)$root,
             posterior = second(x),
             assigned = as.character(predict(fit, data.frame(x = x))$class))""",
    "classification.split": """
        rows <- data.frame(y = factor(rep(1:0, c(yes, no))),
                           split_a = rep(c(0, 1, 0, 1), c(ya, yes - ya, na, no - na)),
                           split_b = rep(c(0, 1, 0, 1), c(yb, yes - yb, nb, no - nb)))
        fit <- rpart(y ~ ., rows, maxdepth = 1, cp = -1, minbucket = 1, xval = 0, maxsurrogate = 0)
        after <- 1 - sum(prop.table(table(rows$y))^2) - fit$splits[, "improve"] / nrow(rows)
        wrong <- sapply(rows[-1], function(side) sum(apply(table(side, rows$y), 1, min)))
        list(gini_a = after["split_a"], gini_b = after["split_b"],
             by_gini = as.character(fit$frame$var[1]), by_error = names(which.min(wrong)))""",
    "unsupervised.pca": """
        axes <- qr.Q(qr(cbind(c(u_1, u_2, u_3, u_4), c(v_1, v_2, v_3, v_4))), complete = TRUE)
        rows <- mvrnorm(30, c(mean_1, mean_2, mean_3, mean_4),
                        axes %*% diag(c(s1, s2, s3, s4)^2) %*% t(axes), empirical = TRUE)
        fit <- prcomp(rows)
        shares <- summary(fit)$importance["Cumulative Proportion", ]
        fit$rotation <- round(fit$rotation * sign(fit$rotation[1, 1]), 3)
        list(share = shares[1], share_two = shares[2],
             kept = c("one", "two", "more", "more")[which(shares >= target / 100)[1]],
             score = predict(fit, t(c(x_1, x_2, x_3, x_4)))[1])""",
    "regression.influence": """
        rest <- sxx - (x - x_mean)^2 * n / (n - 1)
        xs <- c(x, (n * x_mean - x) / (n - 1) + poly(2:n, 1) * sqrt(rest))
        own <- c(1, rep(0, n - 1))
        towards <- resid(lm(own ~ xs))
        errors <- towards / towards[1] * (y - b0 - b1 * x)
        others <- resid(lm(xs^2 ~ xs + own))
        errors <- errors + others * sqrt(((n - 2) * s^2 - sum(errors^2)) / sum(others^2))
        fit <- lm(b0 + b1 * xs + errors ~ xs)
        r <- rstandard(fit)[1]
        cook <- cooks.distance(fit)[1]
        verdict <- if (cook > 1) "influential" else if (abs(r) > 2) "outlying" else "neither"
        list(h = hatvalues(fit)[1], r = r, cook = cook, verdict = verdict)""",
    "regression.residuals": """
        fit <- lm(y ~ x, d)
        shows <- c(curved = anova(fit, lm(y ~ poly(x, 2), d))[2, "Pr(>F)"] < 0.001,
                   fanning = cor.test(resid(fit)^2, fitted(fit))$p.value < 0.01,
                   outlier = max(abs(rstudent(fit))) > 4)
        list(seen = if (any(shows)) paste(names(which(shows)), collapse = "+") else "sound")""",
}


@pytest.fixture(scope="module")
def solved():
    return solved_in_r(SOLUTIONS, packages=("MASS", "rpart"))


@pytest.mark.parametrize("name", SOLUTIONS)
def test_r_s_answers_earn_full_marks(solved, name):
    assert_full_marks(solved[name])
