#' Methods for studies of differential functioning
#'
#' Odds ratios and pass-rate differences come from the model of main effects, so
#' under a non-uniform verdict they are averages over ability; [dif_model()] has
#' the interactions. An odds ratio above 1 means that the level named first in
#' its contrast has the event more often; pass rates and the ETS delta are for
#' passing, even if the event is failure.
#' For a continuous indicator, effects are for one of its units.
#'
#' @param x,object A result of [dtf_exam()], [dif_stations()] or [dif_items()].
#' @param table `"tests"`, `"groups"` or `"sparse"`.
#' @param ... For `summary()`, arguments of [dif_tables()].
#' @return `tidy(x)` has a row for each `unit` (the exam, a station or an item)
#' and `indicator`:
#' * `verdict`: "not detected", "uniform", "non-uniform" or "not testable", with
#'   a `reason`; `n`; and `method`, which is "firth" if either test needed it.
#' * `statistic_uniform`, `df_uniform`, `p_uniform` and `p_uniform_adjusted`,
#'   and the same for `nonuniform`. Under the three steps, the latter are of the
#'   most significant interaction, if any was added.
#' * `contrast`, `odds_ratio`, `conf.low` and `conf.high`, for the level that
#'   differs most surely from the reference; and `odds_ratio_type`, which is
#'   "average over ability" under a non-uniform verdict, and else "common".
#' * `ets_delta` and `ets_class`, as in [dif_mantel_haenszel()]: they follow the
#'   unadjusted p, and are negative where the level is at a disadvantage.
#' * `delta_r2`, the rise in Nagelkerke's R-squared from the indicator and,
#'   under the complete procedure, its interactions; and Jodoin and Gierl's
#'   `r2_class`, which is B from 0.035 and C from 0.07.
#' * `pass_rate_difference`: the mean change in the probability of passing if
#'   every candidate moved from the reference level to this one.
#'
#' `tidy(x, "groups")` has a row for each level: `n`, `passed`, `excluded`, the
#' unadjusted `pass_rate`, its effects and `verdict` as above, and
#' `ability_gap`, its distance above the reference level on the matching scores
#' in standard deviations (for a continuous indicator, the correlation).
#' `tidy(x, "sparse")` has the levels with fewer than five passes or five fails,
#' which are worth merging.
#'
#' `glance()` has one row of counts. `summary()` prints Tables 2 to 10 of
#' [dif_tables()] for the exam or a chosen `unit`, and otherwise Table 10.
#' @examples
#' exam <- dtf_exam(
#'   osce$candidates,
#'   status ~ rapport + data_gathering + problem_solving + ethics,
#'   groups = ~ gender + age + language
#' )
#' tidy(exam)
#' summary(exam, units = c(age = 5, ethics = 10))
#' @name dif_methods
NULL

#' @rdname dif_methods
#' @export
tidy.dif_study <- function(x, table = "tests", ...) {
  switch(check_choice(table, c("tests", "groups", "sparse")),
    tests = x$tests,
    groups = group_table(x),
    sparse = sparse_levels(x)
  )
}

group_table <- function(x) {
  sheets <- final_sheets(x)
  units <- lapply(sheets, `[[`, "units")
  sheet <- rep(seq_along(units), lengths(units))[
    match(x$units$unit, unlist(units))
  ]
  table <- judged_contrasts(x)
  table$ability_gap <- unlist(lapply(sheets, ability_gaps)[sheet])
  table
}

sparse_levels <- function(x) {
  table <- x$contrasts
  rows <- !is.na(table$level) & pmin(table$passed, table$n - table$passed) < 5
  list2DF(table[rows, c("unit", "indicator", "level", "n", "passed")])
}

#' @rdname dif_methods
#' @export
glance.dif_study <- function(x, ...) {
  verdict <- x$tests$verdict
  new_table(
    units = nrow(x$units), indicators = length(unique(x$tests$indicator)),
    uniform = sum(verdict == "uniform"),
    nonuniform = sum(verdict == "non-uniform"),
    not_testable = sum(verdict == "not testable"),
    excluded = count_excluded(x), procedure = x$settings$procedure,
    adjust = x$settings$adjust, alpha = x$settings$alpha
  )
}

count_excluded <- function(x) {
  sum(vapply(x$sheets, function(sheet) sheet$read - length(sheet$rows), 0L))
}

#' @rdname dif_methods
#' @export
summary.dif_study <- function(object, ...) {
  tables <- if (object$kind == "exam" || ...length() > 0) {
    dif_tables(object, ...)
  } else {
    flagged <- unique(object$tests$unit[is_flag(object$tests$verdict)])
    fits <- unit_models(object, environment(), flagged)
    list(table10 = detection_table(object, object$units$unit, fits))
  }
  new_result(
    list(
      tables = tables, header = describe_study(object),
      groups = group_table(object), kind = object$kind,
      notes = study_notes(object)
    ),
    "summary.dif_study"
  )
}
