# A fit's parameters, in a block for each item and each group. A block has
#
#   field, index  which of the fit's probabilities it governs
#   estimate      its coefficients
#   jacobian      of those probabilities by the coefficients
#   curvature     the information in the complete data
#   directions    in place of that, its free and empty axes, where known
#   held          rows of the constraints that are tight, on the coefficients
#   notes         for each coefficient, why it is on a bound, or NA

parameter_blocks <- function(fit) {
  counts <- engine_counts(fit)
  prior <- prior_counts(fit$exam, fit$model)
  counts[names(prior)] <- Map(`+`, counts[names(prior)], prior)
  q <- fit$exam$qmatrix
  positions <- split(seq_along(counts$seen), item_cells(q)$item)
  items <- Map(item_block, item_forms(q, fit$model), positions,
    MoreArgs = list(fit = fit, counts = counts)
  )
  groups <- lapply(seq_along(fit$exam$sizes), group_block, fit, counts)
  list(items = items, groups = groups)
}

is_on_bound <- function(success) {
  0.5 - abs(success - 0.5) < 1e-4 * (1 + 1e-6)
}

item_block <- function(form, index, fit, counts) {
  p <- fit$parameters$success[index]
  link <- form$link
  slope <- link$mu.eta(link$linkfun(p)) * form$reachable
  turn <- slope * switch(link$name, identity = 0, log = 1, logit = 1 - 2 * p)
  right <- counts$right[index] / p
  wrong <- (counts$seen - counts$right)[index] / (1 - p)
  bend <- (right / p + wrong / (1 - p)) * slope^2 - (right - wrong) * turn
  c(
    list(
      field = "success", index = index, estimate = form_coefficients(form, p),
      jacobian = slope * form$design,
      curvature = crossprod(form$design, bend * form$design)
    ),
    item_bounds(form, p, fit$model$monotone)
  )
}

item_bounds <- function(form, p, monotone) {
  extreme <- is_on_bound(p) & form$reachable
  steps <- form$steps
  tied <- monotone & p[steps[, 2]] - p[steps[, 1]] < 1e-9
  ties <- form$design[steps[tied, 2], , drop = FALSE] -
    form$design[steps[tied, 1], , drop = FALSE]
  notes <- rep(NA_character_, ncol(ties))
  if (!any(tied, extreme)) {
    return(list(held = ties, notes = notes))
  }
  notes[colSums(ties != 0) > 0] <- "held by monotonicity"
  notes[rowSums(form$inverse[, extreme, drop = FALSE] != 0) > 0] <-
    "a probability is on its bound"
  list(held = rbind(form$design[extreme, , drop = FALSE], ties), notes = notes)
}

group_block <- function(group, fit, counts) {
  allowed <- allowed_classes(fit$model) + 1L
  index <- (group - 1) * 2^ncol(fit$exam$qmatrix) + allowed
  p <- fit$parameters$proportions[index]
  block <- if (fit$model$structure == "saturated") {
    saturated_block(p, sum(counts$classes[index]))
  } else {
    structured_block(
      fit$parameters$structure[[group]], fit$model, p, counts$classes[index]
    )
  }
  block$held <- diag(length(block$estimate))[block$on_bound, , drop = FALSE]
  block$notes <- ifelse(block$on_bound, "on its bound", NA_character_)
  c(list(field = "proportions", index = index), block)
}

# The coefficients are the logs of the proportions over the largest.
saturated_block <- function(p, size) {
  largest <- which.max(p)
  list(
    estimate = log(p[-largest] / p[largest]),
    jacobian = (diag(p, length(p)) - tcrossprod(p))[, -largest, drop = FALSE],
    on_bound = logical(length(p) - 1),
    directions = multinomial_directions(p[-largest], size)
  )
}

# The curvature is size * (diag(p) - pp'), whose inverse has a root in closed
# form. Thousands of classes are spared an eigendecomposition.
multinomial_directions <- function(p, size) {
  informed <- size * p > least_information
  axes <- diag(length(p))
  root <- sqrt(p[informed])
  rest <- sqrt(1 - sum(p[informed]))
  free <- axes[, informed, drop = FALSE]
  free[informed, ] <- (free[informed, ] + tcrossprod(root) / (rest + rest^2)) /
    (root * sqrt(size))
  list(free, axes[, !informed, drop = FALSE])
}

# By central differences, so that the structures' formulas stand only in C++.
structured_block <- function(estimate, model, p, counts) {
  form <- structure_form(model)
  at <- function(points) {
    found <- cpp_dcm_structure(form, points)$proportions
    do.call(cbind, found)[form$allowed, , drop = FALSE]
  }
  steps <- diag(1e-5, length(estimate))
  moved <- function(sign) at(matrix_columns(estimate + sign * steps))
  jacobian <- (moved(1) - moved(-1)) / 2e-5
  list(
    estimate = estimate, jacobian = jacobian,
    on_bound = cpp_dcm_structure(form, list(estimate))$on_bound,
    curvature = if (model$structure == "higher_order") {
      -stats::optimHess(estimate, function(x) sum(counts * log(at(list(x)))))
    } else {
      # This is exact, as the classes are an exponential family.
      sum(counts) * crossprod(jacobian / sqrt(p))
    }
  )
}

structure_terms <- function(model, attributes) {
  if (model$structure == "higher_order") {
    parts <- rep(c("intercept", "slope"), each = length(attributes))
    return(paste0(attributes, ":", parts))
  }
  term_labels(structure_form(model)$terms, attributes)
}
