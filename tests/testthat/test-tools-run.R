# The command line, without its installation step.
run_tool <- function(...) {
  tools <- testthat::test_path("..", "..", "tools")
  testthat::skip_if_not(dir.exists(tools), "tools/ is only in a checkout")
  code <- new.env(parent = globalenv())
  for (file in c("arguments.R", "inputs.R", "results.R", "analyse.R")) {
    sys.source(file.path(tools, file), code)
  }
  chosen <- code$parse_arguments(c(...))
  testthat::capture_output(suppressMessages(code$analyse(chosen)))
}

exam <- sim_dcm(400, diag(2)[rep(1:2, 8), ], prevalence = 0.8, seed = 1)
right <- rowSums(exam$responses[-1])
answers <- data.frame(
  number = sprintf("%04d", 1:400),
  lapply(exam$responses[-1], function(x) c("c", "B")[x + 1])
)
blueprint <- data.frame(item = rownames(exam$qmatrix), domain = c("x", "y"))

# Returns what was printed. The results are in `dir`/out.
run_on <- function(dir, sheet = answers, q = blueprint, ...) {
  files <- file.path(dir, c("answers.csv", "q.csv", "key.csv"))
  tables <- list(sheet, q, data.frame(item = blueprint$item, key = "B"))
  Map(utils::write.csv2, tables, files, row.names = FALSE)
  run_tool(
    files[1:2], "--key", files[3], "--cut", "9", "--band", "7",
    "--out", file.path(dir, "out"), "--format", "html", ...
  )
}

test_that("semicolon answers and a key give each failing candidate a report", {
  dir <- withr::local_tempdir()
  run_on(dir)
  manifest <- read_exam_file(file.path(dir, "out", "manifest.csv"))
  expect_identical(manifest$id, answers$number[right < 9])
  expect_match(
    toString(readLines(manifest$file[1])),
    paste0(manifest$id[1], "</p><p>Your score: ", right[right < 9][1], "<")
  )
  expect_error(run_on(dir), "holds results already")
})

test_that("an unfit form is reported only by force, and old reports go", {
  dir <- withr::local_tempdir()
  reports <- function() list.files(file.path(dir, "out", "reports"))
  run_on(dir, answers[1:90, ], blueprint, "--force")
  expect_length(reports(), sum(right[1:90] < 9))
  expect_error(
    run_on(dir, answers[1:90, ], blueprint, "--overwrite"), "NOT fit"
  )
  expect_length(reports(), 0)
  expect_true(file.exists(file.path(dir, "out", "summary.txt")))
})

test_that("an exam of one domain gets its analysis and no reports", {
  dir <- withr::local_tempdir()
  said <- run_on(dir, q = transform(blueprint, domain = "x"))
  expect_match(said, "Wrote 0 reports.*one domain has no profile")
  candidates <- read_exam_file(file.path(dir, "out", "candidates.csv"))
  expect_equal(candidates$score, unname(right))
})

test_that("what would put a wrong name or score on a report is refused", {
  dir <- withr::local_tempdir()
  expect_error(run_on(dir, answers[c(1, 1:400), ]), "same identifier")
  expect_error(run_on(dir, cbind(site = "a", answers)), "--id. Is it number")
  expect_error(run_on(dir, q = blueprint[-5, ]), "key scores Item5, with no")
})

test_that("an item without a domain is noticed, even if no cell changes", {
  dir <- withr::local_tempdir()
  files <- file.path(dir, c("answers.csv", "q.csv", "key.csv"))
  key <- data.frame(item = blueprint$item, key = 1)
  sheet <- transform(cbind(id = 1:400, 2L - exam$responses[-1]), Item5 = 1L)
  Map(write_exam_file, list(sheet, blueprint[-5, ], key), files)
  expect_error(
    run_tool(files[1:2], "--key", files[3], "--out", file.path(dir, "out")),
    "key scores Item5, with no"
  )
})
