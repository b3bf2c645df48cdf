#' Mantel-Haenszel test of items, with ETS classes
#'
#' Compares each level of each indicator with its reference level, within strata
#' of equal matching score. Unlike [dif_items()] it takes one indicator at a
#' time, and sees only uniform DIF. The odds ratio is Mantel and Haenszel's, of
#' the level against the reference, with the limits of Robins, Breslow and
#' Greenland, as in [stats::mantelhaen.test()].
#'
#' ETS's delta is -2.35 times the log of `alpha_mh`, the odds ratio the other
#' way up, so that it is negative where the item is harder for the focal group.
#' Class A has a delta under 1 in size or an unadjusted p of `alpha` or more;
#' class C has one of at least 1.5 that is significantly above 1; B is the rest.
#'
#' @inheritParams dif_items
#' @param groups Categorical group indicators, in any form that [dif_items()]
#'   takes.
#' @param match As in [dif_items()], but only one supplied score. If that has
#'   more than 200 values, it is cut into 100 strata at its quantiles.
#' @param confirm `TRUE` or `FALSE`: whether a flag on the total or on anchors
#'   must also hold on the weighted total, as in [dif_items()]. Statistics, raw
#'   p-values and ETS classes stay those of the total.
#' @param correct `TRUE` or `FALSE`: whether to correct for continuity.
#' @param adjust A method of [stats::p.adjust()], applied over all tests.
#' @param weights A column name or a vector of whole numbers that say how often
#'   each row occurs, or `NULL`.
#' @param x A result of `dif_mantel_haenszel()`.
#' @param ... Unused.
#' @return A list of class `dif_mantel_haenszel`. `tidy()` gives a row for each
#'   item and comparison: `unit`, `indicator`, `contrast`, `verdict`, `n`,
#'   `statistic`, `p.value`, `p_adjusted`, `odds_ratio`, `conf.low`,
#'   `conf.high`, `alpha_mh`, `ets_delta`, `ets_class`, and the `reason` for a
#'   comparison that is not testable or whose flag was withdrawn.
#' @references Holland, P. W., and Thayer, D. T. (1988). Differential item
#'   performance and the Mantel-Haenszel procedure. In H. Wainer and H. I. Braun
#'   (Eds.), *Test Validity* (pp. 129-145). Erlbaum.
#' @examples
#' exam <- sim_irt(2000, 20,
#'   dif = data.frame(item = "Item3", uniform = -0.8), seed = 1
#' )
#' dif_mantel_haenszel(exam$responses, rownames(exam$qmatrix), ~group)
#' @export
dif_mantel_haenszel <- function(data, items, groups, match = "total",
                                purify = FALSE, confirm = TRUE, correct = TRUE,
                                alpha = 0.05, adjust = "holm", reference = NULL,
                                weights = NULL) {
  call <- environment()
  check_table(data)
  input <- read_item_sheet(data, items, groups, call)
  settings <- c(input[c("match", "anchors")], list(
    purify = purify, correct = check_flag(correct), alpha = check_level(alpha),
    adjust = check_choice(adjust, stats::p.adjust.methods),
    confirm = check_flag(confirm) && input$match == "total"
  ))
  check_stratifiable(input$sheet, call)
  result <- purified(settings, function(anchors) {
    basis <- score_basis(input$sheet, anchors)
    tests <- compare_items(input$sheet, settings$match, basis, settings)
    if (settings$confirm) {
      tests <- confirm_comparisons(tests, input$sheet, basis, settings)
    }
    list(tests = tests)
  })
  counts <- list(
    n = length(input$sheet$rows), read = nrow(data),
    missing = input$sheet$missing
  )
  new_result(
    c(result, counts, list(settings = settings)), "dif_mantel_haenszel"
  )
}

check_stratifiable <- function(sheet, call) {
  levels <- vapply(sheet$indicators, nlevels, 0L)
  if (any(levels < 2)) {
    abort_input(
      c(
        "The group {.val {names(levels)[levels < 2][1]}} must have two
         categories or more.",
        i = "{.fn dif_items} takes continuous indicators."
      ),
      call
    )
  }
  check_model_width(sum(levels), call)
  if (length(sheet$scores) > 1) {
    abort_input(
      "{.arg match} must be one score. {.fn dif_items} takes several.", call
    )
  }
  check_some_rows(sheet, call)
}

compare_items <- function(sheet, match, basis, settings, units = sheet$units) {
  sheets <- item_sheets(sheet, match, basis, units)
  tests <- stack_tables(lapply(sheets, compare_levels, settings))
  order <- order(base::match(tests$unit, units))
  judge_comparisons(lapply(tests, `[`, order), settings)
}

