test_that("a folder is resumed and extended without repeating work", {
  dir <- file.path(withr::local_tempdir(), "a {new} folder")
  calls <- 0
  counted <- function(condition) {
    calls <<- calls + 1
    if (calls == 8) rlang::interrupt()
    draw_sample(condition)
  }
  tryCatch(small_study(counted, dir = dir), interrupt = identity)
  expect_equal(calls, 8)
  expect_identical(small_study(counted, seed = NULL, dir = dir), small_study())
  expect_equal(calls, 21)
  for (replicates in c(7, 2)) {
    expect_identical(
      small_study(counted, replicates = replicates, dir = dir),
      small_study(replicates = replicates)
    )
    expect_equal(calls, 29)
  }
})

test_that("a record that was cut short is made again", {
  dir <- withr::local_tempdir()
  expected <- small_study(dir = dir)
  file <- list.files(dir, "bin$", recursive = TRUE, full.names = TRUE)
  writeBin(readBin(file, "raw", file.size(file) - 9), file)
  expect_equal(sum(lengths(read_journal(dirname(file), 20)) > 0), 19)
  expect_identical(small_study(dir = dir), expected)
})

test_that("a folder from a different study is refused, and left as it was", {
  dir <- withr::local_tempdir()
  shift <- 1
  methods <- list(move = function(x) x + shift)
  generate <- function(condition) methods$move(draw_sample(condition))
  expected <- small_study(generate, dir = dir)
  files <- function() {
    tools::md5sum(list.files(dir, recursive = TRUE, full.names = TRUE))
  }
  before <- files()
  expect_error(small_study(generate, seed = 2, dir = dir), "`seed` has changed")
  expect_error(small_study(dir = dir), "`generate` has changed")
  expect_error(small_study(generate, cbind, dir = dir), "`analyse` has changed")
  expect_error(
    sim_study(list(n = 5), generate, test_mean, dir = dir),
    "`conditions` has changed"
  )
  shift <- 2
  expect_error(small_study(generate, dir = dir), "`shift` has changed")
  expect_identical(small_study(generate, dir = dir, ignore = "shift"), expected)
  expect_identical(files(), before)
})

test_that("a setting that is kept in an environment is part of the study", {
  dir <- withr::local_tempdir()
  settings <- list2env(list(shift = 1))
  generate <- function(condition) draw_sample(condition) + settings$shift
  expected <- small_study(generate, dir = dir)
  settings <- list2env(list(shift = 1))
  expect_identical(small_study(generate, dir = dir), expected)
  settings$shift <- 2
  expect_error(small_study(generate, dir = dir), "`settings` has changed")
})

test_that("a variable that was missing at first is watched once it is there", {
  dir <- withr::local_tempdir()
  generate <- function(condition) draw_sample(condition) + forgotten
  expect_warning(small_study(generate, dir = dir), "retry = TRUE")
  forgotten <- 1
  found <- small_study(generate, dir = dir, retry = TRUE)
  expect_identical(found, small_study(generate))
  forgotten <- 2
  expect_error(small_study(generate, dir = dir), "`forgotten` has changed")
})

test_that("comments and layout make no different study", {
  dir <- withr::local_tempdir()
  written <- function(text) eval(parse(text = text, keep.source = TRUE))
  expect_identical(
    small_study(written("function(x) sapply(1:3, \\(i) rnorm(1))"), dir = dir),
    small_study(written("\\(x) sapply(1:3, # draws\n\\(i)rnorm(1))"), dir = dir)
  )
})

test_that("failures are kept, and run again on request", {
  dir <- withr::local_tempdir()
  needed <- withr::local_tempfile()
  generate <- function(condition) {
    if (condition$n == 5) stopifnot(file.exists(needed))
    draw_sample(condition)
  }
  expect_warning(small_study(generate, dir = dir), "10 of 20")
  file.create(needed)
  expect_warning(small_study(generate, dir = dir), "10 of 20")
  for (retry in c(TRUE, FALSE)) {
    found <- small_study(generate, dir = dir, retry = retry)
    expect_identical(found, small_study())
  }
})

test_that("other folders, damaged ones and later formats are refused", {
  dir <- withr::local_tempdir()
  notes <- file.path(dir, "notes.txt")
  writeLines("mine", notes)
  expect_error(small_study(dir = dir), "holds other files")
  expect_error(small_study(dir = notes), "Cannot write")
  expect_error(small_study(dir = ""), "`dir` must be")
  writeLines("text", file.path(dir, "study.rds"))
  expect_error(small_study(dir = dir), "damaged")
  saveRDS(list(format_version = 2L), file.path(dir, "study.rds"))
  expect_error(small_study(dir = dir), "in\\s+format\\s+2")
})
