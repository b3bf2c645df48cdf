# A cohort is a set of candidates with their mastery probabilities, and once
# add_results() has run, their scores and decisions.

profiled_cohort <- function(x, newdata, official, id, call) {
  if (is_model(x)) {
    if (!is.null(id)) {
      abort_input(
        "{.arg id} is for tables. A fit keeps the identifiers that
         {.fn dcm_fit} found.",
        call
      )
    }
    fit <- as_fit(x, frozen = TRUE, call = call)
    cohort <- fitted_cohort(fit, candidates_of(fit, newdata, call))
    return(c(cohort, list(table = newdata)))
  }
  if (!is.data.frame(x) && !is.matrix(x)) {
    abort_argument(x, "a fit or a table of probabilities", "x", call)
  }
  if (!is.null(newdata)) {
    abort_input("{.arg newdata} needs a fit in {.arg x}, not a table.", call)
  }
  named <- unlist(Filter(rlang::is_string, official))
  cohort <- read_probabilities(x, id, named, call)
  c(cohort, list(relative = cohort$mastery, converged = TRUE, table = x))
}

fitted_cohort <- function(fit, candidates) {
  mastery <- mastery_matrix(fit, candidates)
  list(
    fit = fit, id = candidates$id, codes = candidates$codes, mastery = mastery,
    relative = relative_mastery(fit, candidates, mastery),
    right = candidates$right, answered = candidates$answered,
    group = candidates$group, weights = candidates$weights,
    converged = fit$converged
  )
}

# The fit's own candidates, as the peers of late ones. Official results given
# for the late candidates say nothing of who passed among these.
earlier_cohort <- function(fit, official, cut) {
  if (is.null(fit$exam$codes)) {
    none <- matrix(0, 0, ncol(fit$exam$qmatrix))
    colnames(none) <- colnames(fit$exam$qmatrix)
    return(list(mastery = none, converged = fit$converged))
  }
  cohort <- fitted_cohort(fit, fit$exam)
  by_count <- is.null(unlist(official)) && is.null(why_no_score(cohort))
  if (!is.null(cut) && by_count) {
    cohort <- add_results(cohort, official, cut)
  }
  cohort
}

add_results <- function(cohort, official, cut, call = caller_env()) {
  cohort$score <- if (is.null(official$score)) {
    default_score(cohort, cut, call)
  } else {
    read_scores(official$score, cohort, call)
  }
  cohort$passed <- if (is.null(official$passed)) {
    cohort$score >= (cut %||% NA)
  } else {
    read_decisions(official$passed, cohort, call)
  }
  cohort
}

default_score <- function(cohort, cut, call) {
  reason <- if (!is.null(cut)) why_no_score(cohort)
  if (!is.null(reason)) {
    abort_input(c("{.arg cut} needs {.arg score} here.", i = "{reason}"), call)
  }
  score <- as.double(cohort$right %||% rep(NA, length(cohort$id)))
  score[which(cohort$answered == 0)] <- NA
  score
}

why_no_score <- function(cohort) {
  if (is.null(cohort$right)) {
    return("A table of probabilities does not say what candidates scored.")
  }
  short <- sum(tabulate(cohort$answered, ncol(cohort$codes) - 1))
  if (short > 0) {
    paste(
      "Responses are missing for", paste0(count_of(short, "candidate"), ","),
      "so numbers of right answers can't be held to one cut. Give the official",
      "scores, or code answers that were omitted, and earn nothing, as 0."
    )
  }
}

# A value for each candidate. A vector named by their identifiers may be in any
# order.
per_candidate <- function(x, cohort, arg, call) {
  if (rlang::is_string(x) && !is.null(cohort$table)) {
    return(column_or_vector(x, cohort$table, arg, call))
  }
  count <- length(cohort$id)
  if (!is.atomic(x) || length(x) != count) {
    wanted <- paste("a vector of", count_of(count, "value"))
    abort_argument(x, paste0(wanted, ", one for each candidate"), arg, call)
  }
  if (!is.null(names(x))) x <- x[places_by_name(names(x), cohort$id, arg, call)]
  plain_vector(x)
}

# Names that are no identifiers at all, such as row numbers from rowSums(), say
# nothing of the order. Names that match only in part are a mistake.
places_by_name <- function(names, ids, arg, call) {
  places <- match(id_text(ids), names)
  row_numbers <- anyNA(places) && identical(names, as.character(seq_along(ids)))
  if (all(is.na(places)) || row_numbers) {
    return(seq_along(ids))
  }
  if (anyNA(places)) {
    abort_input(
      c(
        "{.arg {arg}} is named by identifiers, but has no value for
         {.val {id_text(ids[is.na(places)][1])}}.",
        i = "Correct the names; or, if the values are in the candidates' order,
             remove them with {.fn unname}."
      ),
      call
    )
  }
  places
}

read_scores <- function(score, cohort, call) {
  given <- per_candidate(score, cohort, "score", call)
  numbers <- as.double(as_numbers(given))
  wanted <- "numbers (a file with decimal commas is read with dec = \",\")"
  check_each(given, is.infinite(numbers), "score", wanted, call)
  numbers
}

read_decisions <- function(passed, cohort, call) {
  given <- per_candidate(passed, cohort, "passed", call)
  numbers <- as_numbers(given)
  if (is.character(given)) {
    words <- match(tolower(trim_text(given)), c("fail", "pass")) - 1
    numbers <- ifelse(is.na(words), numbers, words)
  }
  bad <- !is.na(numbers) & !numbers %in% 0:1
  check_each(given, bad, "passed", "logical, 0 and 1, or pass and fail", call)
  numbers == 1
}
