#' A fit's parameters, with standard errors and intervals
#'
#' An LCDM item's logit of success is its intercept, plus a main effect for each
#' of its attributes that a candidate masters, plus an interaction for each set
#' of two or more of those. A-CDM, C-RUM and R-RUM items have an intercept and
#' main effects on the probability, logit and log; DINA and DINO items have a
#' `guess` and a `slip`. Under a hierarchy, an attribute's effect is on top of
#' its prerequisites'.
#'
#' Standard errors come from the information on all item and structural
#' parameters together, and are sandwich estimates under sampling weights. A
#' parameter that is on a bound, that no candidate informs, or that is not
#' identified gets `NA` and a `note`; the others' errors take those on a bound
#' as known. Intervals are Wald intervals, on the logit for probabilities. There
#' are no standard errors beyond 3,000 parameters.
#'
#' @param object,x A fit from [dcm_fit()].
#' @param what A string: `"items"` for the items' coefficients,
#'   `"probabilities"` for their success in each profile of their attributes,
#'   `"classes"`, `"prevalences"`, or `"structure"` for the coefficients behind
#'   the class proportions (the proportions themselves, if saturated).
#' @param conf.int `TRUE` or `FALSE`: add intervals?
#' @param conf.level,level A number between 0 and 1.
#' @param information A string: `"observed"`, or `"outer_product"` for the sum
#'   of the candidates' score products, which GDINA uses.
#' @param parm A character or numeric vector that picks coefficients.
#' @param ... For `confint()`, passed to `tidy()`. `coef()` and `tidy()`
#'   take none.
#' @return `coef()`: the items' coefficients, with names such as
#'   `"E1:(Intercept)"` and `"E1:algebra:geometry"`. `vcov()` and `confint()`:
#'   matrices for the same.
#'
#'   `tidy()`: a data frame with columns that name each parameter, then
#'   `estimate`, `std.error`, perhaps `conf.low` and `conf.high`, and `note`.
#' @references Oakes (1999). Direct calculation of the information matrix via
#'   the EM algorithm. *Journal of the Royal Statistical Society B*, 61,
#'   479-482.
#' @examples
#' fit <- dcm_fit(licensure$responses, licensure$qmatrix)
#' head(coef(fit))
#' head(tidy(fit, conf.int = TRUE))
#' tidy(fit, "prevalences")
#' @export
coef.dcm_fit <- function(object, ...) {
  rlang::check_dots_empty()
  table <- coefficient_table(check_fit(object))
  stats::setNames(table$estimate, coefficient_names(table))
}

coefficient_names <- function(table) {
  paste0(table$item, ":", table$term)
}

check_information <- function(information, call = caller_env()) {
  check_choice(information, c("observed", "outer_product"), call = call)
}

check_estimable <- function(fit, call = caller_env()) {
  reason <- too_many_parameters(fit)
  if (!is.null(reason)) {
    abort_input("There are no standard errors for a fit with {reason}.", call)
  }
}

#' @rdname coef.dcm_fit
#' @importFrom stats vcov
#' @export
vcov.dcm_fit <- function(object, information = "observed", ...) {
  names <- names(stats::coef(object))
  check_estimable(object)
  uncertainty <- parameter_uncertainty(object, check_information(information))
  parts <- lapply(uncertainty$items, propagate_coefficients, uncertainty)
  covariance <- joint_covariance(uncertainty, parts)
  dimnames(covariance) <- list(names, names)
  covariance
}

#' @rdname coef.dcm_fit
#' @importFrom stats confint
#' @export
confint.dcm_fit <- function(object, parm, level = 0.95, ...) {
  table <- tidy(object, conf.int = TRUE, conf.level = check_level(level), ...)
  limits <- cbind(table$conf.low, table$conf.high)
  ends <- paste(signif(50 + c(-50, 50) * level, 3), "%")
  dimnames(limits) <- list(coefficient_names(table), ends)
  if (missing(parm)) {
    return(limits)
  }
  known <- if (is.character(parm)) rownames(limits) else seq_len(nrow(limits))
  check_each(parm, !parm %in% known, "parm", "among coef()", environment())
  limits[parm, , drop = FALSE]
}

