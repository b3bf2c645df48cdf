# Progress bars depend on the machine's speed, and would count as messages.
withr::local_options(
  cli.progress_show_after = Inf, .local_envir = testthat::teardown_env()
)
