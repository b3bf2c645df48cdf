exam <- item_exam()
data <- exam$data
items <- exam$items
total <- rowSums(data[items])

by_glm <- glm_item_tests(data$group)

statistics <- function(study, row) {
  tests <- tidy(study)
  c(tests$statistic_uniform[row], tests$statistic_nonuniform[row])
}

test_that("the default is glm's test on a natural spline of the total", {
  study <- dif_items(data, items, ~group)
  for (j in 1:4) {
    expected <- by_glm(data[[items[j]]], total, quote(splines::ns(score, 4)))
    expect_near(statistics(study, j), expected, 1e-6)
  }
  expect_identical(which(tidy(study)$verdict != "not detected"), 3L)
  peer <- tight_glm(Item3 ~ splines::ns(total, 4) + group, cbind(data, total))
  new <- list2DF(list(`total score` = total, group = data$group))
  expect_near(predict(dif_model(study, "Item3"), new), predict(peer), 1e-6)
})

test_that("each kind of match uses its score", {
  linear <- function(match, row) {
    statistics(dif_items(data, items, "group", match, "linear"), row)
  }
  anchored <- rowSums(data[items[5:12]])
  data$own <- sqrt(total) + data$id %% 7
  expect_near(linear("total", 3), by_glm(data$Item3, total), 1e-6)
  expect_near(linear("rest", 3), by_glm(data$Item3, total - data$Item3), 1e-6)
  expect_near(
    linear(items[5:12], 3), by_glm(data$Item3, anchored + data$Item3), 1e-6
  )
  expect_near(linear(items[5:12], 6), by_glm(data$Item6, anchored), 1e-6)
  for (match in list("own", ~own, data$own, data["own"])) {
    expect_near(linear(match, 3), by_glm(data$Item3, data$own), 1e-6)
  }
  expect_refusal(linear(c("Item1", "own"), 3), "some of the items")
})

test_that("groups may have many levels, or be continuous", {
  for (group in list(letters[data$id %% 6 + 1], sin(data$id))) {
    study <- dif_items(data, items, group, match_form = "linear")
    expect_near(
      statistics(study, 2), glm_item_tests(group)(data$Item2, total), 1e-6
    )
  }
})

test_that("threads, row order and the event change nothing", {
  study <- function(data, ...) tidy(dif_items(data, items, ~group, ...))
  one <- withr::with_options(list(examlens.threads = 1), study(data))
  expect_identical(
    withr::with_options(list(examlens.threads = 2), study(data)), one
  )
  expect_equal(study(data[1500:1, ]), one, tolerance = 1e-7)
  expect_equal(study(data, event = 0)$odds_ratio, 1 / one$odds_ratio)
})

test_that("purification ends at the test without its flags", {
  study <- dif_items(data, items, ~group, purify = TRUE)
  expect_identical(study$anchors, items[-3])
  expect_identical(tidy(study), tidy(dif_items(data, items, ~group, items[-3])))
  expect_match(printed(study), "Purification settled after 2 rounds")
  expect_refusal(
    dif_items(data, items, ~group, total, purify = TRUE), "supplied matching"
  )
})

test_that("purification that cycles is stopped and reported", {
  result <- purified(list(anchors = letters, purify = TRUE), function(anchors) {
    flagged <- intersect(anchors, c("a", "b"))[1]
    list(tests = list(unit = flagged, verdict = "uniform"))
  })
  expect_match(describe_purification(result), "cycled after 3 rounds.*stopped")
})

test_that("an item that a group never saw neither stops nor biases others", {
  exam <- item_exam(6000, 20, uniform = 0)
  exam$data[exam$data$group == "focal", c("Item1", "Item2")] <- NA
  exam$data$Item4 <- 1
  exam$data[1, exam$items] <- NA
  study <- dif_items(exam$data, exam$items, ~group)
  expect_identical(which(tidy(study)$verdict != "not detected"), c(1L, 2L, 4L))
  expect_match(printed(study), "Item1, Item2.*one group.*Item4.*same outcome")
  expect_identical(tidy(study, "groups")$excluded[2], 3000)
})

