# How fits and their tables look in the console.

#' @export
print.logit_fit <- function(x, ...) {
  print_lines(describe_logit_fit(x))
  print_block(format_coefficients(tidy.logit_fit(x)))
  invisible(x)
}

#' @rdname logit_methods
#' @export
summary.logit_fit <- function(object, ...) {
  interval <- choose_interval(NULL, object)
  new_result(
    list(
      fit = object, coefficients = tidy.logit_fit(object),
      tests = logit_tests(object), interval = interval,
      odds_ratios = logit_odds_ratios(object, interval = interval),
      association = logit_association(object)
    ),
    "summary.logit_fit"
  )
}

#' @export
print.summary.logit_fit <- function(x, ...) {
  print_lines(describe_logit_fit(x$fit))
  print_block(format_coefficients(x$coefficients), "Coefficients")
  print_block(format_tests(x$tests), "Chi-square tests")
  print_block(
    format_odds_ratios(x$odds_ratios),
    paste("Odds ratios, with 95%", interval_name(x$interval), "limits")
  )
  print_block(format_association(x$association), "Association")
  invisible(x)
}

interval_name <- function(interval) {
  c(wald = "Wald", profile = "profile-likelihood")[[interval]]
}

describe_logit_fit <- function(fit) {
  overview <- glance.logit_fit(fit)
  c(
    paste0(
      "Logistic regression of ", fit$outcome_name, " = ", fit$labels[2],
      ", by ",
      if (fit$firth) "Firth's method" else "maximum likelihood"
    ),
    paste0(
      count_of(overview$nobs, "observation"), ", ",
      count_of(overview$events, "event"), "; -2 log-likelihood ",
      format_fixed(overview$deviance, 2), ", AIC ",
      format_fixed(overview$AIC, 2), "."
    ),
    describe_exclusions(overview$excluded, fit$missing),
    describe_references(fit$recipe$references, fit$recipe$coding),
    describe_centres(fit$recipe$centres),
    if (fit$sampling) "Standard errors and tests allow for sampling weights.",
    if (fit$nodes > 0) {
      paste0(
        "Random intercept: ", count_of(nlevels(fit$raters), "rater"),
        ", standard deviation ", format_fixed(fit$rater_sd, 3), "."
      )
    },
    describe_trouble(fit)
  )
}

describe_exclusions <- function(count, missing) {
  if (count > 0) {
    paste0(
      "Left out: ", count_of(count, "row"), " (", describe_missing(missing),
      ")."
    )
  }
}

describe_references <- function(references, coding = "reference") {
  if (length(references) > 0) {
    paste0(
      "Reference levels", if (coding == "effect") " (coded -1)", ": ",
      paste(names(references), "=", references, collapse = ", "), "."
    )
  }
}

describe_centres <- function(centres) {
  if (length(centres) > 0) {
    paste0(
      "Centred inside interactions: ",
      paste(names(centres), "at", format_brief(centres), collapse = ", "), "."
    )
  }
}

describe_trouble <- function(fit) {
  c(
    if (any(fit$aliased)) {
      paste0(
        "Not estimated, as other columns already determine them: ",
        list_some(names(fit$coefficients)[fit$aliased]), "."
      )
    },
    if (fit$separated_rows > 0) {
      paste0(
        "Separation: the predictors decide the outcome of ",
        count_of(fit$separated_rows, "row"), ", so maximum likelihood has no ",
        "finite estimate for ",
        list_some(names(fit$coefficients)[rowSums(fit$directions != 0) > 0]),
        "."
      )
    },
    if (!fit$converged) "The fit did not converge."
  )
}

format_coefficients <- function(table) {
  text_table(list(
    Term = table$term, Estimate = format_decimals(table$estimate, 4),
    `Std. error` = format_decimals(table$std.error, 4),
    z = format_decimals(table$statistic, 2), p = format_p(table$p.value)
  ))
}

format_tests <- function(tests) {
  ratio <- tests[tests$test == "lr", ]
  score <- tests[tests$test == "score", ]
  wald <- tests[tests$test == "wald", ]
  lines <- text_table(list(
    Term = ratio$term, df = format_count(ratio$df),
    `Likelihood ratio` = format_decimals(ratio$statistic, 2),
    p = format_p(ratio$p.value), Score = format_decimals(score$statistic, 2),
    p = format_p(score$p.value), Wald = format_decimals(wald$statistic, 2),
    p = format_p(wald$p.value)
  ))
  c(lines, describe_missing_tests(tests, tests$term))
}

describe_missing_tests <- function(tests, terms) {
  names <- c(lr = "likelihood-ratio", score = "score", wald = "Wald")
  notes <- paste0(
    "No ", names[tests$test], " test of ", terms, ": ", tests$reason, "."
  )
  strwrap(notes[!is.na(tests$reason)], exdent = 2)
}

format_odds_ratios <- function(table) {
  text_table(labels = 2, list(
    Effect = table$term, Contrast = table$contrast,
    `Odds ratio` = format_decimals(table$odds_ratio, 3),
    Lower = format_decimals(table$conf.low, 3),
    Upper = format_decimals(table$conf.high, 3),
    At = blank_missing(table$at, table$at)
  ))
}

format_association <- function(table) {
  percents <- unlist(table[c("concordant", "discordant", "tied")])
  text_table(list(
    Pairs = c(paste("Percent", c("Concordant", "Discordant", "Tied")), "Count"),
    ` ` = c(format_decimals(percents, 1), format_count(table$pairs)),
    Measure = format(c("Somers' D", "Gamma", "Tau-a", "c")),
    ` ` = format_decimals(
      unlist(table[c("somers_d", "gamma", "tau_a", "c")]), 3
    )
  ))
}
