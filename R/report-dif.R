#' Write a fairness study as one HTML document
#'
#' A self-contained page with the study's design, flags, odds ratios, groups and
#' limits. It holds no candidate's data.
#'
#' Where a level of a group has fewer than five passes or failures at a station
#' or item, the counts of all that group's levels there are suppressed, so that
#' none can be had by subtraction, and so is its odds ratio. Verdicts and
#' p-values stay.
#'
#' @param x A result of [dtf_exam()], [dif_stations()] or [dif_items()].
#' @param file A string: the path of the HTML file.
#' @param title A string.
#' @param overwrite `TRUE` or `FALSE`: may an existing file be replaced?
#' @return `file`, invisibly.
#' @examples
#' study <- dif_stations(
#'   osce$stations, status ~ checklist + written + communication,
#'   groups = ~ gender + language, station = "station"
#' )
#' dif_report(study, tempfile(fileext = ".html"), "A simulated OSCE")
#' @export
dif_report <- function(x, file, title = "Fairness study", overwrite = FALSE) {
  call <- environment()
  check_study(x)
  check_writable(check_string(file), check_flag(overwrite))
  page <- html_document(check_string(title), dif_report_body(x, title))
  staged <- file.path(local_staging(dirname(file), call), "report")
  write_utf8(page, staged)
  publish(staged, file, call)
  invisible(file)
}

dif_report_body <- function(x, title) {
  shown <- suppress_small_cells(x)
  section <- function(heading, ...) c(html_element("h2", heading), ...)
  html_wrap("main", c(
    html_element("h1", title), html_element("p", describe_design(x)),
    section("Flags", html_flags(shown$tests)),
    html_element("p", describe_columns(x$settings$alpha)),
    section("Odds ratios", html_dif_figures(shown)),
    section("All comparisons", html_tests(shown$tests)),
    section("Groups, before matching", html_groups(shown)),
    section("Limits", html_element("p", describe_reasons(x$tests))),
    html_element("p", dif_limits)
  ))
}

html_flags <- function(tests) {
  flagged <- tests[is_flag(tests$verdict), ]
  if (nrow(flagged) > 0) {
    html_tests(flagged)
  } else {
    html_element("p", no_flags_note)
  }
}

describe_columns <- function(alpha) {
  paste0(
    "Each p-value has its adjusted value in brackets. Odds ratios have ",
    100 * (1 - alpha), "% intervals, unadjusted, and an ETS class: A is ",
    "negligible, B moderate and C large. Under a non-uniform verdict, the ",
    "odds ratio is an average over ability."
  )
}

# The count of rows left out can itself be a small cell, or give one away.
describe_design <- function(x) {
  excluded <- count_excluded(x)
  c(
    setdiff(describe_study(x), describe_exclusions(excluded, study_missing(x))),
    if (excluded > 0) {
      count <- if (excluded < 5) "Fewer than five" else format_count(excluded)
      paste(count, "incomplete rows were left out.")
    }
  )
}

no_flags_note <- paste(
  "Nothing was flagged. That is no proof of fairness: the intervals below show",
  "how large a difference could have been missed."
)

dif_limits <- c(
  "A flag is a difference between groups of equal matching scores. Whether it is
   unfair is for those who know the content to judge.",
  "Bias that is already inside the matching scores cannot be seen.",
  "Where groups differ in ability, error in the scores can create flags.",
  "Small groups give wide intervals, and little chance of a flag.",
  "Figures that rest on a cell of fewer than five candidates are suppressed."
)

# A cell of none counts too: it tells the result of everyone in the level.
suppress_small_cells <- function(x) {
  groups <- group_table(x)
  small <- groups$n > 0 & pmin(groups$passed, groups$n - groups$passed) < 5
  key <- function(table) paste(match(table$unit, x$units$unit), table$indicator)
  hidden <- key(groups)[small & !is.na(groups$level)]
  blank <- function(table) {
    table$suppressed <- key(table) %in% hidden
    table[table$suppressed, intersect(cell_figures, names(table))] <- NA
    table
  }
  x$contrasts <- blank(groups)
  x$tests <- blank(x$tests)
  x
}

cell_figures <- c(
  "n", "passed", "pass_rate", "ability_gap", "odds_ratio", "conf.low",
  "conf.high", "ets_class"
)

html_tests <- function(tests) {
  ratios <- format_limits(tests$odds_ratio, tests$conf.low, tests$conf.high)
  both <- function(raw, adjusted) {
    blank_missing(paste0(format_p(raw), " (", format_p(adjusted), ")"), raw)
  }
  html_table(labels = 4, list(
    Unit = tests$unit, Group = tests$indicator,
    Contrast = blank_missing(tests$contrast, tests$contrast),
    Verdict = tests$verdict,
    `p, uniform` = both(tests$p_uniform, tests$p_uniform_adjusted),
    `p, non-uniform` = both(tests$p_nonuniform, tests$p_nonuniform_adjusted),
    `Odds ratio` = replace(ratios, tests$suppressed, "suppressed"),
    ETS = blank_missing(tests$ets_class, tests$ets_class)
  ))
}

html_groups <- function(shown) {
  groups <- shown$contrasts[!is.na(shown$contrasts$level), ]
  figure <- function(text) replace(text, groups$suppressed, "suppressed")
  if (nrow(groups) == 0) {
    return(html_element("p", "No indicator has levels."))
  }
  html_table(labels = 3, list(
    Unit = groups$unit, Group = groups$indicator, Level = groups$level,
    Candidates = figure(format_count(groups$n)),
    `Pass rate` = figure(format_decimals(groups$pass_rate, 3)),
    `Ability gap (SD)` = figure(format_decimals(groups$ability_gap, 2))
  ))
}

# The odds ratios, one indicator at a time where there are many units.
html_dif_figures <- function(shown) {
  estimated <- shown$contrasts[!is.na(shown$contrasts$odds_ratio), ]
  indicators <- unique(estimated$indicator)
  sets <- if (shown$kind == "exam") list(indicators) else as.list(indicators)
  unlist(lapply(sets[lengths(sets) > 0], function(chosen) {
    rows <- sum(estimated$indicator %in% chosen)
    html_figure(
      autoplot(shown, indicator = chosen), min(2.2 + 0.2 * rows, 16),
      paste0("Odds ratios for ", toString(chosen), ", as in the table below.")
    )
  }))
}

html_figure <- function(figure, height, description) {
  path <- withr::local_tempfile(fileext = ".png")
  ggplot2::ggsave(path, figure, width = 8, height = height, dpi = 110)
  html_scrolling(paste0(
    "<img class=\"figure\" alt=\"", html_text(description), "\" src=\"",
    base64enc::dataURI(file = path, mime = "image/png"), "\">"
  ))
}
