# Work that needs each candidate's posterior over the classes.

# Folds `step(total, posterior, rows)` over a few candidates at a time, so that
# the whole posterior matrix is never held.
fold_posterior <- function(fit, rows, total, step) {
  width <- max(2^ncol(fit$exam$qmatrix), nrow(fit$exam$qmatrix))
  for (chunk in chunks_of(rows, width)) {
    few <- select_candidates(fit$exam, chunk)
    total <- step(total, engine_score(fit, few, "posterior"), chunk)
  }
  total
}

# Runs of rows for which a matrix of that width takes some 16 MB.
chunks_of <- function(rows, width) {
  size <- max(16, 2^21 %/% width)
  lapply(seq_len(ceiling(length(rows) / size)), function(chunk) {
    rows[seq((chunk - 1) * size + 1, min(chunk * size, length(rows)))]
  })
}

# Each candidate's most probable class and its probability; NA if unscored.
modal_classes <- function(fit, candidates = fit$exam) {
  modes <- engine_score(fit, candidates, "mode")
  list(class = as.integer(modes[, 1]), probability = modes[, 2])
}

# The expected numbers of right answers and of answers: items by classes.
counts_by_class <- function(fit, rows, call) {
  q <- fit$exam$qmatrix
  check_memory(
    96 * nrow(q) * 2^ncol(q), "A table of items by classes",
    call = call
  )
  weights <- counting_weights(fit$exam)
  add_sums <- function(total, posterior, rows) {
    codes <- fit$exam$codes[rows, , drop = FALSE]
    total + cpp_sum_by_response(codes, t(posterior * weights[rows]))
  }
  sums <- t(fold_posterior(fit, rows, 0, add_sums))
  right <- sums[c(FALSE, TRUE, FALSE), , drop = FALSE]
  list(
    right = right,
    seen = right + sums[c(TRUE, FALSE, FALSE), , drop = FALSE]
  )
}
