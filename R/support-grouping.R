# Sorting rows into groups, and stacking tables.

# The distinct combinations of `variables`, in order of appearance: each row's
# `number` among them, and the `first` row of each.
find_patterns <- function(variables, rows) {
  codes <- lapply(variables[lengths(variables) > 0], function(x) {
    if (typeof(x) == "integer") x else match(x, unique(x))
  })
  cpp_find_patterns(codes, rows)
}

pattern_sizes <- function(patterns, weights) {
  if (is.null(weights)) {
    return(as.double(tabulate(patterns$number, length(patterns$first))))
  }
  as.vector(rowsum(weights, patterns$number))
}

# stats::quantile() of the values, each repeated by its weight.
weighted_quantiles <- function(x, weights, probabilities) {
  order <- order(x)
  passed <- cumsum(weights[order]) / min(weights, 1)
  place <- 1 + (passed[length(x)] - 1) * probabilities
  below <- floor(place + 1e-9)
  ranks <- findInterval(c(below, below + 1) - 1e-7, passed) + 1
  values <- x[order[pmin.int(ranks, length(x))]]
  lower <- values[seq_along(place)]
  lower + pmax.int(place - below, 0) * (values[-seq_along(place)] - lower)
}

# Numbers from 1, for groups that end at the quantiles.
quantile_groups <- function(x, weights, count) {
  tops <- weighted_quantiles(x, weights, seq_len(count - 1) / count)
  findInterval(x, sort(unique(tops)), left.open = TRUE) + 1L
}

# Tables with the same columns, end to end. With a `label`, their names go in a
# first column of that name.
stack_tables <- function(tables, label = NULL) {
  columns <- lapply(rlang::set_names(names(tables[[1]])), function(name) {
    unlist(lapply(tables, .subset2, name), use.names = FALSE)
  })
  if (!is.null(label)) {
    sizes <- vapply(tables, function(table) length(.subset2(table, 1)), 0L)
    labels <- rlang::set_names(list(rep(names(tables), sizes)), label)
    columns <- c(labels, columns)
  }
  list2DF(columns)
}
