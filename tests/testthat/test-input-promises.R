# Promises about input and output that span several parts of the package.

test_that("a hierarchy reaches profiles, checks, late candidates and reports", {
  exam <- firm_exam(hierarchy = list(1:2))
  fit <- fit_once(exam, hierarchy = list(1:2))
  profile <- rdp(fit, cut = 7)
  # No one masters an attribute without its prerequisite.
  expect_true(all(profile$mastery[, 2] <= profile$mastery[, 1] + 1e-12))
  expect_true(rdp_check(profile)$reportable)
  late <- dcm_mastery(dcm_freeze(fit), exam$responses[5, ])
  expect_equal(rdp_worksheet(profile, 5)$domains$mastery, c(t(late[-1])))
  file <- suppressMessages(rdp_report(profile, withr::local_tempdir(), 5))$file
  expect_true(ends_properly(file))
})

test_that("a frozen model and a reference group hold no candidate's data", {
  kept <- function(n) {
    exam <- firm_exam(n = n)
    exam$responses$id <- paste0("person", seq_len(n))
    profile <- rdp(fit_once(exam), cut = 7)
    serialize(
      list(dcm_freeze(profile$fit), rdp_reference(profile, "all")),
      NULL
    )
  }
  few <- kept(1000)
  expect_length(grepRaw("person", few), 0)
  expect_length(kept(4000), length(few))
})

test_that("booklets are checked on the pairs that were seen", {
  exam <- firm_exam()
  exam$responses[1:750, 2:3] <- NA
  exam$responses[751:1500, 5:6] <- NA
  expect_identical(tidy(rdp_check(rdp(fit_once(exam))))$status[2], "ok")
})

test_that("a candidate with no responses changes no check of the form", {
  exam <- firm_exam()
  check <- function() {
    tidy(rdp_check(rdp(suppressMessages(fit_once(exam)), cut = 7)))
  }
  without <- check()
  exam$responses[1501, "id"] <- 1501L
  expect_equal(check(), without)
})

test_that("a posterior too large to hold is refused before it is made", {
  skip_if_not_installed("CDM")
  exam <- sim_dcm(10000, diag(15)[rep(1:15, 2), ], seed = 1)
  fit <- suppressMessages(
    fit_once(exam, structure = "independent", control = list(tolerance = 1e4))
  )
  expect_refusal(CDM::IRT.posterior(fit), "GB of memory")
})

test_that("files and reports leave options, folder and random numbers alone", {
  withr::local_seed(1)
  dir <- withr::local_tempdir()
  exam <- firm_exam(n = 400)
  study <- dtf_exam(osce$candidates, status ~ rapport, ~gender)
  work <- function() {
    path <- write_exam_file(exam$responses, file.path(dir, "x.csv"), TRUE)
    profile <- rdp(fit_once(replace(
      exam,
      "responses",
      list(read_exam_file(path))
    )))
    rdp_check(profile)
    suppressMessages(rdp_report(profile, dir, 1, overwrite = TRUE))
    dif_report(study, file.path(dir, "study.html"), overwrite = TRUE)
  }
  before <- list(getwd(), .Random.seed, dev.list())
  set <- options()
  work()
  expect_identical(list(getwd(), .Random.seed, dev.list()), before)
  # A package may add options of its own as it loads.
  expect_identical(options()[names(set)], set)
})
