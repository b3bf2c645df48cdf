test_that("whole gamma quantiles are the rounded and capped quantiles", {
  p <- ppoints(500)
  expected <- pmin(round(qgamma(p, shape = 4, scale = 2.5)), 20)
  expect_equal(whole_gamma(p, mean = 10, sd = 5, most = 20), expected)
})

test_that("an indicator may not take the name of a simulated column", {
  people <- data.frame(age = 1:60, score = 60:1)
  expect_refusal(sim_osce(people), "two columns called \"score\"")
})
