test_that("counts print in full, past the range of integers too", {
  expect_identical(format_count(c(0L, 8940L)), c("0", "8,940"))
  expect_identical(format_count(2.5e11), "250,000,000,000")
})

test_that("a fractional count is rounded, as print() would", {
  expect_identical(
    format_count(c(2.9999999, 1234.6, 0.4)),
    c("3", "1,235", "0")
  )
  expect_identical(count_of(0.9999999, "row"), "1 row")
})

test_that("a wide table folds, and loses no column", {
  withr::local_options(width = 24)
  table <- data.frame(name = c("a", NA), estimate = 1:2 / 3, replicates = 9:10)
  expect_identical(capture.output(print_table("Title", table)), c(
    "", "Title", "name  estimate", "a        0.333", "         0.667",
    "replicates", "         9", "        10"
  ))
})
