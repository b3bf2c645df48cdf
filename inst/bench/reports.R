# Whole PDF reports beside one bare ggsave() chart for each candidate, and their
# time and memory as the batch grows.
#
#   Rscript inst/bench/reports.R [BATCH SIZES]
#
# Each batch has a process of its own, whose peak is the figure that counts. R's
# own "max used" includes garbage, so it climbs to the collector's threshold
# however little is kept; "held" is what survives a collection after the batch.

library(examlens)
source(system.file("bench", "timing.R", package = "examlens"))

failing_profiles <- function(size) {
  exam <- examlens::licensure
  fit <- dcm_fit(exam$responses, exam$qmatrix)
  failed <- exam$responses[rowSums(exam$responses[-1]) < 47, ]
  batch <- failed[rep_len(seq_len(nrow(failed)), size), ]
  batch$id <- seq_len(size)
  rdp(fit, cut = 47, newdata = batch)
}

# Every batch is drawn from one cohort, so that only the reports differ.
measure_batch <- function(size, cohort) {
  profile <- failing_profiles(cohort)
  time <- system.time(
    suppressMessages(rdp_report(profile, tempfile(), ids = seq_len(size)))
  )
  list(seconds = time[["elapsed"]], held = sum(gc()[, 2]))
}

shares <- tidy(failing_profiles(1))
chart <- seconds(function() {
  figure <- ggplot2::ggplot(shares) +
    ggplot2::geom_col(ggplot2::aes(.data$share, bar, fill = .data$attribute))
  ggplot2::ggsave(tempfile(fileext = ".pdf"), figure, width = 7, height = 4)
}, budget = 2)
table_head("Task", "Time", "Ratio", "Peak (MB)", "Held (MB)")
table_row("One `ggsave()` chart", duration(chart), character(3))

sizes <- as.integer(commandArgs(trailingOnly = TRUE))
if (length(sizes) == 0) sizes <- c(1000, 10000)
for (size in sizes) {
  worker <- parallel::makePSOCKcluster(1)
  on_worker <- function(...) parallel::clusterCall(worker, ...)[[1]]
  on_worker(library, "examlens", character.only = TRUE)
  parallel::clusterExport(worker, "failing_profiles")
  found <- on_worker(measure_batch, size, max(sizes))
  linux <- file.exists("/proc/self/status")
  peak <- if (linux) on_worker(resident_megabytes, "VmHWM") else NA
  parallel::stopCluster(worker)
  table_row(
    paste(figure(size), "PDF reports"), duration(found$seconds),
    times(chart * size / found$seconds), round(c(peak, found$held))
  )
}
