"""Study size, tests of several groups, model selection and resampling, solved by R."""

import pytest

from tests.banks.in_r import assert_full_marks, solved_in_r

SOLUTIONS = {
    "inference.sample_size": """
        n <- 1:3000
        se <- sigma * sqrt(2 / n)
        edge <- qnorm(1 - alpha / 2, sd = se)
        rejects <- pnorm(-edge, delta, se) + pnorm(edge, delta, se, lower.tail = FALSE)
        list(size = which(qnorm((1 + level) / 2, sd = sigma / sqrt(n)) <= margin)[1],
             group = which(rejects >= power)[1])""",
    "inference.chi_square": """
        test <- chisq.test(rbind(c(top_1, top_2, top_3), c(bottom_1, bottom_2, bottom_3)))
        list(e_11 = test$expected[1, 1], chi2 = test$statistic, p = test$p.value,
             decision = if (test$p.value < 0.05) "reject" else "retain")""",
    "inference.anova": """
        group <- gl(k, size)
        with_squares <- function(x, ss) (x - mean(x)) * sqrt(ss / sum((x - mean(x))^2))
        y <- with_squares(as.numeric(group), ssb) + with_squares(rep(1:size, k), sst - ssb)
        a <- anova(lm(y ~ group))
        list(df1 = a[1, 1], df2 = a[2, 1], ssw = a[2, 2], msb = a[1, 3], msw = a[2, 3],
             f = a[1, 4], p = a[1, 5], decision = if (a[1, 5] < 0.05) "reject" else "retain")""",
    "inference.multiple_tests": """
        p <- sort(unlist(mget(paste0("p_", 1:8))))
        words <- c("none", "one", "two", "three", "four", "five", "six", "seven", "eight")
        rejected <- function(method) words[1 + sum(p.adjust(p, method) <= alpha + 1e-12)]
        list(bonferroni = rejected("bonferroni"), bh = rejected("BH"),
             adjusted_b = p.adjust(p, "bonferroni")[3], adjusted_bh = p.adjust(p, "BH")[3])""",
    "selection.criteria": """
        x <- poly(1:n, d_c + 1)
        y <- x[, c(d_a, d_b, d_c, d_c + 1)] %*% sqrt(-diff(c(tss, rss_a, rss_b, rss_c, 0)))
        fits <- lapply(c(a = d_a, b = d_b, c = d_c), function(d) lm(y ~ x[, 1:d]))
        s2 <- sigma(fits$c)^2
        mallows <- extractAIC(fits$b, scale = s2)[2]
        list(variance = s2, cp = (mallows + n - 2) * s2 / n,
             adjusted = summary(fits$b)$adj.r.squared,
             aic_b = extractAIC(fits$b)[2], bic_b = extractAIC(fits$b, k = log(n))[2],
             by_aic = names(which.min(sapply(fits, AIC))),
             by_bic = names(which.min(sapply(fits, BIC))))""",
    "selection.best_subset": """
        r <- diag(5)
        r[upper.tri(r)] <- c(r12, r13, r23, r14, r24, r34, r1y, r2y, r3y, r4y)
        d <- setNames(data.frame(poly(1:20, 5) %*% chol(r)), c(paste0("x", 1:4), "y"))
        full <- y ~ x1 + x2 + x3 + x4
        id <- function(numbers) paste0("x", paste(sort(numbers), collapse = ""))
        held <- function(fit) as.numeric(sub("x", "", labels(terms(fit))))
        up <- function(steps) held(step(lm(y ~ 1, d), full, direction = "forward", k = 0,
                                        steps = steps, trace = 0))
        down <- function(steps) held(step(lm(full, d), k = 1000, steps = steps, trace = 0))
        pairs <- combn(4, 2)
        rss <- apply(pairs, 2, function(j) deviance(lm(y ~ ., d[c(j, 5)])))
        list(first = id(up(1)), forward = id(up(2)), dropped = id(setdiff(1:4, down(1))),
             backward = id(down(2)), best = id(pairs[, which.min(rss)]))""",
    "resampling.cross_validation": """
        e <- matrix(unlist(mget(outer(1:5, 1:5, sprintf, fmt = "e%d_%d"))), 5)
        cv <- rowMeans(e)
        se <- t.test(e[which.min(cv), ])$stderr
        list(cv_3 = cv[3], cv_4 = cv[4], lowest = paste0("size_", which.min(cv)), se = se,
             chosen = paste0("size_", which(cv <= min(cv) + se)[1]))""",
    "resampling.leave_one_out": """
        d <- data.frame(x = c(x_1, x_2, x_3, x_4, x_5), y = c(y_1, y_2, y_3, y_4, y_5))
        held_out <- sapply(1:5, function(i) predict(lm(y ~ x, d[-i, ]), d[i, ]))
        list(d_5 = y_5 - held_out[5], prediction = held_out[5],
             training = mean(resid(lm(y ~ x, d))^2), cv = mean((d$y - held_out)^2))""",
}


@pytest.fixture(scope="module")
def solved():
    return solved_in_r(SOLUTIONS)


@pytest.mark.parametrize("name", SOLUTIONS)
def test_r_s_answers_earn_full_marks(solved, name):
    assert_full_marks(solved[name])
