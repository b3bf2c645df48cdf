#' Hosmer-Lemeshow test of fit
#'
#' Sorts observations into bins at the quantiles of their fitted probability,
#' and compares observed with expected events:
#' \eqn{\sum (O - E)^2 / (E (1 - E / n))}{sum((O - E)^2 / (E (1 - E / n)))},
#' on two degrees of freedom fewer than there are bins. Equal probabilities
#' stay together, so there may be fewer bins than asked for. Under sampling
#' weights, each bin's variance allows for them.
#'
#' @inheritParams logit_tests
#' @param bins A whole number of bins, at least 3.
#' @return A data frame with one row: `statistic`, `df` and `p.value`, which is
#'   `NA` with fewer than three bins. Its attribute `bins` is a data frame
#'   with each bin's size `n`, and its `observed` and `expected` events.
#' @references Hosmer, D. W., and Lemeshow, S. (1980). Goodness of fit tests for
#'   the multiple logistic regression model. *Communications in Statistics:
#'   Theory and Methods*, 9, 1043-1069.
#' @examples
#' logit_hosmer_lemeshow(logit_fit(status ~ ethics + age, osce$candidates))
#' @export
logit_hosmer_lemeshow <- function(fit, bins = 10) {
  check_logit_fit(fit)
  bins <- check_whole(bins, 3, 1000)
  weights <- case_weights(fit)
  log_odds <- rated_log_odds(fit)
  p <- stats::plogis(log_odds)
  sums <- rowsum(
    weights * cbind(1, fit$outcome, p, stats::plogis(-log_odds), weights),
    quantile_groups(log_odds, weights, bins)
  )
  inflation <- if (fit$sampling) sums[, 5] / sums[, 1] else 1
  variance <- inflation * sums[, 3] * sums[, 4] / sums[, 1]
  statistic <- sum(((sums[, 2] - sums[, 3])^2 / variance)[variance > 0])
  df <- if (nrow(sums) > 2) nrow(sums) - 2L else NA_integer_
  structure(
    new_table(
      statistic = statistic, df = df, p.value = chi_square_p(statistic, df)
    ),
    bins = new_table(
      n = sums[, 1], observed = sums[, 2], expected = sums[, 3]
    )
  )
}
