#' Each candidate's probability of mastering each attribute
#'
#' The posterior probability, given the candidate's responses. It is for the
#' analyst: give candidates their [rdp()] instead.
#'
#' A class \eqn{c} with proportion \eqn{\pi_c} and success probabilities
#' \eqn{p_{jc}} has a posterior in proportion to
#' \eqn{\pi_c \prod_j p_{jc}^{x_j} (1 - p_{jc})^{1 - x_j}}, over the items
#' \eqn{j} that the candidate saw. An attribute's probability is the sum over
#' the classes that master it.
#'
#' @section Fits from other packages:
#' Fits of right-or-wrong items and binary attributes from `GDINA::GDINA()`,
#' `CDM::gdina()`, `CDM::din()` and `CDM::gdm()` give that package's own
#' probabilities, unrounded, with a row for every row of its data. GDINA drops
#' candidates with fewer than two answers; here they are unscored.
#'
#' @param x A fit from [dcm_fit()], GDINA or CDM, or a model from
#'   [dcm_freeze()].
#' @param newdata `NULL` for the candidates in the fit, or a data frame or
#'   matrix of other candidates' responses to the same items. A candidate gets
#'   the same numbers alone as in any batch. For a fit with groups it needs the
#'   group's column: under the name given to [dcm_fit()], or else `group`.
#' @return A data frame in the order of the input: `id`, then a column for each
#'   attribute. A candidate with no responses is unscored, and has `NA`.
#' @examples
#' fit <- dcm_fit(licensure$responses[-(1:2), ], licensure$qmatrix)
#' head(dcm_mastery(fit))
#' dcm_mastery(fit, newdata = licensure$responses[1:2, ])
#' @export
dcm_mastery <- function(x, newdata = NULL) {
  fit <- as_fit(x, frozen = TRUE)
  candidates <- candidates_of(fit, newdata, environment())
  mastery <- mastery_matrix(fit, candidates)
  list2DF(c(list(id = candidates$id), matrix_columns(mastery)))
}

is_model <- function(x) {
  inherits(x, c("dcm_fit", "dcm_imported", "dcm_frozen")) || is_peer_fit(x)
}

candidates_of <- function(fit, newdata, call) {
  if (!is.null(newdata)) {
    return(read_new_candidates(newdata, fit$exam, call))
  }
  if (is.null(fit$exam$codes)) {
    abort_input(
      "A frozen model holds no candidates: give some in {.arg newdata}.", call
    )
  }
  fit$exam
}

# The candidates of an imported fit bring their own.
mastery_matrix <- function(fit, candidates = fit$exam) {
  mastery <- candidates$mastery %||% engine_score(fit, candidates, "mastery")
  dimnames(mastery) <- list(NULL, colnames(fit$exam$qmatrix))
  mastery
}

# Mastery up to a factor for each candidate. On a long test all of a weak
# candidate's probabilities can underflow. Their ratios are those given that
# something is mastered, and these do not.
relative_mastery <- function(fit, candidates, mastery) {
  faint <- which(rowSums(mastery) < 1e-50)
  if (length(faint) > 0) {
    proportions <- group_proportions(fit)
    proportions[1, ] <- 0
    fit$parameters$proportions <- c(proportions)
    few <- select_candidates(candidates, faint)
    mastery[faint, ] <- engine_score(fit, few, "mastery")
  }
  mastery
}
