#' Profiles as tables
#'
#' `tidy()` gives the shares. `rdp_candidates()` says what stands out for each
#' candidate, from their own results and never from a reference bar.
#'
#' Name a strength or weakness to a candidate only where it is clear.
#'
#' @section What is clear:
#' A weakness is right if the attribute is not mastered while another is; or, if
#' ability is continuous, if it lies at least 0.25 standard deviations below the
#' candidate's own mean. A strength likewise. Beside the diagnostic model,
#' correlated continuous traits are fitted to the same responses, and the two
#' readings are weighted by how well they fit (Vuong's test). `weakest` is the
#' attribute for which the claim is most probable.
#'
#' The fit's candidates fall into bands by their share of right answers: the
#' lowest 1/32, then up to 1/16, 1/8, 1/4 and 1/2, and the rest. In each band a
#' weakness is clear from the lowest probability, not under 0.5, at which the
#' band's claims average 0.82; a strength, 0.86; and up to 0.12 more in small
#' samples. So the standard holds among those who fail wherever the cut lies,
#' and the cut changes no claim. Late candidates are held to the same bands.
#' Nothing is clear unless the items hang together by attribute more than a
#' single trait explains.
#'
#' `contrast` is a candidate's highest mastery probability less their lowest: a
#' lower bound on the probability that they master the first and not the second.
#' For a table of probabilities, and beyond 2,000 items, those two attributes
#' are `strongest` and `weakest`, and are clear from a contrast of 0.70. Where
#' abilities are continuous and highly correlated, a quarter or more of those
#' claims are wrong: give [rdp()] the fit if you have it.
#'
#' @param x,object,profile A result of [rdp()].
#' @param id A vector of the identifiers wanted, or `NULL` for all.
#' @param ... Not used.
#' @return `tidy()`: a data frame with `id`, `bar`, `attribute`, `share` (0 to
#'   1), `conf.low` and `conf.high`. The limits are `NA` for the self bar and
#'   for centres given as numbers.
#'
#'   `rdp_candidates()`: a data frame in the order of the input, with `id`,
#'   `score`, `passed`, `strongest`, `weakest` (`NA` where all attributes tie),
#'   `contrast`, `strength_clear`, `weakness_clear`,
#'   `strength_probability`, `weakness_probability` and `scored`.
#'
#'   `summary()`: a list that prints the groups' centres, and how often each
#'   attribute is a clear strength or weakness.
#'
#'   A candidate with no responses keeps their rows, with `NA` shares and
#'   `scored` `FALSE`.
#' @examples
#' fit <- dcm_fit(licensure$responses, licensure$qmatrix)
#' profile <- rdp(fit, cut = licensure$cut)
#' head(rdp_candidates(profile))
#' tidy(profile, id = "C0001")
#' summary(profile)
#' @export
tidy.rdp <- function(x, id = NULL, ...) {
  check_profile(x)
  rlang::check_dots_empty()
  share_table(
    x,
    if (is.null(id)) seq_along(x$id) else find_candidates(id, x$id)
  )
}

share_table <- function(profile, rows, call = caller_env()) {
  attributes <- colnames(profile$mastery)
  bars <- bar_names(profile)
  each <- length(bars) * length(attributes)
  check_memory(
    48 * each * length(rows), "A table of these shares",
    "Ask for some candidates at a time, with `id`.", call
  )
  shares <- cpp_rdp_shares(
    profile$mastery, profile$relative, rows,
    lapply(profile$references, interval_recipe, profile$settings$level),
    profile$settings$transform == "exp", default_threads()
  )
  keys <- list(
    id = rep(profile$id[rows], each = each),
    bar = rep.int(rep(bars, each = length(attributes)), length(rows)),
    attribute = rep.int(attributes, length(bars) * length(rows))
  )
  list2DF(c(keys, shares))
}

interval_recipe <- function(reference, level) {
  tail <- (1 - level) / 2
  list(
    center = reference$center, covariance = as.double(reference$covariance),
    quantile = stats::qt(1 - tail, reference$size - 1),
    draws = reference$draws, tail = tail
  )
}

#' @rdname tidy.rdp
#' @export
rdp_candidates <- function(profile) {
  check_profile(profile)
  candidate_table(profile)
}

candidate_table <- function(profile) {
  claims <- profile$claims
  for (named in c("strongest", "weakest")) {
    claims[[named]] <- colnames(profile$mastery)[claims[[named]]]
  }
  list2DF(c(
    profile[c("id", "score", "passed")], claims,
    list(scored = is_scored(profile))
  ))
}

#' @rdname tidy.rdp
#' @export
print.rdp <- function(x, ...) {
  print_lines(describe_profile(x))
  invisible(x)
}

describe_profile <- function(profile) {
  cut <- profile$settings$cut
  unscored <- sum(!is_scored(profile))
  undecided <- sum(is_scored(profile) & is.na(profile$passed))
  groups <- vapply(profile$references, describe_reference, "")
  c(
    paste(
      "Relative diagnostic profiles of",
      count_of(length(profile$id), "candidate")
    ),
    paste("Attributes:", toString(colnames(profile$mastery))),
    if (!all(is.na(profile$passed))) {
      paste0(
        format_count(sum(profile$passed, na.rm = TRUE)),
        " passed and ",
        format_count(sum(!profile$passed, na.rm = TRUE)),
        " failed",
        if (!is.null(cut)) paste(", with the cut at", cut)
      )
    },
    paste(
      "Bars:",
      toString(c("self", sprintf("%s (%s)", names(groups), groups)))
    ),
    if (undecided > 0 && undecided < length(profile$id) - unscored) {
      paste(count_of(undecided, "candidate"), "with no decision")
    },
    if (unscored > 0) paste(count_of(unscored, "candidate"), "unscored"),
    if (!profile$converged) unconverged_note
  )
}

#' @rdname tidy.rdp
#' @export
summary.rdp <- function(object, ...) {
  attributes <- colnames(object$mastery)
  failing <- any(!object$passed, na.rm = TRUE)
  counted <- candidate_table(object)
  counted <- counted[counted$scored & (!failing | counted$passed %in% FALSE), ]
  tally <- function(named) as.vector(table(factor(named, attributes)))
  centers <- lapply(object$references, function(group) unname(group$center))
  fields <- list(
    description = describe_profile(object),
    centers = list2DF(c(list(attribute = attributes), centers)),
    among = count_of(
      nrow(counted),
      paste0(if (failing) "failing ", "candidate")
    ),
    clear = new_table(
      attribute = attributes,
      strength = tally(counted$strongest[counted$strength_clear]),
      weakness = tally(counted$weakest[counted$weakness_clear])
    )
  )
  new_result(fields, "summary.rdp")
}

#' @export
print.summary.rdp <- function(x, ...) {
  print_lines(x$description)
  if (ncol(x$centers) > 1) print_table("Reference groups' centres", x$centers)
  print_table(paste("Clear strengths and weaknesses among", x$among), x$clear)
  invisible(x)
}
