lengths <- c(a = 14, b = 20, c = 8, d = 10)

trait_exam <- function(correlation, n = 4000) {
  exam <- sim_irt(n, lengths, correlation, slope = c(0.8, 2), seed = 1)
  traits <- as.matrix(exam$truth$traits[-1])
  c(exam, list(deviation = traits - rowMeans(traits)))
}

claims_to_lowest <- function(exam) {
  found <- rdp_candidates(rdp(fit_once(exam)))
  found$row <- seq_len(nrow(found))
  found[found$score < quantile(found$score, 0.25), ]
}

truth_of <- function(found, truth, column) {
  truth[cbind(found$row, match(found[[column]], colnames(truth)))]
}

test_that("under continuous traits, claims are as probable as they say", {
  exam <- trait_exam(0.5)
  found <- claims_to_lowest(exam)
  weak <- truth_of(found, exam$deviation, "weakest") <= -0.25
  strong <- truth_of(found, exam$deviation, "strongest") >= 0.25
  expect_near(mean(weak), mean(found$weakness_probability), 0.04)
  expect_near(mean(strong), mean(found$strength_probability), 0.04)
  expect_gt(mean(weak[found$weakness_clear]), 0.8)
  expect_gt(mean(strong[found$strength_clear]), 0.8)
  expect_gt(mean(found$weakness_clear), 0.5)
})

test_that("claims to the very lowest scorers are right four times in five", {
  q <- diag(5)[rep(1:5, 10), ]
  exam <- sim_dcm(
    1e5,
    q,
    "lcdm",
    0.8,
    0.7,
    c(0.4, 0.65),
    c(0.8, 0.95),
    seed = 1
  )
  found <- rdp_candidates(rdp(fit_once(exam)))
  found$row <- seq_len(nrow(found))
  mastered <- as.matrix(exam$truth$mastery[-1]) == 1
  weak <- truth_of(found, !mastered & rowSums(mastered) > 0, "weakest")
  strong <- truth_of(found, mastered & rowSums(!mastered) > 0, "strongest")
  for (failing in c(0.03, 0.1, 0.5)) {
    failed <- found$score <= quantile(found$score, failing)
    expect_gt(mean(weak[failed & found$weakness_clear]), 0.8)
    expect_gt(mean(strong[failed & found$strength_clear]), 0.8)
  }
})

test_that("between the readings, a claim's probability is their mixture", {
  for (own_items in c(6, 1)) {
    q <- rbind(diag(2)[rep(1:2, own_items), ], matrix(1, 6, 2))
    exam <- sim_dcm(300, q, seed = 1)
    fit <- fit_once(exam)
    traits <- list(
      slopes = q + 0, intercepts = sin(seq_len(nrow(q))), precision = diag(2),
      guessing = 0
    )
    scores <- score_traits(traits, fit$exam, fit)
    by_traits <- pnorm(-0.25, scores$deviation, scores$error)
    posterior <- slow_posterior(fit, exam$responses)$posterior
    digits <- class_digits(dcm_classes(fit)$class)
    by_classes <- posterior %*% (digits == 0 & rowSums(digits) > 0)
    if (own_items == 1) by_traits <- pmin(by_traits, by_classes)
    found <- likeliest_claims(
      fit,
      list(classes = 0.3, traits = traits),
      fit$exam
    )
    expected <- apply(0.3 * by_classes + 0.7 * by_traits, 1, max)
    expect_near(found$weakness$chance, expected, 1e-9)
  }
})

test_that("with one trait behind every domain, nothing is claimed", {
  for (n in c(300, 4000)) {
    found <- rdp_candidates(rdp(fit_once(trait_exam(1, n))))
    expect_false(any(found$strength_clear | found$weakness_clear))
  }
})

test_that("under the classes, a claim's probability is the posterior's", {
  fit <- fit_once(licensure)
  found <- rdp_candidates(rdp(fit))
  posterior <- slow_posterior(fit, licensure$responses)$posterior
  digits <- class_digits(dcm_classes(fit)$class)
  weak <- posterior %*% (digits == 0 & rowSums(digits) > 0)
  strong <- posterior %*% (digits == 1 & rowSums(digits) < 5)
  expect_near(found$weakness_probability, apply(weak, 1, max), 1e-9)
  expect_near(found$strength_probability, apply(strong, 1, max), 1e-9)
})

test_that("the trait model recovers simulated items and correlations", {
  exam <- trait_exam(0.6, n = 20000)
  traits <- claim_rule(fit_once(exam))$traits
  truth <- exam$truth$items
  expect_near(solve(traits$precision)[lower.tri(diag(4))], rep(0.6, 6), 0.03)
  expect_near(rowSums(traits$slopes) / truth$slope, rep(1, 52), 0.1)
  expect_near(traits$intercepts, -truth$slope * truth$difficulty, 0.15)
})

test_that("trait scores are close to the integrals that they approximate", {
  q <- rbind(diag(2)[rep(1:2, 12), ], 1, 1)
  exam <- sim_dcm(40, q, seed = 1)
  exam$responses[1:20, 2:5] <- NA
  fit <- fit_once(exam)
  grid <- as.matrix(expand.grid(seq(-6, 6, 0.1), seq(-6, 6, 0.1)))
  x <- as.matrix(exam$responses[-1])
  for (guessing in c(0, 0.2)) {
    traits <- list(
      slopes = q * seq(0.8, 1.6, length.out = 26), intercepts = sin(1:26),
      precision = solve(0.6 + diag(0.4, 2)), guessing = guessing
    )
    p <- guessing +
      (1 - guessing) * plogis(traits$intercepts + traits$slopes %*% t(grid))
    prior <- proportions(exp(-rowSums(grid %*% traits$precision * grid) / 2))
    joint <- t(exp(
      (!is.na(x) & x == 1) %*% log(p) + (!is.na(x) & x == 0) %*% log(1 - p)
    )) *
      prior
    gap <- (grid[, 1] - grid[, 2]) / 2
    mean <- c(gap %*% proportions(joint, 2))
    spread <- sqrt(c(gap^2 %*% proportions(joint, 2)) - mean^2)
    scores <- score_traits(traits, fit$exam, fit)
    expect_near(scores$deviation[, 1], mean, 0.05)
    expect_near(scores$error[, 1] / spread, rep(1, 40), 0.12)
    expect_near(scores$log_likelihood, log(colSums(joint)), 0.12)
  }
})

test_that("late candidates, and other orders of rows, get the same claims", {
  exam <- trait_exam(0.5, n = 2000)
  fit <- fit_tightly(exam)
  found <- rdp_candidates(rdp(fit))
  rows <- order(found$score)[seq(1, 2000, by = 9)]
  late <- rdp(dcm_freeze(fit), newdata = exam$responses[rows, ])
  expect_identical(as.list(rdp_candidates(late)), as.list(found[rows, ]))
  exam$responses <- exam$responses[2000:1, ]
  reversed <- rdp_candidates(rdp(fit_tightly(exam)))
  expect_equal(as.list(reversed[2000:1, ]), as.list(found), tolerance = 1e-5)
})
