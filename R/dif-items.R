#' Differential functioning of right/wrong items
#'
#' Runs the tests of [dtf_exam()] on every item, matching candidates on a test
#' score.
#'
#' # Matching
#'
#' * `"total"`: the number right, the studied item included.
#' * `"weighted"`: the total with each item weighted by its discrimination,
#'   estimated from its biserial correlation with the other items.
#' * `"rest"`: the number right on the other items. Where groups differ in
#'   ability this creates flags, unless `match_reliability` is given.
#' * Some of `items`: the number right on those anchors and the studied item.
#' * Other column names, a formula such as `~ theta`, or numbers: scores of your
#'   own.
#'
#' A total that holds the studied item needs no correction for unreliability, so
#' with `match_reliability` the studied item is always left out of it.
#'
#' A missing response counts as not presented. The candidate's total is scaled
#' up to the whole test, in proportion to the easiness of the items that they
#' lack, and rounded. Score omitted answers as 0 beforehand.
#'
#' # Confirmation
#'
#' At the same total, an abler group is still a little abler, and so does better
#' on sharp items and worse on flat ones. In large samples that alone is
#' significant. Under the two-parameter logistic model the weighted total leaves
#' no such difference, so with `confirm` every flag is tested again on it. A
#' flag that fails is withdrawn: its adjusted p-value becomes that of the second
#' test, and `reason` says so. Statistics and raw p-values stay those of the
#' total.
#'
#' @inheritParams dtf_exam
#' @param data A data frame, or a matrix with column names.
#' @param items The names of the columns that hold 0, 1 or `NA`.
#' @param match What candidates are matched on; see Matching.
#' @param match_form `"spline"` for a natural spline of the score with four
#'   degrees of freedom, or `"linear"`, which creates flags where groups differ
#'   in ability. Interactions stay linear.
#' @param purify `TRUE` or `FALSE`: whether to drop flagged items from the
#'   matching score and test again, until the flags settle.
#' @param confirm `TRUE` or `FALSE`; see Confirmation. It applies to the
#'   complete procedure, on the total or anchors.
#' @param event 1, or 0 to model wrong answers; `NULL` is 1.
#' @param rater A column name or a vector that identifies sites or examiners,
#'   who get a random intercept in every model; or `NULL`.
#' @return A list of class `dif_study`; see [dif_methods]. `anchors` names the
#'   items in the final matching score, and `purification` has the number of
#'   `rounds` and how they `ended`.
#' @inherit dtf_exam references
#' @seealso [dif_mantel_haenszel()]
#' @examples
#' exam <- sim_irt(2000, 20,
#'   dif = data.frame(item = "Item3", uniform = -0.8), seed = 1
#' )
#' dif_items(exam$responses, rownames(exam$qmatrix), ~group, purify = TRUE)
#' @export
dif_items <- function(data, items, groups, match = "total",
                      match_form = "spline", purify = FALSE,
                      confirm = match_form == "spline", procedure = "complete",
                      alpha = 0.05, adjust = NULL, event = NULL,
                      coding = "reference", reference = NULL, rater = NULL,
                      weights = NULL, weight_type = "sampling",
                      match_reliability = NULL) {
  call <- environment()
  check_table(data)
  settings <- read_dif_settings(call)
  input <- read_item_sheet(data, items, groups, call)
  if (!is.null(match_reliability) && input$match %in% c("total", "weighted")) {
    input$match <- "rest"
  }
  settings <- c(settings, input[c("match", "anchors")], list(
    purify = purify,
    confirm = check_flag(confirm) && input$match == "total" &&
      procedure == "complete"
  ))
  new_study("item", list(input$sheet), settings, call)
}

run_item_study <- function(sheet, settings, call) {
  purified(settings, function(anchors) {
    basis <- score_basis(sheet, anchors)
    sheets <- item_sheets(sheet, settings$match, basis)
    result <- test_sheets(sheets, settings, "item", call, sheet$units)
    if (settings$confirm) {
      result$tests <- confirm_flags(result$tests, sheet, basis, settings, call)
    }
    result
  })
}

confirm_flags <- function(tests, sheet, basis, settings, call) {
  flags <- which(is_flag(tests$verdict))
  if (length(flags) == 0) {
    return(tests)
  }
  units <- unique(tests$unit[flags])
  sheets <- item_sheets(sheet, "weighted", basis, units)
  found <- gather_screens(
    lapply(sheets, screen_sheet, settings, TRUE, call), units
  )
  again <- engine_tests(found, names(sheet$indicators), "complete", "item")
  worst <- tests <- as.list(tests)
  for (p in c("p_uniform", "p_nonuniform")) {
    worst[[p]] <- higher_p(tests[[p]], tests$unit %in% units, again[[p]])
  }
  worst <- adjust_tests(worst, settings$adjust)
  for (p in c("p_uniform_adjusted", "p_nonuniform_adjusted")) {
    tests <- withdraw_flags(tests, p, worst[[p]], settings$alpha)
  }
  list2DF(with_verdicts(tests, settings$alpha))
}

# `again` has the p-values of those that were `retested`.
higher_p <- function(p, retested, again) {
  higher <- which(again > p[retested])
  replace(p, which(retested)[higher], again[higher])
}

# `worst` takes the place of the adjusted p-values in `column` that it
# overturns.
withdraw_flags <- function(tests, column, worst, alpha) {
  failed <- which(tests[[column]] < alpha & worst >= alpha)
  tests[[column]][failed] <- worst[failed]
  tests$reason[failed] <- "a flag did not hold on the weighted total"
  tests
}
