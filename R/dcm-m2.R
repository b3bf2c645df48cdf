# The M2 statistic: the margins' residuals, whitened, and then cleared of what a
# change in the parameters could explain.

no_m2 <- function(note) {
  list(statistic = NA_real_, df = NA_integer_, note = note)
}

why_no_m2 <- function(fit) {
  q <- fit$exam$qmatrix
  if (!inherits(fit, "dcm_fit")) {
    return("M2 needs a fit from dcm_fit().")
  }
  if (is_weighted(fit$exam)) {
    return(weights_note("M2 does"))
  }
  margins <- nrow(q) * (nrow(q) + 1) / 2
  columns <- 2^ncol(q) + count_parameters(fit) * length(fit$exam$sizes)
  if (nrow(q) > 100 || 32 * margins * columns > 2e9 ||
    !is.null(too_many_parameters(fit))) {
    "M2 would take too much time and memory for this many items and classes."
  }
}

# `sums` is from pairs_by_group().
m2_test <- function(fit, sums) {
  reason <- why_no_m2(fit)
  if (!is.null(reason)) {
    return(no_m2(reason))
  }
  blocks <- parameter_blocks(fit)
  groups <- Map(whitened_margins, seq_along(sums), sums,
    MoreArgs = list(fit = fit, blocks = blocks)
  )
  if (any(vapply(groups, is.null, TRUE))) {
    return(no_m2("M2 can't be computed: some margins hardly vary."))
  }
  columns <- do.call(rbind, lapply(groups, `[[`, "columns"))
  cleared <- cpp_dense_regress(columns, 1e-6, engine_threads(fit))
  df <- nrow(columns) - cleared$rank
  if (df == 0) {
    return(no_m2(
      "M2 has no degrees of freedom: the parameters can fit every margin."
    ))
  }
  list(
    statistic = cleared$residual_squares, df = df,
    size = mean(vapply(groups, `[[`, 0, "size"))
  )
}

# One group's margins' slopes by all parameters, and last their residuals.
whitened_margins <- function(group, sums, fit, blocks) {
  candidates <- group_candidates(fit$exam, group)
  margins <- seen_margins(sums$seen, least = min(20, nrow(candidates$codes)))
  classes <- allowed_classes(fit$model)
  success <- success_by_class(fit, classes)
  by_class <- success[margins[, 1], , drop = FALSE] *
    rbind(success, 1)[partners(margins, nrow(success)), , drop = FALSE]
  proportions <- group_proportions(fit)[classes + 1L, group]
  structural <- lapply(seq_along(blocks$groups), function(other) {
    jacobian <- (other == group) * blocks$groups[[other]]$jacobian
    multiply(by_class, jacobian, engine_threads(fit))
  })
  residuals <- (sums$both_right / sums$seen - sums$implied)[margins]
  columns <- do.call(cbind, c(
    item_slopes(fit, blocks$items, margins, success, proportions), structural,
    list(residuals)
  ))
  whitened <- cpp_dcm_whiten(
    margins, by_class, proportions, candidates$codes, columns,
    engine_threads(fit)
  )
  if (length(whitened) > 0) {
    list(columns = whitened, size = mean(sums$seen[margins]))
  }
}

# Two columns of items: each with itself, then the pairs.
seen_margins <- function(seen, least) {
  items <- seq_len(nrow(seen))
  margins <- rbind(cbind(items, items), which(lower.tri(seen), arr.ind = TRUE))
  unname(margins[seen[margins] >= least, , drop = FALSE])
}

# The second item of each margin; past the last item where there is only one.
partners <- function(margins, items) {
  ifelse(margins[, 1] == margins[, 2], items + 1L, margins[, 2])
}

item_slopes <- function(fit, blocks, margins, success, proportions) {
  q <- fit$exam$qmatrix
  cells <- item_cells(q)
  classes <- allowed_classes(fit$model)
  mass <- t(rbind(success, 1)) * proportions
  other <- partners(margins, nrow(q))
  lapply(seq_along(blocks), function(item) {
    block <- blocks[[item]]
    cell <- cell_position(cells, q, item, classes) - block$index[1] + 1L
    by_partner <- crossprod(
      rowsum(mass, cell), block$jacobian[sort(unique(cell)), , drop = FALSE]
    )
    partner <- ifelse(other == item, margins[, 1], other)
    by_partner[partner, , drop = FALSE] * (margins[, 1] == item | other == item)
  })
}
