#' Standardise sub-scores
#'
#' Gives `mean + sd * z`, where z is the distance from the cohort's mean in its
#' standard deviations. Scores are not clipped, and missing ones stay missing.
#'
#' @param x A numeric vector, or a matrix or data frame with a sub-score in each
#'   column.
#' @param mean,sd Numbers: the mean and standard deviation of the result.
#' @return `x`, with its scores standardised.
#' @inherit dtf_exam references
#' @examples
#' osce_standardize(c(61, 70, 74, 83))
#' @export
osce_standardize <- function(x, mean = 500, sd = 100) {
  call <- environment()
  check_number(mean)
  check_number(sd, min = 0)
  if (is.null(dim(x))) {
    scores <- standard_scores(x, "x", mean, sd, call)
    return(rlang::set_names(scores, names(x)))
  }
  names <- colnames(check_table(x)) %||% seq_len(ncol(x))
  columns <- lapply(seq_len(ncol(x)), function(j) {
    standard_scores(table_column(x, j, call), names[j], mean, sd, call)
  })
  if (is.matrix(x)) {
    return(array(unlist(columns), dim(x), dimnames(x)))
  }
  x[] <- columns
  x
}

standard_scores <- function(values, name, centre, scale, call) {
  if (!is.atomic(values)) abort_argument(values, "numbers", "x", call)
  numbers <- read_measurements(values, name, "The sub-score", call)
  known <- function(x) if (anyNA(x)) x[!is.na(x)] else x
  centred <- numbers - mean(known(numbers))
  deviations <- known(centred)
  spread <- sqrt(drop(crossprod(deviations)) / (length(deviations) - 1))
  if (!isTRUE(spread > 0)) {
    abort_input(
      "The sub-score {.val {name}} needs two different values or more.", call
    )
  }
  centre + centred * (scale / spread)
}
