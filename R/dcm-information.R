# The information in the responses, along the blocks' free directions.

# Oakes (1999): the complete data's information, less how fast the expected
# score moves when the E-step is taken at other parameters. That takes an E-step
# for each direction, which items on one attribute are spared, where there are
# enough of them to pay for the attributes' covariances.
observed_information <- function(fit, blocks) {
  q <- fit$exam$qmatrix
  simple <- which(rowSums(q) == 1)
  if (length(simple) < choose(ncol(q), 2) / 2) simple <- integer()
  others <- blocks[!seq_along(blocks) %in% simple]
  columns <- lost_by_nudging(fit, blocks, nudges_of(others, fit$parameters))
  places <- function(some) unlist(lapply(some, `[[`, "place"))
  lost <- matrix(0, nrow(columns), nrow(columns))
  lost[places(others), ] <- t(columns)
  lost[, places(others)] <- columns
  if (length(simple) > 0) {
    own <- places(blocks[simple])
    lost[own, own] <- lost_among_simple(fit, simple, blocks[simple])
  }
  diag(nrow(lost)) - (lost + t(lost)) / 2
}

# The parameters after a step along each free direction, so small that no
# probability changes by more than a millionth of itself.
nudges_of <- function(blocks, parameters) {
  nudges <- lapply(blocks, function(block) {
    p <- parameters[[block$field]][block$index]
    room <- if (block$field == "success") pmin(p, 1 - p) else p
    lapply(matrix_columns(block$moves), function(change) {
      step <- 1e-6 / max(abs(change) / room)
      parameters[[block$field]][block$index] <- p + step * change
      c(parameters, step = step)
    })
  })
  unlist(nudges, recursive = FALSE)
}

lost_by_nudging <- function(fit, blocks, nudges) {
  sets <- c(list(fit$parameters), nudges)
  counts <- cpp_dcm_counts(counting_problem(fit), sets)
  steps <- vapply(nudges, `[[`, 0, "step")
  rate <- function(name) {
    values <- vapply(counts, `[[`, counts[[1]][[name]], name)
    (values[, -1, drop = FALSE] - values[, 1]) / rep(steps, each = nrow(values))
  }
  p <- fit$parameters$success
  pull <- list(
    success = (rate("right") - p * rate("seen")) / (p * (1 - p)),
    proportions = rate("classes") / fit$parameters$proportions
  )
  do.call(rbind, lapply(blocks, function(block) {
    own <- pull[[block$field]][block$index, , drop = FALSE]
    multiply(t(block$moves), own, engine_threads(fit))
  }))
}

# Such an item's score is one number for masters and another for the rest. So
# two scores covary as their attributes do, times the two differences, each of
# which is `if_seen`, plus `if_right` for a right answer.
lost_among_simple <- function(fit, items, blocks) {
  covariances <- engine_score(fit, fit$exam, "covariance")
  sums <- engine_pairs(fit, covariances = covariances)
  moves <- do.call(cbind, lapply(blocks, `[[`, "moves"))
  owner <- rep(seq_along(items), lengths(lapply(blocks, `[[`, "place")))
  cells <- vapply(blocks, `[[`, integer(2), "index")
  p <- fit$parameters$success[cells[, owner]]
  if_right <- colSums(c(-1, 1) * moves / (p * (1 - p)))
  if_seen <- colSums(c(1, -1) * moves / (1 - p))
  sums <- lapply(sums, function(values) values[items[owner], items[owner]])
  mixed <- outer(if_right, if_seen) * sums$row_right
  tcrossprod(if_right) * sums$both_right + mixed + t(mixed) +
    tcrossprod(if_seen) * sums$seen
}

# The weighted sum of the outer products of the candidates' scores.
score_products <- function(fit, blocks, weights) {
  nudges <- nudges_of(blocks, fit$parameters)
  steps <- vapply(nudges, `[[`, 0, "step")
  total <- 0
  for (rows in chunks_of(which(weights > 0), length(nudges) + 1)) {
    heights <- engine_score(
      fit, select_candidates(fit$exam, rows), "log_likelihood",
      c(list(fit$parameters), nudges)
    )
    rises <- (heights[, -1, drop = FALSE] - heights[, 1]) * sqrt(weights[rows])
    total <- total + multiply(t(rises), rises, engine_threads(fit))
  }
  total / tcrossprod(steps)
}
