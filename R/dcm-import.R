# Fits from GDINA and CDM, recast as the exam and parameters of one of ours.

is_peer_fit <- function(x) {
  inherits(x, c("GDINA", "gdina", "din", "gdm"))
}

import_fit <- function(x, call) {
  package <- if (inherits(x, "GDINA")) "GDINA" else "CDM"
  rlang::check_installed(package, "to read its fits.", call = call)
  parts <- if (package == "GDINA") gdina_parts(x) else cdm_parts(x)
  digits <- binary_patterns(parts, call)
  check_attribute_count(ncol(digits), call)
  exam <- imported_exam(parts, digits, call)
  classes <- drop(digits %*% attribute_bits(ncol(digits)))
  groups <- match(names(exam$sizes) %||% "", levels(parts$group), 1L)
  proportions <- matrix(0, 2^ncol(digits), length(groups))
  proportions[classes + 1, ] <- proportions(parts$proportions, 2)[, groups]
  kept <- match(rownames(exam$qmatrix), exam$listed_items)
  success <- imported_success(
    exam$qmatrix,
    parts$success[kept, , drop = FALSE],
    classes,
    call
  )
  fields <- list(
    exam = exam,
    control = dcm_control(),
    converged = parts$converged,
    model = list(
      prerequisites = integer(ncol(digits)),
      reachable = !is.na(success)
    ),
    parameters = list(
      success = replace(success, is.na(success), 0.5),
      proportions = c(proportions),
      structure = list()
    )
  )
  new_result(fields, "dcm_imported")
}

# GDINA drops candidates with fewer than two answers: `rows` puts them back.
gdina_parts <- function(x) {
  take <- function(what) GDINA::extract(x, what)
  data <- as.matrix(take("dat"))
  dropped <- take("del.ind")
  rows <- rep(NA_integer_, nrow(data) + length(dropped))
  rows[setdiff(seq_along(rows), dropped)] <- seq_len(nrow(data))
  data <- data[rows, , drop = FALSE]
  if (!is.null(rownames(data))) {
    rownames(data)[dropped] <- names(dropped) %||% dropped
  }
  # Numeric groups keep their numbers, whatever the order of `group.label`.
  codes <- x$options$gr
  labels <- x$options$group[match(seq_len(take("ngroup")), codes)]
  most <- max(x$control$maxitr)
  list(
    data = data,
    qmatrix = as.matrix(take("Q")),
    binary = !take("sequential"),
    patterns = take("attributepattern"),
    success = x$LC.prob,
    proportions = matrix(take("att.prior"), ncol(x$LC.prob)),
    posterior = exp(GDINA::indlogPost(x))[rows, , drop = FALSE],
    group = if (length(labels) > 1) {
      factor(codes, labels = trim_text(labels))[rows]
    },
    converged = most == 0 || x$options$itr < most
  )
}

cdm_parts <- function(x) {
  success <- CDM::IRT.irfprob(x)
  patterns <- attr(success, "theta")
  q <- if (inherits(x, "gdm")) x$Qmatrix[, , 1] != 0 else x$q.matrix
  groups <- attr(success, "G")
  list(
    data = as.matrix(x$data),
    binary = dim(success)[2] == 2,
    qmatrix = matrix(
      as.matrix(q) + 0,
      ncol = ncol(patterns),
      dimnames = list(NULL, colnames(patterns))
    ),
    patterns = patterns,
    success = matrix(success[, 2, ], nrow(success)),
    proportions = matrix(unlist(attr(success, "prob.theta")), nrow(patterns)),
    posterior = as.matrix(x$posterior),
    weights = x$control$weights,
    group = if (groups > 1) {
      factor(
        x$control$group,
        seq_len(groups),
        trim_text(x$group.stat$group.orig)
      )
    },
    converged = !isFALSE(x$converged)
  )
}

# The higher of an attribute's two levels is mastery.
binary_patterns <- function(parts, call) {
  patterns <- as.matrix(parts$patterns)
  levels <- apply(patterns, 2, function(values) length(unique(values)))
  if (!parts$binary || any(levels != 2)) {
    abort_input(
      "Only fits of right-or-wrong items, on attributes with two levels, can be
       read.",
      call
    )
  }
  (patterns > rep(colMeans(patterns), each = nrow(patterns))) + 0
}

imported_exam <- function(parts, digits, call) {
  data <- parts$data
  if (identical(rownames(data), as.character(seq_len(nrow(data))))) {
    rownames(data) <- NULL
  }
  q <- (parts$qmatrix != 0) + 0L
  dimnames(q) <- list(colnames(data), colnames(q))
  exam <- read_exam(data, q, NULL, call)
  exam$mastery <- pmin(parts$posterior %*% digits / rowSums(parts$posterior), 1)
  exam$mastery[exam$answered == 0, ] <- NA
  add_sample(exam, data, parts$group, parts$weights, call)
}

# A cell that none of the peer's classes falls into is NA.
imported_success <- function(q, by_class, classes, call) {
  cells <- item_cells(q)
  success <- rep(NA_real_, length(cells$item))
  if (!anyNA(by_class) && ncol(by_class) == length(classes)) {
    at <- cell_position(cells, q, c(row(by_class)), classes[col(by_class)])
    success[at] <- by_class
    if (max(abs(success[at] - by_class)) < 1e-8) {
      return(pmin(pmax(success, 1e-12), 1 - 1e-12))
    }
  }
  abort_input(
    "Can't read this fit: its items' probabilities do not follow from its
     Q-matrix alone, or differ between groups.",
    call
  )
}