test_that("flags from an ability gap are withdrawn, and true ones kept", {
  exam <- item_exam(60000, 20, uniform = -0.4, gap = 1)
  flagged <- function(...) {
    tests <- tidy(dif_items(exam$data, exam$items, ~group, purify = TRUE, ...))
    least <- pmin(tests$p_uniform_adjusted, tests$p_nonuniform_adjusted)
    expect_identical(tests$verdict != "not detected", least < 0.05)
    which(tests$verdict != "not detected")
  }
  expect_gt(length(flagged(confirm = FALSE)), 4)
  expect_identical(flagged(), 3L)
})

test_that("Mantel-Haenszel agrees with mantelhaen.test, with missing answers", {
  data$Item3[1:100] <- NA
  data$site <- c("a", "b", "c")[data$id %% 3 + 1]
  for (correct in c(TRUE, FALSE)) {
    ours <- tidy(
      dif_mantel_haenszel(data, items, ~ group + site, total, correct = correct)
    )
    compare <- function(row, rows, group) {
      counts <- table(data$Item3[rows], group[rows], total[rows])
      peer <- mantelhaen.test(
        counts[, , apply(counts, 3, sum) > 1],
        correct = correct
      )
      columns <- c("statistic", "odds_ratio", "conf.low", "conf.high")
      expect_near(
        unlist(ours[row, columns]),
        c(peer$statistic, peer$estimate, peer$conf.int), 1e-9
      )
    }
    compare(7, TRUE, data$group)
    compare(9, data$site != "b", data$site)
  }
  expect_identical(ours$ets_class[7], "C")
  expect_near(ours$ets_delta, -2.35 * log(ours$alpha_mh), 1e-12)
  expect_lt(ours$ets_delta[7], 0)
  expect_refusal(dif_mantel_haenszel(data, items, ~id), "two categories")
})

reference_exam <- function(folder) {
  responses <- read.csv(file.path(folder, "responses.csv"))
  people <- read.csv(file.path(folder, "people.csv"))
  dif_items(merge(responses, people), names(responses)[-1], ~gender)
}

test_that("MSATB shows its known item (Drabinova and Martinkova, 2017)", {
  tests <- tidy(reference_exam(reference_file("data", "msatb")))
  expect_identical(tests$unit[tests$verdict != "not detected"], "Item49")
})

test_that("the medical admission test counts its missing genders", {
  people <- read.csv(reference_file("data", "medical_admission", "people.csv"))
  study <- reference_exam(reference_file("data", "medical_admission"))
  expect_identical(glance(study)$excluded, sum(is.na(people$gender)))
  expect_identical(glance(study)$not_testable, 0L)
  expect_match(printed(study), "\\d+ lack gender")
})

test_that("the spline is that of ns(), on tied or badly skewed scores too", {
  spread <- total + sin(data$id)
  for (score in list(exp(spread), 1e6 + spread / 1e3, pmax(total, 6))) {
    knots <- setdiff(quantile(score, 1:3 / 4), range(score))
    curve <- bquote(splines::ns(score, knots = .(knots)))
    study <- dif_items(data, items[1:2], ~group, score)
    expect_near(statistics(study, 2), by_glm(data$Item2, score, curve), 1e-6)
  }
})

test_that("Mantel-Haenszel flags from an ability gap are withdrawn too", {
  exam <- item_exam(60000, 20, uniform = -0.4, gap = 1)
  study <- function(...) {
    dif_mantel_haenszel(exam$data, exam$items, ~group, purify = TRUE, ...)
  }
  expect_gt(sum(is_flag(tidy(study(confirm = FALSE))$verdict)), 4)
  expect_identical(which(is_flag(tidy(study())$verdict)), 3L)
  expect_match(printed(study()), "did not hold on the weighted total")
})
