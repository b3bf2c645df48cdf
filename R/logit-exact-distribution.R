# Inference from the conditional distribution of a sufficient statistic.

# Some minutes' work, at the most.
max_exact_moves <- 2e9

exact_inference <- function(column, design, level, call) {
  patterns <- exact_patterns(design, column)
  check_exact_cost(patterns, design$labels$term[column], call)
  found <- cpp_logit_exact(patterns, level)
  estimate <- if (is.nan(found$estimate)) NA_real_ else found$estimate
  list(
    estimate = estimate, odds_ratio = exp(estimate), conf.low = exp(found$low),
    conf.high = exp(found$high), p.value = found$p, mid_p = found$mid_p,
    estimator = c("conditional", "median unbiased", "degenerate")[
      1 + is.infinite(found$low) + is.infinite(found$high)
    ]
  )
}

check_exact_cost <- function(patterns, term, call) {
  remedy <- "Move some of the other terms into `strata`, or use `logit_fit()`,
             whose tests are sound in samples this large."
  # Larger counts or values could overflow the engine's sums.
  cost <- if (max(patterns) < 2^24) cpp_logit_exact_cost(patterns)
  what <- sprintf("The exact test of \"%s\"", term)
  check_memory(cost$bytes %||% 0, what, remedy, call)
  if (is.null(cost) || !cost$packs || cost$moves > max_exact_moves) {
    abort_input(
      c("{what} has too many outcomes to count.", i = "{remedy}"), call
    )
  }
}

# A row for each pattern of predictors, as cpp_logit_exact() takes them.
exact_patterns <- function(design, column) {
  columns <- matrix_columns(design$x, NULL)
  rows <- nrow(design$x)
  others <- which(
    design$assign > 0 & !design$continuous & seq_along(columns) != column
  )
  strata <- design$strata
  if (any(design$continuous)) {
    strata <- find_patterns(c(list(strata), columns[others]), rows)$number
    others <- integer()
  }
  # With an intercept, shifting a column changes nothing.
  shifted <- lapply(columns[c(column, others)], function(x) x - min(x))
  patterns <- find_patterns(c(list(strata), shifted), rows)
  own <- patterns$first
  counts <- design$weights * cbind(1, design$outcome)
  values <- lapply(shifted, `[`, own)
  table <- cbind(
    strata[own], rowsum(counts, patterns$number, reorder = FALSE), values[[1]],
    1, do.call(cbind, values[-1])
  )
  # In this order nuisance statistics are settled early, and leave the state.
  order <- do.call(order, c(list(strata[own]), lapply(values[-1], `-`)))
  table[order, , drop = FALSE]
}
