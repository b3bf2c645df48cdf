#' Check a Q-matrix against the data
#'
#' For each item and each possible set of attributes, the PVAF is the share of
#' the variance in the item's pass rate between all classes that lies between
#' the profiles of that set. The suggestion is the smallest set whose PVAF is
#' above `threshold`. Where classes hold few candidates, chance adds variance
#' that only large sets explain, so treat suggestions as questions for the
#' content experts.
#'
#' @param fit A fit from [dcm_fit()], GDINA or CDM.
#' @param threshold A number between 0 and 1.
#' @param x,object A result of `dcm_validate_q()`.
#' @param items A character vector of up to 20 items to plot; `NULL` for those
#'   whose suggestion gains most.
#' @param ... For `plot()`, passed to `autoplot()`.
#' @return A list of class `dcm_q_validation`, with the suggested `qmatrix`, and
#'   `best`, a data frame of each item's best set of each size.
#'
#'   `tidy()`: a data frame with `item`, its `current` attributes as digits,
#'   their `pvaf`, the `suggested` ones, `suggested_pvaf` and `changed`.
#'   `summary()` gives the rows that changed.
#'
#'   `autoplot()`: a ggplot of the best PVAF against the number of attributes.
#' @references de la Torre and Chiu (2016). A general method of empirical
#'   Q-matrix validation. *Psychometrika*, 81, 253-273.
#' @examples
#' q <- licensure$qmatrix
#' q["Q01", ] <- c(0, 0, 0, 0, 1)
#' validation <- dcm_validate_q(dcm_fit(licensure$responses, q))
#' validation
#' autoplot(validation, items = c("Q01", "Q02"))
#' @export
dcm_validate_q <- function(fit, threshold = 0.95) {
  call <- environment()
  fit <- as_fit(fit)
  check_level(threshold)
  q <- fit$exam$qmatrix
  if (3^ncol(q) * nrow(q) > 2e9) {
    abort_input(
      "Trying every set of {ncol(q)} attributes on {nrow(q)} items would take
       too long.",
      call
    )
  }
  pvaf <- pvaf_of_sets(fit, call)
  best <- best_sets(pvaf, q)
  enough <- best[best$pvaf > threshold | best$size == ncol(q), ]
  suggested <- enough$set[match(rownames(q), enough$item)]
  suggested <- ifelse(is.na(pvaf[1, ]), item_scopes(q), suggested)
  fields <- list(
    table = validation_table(q, pvaf, suggested),
    qmatrix = array(masters(suggested, ncol(q)) + 0L, dim(q), dimnames(q)),
    best = best[names(best) != "set"], threshold = threshold,
    converged = fit$converged
  )
  new_result(fields, "dcm_q_validation")
}

# Sets of attributes by items. An item that does not vary has NA.
pvaf_of_sets <- function(fit, call) {
  counts <- counts_by_class(fit, which(is_counted(fit$exam)), call)
  rates <- (counts$right + 1e-10 * success_by_class(fit, call = call)) /
    (counts$seen + 1e-10)
  weights <- pooled_proportions(fit)
  deviations <- t(rates - drop(rates %*% weights)) * weights
  between <- between_profiles(
    cbind(weights, deviations),
    ncol(fit$exam$qmatrix)
  )
  total <- between[nrow(between), ]
  between / rep(ifelse(total > 1e-12, total, NA), each = nrow(between))
}

# `sums` has a row for each profile: its weight, then its weighted deviations.
# Each of the `open` lowest attributes is in turn summed out or kept, so every
# set's table comes from a table only twice its size.
between_profiles <- function(sums, open) {
  if (open == 0) {
    weights <- pmax(sums[, 1], .Machine$double.xmin)
    return(t(colSums(sums[, -1, drop = FALSE]^2 / weights)))
  }
  has <- rep(rep(c(FALSE, TRUE), each = 2^(open - 1)), length.out = nrow(sums))
  merged <- sums[has, , drop = FALSE] + sums[!has, , drop = FALSE]
  rbind(between_profiles(merged, open - 1), between_profiles(sums, open - 1))
}

best_sets <- function(pvaf, q) {
  sizes <- rowSums(masters(all_classes(ncol(q)), ncol(q)))
  known <- replace(pvaf, is.na(pvaf), 0)
  rows <- unlist(lapply(seq_len(ncol(q)), function(size) {
    own <- which(sizes == size)
    own[max.col(t(known[own, , drop = FALSE]), "first")]
  }))
  item <- rep(seq_len(nrow(q)), ncol(q))
  new_table(
    item = rownames(q)[item],
    size = as.integer(sizes[rows]),
    set = rows - 1L,
    attributes = class_labels(rows - 1L, ncol(q)),
    pvaf = pvaf[cbind(rows, item)]
  )
}

validation_table <- function(q, pvaf, suggested) {
  of <- function(sets) pvaf[cbind(sets + 1L, seq_along(sets))]
  current <- item_scopes(q)
  new_table(
    item = rownames(q), current = class_labels(current, ncol(q)),
    pvaf = of(current), suggested = class_labels(suggested, ncol(q)),
    suggested_pvaf = of(suggested), changed = suggested != current
  )
}

#' @rdname dcm_validate_q
#' @export
tidy.dcm_q_validation <- function(x, ...) {
  x$table
}

#' @rdname dcm_validate_q
#' @export
summary.dcm_q_validation <- function(object, ...) {
  object$table[object$table$changed, names(object$table) != "changed"]
}

#' @rdname dcm_validate_q
#' @export
print.dcm_q_validation <- function(x, ...) {
  changed <- summary(x)
  print_lines(
    paste0(
      "Q-matrix validation by PVAF above ", x$threshold,
      ": other attributes are suggested for ", nrow(changed), " of ",
      count_of(nrow(x$table), "item")
    ),
    if (!x$converged) unconverged_note
  )
  if (nrow(changed) > 0) {
    print_table(paste("Digits:", toString(colnames(x$qmatrix))), changed)
  }
  invisible(x)
}
