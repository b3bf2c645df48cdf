#' The tables of a logistic DIF report
#'
#' Gives the content of Tables 2 to 10 of Gong (2012), which follow the output
#' of SAS's PROC LOGISTIC. Tables 4 to 8 describe each unit's final model (see
#' [dif_model()]). Make the study with `coding = "effect"` for the coefficients
#' that SAS prints.
#'
#' @inheritParams dif_model
#' @param unit The names of stations or items, or `NULL` for all.
#' @param units The changes in continuous variables for Table 7: a named vector
#'   such as `c(age = 5)`. Any other gets a round number just below its standard
#'   deviation.
#' @param bin_width As in [logit_association()].
#' @return A list of data frames, of class `dif_tables`, that prints as the
#'   report does. Each has a column `unit`.
#'
#' * `table2`: continuous variables by outcome, with no sampling weights.
#' * `table3`: counts of categorical variables by outcome.
#' * `table4`: tests that all slopes are zero, as in [logit_tests()].
#' * `table5`: coefficients, with Wald's chi-square and unadjusted p.
#' * `table6`: odds ratios, with Wald's limits, or the profile's under Firth's
#'   method.
#' * `table7`: odds ratios for a chosen `change`.
#' * `table8`: association of predictions with outcomes.
#' * `table9`: interactions; those of each indicator added alone, or under the
#'   three steps those of step 2.
#' * `table10`: each flagged effect, and a row for each unit with none.
#' @inherit dtf_exam references
#' @examples
#' exam <- dtf_exam(
#'   osce$candidates,
#'   status ~ rapport + data_gathering + problem_solving + ethics,
#'   groups = ~ gender + age + language,
#'   procedure = "three_step", coding = "effect"
#' )
#' tables <- dif_tables(exam, units = c(age = 5))
#' tables$table6
#' @export
dif_tables <- function(x, unit = NULL, units = NULL, bin_width = 0) {
  call <- environment()
  check_study(x)
  check_number(bin_width, 0, 1)
  fits <- unit_models(x, call, check_unit_names(unit, x, call))
  sheets <- final_sheets(x, names(fits))
  numeric <- lapply(fits, function(fit) names(Filter(is.numeric, fit$frame)))
  if (length(fits) > 0) {
    units <- check_units(units, unique(unlist(numeric)), call)
  }
  each <- Map(function(fit, name) {
    sheet <- find_unit(sheets, name)
    c(
      descriptive_tables(sheet), model_tables(fit, units, bin_width, x),
      list(table9 = interaction_table(x, sheet, call))
    )
  }, fits, names(fits))
  tables <- lapply(rlang::set_names(paste0("table", 2:9)), function(table) {
    if (length(each) == 0) {
      return(new_table(unit = character()))
    }
    stack_tables(lapply(each, `[[`, table), "unit")
  })
  listed <- if (is.null(unit)) x$units$unit else names(fits)
  tables$table10 <- detection_table(x, listed, fits)
  structure(tables, class = "dif_tables", format_version = format_version)
}

descriptive_tables <- function(sheet) {
  sheet <- keep_candidates(sheet, which(sheet$outcome != as.raw(2)))
  passed <- sheet$outcome == as.raw(1)
  heads <- if (sheet$sampling) rep(1, length(passed)) else sheet_weights(sheet)
  parts <- rlang::set_names(
    list(!passed, passed, TRUE), c(sheet$labels, "Total")
  )
  continuous <- c(Filter(is.numeric, sheet$indicators), sheet$scores)
  list(
    table2 = stack_tables(
      lapply(continuous, function(x) {
        stack_tables(
          lapply(parts, function(rows) {
            describe_numbers(x[rows], heads[rows])
          }),
          "status"
        )
      }),
      "variable"
    ),
    table3 = count_table(
      factors_among(sheet$indicators),
      passed != models_failure(sheet$labels), heads
    )
  )
}

describe_numbers <- function(x, weights) {
  mean <- stats::weighted.mean(x, weights)
  list(
    n = sum(weights), mean = mean,
    sd = sqrt(sum(weights * (x - mean)^2) / (sum(weights) - 1)),
    min = min(x), max = max(x)
  )
}

count_table <- function(factors, passed, heads) {
  slots <- level_slots(factors)
  count <- function(values) {
    as.double(unlist(lapply(factors, sum_by_level, values)))
  }
  list(
    variable = as.character(slots$indicator), level = as.character(slots$level),
    fail = count(heads * !passed), pass = count(heads * passed),
    total = count(heads)
  )
}

