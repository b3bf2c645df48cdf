#' Differential functioning of an exam or its stations
#'
#' Asks whether candidates who are alike in their matching scores, but belong to
#' different groups, have different odds of passing: the whole exam
#' (`dtf_exam()`), or each station (`dif_stations()`). All matching scores and
#' all group indicators enter one logistic model. For one score \eqn{s} and one
#' indicator \eqn{g}, the log odds of passing are
#' \eqn{b_0 + b_1 s + b_2 g + b_3 s g}{b0 + b1 s + b2 g + b3 s g}, in which
#' \eqn{b_2}{b2} is the uniform effect and \eqn{b_3}{b3} the non-uniform one.
#'
#' # Procedures
#'
#' `"complete"` gives every indicator two likelihood-ratio tests: of its main
#' effect (uniform), and of its interactions with the matching scores, added
#' alone to the model of main effects (non-uniform). Verdicts follow p-values
#' adjusted over all tests in the call, and are "non-uniform" if both are
#' significant.
#'
#' `"three_step"` is the procedure of Gong (2012). It Wald-tests each indicator;
#' then adds the interactions of the significant ones, and Wald-tests each; then
#' keeps the significant interactions. It seldom finds curves that cross, and
#' without `adjust` it flags something in about a third of unbiased models with
#' seven indicators.
#'
#' # What can't be tested
#'
#' A unit is "not testable", with its reason, if its outcome never varies or is
#' a cut on the matching scores; an indicator, if it has one level there or
#' repeats other variables. The rest go on. Where a sparse group separates the
#' outcomes the fit is Firth's, with profile limits; with `rater` such a group
#' keeps its likelihood-ratio test and gets a one-sided limit. A level in which
#' all pass or all fail takes no part in the test of interactions.
#'
#' # Unreliable matching scores
#'
#' Where groups differ in ability, error in the matching scores looks like bias.
#' Given `match_reliability`, each score is replaced by its expected true score
#' given all scores and indicators (regression calibration), and standard errors
#' and tests allow for that estimate. Errors are taken to be independent of each
#' other and of the outcome. Bias that is inside the matching scores can never
#' be seen: "not detected" does not mean that there is none.
#'
#' @param data A data frame.
#' @param formula The outcome and its matching scores, such as
#'   `status ~ score1 + score2`. For `dif_stations()` it may be a list with a
#'   formula for each station: named after the values of `station` for long
#'   data, or alone for data with a row for each candidate. In long data, a
#'   station is not matched on a score that it lacks altogether.
#' @param groups The group indicators: a formula such as `~ gender + age`,
#'   column names, or one vector. Text and factors are categories, and so are
#'   numbers with two values or up to nine whole ones. Other numbers are
#'   continuous; `factor()` and `I()` say otherwise.
#' @param station A column name or a vector that gives each row's station, or
#'   `NULL` with a list of formulas.
#' @param procedure `"complete"` or `"three_step"`; see Procedures.
#' @param alpha The significance level. Limits have the level `1 - alpha`.
#' @param adjust A method of [stats::p.adjust()], or `NULL` for `"holm"` under
#'   the complete procedure and `"none"` under the three steps.
#' @param match_reliability The reliabilities of the matching scores in the
#'   whole cohort, above 0 and up to 1: one number, one for each score, or a
#'   vector named after the scores. `NULL` makes no correction.
#' @param match_form `"linear"`, or `"spline"` for a natural spline with four
#'   degrees of freedom in each score. Interactions stay linear.
#' @param rater A column name or a vector that identifies examiners or sites,
#'   who get a random intercept in every model; or `NULL`. With a list of
#'   formulas and no `station`, it may be a column name for each.
#' @inheritParams logit_fit
#' @return A list of class `dif_study`; see [dif_methods] for its tables,
#'   [dif_tables()] for those of the report, and [dif_plots].
#' @references Gong, J. (2012). *Detection of Differential Test Functioning
#'   (DTF) and Differential Item Functioning (DIF) in MCCQE Part II Using
#'   Logistic Models*.
#'
#' Swaminathan, H., and Rogers, H. J. (1990). Detecting differential item
#' functioning using logistic regression procedures. *Journal of Educational
#' Measurement*, 27, 361-370.
#' @seealso [dif_items()], [dif_influence()], [dif_bootstrap()], [dif_stack()],
#'   [logit_raters()]
#' @examples
#' groups <- ~ gender + age + language + attempt + training + university + years
#' dtf_exam(
#'   osce$candidates,
#'   status ~ rapport + data_gathering + problem_solving + ethics, groups
#' )
#' dif_stations(
#'   osce$stations, status ~ checklist + written + communication, groups,
#'   station = "station"
#' )
#' @export
dtf_exam <- function(data, formula, groups, procedure = "complete",
                     alpha = 0.05, adjust = NULL, event = NULL,
                     coding = "reference", reference = NULL, rater = NULL,
                     weights = NULL, weight_type = "sampling",
                     match_reliability = NULL, match_form = "linear") {
  call <- environment()
  check_table(data)
  settings <- read_dif_settings(call)
  cohort <- read_cohort(data, groups, call)
  cohort$raters <- read_categories(rater, data, "rater", call)
  sheet <- new_sheet("exam", read_matched_outcome(formula, data, call), cohort)
  new_study("exam", list(sheet), settings, call)
}

