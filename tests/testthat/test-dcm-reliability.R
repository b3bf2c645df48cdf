test_that("ECPE's prevalences and reliabilities are the known ones", {
  table <- dcm_reliability(ecpe_fit())
  expect_near(table$prevalence, c(0.3833, 0.5434, 0.6678), 1e-4)
  expect_near(table$templin_bradshaw, c(0.8913, 0.7990, 0.9195), 1e-4)
})

test_that("the reliability is polycor's tetrachoric correlation", {
  skip_if_not_installed("polycor")
  fit <- fit_once(random_exam(2, prevalence = c(0.2, 0.5, 0.85)))
  peer <- apply(mastery_values(fit), 2, function(p) {
    # It takes qnorm() of a last share that can round above 1, then drops it.
    suppressWarnings(polycor::polychor(crossprod(cbind(p, 1 - p))))
  })
  expect_near(dcm_reliability(fit)$templin_bradshaw, peer, 1e-4)
})

test_that("certainty gives a reliability of 1, and no information 0", {
  expect_identical(tetrachoric(0.3, 0), 1)
  expect_near(tetrachoric(0.3, 0.3 * 0.7), 0, 1e-8)
  expect_identical(tetrachoric(1, 0), NA_real_)
  cases <- expand.grid(prevalence = c(0.001, 0.5, 0.99), rho = c(0.1, 0.9999))
  h <- qnorm(cases$prevalence)
  cells <- cases$prevalence - pbivnorm::pbivnorm(h, h, cases$rho)
  expect_near(tetrachoric(cases$prevalence, cells), cases$rho, 1e-8)
})

test_that("ECPE's accuracy and consistency are the known ones", {
  table <- dcm_reliability(ecpe_fit())
  expect_near(table$accuracy, c(0.8994, 0.8564, 0.9186), 1e-4)
  expect_near(table$consistency, c(0.83, 0.81, 0.86), 0.005)
})

test_that("accuracy and consistency are GDINA's and CDM's", {
  exam <- firm_exam()
  fit <- fit_tightly(exam, monotone = FALSE)
  peer <- gdina_fit(exam)
  expect_near(dcm_reliability(fit)$accuracy, GDINA::CA(peer, "EAP")$tau_k, 1e-4)
  skip_if_not_installed("CDM")
  utils::capture.output(theirs <- CDM::cdm.est.class.accuracy(fit)$statistics)
  expected <- unlist(theirs["MAP_patt", c("Pa_est", "Pc_est")])
  expect_near(unlist(dcm_reliability(fit, "profile")), expected, 1e-5)
  # CDM reads an attribute off the most probable class, which seldom differs.
  expect_near(dcm_reliability(fit)$consistency, theirs$Pc_est[6:8], 0.005)
  slow <- slow_posterior(fit, exam$responses)
  mass <- rowsum(slow$posterior, slow$mastery[, 2] > 0.5)
  expected <- sum(colSums(mass^2) / colSums(mass)) / 1500
  expect_equal(dcm_reliability(fit)$consistency[2], expected)
})

test_that("profile consistency does not depend on how candidates are chunked", {
  exam <- sim_dcm(700, diag(12)[rep(1:12, 2), ], correlation = 0.9, seed = 1)
  fit <- fit_once(
    exam,
    structure = "higher_order",
    control = list(tolerance = 1)
  )
  posterior <- slow_posterior(fit, exam$responses)$posterior
  mass <- rowsum(posterior, max.col(posterior, "first"))
  expected <- sum(colSums(mass^2) / colSums(posterior)) / 700
  expect_equal(dcm_reliability(fit, "profile")$consistency, expected)
})

test_that("where everyone is classified alike, consistency is 1", {
  fit <- fit_once(firm_exam(n = 300))
  proportions <- fit$parameters$proportions
  fit$parameters$proportions <- proportions(proportions * rep(c(1e-9, 1), 4))
  expect_near(dcm_reliability(fit)$consistency[1], 1, 1e-12)
})
