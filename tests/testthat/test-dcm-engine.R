expect_slow_way <- function(fit, responses) {
  slow <- slow_posterior(fit, responses)
  expect_equal(c(logLik(fit)), slow$log_likelihood, tolerance = 1e-12)
  expect_near(mastery_values(fit), slow$mastery, 1e-10)
  expect_near(engine_score(fit, fit$exam, "posterior"), slow$posterior, 1e-10)
  modes <- augment(fit)
  chosen <- cbind(seq_along(modes$id), match(modes$.class, slow$classes))
  highest <- apply(slow$posterior, 1, max)
  expect_near(slow$posterior[chosen], highest, 1e-10)
  expect_near(modes$.probability, highest, 1e-10)
}

test_that("every kernel gives the slow way's likelihood and posterior", {
  for (seed in 1:24) {
    exam <- random_exam(seed,
      n = 90 + seed, items = 10 + seed, attributes = 1 + seed %% 9,
      missing = c(0, 0.02, 0.4)[1 + seed %% 3]
    )
    for (kernel in cpp_dcm_kernels()) {
      fit <- fit_once(exam, control = list(kernel = kernel, tolerance = 1))
      expect_slow_way(fit, exam$responses)
    }
  }
})

test_that("a 2,000-item test neither overflows nor underflows", {
  for (missing in c(0, 0.3, 0.7)) {
    exam <- random_exam(1, n = 70, items = 2000, attributes = 4, missing)
    for (kernel in cpp_dcm_kernels()) {
      expect_slow_way(
        suppressMessages(fit_once(exam, control = list(kernel = kernel))),
        exam$responses
      )
    }
  }
})

test_that("a response pattern too unlikely for a double is still scored", {
  q <- diag(2)[rep(1:2, 100), ]
  exam <- sim_dcm(200, q, low = c(0, 0), high = c(1, 1), seed = 1)
  fit <- fit_once(exam)
  late <- exam$responses[1:20, ]
  late[7, -1] <- rep(c(1, 1, 0, 0), 50)
  slow <- slow_posterior(fit, late)
  expect_lt(max(slow$log_joint[7, ]), log(1e-320))
  expect_near(mastery_values(fit, late), slow$mastery, 1e-10)
})

test_that("a converged fit is a fixed point of the slow way's EM step", {
  cases <- list(
    random_exam(1, missing = 0.2), random_exam(2, attributes = 6, items = 30),
    random_exam(3, n = 120, items = 900, attributes = 2, missing = 0.1)
  )
  for (exam in cases) {
    fit <- fit_once(exam, monotone = FALSE, control = list(tolerance = 1e-11))
    slow <- slow_posterior(fit, exam$responses)
    expect_near(colMeans(slow$posterior), dcm_classes(fit)$proportion, 1e-6)
    right <- crossprod(slow$right, slow$posterior)
    seen <- right + crossprod(slow$wrong, slow$posterior)
    cell <- exam$qmatrix %*% t(class_digits(dcm_classes(fit)$class) *
      rep(2^seq_len(ncol(exam$qmatrix)), each = ncol(seen)))
    pool <- function(x) stats::ave(x, row(x), cell, FUN = sum)
    rate <- pmin(pmax(pool(right) / pool(seen), 1e-4), 1 - 1e-4)
    filled <- pool(seen) > 0.01
    expect_near(rate[filled], dcm_item_probabilities(fit)[filled], 1e-5)
  }
})

test_that("a monotone fit meets the conditions for a constrained maximum", {
  exam <- random_exam(5, n = 150, items = 16, attributes = 4, missing = 0.1)
  fit <- fit_once(exam, control = list(tolerance = 1e-11))
  slow <- slow_posterior(fit, exam$responses)
  success <- dcm_item_probabilities(fit)
  right <- crossprod(slow$right, slow$posterior)
  residual <- right - success * (right + crossprod(slow$wrong, slow$posterior))
  below <- outer(0:15, 0:15, function(a, b) bitwAnd(a, b) == a)
  sets <- as.matrix(expand.grid(rep(list(0:1), 16)))
  upper <- sets[rowSums((sets %*% below > 0) != sets) == 0, ]
  pooled <- 0
  for (item in seq_len(nrow(success))) {
    p <- success[item, ]
    expect_true(all(outer(p, p, "<=")[below]))
    # No upper set of the item's cells would gain by rising.
    cell <- bitwAnd(0:15, sum(exam$qmatrix[item, ] * 2^(0:3)))
    own <- upper[rowSums(upper != upper[, cell + 1]) == 0, ]
    expect_lt(
      max(own %*% (residual[item, ] * !(is_on_bound(p) & p > 0.5))),
      1e-3
    )
    expect_lt(abs(sum(residual[item, !is_on_bound(p)])), 1e-3)
    pooled <- pooled + length(unique(cell)) - length(unique(p))
  }
  expect_gt(pooled, 10)
})

test_that("the number of threads changes no bit of a result", {
  cases <- list(
    random_exam(1, n = 2500, attributes = 4, missing = 0.1),
    random_exam(2, n = 4000, items = 40, attributes = 8)
  )
  for (exam in cases) {
    fits <- lapply(1:2, function(threads) {
      control <- list(starts = 5, threads = threads, tolerance = 0.01)
      fit_once(exam, control = control)
    })
    expect_identical(fits[[1]]$parameters, fits[[2]]$parameters)
    expect_identical(fits[[1]]$search, fits[[2]]$search)
    expect_identical(dcm_mastery(fits[[1]]), dcm_mastery(fits[[2]]))
  }
})

test_that("every kernel reaches the same peak", {
  exam <- random_exam(3, n = 2000, items = 24, missing = 0.1)
  fits <- lapply(cpp_dcm_kernels(), function(kernel) {
    fit_once(exam, control = list(kernel = kernel, tolerance = 1e-9))
  })
  for (fit in fits) {
    expect_near(fit$log_likelihood, fits[[1]]$log_likelihood, 1e-7)
    expect_near(mastery_values(fit), mastery_values(fits[[1]]), 1e-5)
  }
})

test_that("the likelihood never falls", {
  for (seed in 1:6) {
    fit <- fit_once(random_exam(seed, attributes = 5), monotone = seed > 3)
    expect_gte(min(diff(fit$search$trace)), -1e-8)
  }
})

test_that("the limits of 20 attributes, and 10 on an item, can be fitted", {
  q <- rbind(diag(20), diag(20), rep(1:0, 10))
  exam <- sim_dcm(32, q, seed = 1)
  expect_warning(
    fit <- fit_once(exam, control = list(max_iterations = 3)),
    class = "examlens_unconverged"
  )
  expect_gt(min(diff(fit$search$trace)), -1e-8)
  expect_equal(dim(suppressWarnings(mastery_values(fit))), c(32, 20))
})
