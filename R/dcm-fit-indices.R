#' How well a diagnostic classification model fits
#'
#' SRMSR is the root mean square of the [residuals()][residuals.dcm_fit] of
#' pairs of items. Values of 0.05 or less count as good fit.
#'
#' M2 tests the pass rates of items and of pairs of items against the model's.
#' Its degrees of freedom are the number of those margins less the number of
#' parameters that they determine. With missing responses each margin comes from
#' those who saw its items, and counts only if 20 did; this supposes that what
#' is missing is unrelated to ability. RMSEA2 is
#' \eqn{\sqrt{G \max(M_2 - df, 0) / (N\, df)}} for \eqn{G} groups, with \eqn{N}
#' the mean number of candidates behind a margin, summed over groups.
#'
#' M2 is `NA` under sampling weights, for another package's fit, and beyond 100
#' items.
#'
#' @param fit A fit from [dcm_fit()], GDINA or CDM.
#' @param m2 `TRUE` or `FALSE`: compute M2? Its time grows with the sixth power
#'   of the number of items.
#' @param level A number between 0 and 1: the confidence level for RMSEA2.
#' @return A data frame of one row: `srmsr`, the number of `pairs` behind it,
#'   `m2`, `m2_df`, `m2_p`, `rmsea2`, `rmsea2_low`, `rmsea2_high`, and a `note`
#'   that gives the reason for any `NA`.
#' @references Maydeu-Olivares and Joe (2014). Assessing approximate fit in
#'   categorical data analysis. *Multivariate Behavioral Research*, 49, 305-328.
#' @examples
#' dcm_fit_indices(dcm_fit(licensure$responses, licensure$qmatrix))
#' @export
dcm_fit_indices <- function(fit, m2 = TRUE, level = 0.9) {
  fit <- as_fit(fit)
  check_level(level)
  check_flag(m2)
  sums <- pairs_by_group(fit)
  residuals <- pair_table(fit, sums)$residual
  pairs <- sum(!is.na(residuals))
  test <- if (m2) m2_test(fit, sums) else no_m2("M2 was not asked for.")
  rmsea <- rmsea_with_limits(test, level)
  notes <- c(
    if (pairs == 0) "No two items were seen together and varied.",
    test$note
  )
  new_table(
    srmsr = srmsr(residuals), pairs = pairs, m2 = test$statistic,
    m2_df = test$df, m2_p = chi_square_p(test$statistic, test$df),
    rmsea2 = rmsea[1], rmsea2_low = rmsea[2], rmsea2_high = rmsea[3],
    note = if (is.null(notes)) NA_character_ else paste(notes, collapse = " ")
  )
}

srmsr <- function(residuals) {
  if (all(is.na(residuals))) NA_real_ else sqrt(mean(residuals^2, na.rm = TRUE))
}

rmsea_with_limits <- function(test, level) {
  if (is.na(test$statistic)) {
    return(rep(NA_real_, 3))
  }
  limits <- vapply((1 + c(1, -1) * level) / 2, noncentrality, 0, test = test)
  sqrt(c(max(test$statistic - test$df, 0), limits) / (test$size * test$df))
}

# The noncentrality at which the statistic is the given quantile. pchisq() loses
# accuracy where that is huge, and there the normal curve is as good.
noncentrality <- function(probability, test) {
  x <- test$statistic
  if (x > 1e5) {
    return(x - test$df - stats::qnorm(probability) * sqrt(4 * x - 2 * test$df))
  }
  excess <- function(ncp) stats::pchisq(x, test$df, ncp) - probability
  if (excess(0) <= 0) {
    return(0)
  }
  stats::uniroot(excess, c(0, x + 20 * sqrt(x) + 100), tol = 1e-8)$root
}
