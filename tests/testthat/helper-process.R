# A new R process that runs `code`, and ends with the calling test.
start_r <- function(code) {
  testthat::skip_on_cran()
  testthat::skip_on_os("windows")
  testthat::skip_if_not_installed("processx")
  script <- tempfile(fileext = ".R")
  writeLines(c("options(cli.progress_show_after = Inf)", deparse(code)), script)
  process <- processx::process$new(
    file.path(R.home("bin"), "Rscript"), script,
    stdout = "|", stderr = "2>&1", cleanup_tree = TRUE,
    env = c("current", R_LIBS = paste(.libPaths(), collapse = ":"))
  )
  withr::defer(process$kill_tree(), parent.frame())
  process
}

# The process's next line of text, or NA if none comes in time.
next_line <- function(process, seconds = 120) {
  deadline <- Sys.time() + seconds
  while (Sys.time() < deadline && process$is_incomplete_output()) {
    line <- process$read_output_lines(1)
    if (any(nzchar(line))) {
      return(line)
    }
    process$poll_io(100)
  }
  NA_character_
}
