#' Relative diagnostic profiles
#'
#' Divides each candidate's ability into a share for each attribute, so that
#' they can see where to study without being shown a probability or a mastery
#' decision.
#'
#' With \eqn{p} a candidate's mastery probabilities, the bar `"self"` is
#' \eqn{p / \sum p}. Against a reference group with centre \eqn{\mu}, the bar is
#' \eqn{u / \sum u}, where \eqn{u = p - \mu + 1} or \eqn{u = \exp(p - \mu)}.
#' Each candidate's shares are on a scale of their own, so never compare the
#' shares of two candidates. Where all of \eqn{p} are small, the self bar
#' magnifies trivial differences: see `contrast` in [rdp_candidates()].
#'
#' The intervals show the sampling error of the reference group's centre, not
#' the uncertainty about the candidate. For a mean they come from the delta
#' method, with the group's full covariance and a t quantile; for a median, from
#' the percentiles of 999 bootstrap samples of the members. A group needs five
#' members, and one under 30 is pointed out.
#'
#' @param x Whatever [dcm_mastery()] takes; or a data frame or matrix of mastery
#'   probabilities, with a row for each candidate and a column for each
#'   attribute, or laid out as measr's are. A fit's sampling weights apply to
#'   the reference groups' centres.
#' @param cut A number, the lowest passing score; or `NULL`. It adds the bars
#'   `"minimum_passers"` (those at the cut), `"passers"` and `"all"`.
#' @param reference A named list of further reference groups. Each is a logical
#'   vector over the candidates in `x` (`NA` is no member), a numeric vector
#'   with a centre for each attribute, or an [rdp_reference()]. One that has the
#'   name of a bar made by `cut` replaces it.
#' @param newdata A data frame or matrix of late candidates' responses. They get
#'   the profiles, while the reference groups are still drawn from `x`.
#' @param score,passed The official scores (numeric) and decisions (logical, 0
#'   and 1, or `"pass"` and `"fail"`): each a vector over the candidates who get
#'   profiles, or the name of a column in `newdata` or in a table `x`. By
#'   default the score is the number of right answers, and it passes from `cut`
#'   up. With a `cut`, `score` is required for a table of probabilities, and
#'   where some candidates have missing responses. `passed` without `cut` adds
#'   the bars `"passers"` and `"all"`.
#' @param band A number: minimum passers score from `cut` to `cut + band`.
#' @param center A string, `"mean"` or `"median"`: a group's centre.
#' @param transform A string: `"shift"` for \eqn{p - \mu + 1}, or `"exp"`.
#' @param level A number between 0 and 1: the intervals' confidence level.
#' @param id A string naming the column of identifiers in a table `x`, if it is
#'   not called `id`.
#' @param seed A whole number that decides the bootstrap samples. R's own random
#'   numbers are neither used nor changed.
#' @return A list of class `rdp`, for [tidy()][tidy.rdp], [rdp_candidates()] and
#'   [autoplot()][autoplot.rdp]. It holds every candidate's probabilities, and
#'   is for the analyst.
#' @references *Relative Diagnostic Profile: A Subscore Reporting Framework*.
#'   \doi{10.1177/0013164417740170}
#' @examples
#' fit <- dcm_fit(licensure$responses, licensure$qmatrix)
#' profile <- rdp(fit, cut = licensure$cut)
#' profile
#' autoplot(profile)
#'
#' # From probabilities, against a group whose means are known.
#' one <- data.frame(id = "A1", first = 0.5, second = 0.25, third = 0.6)
#' tidy(rdp(one, reference = list(passers = c(0.95, 0.55, 0.85))))
#' @export
rdp <- function(x, cut = NULL, reference = NULL, newdata = NULL, score = NULL,
                passed = NULL, band = 0, center = "mean", transform = "shift",
                level = 0.95, id = NULL, seed = 1) {
  call <- environment()
  settings <- list(
    cut = if (!is.null(cut)) check_number(cut),
    band = check_number(band, min = 0),
    center = check_choice(center, c("mean", "median")),
    transform = check_choice(transform, c("shift", "exp")),
    level = check_level(level), seed = check_whole(seed)
  )
  official <- list(score = score, passed = passed)
  profiled <- profiled_cohort(x, newdata, official, id, call)
  profiled <- add_results(profiled, official, settings$cut, call)
  peers <- if (is.null(newdata)) {
    profiled
  } else {
    earlier_cohort(profiled$fit, official, settings$cut)
  }
  fields <- c(
    profiled[c("id", "score", "passed", "mastery", "relative", "converged")],
    list(
      fit = profiled$fit, codes = profiled$codes, claims = claims_of(profiled),
      references = make_references(peers, reference, settings, call),
      settings = settings
    )
  )
  settled <- vapply(fields$references, `[[`, TRUE, "converged")
  fields$converged <- all(fields$converged, settled)
  new_result(fields, "rdp")
}

check_profile <- function(profile, arg = caller_arg(profile),
                          call = caller_env()) {
  check_class(profile, "rdp", "a result of rdp()", arg, call)
  warn_if_unconverged(profile)
}

bar_names <- function(profile) {
  c("self", names(profile$references))
}

is_scored <- function(cohort) {
  stats::complete.cases(cohort$mastery)
}
