# A study in the console.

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

#' @export
print.summary.dif_study <- function(x, ...) {
  print_lines(x$header)
  print_report_tables(x$tables)
  print_block(format_groups(x$groups), group_title(x$kind))
  writeLines("")
  print_lines(x$notes)
  invisible(x)
}
