#' Predict from, augment and simulate a diagnostic classification model
#'
#' @param object,x A fit from [dcm_fit()].
#' @param newdata `NULL`, or other candidates' responses, as in [dcm_mastery()].
#' @param nsim A whole number of data sets.
#' @param seed A whole number, or `NULL` to draw from R's random numbers.
#' @param ... Must be empty.
#' @return `predict()`: the same as [dcm_mastery()].
#'
#'   `augment()`: that table with `.score` (right answers), `.answered`, the
#'   most probable `.class` and its `.probability`.
#'
#'   `simulate()`: a list of `nsim` data frames of simulated responses, each
#'   with the fit's identifiers, groups and missing responses.
#' @examples
#' fit <- dcm_fit(licensure$responses, licensure$qmatrix)
#' head(augment(fit))
#' simulate(fit, seed = 1)[[1]][1:3, 1:6]
#' @importFrom stats predict
#' @export
predict.dcm_fit <- function(object, newdata = NULL, ...) {
  rlang::check_dots_empty()
  dcm_mastery(object, newdata)
}

#' @rdname predict.dcm_fit
#' @export
augment.dcm_fit <- function(x, newdata = NULL, ...) {
  rlang::check_dots_empty()
  candidates <- candidates_of(check_fit(x), newdata, environment())
  modes <- modal_classes(x, candidates)
  labels <- class_labels(modes$class, ncol(x$exam$qmatrix))
  list2DF(c(
    list(id = candidates$id), matrix_columns(mastery_matrix(x, candidates)),
    list(
      .score = replace(candidates$right, candidates$answered == 0, NA),
      .answered = candidates$answered,
      .class = replace(labels, is.na(modes$class), NA),
      .probability = modes$probability
    )
  ))
}

#' @rdname predict.dcm_fit
#' @importFrom stats simulate
#' @export
simulate.dcm_fit <- function(object, nsim = 1, seed = NULL, ...) {
  rlang::check_dots_empty()
  check_fit(object)
  nsim <- check_whole(nsim, min = 1)
  with_seed(seed, lapply(seq_len(nsim), function(i) simulate_once(object)))
}

simulate_once <- function(fit) {
  exam <- fit$exam
  mastery <- masters(draw_classes(fit), ncol(exam$qmatrix))
  responses <- draw_responses(
    exam$qmatrix, fit$parameters$success, matrix_columns(mastery)
  )
  for (item in seq_along(responses)) {
    responses[[item]][exam$codes[, item] == as.raw(2)] <- NA
  }
  keys <- list(exam$id, exam$group)
  names(keys) <- c(exam$column_of_id %||% "id", exam$column_of_group %||% "")
  list2DF(c(keys[lengths(keys) > 0], responses))
}

draw_classes <- function(fit) {
  proportions <- cbind(group_proportions(fit), pooled_proportions(fit))
  groups <- engine_problem(fit)$groups %||% integer(length(fit$exam$id))
  classes <- integer(length(groups))
  for (group in unique(groups)) {
    own <- groups == group
    classes[own] <- sample.int(
      nrow(proportions), sum(own), TRUE, proportions[, group + 1L]
    ) - 1L
  }
  classes
}
