data <- logit_data()

test_that("estimates and methods agree with glm", {
  formulas <- list(
    y ~ a + b + g, y ~ a * g + log(b), y ~ poly(a, 2) + g, y ~ 0 + g + a,
    y ~ b + offset(a), y ~ 1
  )
  for (formula in formulas) {
    fit <- logit_fit(formula, data)
    peer <- tight_glm(formula, data)
    expect_equal(coef(fit), coef(peer), tolerance = 1e-8)
    expect_equal(vcov(fit), vcov(peer), tolerance = 1e-7)
    expect_equal(c(AIC(fit), BIC(fit)), c(AIC(peer), BIC(peer)))
    expect_equal(glance(fit)$null.deviance, peer$null.deviance)
    expect_near(residuals(fit, "pearson"), residuals(peer, "pearson"), 1e-7)
    ours <- predict(fit, data[5:1, ], "response", se.fit = TRUE)
    theirs <- predict(peer, data[5:1, ], "response", se.fit = TRUE)
    expect_near(unlist(ours), unlist(theirs[1:2]), 1e-7)
  }
})

test_that("both kernels give the same fit, at any remainder of rows", {
  for (n in 397:400) {
    fast <- logit_fit(y ~ a * g + b + age, data[seq_len(n), ])
    cpp_logit_use_baseline(TRUE)
    plain <- logit_fit(y ~ a * g + b + age, data[seq_len(n), ])
    cpp_logit_use_baseline(FALSE)
    expect_equal(tidy(plain), tidy(fast), tolerance = 1e-9)
    expect_equal(plain$log_likelihood, sum(dbinom(
      plain$outcome, 1, predict(plain, type = "response"), TRUE
    )), tolerance = 1e-13)
  }
})

test_that("the scale of a predictor changes nothing", {
  z <- function(formula) tidy(logit_fit(formula, data))$statistic[-1]
  expect_near(z(y ~ I(a * 1e-9) + I(b * 1e9 + 1e15)), z(y ~ a + b), 1e-6)
})

test_that("all three tests agree with glm, for the whole and each term", {
  full <- tight_glm(y ~ a + b + g, data)
  tests <- logit_tests(logit_fit(y ~ a + b + g, data))
  expect_identical(unique(tests$term), c("(global)", "a", "b", "g"))
  reduced <- list(y ~ 1, y ~ b + g, y ~ a + g, y ~ a + b)
  expected <- unlist(lapply(reduced, function(formula) {
    small <- tight_glm(formula, data)
    table <- anova(small, full, test = "Rao")
    own <- setdiff(names(coef(full)), names(coef(small)))
    b <- coef(full)[own]
    c(table$Deviance[2], table$Rao[2], b %*% solve(vcov(full)[own, own], b))
  }))
  expect_near(tests$statistic, expected, 1e-6)
  expect_identical(tests$df, rep(c(4L, 1L, 1L, 2L), each = 3))
})

test_that("anova() tests nested fits, and refuses others", {
  small <- logit_fit(y ~ a + g, data, coding = "effect")
  table <- anova(logit_fit(y ~ a * g, data), small)
  expect_near(table$statistic[2], glm_ratio(y ~ a + g, y ~ a * g, data), 1e-6)
  expect_identical(anova(small)$term, c("a", "g"))
  expect_refusal(anova(small, logit_fit(y ~ b * g, data)), "all terms")
  expect_refusal(anova(small, logit_fit(y ~ a * g, data[-1, ])), "same rows")
})

test_that("the likelihood ratio just rejects at each profile limit", {
  fit <- logit_fit(y ~ a + g, data)
  x <- model.matrix(~ a + g, data)
  limits <- confint(fit, level = 0.9)
  for (j in 1:4) {
    rises <- vapply(limits[j, ], function(limit) {
      tight_glm(y ~ 0 + x[, -j], data, offset = limit * x[, j])$deviance
    }, 0) - glance(fit)$deviance
    expect_near(rises, rep(qchisq(0.9, 1), 2), 1e-5)
  }
})

