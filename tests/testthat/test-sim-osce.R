test_that("whole gamma quantiles are the rounded and capped quantiles", {
  p <- ppoints(500)
  expected <- pmin(round(qgamma(p, shape = 4, scale = 2.5)), 20)
  expect_equal(whole_gamma(p, mean = 10, sd = 5, most = 20), expected)
})
