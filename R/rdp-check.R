#' Is this form fit for reporting?
#'
#' Gathers the evidence that a board needs before it sends out profiles, and
#' ends in a conclusion. A *problem* means that reports could mislead, and makes
#' the form unfit. A *caution* means that they say less than one might hope: a
#' short domain or a flat profile already makes a claim less probable, and so
#' rarer. The thresholds are rules of thumb.
#'
#' | Check | Caution | Problem |
#' |---|---|---|
#' | Convergence | | Not converged |
#' | SRMSR beyond chance | Above 0.05 | Above 0.08 |
#' | Mean Templin-Bradshaw reliability | Below 0.8 | Below 0.7 |
#' | Lowest such reliability | Below 0.7 | |
#' | Share of domains that add value, by [subscore_value()] | Below 0.5 | |
#' | Share of failing candidates with a clear profile | Below 0.1 | |
#' | Share of named weaknesses in the longest domain | Above 2/K or 0.75 | |
#' | Cohen's kappa of the weakest domain in two half tests | Below 0.2 | |
#' | Candidates | Below 500 | Below 100 |
#' | Smallest reference group | Below 30 | |
#'
#' Sampling error alone gives the SRMSR of [dcm_fit_indices()] a square of about
#' 1/n, with n the candidates who saw a pair of items. That much is taken off.
#' The longest domain's share needs ten named weaknesses.
#'
#' Profiles are counted among those who failed, or among all if nobody did. Half
#' tests are scored with the whole test's parameters, and agree less than two
#' whole tests would. Added value, counts and kappa use no sampling weights.
#'
#' @param profile A result of [rdp()], made from a fit and its own candidates.
#' @param x,object A result of `rdp_check()`.
#' @param ... Not used.
#' @return A list of class `rdp_check`, with `checks`, `domains`, `reportable`
#'   (`FALSE` if there is a problem) and `conclusion`.
#'   `tidy()` gives `checks` (`check`, `value`, `status`), and
#'   `summary()` gives `domains`: each one's items, reliability, added value and
#'   how often it is named as a weakness.
#' @inherit subscore_value references
#' @examples
#' rdp_check(rdp(dcm_fit(licensure$responses, licensure$qmatrix), cut = 47))
#' @export
rdp_check <- function(profile) {
  check_profile(profile)
  if (is.null(profile$codes) || ncol(profile$mastery) < 2 ||
    !identical(profile$codes, profile$fit$exam$codes)) {
    abort_input(
      "{.arg profile} must come from a fit with two attributes or more, and be
       of its own candidates: a table or late candidates can't show the form's
       quality.",
      environment()
    )
  }
  candidates <- candidate_table(profile)
  failing <- candidates$scored & candidates$passed %in% FALSE
  rows <- which(if (any(failing)) failing else candidates$scored)
  domains <- domain_evidence(profile$fit, candidates[rows, ])
  checks <- rbind(
    model_checks(profile, domains),
    profile_checks(profile, candidates[rows, ], rows, domains)
  )
  fields <- list(
    checks = checks, domains = domains,
    reportable = !any(checks$status == "problem"),
    conclusion = conclude_checks(checks)
  )
  new_result(fields, "rdp_check")
}

domain_evidence <- function(fit, candidates) {
  value <- added_value(fit$exam$codes, fit$exam$qmatrix)
  named <- candidates$weakest[candidates$weakness_clear]
  new_table(
    attribute = value$attribute, items = value$items,
    reliability = attribute_reliability(fit)$templin_bradshaw,
    adds_value = value$adds_value,
    named_weakness = tabulate(match(named, value$attribute), nrow(value))
  )
}

# Low values are bad, unless `sign` is -1.
judge <- function(check, value, caution, problem = -sign * Inf, sign = 1) {
  grade <- 1 + (sign * value < sign * caution) + (sign * value < sign * problem)
  grade <- min(grade, 4, na.rm = TRUE)
  status <- c("ok", "caution", "problem", "unknown")[grade]
  new_table(check = check, value = as.double(value), status = status)
}

