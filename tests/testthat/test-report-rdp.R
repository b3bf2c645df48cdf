fit <- dcm_fit(licensure$responses, licensure$qmatrix)
profile <- rdp(fit, cut = 47)
report <- function(...) suppressMessages(rdp_report(...))
source_of <- function(file) {
  paste(readLines(file, encoding = "UTF-8"), collapse = "\n")
}

test_that("a late candidate gets exactly the batch's report", {
  batch <- report(profile, withr::local_tempdir(), format = "html")
  expect_identical(batch$id, profile$id[!profile$passed])
  bars <- rlang::set_names(rev(names(profile$references)))
  late <- rdp(dcm_freeze(fit),
    cut = 47, newdata = licensure$responses[profile$id == batch$id[300], ],
    reference = lapply(bars, rdp_reference, profile = profile)
  )
  alone <- report(late, withr::local_tempdir(), format = "html")
  expect_identical(source_of(alone$file), source_of(batch$file[300]))
})

test_that("a report holds no probability and no other candidate", {
  skip_if(Sys.which("pdftotext") == "", "pdftotext is not installed")
  # Doubling one candidate's probabilities, or changing another's, moves no
  # share of the self bar, and so must change no byte.
  p <- rbind(AAA = c(x = 0.31, y = 0.12, z = 0.2), BBB = c(0.9, 0.1, 0.5))
  other <- rbind(AAA = 2 * p[1, ], CCC = c(0.2, 0.3, 0.9))
  read <- function(table, format) {
    file <- report(rdp(table), withr::local_tempdir(), format = format)$file[1]
    if (format == "html") {
      return(source_of(file))
    }
    toString(system2("pdftotext", c(shQuote(file), "-"), stdout = TRUE))
  }
  for (format in c("html", "pdf")) {
    expect_match(read(p, format), "Candidate: AAA.*49%")
    expect_identical(read(p, format), read(other, format))
  }
})

test_that("a claim is dropped unless it is clear and the bar bears it out", {
  candidates <- data.frame(
    weakest = c("b", "a", "b"), weakness_clear = c(TRUE, TRUE, FALSE),
    strongest = "c", strength_clear = c(FALSE, TRUE, TRUE)
  )
  expect_identical(
    personal_claims(candidates, letters[1:3], matrix(c(30, 5, 65), 3, 3), TRUE),
    list(weakness = c(2L, NA, NA), strength = c(NA, 3L, 3L))
  )
})

test_that("identifiers stay text, in the folder, and in files of their own", {
  ids <- c("../x", "ab", "AB", "<b>{id}%s")
  dir <- file.path(withr::local_tempdir(), "100%d")
  odd <- rdp(data.frame(id = ids, a = 0.9, b = 0.1))
  for (format in c("pdf", "html")) {
    files <- report(odd, dir, format = format, language = "fr")$file
    expect_identical(unique(dirname(files[file.exists(files)])), dir)
    expect_identical(anyDuplicated(tolower(files)), 0L)
    expect_refusal(report(odd, dir, format = format), "exists already")
  }
  expect_match(source_of(files[4]), "&lt;b&gt;{id}%s", fixed = TRUE)
  expect_match(source_of(files[4]), "90\u00a0%")
  expect_identical(report(odd, dir, combine = TRUE)$page, 1:4)
  expect_length(list.files(dir, all.files = TRUE, no.. = TRUE), 9)
})

test_that("where all probabilities are low, the self bar goes, with a reason", {
  faint <- rdp(
    cbind(a = 0.0001, b = 0.038, c = 0.0002),
    reference = list(passers = c(0.9, 0.5, 0.7))
  )
  page <- function(...) {
    source_of(report(faint, withr::local_tempdir(), format = "html", ...)$file)
  }
  expect_match(page(), "This bar is left out.*you could begin with a")
  expect_false(grepl("99%", page()))
  expect_match(page(layout = "paper"), "99%")
})

test_that("a board's wording and logo come from a file", {
  skip_if_not_installed("png")
  dir <- withr::local_tempdir()
  png::writePNG(matrix(0:1, 4, 8) + 0, file.path(dir, "logo.png"))
  wording <- file.path(dir, "wording.csv")
  writeLines(
    c("key;en", "board;A, B & C", "logo;logo.png", "description: Ethics;{id}"),
    wording
  )
  page <- source_of(
    report(profile, dir, "C0091", "html", wording = wording)$file
  )
  expect_match(page, "data:image/png.*A, B &amp; C.*Ethics.*>\\{id\\}<")
  expect_true(file.exists(
    report(profile, dir, "C0091", wording = wording)$file
  ))
  expect_refusal(report(profile, dir, wording = list(titel = "x")), "titel")
})

test_that("reporting leaves the device, options and random numbers alone", {
  withr::local_pdf(NULL)
  withr::local_seed(1)
  state <- function() list(dev.list(), dev.cur(), par(), getwd(), .Random.seed)
  before <- state()
  report(profile, withr::local_tempdir(), "C0091")
  expect_identical(state(), before)
})

