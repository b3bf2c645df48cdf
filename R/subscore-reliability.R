#' Between- and within-person reliability of subscores
#'
#' A candidate's subscores are a level, their mean, plus a pattern, the
#' deviations from it. Between-person reliability is that of the level.
#' Within-person reliability is that of the pattern, and so says whether
#' strengths and weaknesses would recur.
#'
#' With \eqn{x_k} and \eqn{y_k} the scores on attribute \eqn{k} in two forms,
#' each reliability is \eqn{\sum_k Cov(x_k, y_k) / \sqrt{\sum_k Var(x_k) \sum_k
#' Var(y_k)}}, taken over the levels, the patterns or the subscores themselves.
#' From one form, each attribute's items go alternately to two halves, and the
#' result \eqn{r} is stepped up to \eqn{2r / (1 + r)}. An item that measures
#' several attributes counts for each, always in the same half.
#'
#' A subscore is the proportion right of the items seen. Candidates who lack a
#' subscore in either form or half are left out.
#'
#' @inheritParams dcm_fit
#' @param retest `NULL` for split halves, or a data frame or matrix of responses
#'   to a parallel form, whose items have the same names and attributes.
#'   Candidates are matched by identifier.
#' @param scale A string: `"proportion"`, or `"z"` to standardise each subscore.
#' @return A data frame of one row: `between`, `within`, `overall`, the `method`
#'   (`"split halves"` or `"two forms"`), the numbers of `candidates` used and
#'   `left_out`, and a `note` that gives the reason for any `NA`.
#' @references Bulut, Davison and Rodriguez (2017). Estimating between-person
#'   and within-person subscore reliability with profile analysis. *Multivariate
#'   Behavioral Research*, 52, 86-104.
#' @examples
#' subscore_reliability(licensure$responses, licensure$qmatrix)
#' @export
subscore_reliability <- function(data, qmatrix, id = NULL, retest = NULL,
                                 scale = "proportion") {
  call <- environment()
  check_choice(scale, c("proportion", "z"))
  exam <- read_subscore_exam(data, qmatrix, id, call)
  if (is.null(retest)) {
    return(split_half_reliability(exam$codes, exam$qmatrix, scale))
  }
  again <- read_new_candidates(check_table(retest), exam, call)
  rows <- match(id_text(exam$id), id_text(again$id))
  paired_reliability(
    proportions_right(exam$codes, exam$qmatrix),
    proportions_right(again$codes, exam$qmatrix)[rows, , drop = FALSE],
    scale, "two forms"
  )
}

split_half_reliability <- function(codes, q, scale = "proportion") {
  first <- first_half(q)
  found <- paired_reliability(
    proportions_right(codes, q * first), proportions_right(codes, q * !first),
    scale, "split halves"
  )
  found[1:3] <- lapply(found[1:3], function(r) 2 * r / (1 + r))
  found$note <- why_no_halves(q, first) %||% found$note
  found
}

paired_reliability <- function(x, y, scale, method) {
  whole <- !is.na(rowSums(x + y))
  found <- rep(NA_real_, 3)
  note <- "Fewer than three candidates have every subscore twice."
  if (sum(whole) >= 3) {
    found <- level_and_pattern_correlations(
      scale_subscores(x[whole, ], scale), scale_subscores(y[whole, ], scale)
    )
    note <- if (anyNA(found)) "The scores do not vary." else NA_character_
  }
  new_table(
    between = found[1], within = found[2], overall = found[3], method = method,
    candidates = sum(whole), left_out = sum(!whole), note = note
  )
}

# Summed over attributes, the subscores' covariances are the levels' plus the
# patterns'.
level_and_pattern_correlations <- function(x, y) {
  x <- x - rep(colMeans(x), each = nrow(x))
  y <- y - rep(colMeans(y), each = nrow(y))
  parts <- function(left, right) {
    covariance <- crossprod(left, right) / (nrow(x) - 1)
    overall <- sum(diag(covariance))
    level <- sum(covariance) / ncol(x)
    c(level, overall - level, overall)
  }
  own <- cbind(parts(x, x), parts(y, y))
  varies <- pmin(own[, 1], own[, 2]) > 1e-12
  parts(x, y) / sqrt(ifelse(varies, own[, 1] * own[, 2], NA))
}
