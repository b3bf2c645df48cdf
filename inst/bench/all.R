# Runs the benchmarks behind docs/performance.md, each in a fresh process.
#
#   Rscript inst/bench/all.R [PART...]
#
# It needs examlens, its suggested packages, difR and fastglm installed, and
# nothing else running. All the parts together take about an hour.

script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
parts <- commandArgs(trailingOnly = TRUE)
if (length(parts) == 0) {
  parts <- c(
    "fit", "models", "scale", "dif", "reports", "study", "functions", "shapes",
    "methods"
  )
}
for (part in parts) {
  cat("\n##", part, "\n\n")
  file <- file.path(dirname(script), paste0(part, ".R"))
  if (system2(file.path(R.home("bin"), "Rscript"), shQuote(file)) != 0) {
    stop("The benchmark ", part, " failed.")
  }
}
