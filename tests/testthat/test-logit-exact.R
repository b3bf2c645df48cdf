test_that("a two-by-two table gives Fisher's test", {
  counts <- data.frame(y = c(1, 0, 1, 0), g = c(1, 1, 0, 0), n = c(9, 3, 4, 11))
  ours <- tidy(logit_exact(y ~ g, counts, weights = "n"))
  peer <- fisher.test(matrix(counts$n, 2))
  expect_near(ours$p.value, peer$p.value, 1e-12)
  # fisher.test() finds its roots only to about four digits.
  expect_equal(ours$odds_ratio, peer$estimate[[1]], tolerance = 1e-3)
  expect_near(1 / c(ours$conf.low, ours$conf.high), 1 / peer$conf.int, 1e-3)
})

test_that("a whole-number score gives the exact Mantel-Haenszel test", {
  exam <- item_exam(300, 20)
  data <- transform(exam$data, total = rowSums(exam$data[exam$items]))
  data <- data[ave(data$total, data$total, FUN = length) > 1, ]
  result <- logit_exact(Item3 ~ total + group, data)
  peer <- mantelhaen.test(data$Item3, data$group, data$total, exact = TRUE)
  expect_match(printed(result), "within \\d+ strata of total")
  expect_near(tidy(result)$p.value, peer$p.value, 1e-10)
  expect_near(
    unlist(tidy(result)[c("odds_ratio", "conf.low", "conf.high")]),
    c(peer$estimate, peer$conf.int), 2e-4
  )
  given <- logit_exact(Item3 ~ group, data, strata = "total")
  expect_equal(tidy(given), tidy(result))
})

test_that("several covariates agree with enumerating every outcome", {
  outcomes <- as.matrix(expand.grid(rep(list(0:1), 15)))
  estimators <- character()
  for (seed in 1:8) {
    data <- withr::with_seed(seed, data.frame(
      dose = sample(-1:2, 15, TRUE), g = sample(rep_len(0:1, 15)),
      h = sample(rep_len(0:1, 15)), y = sample(rep_len(0:1, 15))
    ))
    x <- model.matrix(~ dose + g + h, data)
    shifts <- sweep(outcomes %*% x, 2, data$y %*% x)
    table <- tidy(logit_exact(y ~ dose + g + h, data))
    estimators <- c(estimators, table$estimator)
    for (j in which(table$estimator != "degenerate")) {
      t <- shifts[rowSums(shifts[, -(j + 1)] != 0) == 0, j + 1]
      mean_at <- function(ratio, f) weighted.mean(f, ratio^t)
      ways <- ave(t, t, FUN = length)
      row <- table[j, ]
      expect_near(row$p.value, mean(ways <= sum(t == 0)), 1e-10)
      centred <- if (row$estimator == "conditional") t else (t == 0) - 0.5
      expect_near(mean_at(row$odds_ratio, centred), 0, 1e-8)
      if (any(t < 0)) expect_near(mean_at(row$conf.low, t >= 0), 0.025, 1e-8)
      if (any(t > 0)) expect_near(mean_at(row$conf.high, t <= 0), 0.025, 1e-8)
    }
  }
  expect_true(all(c("conditional", "median unbiased") %in% estimators))
})

test_that("strata on continuous scores stay near the fitted odds ratio", {
  data <- logit_data(3000)
  data$focal <- data$g == "y" | data$a > 1
  exact <- tidy(logit_exact(y ~ a + b + focal, data))
  expect_near(exact$estimate, coef(logit_fit(y ~ a + b + focal, data))[4], 0.05)
})

test_that("what can't be tested exactly says why", {
  data <- logit_data(3000)
  expect_refusal(logit_exact(y ~ a, data), "has none")
  expect_refusal(logit_exact(y ~ a + g, data, terms = "a"), "Those are: g")
  expect_refusal(logit_exact(y ~ g + factor(rater), data), "GB of memory")
  huge <- transform(data, w = 2^25)
  expect_refusal(logit_exact(y ~ g, huge, weights = "w"), "too many outcomes")
  twins <- tidy(logit_exact(y ~ w + I(2 * w), data[1:30, ]))
  expect_identical(twins$estimator, rep("degenerate", 2))
})

test_that("large strata keep their far tails, as in mantelhaen.test", {
  counts <- expand.grid(y = 0:1, g = 0:1, site = 1:3)
  counts$n <- c(900, 400, 450, 850, 30, 12, 9, 31, 700, 800, 500, 990)
  ours <- tidy(logit_exact(y ~ g, counts, strata = "site", weights = "n"))
  table <- array(counts$n, c(2, 2, 3))
  peer <- mantelhaen.test(table, exact = TRUE)
  expect_lt(peer$p.value, 1e-60)
  expect_near(log(ours$p.value), log(peer$p.value), 1e-9)
  expect_near(
    unlist(ours[c("odds_ratio", "conf.low", "conf.high")]),
    c(peer$estimate, peer$conf.int), 2e-4
  )
  rows <- counts[rep(1:12, counts$n), ]
  expect_equal(tidy(logit_exact(y ~ g, rows, strata = "site")), ours)
})

test_that("limits invert the hypergeometric tails where counts overflow", {
  counts <- data.frame(y = 1:0, g = c(1, 1, 0, 0), n = c(5000, 40, 300, 6000))
  ours <- tidy(logit_exact(y ~ g, counts, weights = "n"))
  tail <- function(ratio, side) {
    logs <- dhyper(0:5040, 5300, 6040, 5040, log = TRUE) + 0:5040 * log(ratio)
    weighted.mean(side(0:5040, 5000), exp(logs - max(logs)))
  }
  expect_near(tail(ours$conf.low, `>=`), 0.025, 1e-9)
  expect_near(tail(ours$conf.high, `<=`), 0.025, 1e-9)
})
