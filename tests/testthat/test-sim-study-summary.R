test_that("measures and errors follow Morris, White and Crowther (2019)", {
  study <- small_study(replicates = 50)
  rows <- subset(as.data.frame(study), n == 5 & truth == 1)
  found <- subset(summary(study), n == 5 & truth == 1)
  error <- rows$estimate - 1
  mse <- mean(error^2)
  rates <- c(
    mean(rows$conf.low <= 1 & rows$conf.high >= 1), mean(rows$p.value <= 0.05)
  )
  expect_equal(found$measure, c("bias", "rmse", "coverage", "rejection"))
  expect_equal(found$value, c(mean(error), sqrt(mse), rates))
  expect_equal(found$mc_error, c(
    stats::t.test(error)$stderr,
    sqrt(sum((error^2 - mse)^2) / (50 * 49)) / (2 * sqrt(mse)),
    sqrt(rates * (1 - rates) / 50)
  ))
})

test_that("errors match the spread between studies, with dependent rows", {
  # Each of 300 equal conditions is a study of its own.
  study <- sim_study(list(copy = 1:300), identity, function(data, condition) {
    x <- stats::rnorm(1) + stats::rnorm(sample(2:8, 1), sd = 0.3)
    list2DF(list(estimate = x, positive = x > 0))
  }, replicates = 30, seed = 1)
  found <- summary(study, truth = 0)
  expect_setequal(found$measure, c("bias", "rmse", "positive"))
  for (rows in split(found, found$measure)) {
    # The spread is known to 4%. Rows taken as independent would give 0.45.
    ratio <- sqrt(mean(rows$mc_error^2)) / stats::sd(rows$value)
    expect_equal(ratio, 1, tolerance = 0.15)
  }
})

test_that("text columns split the summary, and missing values are counted", {
  study <- small_study(analyse = function(data, condition) {
    data.frame(method = c("b", "a"), b = c(mean(data), NA), item = 1:2)
  })
  found <- subset(summary(study, estimate = "b"), measure == "bias")
  expect_equal(found$method, rep(c("b", "a"), 4))
  expect_equal(found$replicates, rep(c(5, 0), 4))
  expect_equal(summary(study, by = "item")$item, rep(1:2, 4))
  expect_equal(
    summary(study, by = character())$value[c(2, 4, 6, 8)], rep(1.5, 4)
  )
  expect_error(summary(study, truth = "theta"), "`truth` must be one of")
  expect_error(summary(study, estimate = "method"), "not numeric")
  expect_error(summary(study, by = "methods"), "`by` must be one of")
})

test_that("the plot draws the summary's values and limits", {
  study <- small_study()
  found <- subset(summary(study), measure == "bias")
  figure <- autoplot(study, along = "n", measures = "bias")
  bars <- ggplot2::layer_data(figure, 3)
  expect_equal(
    sort(bars$ymax), sort(found$value + stats::qnorm(0.975) * found$mc_error)
  )
  expect_equal(nlevels(bars$PANEL), 2)
  withr::local_pdf(NULL)
  expect_silent(plot(study))
  expect_silent(plot(small_study(replicates = 1), measures = "rmse"))
  expect_error(autoplot(study, along = "m"), "`along` must be one of")
})

test_that("a rate is drawn with Wilson's limits, even where it is 0", {
  study <- sim_study(
    list(rate = c(0, 0.3)),
    identity,
    function(data, condition) {
      data.frame(p.value = as.numeric(runif(1) > condition$rate))
    },
    20,
    1
  )
  points <- autoplot(study)$data
  for (row in 1:2) {
    expected <- prop.test(20 * points$value[row], 20, correct = FALSE)$conf.int
    expect_near(c(points$low[row], points$high[row]), c(expected), 1e-12)
  }
})
