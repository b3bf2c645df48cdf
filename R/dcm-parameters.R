#' A fit's class proportions and item probabilities
#'
#' A class is written with a digit for each attribute, in the Q-matrix's column
#' order: `"010"` masters the second of three attributes only. Classes that a
#' hierarchy rules out are not listed.
#'
#' @param fit A fit from [dcm_fit()].
#' @return `dcm_classes()`: a data frame with `class` and `proportion`, after
#'   `group` if the fit has groups.
#'
#'   `dcm_item_probabilities()`: a matrix, items by classes, of the probability
#'   of a right answer.
#' @inherit dcm_fit references
#' @examples
#' fit <- dcm_fit(licensure$responses, licensure$qmatrix)
#' head(dcm_classes(fit))
#' dcm_item_probabilities(fit)[1:3, c("00000", "10000", "11111")]
#' @export
dcm_classes <- function(fit) {
  check_fit(fit)
  class_table(fit)
}

class_table <- function(fit) {
  classes <- allowed_classes(fit$model)
  labels <- class_labels(classes, ncol(fit$exam$qmatrix))
  by_group(fit, function(group) {
    new_table(
      class = labels,
      proportion = group_proportions(fit)[classes + 1L, group]
    )
  })
}

# Stacks a table for each group, with a column that names it if there are any.
by_group <- function(fit, table_of) {
  labels <- names(fit$exam$sizes)
  tables <- lapply(seq_along(fit$exam$sizes), table_of)
  if (is.null(labels)) {
    return(tables[[1]])
  }
  cbind(group = rep(labels, vapply(tables, nrow, 0L)), do.call(rbind, tables))
}

#' @rdname dcm_classes
#' @export
dcm_item_probabilities <- function(fit) {
  check_fit(fit)
  q <- fit$exam$qmatrix
  classes <- allowed_classes(fit$model)
  probabilities <- success_by_class(fit, classes)
  dimnames(probabilities) <- list(rownames(q), class_labels(classes, ncol(q)))
  probabilities
}

success_by_class <- function(fit, classes = all_classes(ncol(q)),
                             call = caller_env()) {
  q <- fit$exam$qmatrix
  check_memory(
    32 * nrow(q) * length(classes),
    "A matrix of items by classes",
    "tidy(fit, \"probabilities\") gives the same information item by item.",
    call
  )
  success <- fit$parameters$success
  item <- rep.int(seq_len(nrow(q)), length(classes))
  class <- rep(classes, each = nrow(q))
  matrix(success[cell_position(item_cells(q), q, item, class)], nrow(q))
}

# A profile has a digit for each attribute that the item measures.
cell_table <- function(q, success) {
  counts <- rowSums(q)
  profiles <- lapply(counts, function(k) class_labels(all_classes(k), k))
  profiles[counts == 0] <- ""
  new_table(
    item = rep(rownames(q), 2^counts), profile = unlist(profiles),
    probability = success
  )
}
