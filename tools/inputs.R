# The exam that run.R analyses: the bundled one, or the user's files.

read_inputs <- function(chosen) {
  if (length(chosen$files) == 0) {
    exam <- examlens::licensure
    exam$cut <- chosen$cut %||% exam$cut
    label <- "The bundled licensure exam (simulated data)"
    return(c(exam, list(label = label, wording = list(exam = label))))
  }
  read <- function(path) {
    examlens::read_exam_file(path, encoding = chosen$encoding, dec = chosen$dec)
  }
  exam <- list(
    responses = read(chosen$files[1]), qmatrix = read(chosen$files[2]),
    cut = chosen$cut, label = paste(chosen$files, collapse = " with ")
  )
  exam$id <- chosen$id %||% identifier_column(exam$responses, chosen$score)
  if (is.null(chosen$key)) exam else score_exam(exam, read(chosen$key), chosen)
}

# Row numbers in place of real identifiers would send reports to other people.
# A column whose values mostly differ counts, so that a repeat is refused later.
identifier_column <- function(responses, score) {
  names <- names(responses)
  if ("id" %in% tolower(names)) {
    return(NULL)
  }
  distinct <- vapply(responses, function(x) length(unique(x)), 0)
  likely <- which(distinct > nrow(responses) / 2 & !names %in% score)
  if (length(likely) == 0) {
    message("No column holds identifiers: candidates go by their row numbers.")
    return(NULL)
  }
  if (likely[1] != 1) {
    stop(
      "Name the column of identifiers with --id. Is it ",
      names[likely[1]],
      "?"
    )
  }
  message("Taking the identifiers from the first column, ", names[1], ".")
  names[1]
}

# `keyed` names the items that the key scores.
score_exam <- function(exam, key, chosen) {
  # An option that was not given must stay missing, not become NULL.
  given <- Filter(length, list(
    id = exam$id, omitted = chosen[["omitted"]], omit_codes = chosen[["omit"]],
    not_presented = chosen$unseen
  ))
  scored <- do.call(
    examlens::score_responses,
    c(list(exam$responses, key), given)
  )
  listed <- tolower(names(scored)) %in% tolower(c(names(key), unlist(key)))
  changed <- !mapply(identical, exam$responses, scored)
  exam$keyed <- names(Filter(is_scored, scored[listed | changed]))
  exam$responses <- scored
  exam
}

is_scored <- function(column) {
  !all(is.na(column)) && all(column %in% c(0, 1, NA))
}

# The default score counts only the model's items, and decides who passes.
# Without a key, other scored columns may rightly be pretest items.
check_all_counted <- function(exam, fit) {
  unused <- unlist(fit$exam$left_out[c("other_columns", "unscored_items")])
  uncounted <- intersect(names(Filter(is_scored, exam$responses)), unused)
  keyed <- intersect(uncounted, exam$keyed)
  if (length(keyed) > 0) {
    stop(
      "The key scores ", toString(keyed),
      ", with no domain in the Q-matrix, so scores would be too low. Give a ",
      "domain, mark the item as pretest or withdrawn, or give --score."
    )
  }
  if (length(uncounted) > 0) {
    message(
      "Scores leave out ", toString(uncounted), ", with no domain in the ",
      "Q-matrix. If the cut counts these, give --score."
    )
  }
}

official_column <- function(responses, column, option) {
  if (!is.null(column) && !column %in% names(responses)) {
    stop("There is no column ", column, " for ", option, ".")
  }
  if (!is.null(column)) responses[[column]]
}
