#' Residual correlations between items
#'
#' For each pair of items, the correlation among the candidates who saw both,
#' less the correlation that the model implies. `z` is the difference between
#' their Fisher transforms times \eqn{\sqrt{n - 3}}, with \eqn{n} reduced by
#' Kish's design effect under sampling weights. A pair that was never seen
#' together, or in which an item does not vary, has `NA`.
#'
#' @param object A fit from [dcm_fit()].
#' @param ... Must be empty.
#' @return A data frame with `item1`, `item2`, `n`, `observed`, `implied`,
#'   `residual`, `z`, `p.value` and `p.adjusted` (Holm, over all pairs).
#' @references Chen, de la Torre and Zhang (2013). Relative and absolute fit
#'   evaluation in cognitive diagnosis modeling. *Journal of Educational
#'   Measurement*, 50, 123-140.
#' @examples
#' pairs <- residuals(dcm_fit(licensure$responses, licensure$qmatrix))
#' head(pairs[order(pairs$p.value), ])
#' @importFrom stats residuals
#' @export
residuals.dcm_fit <- function(object, ...) {
  rlang::check_dots_empty()
  tested_pairs(check_fit(object))
}

tested_pairs <- function(fit) {
  pairs <- pair_table(fit)
  weights <- counting_weights(fit$exam)
  size <- pairs$n * sum(weights) / sum(weights^2)
  fisher <- function(r) atanh(pmin(pmax(r, -1 + 1e-12), 1 - 1e-12))
  pairs$z <- (fisher(pairs$observed) - fisher(pairs$implied)) *
    sqrt(ifelse(size > 3, size - 3, NA))
  pairs$p.value <- 2 * stats::pnorm(-abs(pairs$z))
  pairs$p.adjusted <- stats::p.adjust(pairs$p.value, "holm")
  pairs
}

# One group's counts of pairs, and the `implied` probability of two right
# answers.
pair_sums <- function(fit, group) {
  candidates <- group_candidates(fit$exam, group)
  sums <- engine_pairs(fit, candidates)
  implied <- cpp_dcm_implied(
    engine_problem(fit), fit$parameters$success, group_proportions(fit)[, group]
  )
  c(sums, list(implied = matrix(implied, ncol(candidates$codes))))
}

# Spares a copy of the responses where they are all of the one group.
group_candidates <- function(exam, group) {
  rows <- rows_by_group(exam)[[group]]
  if (length(rows) == nrow(exam$codes)) exam else select_candidates(exam, rows)
}

# Each group adds to a pair's implied counts as far as it saw that pair.
pooled_pair_sums <- function(by_group) {
  groups <- lapply(by_group, function(sums) {
    sums$row_implied <- sums$seen * diag(sums$implied)
    sums$implied <- sums$seen * sums$implied
    sums
  })
  Reduce(function(a, b) Map(`+`, a, b), groups)
}

pairs_by_group <- function(fit) {
  lapply(seq_along(fit$exam$sizes), pair_sums, fit = fit)
}

pair_table <- function(fit, by_group = pairs_by_group(fit)) {
  items <- rownames(fit$exam$qmatrix)
  sums <- pooled_pair_sums(by_group)
  pairs <- which(lower.tri(sums$seen), arr.ind = TRUE)
  seen <- sums$seen[pairs]
  correlation <- function(both, row) {
    binary_correlation(
      both[pairs] / seen,
      row[pairs] / seen,
      t(row)[pairs] / seen
    )
  }
  observed <- correlation(sums$both_right, sums$row_right)
  implied <- correlation(sums$implied, sums$row_implied)
  new_table(
    item1 = items[pairs[, 2]], item2 = items[pairs[, 1]], n = seen,
    observed = observed, implied = implied, residual = observed - implied
  )
}

binary_correlation <- function(both, first, second) {
  varies <- pmin(first, 1 - first, second, 1 - second) > 1e-12
  spread <- ifelse(varies, first * (1 - first) * second * (1 - second), NA)
  ifelse(is.na(spread), NA_real_, (both - first * second) / sqrt(spread))
}
