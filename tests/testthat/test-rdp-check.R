test_that("kappa is agreement beyond chance", {
  # They agree on 35 of 50, and would on 25 by chance.
  counts <- c(20, 5, 10, 15)
  x <- rep(c(1, 1, 2, 2), counts)
  expect_equal(cohen_kappa(x, rep(c(1, 2, 1, 2), counts)), 0.4)
})

test_that("a sharp form is fit for reporting, and a small, dull one is not", {
  q <- diag(3)[rep(1:3, 12), ]
  check <- function(n, cut, ...) {
    rdp_check(rdp(fit_once(sim_dcm(n, q, seed = 1, ...)), cut = cut, band = 36))
  }
  expect_identical(
    check(3000, 22)$conclusion, "This form is fit for reporting."
  )
  dull <- check(90, 18, low = c(0.3, 0.4), high = c(0.6, 0.7))
  expect_match(dull$conclusion, "NOT fit for reporting. Problems: .*candidates")
  expect_refusal(rdp_check(rdp(cbind(a = 0.2, b = 0.4))), "come from a fit")
})

test_that("a form with no profile to show, or one short domain, is told so", {
  flat <- rdp_check(rdp(ecpe_fit(), cut = 16))
  expect_match(flat$conclusion, "^This form has hardly any profile")
  fit <- dcm_fit(licensure$responses, licensure$qmatrix)
  uneven <- rdp_check(rdp(fit, cut = 47))
  expect_match(uneven$conclusion, "with care. Cautions: lowest reliability")
  expect_true(flat$reportable && uneven$reportable)
})

test_that("misfit is a problem, and a small sample's noise is not", {
  q <- diag(4)[rep(1:4, 8), ]
  misfit <- function(fit) tidy(rdp_check(rdp(fit)))[2, ]
  small <- fit_once(sim_dcm(110, q, seed = 1))
  expect_gt(dcm_fit_indices(small)$srmsr, 0.08)
  expect_identical(misfit(small)$status, "ok")
  exam <- sim_dcm(2000, q, correlation = 0, seed = 1)
  exam$qmatrix <- exam$qmatrix[, 1:2] + exam$qmatrix[, 3:4]
  expect_identical(misfit(fit_once(exam))$status, "problem")
})

test_that("unreliable domains make a form unfit, however many sit it", {
  exam <- sim_dcm(3000, diag(3)[rep(1:3, 5), ],
    low = c(0.3, 0.4), high = c(0.6, 0.7), seed = 1
  )
  check <- rdp_check(rdp(fit_once(exam)))
  expect_false(check$reportable)
  expect_match(check$conclusion, "Problems: mean reliability[.]")
})
