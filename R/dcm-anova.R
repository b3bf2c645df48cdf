#' Compare diagnostic classification models
#'
#' Orders fits of the same responses by their number of parameters, and tests
#' each against the one before by the likelihood ratio, where that one is a
#' special case of it. Otherwise, compare AIC and BIC. The test is conservative
#' where the smaller model lies on a bound of the larger, as a hierarchy does,
#' or DINA within a monotone LCDM. Its statistic is
#' \eqn{2 (\ell_1 - \ell_0)}, referred to \eqn{\chi^2} on the number of
#' parameters added.
#'
#' @param object,... Fits from [dcm_fit()].
#' @return A data frame with `model`, `parameters`, `logLik`, `AIC`, `BIC`,
#'   `statistic`, `df`, `p.value`, and a `note` that gives the reason for `NA`.
#' @examples
#' saturated <- dcm_fit(licensure$responses, licensure$qmatrix)
#' one_trait <- dcm_fit(licensure$responses, licensure$qmatrix,
#'   structure = "higher_order"
#' )
#' anova(one_trait, saturated)
#' @importFrom stats anova
#' @export
anova.dcm_fit <- function(object, ...) {
  call <- environment()
  fits <- lapply(list(object, ...), check_fit, arg = "...", call = call)
  labels <- vapply(
    as.list(substitute(list(object, ...)))[-1],
    rlang::as_label,
    ""
  )
  if (!all(vapply(fits[-1], has_same_data, TRUE, object))) {
    abort_input(
      "The fits must be of the same candidates, items and weights.", call
    )
  }
  facts <- stack_tables(lapply(fits, glance))
  ranked <- order(facts$parameters)
  table <- lapply(facts, `[`, ranked)
  fits <- fits[ranked]
  added <- diff(table$parameters)
  notes <- c(NA, unlist(
    Map(why_no_ratio_test, fits[-length(fits)], fits[-1], added)
  ))
  statistic <- ifelse(is.na(notes), c(NA, pmax(2 * diff(table$logLik), 0)), NA)
  df <- ifelse(is.na(notes), c(NA, added), NA)
  new_table(
    model = labels[ranked], parameters = table$parameters,
    logLik = table$logLik, AIC = table$AIC, BIC = table$BIC,
    statistic = statistic, df = df, p.value = chi_square_p(statistic, df),
    note = as.character(notes)
  )
}

has_same_data <- function(a, b) {
  items <- colnames(a$exam$codes)
  same_answers <- identical(a$exam$codes, b$exam$codes) ||
    setequal(items, colnames(b$exam$codes)) &&
      identical(a$exam$codes, b$exam$codes[, items, drop = FALSE])
  same_answers &&
    isTRUE(all.equal(counting_weights(a$exam), counting_weights(b$exam)))
}

why_no_ratio_test <- function(small, large, added_parameters) {
  if (is_weighted(small$exam)) {
    weights_note("Likelihood-ratio tests do")
  } else if (small$model$prior + large$model$prior > 0) {
    "Likelihood-ratio tests need fits without a prior."
  } else if (added_parameters == 0 || !is_special_case(small, large)) {
    "The model above is no special case of this one."
  } else if (small$log_likelihood > large$log_likelihood + 0.01) {
    "This model fits worse than its special case: give it more starts."
  } else {
    NA_character_
  }
}

is_special_case <- function(small, large) {
  q <- small$exam$qmatrix
  if (!identical(colnames(q), colnames(large$exam$qmatrix))) {
    return(FALSE)
  }
  order <- match(rownames(q), rownames(large$exam$qmatrix))
  large$exam$qmatrix <- large$exam$qmatrix[order, , drop = FALSE]
  large$model$items <- large$model$items[order]
  all(q <= large$exam$qmatrix) && has_nested_items(small, large) &&
    has_nested_classes(small, large) &&
    small$model$monotone >= large$model$monotone
}

has_nested_items <- function(small, large) {
  inner <- kind_of_items(small$exam$qmatrix, small$model)
  outer <- kind_of_items(large$exam$qmatrix, large$model)
  measured <- rowSums(small$exam$qmatrix)
  order_of <- function(model) ifelse(model$items == "lcdm", model$max_order, 1)
  same_link <- item_links[small$model$items] == item_links[large$model$items]
  linear <- outer %in% item_links & (measured == 1 |
    !inner %in% c("dina", "dino") & same_link &
      pmin(order_of(small$model), measured) <= order_of(large$model))
  same <- inner == outer & !outer %in% item_links &
    measured == rowSums(large$exam$qmatrix)
  all(outer == "saturated" | linear | same)
}

has_nested_classes <- function(small, large) {
  inner <- small$model
  outer <- large$model
  alike <- identical(inner$prerequisites, outer$prerequisites) &&
    inner$structure %in% c("independent", outer$structure)
  (is.null(small$exam$group) ||
    identical(small$exam$group, large$exam$group)) &&
    all(allowed_classes(inner) %in% allowed_classes(outer)) &&
    (outer$structure == "saturated" || alike)
}
