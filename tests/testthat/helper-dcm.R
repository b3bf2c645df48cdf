# The likelihood and posterior the slow way, from a fit's public tables alone.
slow_posterior <- function(fit, responses) {
  success <- dcm_item_probabilities(fit)
  classes <- dcm_classes(fit)
  x <- as.matrix(responses[rownames(success)])
  right <- !is.na(x) & x == 1
  wrong <- !is.na(x) & x == 0
  joint <- right %*% log(success) + wrong %*% log(1 - success) +
    rep(log(classes$proportion), each = nrow(x))
  peak <- apply(joint, 1, max)
  total <- peak + log(rowSums(exp(joint - peak)))
  posterior <- unname(exp(joint - total))
  list(
    log_likelihood = sum(total), posterior = posterior, log_joint = joint,
    mastery = posterior %*% class_digits(classes$class),
    classes = classes$class, right = right, wrong = wrong
  )
}

# The targets are the highest log-likelihoods known from GDINA, CDM and long
# searches. Each fit is checked the slow way, so a higher one is no artefact.
expect_reaches <- function(exam, target, ...) {
  fit <- suppressMessages(dcm_fit(exam$responses, exam$qmatrix, ...))
  testthat::expect_true(fit$converged)
  testthat::expect_gte(c(logLik(fit)), target - 0.01)
  slow <- slow_posterior(fit, exam$responses)
  testthat::expect_equal(c(logLik(fit)), slow$log_likelihood, tolerance = 1e-12)
  invisible(fit)
}

# Converged much further than GDINA's default.
gdina_fit <- function(exam, ...) {
  testthat::skip_if_not_installed("GDINA")
  GDINA::GDINA(exam$responses[rownames(exam$qmatrix)], exam$qmatrix,
    verbose = 0, control = list(conv.crit = 1e-7, maxitr = 5000), ...
  )
}

# Every attribute has three items of its own, so all is well determined.
firm_exam <- function(seed = 1, n = 1500, missing = 0, ...) {
  pairs <- 1 - diag(3)
  exam <- sim_dcm(n, rbind(diag(3)[rep(1:3, 3), ], pairs, 1), seed = seed, ...)
  blank <- withr::with_seed(seed + 1, stats::runif(n * 12) < missing)
  exam$responses[-(1:2)][matrix(blank, n)] <- NA
  exam
}

fit_tightly <- function(exam, ...) {
  fit_once(exam, ..., control = list(tolerance = 1e-10))
}

expect_draws <- function(figure) {
  withr::local_pdf(NULL)
  testthat::expect_silent(print(figure))
}

class_digits <- function(labels) {
  do.call(rbind, lapply(strsplit(labels, ""), as.integer))
}

random_qmatrix <- function(items, attributes, most = min(attributes, 4)) {
  rows <- lapply(sample.int(most, items, replace = TRUE), function(size) {
    as.integer(seq_len(attributes) %in% sample.int(attributes, size))
  })
  q <- do.call(rbind, rows)
  q[cbind(sample.int(items, attributes), seq_len(attributes))] <- 1L
  q
}

# A simulated exam on a random Q-matrix, with a share of responses missing.
random_exam <- function(seed, n = 300, items = 14, attributes = 3, missing = 0,
                        ...) {
  withr::local_seed(seed)
  exam <- sim_dcm(n, random_qmatrix(items, attributes), ...)
  for (item in rownames(exam$qmatrix)[-1]) {
    exam$responses[[item]][stats::runif(n) < missing] <- NA
  }
  exam
}

fit_once <- function(exam, ..., control = list()) {
  control <- do.call(dcm_control, utils::modifyList(list(starts = 1), control))
  dcm_fit(exam$responses, exam$qmatrix, ..., control = control)
}

mastery_values <- function(...) {
  unname(as.matrix(dcm_mastery(...)[-1]))
}

ecpe_exam <- function() {
  testthat::skip_if_not_installed("CDM")
  q <- CDM::data.ecpe$q.matrix
  names(q) <- c("morphosyntactic", "cohesive", "lexical")
  list(responses = CDM::data.ecpe$data, qmatrix = q)
}

ecpe_fit <- function(...) {
  exam <- ecpe_exam()
  dcm_fit(exam$responses, exam$qmatrix, ...)
}

fraction_exam <- function() {
  testthat::skip_if_not_installed("CDM")
  list(
    responses = CDM::fraction.subtraction.data,
    qmatrix = CDM::fraction.subtraction.qmatrix
  )
}

timss_exam <- function(attributes = 7) {
  testthat::skip_if_not_installed("CDM")
  q <- if (attributes == 7) {
    CDM::data.timss07.G4.py
  } else {
    CDM::data.timss07.G4.lee
  }
  list(responses = CDM::data.timss07.G4.lee$data, qmatrix = q$q.matrix)
}

expect_refusal <- function(object, regexp) {
  error <- testthat::expect_error(object, class = "examlens_error")
  testthat::expect_match(gsub("\\s+", " ", conditionMessage(error)), regexp)
}
