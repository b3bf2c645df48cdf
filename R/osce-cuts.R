#' Cut scores of an OSCE
#'
#' Under the modified borderline group method, a station's cut is the mean score
#' of the candidates whom examiners rated borderline. Under borderline
#' regression it is the value, at the borderline rating, of the line that
#' predicts scores from ratings. The exam's cut is the sum of the stations' plus
#' `sems` standard errors of measurement, where
#' \eqn{SEM = SD \sqrt{1 - \alpha}}{SEM = SD sqrt(1 - alpha)} from the standard
#' deviation of the totals and Cronbach's alpha across stations, among
#' candidates with every score.
#'
#' @param data A data frame with a row for each candidate at each station.
#' @param borderline The ratings that are borderline, or `NULL` for those whose
#'   text has that word. The regression is read at their mean.
#' @param method `"borderline_group"` or `"borderline_regression"`, which needs
#'   ratings that are numbers or a factor with its levels in order.
#' @param id,station,score,rating The names of the columns that hold the
#'   candidate, the station, the station's score and the global rating.
#' @param sem A number of 0 or more to use as the SEM, or `NULL`.
#' @param sems A number: how many SEMs to add.
#' @param x A result of `osce_cuts()`.
#' @param ... Unused.
#' @return A list of class `osce_cuts`, with the `exam`'s cut, `sem`, `alpha`
#'   and `stations`. That table, also from `tidy()`, has each `station`'s `cut`,
#'   its `n` candidates with a score and a rating, and how many were
#'   `borderline`.
#' @inherit dtf_exam references
#' @seealso [osce_decide()]
#' @examples
#' osce_cuts(osce$stations)
#' osce_cuts(osce$stations, method = "borderline_regression")
#' @export
osce_cuts <- function(data, borderline = NULL, method = "borderline_group",
                      id = "id", station = "station", score = "score",
                      rating = "rating", sem = NULL, sems = 1) {
  call <- environment()
  check_choice(method, c("borderline_group", "borderline_regression"))
  if (!is.null(sem)) check_number(sem, min = 0)
  check_number(sems)
  marks <- read_marks(check_table(data), id, station, score, call)
  ratings <- read_ratings(data, rating, call)
  borderline <- borderline_ratings(borderline, ratings, call)
  stations <- station_cuts(marks, ratings, borderline, method, call)
  error <- measurement_error(marks$table)
  if (is.null(sem) && is.na(error$sem) && sems != 0) {
    abort_input(
      "The SEM needs two stations or more, and candidates with every score and
       different totals. Give {.arg sem}.",
      call
    )
  }
  sem <- sem %||% error$sem
  exam <- sum(stations$cut) + if (sems == 0) 0 else sems * sem
  new_result(
    list(
      stations = stations, exam = exam, sem = sem, sems = sems,
      alpha = error$alpha, method = method, borderline = borderline
    ),
    "osce_cuts"
  )
}

# Each row's `candidate` (a position in `ids`), `station` and `score`, and the
# `table` of scores: candidates by stations.
read_marks <- function(data, id, station, score, call) {
  ids <- column_or_vector(id, data, "id", call)
  check_identifiers_present(ids, call)
  check_identifiers_exact(ids, call)
  candidates <- find_patterns(list(ids), length(ids))
  marks <- list(
    ids = ids[candidates$first], candidate = candidates$number,
    station = read_stations(station, data, call),
    score = read_measurements(
      column_or_vector(score, data, "score", call), "score", "The column", call
    )
  )
  c(marks, list(table = spread_marks(marks, call)))
}

spread_marks <- function(marks, call) {
  size <- c(length(marks$ids), nlevels(marks$station))
  check_memory(
    8 * prod(size), "A table of this many candidates by stations",
    "Check that `id` and `station` name the right columns.", call
  )
  cell <- marks$candidate + size[1] * (as.integer(marks$station) - 1L)
  twice <- match(TRUE, tabulate(cell) > 1L)
  if (!is.na(twice)) abort_repeated_mark(marks, which(cell == twice), call)
  replace(array(NA_real_, size), cell, marks$score)
}

abort_repeated_mark <- function(marks, rows, call) {
  abort_input(
    "Rows {rows[1]} and {rows[2]} are both candidate
     {.val {id_text(marks$ids[marks$candidate[rows[1]]])}} at station
     {.val {as.character(marks$station[rows[1]])}}. Keep one, or average them.",
    call
  )
}

