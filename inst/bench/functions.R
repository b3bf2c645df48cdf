# Times every exported function as users call it, on 1,000 and 10,000 simulated
# candidates, beside a peer or the plain R that would do the same.
#
#   Rscript inst/bench/functions.R [PATTERN OF TASKS]

script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "tasks.R"))

untimed <- setdiff(
  getNamespaceExports("examlens"),
  all.names(as.expression(tasks))
)
if (length(untimed) > 0) stop("No task times ", toString(untimed))

small <- task_inputs(1000)
large <- task_inputs(10000)
table_head(
  "Task", "Time at 10,000", "Growth", "Peak (MB)", "Against", "Ratio at 1,000",
  "Ratio at 10,000", "Gap"
)
for (name in grep(c(commandArgs(TRUE), "")[1], names(tasks), value = TRUE)) {
  task <- tasks[[name]]
  few <- race(task, small)
  many <- race(task, large)
  peak <- quietly(peak_megabytes(as_call(task[[2]], large)))
  rivalry <- if (is.null(many$rival)) {
    character(3)
  } else {
    c(many$rival, times(c(few$ratio, many$ratio)))
  }
  table_row(
    paste0("`", name, "`"), duration(many$seconds),
    sprintf("%.1f", many$seconds / few$seconds), round(peak), rivalry,
    c(sprintf("%.0e", many$gap), "")[1]
  )
}
