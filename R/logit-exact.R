#' Exact conditional logistic regression
#'
#' Inference that needs no large sample. Each coefficient is judged by the exact
#' distribution of its sufficient statistic \eqn{T = \sum x_i y_i}{T = sum(x y)}
#' given those of all other coefficients. The estimate maximises that
#' conditional likelihood. Where \eqn{T} is as low or as high as it can be there
#' is no maximum, and the median unbiased estimate stands in: the value at which
#' the observed \eqn{T} has probability one half. Each limit is the value at
#' which one tail has probability \eqn{(1 - level) / 2}; at an extreme \eqn{T}
#' the other limit is infinite. The p-value sums the values of \eqn{T} that are
#' no more likely than the one observed, as in [stats::fisher.test()].
#'
#' # Continuous predictors
#'
#' A predictor that has more than ten values, or fractions, would leave only the
#' observed outcomes possible. Rows are stratified on it instead, and the result
#' says so. One such predictor with up to 100 whole values, like a total score,
#' gives a stratum for each value. Otherwise the strata are quantiles of the
#' continuous predictors' fitted linear combination. They are crossed with the
#' other terms, so that rows are compared only with rows like them.
#'
#' # Size
#'
#' The memory and work that a test could take are bounded before it starts. It
#' is refused past 2 GB, or where it would run for many minutes. Terms cost far
#' less in `strata` than in `formula`.
#'
#' @inheritParams logit_fit
#' @param terms The names of the terms to test, or `NULL` for all that are not
#'   continuous.
#' @param strata A column name or a vector that gives each row's stratum, which
#'   has an intercept of its own; or `NULL`.
#' @param bins A whole number of quantile strata, or `NULL` for one in every 20
#'   rows, from 2 up to 100.
#' @param weights A column name or a vector of whole numbers that say how often
#'   each row occurs, or `NULL`.
#' @param level A confidence level between 0 and 1.
#' @param x A result of `logit_exact()`.
#' @param ... Unused.
#' @return A list of class `logit_exact`. `tidy()` gives a row for each
#'   coefficient: `term`, `contrast`, `estimate` (log odds), `odds_ratio` with
#'   its `conf.low` and `conf.high`, `p.value`, `mid_p`, and `estimator`:
#'   "conditional", "median unbiased", or "degenerate" where the other terms fix
#'   \eqn{T}.
#' @references Mehta, C. R., and Patel, N. R. (1995). Exact logistic regression:
#'   theory and examples. *Statistics in Medicine*, 14, 2143-2160.
#' @examples
#' logit_exact(
#'   status ~ rapport + data_gathering + problem_solving + ethics + language,
#'   osce$candidates
#' )
#' @export
logit_exact <- function(formula, data, terms = NULL, strata = NULL, bins = NULL,
                        event = NULL, weights = NULL, reference = NULL,
                        level = 0.95) {
  call <- environment()
  check_table(data)
  check_level(level)
  if (!is.null(bins)) check_whole(bins, min = 1)
  # Strata are read as raters are: a category for each row, which it must have.
  settings <- list(
    coding = "reference", event = event, weights = weights,
    weight_type = "frequency", reference = reference, rater = strata
  )
  model <- read_logit_model(formula, data, settings, call, rater_arg = "strata")
  design <- exact_design(model, bins, call)
  columns <- tested_columns(terms, design, call)
  table <- stack_tables(lapply(columns, exact_inference, design, level, call))
  new_result(
    list(
      table = list2DF(c(lapply(design$labels, `[`, columns), table)),
      outcome = paste(model$outcome_name, "=", model$labels[2]),
      n = sum(design$weights), excluded = model$read - length(model$rows),
      missing = model$missing, level = level, strata = max(design$strata),
      stratified_on = unique(design$labels$term[design$continuous])
    ),
    "logit_exact"
  )
}

