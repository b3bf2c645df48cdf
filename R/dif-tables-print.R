# The report's tables in the console, under the titles that its readers know.

#' @export
print.dif_tables <- function(x, ...) {
  print_report_tables(x)
  invisible(x)
}

#' @export
summary.dif_tables <- function(object, ...) {
  object$table10
}

#' @export
tidy.dif_tables <- function(x, ...) {
  x$table10
}

print_report_tables <- function(tables) {
  units <- unique(tables$table4$unit)
  for (unit in units) {
    if (length(units) > 1) writeLines(c("", paste("==", unit, "==")))
    print_unit_tables(lapply(tables, function(t) t[t$unit == unit, ]))
  }
  print_block(
    format_detections(tables$table10), "Table 10. Summary of DIF detection"
  )
}

print_unit_tables <- function(tables) {
  lines <- list(
    "Descriptive statistics for continuous variables" =
      format_descriptives(tables$table2),
    "Frequency distribution of class variables" = format_counts(tables$table3),
    "Testing the global null hypothesis: BETA = 0" =
      format_global_tests(tables$table4),
    "Analysis of estimates" = format_estimates(tables$table5),
    "Odds ratio estimates and confidence limits" =
      format_odds_ratios(tables$table6),
    "Odds ratios at customized units" = format_changes(tables$table7),
    "Association of predicted probabilities and observed responses" =
      format_association(tables$table8),
    "Wald chi-square tests of interaction terms" =
      format_estimates(tables$table9)
  )
  for (k in seq_along(lines)) {
    print_block(
      if (length(lines[[k]]) > 1) lines[[k]] else c("None.", ""),
      paste0("Table ", k + 1, ". ", names(lines)[k])
    )
  }
}

format_descriptives <- function(table) {
  text_table(labels = 2, list(
    Variable = unrepeated(table$variable), Status = table$status,
    Mean = format_decimals(table$mean, 2),
    `Standard Deviation` = format_decimals(table$sd, 2),
    Minimum = format_brief(table$min), Maximum = format_brief(table$max)
  ))
}

format_counts <- function(table) {
  text_table(labels = 2, list(
    Class = unrepeated(table$variable), Value = table$level,
    Fail = format_count(table$fail), Pass = format_count(table$pass),
    Total = format_count(table$total)
  ))
}

format_global_tests <- function(table) {
  lines <- text_table(list(
    Test = c("Likelihood Ratio", "Score", "Wald"),
    `Chi-Square` = format_decimals(table$statistic, 2),
    DF = format_count(table$df), `Pr > ChiSq` = format_p(table$p.value)
  ))
  c(lines, describe_missing_tests(table, "the slopes"))
}

format_estimates <- function(table) {
  text_table(labels = 2, list(
    Parameter = table$term, Contrast = sub("^per 1$", "", table$contrast),
    DF = format_count(table$df), Estimate = format_decimals(table$estimate, 4),
    SE = format_decimals(table$std.error, 4),
    Wald = format_decimals(table$statistic, 2),
    `Pr > ChiSq` = format_p(table$p.value)
  ))
}

format_changes <- function(table) {
  text_table(list(
    Effect = table$term, Unit = format_brief(table$change),
    Estimate = format_decimals(table$odds_ratio, 3),
    Lower = format_decimals(table$conf.low, 3),
    Upper = format_decimals(table$conf.high, 3),
    At = blank_missing(table$at, table$at)
  ))
}

format_detections <- function(table) {
  flagged <- !is.na(table$indicator)
  estimate <- paste0(
    format_decimals(table$estimate, 2), " (",
    format_decimals(table$std.error, 2), ")"
  )
  group <- paste0(
    table$indicator,
    blank_missing(paste0(": ", table$contrast), table$contrast)
  )
  crossing <- !is.na(table$interaction)
  c(
    text_table(labels = 3, list(
      Unit = unrepeated(table$unit),
      `Significant indicator` = ifelse(flagged, group, "None"),
      Type = table$verdict,
      `Estimate (SE)` = blank_missing(estimate, table$estimate),
      OR = format_decimals(table$odds_ratio, 2),
      Lower = format_decimals(table$conf.low, 2),
      Upper = format_decimals(table$conf.high, 2)
    )),
    strwrap(exdent = 2, unique(paste0(
      table$unit, ": ", table$indicator, " interacts with ", table$interaction,
      "; its odds ratio is at ", table$at, "."
    )[crossing]))
  )
}
