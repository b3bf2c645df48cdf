#' Test reduced models against the LCDM, item by item
#'
#' For each saturated item on two or more attributes, a Wald test of each
#' reduced model. The test needs estimates that are free to cross, so a monotone
#' fit is first continued without that constraint. An item with a probability on
#' its bound, or one that no candidate informs, can't be tested; `prior` in
#' [dcm_fit()] keeps probabilities off their bounds.
#'
#' @param fit A fit from [dcm_fit()].
#' @param models A character vector of reduced models, as in [dcm_fit()].
#' @inheritParams coef.dcm_fit
#' @return A data frame with `item`, `model`, `statistic`, `df`, `p.value`,
#'   `p.adjusted` (Holm, over the items within each model), and a `note` that
#'   gives the reason for `NA`. A small p-value speaks against the reduced
#'   model.
#' @references de la Torre and Lee (2013). Evaluating the Wald test for
#'   item-level comparison of saturated and reduced models in cognitive
#'   diagnosis. *Journal of Educational Measurement*, 50, 355-373.
#' @examples
#' q <- rbind(diag(2)[rep(1:2, 4), ], c(1, 1))
#' exam <- sim_dcm(2000, q, model = "dina", seed = 1)
#' dcm_item_tests(dcm_fit(exam$responses, exam$qmatrix))
#' @export
dcm_item_tests <- function(fit,
                           models = c("dina", "dino", "acdm", "crum", "rrum"),
                           information = "observed") {
  check_fit(fit)
  check_information(information)
  check_choices(models, setdiff(names(item_links), "lcdm"))
  q <- fit$exam$qmatrix
  items <- which(rowSums(q) > 1 & kind_of_items(q, fit$model) == "saturated")
  if (length(items) == 0) {
    abort_input(
      "No item is a saturated LCDM item on two or more attributes.",
      environment()
    )
  }
  check_estimable(fit)
  if (fit$model$monotone) {
    fit <- refit(fit, model = replace(fit$model, "monotone", FALSE))
  }
  uncertainty <- parameter_uncertainty(fit, information)
  tests <- expand.grid(
    model = models,
    item = unname(items),
    stringsAsFactors = FALSE
  )
  forms <- item_forms(q, fit$model, tests$item, tests$model)
  results <- Map(reduced_model_test, forms, uncertainty$items[tests$item],
    MoreArgs = list(uncertainty = uncertainty, fit = fit)
  )
  keys <- list(item = rownames(q)[tests$item], model = tests$model)
  test_table(keys, results, family = tests$model)
}

reduced_model_test <- function(form, block, uncertainty, fit) {
  kept <- form$reachable
  part <- propagate_success(block, uncertainty, fit)
  link <- form$link
  linear <- link$linkfun(fit$parameters$success[block$index][kept])
  covariance <- joint_covariance(uncertainty, list(part))[kept, kept] /
    tcrossprod(link$mu.eta(linear))
  contrasts <- complement(form$design[kept, , drop = FALSE])
  wald_test(linear, covariance, contrasts, part$notes[kept])
}

# Tests that the estimates are orthogonal to each column of `contrasts`.
wald_test <- function(estimates, covariance, contrasts, notes) {
  test <- list(statistic = NA_real_, df = ncol(contrasts), note = NA_character_)
  if (test$df == 0) {
    return(replace(test, "note", "the hierarchy leaves nothing to test"))
  }
  if (!all(is.na(notes))) {
    reason <- paste(
      "a parameter has no standard error:",
      notes[!is.na(notes)][1]
    )
    return(replace(test, "note", reason))
  }
  gaps <- crossprod(contrasts, estimates)
  spread <- qr(crossprod(contrasts, covariance %*% contrasts), tol = 1e-12)
  replace(test, "statistic", sum(gaps * qr.coef(spread, gaps)))
}

test_table <- function(keys, results, family = 0) {
  field <- function(name) unlist(lapply(results, `[[`, name), use.names = FALSE)
  p <- chi_square_p(field("statistic"), field("df"))
  adjusted <- stats::ave(p, rep_len(family, length(p)), FUN = stats::p.adjust)
  list2DF(c(keys, list(
    statistic = field("statistic"), df = field("df"), p.value = p,
    p.adjusted = adjusted, note = field("note")
  )))
}
