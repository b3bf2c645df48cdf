#' Summaries of a diagnostic classification model
#'
#' @param x,object A fit from [dcm_fit()].
#' @param k A number: AIC's penalty for each parameter.
#' @param ... For `AIC()` and `BIC()`, further fits.
#' @return `logLik()`, `nobs()`, `AIC()` and `BIC()`: as for any model, but the
#'   last two and the degrees of freedom are `NA` under sampling weights. The
#'   log-likelihood is without the prior's. Candidates with no responses are not
#'   counted.
#'
#'   `glance()`: a data frame of one row, with `nobs`, `items`, `attributes`,
#'   `parameters`, `logLik`, `AIC`, `BIC`, `converged`, `starts` and
#'   `recurrences` (how many independent starts found the best peak).
#'
#'   `summary()`: a list that prints the fit with its SRMSR, reliabilities and
#'   commonest classes.
#' @examples
#' fit <- dcm_fit(licensure$responses, licensure$qmatrix)
#' logLik(fit)
#' glance(fit)
#' @name dcm_fit_methods
NULL

#' @rdname dcm_fit_methods
#' @export
logLik.dcm_fit <- function(object, ...) {
  log_likelihood_of(check_fit(object))
}

# Without degrees of freedom, other packages can't make tests or criteria of it.
log_likelihood_of <- function(fit, parameters = count_parameters(fit)) {
  structure(fit$log_likelihood,
    df = if (is_weighted(fit$exam)) NA_integer_ else parameters,
    nobs = nobs.dcm_fit(fit), class = "logLik"
  )
}

#' @rdname dcm_fit_methods
#' @importFrom stats nobs
#' @export
nobs.dcm_fit <- function(object, ...) {
  sum(is_counted(object$exam))
}

#' @rdname dcm_fit_methods
#' @export
glance.dcm_fit <- function(x, ...) {
  parameters <- count_parameters(x)
  height <- log_likelihood_of(x, parameters)
  new_table(
    nobs = nobs(height), items = nrow(x$exam$qmatrix),
    attributes = ncol(x$exam$qmatrix), parameters = parameters,
    logLik = x$log_likelihood, AIC = stats::AIC(height),
    BIC = stats::BIC(height), converged = x$converged,
    starts = nrow(x$search$attempts), recurrences = x$search$recurrences
  )
}

#' @rdname dcm_fit_methods
#' @importFrom stats AIC
#' @export
AIC.dcm_fit <- function(object, ..., k = 2) {
  if (refuses_criteria(list(object, ...))) NA_real_ else NextMethod()
}

#' @rdname dcm_fit_methods
#' @importFrom stats BIC
#' @export
BIC.dcm_fit <- function(object, ...) {
  if (refuses_criteria(list(object, ...))) NA_real_ else NextMethod()
}

weights_note <- function(what) {
  paste(what, "not hold under sampling weights.")
}

refuses_criteria <- function(fits) {
  ours <- Filter(function(fit) inherits(fit, "dcm_fit"), fits)
  weighted <- any(vapply(ours, function(fit) is_weighted(fit$exam), TRUE))
  if (weighted) cli::cli_inform(c(i = weights_note("AIC and BIC do")))
  weighted
}

#' @rdname dcm_fit_methods
#' @export
print.dcm_fit <- function(x, ...) {
  print_lines(describe_fit(x))
  invisible(x)
}

describe_fit <- function(fit) {
  facts <- glance(fit)
  others <- fit$exam$left_out$other_columns
  c(
    describe_model(fit),
    paste0(
      count_of(facts$nobs, "candidate"), ", ", count_of(facts$items, "item"),
      ", ", count_of(facts$attributes, "attribute"), ": ",
      toString(colnames(fit$exam$qmatrix))
    ),
    if (!is.null(fit$exam$group)) {
      paste("Groups:", list_some(levels(fit$exam$group)))
    },
    paste0(
      sprintf("Log-likelihood %.3f on ", facts$logLik),
      count_of(facts$parameters, "parameter"),
      if (is.na(facts$AIC)) {
        paste(".", weights_note("AIC and BIC do"))
      } else {
        sprintf("; AIC %.1f, BIC %.1f", facts$AIC, facts$BIC)
      }
    ),
    describe_search(fit),
    fit_notes(fit$exam, fit$model),
    if (length(others) > 0) paste0("Columns not used: ", list_some(others), ".")
  )
}

describe_search <- function(fit) {
  if (!fit$converged) {
    return(unconverged_note)
  }
  starts <- nrow(fit$search$attempts)
  found <- fit$search$recurrences
  paste0(
    "Converged in ", count_of(length(fit$search$trace), "iteration"),
    if (starts == 1) {
      " from one start."
    } else if (found >= min(starts, 5)) {
      sprintf("; %d of %d starts found this peak.", found, starts)
    } else {
      sprintf(
        ". The likelihood has several peaks: this is the best of %d starts,
         and a higher one may exist.", starts
      )
    }
  )
}

#' @rdname dcm_fit_methods
#' @export
summary.dcm_fit <- function(object, ...) {
  classes <- class_table(object)
  commonest <- utils::head(order(-classes$proportion), 8)
  fields <- list(
    description = describe_fit(object),
    srmsr = srmsr(pair_table(object)$residual),
    reliability = attribute_reliability(object),
    classes = classes[commonest, ]
  )
  new_result(fields, "summary.dcm_fit")
}

#' @export
print.summary.dcm_fit <- function(x, ...) {
  print_lines(
    x$description, "",
    paste("SRMSR", format_fixed(x$srmsr, 4), "(0.05 or less is good fit)")
  )
  print_table("Attributes", x$reliability)
  print_table("Commonest classes", x$classes)
  invisible(x)
}