test_that("odds ratios follow units and partners, under either coding", {
  b <- coef(tight_glm(y ~ a * g + b, data))
  fit <- logit_fit(y ~ a * g + b, data)
  table <- logit_odds_ratios(fit, c(b = 10), at = list(a = 2))
  expect_identical(table$contrast[4:6], c("y vs x", "z vs x", "per 10"))
  expect_identical(table$at[c(2, 4)], c("g = y", "a = 2"))
  expect_near(log(table$odds_ratio), c(
    b["a"] + c(0, b[c("a:gy", "a:gz")]),
    b[c("gy", "gz")] + 2 * b[c("a:gy", "a:gz")], 10 * b["b"]
  ), 1e-7)
  effect <- logit_fit(
    y ~ a * g + b, data, "ml", "effect", reference = c(g = "x")
  )
  for (interval in c("wald", "profile")) {
    expect_equal(
      logit_odds_ratios(effect, interval = interval),
      logit_odds_ratios(fit, interval = interval),
      tolerance = 1e-6
    )
  }
  curved <- logit_fit(y ~ a + I(a^2) + b, data)
  expect_identical(logit_odds_ratios(curved)$term, "b")
  expect_refusal(logit_odds_ratios(fit, c(g = 2)), "no numeric predictor")
})

test_that("frequency weights repeat rows", {
  counted <- logit_fit(
    y ~ a + g, data, weights = "w", weight_type = "frequency"
  )
  repeated <- logit_fit(y ~ a + g, data[rep(1:400, data$w), ])
  for (view in c(tidy, glance, logit_tests, logit_association)) {
    expect_equal(view(counted), view(repeated), tolerance = 1e-7)
  }
  expect_equal(logit_hosmer_lemeshow(counted), logit_hosmer_lemeshow(repeated))
})

test_that("sampling weights get the sandwich, whatever their scale", {
  peer <- tight_glm(y ~ a + b, data, weights = data$w)
  scores <- model.matrix(peer) * data$w * residuals(peer, "response")
  sandwich <- vcov(peer) %*% crossprod(scores) %*% vcov(peer)
  fit <- logit_fit(y ~ a + b, data, weights = 50 * data$w)
  expect_equal(coef(fit), coef(peer), tolerance = 1e-8)
  expect_equal(vcov(fit), sandwich, tolerance = 1e-7)
  ratio <- glm_ratio(y ~ a, y ~ a + b, data, weights = data$w)
  expect_near(
    anova(fit)$statistic[2], ratio * vcov(peer)[3, 3] / sandwich[3, 3], 1e-6
  )
})

test_that("aliased columns are named, and shared ones are not tested", {
  data$twin <- 2 * data$a
  data$only <- "one"
  data$half <- data$g == "x"
  fit <- logit_fit(y ~ a + twin + only + half + g, data)
  expect_equal(
    coef(fit)[-4], coef(tight_glm(y ~ a + twin + half + g, data)),
    tolerance = 1e-8
  )
  expect_match(printed(fit), "Not estimated.*twin, only")
  expect_identical(anova(fit)$df, c(0L, 0L, 0L, 0L, 1L))
  expect_near(
    anova(fit)$statistic[5], glm_ratio(y ~ a + half, y ~ a + g, data), 1e-6
  )
  expect_match(printed(summary(fit)), "No score test of twin: it adds nothing")
})

test_that("incomplete rows are counted, and names stay text", {
  names(data)[1] <- "a {x} %s"
  data$`a {x} %s`[1:3] <- NA
  data$g[3:4] <- c("", NA)
  fit <- logit_fit(y ~ `a {x} %s` + g, data)
  expect_identical(fit$rows, 5:400)
  expect_match(printed(fit), "4 rows (3 lack a {x} %s, 2 lack g)", fixed = TRUE)
  expect_identical(logit_odds_ratios(fit)$term[1], "a {x} %s")
  expect_identical(is.na(predict(fit, data[4:5, ])), c(TRUE, FALSE))
})

test_that("a fit holds no environment of its caller", {
  make <- function(ballast) logit_fit(y ~ a, data)
  size <- function(fit) length(serialize(fit, NULL))
  expect_identical(size(make(runif(1e5))), size(logit_fit(y ~ a, data)))
  expect_lt(size(make(1)), 1e5)
})

test_that("bad models are refused by name", {
  expect_refusal(logit_fit(y ~ height, data), "\"height\", which is not there")
  expect_refusal(logit_fit(~a, data), "must be a formula like")
  expect_refusal(logit_fit(y ~ a + (1 | rater), data), "random effect")
  expect_refusal(logit_fit(y ~ (a | rater) + b, data), "random effect")
  expect_refusal(logit_fit(y ~ log(g), data), "Can't evaluate")
  expect_refusal(logit_fit(y ~ I(a / 0), data), "finite numbers.*Row 1")
  expect_refusal(logit_fit(y ~ a, data[data$y == 1, ]), "in every row")
  expect_refusal(logit_fit(y ~ factor(a) * g, data), "1,200 columns")
  expect_refusal(logit_fit(y ~ I(a + NA), data), "400 lack")
  expect_refusal(
    predict(logit_fit(y ~ g, data), data.frame(g = "q")), "has not seen"
  )
})
