#' Do subscores add value to the total score?
#'
#' Haberman's proportional reduction in mean squared error (PRMSE) when an
#' attribute's true subscore is predicted from its observed subscore, from the
#' total score, or from both.
#'
#' Let \eqn{S} be the number right on an attribute's items, \eqn{\alpha} its
#' Cronbach's alpha, \eqn{T} its true score and \eqn{X} the total. Then
#' \eqn{Cov(T, S) = Var(T) = \alpha Var(S)} and
#' \eqn{Cov(T, X) = Cov(S, X) - (1 - \alpha) Var(S)}, and each PRMSE is the
#' \eqn{R^2} of a regression of \eqn{T}. A subscore adds value if it predicts
#' better than the total does. An augmented subscore, which uses both, adds
#' value if it removes over a tenth of the error left by the better of the two.
#'
#' An item that measures several attributes counts in each of their subscores,
#' and once in the total. With missing responses, each covariance of two items
#' comes from the candidates who saw both, so the figures describe the whole
#' form. Figures that need a pair never seen together are `NA`.
#'
#' @inheritParams dcm_fit
#' @return A data frame with a row for each attribute: `attribute`, `items`,
#'   `prmse_subscore` (which is alpha), `prmse_total`, `prmse_both`,
#'   `adds_value`, `augmented_adds_value`, and a `note` on any `NA` or any
#'   estimate above 1.
#' @references Haberman (2008). When can subscores have value? *Journal of
#'   Educational and Behavioral Statistics*, 33, 204-229.
#' @examples
#' subscore_value(licensure$responses, licensure$qmatrix)
#' @export
subscore_value <- function(data, qmatrix, id = NULL) {
  exam <- read_subscore_exam(data, qmatrix, id, environment())
  added_value(exam$codes, exam$qmatrix)
}

added_value <- function(codes, q) {
  moments <- sum_score_moments(codes, q)
  items <- colSums(q)
  alpha <- items / (items - 1) * (1 - moments$items / moments$subscore)
  alpha[!is.finite(alpha) | items < 2] <- NA
  prmse <- predict_true_subscore(ifelse(alpha > 0, alpha, NA), moments)
  better <- pmax(alpha, prmse$total)
  new_table(
    attribute = colnames(q), items = as.integer(items), prmse_subscore = alpha,
    prmse_total = prmse$total, prmse_both = prmse$both,
    adds_value = alpha > 0 & alpha > prmse$total,
    augmented_adds_value = prmse$both - better > 0.1 * (1 - better) &
      better < 1,
    note = added_value_notes(items, alpha, prmse, moments)
  )
}

predict_true_subscore <- function(alpha, moments) {
  true <- alpha * moments$subscore
  with_total <- moments$cross - (moments$subscore - true)
  # The part of the total that the subscore does not predict.
  rest <- moments$total - moments$cross^2 / moments$subscore
  gain <- (with_total - alpha * moments$cross)^2 / (true * rest)
  list(
    total = with_total^2 / (true * moments$total),
    both = alpha + ifelse(rest > 1e-10 * moments$total, gain, 0)
  )
}

added_value_notes <- function(items, alpha, prmse, moments) {
  note <- rep(NA_character_, length(items))
  note[which(pmax(prmse$total, prmse$both) > 1)] <-
    "Above 1: the true subscore can't be told from the true total."
  note[is.na(alpha) | alpha <= 0] <- "Its items do not vary together."
  note[is.na(moments$total)] <- "Some items were never seen together."
  note[items < 2] <- "One item gives no estimate of reliability."
  note
}

# For each attribute: the sum of its items' variances, its subscore's variance
# and that subscore's covariance with the total. Then the total's variance.
sum_score_moments <- function(codes, q) {
  scored <- cpp_count_by_candidate(codes)$answered > 0
  counts <- cpp_count_by_item(codes)
  seen <- as.double(counts$answered)
  variances <- counts$right * (1 - counts$right / seen) / (seen - 1)
  sums <- cbind(q, 1L)
  moments <- if (all(seen == sum(scored))) {
    stats::cov(count_by_attribute(codes, sums)$right[scored, , drop = FALSE])
  } else {
    sum_blocks(pairwise_covariance(codes), sums)
  }
  own <- seq_len(ncol(q))
  list(
    items = sum_blocks(diag(variances, nrow(q)), q)[cbind(own, own)],
    subscore = diag(moments)[own], cross = moments[own, ncol(sums)],
    total = moments[ncol(sums), ncol(sums)]
  )
}

# The engine counts pairs alike under any Q-matrix, so it gets the simplest.
pairwise_covariance <- function(codes) {
  exam <- list(
    codes = codes, qmatrix = matrix(1L, ncol(codes)), sizes = nrow(codes)
  )
  sums <- engine_pairs(list(exam = exam))
  expected <- sums$row_right * t(sums$row_right) / sums$seen
  (sums$both_right - expected) / (sums$seen - 1)
}

# t(q) %*% x %*% q, where an unknown cell spoils only the sums that it is in.
sum_blocks <- function(x, q) {
  unknown <- !is.finite(x)
  sums <- crossprod(q, replace(x, unknown, 0) %*% q)
  replace(sums, crossprod(q, unknown %*% q) > 0, NA)
}
