#' Pass and fail in an OSCE
#'
#' A candidate passes with a total of at least the exam's cut, and at least
#' `min_stations` stations passed. One who lacks a station's score or status
#' gets no decision.
#'
#' A station passed by its cut is decided by its own score, and so can't be
#' tested for DIF against that score's components. Give `passing` to take the
#' station's status from the examiner's global rating.
#'
#' @inheritParams osce_cuts
#' @param cuts A result of [osce_cuts()].
#' @param min_stations A whole number of stations, or `NULL` for two thirds of
#'   them, rounded up: 8 of 12.
#' @param passing The ratings that pass a station, or `NULL` to compare its
#'   score with its cut.
#' @param x A result of `osce_decide()`.
#' @return A list of class `osce_decisions` with two data frames. `candidates`,
#'   also from `tidy()`, has `id`, `total`, `stations_passed` and `status`
#'   ("pass", "fail" or `NA`). `stations` has `id`, `station` and `status` for
#'   each row of `data`.
#' @inherit dtf_exam references
#' @examples
#' osce_decide(osce$stations, osce_cuts(osce$stations),
#'   passing = c("borderline satisfactory", "good", "excellent")
#' )
#' @export
osce_decide <- function(data, cuts, min_stations = NULL, passing = NULL,
                        id = "id", station = "station", score = "score",
                        rating = "rating") {
  call <- environment()
  check_class(cuts, "osce_cuts", "a result of osce_cuts()")
  marks <- read_marks(check_table(data), id, station, score, call)
  station_cuts <- cuts_of_stations(cuts, levels(marks$station), call)
  count <- length(station_cuts)
  min_stations <- min_stations %||% ceiling(2 * count / 3)
  check_whole(min_stations, max = count)
  passed <- reaches(marks$score, station_cuts[marks$station])
  if (!is.null(passing)) {
    ratings <- read_ratings(data, rating, call)
    passed <- ratings %in% check_ratings(passing, ratings, "passing", call)
    passed[is.na(ratings)] <- NA
  }
  stations <- new_table(
    id = marks$ids[marks$candidate], station = as.character(marks$station),
    status = pass_or_fail(passed)
  )
  new_result(
    list(
      candidates = decide_candidates(marks, passed, cuts$exam, min_stations),
      stations = stations, cut = cuts$exam, min_stations = min_stations,
      by_rating = !is.null(passing)
    ),
    "osce_decisions"
  )
}

cuts_of_stations <- function(cuts, stations, call) {
  known <- cuts$stations$station
  odd <- c(setdiff(stations, known), setdiff(known, stations))
  if (length(odd) > 0) {
    abort_input(
      "{.arg data} and {.arg cuts} must have the same stations, but only one has
       {.val {odd[1]}}.",
      call
    )
  }
  cuts$stations$cut[match(stations, known)]
}

# A score that equals the cut passes, whatever rounding did to either.
reaches <- function(score, cut) {
  score >= cut - 1e-12 * abs(cut)
}

pass_or_fail <- function(passed) {
  c("fail", "pass")[passed + 1]
}

decide_candidates <- function(marks, passed, cut, min_stations) {
  total <- rowSums(marks$table)
  count <- tabulate(marks$candidate[which(passed)], length(marks$ids))
  count[marks$candidate[is.na(passed)]] <- NA
  decision <- reaches(total, cut) & count >= min_stations
  new_table(
    id = marks$ids, total = total, stations_passed = count,
    status = pass_or_fail(replace(decision, is.na(total + count), NA))
  )
}

#' @rdname osce_decide
#' @export
tidy.osce_decisions <- function(x, ...) {
  x$candidates
}

#' @export
summary.osce_decisions <- function(object, ...) {
  decided <- object$candidates[!is.na(object$candidates$status), ]
  table(
    `total reached` = reaches(decided$total, object$cut),
    `enough stations` = decided$stations_passed >= object$min_stations
  )
}

#' @export
print.osce_decisions <- function(x, ...) {
  status <- x$candidates$status
  print_lines(
    paste0(
      format_count(sum(status %in% "pass")), " of ",
      count_of(sum(!is.na(status)), "candidate"), " pass, with a total of ",
      format_fixed(x$cut, 2), " or more and at least ",
      count_of(x$min_stations, "station"), " passed by ",
      if (x$by_rating) "global rating." else "cut score."
    ),
    if (anyNA(status)) {
      paste0(
        "No decision, for lack of a station's score or status: ",
        list_some(id_text(x$candidates$id[is.na(status)])), "."
      )
    }
  )
  invisible(x)
}
