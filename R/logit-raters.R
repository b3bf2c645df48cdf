#' Raters as a source of differential functioning
#'
#' Tests whether examiners or sites differ, among candidates who are alike in
#' every predictor, and estimates the effect of each. The likelihood-ratio
#' statistic compares the fit with one that has no random intercept. A variance
#' can't be negative, so its p-value is half of that of chi-square on one degree
#' of freedom (Self and Liang, 1987); under sampling weights the statistic is
#' first divided by Kish's design effect. An effect is the conditional mode of
#' the rater's intercept, in log odds, and is shrunk towards zero.
#'
#' @param x A fit from [logit_fit()], or a result of [dtf_exam()],
#'   [dif_stations()] or [dif_items()], made with `rater`. For the methods, the
#'   result of `logit_raters()`.
#' @param level A confidence level between 0 and 1.
#' @param ... Unused.
#' @return A list of class `logit_raters` with two data frames. `variance`, also
#'   from `glance()`, has a row for each `unit`: `raters`, `sd`, `statistic`,
#'   `p.value` and Holm's `p_adjusted`. `effects`, also from `tidy()`, has
#'   `unit`, `rater`, `n`, `pass_rate`, `estimate`, its conditional `std.error`,
#'   `conf.low` and `conf.high`. [autoplot()][logit_plots] draws them.
#' @references Self, S. G., and Liang, K.-Y. (1987). Asymptotic properties of
#'   maximum likelihood estimators and likelihood ratio tests under nonstandard
#'   conditions. *Journal of the American Statistical Association*, 82, 605-610.
#' @examples
#' station <- subset(osce$stations, station == "S07")
#' fit <- logit_fit(status ~ checklist + communication, station,
#'   rater = "examiner"
#' )
#' logit_raters(fit)
#' @export
logit_raters <- function(x, level = 0.95) {
  call <- environment()
  wanted <- "a fit from logit_fit() or a study of DIF"
  check_class(x, c("logit_fit", "dif_study"), wanted)
  check_level(level)
  fits <- if (inherits(x, "dif_study")) {
    unit_models(x, call)
  } else {
    rlang::set_names(list(x), x$outcome_name)
  }
  fits <- Filter(function(fit) fit$nodes > 0, fits)
  if (length(fits) == 0) {
    abort_input("{.arg x} has no raters. Make it with {.arg rater}.", call)
  }
  variance <- stack_tables(lapply(fits, test_rater_variance), "unit")
  variance$p_adjusted <- stats::p.adjust(variance$p.value, "holm")
  effects <- stack_tables(lapply(fits, rater_effects, level), "unit")
  new_result(list(variance = variance, effects = effects), "logit_raters")
}

test_rater_variance <- function(fit) {
  statistic <- max(2 * (fit$log_likelihood - fit$plain_log_likelihood), 0)
  if (fit$sampling) statistic <- statistic / mean(fit$weights^2)
  list(
    raters = nlevels(fit$raters), sd = fit$rater_sd, statistic = statistic,
    p.value = if (statistic > 1e-6) chi_square_p(statistic, 1) / 2 else 1
  )
}

rater_effects <- function(fit, level) {
  weights <- case_weights(fit)
  heads <- if (fit$sampling) 1 else weights
  passed <- fit$outcome != models_failure(fit$labels)
  sums <- rowsum(cbind(heads, weights, weights * passed), fit$raters)
  margin <- stats::qnorm((1 + level) / 2) * fit$rater_errors
  list(
    rater = levels(fit$raters), n = sums[, 1],
    pass_rate = sums[, 3] / sums[, 2], estimate = fit$rater_effects,
    std.error = fit$rater_errors, conf.low = fit$rater_effects - margin,
    conf.high = fit$rater_effects + margin
  )
}

#' @rdname logit_raters
#' @export
tidy.logit_raters <- function(x, ...) {
  x$effects
}

#' @rdname logit_raters
#' @export
glance.logit_raters <- function(x, ...) {
  x$variance
}

#' @export
summary.logit_raters <- function(object, ...) {
  object$variance
}

#' @export
print.logit_raters <- function(x, ...) {
  print_lines("Differences between raters, in log odds")
  variance <- x$variance
  print_block(text_table(list(
    Unit = variance$unit, Raters = format_count(variance$raters),
    SD = format_decimals(variance$sd, 3),
    `Chi-square` = format_decimals(variance$statistic, 2),
    p = format_p(variance$p.value), `Adjusted p` = format_p(variance$p_adjusted)
  )))
  apart <- x$effects[x$effects$conf.low > 0 | x$effects$conf.high < 0, ]
  shown <- utils::head(apart[order(-abs(apart$estimate)), ], 10)
  print_block(
    text_table(labels = 2, list(
      Unit = shown$unit, Rater = shown$rater, n = format_count(shown$n),
      `Pass rate` = format_decimals(shown$pass_rate, 2),
      Effect = format_decimals(shown$estimate, 2),
      Lower = format_decimals(shown$conf.low, 2),
      Upper = format_decimals(shown$conf.high, 2)
    )),
    paste0(
      "Raters whose limits exclude 0 (", nrow(shown), " of ",
      format_count(nrow(apart)), " shown)"
    )
  )
  invisible(x)
}
