marks <- data.frame(
  id = c("007", "b", "c", "d"), station = rep(c("one", "two"), each = 4),
  score = c(40, 50, 60, 90, 30, 70, 50, 80), rating = c(1, 2, 2, 4, 1, 3, 2, 3)
)

test_that("cuts are the borderline means, plus one SEM", {
  cuts <- osce_cuts(marks, borderline = 2)
  expect_identical(tidy(cuts)$cut, c(55, 50))
  # The stations' variances are 1400 / 3 and 1475 / 3; the totals' is 5075 / 3.
  alpha <- 2 * (1 - 2875 / 5075)
  expect_equal(cuts$alpha, alpha)
  expect_equal(cuts$exam, 105 + sqrt(5075 / 3 * (1 - alpha)))
  expect_identical(osce_cuts(marks, 2, sem = 3, sems = 2)$exam, 111)
})

test_that("borderline regression is lm's line at the borderline rating", {
  cuts <- osce_cuts(osce$stations, method = "borderline_regression")
  line <- lm(score ~ as.integer(rating), osce$stations, station == "S03")
  expect_equal(tidy(cuts)$cut[3], sum(coef(line) * c(1, 3.5)))
})

test_that("a pass needs the total and enough stations", {
  cuts <- osce_cuts(marks, 2, sem = 5)
  status <- function(...) tidy(osce_decide(marks, cuts, ...))$status
  expect_identical(status(1), c("fail", "pass", "pass", "pass"))
  expect_identical(status(), c("fail", "fail", "pass", "pass"))
  expect_identical(status(passing = 3:4), c("fail", "fail", "fail", "pass"))
  partial <- osce_decide(marks[-1, ], cuts)
  expect_identical(tidy(partial)$status[4], NA_character_)
  expect_match(printed(partial), "No decision.*007")
})

test_that("bad marks are refused by name", {
  expect_refusal(osce_cuts(marks), "`borderline` must give some of the ratings")
  expect_refusal(osce_cuts(marks, 4), "\"two\" has no cut")
  expect_refusal(
    osce_cuts(marks[c(1:8, 6), ], 2),
    "Rows 6 and 9 are both candidate \"b\" at station \"two\""
  )
  apart <- data.frame(id = 1:50000, station = 1:50000, score = 1, rating = 2)
  expect_refusal(osce_cuts(apart, 2), "candidates by stations would need")
  expect_refusal(
    osce_decide(marks[1:4, ], osce_cuts(marks, 2)), "same stations"
  )
  marks$rating <- letters[marks$rating]
  expect_refusal(osce_cuts(marks, "b", "borderline_regression"), "in order")
})

test_that("standardised scores are 500 + 100 z, unclipped", {
  x <- c(rep(0, 50), 100, NA)
  expect_equal(osce_standardize(x), c(500 + 100 * scale(x)))
  expect_gt(osce_standardize(x)[51], 1000)
  expect_identical(osce_standardize(data.frame(x))$x, osce_standardize(x))
  expect_refusal(osce_standardize(marks), "\"id\" must hold finite numbers")
})

test_that("the bundled exam has the margins of Gong's (2012) Tables 2 and 3", {
  people <- osce$candidates
  failed <- people$status == "fail"
  second <- sapply(Filter(is.factor, people), as.integer) == 2
  expect_identical(c(nrow(people), sum(failed)), c(2644L, 369L))
  expect_near(colSums(second), c(1279, 398, 291, 533, 765), 0)
  expect_near(colSums(second[failed, ]), c(254, 15, 124, 227, 279), 3)
  expect_near(colMeans(people[failed, c("age", "years")]), c(37.66, 11.33), 0.2)
  expect_near(colMeans(people[!failed, c("age", "years")]), c(30.17, 3.17), 0.2)
})

test_that("sim_osce() plants what glm recovers", {
  planted <- data.frame(
    station = 1:2, indicator = "gender", uniform = 1:0, crossing = c(0, -0.5)
  )
  exam <- sim_osce(30000, 2,
    gaps = c(attempt = -0.5), dif = planted, examiner_sd = 0, standard = 0,
    seed = 1
  )
  fit <- function(formula, name) {
    coef(
      glm(formula, binomial(), exam$stations[exam$stations$station == name, ])
    )
  }
  expect_near(fit(status == "pass" ~ score + gender, "S01")[[3]], 1, 0.12)
  slopes <- fit(status == "pass" ~ score * gender, "S02")
  expect_near(slopes[[4]] / slopes[[2]], -0.5, 0.04)
  means <- tapply(exam$truth$ability, exam$candidates$attempt, mean)
  expect_near(diff(means)[[1]], -0.5, 0.06)
  expect_refusal(sim_osce(gaps = c(height = 1)), "no indicator \"height\"")
})

test_that("sim_irt() plants what glm recovers", {
  planted <- data.frame(item = "Item2", uniform = 0.5, crossing = -0.4)
  exam <- sim_irt(40000, c(a = 1, b = 1), 0.6, gap = 1, dif = planted, seed = 1)
  item <- exam$truth$items[2, ]
  data <- cbind(exam$responses, exam$truth$traits[-1])
  fit <- glm(Item2 ~ I(b - item$difficulty) * group, binomial(), data)
  expect_near(coef(fit), c(0, item$slope, 0.5, -0.4), 0.1)
  focal <- data[data$group == "focal", ]
  expect_near(c(mean(focal$a), cor(focal$a, focal$b)), c(-1, 0.6), 0.03)
  expect_refusal(sim_irt(10, 3, dif = data.frame(item = 9)), "no item")
})
