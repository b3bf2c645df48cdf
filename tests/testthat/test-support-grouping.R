test_that("patterns are the distinct rows, whatever their values' range", {
  withr::local_seed(1)
  table <- data.frame(
    wide = sample(c(-2e9, 7, 2e9), 300, TRUE), small = sample(3, 300, TRUE),
    text = sample(c("a", NA), 300, TRUE), level = gl(4, 1, 300)
  )
  table$wide <- as.integer(table$wide)
  keys <- do.call(paste, table)
  expect_identical(
    find_patterns(table, 300),
    list(number = match(keys, unique(keys)), first = which(!duplicated(table)))
  )
})
