fit <- dcm_fit(licensure$responses, licensure$qmatrix)
p <- mastery_values(fit)
total <- rowSums(licensure$responses[-1])

bar_of <- function(profile, bar, ...) {
  shares <- tidy(profile, ...)
  matrix(
    shares$share[shares$bar == bar],
    ncol = ncol(profile$mastery),
    byrow = TRUE
  )
}

against <- function(p, center, transform = function(d) d + 1) {
  proportions(transform(sweep(p, 2, center)), 1)
}

test_that("the paper's worked example gives its percentages", {
  profile <- rdp(
    cbind(a = 0.5, b = 0.25, c = 0.6),
    reference = list(passers = c(0.95, 0.55, 0.85))
  )
  expect_identical(round(100 * c(bar_of(profile, "self"))), c(37, 19, 44))
  expect_near(100 * bar_of(profile, "passers"), c(27.5, 35, 37.5), 1e-12)
})

test_that("a cut makes the paper's three groups", {
  profile <- rdp(fit, cut = 47)
  expect_identical(
    unique(tidy(profile)$bar), c("self", "minimum_passers", "passers", "all")
  )
  expect_near(bar_of(profile, "self"), p / rowSums(p), 1e-14)
  groups <- list(
    minimum_passers = total == 47,
    passers = total >= 47,
    all = TRUE
  )
  for (bar in names(groups)) {
    center <- colMeans(p[groups[[bar]], ])
    expect_near(bar_of(profile, bar), against(p, center), 1e-12)
  }
})

test_that("the band, the median and the exponential transform apply", {
  for (band in 1:2) {
    profile <- rdp(fit, 47, band = band, center = "median", transform = "exp")
    center <- apply(p[total %in% 47:(47 + band), ], 2, median)
    shares <- bar_of(profile, "minimum_passers", id = profile$id[1:50])
    expect_near(shares, against(p[1:50, ], center, exp), 1e-12)
  }
  even <- rdp(p[1:40, ], reference = list(g = 1:40 > 0), center = "median")
  expect_near(rdp_reference(even, "g")$center, apply(p[1:40, ], 2, median), 0)
})

test_that("limits for a mean are the delta method's, by numerical slopes", {
  members <- p[total == 47, ]
  transforms <- list(shift = function(d) d + 1, exp = exp)
  for (name in names(transforms)) {
    profile <- rdp(fit, cut = 47, transform = name, level = 0.9)
    share <- function(step) {
      against(
        p[91, , drop = FALSE],
        colMeans(members) + step,
        transforms[[name]]
      )
    }
    slopes <- apply(diag(1e-6, 5), 2, function(h) share(h) - share(-h)) / 2e-6
    margin <- qt(0.95, nrow(members) - 1) *
      sqrt(diag(slopes %*% cov(members) %*% t(slopes)) / nrow(members))
    limits <- tidy(profile, id = "C0091")[6:10, ]
    expect_near(limits$conf.low, share(0) - margin, 1e-9)
    expect_near(limits$conf.high, share(0) + margin, 1e-9)
  }
})

test_that("limits for a median are percentiles of the shares over its draws", {
  transforms <- list(shift = function(d) d + 1, exp = exp)
  for (name in names(transforms)) {
    profile <- rdp(fit, 47, center = "median", transform = name, level = 0.9)
    for (bar in c("minimum_passers", "all")) {
      draws <- rdp_reference(profile, bar)$draws
      for (row in order(total)[c(1, 200, 700, 8940)]) {
        shares <- proportions(transforms[[name]](t(p[row, ] - t(draws))), 1)
        limits <- tidy(profile, id = profile$id[row])
        expect_near(
          t(limits[limits$bar == bar, c("conf.low", "conf.high")]),
          apply(shares, 2, sort)[c(50, 950), ], 1e-12
        )
      }
    }
  }
  extreme <- rdp(cbind(a = c(0, rep(1, 30)), b = c(0, rep(1, 30))),
    reference = list(g = 0:30 > 0), center = "median"
  )
  expect_identical(tidy(extreme, id = 1)$conf.low[3:4], c(0.5, 0.5))
})