model_checks <- function(profile, domains) {
  misfit <- srmsr_beyond_chance(pair_table(profile$fit))
  sizes <- stats::na.omit(vapply(profile$references, `[[`, 0, "size"))
  rbind(
    judge("convergence", profile$converged, 1, 1),
    judge("misfit (SRMSR beyond chance)", misfit, 0.05, 0.08, sign = -1),
    judge("mean reliability", mean(domains$reliability), 0.8, 0.7),
    judge("lowest reliability", min(domains$reliability), 0.7),
    judge("share of domains that add value", mean(domains$adds_value), 0.5),
    judge("candidates", sum(is_scored(profile)), 500, 100),
    if (length(sizes) > 0) judge("smallest reference group", min(sizes), 30)
  )
}

srmsr_beyond_chance <- function(pairs) {
  sqrt(max(mean(pairs$residual^2 - 1 / pairs$n, na.rm = TRUE), 0))
}

profile_checks <- function(profile, candidates, rows, domains) {
  clear <- mean(candidates$strength_clear | candidates$weakness_clear)
  longest <- domains$named_weakness[domains$items == max(domains$items)]
  named <- sum(domains$named_weakness)
  rbind(
    judge("share of clear profiles", clear, 0.1),
    judge(
      "share of weaknesses in the longest domain",
      if (named >= 10) mean(longest) / named else NA,
      min(2 / nrow(domains), 0.75),
      sign = -1
    ),
    judge("split-half agreement (kappa)", half_agreement(profile, rows), 0.2)
  )
}

half_agreement <- function(profile, rows) {
  fit <- profile$fit
  first <- first_half(fit$exam$qmatrix)
  if (!is.null(why_no_halves(fit$exam$qmatrix, first))) {
    return(NA)
  }
  weakest <- lapply(list(first, !first), function(left_out) {
    half <- select_candidates(fit$exam, rows)
    half$codes[, left_out] <- as.raw(2)
    mastery <- mastery_matrix(fit, half)
    cpp_rdp_extremes(mastery, relative_mastery(fit, half, mastery))$weakest
  })
  cohen_kappa(weakest[[1]], weakest[[2]])
}

cohen_kappa <- function(x, y) {
  levels <- union(x, y)
  shares <- proportions(table(factor(x, levels), factor(y, levels)))
  chance <- sum(rowSums(shares) * colSums(shares))
  (sum(diag(shares)) - chance) / (1 - chance)
}

conclude_checks <- function(checks) {
  listed <- function(status, lead) {
    names <- checks$check[checks$status == status]
    if (length(names) > 0) paste0(lead, ": ", toString(names), ".")
  }
  clear <- checks$value[checks$check == "share of clear profiles"]
  verdict <- if (any(checks$status == "problem")) {
    "This form is NOT fit for reporting."
  } else if (clear < 0.02) {
    paste(
      "This form has hardly any profile to report: its reports can be sent,",
      "but will name almost no strength or weakness."
    )
  } else if (all(checks$status == "ok")) {
    "This form is fit for reporting."
  } else {
    "This form can be reported, with care."
  }
  paste(
    c(
      verdict, listed("problem", "Problems"), listed("caution", "Cautions"),
      listed("unknown", "Could not be checked")
    ),
    collapse = " "
  )
}

#' @rdname rdp_check
#' @export
tidy.rdp_check <- function(x, ...) {
  x$checks
}

#' @rdname rdp_check
#' @export
summary.rdp_check <- function(object, ...) {
  object$domains
}

#' @rdname rdp_check
#' @export
print.rdp_check <- function(x, ...) {
  checks <- x$checks
  checks$value <- as.character(round(checks$value, 3))
  print_table("Is this form fit for reporting?", checks)
  print_table("Domains", x$domains)
  print_lines("", x$conclusion)
  invisible(x)
}
