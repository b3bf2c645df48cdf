# The covariance of all of a fit's parameters together.
#
# Each block's coefficients may move only along the directions that keep tight
# constraints tight and that some candidate informs. These are scaled to a
# complete-data information of 1, so the eigenvalues of the observed information
# are the shares of information that the responses retain, and can be judged.

most_parameters <- 3000
least_information <- 1e-3

too_many_parameters <- function(fit) {
  count <- count_parameters(fit)
  if (count > most_parameters ||
    24 * count * length(fit$parameters$proportions) > 2e9) {
    paste("too many parameters and classes:", format_count(count))
  }
}

parameter_uncertainty <- function(fit, information = "observed") {
  parts <- parameter_blocks(fit)
  blocks <- lapply(c(parts$items, parts$groups), add_directions)
  sizes <- vapply(blocks, function(block) ncol(block$free), 0L)
  for (i in seq_along(blocks)) {
    blocks[[i]]$place <- sum(sizes[seq_len(i - 1)]) + seq_len(sizes[i])
  }
  weights <- counting_weights(fit$exam)
  precision <- if (information == "observed") {
    observed_information(fit, blocks)
  } else {
    score_products(fit, blocks, weights)
  }
  threads <- engine_threads(fit)
  inverse <- invert_information(precision, threads)
  if (is_weighted(fit$exam)) {
    bread <- inverse$covariance
    half <- multiply(score_products(fit, blocks, weights^2), bread, threads)
    inverse$covariance <- multiply(bread, half, threads)
  }
  is_item <- seq_along(blocks) <= length(parts$items)
  c(inverse, list(items = blocks[is_item], groups = blocks[!is_item]))
}

# An orthonormal basis of what is orthogonal to the columns.
complement <- function(columns) {
  decomposed <- qr(columns)
  kept <- seq_len(nrow(columns)) > decomposed$rank
  qr.Q(decomposed, complete = TRUE)[, kept, drop = FALSE]
}

symmetric_eigen <- function(x) {
  if (length(x) == 0) {
    return(list(values = numeric(), vectors = x))
  }
  eigen(x, symmetric = TRUE)
}

add_directions <- function(block) {
  block[c("free", "empty")] <- block$directions %||% informed_directions(block)
  block$moves <- multiply(block$jacobian, block$free)
  block
}

informed_directions <- function(block) {
  axes <- open_axes(block)
  informed <- axes$values > least_information
  list(unit_axes(axes, informed), axes$vectors[, !informed, drop = FALSE])
}

# The curvature's axes among the directions that keep tight constraints tight.
open_axes <- function(block) {
  if (all(block$held == 0)) {
    return(symmetric_eigen(block$curvature))
  }
  open <- complement(t(block$held))
  axes <- symmetric_eigen(crossprod(open, block$curvature %*% open))
  replace(axes, "vectors", list(open %*% axes$vectors))
}

# Some of a matrix's axes, each so long that the matrix is 1 along it.
unit_axes <- function(axes, chosen) {
  axes$vectors[, chosen, drop = FALSE] /
    rep(sqrt(axes$values[chosen]), each = nrow(axes$vectors))
}

# Directions that retain next to nothing are flat: the data can't place the
# estimates along them.
invert_information <- function(precision, threads) {
  quick <- cpp_dense_inverse(precision, threads)
  if (!is.null(quick) && isTRUE(sum(diag(quick)) < 1e5)) {
    return(list(covariance = quick, flat = quick[, 0, drop = FALSE]))
  }
  axes <- symmetric_eigen(precision)
  firm <- axes$values > 1e-5
  list(
    covariance = tcrossprod(unit_axes(axes, firm)),
    flat = axes$vectors[, !firm, drop = FALSE]
  )
}

# For quantities whose gradients by a block's coefficients are the rows of
# `gradient`: their loadings on the free directions, their standard errors, and
# why any has none.
propagate <- function(uncertainty, block, gradient, notes = NA_character_) {
  loads <- multiply(gradient, block$free)
  notes <- rep_len(notes, nrow(gradient))
  flat <- uncertainty$flat[block$place, , drop = FALSE]
  notes[is.na(notes) & leans_on(gradient, block$empty)] <-
    "no candidates inform it"
  notes[is.na(notes) & leans_on(loads, flat)] <- "not identified"
  own <- uncertainty$covariance[block$place, block$place, drop = FALSE]
  variance <- rowSums(multiply(loads, own) * loads)
  notes[is.na(notes) & variance <= 0] <- "on its bound"
  list(
    loads = loads, place = block$place, notes = notes,
    std.error = sqrt(replace(variance, !is.na(notes), NA))
  )
}

leans_on <- function(rows, directions) {
  if (ncol(directions) == 0) {
    return(FALSE)
  }
  rowSums(multiply(rows, directions)^2) > 1e-3 * rowSums(rows^2)
}

# The joint covariance matrix of some results of propagate().
joint_covariance <- function(uncertainty, parts) {
  rows <- function(covariance) {
    do.call(rbind, lapply(parts, function(part) {
      part$loads %*% covariance[part$place, , drop = FALSE]
    }))
  }
  covariance <- rows(t(rows(uncertainty$covariance)))
  unknown <- !is.na(unlist(lapply(parts, `[[`, "notes")))
  covariance[unknown, ] <- NA
  covariance[, unknown] <- NA
  covariance
}

propagate_coefficients <- function(block, uncertainty) {
  propagate(uncertainty, block, diag(length(block$estimate)), block$notes)
}

propagate_success <- function(block, uncertainty, fit) {
  extreme <- is_on_bound(fit$parameters$success[block$index])
  notes <- c(NA, "on its bound")[1L + extreme]
  propagate(uncertainty, block, block$jacobian, notes)
}