compare_levels <- function(sheet, settings) {
  score <- sheet$scores[[1]]
  if (settings$match == "supplied" && length(unique(score)) > 200) {
    score <- quantile_groups(score, sheet_weights(sheet), 100)
  }
  strata <- find_patterns(list(score), length(score))$number
  count <- max(strata, 1L)
  stack_tables(unlist(recursive = FALSE, Map(function(group, name) {
    tally <- tally_items(
      sheet$outcome, strata + count * (as.integer(group) - 1L),
      count * nlevels(group), sheet$weights
    )
    of_level <- function(level) {
      lapply(tally, index_rows, (level - 1) * count + seq_len(count))
    }
    lapply(seq_len(nlevels(group))[-1], function(level) {
      labels <- list(
        unit = sheet$units, indicator = name,
        contrast = paste(levels(group)[level], "vs", levels(group)[1])
      )
      c(
        lapply(labels, rep_len, length(sheet$units)),
        mantel_haenszel(of_level(level), of_level(1), settings$correct)
      )
    })
  }, sheet$indicators, names(sheet$indicators))))
}

# Each group has counts of `right` and `wrong`: strata by items. Strata of fewer
# than two add nothing to any sum.
mantel_haenszel <- function(focal, reference, correct) {
  in_focal <- focal$right + focal$wrong
  right <- focal$right + reference$right
  size <- in_focal + reference$right + reference$wrong
  n <- pmax(size, 1)
  excess <- abs(colSums(focal$right - in_focal * right / n))
  variance <- colSums(
    in_focal * (n - in_focal) * right * (n - right) / (n^2 * pmax(n - 1, 1))
  )
  r <- focal$right * reference$wrong / n
  s <- focal$wrong * reference$right / n
  p <- (focal$right + reference$wrong) / n
  log_variance <- colSums(p * r) / colSums(r)^2 +
    colSums(p * s + (1 - p) * r) / (colSums(r) * colSums(s)) +
    colSums((1 - p) * s) / colSums(s)^2
  lapply(list(
    n = colSums(size),
    statistic = (excess - 0.5 * (correct & excess >= 0.5))^2 /
      replace(variance, variance == 0, NA),
    estimate = log(colSums(r) / colSums(s)), error = sqrt(log_variance / 2)
  ), function(x) replace(x, is.nan(x), NA))
}

judge_comparisons <- function(tests, settings) {
  p <- chi_square_p(tests$statistic, 1)
  adjusted <- stats::p.adjust(p, settings$adjust)
  verdict <- ifelse(adjusted < settings$alpha, "uniform", "not detected")
  margin <- stats::qnorm(1 - settings$alpha / 2) * tests$error
  delta <- ets_delta(tests$estimate)
  new_table(
    unit = tests$unit, indicator = tests$indicator, contrast = tests$contrast,
    verdict = replace(verdict, is.na(p), "not testable"), n = tests$n,
    statistic = tests$statistic, p.value = p, p_adjusted = adjusted,
    odds_ratio = exp(tests$estimate), conf.low = exp(tests$estimate - margin),
    conf.high = exp(tests$estimate + margin), alpha_mh = exp(-tests$estimate),
    ets_delta = delta,
    ets_class = ets_class(delta, tests$error, p, settings$alpha),
    reason = ifelse(
      is.na(p), "no stratum has both groups and both outcomes", NA_character_
    )
  )
}

confirm_comparisons <- function(tests, sheet, basis, settings) {
  units <- unique(tests$unit[is_flag(tests$verdict)])
  if (length(units) == 0) {
    return(tests)
  }
  again <- compare_items(sheet, "weighted", basis, settings, units)
  worst <- higher_p(tests$p.value, tests$unit %in% units, again$p.value)
  tests <- withdraw_flags(
    tests, "p_adjusted", stats::p.adjust(worst, settings$adjust), settings$alpha
  )
  tests$verdict[which(tests$p_adjusted >= settings$alpha)] <- "not detected"
  tests
}

#' @rdname dif_mantel_haenszel
#' @export
tidy.dif_mantel_haenszel <- function(x, ...) {
  x$tests
}

#' @export
summary.dif_mantel_haenszel <- function(object, ...) {
  object$tests
}

#' @export
print.dif_mantel_haenszel <- function(x, ...) {
  tests <- x$tests
  shown <- tests[is_flag(tests$verdict) | tests$ets_class %in% c("B", "C"), ]
  print_lines(
    paste0(
      "Mantel-Haenszel tests of ", count_of(length(unique(tests$unit)), "item"),
      ", on ", count_of(x$n, "candidate")
    ),
    describe_exclusions(x$read - x$n, x$missing), describe_purification(x),
    paste0(describe_flags(tests$verdict, x$settings), "."),
    describe_reasons(tests)
  )
  print_block(text_table(labels = 3, list(
    Item = shown$unit, Contrast = paste0(shown$indicator, ": ", shown$contrast),
    Verdict = shown$verdict, `Adj. p` = format_p(shown$p_adjusted),
    `Odds ratio` = format_decimals(shown$odds_ratio, 2),
    Delta = format_decimals(shown$ets_delta, 2), ETS = shown$ets_class
  )), "Flagged, or of class B or C")
  invisible(x)
}
