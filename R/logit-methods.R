#' Methods for logistic fits
#'
#' @param x,object A fit from [logit_fit()].
#' @param parm The names or positions of coefficients; by default all.
#' @param level,conf.level A confidence level between 0 and 1.
#' @param interval `"profile"` for the values at which the likelihood-ratio test
#'   just rejects, or `"wald"`. `NULL` takes Wald's, except for Firth's method,
#'   whose profile keeps the penalty of the full model.
#' @param conf.int,exponentiate `TRUE` or `FALSE`: whether to add limits, and
#'   whether to give estimates and limits as odds ratios.
#' @param newdata A data frame, or `NULL` for the rows used in the fit.
#' @param type For `predict()`, `"link"` (log odds) or `"response"`
#'   (probability). For `residuals()`, `"deviance"`, `"pearson"` or
#'   `"response"`.
#' @param se.fit `TRUE` or `FALSE`: whether to add standard errors.
#' @param ... For `anova()`, larger fits to the same rows, each holding the one
#'   before it. For `update()`, named arguments of [logit_fit()] to change.
#'   Otherwise unused.
#' @param formula. A change to the formula, such as `. ~ . + age`, or `NULL`.
#' @return
#' * `tidy()`: a row for each coefficient, with `term`, `estimate`, `std.error`,
#'   `statistic` (Wald's z), `p.value`, and on request `conf.low` and
#'   `conf.high`.
#' * `glance()`: one row, with `null.deviance`, `df.null`, `logLik`, `AIC`,
#'   `BIC`, `deviance`, `df.residual`, `nobs`, `events`, `excluded`,
#'   Nagelkerke's `r.squared`, `rater_sd`, `method`, `separated` and
#'   `converged`. Likelihoods carry no penalty.
#' * `predict()`: a vector, for a rater with no effect; or a list of `fit` and
#'   `se.fit`. It is `NA` for a new row that differs in columns which the fit
#'   could not tell apart. `fitted()` and `residuals()` include each rater's
#'   effect.
#' * `update()`: a new fit, from the call that made this one with the changes.
#' * `anova()`: likelihood-ratio tests, of each term given all others, or of
#'   each fit against the one before it.
#' * `summary()`: a list of the fit, its `coefficients`, `tests`, `odds_ratios`
#'   and `association`.
#' * `coef()`, `vcov()`, `confint()`, `logLik()` and `nobs()`: as for any model.
#' @examples
#' small <- logit_fit(status ~ rapport + ethics, osce$candidates)
#' large <- update(small, . ~ . + age)
#' anova(small, large)
#' confint(large)
#' predict(small, data.frame(rapport = 400, ethics = 450), "response")
#' @name logit_methods
NULL

#' @rdname logit_methods
#' @export
coef.logit_fit <- function(object, ...) {
  estimates <- estimate_contrasts(object, each_coefficient(object))$estimate
  rlang::set_names(estimates, names(object$coefficients))
}

#' @rdname logit_methods
#' @export
vcov.logit_fit <- function(object, ...) {
  unknown <- !is.finite(coef.logit_fit(object))
  replace(object$covariance, outer(unknown, unknown, `|`), NA)
}

#' @rdname logit_methods
#' @export
confint.logit_fit <- function(object, parm, level = 0.95, interval = "profile",
                              ...) {
  check_level(level)
  interval <- choose_interval(interval, object)
  names <- names(object$coefficients)
  chosen <- if (missing(parm)) names else parm
  index <- match(chosen, if (is.numeric(chosen)) seq_along(names) else names)
  if (anyNA(index)) {
    abort_input(
      c(
        "{.arg parm} asks for {.val {chosen[is.na(index)][1]}}, which is no
         coefficient.",
        i = "They are: {list_some(names)}."
      ),
      environment()
    )
  }
  contrasts <- each_coefficient(object)[, index, drop = FALSE]
  limits <- contrast_limits(object, contrasts, interval, level)
  percents <- paste(signif(50 * c(1 - level, 1 + level), 4), "%")
  matrix(
    c(limits$low, limits$high),
    ncol = 2, dimnames = list(names[index], percents)
  )
}

#' @rdname logit_methods
#' @export
logLik.logit_fit <- function(object, ...) {
  structure(
    object$log_likelihood,
    df = sum(!object$aliased) + (object$nodes > 0),
    nobs = nobs.logit_fit(object), class = "logLik"
  )
}

#' @rdname logit_methods
#' @importFrom stats nobs
#' @export
nobs.logit_fit <- function(object, ...) {
  counted <- !is.null(object$weights) && !object$sampling
  if (counted) sum(object$weights) else length(object$outcome)
}

# nolint start: object_name_linter. These names are broom's.
#' @rdname logit_methods
#' @export
tidy.logit_fit <- function(x, conf.int = FALSE, conf.level = 0.95,
                           exponentiate = FALSE, interval = NULL, ...) {
  # nolint end
  check_level(conf.level)
  scale <- if (check_flag(exponentiate)) exp else identity
  interval <- choose_interval(interval, x)
  found <- if (check_flag(conf.int)) {
    contrast_limits(x, each_coefficient(x), interval, conf.level)
  } else {
    estimate_contrasts(x, each_coefficient(x))
  }
  z <- found$estimate / found$error
  table <- new_table(
    term = names(x$coefficients), estimate = scale(found$estimate),
    std.error = found$error, statistic = z, p.value = 2 * stats::pnorm(-abs(z))
  )
  if (conf.int) {
    table$conf.low <- scale(found$low)
    table$conf.high <- scale(found$high)
  }
  table
}

#' @rdname logit_methods
#' @export
glance.logit_fit <- function(x, ...) {
  n <- nobs.logit_fit(x)
  likelihood <- logLik.logit_fit(x)
  new_table(
    null.deviance = -2 * x$null_log_likelihood,
    df.null = n - attr(x$recipe$terms, "intercept"),
    logLik = x$log_likelihood, AIC = stats::AIC(likelihood),
    BIC = stats::BIC(likelihood), deviance = -2 * x$log_likelihood,
    df.residual = n - attr(likelihood, "df"), nobs = n,
    events = sum(x$outcome * if (x$sampling) 1 else case_weights(x)),
    excluded = x$read - length(x$rows),
    r.squared = nagelkerke(x$log_likelihood, x$null_log_likelihood, n),
    rater_sd = if (x$nodes > 0) x$rater_sd else NA_real_, method = x$method,
    separated = x$separated_rows > 0, converged = x$converged
  )
}

# From log-likelihoods, as the likelihoods themselves underflow.
nagelkerke <- function(log_likelihood, null, n) {
  expm1(2 * (null - log_likelihood) / n) / expm1(2 * null / n)
}

#' @rdname logit_methods
#' @importFrom stats deviance
#' @export
deviance.logit_fit <- function(object, ...) {
  -2 * c(stats::logLik(object))
}

#' @rdname logit_methods
#' @importFrom stats df.residual
#' @export
df.residual.logit_fit <- function(object, ...) {
  stats::nobs(object) - attr(stats::logLik(object), "df")
}

#' @rdname logit_methods
#' @importFrom stats model.matrix
#' @export
model.matrix.logit_fit <- function(object, ...) {
  object$x
}

#' @rdname logit_methods
#' @importFrom stats formula
#' @export
formula.logit_fit <- function(x, ...) {
  outcome <- tryCatch(str2lang(x$outcome_name), error = function(error) {
    as.name(x$outcome_name)
  })
  stats::as.formula(call("~", outcome, x$recipe$terms[[2]]), parent.frame())
}