test_that("limits cover the population's shares about 95% of the time", {
  withr::local_seed(1)
  population <- p[total %in% 47:50, ]
  for (center in c("mean", "median")) {
    truth <- against(p[91, , drop = FALSE], apply(population, 2, center))
    covered <- replicate(400, {
      drawn <- population[sample.int(nrow(population), 120, TRUE), ]
      members <- list(g = 0:120 > 0)
      profile <- rdp(
        rbind(p[91, ], drawn),
        reference = members,
        center = center
      )
      limits <- tidy(profile, id = 1)[6:10, ]
      limits$conf.low <= c(truth) & c(truth) <= limits$conf.high
    })
    expect_near(mean(covered), 0.95, 0.025)
  }
})

test_that("the self bar is right when every probability underflows", {
  q <- diag(2)[rep(1:2, 500), ]
  exam <- sim_dcm(200, q, low = c(0.1, 0.2), high = c(0.8, 0.9), seed = 1)
  long <- fit_once(exam)
  late <- exam$responses[1, ]
  late[-1] <- 0
  expect_identical(c(mastery_values(long, late)), c(0, 0))
  joint <- slow_posterior(long, late)$log_joint[2:3]
  profile <- rdp(long, newdata = late)
  expect_equal(
    log(bar_of(profile, "self")[1]),
    plogis(-diff(joint), log.p = TRUE)
  )
  expect_equal(sum(bar_of(profile, "self")), 1)
  nothing <- rdp(cbind(a = 0, b = 0), reference = list(g = c(1, 1)))
  expect_identical(tidy(nothing)$share, rep(0.5, 4))
})

test_that("what stands out comes from the candidate's own probabilities", {
  table <- data.frame(
    id = c("w", "x", "y", "z"), a = c(0.95, 0.0001, 0.4, NA),
    b = c(0.25, 0.038, 0.4, NA), c = c(0.5, 0.0002, 0.4, NA)
  )
  found <- rdp_candidates(rdp(table, reference = list(g = c(1, 0, 1))))
  expect_identical(found$strongest, c("a", "b", NA, NA))
  expect_identical(found$weakest, c("b", "a", NA, NA))
  expect_equal(found$contrast, c(0.7, 0.0379, 0, NA))
  expect_identical(found$weakness_clear, c(TRUE, FALSE, FALSE, FALSE))
})

test_that("483 of ECPE's candidates fail at 16", {
  expect_identical(sum(!rdp_candidates(rdp(ecpe_fit(), cut = 16))$passed), 483L)
})

test_that("a table of probabilities gives the fit's profiles", {
  table <- cbind(dcm_mastery(fit), total = total)
  expected <- tidy(rdp(fit, cut = 47))
  expect_identical(tidy(rdp(table, cut = 47, score = "total")), expected)
  by_name <- rev(setNames(total, table$id))
  expect_identical(tidy(rdp(table[1:6], cut = 47, score = by_name)), expected)
  expect_refusal(rdp(table[1:6], cut = 47), "needs `score`")
  expect_refusal(rdp(table), "\"total\" has 5. in row 1")
  expect_refusal(rdp(cbind(a = c(0.1, NA), b = 0.2)), "Row 2 .* for \"a\"")
})

test_that("names that match the identifiers only in part are refused", {
  by_name <- rev(setNames(total, licensure$responses$id))
  names(by_name)[1] <- "c8940"
  expect_refusal(rdp(fit, cut = 47, score = by_name), "no value for \"C8940\"")
})

test_that("a column of decisions is not taken for an attribute", {
  for (passed in list(total >= 47, as.integer(total >= 47))) {
    table <- cbind(dcm_mastery(fit), passed = passed)
    expect_refusal(rdp(table), "Column \"passed\".*Name it in `passed`")
    expect_named(rdp(table, passed = "passed")$references, c("passers", "all"))
  }
})

test_that("a table with a row for each candidate and attribute is read", {
  wide <- dcm_mastery(fit)[1:40, ]
  long <- data.frame(
    resp_id = factor(rep(wide$id, 5)), probability = unlist(wide[-1]),
    attribute = factor(rep(names(wide)[-1], each = 40))
  )
  expect_identical(tidy(rdp(long)), tidy(rdp(wide)))
  expect_refusal(rdp(long[c(1:200, 3), ]), "Row 201 .* repeats")
})