# A factor keeps its unused levels, which are steps of the scale.
read_ratings <- function(data, rating, call) {
  if (!rlang::is_string(rating)) {
    abort_argument(rating, "a column name", "rating", call)
  }
  values <- named_columns(rating, data, "rating", call)[[1]]
  if (is.character(values)) {
    values <- replace(trim_text(values), is_blank(values), NA)
  }
  values
}

rating_scale <- function(ratings) {
  levels(ratings) %||% sort(unique(ratings))
}

check_ratings <- function(chosen, ratings, arg, call) {
  scale <- rating_scale(ratings)
  if (!is.atomic(chosen) || length(chosen) == 0 || !all(chosen %in% scale)) {
    abort_input(
      "{.arg {arg}} must give some of the ratings: {list_some(scale)}.", call
    )
  }
  scale[scale %in% chosen]
}

borderline_ratings <- function(borderline, ratings, call) {
  scale <- rating_scale(ratings)
  worded <- scale[grepl("borderline", scale, ignore.case = TRUE)]
  check_ratings(borderline %||% worded, ratings, "borderline", call)
}

station_cuts <- function(marks, ratings, borderline, method, call) {
  known <- !is.na(marks$score) & !is.na(ratings)
  rows <- split(which(known), marks$station[known])
  on_border <- ratings %in% borderline
  cuts <- if (method == "borderline_group") {
    vapply(rows, function(own) mean(marks$score[own[on_border[own]]]), 0)
  } else {
    regression_cuts(marks$score, ratings, borderline, rows, call)
  }
  if (anyNA(cuts)) {
    abort_input(
      c(
        "Station {.val {names(rows)[is.na(cuts)][1]}} has no cut.",
        x = if (method == "borderline_group") {
          "No candidate with a score was rated borderline there; try
           {.code method = \"borderline_regression\"}."
        } else {
          "It needs scores at two different ratings."
        }
      ),
      call
    )
  }
  new_table(
    station = names(rows), cut = cuts, n = lengths(rows),
    borderline = vapply(rows, function(own) sum(on_border[own]), 0L)
  )
}

regression_cuts <- function(scores, ratings, borderline, rows, call) {
  if (is.character(ratings)) {
    abort_input(
      "Borderline regression needs the ratings in order. Make them numbers, or a
       factor with its levels from worst to best.",
      call
    )
  }
  if (is.factor(ratings)) borderline <- match(borderline, levels(ratings))
  steps <- as.double(ratings) - mean(borderline)
  vapply(rows, function(own) {
    slope <- stats::cov(steps[own], scores[own]) / stats::var(steps[own])
    mean(scores[own]) - slope * mean(steps[own])
  }, 0)
}

measurement_error <- function(scores) {
  scores <- scores[stats::complete.cases(scores), , drop = FALSE]
  stations <- ncol(scores)
  total <- stats::var(rowSums(scores))
  if (stations < 2 || !isTRUE(total > 0)) {
    return(list(alpha = NA_real_, sem = NA_real_))
  }
  alpha <- stations / (stations - 1) *
    (1 - sum(apply(scores, 2, stats::var)) / total)
  list(alpha = alpha, sem = sqrt(total * max(1 - alpha, 0)))
}

#' @rdname osce_cuts
#' @export
tidy.osce_cuts <- function(x, ...) {
  x$stations
}

#' @export
summary.osce_cuts <- function(object, ...) {
  object$stations
}

#' @export
print.osce_cuts <- function(x, ...) {
  print_lines(
    paste0(
      "Cut scores by ", sub("_", " ", x$method), " (borderline: ",
      list_some(x$borderline), ")"
    ),
    paste0(
      "Exam cut ", format_fixed(x$exam, 2), ": the sum of the stations' cuts",
      if (x$sems != 0) {
        paste0(" plus ", x$sems, " SEM of ", format_fixed(x$sem, 2))
      },
      ".", if (!is.na(x$alpha)) paste0(" Alpha ", format_fixed(x$alpha, 3), ".")
    )
  )
  print_block(text_table(list(
    Station = x$stations$station, Cut = format_decimals(x$stations$cut, 2),
    Candidates = format_count(x$stations$n),
    Borderline = format_count(x$stations$borderline)
  )))
  invisible(x)
}
