#' Do the verdicts rest on a few candidates?
#'
#' In each unit, finds the candidates who most displace the coefficients of the
#' group indicators in its final model (Pregibon's C, over those coefficients
#' alone): \eqn{d' V^{-1} d}, where \eqn{d} is their one-step change without the
#' candidate and \eqn{V} their covariance. It then runs
#' the whole study again without their outcomes.
#'
#' @inheritParams dif_model
#' @param drop A whole number: how many rows to leave out of each unit.
#' @param ... Unused.
#' @return A list of class `dif_influence`. `tests`, also from `tidy()`, has a
#'   row for each `unit` and `indicator`: `verdict`, `verdict_without`, whether
#'   it `survives`, and the `odds_ratio` and the smaller `p_adjusted` with
#'   and `_without`. `dropped` has each `unit`'s `row`s in the data, and their
#'   `displacement`.
#' @inherit logit_influence references
#' @seealso [logit_influence()], for every candidate's diagnostics.
#' @examples
#' exam <- dtf_exam(
#'   osce$candidates,
#'   status ~ rapport + data_gathering + problem_solving + ethics,
#'   groups = ~ gender + language
#' )
#' dif_influence(exam)
#' @export
dif_influence <- function(x, drop = 5) {
  call <- environment()
  check_study(x)
  drop <- check_whole(drop, min = 1)
  fits <- unit_models(x, call)
  if (length(fits) == 0) abort_input("Nothing in {.arg x} is testable.", call)
  indicators <- unique(x$tests$indicator)
  dropped <- stack_tables(
    lapply(fits, most_displacing, indicators, drop), "unit"
  )
  study <- x
  study$sheets <- lapply(x$sheets, without_outcomes, dropped)
  again <- rerun_study(study, x, call)
  smaller_p <- function(tests) {
    pmin(tests$p_uniform_adjusted, tests$p_nonuniform_adjusted, na.rm = TRUE)
  }
  tests <- new_table(
    unit = x$tests$unit, indicator = x$tests$indicator,
    verdict = x$tests$verdict, verdict_without = again$tests$verdict,
    survives = x$tests$verdict == again$tests$verdict,
    odds_ratio = x$tests$odds_ratio, odds_ratio_without = again$odds_ratio,
    p_adjusted = smaller_p(x$tests),
    p_adjusted_without = smaller_p(again$tests)
  )
  new_result(
    list(tests = tests, dropped = dropped, drop = drop), "dif_influence"
  )
}

most_displacing <- function(fit, indicators, count) {
  terms <- vapply(term_variables(fit), function(v) any(v %in% indicators), TRUE)
  columns <- attr(fit$x, "assign") %in% which(terms) &
    is.finite(coef.logit_fit(fit))
  displacement <- numeric(length(fit$rows))
  if (any(columns)) {
    covariance <- fit$model_covariance[columns, columns, drop = FALSE]
    steps <- t(deletion_steps(fit)$steps[, columns, drop = FALSE]) /
      sqrt(diag(covariance))
    displacement <- colSums(
      steps * solve(stats::cov2cor(covariance), steps, tol = 0)
    )
  }
  top <- utils::head(order(-displacement), count)
  list(row = fit$rows[top], displacement = displacement[top])
}

without_outcomes <- function(sheet, dropped) {
  own <- dropped[dropped$unit %in% sheet$units, ]
  cells <- cbind(match(own$row, sheet$rows), match(own$unit, sheet$units))
  sheet$outcome[cells] <- as.raw(2)
  sheet
}

#' @rdname dif_influence
#' @export
tidy.dif_influence <- function(x, ...) {
  x$tests
}

#' @export
summary.dif_influence <- function(object, ...) {
  object$tests
}

#' @export
print.dif_influence <- function(x, ...) {
  shown <- x$tests[is_flag(x$tests$verdict) | !x$tests$survives, ]
  print_lines(paste0(
    "Without each unit's ", count_of(x$drop, "most influential candidate"),
    ", ",
    format_count(sum(!shown$survives)), " of ",
    count_of(nrow(x$tests), "verdict"), " would change."
  ))
  print_block(text_table(labels = 4, list(
    Unit = shown$unit, Group = shown$indicator, Verdict = shown$verdict,
    Without = shown$verdict_without,
    `Odds ratio` = format_decimals(shown$odds_ratio, 2),
    Without = format_decimals(shown$odds_ratio_without, 2)
  )))
  invisible(x)
}
