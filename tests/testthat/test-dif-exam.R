data <- logit_data(600)

test_that("the complete procedure is glm's likelihood-ratio tests, with Holm", {
  tests <- tidy(dtf_exam(data, y ~ a + b, ~ g + age))
  main <- y ~ a + b + g + age
  expect_near(tests$statistic_uniform, c(
    glm_ratio(y ~ a + b + age, main, data), glm_ratio(y ~ a + b + g, main, data)
  ), 1e-6)
  expect_near(tests$statistic_nonuniform, c(
    glm_ratio(main, y ~ (a + b) * g + age, data),
    glm_ratio(main, y ~ (a + b) * age + g, data)
  ), 1e-6)
  expect_identical(c(tests$df_uniform, tests$df_nonuniform), c(2L, 1L, 4L, 2L))
  expect_identical(
    c(tests$p_uniform_adjusted, tests$p_nonuniform_adjusted),
    p.adjust(c(tests$p_uniform, tests$p_nonuniform), "holm")
  )
})

test_that("effect sizes are those of glm's fits", {
  tests <- tidy(dtf_exam(data, y ~ a + b, ~ g + age))[1, ]
  main <- tight_glm(y ~ a + b + g + age, data)
  expect_identical(tests$contrast, "y vs x")
  expect_near(
    log(c(tests$odds_ratio, tests$conf.low, tests$conf.high)),
    c(coef(main)["gy"], confint.default(main)["gy", ]), 1e-6
  )
  expect_near(tests$ets_delta, -2.35 * log(1 / tests$odds_ratio), 1e-12)
  rate <- function(level) {
    mean(predict(main, transform(data, g = level), "response"))
  }
  expect_near(tests$pass_rate_difference, rate("y") - rate("x"), 1e-8)
  r2 <- function(formula) {
    fit <- tight_glm(formula, data)
    (1 - exp((fit$deviance - fit$null.deviance) / 600)) /
      (1 - exp(-fit$null.deviance / 600))
  }
  expect_near(
    tests$delta_r2, r2(y ~ (a + b) * g + age) - r2(y ~ a + b + age), 1e-8
  )
})

test_that("ETS classes follow size and significance", {
  expect_identical(
    ets_class(
      c(0.9, -1.2, 1.6, -1.6, 2, NA), c(0.01, 0.01, 0.2, 0.1, 1, 1),
      c(0, 0, 0, 0, 0.4, 0), 0.05
    ),
    c("A", "B", "B", "C", "A", NA)
  )
})

test_that("the three steps are the report's", {
  steep <- withr::with_seed(1, transform(data, y = rbinom(
    600, 1, plogis(a + (b - 500) / 100 + (g == "y") * (1.5 + 2 * a))
  )))
  steep$g <- steep$g == "y"
  study <- dtf_exam(steep, y ~ a + b, ~ g + age, procedure = "three_step")
  wald <- function(formula) coef(summary(tight_glm(formula, steep)))[, 3]^2
  first <- wald(y ~ a + b + g + age)
  second <- wald(y ~ (a + b) * g + age)
  expect_near(tidy(study)$statistic_uniform, first[4:5], 1e-6)
  expect_identical(tidy(study)$verdict, c("non-uniform", "not detected"))
  expect_identical(
    tidy(study)$odds_ratio_type, c("average over ability", "common")
  )
  tables <- dif_tables(study)
  expect_near(tables$table9$statistic, second[6:7], 1e-6)
  steep$crossed <- steep$g * (steep$a - mean(steep$a))
  final <- tight_glm(y ~ a + b + g + age + crossed, steep)
  expect_near(tables$table5$estimate, coef(final), 1e-6)
  expect_identical(tables$table10$interaction, "a")
  expect_near(log(tables$table10$odds_ratio), coef(final)["gTRUE"], 1e-6)
  expect_near(predict(dif_model(study), steep), predict(final), 1e-6)
})

test_that("the report's tables hold what base R computes", {
  people <- osce$candidates
  study <- dtf_exam(people, sub_scores, ~ age + language, coding = "effect")
  tables <- dif_tables(study, units = c(age = 5, ethics = 10))
  expect_named(tables, paste0("table", 2:10))
  expect_equal(
    tables$table2$sd[1:2], as.vector(tapply(people$age, people$status, sd))
  )
  counts <- table(people$language, people$status)[tables$table3$level, ]
  expect_equal(c(tables$table3$fail, tables$table3$pass), c(counts))
  peer <- tight_glm(
    update(sub_scores, status == "pass" ~ . + age + language), people,
    contrasts = list(language = "contr.sum")
  )
  expect_near(
    tables$table4$statistic[1], peer$null.deviance - peer$deviance, 1e-6
  )
  expect_near(tables$table5$estimate, coef(peer), 1e-6)
  expect_identical(tables$table10$contrast, "English vs French")
  expect_near(log(tables$table10$odds_ratio), 2 * coef(peer)[7], 1e-6)
  expect_near(
    log(tables$table7$odds_ratio[4:5]), c(10, 5) * coef(peer)[5:6], 1e-6
  )
  expect_identical(tables$table8$pairs, 839475)
  expect_identical(nrow(tables$table9), 8L)
  expect_match(
    printed(summary(study)), paste0("Table ", 2:10, "\\.", collapse = ".*")
  )
})

