# From sheets to verdicts. A study's `kind` is "exam", "station" or "item".

new_study <- function(kind, sheets, settings, call) {
  lapply(sheets, check_sheet, settings, call)
  study <- list(kind = kind, sheets = sheets, settings = settings)
  found <- run_study(study, call)
  if (models_failure(sheets[[1]]$labels)) found <- in_terms_of_passing(found)
  new_result(c(study, found), "dif_study")
}

# Odds ratios are for the event, but what is called a pass stays one.
in_terms_of_passing <- function(found) {
  found$contrasts$passed <- found$contrasts$n - found$contrasts$passed
  found$contrasts$pass_rate <- 1 - found$contrasts$pass_rate
  found$contrasts$pass_rate_difference <- -found$contrasts$pass_rate_difference
  signed <- c("pass_rate_difference", "ets_delta")
  found$tests[signed] <- -found$tests[signed]
  found
}

# Returns the tables `tests`, `contrasts` and `units`, and what a procedure or
# purification adds to them.
run_study <- function(study, call) {
  if (study$kind == "item") {
    return(run_item_study(study$sheets[[1]], study$settings, call))
  }
  test_sheets(study$sheets, study$settings, study$kind, call)
}

# `units` gives the order of the results.
test_sheets <- function(sheets, settings, kind, call, units = NULL) {
  screens <- lapply(sheets, screen_sheet, settings, kind == "item", call)
  found <- gather_screens(screens, units)
  indicators <- sheets[[1]]$indicators
  contrasts <- contrast_table(found, indicators, settings$alpha)
  tests <- engine_tests(found, names(indicators), settings$procedure, kind)
  result <- if (settings$procedure == "complete") {
    list(tests = adjust_tests(tests, settings$adjust))
  } else {
    three_steps(tests, sheets, settings, call)
  }
  effects <- effect_sizes(
    found, contrasts, indicators, tests$p_uniform, settings$alpha
  )
  tests <- with_verdicts(c(result$tests, effects), settings$alpha)
  result$tests <- list2DF(tests[test_columns_in_order])
  units <- new_table(
    unit = found$names$unit, n = found$units$used,
    rater_sd = found$units$rater_sd
  )
  c(result, list(contrasts = contrasts, units = units))
}

test_columns_in_order <- c(
  "unit", "indicator", "verdict", "n", "statistic_uniform", "df_uniform",
  "p_uniform", "p_uniform_adjusted", "statistic_nonuniform", "df_nonuniform",
  "p_nonuniform", "p_nonuniform_adjusted", "contrast", "odds_ratio", "conf.low",
  "conf.high", "odds_ratio_type", "ets_delta", "ets_class", "delta_r2",
  "r2_class", "pass_rate_difference", "method", "reason"
)

# For each slot of each unit, the number of the test that it belongs to.
slot_tests <- function(indicators, units) {
  sizes <- pmax(vapply(indicators, nlevels, 0L), 1L)
  rep(seq_len(units * length(sizes)), rep(sizes, units))
}

# One family: the uniform and the non-uniform tests of every unit.
adjust_tests <- function(tests, method) {
  adjusted <- stats::p.adjust(c(tests$p_uniform, tests$p_nonuniform), method)
  first <- seq_along(tests$p_uniform)
  tests$p_uniform_adjusted <- adjusted[first]
  tests$p_nonuniform_adjusted <- adjusted[-first]
  tests
}

with_verdicts <- function(tests, alpha) {
  verdict <- rep("not detected", length(tests$unit))
  verdict[which(tests$p_uniform_adjusted < alpha)] <- "uniform"
  verdict[which(tests$p_nonuniform_adjusted < alpha)] <- "non-uniform"
  tests$verdict <- replace(verdict, is.na(tests$p_uniform), "not testable")
  tests$odds_ratio_type <- odds_ratio_types(tests$odds_ratio, tests$verdict)
  tests
}

# Where curves cross, no one odds ratio holds at every score.
odds_ratio_types <- function(odds_ratio, verdict) {
  types <- c("common", "average over ability")[1 + (verdict == "non-uniform")]
  replace(types, is.na(odds_ratio), NA)
}

is_flag <- function(verdict) {
  verdict %in% c("uniform", "non-uniform")
}

check_study <- function(x, arg = caller_arg(x), call = caller_env()) {
  wanted <- "a result of dtf_exam(), dif_stations() or dif_items()"
  check_class(x, "dif_study", wanted, arg, call)
}

# The `contrasts` of a study, each with the `verdict` of its test.
judged_contrasts <- function(x) {
  table <- x$contrasts
  test <- slot_tests(x$sheets[[1]]$indicators, nrow(x$units))
  table$verdict <- x$tests$verdict[test]
  table$odds_ratio_type <- odds_ratio_types(table$odds_ratio, table$verdict)
  table
}

# The `tests` of a changed study, and the `odds_ratio` of each contrast that the
# `original` reports.
rerun_study <- function(study, original, call) {
  result <- run_study(study, call)
  rows <- leading_contrasts(
    original$contrasts, original$sheets[[1]]$indicators, nrow(original$units)
  )
  same <- result$contrasts$contrast[rows] == original$contrasts$contrast[rows]
  list(
    tests = result$tests,
    odds_ratio = replace(result$contrasts$odds_ratio[rows], !same %in% TRUE, NA)
  )
}
