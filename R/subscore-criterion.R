#' Does the pattern of subscores predict a criterion?
#'
#' Criterion-related profile analysis splits what subscores predict of an
#' outside measure, such as later performance, into their level and their
#' pattern.
#'
#' The criterion is regressed on the \eqn{K} subscores. The slopes less their
#' mean are the criterion pattern. A candidate's level is the mean of their
#' subscores, and their pattern score is the covariance of their subscores with
#' the criterion pattern. The two together predict as well as the full
#' regression. The F tests have \eqn{n - K - 1} denominator degrees of freedom.
#' The row `"pattern beyond level"` is the test of added value.
#'
#' A subscore is the proportion right of the items seen; an item counts for each
#' attribute that it measures. Candidates who lack a subscore or the criterion
#' are left out and counted.
#'
#' @inheritParams subscore_reliability
#' @param criterion A string naming a column of `data`, or a numeric vector with
#'   a value for each row.
#' @param x,object A result of `subscore_criterion()`.
#' @param ... Not used.
#' @return A list of class `subscore_criterion`, with `tests`, `pattern`
#'   (`attribute`, `slope`, `pattern`), `candidates` and `left_out`. `tidy()`
#'   and `summary()` give `tests`: `effect`, `r.squared`, `statistic`, `df`,
#'   `df.residual` and `p.value`.
#' @references Davison and Davenport (2002). Identifying criterion-related
#'   patterns of predictor scores using multiple regression. *Psychological
#'   Methods*, 7, 468-484.
#' @examples
#' # A simulated criterion: true mastery of the second domain.
#' outcome <- licensure$truth$mastery[[3]]
#' subscore_criterion(licensure$responses, licensure$qmatrix, outcome)
#' @export
subscore_criterion <- function(data, qmatrix, criterion, id = NULL,
                               scale = "proportion") {
  call <- environment()
  check_choice(scale, c("proportion", "z"))
  given <- column_or_vector(criterion, check_table(data))
  y <- as.double(as_numbers(given))
  check_each(given, is.infinite(y), "criterion", "numbers", call)
  column <- if (rlang::is_string(criterion)) criterion
  exam <- read_subscore_exam(data, qmatrix, id, call, besides = column)
  x <- proportions_right(exam$codes, exam$qmatrix)
  whole <- !is.na(rowSums(x) + y)
  check_criterion_sample(y[whole], ncol(x), call)
  found <- criterion_pattern(scale_subscores(x[whole, ], scale), y[whole], call)
  counts <- list(candidates = sum(whole), left_out = sum(!whole))
  new_result(c(found, counts), "subscore_criterion")
}

check_criterion_sample <- function(y, attributes, call) {
  if (length(y) < attributes + 2) {
    abort_input(
      "Only {length(y)} candidate{?s} ha{?s/ve} the criterion and every
       subscore; the regression needs {attributes + 2}.",
      call
    )
  }
  if (all(y == y[1])) abort_input("{.arg criterion} does not vary.", call)
}

criterion_pattern <- function(x, y, call) {
  regression <- stats::lm.fit(cbind(1, x), y)
  slopes <- regression$coefficients[-1]
  if (anyNA(slopes)) {
    abort_input(
      "The subscore of {.val {colnames(x)[is.na(slopes)]}} is constant, or
       follows from the others. Merge or remove that attribute.",
      call
    )
  }
  pattern <- slopes - mean(slopes)
  explained <- function(score) {
    if (stats::var(score) > 0) stats::cor(score, y)^2 else 0
  }
  list(
    tests = criterion_tests(
      explained(regression$fitted.values), explained(c(x %*% pattern)),
      explained(rowMeans(x)), nrow(x), ncol(x)
    ),
    pattern = new_table(
      attribute = colnames(x), slope = slopes, pattern = pattern
    )
  )
}

criterion_tests <- function(full, pattern, level, n, attributes) {
  explained <- c(full, pattern, level, full - level, full - pattern)
  unexplained <- 1 - c(full, pattern, level, full, full)
  df <- c(attributes, attributes - 1L, 1L, attributes - 1L, 1L)
  residual <- rep(n - attributes - 1L, 5)
  statistic <- (explained / df) / (unexplained / residual)
  new_table(
    effect = c(
      "level and pattern", "pattern", "level", "pattern beyond level",
      "level beyond pattern"
    ),
    r.squared = explained, statistic = statistic, df = df,
    df.residual = residual,
    p.value = stats::pf(statistic, df, residual, lower.tail = FALSE)
  )
}

#' @rdname subscore_criterion
#' @export
tidy.subscore_criterion <- function(x, ...) {
  x$tests
}

#' @rdname subscore_criterion
#' @export
summary.subscore_criterion <- function(object, ...) {
  tidy(object)
}

#' @rdname subscore_criterion
#' @export
print.subscore_criterion <- function(x, ...) {
  print_lines(paste0(
    "Criterion-related profile analysis of ",
    count_of(x$candidates, "candidate"),
    if (x$left_out > 0) {
      paste0(" (", format_count(x$left_out), " incomplete, and left out)")
    }
  ))
  tests <- x$tests
  tests$p.value <- format.pval(tests$p.value, digits = 2, eps = 1e-4)
  print_table("Variance explained", tests)
  print_table("Criterion pattern", x$pattern)
  invisible(x)
}