model_tables <- function(fit, units, bin_width, x) {
  slopes <- list(which(attr(fit$x, "assign") > 0))
  changes <- vapply(
    Filter(is.numeric, fit$frame[simple_predictors(fit)]), round_change, 0
  )
  chosen <- intersect(names(units), names(changes))
  changes[chosen] <- units[chosen]
  custom <- report_odds_ratios(fit, x, non_empty(changes))
  custom <- custom[!is.na(custom$unit), ]
  shown <- c("at", "odds_ratio", "conf.low", "conf.high")
  list(
    table4 = test_columns(logit_problem(fit), slopes),
    table5 = wald_table(fit),
    table6 = report_odds_ratios(fit, x)[c("term", "contrast", shown)],
    table7 = c(list(term = custom$term, change = custom$unit), custom[shown]),
    table8 = logit_association(fit, bin_width)
  )
}

report_odds_ratios <- function(fit, x, units = NULL) {
  logit_odds_ratios(fit, units, NULL, 1 - x$settings$alpha)
}

# The largest of 1, 2 and 5 times a power of ten, up to the standard deviation.
round_change <- function(x) {
  spread <- stats::sd(x) * 1.01
  if (!isTRUE(spread > 0)) {
    return(1)
  }
  steps <- c(1, 2, 5) * 10^floor(log10(spread))
  max(steps[steps <= spread])
}

wald_table <- function(fit) {
  table <- tidy.logit_fit(fit)
  c(column_labels(fit), list(
    df = as.integer(!fit$aliased), estimate = table$estimate,
    std.error = table$std.error, statistic = table$statistic^2,
    p.value = table$p.value
  ))
}

interaction_table <- function(x, sheet, call) {
  tests <- x$tests[x$tests$unit == sheet$units, ]
  added <- tests$indicator[!is.na(tests$p_nonuniform)]
  blocks <- if (x$settings$procedure == "complete") added else list(added)
  stack_tables(lapply(c(list(character()), blocks), function(indicators) {
    if (length(indicators) == 0) {
      return(list(
        term = character(), contrast = character(), df = integer(),
        estimate = numeric(), std.error = numeric(), statistic = numeric(),
        p.value = numeric()
      ))
    }
    pairs <- all_pairs(sheet, indicators)
    fit <- fit_unit(sheet, pairs, x$settings, call)
    rows <- attr(fit$x, "assign") %in% pair_terms(fit, pairs)
    lapply(wald_table(fit), `[`, rows)
  }))
}

# `fits` must hold the model of each unit that has a flag.
detection_table <- function(x, units, fits) {
  stack_tables(lapply(rlang::set_names(units), function(unit) {
    tests <- x$tests[x$tests$unit == unit, ]
    flags <- tests[is_flag(tests$verdict), ]
    untested <- tests$indicator[tests$verdict == "not testable"]
    if (length(untested) == nrow(tests)) {
      return(no_detection("not testable"))
    }
    found <- if (nrow(flags) == 0) {
      no_detection("not detected")
    } else {
      flagged_effects(fits[[unit]], flags, x)
    }
    stack_tables(c(
      list(found),
      lapply(untested, no_detection, verdict = "not testable")
    ))
  }), "unit")
}

no_detection <- function(verdict, indicator = NA_character_) {
  list(
    indicator = indicator, contrast = NA_character_,
    interaction = NA_character_, verdict = verdict, estimate = NA_real_,
    std.error = NA_real_, odds_ratio = NA_real_, conf.low = NA_real_,
    conf.high = NA_real_, at = NA_character_
  )
}

flagged_effects <- function(fit, flags, x) {
  ratios <- report_odds_ratios(fit, x)
  ratios <- ratios[ratios$term %in% flags$indicator, ]
  coefficients <- list2DF(wald_table(fit))
  coefficients <- coefficients[coefficients$term %in% flags$indicator, ]
  partners <- vapply(ratios$term, function(name) {
    terms <- Filter(function(term) name %in% term, term_variables(fit))
    paste(setdiff(unlist(terms), name), collapse = ", ")
  }, "")
  c(
    list(
      indicator = ratios$term, contrast = ratios$contrast,
      interaction = replace(partners, partners == "", NA),
      verdict = flags$verdict[match(ratios$term, flags$indicator)]
    ),
    coefficients[c("estimate", "std.error")],
    ratios[c("odds_ratio", "conf.low", "conf.high", "at")]
  )
}
