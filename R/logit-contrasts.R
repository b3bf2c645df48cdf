# Estimates and limits of linear combinations of a fit's coefficients. Each
# column of `contrasts` is one combination.

estimate_contrasts <- function(fit, contrasts) {
  estimate <- drop(crossprod(contrasts, fit$coefficients))
  error <- contrast_errors(fit$covariance, contrasts)
  unbounded <- are_unbounded(fit, contrasts)
  aliased <- colSums(contrasts[fit$aliased, , drop = FALSE] != 0) > 0
  estimate[unbounded] <- ifelse(estimate[unbounded] < 0, -Inf, Inf)
  list(
    estimate = replace(estimate, aliased, NA),
    error = replace(error, aliased | unbounded, NA)
  )
}

contrast_errors <- function(covariance, contrasts) {
  sqrt(pmax(colSums(contrasts * (covariance %*% contrasts)), 0))
}

are_unbounded <- function(fit, contrasts) {
  along <- abs(crossprod(contrasts, fit$directions))
  size <- crossprod(abs(contrasts), abs(fit$directions))
  !fit$firth & rowSums(along > 1e-6 * size) > 0
}

# `estimate`, `error`, `low` and `high`. An infinite estimate has no Wald
# limits, and always gets the profile's.
contrast_limits <- function(fit, contrasts, interval, level) {
  result <- estimate_contrasts(fit, contrasts)
  root <- stats::qnorm((1 + level) / 2)
  result$low <- result$estimate - root * result$error
  result$high <- result$estimate + root * result$error
  profiled <- which(
    is.infinite(result$estimate) | interval == "profile" & result$error > 0
  )
  if (length(profiled) > 0) {
    chosen <- contrasts[, profiled, drop = FALSE]
    # The root of the design effect, which is 1 without sampling weights.
    widening <- result$error[profiled] /
      contrast_errors(fit$model_covariance, chosen)
    roots <- root * replace(widening, is.na(widening), 1)
    limits <- matrix(cpp_logit_profile(logit_problem(fit), chosen, roots), 2)
    result$low[profiled] <- limits[1, ]
    result$high[profiled] <- limits[2, ]
  }
  result
}

# Wald's limits mislead where the likelihood is far from quadratic.
choose_interval <- function(interval, fit, call = caller_env()) {
  if (is.null(interval)) {
    return(if (fit$firth) "profile" else "wald")
  }
  check_choice(interval, c("wald", "profile"), call = call)
}

each_coefficient <- function(fit) {
  diag(length(fit$coefficients))
}

# Where columns are aliased, a comparison can be made only if it gives the same
# answer whichever of them is dropped.
is_estimable <- function(fit, contrasts) {
  if (!any(fit$aliased)) {
    return(rep(TRUE, ncol(contrasts)))
  }
  kept <- !fit$aliased
  through <- qr.coef(
    qr(fit$x[, kept, drop = FALSE]),
    fit$x[, !kept, drop = FALSE]
  )
  own <- contrasts[!kept, , drop = FALSE]
  gaps <- own - crossprod(through, contrasts[kept, , drop = FALSE])
  colSums(abs(gaps) > 1e-6 * pmax(abs(own), 1), na.rm = TRUE) == 0
}
