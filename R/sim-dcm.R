#' Simulate an exam from a diagnostic classification model
#'
#' Attributes are equicorrelated normal traits, cut so that a given share of
#' candidates masters each. An item's success probability rises from a low to a
#' high value, each drawn uniformly for each item, with the share of its
#' attributes mastered: all at once under DINA and DINO, in equal steps on the
#' link's scale under the additive models, and as the share to the power 1.5
#' under the LCDM.
#'
#' @param n A whole number of candidates.
#' @param qmatrix A Q-matrix, in any form that [dcm_fit()] takes.
#' @param model,hierarchy As in [dcm_fit()]. An attribute whose
#'   prerequisite is lacking is not mastered, so a hierarchy lowers prevalences.
#' @param prevalence The share of masters: a number from 0 to 1, or one for each
#'   attribute.
#' @param correlation A number from 0 to 1: the correlation of the traits.
#' @param low,high Two numbers from 0 to 1 each: the range of the success
#'   probability with none, and with all, of an item's attributes.
#' @param seed A whole number, or `NULL` to draw from R's random numbers.
#' @return A list: `responses`, a data frame with `id` and a column for each
#'   item; `qmatrix`, a matrix; and `truth`, which holds `mastery` (`id`, then 0
#'   or 1 for each attribute) and `items` (`item`, the `profile` of its
#'   attributes, and the success `probability`).
#' @inherit dcm_fit references
#' @examples
#' q <- data.frame(item = paste0("i", 1:12), domain = c("algebra", "geometry"))
#' exam <- sim_dcm(500, q, seed = 1)
#' dcm_fit(exam$responses, exam$qmatrix)
#' @export
sim_dcm <- function(n, qmatrix, model = "lcdm", prevalence = 0.5,
                    correlation = 0.5, low = c(0.1, 0.3), high = c(0.7, 0.9),
                    hierarchy = NULL, seed = NULL) {
  call <- environment()
  n <- check_whole(n, min = 1)
  q <- read_qmatrix(qmatrix, call)
  check_qmatrix_limits(q, call)
  check_attribute_names(colnames(q), call)
  rownames(q) <- rownames(q) %||% paste0("Item", seq_len(nrow(q)))
  check_proportions(prevalence, c(1, ncol(q)))
  check_number(correlation, 0, 1)
  check_proportions(low, 2)
  check_proportions(high, 2)
  check_memory(4 * n * nrow(q), "So large an exam")
  types <- read_item_models(model, rownames(q), rownames(q), call)
  prerequisites <- read_hierarchy(hierarchy, colnames(q), call)
  with_seed(seed, {
    success <- draw_success(q, types, sort(low), sort(high))
    mastery <- draw_mastery(n, rep_len(prevalence, ncol(q)), correlation)
    simulated_exam(q, success, impose_hierarchy(mastery, prerequisites))
  })
}

check_proportions <- function(x, lengths, arg = caller_arg(x),
                              call = caller_env()) {
  if (!is.numeric(x) || !length(x) %in% lengths ||
    !isTRUE(all(x >= 0 & x <= 1))) {
    count <- paste(unique(lengths), collapse = " or ")
    abort_argument(x, paste(count, "numbers from 0 to 1"), arg, call)
  }
}

draw_success <- function(q, types, low, high) {
  cells <- item_cells(q)
  lows <- stats::runif(nrow(q), low[1], low[2])[cells$item]
  highs <- stats::runif(nrow(q), high[1], high[2])[cells$item]
  mastered <- rowSums(masters(cells$mastered, ncol(q)))
  share <- mastered / pmax(rowSums(q), 1)[cells$item]
  type <- types[cells$item]
  share <- ifelse(type == "lcdm", share^1.5, share)
  share <- ifelse(type == "dina", floor(share), share)
  share <- ifelse(type == "dino", ceiling(share), share)
  success <- unname(lows + (highs - lows) * share)
  for (curved in c("crum", "rrum")) {
    link <- stats::make.link(item_links[[curved]])
    between <- which(type == curved & share > 0 & share < 1)
    if (length(between) == 0) next
    success[between] <- link$linkinv(
      (1 - share[between]) * link$linkfun(lows[between]) +
        share[between] * link$linkfun(highs[between])
    )
  }
  success
}

impose_hierarchy <- function(mastery, prerequisites) {
  needs <- masters(prerequisites, length(mastery))
  lapply(seq_along(mastery), function(k) {
    Reduce(`*`, mastery[needs[k, ]], mastery[[k]])
  })
}

# A list with each attribute's 0s and 1s.
draw_mastery <- function(n, prevalence, correlation) {
  common <- sqrt(correlation) * stats::rnorm(n)
  lapply(stats::qnorm(prevalence), function(threshold) {
    as.integer(common + sqrt(1 - correlation) * stats::rnorm(n) < threshold)
  })
}

draw_responses <- function(q, success, mastery) {
  by_item <- split(success, item_cells(q)$item)
  responses <- lapply(seq_len(nrow(q)), function(item) {
    own <- mastery[q[item, ] == 1L]
    cell <- Reduce(`+`, Map(`*`, own, attribute_bits(length(own))), 1L)
    as.integer(stats::runif(length(mastery[[1]])) < by_item[[item]][cell])
  })
  stats::setNames(responses, rownames(q))
}

simulated_exam <- function(q, success, mastery) {
  id <- list(id = seq_along(mastery[[1]]))
  list(
    responses = list2DF(c(id, draw_responses(q, success, mastery))),
    qmatrix = q,
    truth = list(
      mastery = list2DF(c(id, stats::setNames(mastery, colnames(q)))),
      items = cell_table(q, success)
    )
  )
}
