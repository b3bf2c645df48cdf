#' Fit a logistic regression
#'
#' Models the log odds of an event as a linear function of the predictors, with
#' an optional random intercept for each rater. Rows that lack a variable are
#' left out and counted. Columns that repeat others are named, and get `NA`.
#'
#' # Separation
#'
#' Where a combination of the predictors decides the outcome of some rows, the
#' maximum likelihood estimate is infinite. Every fit either proves that this is
#' not so, or finds those rows by solving a system of linear inequalities.
#' `method = "auto"` then turns to Firth's method, which maximises the
#' log-likelihood plus \eqn{\frac{1}{2} \log \det X'WX}{log(det(X'WX)) / 2}; its
#' standard errors come from the plain inverse information. With
#' `method = "ml"`, and with `rater`, the estimate is given as `Inf` or `-Inf`,
#' and keeps its likelihood-ratio test and a one-sided profile limit.
#'
#' # Raters
#'
#' The random intercept is normal, and is integrated out by adaptive
#' Gauss-Hermite quadrature. Nodes are doubled, from 11, until the
#' log-likelihood is stable to 1e-6. See [logit_raters()].
#'
#' # Weights
#'
#' Sampling weights are scaled to a mean of 1. The covariance is then the
#' sandwich estimate, clustered by rater if there are raters, and
#' likelihood-ratio and score statistics are divided by their mean design
#' effect. Frequency weights count each row that many times, as [stats::glm()]
#' does.
#'
#' @param formula A formula, such as `status ~ score + gender`. The outcome is 0
#'   or 1, logical, or "pass" and "fail" in any case; other values need `event`.
#'   Text, logical values and factors are categorical predictors.
#' @param data A data frame, or a matrix with column names.
#' @param method `"auto"`, `"ml"` or `"firth"`; see Separation.
#' @param coding `"reference"` codes each level against the reference level,
#'   which is by default the first. `"effect"` codes the reference level as -1
#'   and by default takes the last, as SAS does. Given the same reference level,
#'   odds ratios are the same under both.
#' @param event The value of the outcome whose odds are modelled, or `NULL` for
#'   1, `TRUE` or "pass".
#' @param rater A column name or a vector that identifies examiners or sites, or
#'   `NULL`.
#' @param weights A column name or a vector of numbers of 0 or more, or `NULL`.
#' @param reference A named vector or list of reference levels, such as
#'   `c(language = "French")`, or `NULL`.
#' @param weight_type `"sampling"` or `"frequency"`; see Weights.
#' @return A list of class `logit_fit`; see [logit_methods] for its methods.
#'   `method` is `"ml"` or `"firth"`, `separated_rows` counts the rows that the
#'   predictors decide, and `rows` numbers the rows used.
#' @references
#' Albert, A., and Anderson, J. A. (1984). On the existence of maximum
#' likelihood estimates in logistic regression models. *Biometrika*, 71, 1-10.
#'
#' Firth, D. (1993). Bias reduction of maximum likelihood estimates.
#' *Biometrika*, 80, 27-38.
#' @seealso [logit_tests()], [logit_odds_ratios()], [logit_association()],
#'   [logit_influence()], [logit_exact()]
#' @examples
#' fit <- logit_fit(
#'   status ~ rapport + data_gathering + problem_solving + ethics + language,
#'   osce$candidates
#' )
#' summary(fit)
#' tidy(fit, conf.int = TRUE, exponentiate = TRUE)
#' @export
logit_fit <- function(formula, data, method = "auto", coding = "reference",
                      event = NULL, rater = NULL, weights = NULL,
                      reference = NULL, weight_type = "sampling") {
  call <- environment()
  check_table(data)
  check_choice(method, c("auto", "ml", "firth"))
  check_choice(coding, c("reference", "effect"))
  settings <- list(
    coding = coding, event = event, rater = rater, weights = weights,
    reference = reference, weight_type = weight_type
  )
  model <- read_logit_model(formula, data, settings, call)
  model$call <- rerunnable_call(match.call())
  fit_logit(model, method, call)
}

fit_logit <- function(model, method, call) {
  check_both_outcomes(model, call)
  check_raters(model, method, call)
  if (model$sampling) model$weights <- model$weights / mean(model$weights)
  model$x <- model_columns(model$recipe, model$frame)
  if (ncol(model$x) == 0) {
    abort_input("{.arg formula} leaves nothing to estimate.", call)
  }
  model$method <- method
  estimates <- name_estimates(cpp_logit_fit(logit_problem(model)), model)
  model$method <- if (estimates$firth) "firth" else "ml"
  if (!estimates$converged) {
    cli::cli_warn(
      c(
        "The fit did not converge, so its estimates can't be trusted.",
        i = if (!is.null(model$raters)) {
          "Raters who each pass all or fail all have no finite variance."
        }
      ),
      class = "examlens_warning"
    )
  }
  new_result(c(model, estimates), "logit_fit")
}

# What the engine needs of a model or a fit.
logit_problem <- function(model) {
  list(
    x = model$x, intercept = attr(model$recipe$terms, "intercept") == 1,
    outcome = model$outcome, weights = model$weights, sampling = model$sampling,
    offset = model_offset(model$recipe, model$frame), raters = model$raters,
    method = model$method
  )
}

name_estimates <- function(estimates, model) {
  names <- colnames(model$x)
  names(estimates$coefficients) <- names
  for (part in c("covariance", "model_covariance")) {
    estimates[[part]] <- matrix(
      estimates[[part]], length(names),
      dimnames = list(names, names)
    )
  }
  estimates$aliased <- estimates$aliased == 1
  estimates$directions <- matrix(estimates$directions, length(names))
  estimates
}

check_both_outcomes <- function(model, call) {
  if (all(model$outcome == model$outcome[1])) {
    abort_input(
      "The outcome {.val {model$outcome_name}} is
       {.val {model$labels[model$outcome[1] + 1]}} in every row used, so there
       is nothing to model.",
      call
    )
  }
}

check_raters <- function(model, method, call) {
  if (is.null(model$raters)) {
    return()
  }
  if (method == "firth") {
    abort_input(
      "Firth's method has no random intercept. Leave out {.arg rater} or
       {.arg method}.",
      call
    )
  }
  if (!raters_overlap(model$raters, model$weights, model$sampling)) {
    abort_input(
      "{.arg rater} needs two raters or more, and some with more than one row;
       it has {count_of(nlevels(model$raters), 'rater')} for
       {count_of(length(model$raters), 'row')}.",
      call
    )
  }
}

check_logit_fit <- function(fit, arg = caller_arg(fit), call = caller_env()) {
  check_class(fit, "logit_fit", "a fit from logit_fit()", arg, call)
}

case_weights <- function(fit) {
  fit$weights %||% rep(1, length(fit$outcome))
}
