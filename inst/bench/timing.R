`%||%` <- rlang::`%||%`
options(cli.progress_show_after = Inf)

# The median wall time of a call, in seconds. Quick calls are repeated for
# about `budget` seconds; a call slower than that runs once.
seconds <- function(call, budget = 1) {
  times <- numeric()
  invisible(gc())
  while (sum(times) < budget && length(times) < 200) {
    start <- Sys.time()
    call()
    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
  }
  stats::median(times)
}

# Keeps the last result beside the time.
timed <- function(call, budget = 1) {
  result <- NULL
  time <- seconds(function() result <<- call(), budget)
  list(seconds = time, result = result)
}

resident_megabytes <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line)) / 1024
}

# The rise in memory during a call: R's own count, or where Linux can tell it
# and it is more, that of the whole process.
peak_megabytes <- function(call) {
  linux <- file.exists("/proc/self/clear_refs")
  in_r <- sum(gc(reset = TRUE)[, 2])
  if (linux) writeLines("5", "/proc/self/clear_refs")
  resident <- if (linux) resident_megabytes("VmRSS")
  call()
  peaks <- gc()
  max(
    sum(peaks[, ncol(peaks)]) - in_r,
    if (linux) resident_megabytes("VmHWM") - resident
  )
}

# No time counts unless the answer is the reference's.
largest_gap <- function(gaps, bound, name) {
  gaps <- abs(unlist(gaps))
  if (length(gaps) == 0 || !isTRUE(all(gaps <= bound))) {
    stop(name, " differs from its reference by ", max(gaps))
  }
  max(gaps)
}

# How far our log-likelihood ends above a peer's. It may not end below.
checked_gain <- function(ours, theirs, name) {
  largest_gap(min(ours - theirs, 0), 1e-3, name)
  sprintf("%+.3f", ours - theirs)
}

# Three significant digits, without an exponent.
figure <- function(x) {
  trimws(formatC(signif(x, 3), format = "fg", digits = 3, big.mark = ","))
}

duration <- function(seconds) {
  if (seconds < 1) {
    paste(figure(1000 * seconds), "ms")
  } else {
    paste(figure(seconds), "s")
  }
}

times <- function(ratio) {
  paste0(figure(ratio), "\u00d7")
}

# A row of a Markdown table.
table_row <- function(...) {
  cat("|", paste(c(...), collapse = " | "), "|\n")
}

table_head <- function(...) {
  table_row(...)
  cat("|---", rep("|--:", length(c(...)) - 1), "|\n", sep = "")
}
