test_that("a worksheet leads from the answers to the shares", {
  profile <- rdp(dcm_fit(licensure$responses, licensure$qmatrix), cut = 47)
  path <- withr::local_tempfile()
  writeBin(charToRaw("abc"), path)
  sheet <- rdp_worksheet(profile, "C0091", files = path)
  answers <- unlist(licensure$responses[91, -1], use.names = FALSE)
  expect_equal(sheet$items$response, answers)
  expect_equal(sheet$domains$right, c(answers %*% licensure$qmatrix))
  steps <- tidy(sheet)
  expect_equal(steps$share, ave(steps$weight, steps$bar, FUN = proportions))
  # The SHA-256 of "abc" is a published test vector.
  expect_output(print(sheet), "ba7816bf8f01cfea414140de5dae2223.*cut: 47")
})

test_that("a record keeps each item's model, and names each exclusion", {
  exam <- firm_exam(n = 300)
  exam$responses[7, -1] <- NA
  exam$responses$site <- 1
  models <- rep(c("lcdm", "dina", "lcdm"), c(9, 3, 1))
  fit <- suppressMessages(fit_once(exam, model = models))
  record <- rdp_record(rdp(fit, seed = 5))
  value <- function(entry) record$value[record$entry == entry]
  expect_identical(value("model.items"), toString(models))
  expect_identical(value("profile.seed"), "5")
  expect_identical(value("left_out.other_columns"), "site")
  expect_identical(value("left_out.candidates"), "7")
})
