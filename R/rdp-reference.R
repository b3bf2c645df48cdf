#' A reference group, to use again
#'
#' Takes a group's summary out of a profile, so that late candidates can be set
#' against the same group through `reference` in [rdp()]. It holds the group's
#' size, centre and sampling error, and no identifier or response.
#'
#' @param profile A result of [rdp()].
#' @param bar A string: the name of one of its reference bars.
#' @param x,object A result of `rdp_reference()`.
#' @param ... Not used.
#' @return A list of class `rdp_reference`. `tidy()` and `summary()` give a data
#'   frame with `attribute`, `center` and `std.error`.
#' @examples
#' fit <- dcm_fit(licensure$responses[-1, ], licensure$qmatrix)
#' passers <- rdp_reference(rdp(fit, cut = licensure$cut), "passers")
#' passers
#' late <- licensure$responses[1, ]
#' tidy(rdp(fit, newdata = late, reference = list(passers = passers)))
#' @export
rdp_reference <- function(profile, bar) {
  check_profile(profile)
  if (length(profile$references) == 0) {
    abort_input("{.arg profile} has no reference group.", environment())
  }
  profile$references[[check_choice(bar, names(profile$references))]]
}

#' @rdname rdp_reference
#' @export
tidy.rdp_reference <- function(x, ...) {
  variances <- if (!is.null(x$draws)) {
    apply(x$draws, 2, stats::var)
  } else if (!is.null(x$covariance)) {
    diag(x$covariance)
  } else {
    rep(NA_real_, length(x$center))
  }
  new_table(
    attribute = names(x$center), center = x$center, std.error = sqrt(variances)
  )
}

#' @rdname rdp_reference
#' @export
summary.rdp_reference <- function(object, ...) {
  tidy(object)
}

#' @rdname rdp_reference
#' @export
print.rdp_reference <- function(x, ...) {
  print_table(paste("Reference group:", describe_reference(x)), tidy(x))
  if (!x$converged) print_lines(unconverged_note)
  invisible(x)
}

describe_reference <- function(reference) {
  if (is.na(reference$size)) {
    return("given centres")
  }
  paste(reference$kind, "of", count_of(reference$size, "candidate"))
}

new_reference <- function(center, attributes, kind, size = NA_integer_,
                          covariance = NULL, draws = NULL, converged = TRUE) {
  columns <- function(x) if (!is.null(x)) matrix(x, ncol = length(center))
  fields <- list(
    center = stats::setNames(as.double(center), attributes), kind = kind,
    size = size, covariance = columns(covariance), draws = columns(draws),
    converged = converged
  )
  new_result(fields, "rdp_reference")
}

make_references <- function(cohort, reference, settings, call) {
  check_reference_list(reference, call)
  groups <- standard_groups(cohort, settings, names(reference), call)
  groups[names(reference)] <- reference
  references <- lapply(names(groups), function(name) {
    as_reference(groups[[name]], name, cohort, settings, call)
  })
  stats::setNames(references, names(groups))
}

check_reference_list <- function(reference, call) {
  if (length(reference) == 0) {
    return()
  }
  if (!rlang::is_bare_list(reference) || !rlang::is_named(reference)) {
    wanted <- "a list with a name for each group"
    abort_argument(reference, wanted, "reference", call)
  }
  names <- c("self", names(reference))
  if (anyDuplicated(names) > 0) {
    abort_input(
      "Two bars would be called {.val {names[anyDuplicated(names)]}}. Give
       each group in {.arg reference} a name of its own.",
      call
    )
  }
}

# A cut promises its bars, so late candidates must be given at least one.
check_groups_given <- function(given, call) {
  if (!any(c("minimum_passers", "passers", "all") %in% given)) {
    abort_input(
      c(
        "Can't tell who passed among the candidates behind the fit.",
        i = "Make their profiles first, and pass its groups on under their own
             names: {.code reference = list(passers = rdp_reference(profile,
             \"passers\"))}."
      ),
      call
    )
  }
}

standard_groups <- function(cohort, settings, given, call) {
  cut <- settings$cut
  if (is.null(cohort$passed) && !is.null(cut)) check_groups_given(given, call)
  if (is.null(cohort$passed) || (is.null(cut) && all(is.na(cohort$passed)))) {
    return(list())
  }
  groups <- list(passers = cohort$passed, all = rep(TRUE, length(cohort$id)))
  if (is.null(cut)) {
    return(groups)
  }
  at_cut <- data.table::between(cohort$score, cut, cut + settings$band + 1e-9)
  c(list(minimum_passers = cohort$passed & at_cut), groups)
}

as_reference <- function(group, name, cohort, settings, call) {
  attributes <- colnames(cohort$mastery)
  arg <- paste0("reference$", name)
  if (is.logical(group)) {
    rows <- which(per_candidate(group, cohort, arg, call) & is_scored(cohort))
    if (!is.null(cohort$weights)) rows <- rows[cohort$weights[rows] > 0]
    check_group_size(length(rows), name, call)
    return(summarise_group(rows, cohort, settings))
  }
  if (!inherits(group, "rdp_reference")) {
    group <- given_centers(group, attributes, arg, call)
  }
  align_reference(check_format(group, arg, call), attributes, arg, call)
}

check_group_size <- function(size, name, call) {
  text <- "The reference group {.val {name}} has {size} member{?s}"
  remedy <- if (name == "minimum_passers") {
    "Check {.arg cut}, or take in scores just above it with {.arg band}."
  }
  if (size < 5) abort_input(c(paste0(text, "; it needs 5."), i = remedy), call)
  if (size < 30) {
    cli::cli_warn(
      c(paste0(text, ", so its centre is uncertain."), i = remedy),
      class = "examlens_small_group"
    )
  }
}

summarise_group <- function(rows, cohort, settings) {
  weights <- cohort$weights[rows]
  found <- if (settings$center == "mean") {
    cpp_rdp_mean(cohort$mastery, rows, weights)
  } else {
    cpp_rdp_median(
      cohort$mastery, rows, weights, 999L, settings$seed, default_threads()
    )
  }
  new_reference(
    found$center, colnames(cohort$mastery), settings$center, length(rows),
    found$covariance, found$draws, cohort$converged
  )
}

given_centers <- function(centers, attributes, arg, call) {
  if (!is.numeric(centers) || length(centers) != length(attributes) ||
    !isTRUE(all(centers >= 0 & centers <= 1))) {
    wanted <- paste(
      "a logical vector over candidates, an rdp_reference(), or",
      count_of(length(attributes), "number"), "from 0 to 1"
    )
    abort_argument(centers, wanted, arg, call)
  }
  new_reference(centers, names(centers) %||% attributes, "given")
}

align_reference <- function(reference, attributes, arg, call) {
  own <- names(reference$center)
  order <- match_names(attributes, own, call)
  if (anyNA(order) || length(own) != length(attributes)) {
    abort_input(
      "{.arg {arg}} is for {.val {own}}, but the attributes here are
       {.val {attributes}}.",
      call
    )
  }
  new_reference(
    reference$center[order], attributes, reference$kind, reference$size,
    reference$covariance[order, order], reference$draws[, order],
    reference$converged
  )
}
