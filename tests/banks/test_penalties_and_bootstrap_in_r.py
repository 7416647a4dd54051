"""glmnet and base R get full marks on the exercises in ridge, lasso paths and the bootstrap."""

import pytest

from tests.banks.in_r import assert_full_marks, solved_in_r

# Data with the given correlations, the response's last, and each mean square equal to 1.
DATA = """
data_with <- function(...) {
  p <- (1 + sqrt(1 + 8 * length(c(...)))) / 2
  r <- diag(p); r[upper.tri(r)] <- c(...)
  m <- sqrt(12) * poly(1:12, p) %*% chol(r)
  list(x = m[, -p], y = m[, p])
}
net <- function(x, y, l1, l2 = 0) as.vector(glmnet(
  x, y, lambda = l1 + l2, alpha = l1 / (l1 + l2), standardize = FALSE, thresh = 1e-20)$beta)
"""

SOLUTIONS = {
    "ridge.orthonormal": """
        q <- poly(1:12, 3); x <- q[, 1:2]; y <- drop(q %*% c(z1, z2, 1))
        ridge <- coef(lm(c(y, 0, 0) ~ 0 + rbind(x, sqrt(lam) * diag(2))))
        lasso <- net(x, y, lam / 24)
        fits <- list(neither = y ~ 1, x1 = y ~ x[, 1], x2 = y ~ x[, 2], both = y ~ x)
        cost <- sapply(fits, function(f) deviance(lm(f)) + lam * lm(f)$rank)
        list(ridge1 = ridge[1], ridge2 = ridge[2], lasso1 = lasso[1], lasso2 = lasso[2],
             subset = names(which.min(cost)))""",
    "ridge.correlated": """
        d <- data_with(rho, c1, c2); b <- net(d$x, d$y, 0, lam)
        padded <- rbind(d$x, sqrt(12 * lam) * diag(2))
        list(ols2 = coef(lm(d$y ~ d$x))[3], b1 = b[1], b2 = b[2],
             df = sum(hat(padded, intercept = FALSE)[1:12]))""",
    "ridge.elastic_net": """
        d <- data_with(rho, c1, c2)
        alone <- function(l2) net(cbind(d$x[, 1], 0), d$y, lam1, l2)[1]
        left <- function(l2) mean(d$x[, 2] * (d$y - d$x[, 1] * alone(l2)))
        list(b1 = alone(lam2), resid2 = left(lam2),
             kkt = if (net(d$x, d$y, lam1, lam2)[2] == 0) "holds" else "fails",
             limit = uniroot(function(l2) left(l2) - lam1, c(0, 1), tol = 1e-7)$root)""",
    "lasso.descent": """
        d <- data_with(rho12, rho13, rho23, c1, c2, c3); b <- c(start1, start2, start3)
        for (j in 1:3) b[j] <- net(cbind(d$x[, j], 0), d$y - d$x[, -j] %*% b[-j], lam)[1]
        list(b1 = b[1], b2 = b[2], b3 = b[3])""",
    "lasso.read_path": """
        d <- data_with(rho12, rho13, rho23, c1, c2, c3)
        x <- d$x %*% diag(c(sign1, sign2, sign3)); b <- net(x, d$y, lam)
        path <- glmnet(x, d$y, lambda = 800:1 / 1000, standardize = FALSE, thresh = 1e-14)
        printed <- strsplit(c("123", "132", "213", "231", "312", "321")[order], "")[[1]]
        list(last = paste0("x", printed[which.max(rowSums(as.matrix(path$beta) != 0))]),
             active = c("one", "two", "three")[sum(b != 0)], largest = b[which.max(abs(b))],
             plain = coef(lm(d$y ~ x - 1))[[which(printed == "2")]],
             knot = min(path$lambda[path$df == 1]))""",
    "resampling.bootstrap": """
        ends <- quantile(d$replicate, c(1 - level, 1 + level) / 2)
        list(mean = mean(d$replicate), se = sd(d$replicate), lower = ends[1], upper = ends[2],
             verdict = if (ends[1] <= claim && claim <= ends[2]) "covers" else "excludes")""",
}


@pytest.fixture(scope="module")
def solved():
    solutions = {name: DATA + code for name, code in SOLUTIONS.items()}
    return solved_in_r(solutions, count=5, packages=["glmnet"])


@pytest.mark.parametrize("name", SOLUTIONS)
def test_r_gets_full_marks(solved, name):
    assert_full_marks(solved[name])
