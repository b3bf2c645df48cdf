data <- logit_data(500, rater_sd = 1)
fit <- logit_fit(y ~ a + g, data, rater = "rater")

test_that("a rater model agrees with glmer", {
  skip_if_not_installed("lme4")
  peer <- tight_glmer(y ~ a + g + (1 | rater), data)
  expect_near(coef(fit), lme4::fixef(peer), 1e-5)
  expect_near(fit$rater_sd, lme4::getME(peer, "theta"), 1e-5)
  expect_near(c(logLik(fit)), c(logLik(peer)), 1e-6)
  expect_near(c(vcov(fit)), c(as.matrix(vcov(peer))), 1e-5)
  effects <- as.data.frame(lme4::ranef(peer))
  expect_near(tidy(logit_raters(fit))$estimate, effects$condval, 1e-5)
  expect_near(tidy(logit_raters(fit))$std.error, effects$condsd, 1e-4)
  small <- tight_glmer(y ~ a + (1 | rater), data)
  ratio <- 2 * c(logLik(peer) - logLik(small))
  expect_near(anova(fit)$statistic[2], ratio, 1e-5)
  study <- dtf_exam(data, y ~ a, ~g, rater = "rater")
  expect_near(tidy(study)$statistic_uniform, ratio, 1e-5)
  gain <- 2 * c(logLik(peer) - logLik(tight_glm(y ~ a + g, data)))
  variance <- glance(logit_raters(study))
  expect_near(variance$statistic, gain, 1e-5)
  expect_equal(variance$p.value, pnorm(-sqrt(gain)), tolerance = 1e-4)
})

test_that("the likelihood is the integral, even where raters differ hugely", {
  wild <- logit_data(120, rater_sd = 5)
  fit <- logit_fit(y ~ a, wild, rater = "rater")
  integrals <- vapply(split(seq_len(120), wild$rater), function(rows) {
    integrate(Vectorize(function(u) {
      p <- plogis(predict(fit)[rows] + fit$rater_sd * u)
      prod(dbinom(wild$y[rows], 1, p)) * dnorm(u)
    }), -9, 9, rel.tol = 1e-10)$value
  }, 0)
  expect_gt(fit$nodes, 11)
  expect_near(fit$log_likelihood, sum(log(integrals)), 1e-5)
})

test_that("raters who do not differ leave the plain fit", {
  same <- logit_data(100)[rep(1:100, 3), ]
  fit <- logit_fit(y ~ a, same, rater = rep(1:3, each = 100))
  expect_identical(fit$rater_sd, 0)
  expect_equal(tidy(fit), tidy(logit_fit(y ~ a, same)), tolerance = 1e-7)
  expect_identical(glance(logit_raters(fit))$p.value, 1)
})

test_that("a sparse group keeps its test and gets a one-sided limit", {
  data$y[data$g == "z"] <- 1
  rest <- logit_fit(y ~ a + g, data[data$g != "z", ], rater = "rater")
  null <- logit_fit(y ~ a, data, rater = "rater")
  study <- dtf_exam(data, y ~ a, ~g, rater = "rater")
  expect_near(
    tidy(study)$statistic_uniform, 2 * c(logLik(rest) - logLik(null)), 1e-5
  )
  z <- tidy(study, "groups")[3, ]
  expect_identical(c(z$odds_ratio, z$conf.high), c(Inf, Inf))
  data$held <- log(z$conf.low) * (data$g == "z")
  held <- logit_fit(y ~ a + I(g == "y") + offset(held), data, rater = "rater")
  expect_near(2 * c(logLik(rest) - logLik(held)), qchisq(0.95, 1), 1e-4)
})

test_that("with raters, a deletion step foretells the refit", {
  table <- logit_influence(fit)
  row <- which.max(abs(table$dfbetas_gy))
  refit <- logit_fit(y ~ a + g, data[-row, ], rater = "rater")
  change <- (coef(fit) - coef(refit))[["gy"]] / sqrt(vcov(fit)[3, 3])
  expect_equal(table$dfbetas_gy[row], change, tolerance = 0.15)
})

test_that("raters that can't be modelled are refused", {
  expect_refusal(logit_fit(y ~ a, data, rater = 1:500), "more than one row")
  expect_refusal(logit_fit(y ~ a, data, "firth", rater = "rater"), "no random")
  data$pair <- cbind(data$rater, data$w)
  expect_refusal(logit_fit(y ~ a, data, rater = "pair"), "one value in each")
  expect_refusal(logit_raters(logit_fit(y ~ a, data)), "has no raters")
})

# The figures are those of lme4 1.1-31 with 25 nodes, from
# inst/validation/nih-glmer.R, which takes a minute.
test_that("NIH reviews, with 4,555 raters, agree with glmer", {
  reviews <- merge(
    read.csv(reference_file("data", "nih_review", "responses.csv")),
    read.csv(reference_file("data", "nih_review", "people.csv"))
  )
  study <- dtf_exam(
    reviews,
    Score <= 3 ~ Significance + Investigator + Innovation + Approach +
      Environment, ~ PIRace + PIGender,
    rater = "rater"
  )
  fit <- dif_model(study)
  expect_identical(nlevels(fit$raters), 4555L)
  expect_near(coef(fit), c(
    13.207551, -0.956268, -0.508584, -0.571200, -2.147964, -0.037877, 0.076328,
    -0.011021
  ), 1e-4)
  expect_near(fit$rater_sd, 0.557183, 1e-4)
  expect_near(c(logLik(fit)), -1259.266310, 1e-6)
})

test_that("score tests are those of glmer's likelihood at the null variance", {
  skip_if_not_installed("lme4")
  station <- subset(osce$stations, station == "S01")
  station$x <- c(scale(station$checklist))
  model <- status == "pass" ~ x + language + (1 | examiner)
  null <- tight_glmer(status == "pass" ~ (1 | examiner), station)
  deviance <- lme4::glmer(model, station, binomial,
    nAGQ = 25, devFunOnly = TRUE,
    control = lme4::glmerControl(tolPwrss = 1e-13)
  )
  loss <- function(b) deviance(c(lme4::getME(null, "theta"), b)) / 2
  at <- c(lme4::fixef(null), 0, 0)
  slope <- apply(diag(1e-4, 3), 1, function(h) {
    (loss(at + h) - loss(at - h)) / 2e-4
  })
  fit <- logit_fit(status ~ x + language, station, rater = "examiner")
  expect_equal(
    logit_tests(fit)$statistic[2],
    sum(slope * solve(optimHess(at, loss), slope)),
    tolerance = 1e-5
  )
})

test_that("a rater's pass rate is for passing, whatever the event", {
  failing <- logit_fit(y ~ a, data, event = 0, rater = "rater")
  expect_near(
    tidy(logit_raters(failing))$pass_rate, tapply(data$y, data$rater, mean),
    1e-12
  )
})
