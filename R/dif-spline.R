# The columns that, beside a matching score itself, span a natural cubic spline
# with knots at its quartiles.

# The ends and the quartiles, without repeats.
spline_knots <- function(score, weights) {
  unique(c(min(score), weighted_quantiles(score, weights, 1:3 / 4), max(score)))
}

# A column for each inner knot, whose second derivative is a tent over it and
# its neighbours. These span what splines::ns() does, which takes longer than
# testing ten items.
spline_bends <- function(score, knots) {
  count <- length(knots)
  span <- knots[count] - knots[1]
  beyond <- pmax.int(score - rep(knots, each = length(score)), 0) / span
  cubes <- matrix(beyond * beyond * beyond, ncol = count)
  steps <- (cubes[, -count, drop = FALSE] - cubes[, -1, drop = FALSE]) /
    rep((knots[-1] - knots[-count]) / span, each = length(score))
  steps[, -(count - 1), drop = FALSE] - steps[, -1, drop = FALSE]
}

# `scores` has a row for each cell.
cell_bends <- function(scores, cells, weights) {
  sizes <- pattern_sizes(cells, weights) / min(weights, 1)
  do.call(cbind, lapply(matrix_columns(scores, NULL), function(score) {
    knots <- spline_knots(score, sizes)
    if (length(knots) > 2) spline_bends(score, knots)
  }))
}

# A named list of the calls that bend each score, for a model's formula.
bend_calls <- function(scores, weights) {
  calls <- Map(function(score, name) {
    knots <- spline_knots(score, weights)
    if (length(knots) > 2) as.call(list(spline_bends, as.name(name), knots))
  }, scores, names(scores))
  names(calls) <- paste(names(scores), "bend")
  calls[lengths(calls) > 0]
}
