#' The conventional mastery report
#'
#' Classifies each candidate on each attribute as a master, a non-master or
#' undecided. With overall decisions, `summary()` counts how often this report
#' would seem to contradict them, which is the reason to send an [rdp()]
#' instead.
#'
#' @param fit Whatever [rdp()] takes as `x`.
#' @param undecided Two numbers from 0 to 1: mastery probabilities strictly
#'   between them are undecided. With `c(0.5, 0.5)` nobody is.
#' @inheritParams rdp
#' @param x,object A result of `dcm_classify()`.
#' @param ... Not used.
#' @return A data frame of class `dcm_classification`: `id`, a factor for each
#'   attribute, and `passed` if there are decisions.
#'
#'   `tidy()`: a data frame with `id`, `attribute` and `status`.
#'
#'   `summary()`: a data frame with each `situation`, how many `candidates` are
#'   in it, out `of` how many, and that `share`.
#' @inherit rdp references
#' @examples
#' fit <- dcm_fit(licensure$responses, licensure$qmatrix)
#' report <- dcm_classify(fit, cut = licensure$cut)
#' head(report)
#' summary(report)
#' @export
dcm_classify <- function(fit, cut = NULL, score = NULL, passed = NULL,
                         newdata = NULL, undecided = c(0.4, 0.6)) {
  call <- environment()
  check_proportions(undecided, 2)
  if (!is.null(cut)) check_number(cut)
  official <- list(score = score, passed = passed)
  cohort <- profiled_cohort(fit, newdata, official, NULL, call)
  cohort <- add_results(cohort, official, cut, call)
  columns <- c(
    list(id = cohort$id),
    lapply(matrix_columns(cohort$mastery), mastery_status, undecided),
    if (!all(is.na(cohort$passed))) list(passed = cohort$passed)
  )
  structure(list2DF(columns), class = c("dcm_classification", "data.frame"))
}

mastery_statuses <- c("non-master", "undecided", "master")

mastery_status <- function(p, undecided) {
  master <- p >= max(undecided)
  code <- 1L + (master | p > min(undecided)) + master
  structure(code, levels = mastery_statuses, class = "factor")
}

status_columns <- function(x) {
  Filter(
    function(column) identical(levels(column), mastery_statuses),
    as.list(x)
  )
}

#' @rdname dcm_classify
#' @export
tidy.dcm_classification <- function(x, ...) {
  statuses <- status_columns(x)
  codes <- do.call(rbind, lapply(statuses, as.integer))
  new_table(
    id = rep(x$id, each = length(statuses)),
    attribute = rep(names(statuses), nrow(x)),
    status = factor(codes, 1:3, mastery_statuses)
  )
}

#' @rdname dcm_classify
#' @export
summary.dcm_classification <- function(object, ...) {
  statuses <- status_columns(object)
  count <- function(status) Reduce(`+`, lapply(statuses, `==`, status), 0L)
  situations <- list(
    "undecided on some attribute" = count("undecided") > 0,
    "undecided on every attribute" = count("undecided") == length(statuses)
  )
  passed <- Find(is.logical, object)
  if (!is.null(passed)) {
    situations <- c(situations, contradictions(
      passed, count("master"), count("non-master"), length(statuses)
    ))
  }
  candidates <- vapply(situations, sum, 0L, na.rm = TRUE)
  of <- vapply(situations, function(holds) sum(!is.na(holds)), 0L)
  new_table(
    situation = names(situations), candidates = candidates, of = of,
    share = candidates / of
  )
}

contradictions <- function(passed, mastered, lacking, attributes) {
  passers <- function(x) x[passed %in% TRUE]
  failers <- function(x) x[passed %in% FALSE]
  fewest <- min(failers(lacking), Inf, na.rm = TRUE)
  lacking <- passers(lacking)
  mastered <- failers(mastered)
  list(
    "passed, but a non-master of some attribute" = lacking > 0,
    "passed, but a non-master of every attribute" = lacking == attributes,
    "failed, but a master of some attribute" = mastered > 0,
    "failed, but a master of every attribute" = mastered == attributes,
    "passed, with more non-masteries than someone who failed" = lacking > fewest
  )
}
