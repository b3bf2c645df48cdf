# The groups and sampling weights of an exam's candidates.

add_sample <- function(exam, data, group, weights, call) {
  if (!is.null(group)) {
    group <- formula_as_name(group)
    exam$group <- read_categories(group, data, "group", call)
    exam$column_of_group <- if (rlang::is_string(group)) group else "group"
  }
  exam$weights <- read_weights(weights, data, call)
  counted <- is_counted(exam)
  if (!any(counted)) {
    abort_input(
      "No candidate has responses, a group and a weight above 0.", call
    )
  }
  exam$weights <- scale_weights(exam$weights, counted)
  drop_empty_groups(exam, counted)
}

# Who bears on the estimates and the statistics.
is_counted <- function(exam) {
  counted <- exam$answered > 0
  if (!is.null(exam$group)) counted <- counted & !is.na(exam$group)
  if (!is.null(exam$weights)) counted <- counted & exam$weights > 0
  counted
}

scale_weights <- function(weights, counted) {
  if (!is.null(weights)) weights / mean(weights[counted])
}

is_weighted <- function(exam) {
  any(abs(exam$weights[is_counted(exam)] - 1) > 1e-12)
}

# Each candidate's weight in a statistic: 0 for those who are not counted.
counting_weights <- function(exam) {
  (exam$weights %||% 1) * is_counted(exam)
}

drop_empty_groups <- function(exam, counted) {
  if (is.null(exam$group)) {
    exam$sizes <- sum(counted)
    return(exam)
  }
  exam$group <- factor(exam$group, levels(droplevels(exam$group[counted])))
  exam$sizes <- c(tapply(counting_weights(exam), exam$group, sum))
  exam
}

new_candidates_groups <- function(newdata, exam, call) {
  labels <- names(exam$sizes)
  if (is.null(labels)) {
    return(NULL)
  }
  column <- exam$column_of_group
  if (is.na(match_names(column, colnames(newdata), call))) {
    abort_input(
      "The fit has groups, so {.arg newdata} needs the column {.val {column}}.",
      call
    )
  }
  given <- as.character(read_categories(column, newdata, "group", call))
  wanted <- paste("one of the fit's groups:", list_some(labels))
  check_each(given, !given %in% c(labels, NA), column, wanted, call)
  factor(given, labels)
}

# The part of an exam that the engine reads, for some of its candidates.
select_candidates <- function(exam, rows) {
  list(
    codes = exam$codes[rows, , drop = FALSE], answered = exam$answered[rows],
    group = exam$group[rows], weights = exam$weights[rows]
  )
}

# The counted candidates' rows, group by group.
rows_by_group <- function(exam) {
  rows <- which(is_counted(exam))
  if (is.null(exam$group)) list(rows) else split(rows, exam$group[rows])
}