test_that("an interrupted batch leaves only whole reports", {
  dir <- withr::local_tempdir()
  process <- start_r(bquote({
    library(examlens)
    profile <- rdp(dcm_fit(licensure$responses, licensure$qmatrix), cut = 47)
    tryCatch(
      suppressMessages(rdp_report(profile, .(dir), profile$id)),
      interrupt = function(condition) cat("stopped\n")
    )
  }))
  while (length(list.files(dir)) == 0 && process$is_alive()) Sys.sleep(0.1)
  Sys.sleep(0.3)
  process$interrupt()
  expect_identical(next_line(process), "stopped")
  files <- list.files(dir, all.files = TRUE, no.. = TRUE, full.names = TRUE)
  expect_lt(length(files), length(profile$id))
  expect_match(basename(files), "^report-C[0-9]+[.]pdf$")
  expect_true(all(vapply(files, ends_properly, TRUE)))
})

test_that("a self bar that hides the clear weakness makes way for it", {
  p <- cbind(x = 0.3, y = 0.05, z = 0.9)
  odd <- rdp(p, reference = list(passers = c(0.9, 0.9, 0.9)))
  odd$claims[c("strength_clear", "weakest")] <- list(FALSE, 1L)
  page <- function(...) {
    source_of(report(odd, withr::local_tempdir(), format = "html", ...)$file)
  }
  expect_match(page(), "x \\(A\\) stands out as weaker.*left out.*Start with x")
  expect_false(grepl("72%", page()))
  expect_match(page(layout = "paper"), "72%.*No domain stands out")
  odd$claims$weakest <- 3L
  expect_false(grepl("stands out as weaker|Start with", page()))
})

test_that("a candidate with no responses, or no decision, gets no report", {
  table <- data.frame(a = c(0.9, NA, 0.5), b = c(0.1, NA, 0.5))
  few <- rdp(table)
  few$passed <- c(FALSE, FALSE, NA)
  told <- capture_messages(
    manifest <- rdp_report(few, withr::local_tempdir(), format = "html")
  )
  expect_identical(manifest$id, 1L)
  expect_match(toString(told), "no pass or fail: 3.*no responses: 2")
})

test_that("a sentence that starts with an Arabic name keeps its order", {
  skip_if(Sys.which("pdftotext") == "", "pdftotext is not installed")
  p <- cbind(0.02, 0.9)
  colnames(p) <- c("\u0637\u0628", "\u05d7\u05d5\u05e7")
  file <- report(rdp(p), withr::local_tempdir())$file
  boxes <- system2("pdftotext", c("-bbox", shQuote(file), "-"), stdout = TRUE)
  left <- function(word) {
    box <- grep(paste0(">", word, "<"), boxes, value = TRUE, useBytes = TRUE)
    as.numeric(sub(".*xMin=\"([0-9.]+)\".*", "\\1", box))
  }
  expect_lt(left("weaker"), left("stronger"))
})

test_that("no real report holds its candidate's probabilities, or another's", {
  ids <- profile$id[!profile$passed][1:60]
  files <- report(profile, withr::local_tempdir(), ids, "html")$file
  for (i in seq_along(ids)) {
    page <- source_of(files[i])
    named <- unlist(regmatches(page, gregexpr("C[0-9]{4}\\b", page)))
    expect_identical(unique(named), ids[i])
    # Apart from styles and positions, every number is a whole one.
    text <- gsub("<style>.*</style>|=\"-?[0-9.]+%\"", "", page)
    expect_false(grepl("[0-9][.,][0-9]|probab|master", text))
  }
})

test_that("a report of twelve long names is one page, with every name whole", {
  skip_if(Sys.which("pdftotext") == "", "pdftotext is not installed")
  names <- paste0(strrep("\u00c9valuation ", 6), "n", 1:12, "x")
  p <- matrix(1:12 / 13, 1, dimnames = list("=1+1 %s <b>", names))
  wide <- rdp(p, reference = list(passers = rep(0.8, 12), all = rep(0.6, 12)))
  file <- report(wide, withr::local_tempdir(), language = "fr")$file
  text <- toString(system2("pdftotext", c(shQuote(file), "-"), stdout = TRUE))
  expect_length(gregexpr("\f", text, useBytes = TRUE)[[1]], 1)
  for (part in c("=1+1 %s <b>", paste0("n", 1:12, "x"))) {
    expect_match(text, part, fixed = TRUE, useBytes = TRUE)
  }
})

test_that("each language writes numbers its own way", {
  table <- data.frame(a = 0.9, b = 0.2, score = 1234.5)
  page <- function(language) {
    source_of(report(rdp(table, score = "score"), withr::local_tempdir(),
      format = "html", language = language
    )$file)
  }
  expect_match(page("en"), "1,234.5<", fixed = TRUE)
  expect_match(page("fr"), "1[\u00a0\u202f]234,5<")
})