# nolint start: object_name_linter. These are broom's names.
#' @rdname coef.dcm_fit
#' @export
tidy.dcm_fit <- function(x, what = "items", conf.int = FALSE, conf.level = 0.95,
                         information = "observed", ...) {
  # nolint end
  rlang::check_dots_empty()
  check_fit(x)
  check_choice(what, names(estimate_kinds))
  check_flag(conf.int)
  check_level(conf.level)
  check_information(information)
  if (what == "structure" && x$model$structure == "saturated") what <- "classes"
  table <- with_errors(estimate_kinds[[what]], x, information)
  if (conf.int) table <- with_limits(table, what, conf.level)
  table[c(setdiff(names(table), "note"), "note")]
}

with_errors <- function(kind, fit, information) {
  table <- kind$table(fit)
  table$std.error <- NA_real_
  table$note <- too_many_parameters(fit)
  if (is.null(table$note)) {
    parts <- kind$parts(parameter_uncertainty(fit, information), fit)
    table$std.error <- unlist(lapply(parts, `[[`, "std.error"), FALSE, FALSE)
    table$note <- unlist(lapply(parts, `[[`, "notes"), FALSE, FALSE)
  }
  if (!is.null(table$profile)) {
    table <- table[reachable_cells(fit$exam$qmatrix, fit$model), ]
    rownames(table) <- NULL
  }
  table
}

with_limits <- function(table, what, level) {
  is_probability <- if (what %in% c("items", "structure")) {
    table$term %in% c("guess", "slip")
  } else {
    rep(TRUE, nrow(table))
  }
  p <- pmin(table$estimate[is_probability], 1)
  for (side in c(-1, 1)) {
    margin <- side * stats::qnorm((1 + level) / 2) * table$std.error
    limit <- table$estimate + margin
    limit[is_probability] <- stats::plogis(
      stats::qlogis(p) + margin[is_probability] / (p * (1 - p))
    )
    table[[if (side < 0) "conf.low" else "conf.high"]] <- limit
  }
  table
}

as_estimates <- function(table) {
  names(table)[ncol(table)] <- "estimate"
  table
}

prevalence_table <- function(fit) {
  allowed <- allowed_classes(fit$model) + 1L
  prevalence <- crossprod(
    class_patterns(fit), group_proportions(fit)[allowed, , drop = FALSE]
  )
  by_group(fit, function(group) {
    new_table(attribute = rownames(prevalence), estimate = prevalence[, group])
  })
}

structure_table <- function(fit) {
  terms <- structure_terms(fit$model, colnames(fit$exam$qmatrix))
  by_group(fit, function(group) {
    new_table(term = terms, estimate = fit$parameters$structure[[group]])
  })
}

# For each `what`: its table, and the errors of its rows, block by block.
estimate_kinds <- list(
  items = list(
    table = function(fit) coefficient_table(fit),
    parts = function(u, fit) lapply(u$items, propagate_coefficients, u)
  ),
  probabilities = list(
    table = function(fit) {
      as_estimates(cell_table(fit$exam$qmatrix, fit$parameters$success))
    },
    parts = function(u, fit) lapply(u$items, propagate_success, u, fit)
  ),
  classes = list(
    table = function(fit) as_estimates(class_table(fit)),
    parts = function(u, fit) {
      lapply(u$groups, function(block) propagate(u, block, block$jacobian))
    }
  ),
  prevalences = list(
    table = prevalence_table,
    parts = function(u, fit) {
      lapply(u$groups, function(block) {
        propagate(u, block, crossprod(class_patterns(fit), block$jacobian))
      })
    }
  ),
  structure = list(
    table = structure_table,
    parts = function(u, fit) lapply(u$groups, propagate_coefficients, u)
  )
)
