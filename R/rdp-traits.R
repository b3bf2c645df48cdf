# A second reading of an exam: correlated continuous traits, one for each
# attribute, with logistic items and a common chance of guessing. It is fitted
# to the items' tetrachoric correlations, which costs next to nothing for any
# number of candidates, and works with booklets.

fit_traits <- function(pairs, q) {
  factors <- fit_factors(pairs$correlation, pairs$weight, q)
  # A little unique variance keeps the inverse finite where traits coincide.
  correlation <- 0.995 * factors$correlation + diag(0.005, ncol(q))
  loadings <- factors$loadings
  strength <- sqrt(rowSums((loadings %*% correlation) * loadings))
  curves <- logistic_curves(pairs$rate, pmin(strength, 0.95))
  list(
    slopes = loadings * curves$slope / pmax(strength, 1e-9),
    intercepts = curves$intercept, precision = solve(correlation),
    guessing = pairs$guessing, misfit = factors$misfit
  )
}

# Do the attributes' items hang together more than one trait explains? In a
# small sample, chance alone makes traits look distinct.
has_distinct_traits <- function(pairs, q, several) {
  one <- fit_factors(pairs$correlation, pairs$weight, matrix(1L, nrow(q)))
  extra <- choose(ncol(q), 2) + sum(q) - nrow(q)
  one$misfit - several$misfit > stats::qchisq(0.999, extra)
}

# Of knowing the answers, after Carroll's (1945) correction for guessing. Each
# pair's weight is about the inverse of its correlation's variance.
item_correlations <- function(sums, guessing) {
  seen <- pmax(sums$seen, 1e-9)
  passing <- (diag(sums$row_right) + 0.5) / (diag(seen) + 1)
  rate <- pmax(passing - guessing, passing / 10) / (1 - guessing)
  threshold <- stats::qnorm(rate)
  density <- stats::dnorm(threshold) * (1 - guessing)
  covariance <- sums$both_right / seen -
    sums$row_right * t(sums$row_right) / seen^2
  weight <- sums$seen * tcrossprod(density^2 / (passing * (1 - passing)))
  diag(weight) <- 0
  list(
    guessing = guessing, rate = rate, weight = weight,
    correlation = invert_series(covariance / tcrossprod(density), threshold)
  )
}

# Pearson's tetrachoric series, to six terms, solved by Newton's method.
invert_series <- function(target, threshold) {
  hermite <- list(0, rep(1, length(threshold)))
  for (m in 1:5) {
    hermite[[m + 2]] <- threshold * hermite[[m + 1]] - (m - 1) * hermite[[m]]
  }
  terms <- Map(function(h, m) tcrossprod(h) / factorial(m), hermite[-1], 1:6)
  within <- function(r) pmin(pmax(r, -0.9), 0.9)
  r <- within(target)
  for (step in 1:4) {
    value <- slope <- 0
    for (m in 6:1) {
      slope <- slope * r + m * terms[[m]]
      value <- (value + terms[[m]]) * r
    }
    r <- within(r - (value - target) / pmax(slope, 0.2))
  }
  r
}

# Weighted least squares, with loadings where the Q-matrix has a 1. The traits'
# correlations are the cosines between free vectors, and so always possible.
fit_factors <- function(observed, weight, q) {
  size <- ncol(q)
  own <- seq_len(sum(q))
  scale <- max(sum(weight), 1e-9) / nrow(q)
  weight <- weight / scale
  unpack <- function(x) {
    vectors <- matrix(x[-own], size)
    lengths <- sqrt(rowSums(vectors^2))
    list(
      loadings = replace(q, q == 1L, x[own]),
      axes = vectors / lengths,
      lengths = lengths
    )
  }
  misfit <- function(at) tcrossprod(at$loadings %*% at$axes) - observed
  gradient <- function(x) {
    at <- unpack(x)
    pull <- 4 * (weight * misfit(at)) %*% (at$loadings %*% at$axes)
    turn <- crossprod(at$loadings, pull)
    c(
      tcrossprod(pull, at$axes)[q == 1L],
      (turn - at$axes * rowSums(turn * at$axes)) / at$lengths
    )
  }
  typical <- sqrt(max(sum(weight * observed) / nrow(q), 0.01))
  start <- c(
    (typical * q / rowSums(q))[q == 1L],
    t(chol(0.7 + diag(0.3, size)))
  )
  best <- stats::optim(
    start, function(x) sum(weight * misfit(unpack(x))^2), gradient,
    method = "L-BFGS-B", lower = rep(c(0, -Inf), c(sum(q), size^2)),
    control = list(maxit = 500, factr = 1e7)
  )
  at <- unpack(best$par)
  list(
    loadings = at$loadings,
    correlation = tcrossprod(at$axes),
    misfit = best$value * scale / 2
  )
}

# The logistic curves with the same pass rates, and the same covariances with
# their traits, as normal curves with these loadings.
logistic_curves <- function(rate, loading) {
  nodes <- seq(-5, 5, by = 0.25)
  moments <- proportions(stats::dnorm(nodes)) * cbind(1, nodes, nodes^2)
  threshold <- stats::qnorm(rate)
  target <- cbind(rate, loading * stats::dnorm(threshold))
  intercept <- 1.7 * threshold / sqrt(1 - loading^2)
  slope <- 1.7 * loading / sqrt(1 - loading^2)
  for (step in 1:5) {
    p <- stats::plogis(intercept + outer(slope, nodes))
    gap <- target - p %*% moments[, 1:2]
    bend <- (p * (1 - p)) %*% moments
    determinant <- bend[, 1] * bend[, 3] - bend[, 2]^2
    intercept <- intercept +
      (bend[, 3] * gap[, 1] - bend[, 2] * gap[, 2]) / determinant
    slope <- slope + (bend[, 1] * gap[, 2] - bend[, 2] * gap[, 1]) / determinant
  }
  list(intercept = intercept, slope = slope)
}

score_traits <- function(traits, candidates, fit) {
  cpp_rdp_traits(
    candidates$codes,
    traits$slopes,
    traits$intercepts,
    traits$precision,
    traits$guessing,
    engine_threads(fit)
  )
}
