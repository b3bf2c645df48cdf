# From a sheet to the engine's tests.

# Tests every unit of a sheet. Returns the engine's `units`, `tests` and
# `levels`.
screen_sheet <- function(sheet, settings, collapse, call) {
  calibration <- calibrate_scores(sheet, settings$reliability, call)
  cells <- sheet_cells(sheet, collapse)
  in_cells <- function(x) if (collapse) x[cells$first] else x
  as_doubles <- function(x) lapply(x, function(v) as.double(in_cells(v)))
  as_matrix <- function(columns) do.call(cbind, as_doubles(columns))
  observed <- as_matrix(sheet$scores)
  matching <- observed
  if (!is.null(calibration)) matching <- as_matrix(calibration$scores)
  if (settings$match_form == "spline" && length(sheet$rows) > 0) {
    matching <- cbind(matching, cell_bends(matching, cells, sheet$weights))
  }
  found <- cpp_dif_screen(list(
    outcome = sheet$outcome, cell = cells$number, weights = sheet$weights,
    sampling = sheet$sampling, matching = matching, observed = observed,
    indicators = as_doubles(sheet$indicators),
    levels = vapply(sheet$indicators, nlevels, 0L),
    raters = in_cells(sheet$raters),
    interactions = settings$procedure == "complete",
    root = stats::qnorm(1 - settings$alpha / 2)
  ), default_threads(call))
  found$levels$excluded <- sheet$given - found$levels$count
  found <- allow_for_calibration(found, calibration, sheet)
  found$units$slopes <- NULL
  c(found, list(names = list(unit = sheet$units)))
}

# Items' candidates fall into few cells of equal score and groups.
sheet_cells <- function(sheet, collapse) {
  if (!collapse) {
    return(list(number = seq_along(sheet$rows), first = seq_along(sheet$rows)))
  }
  variables <- c(sheet$scores, sheet$indicators, list(sheet$raters))
  find_patterns(variables, length(sheet$rows))
}

gather_screens <- function(screens, units) {
  if (length(screens) == 1) {
    return(screens[[1]])
  }
  found <- lapply(rlang::set_names(names(screens[[1]])), function(part) {
    stack_tables(lapply(screens, `[[`, part))
  })
  place <- match(found$names$unit, units %||% found$names$unit)
  lapply(found, function(table) {
    order <- order(rep(place, each = nrow(table) / length(place)))
    lapply(table, `[`, order)
  })
}

engine_tests <- function(found, indicators, procedure, kind) {
  tests <- found$tests
  uniform <- tests$ratio_uniform
  if (procedure == "three_step") {
    # An infinite estimate has no Wald test, and keeps the other.
    uniform <- ifelse(is.na(tests$wald_uniform), uniform, tests$wald_uniform)
  }
  per_test <- function(x) rep(x, each = length(indicators))
  rated <- per_test(!is.na(found$units$rater_sd))
  method <- c("ml", "firth")[1 + (tests$separated > 0 & !rated)]
  reason <- obstacle_reasons(kind)[tests$obstacle + 1]
  if (procedure == "complete") {
    reason[is.na(reason) & is.na(tests$ratio_nonuniform)] <-
      "no non-uniform test, as the data don't give each level a slope"
  }
  list(
    unit = per_test(found$names$unit),
    indicator = rep(indicators, length(found$names$unit)),
    n = per_test(found$units$used), statistic_uniform = uniform,
    df_uniform = as.integer(tests$df_uniform),
    p_uniform = chi_square_p(uniform, tests$df_uniform),
    statistic_nonuniform = tests$ratio_nonuniform,
    df_nonuniform = as.integer(tests$df_nonuniform),
    p_nonuniform = chi_square_p(tests$ratio_nonuniform, tests$df_nonuniform),
    method = replace(method, tests$obstacle > 0, NA),
    reason = reason
  )
}

# In the order of Obstacle in src/logit/screen.h.
obstacle_reasons <- function(kind) {
  c(
    NA, "no candidate has a complete record",
    "every candidate has the same outcome",
    paste0(
      "the matching scores alone decide the outcome",
      if (kind == "station") {
        "; take the status from the global rating, as osce_decide() can"
      }
    ),
    "all candidates with a complete record are in one group",
    "other groups or the matching scores already determine it",
    "the fit did not converge"
  )
}