#' @rdname dtf_exam
#' @export
dif_stations <- function(data, formula, groups, station = NULL,
                         procedure = "complete", alpha = 0.05, adjust = NULL,
                         event = NULL, coding = "reference", reference = NULL,
                         rater = NULL, weights = NULL, weight_type = "sampling",
                         match_reliability = NULL, match_form = "linear") {
  call <- environment()
  check_table(data)
  settings <- read_dif_settings(call)
  cohort <- read_cohort(data, groups, call)
  sheets <- if (is.null(station)) {
    wide_sheets(data, formula, rater, cohort, call)
  } else {
    cohort$raters <- read_categories(rater, data, "rater", call)
    stations <- read_stations(station, data, call)
    long_sheets(data, formula, stations, cohort, call)
  }
  new_study("station", sheets, settings, call)
}

# A list: the `outcome` as response codes, its `name` and `labels`, and the
# matching `scores` with their `sources`.
read_matched_outcome <- function(formula, data, call) {
  check_formula(formula, 2, "status ~ score1 + score2", "formula", call)
  terms <- additive_terms(formula, data, "formula", call)
  values <- formula_values(terms, data, "formula", call)
  outcome <- read_outcome(values[[1]], names(values)[1], call$event, call)
  codes <- cpp_encode_responses(list(outcome$codes), 1L, nrow(data))
  c(
    list(outcome = codes, name = names(values)[1], labels = outcome$labels),
    read_matching(values[-1], attr(values, "sources"), call)
  )
}

# A list: the `scores`, named vectors, of which a matrix gives one for each
# column; and the `sources` of those that are no column of the data.
read_matching <- function(values, sources, call) {
  scores <- list()
  for (k in seq_along(values)) {
    name <- names(values)[k]
    numbers <- read_measurements(values[[k]], name, "The matching score", call)
    if (NCOL(numbers) == 1) {
      scores <- c(scores, rlang::set_names(list(as.vector(numbers)), name))
      next
    }
    names <- paste0(name, seq_len(ncol(numbers)))
    scores <- c(scores, matrix_columns(unclass(numbers), names))
    sources[names] <- lapply(seq_along(names), function(j) {
      bquote(.(sources[[name]] %||% as.name(name))[, .(j)])
    })
  }
  list(scores = scores, sources = sources)
}

read_stations <- function(station, data, call) {
  stations <- read_categories(station, data, "station", call)
  if (anyNA(stations)) {
    abort_input(
      c(
        "Row {which(is.na(stations))[1]} has no {.arg station}.",
        i = "Give it one, or remove the row."
      ),
      call
    )
  }
  stations
}

wide_sheets <- function(data, formulas, rater, cohort, call) {
  if (!is.list(formulas) || length(formulas) == 0) {
    abort_input(
      "Give {.arg station} for long data, or a list of formulas in
       {.arg formula} for data with a row for each candidate.",
      call
    )
  }
  outcomes <- lapply(formulas, read_matched_outcome, data, call)
  units <- rlang::names2(formulas)
  units[units == ""] <- vapply(outcomes, `[[`, "", "name")[units == ""]
  if (anyDuplicated(units)) {
    abort_input(
      "Two formulas are for the station {.val {units[duplicated(units)][1]}}.
       Give each a name of its own.",
      call
    )
  }
  each_has_own <- is.character(rater) && length(rater) == length(formulas)
  raters <- if (each_has_own) as.list(rater) else list(rater)
  unname(Map(function(unit, outcome, rater) {
    cohort$raters <- read_categories(rater, data, "rater", call)
    new_sheet(unit, outcome, cohort)
  }, units, outcomes, raters))
}

long_sheets <- function(data, formula, stations, cohort, call) {
  outcomes <- if (is.list(formula)) {
    check_station_names(names(formula), levels(stations), call)
    lapply(formula[levels(stations)], read_matched_outcome, data, call)
  } else {
    list(read_matched_outcome(formula, data, call))
  }
  unname(Map(function(unit, outcome, rows) {
    outcome$outcome <- outcome$outcome[rows, , drop = FALSE]
    scores <- lapply(outcome$scores, `[`, rows)
    lacking <- vapply(scores, function(x) is.na(x[1]) && all(is.na(x)), TRUE)
    outcome$scores <- scores[!lacking | all(lacking)]
    new_sheet(unit, outcome, take_candidates(cohort, rows))
  }, levels(stations), outcomes, split(seq_along(stations), stations)))
}

check_station_names <- function(names, stations, call) {
  odd <- c(
    setdiff(stations, names), setdiff(names, stations), names[duplicated(names)]
  )
  if (length(odd) > 0) {
    abort_input(
      c(
        "{.arg formula} must have one formula for each station, by name.",
        x = "That fails for {.val {odd[1]}}.",
        i = "The stations are: {list_some(stations)}."
      ),
      call
    )
  }
}