test_that("a pass that is a cut on its own matching scores is not testable", {
  cuts <- list(
    transform(data, y = a + b / 100 > 5),
    transform(data, a = round(a), b = round(b / 50), y = round(a) > 0 |
      (round(a) == 0 & y == 1))
  )
  for (cut in cuts) {
    for (reliability in list(NULL, 0.8)) {
      study <- dtf_exam(cut, y ~ a + b, ~g, match_reliability = reliability)
      expect_identical(tidy(study)$verdict, "not testable")
      expect_match(printed(summary(study)), "matching scores alone decide")
    }
  }
  expect_refusal(dif_model(study), "not testable")
})

test_that("a sparse group gets Firth's method, and is named", {
  data$g[data$y == 1][1:8] <- "rare"
  study <- dtf_exam(data, y ~ a + b, ~g, reference = c(g = "x"))
  fit <- logit_fit(y ~ a + b + g, data, "firth", reference = c(g = "x"))
  expect_identical(tidy(study)$method, "firth")
  expect_near(tidy(study)$statistic_uniform, anova(fit)$statistic[3], 1e-6)
  expect_near(
    log(tidy(study, "groups")$conf.low[2]), confint(fit, "grare")[1], 1e-5
  )
  expect_identical(tidy(study, "sparse")$level, "rare")
  expect_match(printed(study), "Sparse levels.*g = rare.*Firth")
})

test_that("aliased indicators are named, and the others go on", {
  data$twin <- toupper(data$g)
  tests <- tidy(dtf_exam(data, y ~ a, ~ g + twin + age))
  expect_identical(tests$verdict[1:2], rep("not testable", 2))
  expect_near(
    tests$statistic_uniform[3], glm_ratio(y ~ a + g, y ~ a + g + age, data),
    1e-6
  )
})

test_that("weights count as in logit_fit()", {
  counted <- dtf_exam(data, y ~ a, ~g, weights = "w", weight_type = "frequency")
  repeated <- dtf_exam(data[rep(1:600, data$w), ], y ~ a, ~g)
  expect_equal(tidy(counted), tidy(repeated), tolerance = 1e-6)
  expect_equal(dif_tables(counted)[1:5], dif_tables(repeated)[1:5])
  sampled <- tidy(dtf_exam(data, y ~ a, ~g, weights = 10 * data$w))
  fit <- logit_fit(y ~ a * g, data, weights = "w")
  expect_near(sampled$statistic_nonuniform, anova(fit)$statistic[3], 1e-6)
})

test_that("calibration is the textbook's, and removes the artefact of a gap", {
  noisy <- withr::with_seed(1, {
    g <- rep(0:1, 10000)
    true <- rnorm(20000) - g
    data.frame(g, x = true + rnorm(20000, sd = 0.6), y = true > rlogis(20000))
  })
  study <- function(...) tidy(dtf_exam(noisy, y ~ x, ~g, ...))
  expect_identical(study()$verdict, "uniform")
  reliability <- 1.25 / (1.25 + 0.36)
  corrected <- study(match_reliability = c(x = reliability))
  expect_identical(corrected$verdict, "not detected")
  within <- noisy$x - ave(noisy$x, noisy$g)
  noisy$expected <- noisy$x -
    within * (1 - reliability) * var(noisy$x) / var(within)
  peer <- tight_glm(y ~ expected + g, noisy)
  expect_near(log(corrected$odds_ratio), coef(peer)[3], 1e-7)
  expect_equal(study(match_reliability = 1), study(), tolerance = 1e-6)
  expect_refusal(study(match_reliability = c(z = 0.8)), "one for each")
  expect_refusal(study(match_reliability = 80), "up to 1")
})

test_that("crossing curves are found, where the three steps miss them", {
  planted <- data.frame(item = 1, slope = 1.5, crossing = -0.75, difficulty = 0)
  found <- vapply(1:40, function(seed) {
    exam <- sim_irt(2644, 1, focal = 0.15, dif = planted, seed = seed)
    data <- cbind(exam$responses, exam$truth$traits[2])
    vapply(c("complete", "three_step"), function(procedure) {
      tidy(dtf_exam(data, Item1 ~ Trait1, ~group, procedure))$verdict
    }, "") == "non-uniform"
  }, logical(2))
  expect_gte(mean(found[1, ]), 0.9)
  expect_lte(mean(found[2, ]), 0.25)
})

test_that("a test that is missing says why", {
  data$rare <- data$y == 1 & seq_len(600) < 20
  study <- dtf_exam(data, y ~ a, ~rare, rater = "rater")
  expect_identical(tidy(study)$p_nonuniform, NA_real_)
  expect_match(
    printed(summary(study)),
    "No Wald test of the slopes: an estimate is infinite.*no non-uniform test"
  )
})
