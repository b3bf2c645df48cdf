#' How often each flag recurs
#'
#' Bags a study: draws its candidates with replacement, and runs all of it
#' again, adjustment and purification included. Each station is resampled by
#' itself, and with `rater` whole raters are drawn. Replicates scatter around
#' the sample, not around the truth, so a flag at the edge of significance
#' recurs about half the time.
#'
#' The limits of a share \eqn{s} of \eqn{B} replicates are Wilson's: the values
#' of \eqn{p} at which \eqn{(s - p)^2 = z^2 p (1 - p) / B}.
#'
#' @inheritParams dif_model
#' @param replicates A whole number of resamples.
#' @param seed A whole number, or `NULL` to draw from R's random numbers. Each
#'   replicate has a random stream of its own, so they run on the workers of any
#'   [future::plan()] with identical results.
#' @param level A confidence level between 0 and 1.
#' @param ... Unused.
#' @return A list of class `dif_bootstrap`. `tidy()` gives a row for each `unit`
#'   and `indicator`: the original `verdict`; the share of replicates `flagged`,
#'   with Wilson's limits `flagged_low` and `flagged_high` for the error of
#'   resampling; the shares `uniform`, `nonuniform` and `not_testable`; and the
#'   `contrast`'s `odds_ratio` and `odds_ratio_type`, its median over replicates
#'   (`bagged`) and its percentile limits `conf.low` and `conf.high`.
#' @examples
#' exam <- dtf_exam(
#'   osce$candidates,
#'   status ~ rapport + data_gathering + problem_solving + ethics,
#'   groups = ~ gender + age + language
#' )
#' dif_bootstrap(exam, replicates = 100, seed = 1)
#' @export
dif_bootstrap <- function(x, replicates = 200, seed = NULL, level = 0.95) {
  call <- environment()
  check_study(x)
  replicates <- check_whole(replicates, min = 2, max = 1e6)
  check_level(level)
  check_memory(16 * replicates * nrow(x$tests), "So many replicates")
  seeds <- replicate_seeds(replicates, seed)
  records <- run_replicates(seeds, bootstrap_replicate, x, "Resampling")
  failed <- match(TRUE, has_failed(records))
  if (!is.na(failed)) {
    abort_input("Replicate {failed} failed: {records[[failed]]$error}", call)
  }
  for (text in unique(unlist(lapply(records, `[[`, "warnings")))) {
    cli::cli_warn("In a replicate: {text}", class = "examlens_warning")
  }
  draws <- lapply(records, `[[`, "value")
  gather <- function(part) do.call(cbind, lapply(draws, `[[`, part))
  tests <- c(
    x$tests[c("unit", "indicator", "verdict")],
    recurrence(gather("verdict"), level),
    x$tests[c("contrast", "odds_ratio", "odds_ratio_type")],
    percentiles(gather("odds_ratio"), level)
  )
  new_result(
    list(tests = list2DF(tests), replicates = replicates, level = level),
    "dif_bootstrap"
  )
}

bootstrap_replicate <- function(task, x) {
  study <- x
  study$sheets <- lapply(x$sheets, resample_sheet)
  again <- rerun_study(study, x, call = NULL)
  list(verdict = again$tests$verdict, odds_ratio = again$odds_ratio)
}

resample_sheet <- function(sheet) {
  count <- length(sheet$rows)
  if (count > 1 && length(unique(sheet$raters)) > 1) {
    own <- split(seq_len(count), sheet$raters, drop = TRUE)
    drawn <- own[sample.int(length(own), replace = TRUE)]
    sheet <- take_candidates(sheet, unlist(drawn, use.names = FALSE))
    # A rater who is drawn twice stands for two raters.
    sheet$raters <- factor(rep(seq_along(drawn), lengths(drawn)))
    return(sheet)
  }
  if (count > 0 && !is.null(sheet$weights) && !sheet$sampling) {
    drawn <- stats::rmultinom(1, sum(sheet$weights), sheet$weights)
    sheet$weights <- as.double(drawn)
    return(keep_candidates(sheet, which(drawn > 0)))
  }
  take_candidates(sheet, sample.int(count, replace = TRUE))
}

# `verdicts` has a column for each replicate.
recurrence <- function(verdicts, level) {
  uniform <- rowMeans(verdicts == "uniform")
  nonuniform <- rowMeans(verdicts == "non-uniform")
  share <- pmin(uniform + nonuniform, 1)
  pull <- stats::qnorm((1 + level) / 2)^2 / ncol(verdicts)
  centre <- (share + pull / 2) / (1 + pull)
  margin <- sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull)
  list(
    flagged = share, flagged_low = pmax(centre - margin, 0),
    flagged_high = pmin(centre + margin, 1), uniform = uniform,
    nonuniform = nonuniform, not_testable = rowMeans(verdicts == "not testable")
  )
}

percentiles <- function(values, level) {
  found <- apply(
    values, 1, stats::quantile, c(1, 1 - level, 1 + level) / 2,
    na.rm = TRUE, names = FALSE
  )
  list(bagged = found[1, ], conf.low = found[2, ], conf.high = found[3, ])
}

#' @rdname dif_bootstrap
#' @export
tidy.dif_bootstrap <- function(x, ...) {
  x$tests
}

#' @export
summary.dif_bootstrap <- function(object, ...) {
  object$tests
}

#' @export
print.dif_bootstrap <- function(x, ...) {
  tests <- x$tests
  shown <- tests[is_flag(tests$verdict) | tests$flagged >= 0.25, ]
  print_lines(paste0(
    "Flags in ", format_count(x$replicates), " bootstrap replicates, with ",
    100 * x$level, "% limits. Shown are the study's flags, and any other that ",
    "comes up a quarter of the time", if (nrow(shown) == 0) ": none", "."
  ))
  print_block(text_table(labels = 3, list(
    Unit = shown$unit, Group = shown$indicator, Verdict = shown$verdict,
    Flagged = format_limits(
      shown$flagged, shown$flagged_low, shown$flagged_high
    ),
    `Bagged odds ratio` = format_limits(
      shown$bagged, shown$conf.low, shown$conf.high
    )
  )))
  invisible(x)
}
