# Runs everything that reads a fit, and checks what must hold for any model.
expect_diagnosable <- function(fit, plots = FALSE) {
  expect_gte(min(diff(fit$search$trace)), -1e-7)
  expect_output(print(summary(fit)), "SRMSR 0")
  indices <- dcm_fit_indices(fit)
  expect_identical(is.na(indices$m2), !is.na(indices$note))
  for (what in names(estimate_kinds)) {
    table <- tidy(fit, what, conf.int = TRUE)
    expect_identical(is.na(table$std.error), !is.na(table$note))
  }
  proportions <- unlist(c(
    dcm_reliability(fit)[-1], dcm_reliability(fit, "profile"),
    dcm_item_fit(fit)$rmsd, tidy(dcm_validate_q(fit))$pvaf,
    na.omit(dcm_person_fit(fit)$p.value), na.omit(augment(fit)$.probability)
  ))
  expect_true(all(proportions >= 0 & proportions <= 1 + 1e-9))
  tests <- c(
    if (all(fit$model$items == "lcdm")) list(dcm_item_tests(fit)),
    if (!is.null(fit$exam$group)) list(dcm_dif(fit))
  )
  for (table in tests) {
    expect_identical(is.na(table$p.value), !is.na(table$note))
  }
  simulated <- simulate(fit, seed = 1)[[1]]
  expect_identical(is.na(dcm_mastery(fit, simulated)), is.na(dcm_mastery(fit)))
  if (plots) {
    for (type in c("items", "classes", "residuals")) {
      expect_draws(autoplot(fit, type))
    }
    expect_draws(autoplot(dcm_validate_q(fit)))
  }
}

test_that("every diagnostic works with every model and design", {
  skip_on_cran()
  options(warnPartialMatchDollar = TRUE)
  withr::defer(options(warnPartialMatchDollar = FALSE))
  q <- rbind(diag(4)[rep(1:4, 2), ], 1 - diag(4), c(1, 1, 0, 0))
  exam <- sim_dcm(400, q, prevalence = 0.6, hierarchy = list(1:2), seed = 1)
  exam$responses[1:150, 2:3] <- NA
  exam$responses[151:400, 13] <- NA
  exam$responses[9, -1] <- NA
  designs <- expand.grid(
    model = names(item_links), structure = names(structure_labels),
    stringsAsFactors = FALSE
  )
  for (i in seq_len(nrow(designs))) {
    expect_diagnosable(suppressMessages(fit_once(exam,
      model = designs$model[i], structure = designs$structure[i],
      hierarchy = if (i %% 5 < 3) list(1:2), monotone = i %% 7 < 4,
      group = if (i %% 4 == 1) c(NA, rep_len(c("a", "b"), 399)),
      weights = if (i %% 11 < 4) rep(0:3, 100), prior = i %% 9 == 0
    )))
  }
})

test_that("TIMSS's booklets run through every diagnostic", {
  skip_on_cran()
  expect_diagnosable(fit_once(timss_exam(), group = "girl"), plots = TRUE)
})

test_that("fifteen attributes can be fitted and scored", {
  skip_on_cran()
  exam <- timss_exam(15)
  fit <- suppressMessages(fit_once(exam,
    model = "dina", structure = "higher_order", control = list(tolerance = 5)
  ))
  slow <- slow_posterior(fit, exam$responses[1:20, ])
  expect_near(mastery_values(fit)[1:20, ], slow$mastery, 1e-10)
})

test_that("simulated responses have the model's margins", {
  fit <- fit_once(firm_exam(), model = "dino")
  simulated <- do.call(rbind, simulate(fit, 20, seed = 1))
  expect_near(
    cor(simulated[-1])[lower.tri(diag(13))],
    residuals(fit)$implied,
    0.025
  )
  expect_identical(simulate(fit, seed = 2), simulate(fit, seed = 2))
})

test_that("the conventional report counts its contradictions", {
  table <- data.frame(
    a = c(0.9, 0.1, 0.6, 0.5, 0.4, NA), b = c(0.2, 0.3, 0.8, 0.45, 0.9, NA)
  )
  report <- dcm_classify(table, passed = c(1, 1, 0, 0, 0, 0))
  statuses <- c("master", "non-master", "master", "undecided", "non-master", NA)
  expect_identical(as.character(report$a), statuses)
  expect_identical(
    as.character(tidy(report)$status[c(1, 3, 5, 7, 9, 11)]),
    statuses
  )
  counts <- summary(report)
  expect_identical(counts$candidates, c(1L, 1L, 2L, 1L, 2L, 1L, 2L))
  expect_identical(counts$of, c(5L, 5L, 2L, 2L, 3L, 3L, 2L))
  expect_false("undecided" %in% dcm_classify(table, undecided = c(0.5, 0.5))$a)
})

test_that("the item plot's bars are as tall as the items' probabilities", {
  fit <- fit_once(firm_exam())
  items <- c("Item13", "Item2")
  bars <- ggplot2::layer_data(autoplot(fit, items = items))
  expected <- c(
    dcm_item_probabilities(fit)[
      "Item13", c("000", "100", "010", "001", "110", "101", "011", "111")
    ],
    dcm_item_probabilities(fit)["Item2", c("000", "010")]
  )
  expect_near((bars$ymax - bars$ymin)[order(bars$xmin)], expected, 1e-12)
})

test_that("an argument that a fit's method lacks is refused, not ignored", {
  fit <- fit_once(firm_exam(n = 200))
  for (method in list(predict, augment, simulate, residuals, coef, tidy)) {
    expect_error(method(fit, type = "class"), class = "rlib_error_dots")
  }
})