exact_design <- function(model, bins, call) {
  check_both_outcomes(model, call)
  if (attr(model$recipe$terms, "intercept") == 0 ||
    length(attr(model$recipe$terms, "offset")) > 0) {
    abort_input("{.arg formula} must have an intercept and no offset.", call)
  }
  model <- collapse_rows(model)
  model$x <- model_columns(model$recipe, model$frame)
  assign <- attr(model$x, "assign")
  continuous <- vapply(matrix_columns(model$x, NULL), function(x) {
    any(x != round(x)) || length(unique(x)) > 10
  }, TRUE)
  continuous <- assign %in% assign[continuous]
  scores <- if (any(continuous)) {
    check_separable(model, unique(assign[continuous]), call)
    score_strata(model, continuous, bins)
  }
  strata <- find_patterns(list(model$raters, scores), nrow(model$x))
  list(
    x = model$x, assign = assign, continuous = continuous,
    outcome = model$outcome, weights = case_weights(model),
    strata = strata$number,
    labels = column_labels(model)
  )
}

# Equal rows become one, with their weights summed.
collapse_rows <- function(model) {
  variables <- lapply(model$frame, function(x) {
    if (is.matrix(x)) matrix_columns(x, NULL) else list(x)
  })
  patterns <- find_patterns(
    c(unlist(variables, FALSE), list(model$outcome, model$raters)),
    length(model$outcome)
  )
  own <- patterns$first
  model$frame <- as_frame(lapply(model$frame, index_rows, own), length(own))
  model$outcome <- model$outcome[own]
  model$raters <- model$raters[own]
  model$weights <- pattern_sizes(patterns, model$weights)
  model
}

# Strata that depend on a tested variable would make an effect of it.
check_separable <- function(model, continuous_terms, call) {
  terms <- term_variables(model)
  is_continuous <- seq_along(terms) %in% continuous_terms
  factors <- names(factors_among(model$frame))
  tested <- c(unlist(terms[!is_continuous]), factors)
  shared <- intersect(unlist(terms[is_continuous]), tested)
  if (length(shared) > 0) {
    abort_input(
      c(
        "{.val {shared[1]}} interacts with a continuous predictor, which exact
         inference can't condition on.",
        i = "Leave out the interaction, or test it with {.fn logit_fit}."
      ),
      call
    )
  }
}

score_strata <- function(model, continuous, bins) {
  scores <- model$x[, continuous, drop = FALSE]
  if (is.null(bins) && ncol(scores) == 1 && all(scores == round(scores)) &&
    length(unique(scores[, 1])) <= 100) {
    return(scores[, 1])
  }
  problem <- logit_problem(c(model, method = "auto"))
  problem["raters"] <- list(NULL)
  slopes <- cpp_logit_fit(problem)$coefficients[continuous]
  weights <- case_weights(model)
  bins <- bins %||% max(2, min(100, sum(weights) %/% 20))
  quantile_groups(drop(scores %*% slopes), weights, bins)
}

tested_columns <- function(terms, design, call) {
  testable <- design$assign > 0 & !design$continuous
  known <- unique(design$labels$term[testable])
  if (length(known) == 0 || !all(terms %in% known) ||
    (!is.null(terms) && length(terms) == 0)) {
    abort_input(
      c(
        "{.arg terms} must name terms that are categorical, or have up to ten
         whole values.",
        i = if (length(known) > 0) "Those are: {list_some(known)}.",
        i = if (length(known) == 0) "{.arg formula} has none."
      ),
      call
    )
  }
  which(design$labels$term %in% (terms %||% known))
}

#' @rdname logit_exact
#' @export
tidy.logit_exact <- function(x, ...) {
  x$table
}

#' @export
summary.logit_exact <- function(object, ...) {
  object$table
}

#' @export
print.logit_exact <- function(x, ...) {
  print_lines(
    paste0(
      "Exact conditional logistic regression of ", x$outcome, ", on ",
      count_of(x$n, "observation"), ", with ", 100 * x$level, "% limits"
    ),
    describe_exclusions(x$excluded, x$missing),
    if (length(x$stratified_on) > 0) {
      paste0(
        "Continuous predictors can't be conditioned on exactly, so rows are ",
        "compared within ", format_count(x$strata), " strata of ",
        list_some(x$stratified_on), "."
      )
    }
  )
  print_block(text_table(labels = 3, list(
    Effect = x$table$term, Contrast = x$table$contrast,
    Estimator = x$table$estimator,
    `Odds ratio` = format_decimals(x$table$odds_ratio, 3),
    Lower = format_decimals(x$table$conf.low, 3),
    Upper = format_decimals(x$table$conf.high, 3),
    p = format_p(x$table$p.value)
  )))
  invisible(x)
}
