#' Likelihood-ratio, score and Wald tests
#'
#' Tests that all slopes are zero, and then each term given all the others (a
#' type 3 analysis), over all of the term's columns. With \eqn{g} and \eqn{I}
#' the gradient and information of the full model, the statistics are
#' \eqn{2(\ell - \ell_0)}{2(l - l0)}, \eqn{g' I^{-1} g} at the reduced fit, and
#' \eqn{b' V^{-1} b} over the tested coefficients.
#'
#' Reduced models use the rows of the full one. Under Firth's method they keep
#' its penalty, and with raters they keep the random intercept, whose
#' variance the score test holds at its estimate in the reduced fit. What a term
#' shares with other terms can't be tested, and takes no degree of freedom. A
#' term inside an interaction is tested where its partners' columns are zero,
#' which depends on `coding`.
#'
#' @param fit A fit from [logit_fit()].
#' @return A data frame with `term` (`"(global)"` first), `test` (`"lr"`,
#'   `"score"` or `"wald"`), `statistic`, `df`, `p.value`, and the `reason`
#'   where a statistic is `NA`: an infinite estimate, for one, has no Wald test.
#' @examples
#' logit_tests(logit_fit(status ~ ethics + language + age, osce$candidates))
#' @export
logit_tests <- function(fit) {
  check_logit_fit(fit)
  assign <- attr(fit$x, "assign")
  labels <- term_names(fit)
  blocks <- lapply(seq_along(labels), function(term) which(assign == term))
  tests <- test_columns(logit_problem(fit), c(list(which(assign > 0)), blocks))
  terms <- rep(c("(global)", labels), each = 3)
  list2DF(c(list(term = terms), tests))
}

# Three rows for each block of column numbers.
test_columns <- function(problem, blocks) {
  found <- matrix(cpp_logit_tests(problem, lapply(blocks, `-`, 1L)), 4)
  statistic <- replace(c(found[-1, ]), is.nan(c(found[-1, ])), NA)
  df <- rep(as.integer(found[1, ]), each = 3)
  reason <- rep("an estimate is infinite, or has no variance", length(df))
  reason[rep(is.nan(found[2, ]), each = 3)] <- "a fit did not converge"
  reason[df == 0] <- "it adds nothing to the other terms"
  new_table(
    test = rep(c("lr", "score", "wald"), length(blocks)),
    statistic = statistic, df = df, p.value = chi_square_p(statistic, df),
    reason = replace(reason, !is.na(statistic), NA)
  )
}

chi_square_p <- function(statistic, df) {
  stats::pchisq(statistic, df, lower.tail = FALSE)
}

#' @rdname logit_methods
#' @export
anova.logit_fit <- function(object, ...) {
  call <- environment()
  fits <- list(object, ...)
  # glm's users write test = "Chisq" for what is the only test here.
  fits <- fits[rlang::names2(fits) != "test"]
  if (length(fits) == 1) {
    tests <- logit_tests(object)[-(1:3), ]
    return(list2DF(tests[tests$test == "lr", names(tests) != "test"]))
  }
  lapply(fits, check_logit_fit, "...", call)
  fits <- fits[order(vapply(fits, function(fit) sum(!fit$aliased), 0L))]
  tests <- do.call(
    rbind, Map(compare_fits, fits[-length(fits)], fits[-1], list(call))
  )
  new_table(
    model = vapply(fits, function(fit) {
      paste(fit$outcome_name, "~", deparse1(fit$recipe$terms[[2]]))
    }, ""),
    deviance = vapply(fits, function(fit) -2 * fit$log_likelihood, 0),
    statistic = c(NA, tests$statistic), df = c(NA, tests$df),
    p.value = c(NA, tests$p.value)
  )
}

# Testing the large model's columns beside the small one's works under any
# coding, and keeps one penalty and one design effect.
compare_fits <- function(small, large, call) {
  shared <- c("outcome", "weights", "sampling", "offset", "raters")
  problem <- logit_problem(small)
  if (!identical(problem[shared], logit_problem(large)[shared]) ||
    !identical(small$rows, large$rows)) {
    abort_input(
      c(
        "The fits must have the same rows, outcome, weights, offset and
         raters.",
        i = "Drop incomplete rows first. To test the raters, use
             {.fn logit_raters}."
      ),
      call
    )
  }
  problem$x <- cbind(small$x, large$x)
  problem$method <- large$method
  test <- test_columns(problem, list(ncol(small$x) + seq_len(ncol(large$x))))
  if (test$df[1] != sum(!large$aliased) - sum(!small$aliased)) {
    abort_input("Each fit must hold all terms of the smaller ones.", call)
  }
  test[1, ]
}
