# The way into the C++ engine, and the numbering that it shares with R.
#
# A class is a number whose bits are the attributes mastered, the Q-matrix's
# first column in the lowest bit. An item's cells are the subsets of the
# attributes that it measures, in increasing order of that number. Per-cell
# vectors, such as `success`, run through the items' cells in turn.

# A saved fit may be opened on a processor that lacks its kernel. Candidates of
# no group form a last one.
engine_problem <- function(fit, candidates = fit$exam) {
  kernels <- cpp_dcm_kernels()
  known <- length(fit$exam$sizes)
  groups <- if (!is.null(candidates$group)) as.integer(candidates$group) - 1L
  list(
    scopes = item_scopes(fit$exam$qmatrix), codes = candidates$codes,
    groups = if (!is.null(groups)) replace(groups, is.na(groups), known),
    group_count = known + anyNA(groups), weights = NULL,
    kernel = c(intersect(fit$control$kernel, kernels), rev(kernels))[1],
    threads = engine_threads(fit)
  )
}

engine_threads <- function(fit) {
  fit$control$threads %||% default_threads()
}

# The same for sums over candidates, in which only some count.
counting_problem <- function(fit, candidates = fit$exam, weights = NULL) {
  if (!is.null(candidates$weights) || anyNA(candidates$group)) {
    weights <- (weights %||% 1) * counting_weights(candidates)
  }
  if (anyNA(candidates$group)) {
    candidates$group[is.na(candidates$group)] <- levels(candidates$group)[1]
  }
  replace(engine_problem(fit, candidates), "weights", list(weights))
}

# A matrix with a row for each candidate, NA for those who answered nothing.
# Candidates of no group are scored on the pooled class proportions.
engine_score <- function(fit, candidates, what, sets = list(fit$parameters)) {
  if (anyNA(candidates$group)) {
    sets <- lapply(sets, function(set) {
      set$proportions <- c(set$proportions, pooled_proportions(fit, set))
      set
    })
  }
  cpp_dcm_score(
    engine_problem(fit, candidates),
    sets,
    match(what, score_kinds) - 1L
  )
}

# In the order of Score in src/dcm/kernel.h.
score_kinds <- c("mastery", "posterior", "covariance", "log_likelihood", "mode")

# The expected counts of the complete data, with the candidates reweighted.
engine_counts <- function(fit, weights = NULL) {
  problem <- counting_problem(fit, weights = weights)
  cpp_dcm_counts(problem, list(fit$parameters))[[1]]
}

# Items-by-items matrices of weighted counts over those who saw both items:
# `seen`, `row_right` and `both_right`. See count_pairs() in src/dcm/pairs.h.
engine_pairs <- function(fit, candidates = fit$exam, covariances = NULL) {
  sums <- cpp_dcm_pairs(counting_problem(fit, candidates), covariances)
  lapply(sums, matrix, ncol(candidates$codes))
}

# `%*%` for matrices that may be so large that Ctrl-C has to get through.
multiply <- function(left, right, threads = 1L) {
  cpp_dense_product(left, right, threads)
}

# A matrix, classes by groups.
group_proportions <- function(fit, parameters = fit$parameters) {
  matrix(parameters$proportions, 2^ncol(fit$exam$qmatrix))
}

pooled_proportions <- function(fit, parameters = fit$parameters) {
  drop(group_proportions(fit, parameters) %*% proportions(fit$exam$sizes))
}

attribute_bits <- function(count) {
  bitwShiftL(1L, seq_len(count) - 1L)
}

item_scopes <- function(qmatrix) {
  as.integer(qmatrix %*% attribute_bits(ncol(qmatrix)))
}

# For each cell of each item: the item's row, and the attributes mastered. The
# bits of a cell's place in its item are dealt out to the item's attributes.
item_cells <- function(qmatrix) {
  sizes <- 2^rowSums(qmatrix)
  item <- rep.int(seq_along(sizes), sizes)
  place <- sequence(sizes, from = 0L)
  mastered <- integer(length(item))
  for (k in seq_len(ncol(qmatrix))) {
    measured <- as.integer(qmatrix[, k])[item]
    mastered <- mastered + bitwShiftL(bitwAnd(place, measured), k - 1L)
    place <- bitwShiftR(place, measured)
  }
  list(item = item, mastered = mastered)
}

# Where an item's cell lies in a per-cell vector, for a class.
cell_position <- function(cells, qmatrix, item, class) {
  classes <- 2^ncol(qmatrix)
  mastered <- bitwAnd(class, item_scopes(qmatrix)[item])
  match(item * classes + mastered, cells$item * classes + cells$mastered)
}

all_classes <- function(attribute_count) {
  seq_len(2^attribute_count) - 1L
}

# A logical matrix, classes by attributes.
masters <- function(classes, attribute_count) {
  outer(classes, attribute_bits(attribute_count), bitwAnd) > 0L
}

# "010": a digit for each attribute, in the Q-matrix's column order.
class_labels <- function(classes, attribute_count) {
  digits <- lapply(attribute_bits(attribute_count), function(bit) {
    c("0", "1")[1L + (bitwAnd(classes, bit) > 0L)]
  })
  do.call(paste0, digits)
}
