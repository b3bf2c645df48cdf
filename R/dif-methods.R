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

#' @export
print.dif_study <- function(x, ...) {
  print_lines(describe_study(x))
  shown <- x$tests[x$kind == "exam" | is_flag(x$tests$verdict), ]
  print_block(
    format_verdicts(shown, x$kind),
    paste0(
      if (x$settings$adjust == "none") "P-values" else "Adjusted p-values",
      ", and odds ratios with ", 100 * (1 - x$settings$alpha), "% limits"
    )
  )
  if (any(shown$verdict == "non-uniform")) {
    print_lines(
      "A non-uniform effect has no one odds ratio. This is its average over
       ability; summary() gives it at the mean scores."
    )
  }
  print_block(format_groups(group_table(x)), group_title(x$kind))
  writeLines("")
  print_lines(study_notes(x))
  invisible(x)
}

describe_study <- function(x) {
  sheet <- x$sheets[[1]]
  sizes <- unique(format_count(range(x$units$n)))
  c(
    paste0(
      "Differential functioning of ",
      if (x$kind == "exam") "the exam" else count_of(nrow(x$units), x$kind),
      ", on ", paste(sizes, collapse = " to "), " candidates"
    ),
    paste0(
      "Event: ", paste(c(sheet$name, sheet$labels[2]), collapse = " = "),
      ". Matched on ", describe_matching(x), "."
    ),
    describe_references(study_references(x)),
    describe_exclusions(count_excluded(x), study_missing(x)),
    if (sheet$sampling) "Standard errors and tests allow for sampling weights.",
    describe_raters(x), describe_purification(x),
    paste0(
      if (x$settings$procedure == "complete") "Complete" else "Three-step",
      " procedure: ", describe_flags(x$tests$verdict, x$settings), "."
    )
  )
}

describe_matching <- function(x) {
  settings <- x$settings
  scores <- unique(unlist(lapply(x$sheets, function(s) names(s$scores))))
  paste0(
    if (settings$match_form == "spline") "a spline of ",
    if (length(scores) > 0) {
      list_some(scores)
    } else {
      paste(
        "the", settings$match, "score over", count_of(length(x$anchors), "item")
      )
    },
    if (!is.null(settings$reliability)) ", corrected for unreliability"
  )
}

study_references <- function(x) {
  levels <- x$contrasts[!is.na(x$contrasts$level), ]
  seen <- unique(levels[levels$n > 0, c("indicator", "level")])
  slots <- level_slots(x$sheets[[1]]$indicators)
  kept <- paste(slots$indicator, slots$level) %in% do.call(paste, seen)
  first <- which(kept)[!duplicated(slots$indicator[kept])]
  rlang::set_names(slots$level[first], slots$indicator[first])
}

study_missing <- function(x) {
  counts <- unlist(lapply(x$sheets, `[[`, "missing"))
  vapply(split(counts, factor(names(counts), unique(names(counts)))), sum, 0)
}

describe_raters <- function(x) {
  if (is.null(x$sheets[[1]]$raters)) {
    return(NULL)
  }
  sds <- x$units$rater_sd
  lacking <- intersect(x$units$unit[is.na(sds)], check_unit_names(NULL, x))
  c(
    if (!all(is.na(sds))) {
      sizes <- unique(format_fixed(range(sds, na.rm = TRUE), 2))
      paste0(
        "Raters have a random intercept, with a standard deviation of ",
        paste(sizes, collapse = " to "), "."
      )
    },
    if (length(lacking) > 0) {
      paste0(
        "No random intercept, for want of two raters with several candidates: ",
        list_some(lacking), "."
      )
    }
  )
}

describe_purification <- function(x) {
  if (!is.null(x$purification)) {
    paste0(
      "Purification ", x$purification$ended, " after ",
      count_of(x$purification$rounds, "round"),
      if (x$purification$ended != "settled") {
        " and was stopped; these results of the last round may not hold"
      },
      "."
    )
  }
}

describe_flags <- function(verdict, settings) {
  paste0(
    format_count(sum(is_flag(verdict))), " of ",
    count_of(sum(verdict != "not testable"), "comparison"), " flagged at ",
    settings$alpha, ", ",
    if (settings$adjust == "none") {
      "with no adjustment"
    } else {
      paste0("with p adjusted (", settings$adjust, ")")
    }
  )
}

format_verdicts <- function(tests, kind) {
  contrast <- blank_missing(tests$contrast, tests$contrast)
  columns <- list(
    Unit = if (kind == "exam") character(nrow(tests)) else tests$unit,
    Group = paste0(tests$indicator, ifelse(contrast == "", "", ": "), contrast),
    Verdict = tests$verdict, Uniform = format_p(tests$p_uniform_adjusted),
    `Non-unif.` = format_p(tests$p_nonuniform_adjusted),
    `Odds ratio` = format_limits(
      tests$odds_ratio, tests$conf.low, tests$conf.high
    )
  )
  if (nrow(tests) > 0) text_table(columns, labels = 3)
}

group_title <- function(kind) {
  paste0(
    "Before matching", if (kind != "exam") paste0(", mean over ", kind, "s")
  )
}

# Each level once, with its figures averaged over the units that have it.
format_groups <- function(table) {
  table <- table[!is.na(table$level) & table$n > 0, ]
  levels <- find_patterns(table[c("indicator", "level")], nrow(table))
  first <- table[levels$first, ]
  order <- order(match(first$indicator, first$indicator))
  average <- function(x) vapply(split(x, levels$number), mean, 0)[order]
  if (nrow(table) > 0) {
    text_table(labels = 2, list(
      Group = unrepeated(first$indicator[order]), Level = first$level[order],
      n = format_count(average(table$n)),
      `Pass rate` = format_decimals(average(table$pass_rate), 3),
      `Score gap (SD)` = format_decimals(average(table$ability_gap), 2)
    ))
  }
}

study_notes <- function(x) {
  tests <- x$tests
  firth <- unique(tests$unit[tests$method %in% "firth"])
  c(
    describe_reasons(tests), describe_sparse(sparse_levels(x), x$kind),
    if (length(firth) > 0) {
      paste0("Firth's method, for separation: ", list_some(firth), ".")
    },
    paste0(
      "Bias inside the matching scores can't be seen.",
      if (is.null(x$settings$reliability) &&
        !isTRUE(x$settings[["match"]] %in% c("total", "weighted"))) {
        paste(
          " Where groups differ in ability, error in the scores can create",
          "flags: see match_reliability."
        )
      }
    )
  )
}

describe_reasons <- function(tests) {
  vapply(unique(tests$reason[!is.na(tests$reason)]), function(reason) {
    own <- tests[tests$reason %in% reason, ]
    whole <- table(own$unit)[own$unit] == length(unique(tests$indicator))
    names <- ifelse(whole, own$unit, paste(own$indicator, "in", own$unit))
    lead <- if (own$verdict[1] == "not testable") "Not testable" else "Note"
    paste0(lead, " (", list_some(unique(names)), "): ", reason, ".")
  }, "")
}

describe_sparse <- function(sparse, kind) {
  if (nrow(sparse) == 0) {
    return(NULL)
  }
  names <- paste(sparse$indicator, "=", sparse$level)
  names[sparse$n == 0] <- paste(names[sparse$n == 0], "with no candidates")
  units <- split(sparse$unit, factor(names, unique(names)))
  where <- paste0(" (", vapply(units, list_some, "", 3), ")")
  paste0(
    "Sparse levels, with fewer than five passes or fails: ",
    list_some(paste0(names(units), if (kind != "exam") where)), "."
  )
}
