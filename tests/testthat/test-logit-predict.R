data <- logit_data()

test_that("a prediction keeps the constants that the fit was made with", {
  fit_with <- function(model) {
    c <- 3
    model(y ~ I(a / c) + cut(b, c(0, 450, Inf)), data)
  }
  c <- 1
  expect_near(
    predict(fit_with(logit_fit), data), predict(fit_with(tight_glm)), 1e-7
  )
})

test_that("a unit's model predicts from the columns that the study was given", {
  degree <- 2
  study <- dtf_exam(
    data, y ~ log(b) + poly(a, degree) + scale(age), ~ I(g == "y") + factor(w)
  )
  peer <- tight_glm(
    y ~ log(b) + poly(a, 2) + scale(age) + I(g == "y") + factor(w), data
  )
  degree <- 1
  new <- data[9:3, ]
  expect_near(predict(dif_model(study), new), predict(peer, new), 1e-7)
  expect_s3_class(autoplot(study, "curves"), "ggplot")
  items <- dif_items(data, "y", ~w, match = ~ log(b))
  peer <- tight_glm(y ~ splines::ns(log(b), 4) + factor(w), data)
  expect_near(predict(dif_model(items), new), predict(peer, new), 1e-6)
})

test_that("a row that the fit can't speak for gets no prediction", {
  data$twin <- 2 * data$a
  new <- data.frame(a = 1, twin = 2:3)
  found <- predict(logit_fit(y ~ a + twin, data), new)
  expect_near(found[1], predict(tight_glm(y ~ a, data), new[1, ]), 1e-7)
  expect_identical(found[2], NA_real_)
})

test_that("update() changes the formula or an argument, and keeps the rest", {
  local_rows <- data[1:300, ]
  fit <- logit_fit(y ~ a, local_rows, weights = "w", weight_type = "frequency")
  peer <- function(formula, rows) tight_glm(formula, rows, weights = rows$w)
  larger <- update(fit, . ~ . + g)
  expect_near(vcov(larger), vcov(peer(y ~ a + g, local_rows)), 1e-8)
  expect_near(
    coef(update(larger, data = data)), coef(peer(y ~ a + g, data)), 1e-7
  )
  expect_near(
    coef(update(fit, weights = NULL)), coef(tight_glm(y ~ a, local_rows)), 1e-7
  )
  expect_refusal(update(fit, family = binomial), "must name arguments")
  expect_refusal(update(dif_model(dtf_exam(data, y ~ a, ~g))), "its verdicts")
})

test_that("a fit made by do.call() does not carry the whole table", {
  data$name <- "confidential"
  fit <- do.call(logit_fit, list(y ~ a, data, rater = ~rater))
  expect_length(grepRaw("confidential", serialize(fit, NULL)), 0)
  expect_refusal(update(fit, . ~ . + b), "did not keep its `data`")
  expect_identical(coef(update(fit, data = data)), coef(fit))
})

test_that("a labelled group predicts from its codes or from its labels", {
  skip_if_not_installed("haven")
  coded <- data
  coded$g <- haven::labelled(match(data$g, letters), c(x = 24, y = 25, z = 26))
  fit <- dif_model(dtf_exam(coded, y ~ a, ~g))
  expected <- predict(tight_glm(y ~ a + g, data))
  expect_near(predict(fit, coded), expected, 1e-7)
  expect_near(predict(fit, data), expected, 1e-7)
})