test_that("sampling weights count in a group's centre", {
  exam <- firm_exam(n = 200)
  weights <- rep(0:3, 50)
  weighted <- fit_once(exam, weights = weights)
  copies <- mastery_values(weighted)[rep(1:200, weights), ]
  for (center in c("mean", "median")) {
    profile <- rdp(weighted, reference = list(g = weights < 9), center = center)
    expected <- apply(copies, 2, center)
    expect_near(rdp_reference(profile, "g")$center, expected, 1e-12)
  }
})

test_that("official scores and decisions are used as given", {
  passed <- total >= 47 & seq_along(total) %% 2 == 0
  words <- ifelse(passed, "Pass", "FAIL")
  profile <- rdp(fit, cut = 470, score = 10 * total, passed = words)
  expect_identical(rdp_candidates(profile)$passed, unname(passed))
  expect_identical(rdp_reference(profile, "passers")$size, sum(passed))
  expect_identical(
    rdp_reference(profile, "minimum_passers")$size, sum(passed & total == 47)
  )
  expect_named(rdp(fit, passed = passed)$references, c("passers", "all"))
  expect_refusal(rdp(fit, passed = total), "Row 1 has 5")
  expect_refusal(rdp(fit, score = 1:3), "8,940 values, one for each")
})

test_that("booklets need official scores", {
  booklets <- fit_once(random_exam(1, missing = 0.3))
  expect_refusal(rdp(booklets, cut = 6), "Responses are missing for")
})

test_that("a late candidate gets the batch's profile", {
  profile <- rdp(fit, cut = 47)
  late <- licensure$responses[91, ]
  expected <- tidy(profile, id = "C0091")
  expect_identical(tidy(rdp(fit, cut = 47, newdata = late)), expected)
  groups <- sapply(names(profile$references), rdp_reference,
    profile = profile, simplify = FALSE
  )
  scaled <- rdp(fit, cut = 470, newdata = late, score = 460, reference = groups)
  expect_identical(tidy(scaled), expected)
  expect_false(rdp_candidates(scaled)$passed)
  expect_refusal(rdp(fit, cut = 470, newdata = late, score = 460), "who passed")
  expect_refusal(
    rdp(fit, 470, list(school = total > 50), late, score = 460), "who passed"
  )
  frozen <- dcm_freeze(fit)
  expect_identical(tidy(rdp(frozen, 47, groups, late)), expected)
  expect_refusal(rdp(frozen, 47, newdata = late), "who passed")
  expect_refusal(rdp(frozen), "holds no candidates")
  expect_lt(length(serialize(frozen, NULL)), nrow(p))
})

test_that("reference groups are checked", {
  with_group <- function(group) rdp(fit, reference = list(g = group))
  expect_refusal(with_group(seq_along(total) <= 4), "4 members; it needs 5")
  expect_warning(with_group(seq_along(total) <= 29), "29 members")
  expect_refusal(rdp(fit, cut = 46.5), "0 members.*`band`")
  expect_refusal(with_group(c(TRUE, FALSE)), "8,940 values")
  expect_refusal(with_group(rep(85, 5)), "5 numbers from 0 to 1")
  expect_refusal(
    with_group(setNames(rep(0.5, 5), letters[1:5])),
    "is for \"a\""
  )
  expect_refusal(rdp(fit, reference = list(total > 50)), "a name for each")
  expect_refusal(rdp(fit, reference = list(self = total > 50)), "Two bars")
  centers <- setNames(1:5 / 10, colnames(licensure$qmatrix))
  expect_identical(rdp_reference(with_group(rev(centers)), "g")$center, centers)
})

test_that("summaries count the failing candidates' clear weaknesses", {
  found <- rdp_candidates(rdp(fit, cut = 47))
  clear <- sum(found$weakness_clear & !found$passed)
  overview <- summary(rdp(fit, cut = 47))
  expect_identical(sum(overview$clear$weakness), clear)
  expect_output(print(overview), "among 777 failing candidates")
})
