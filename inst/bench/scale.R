# The time and memory of the main job as the candidates grow, and of fits with
# many attributes.
#
#   Rscript inst/bench/scale.R

script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "timing.R"))
source(file.path(dirname(script), "cases.R"))
library(examlens)

measure <- function(name, call) {
  time <- system.time(peak <- peak_megabytes(call))[["elapsed"]]
  table_row(name, duration(time), round(peak))
}

main_job <- function(exam) {
  function() {
    fit <- dcm_fit(exam$responses, exam$qmatrix)
    list(dcm_fit_indices(fit), dcm_reliability(fit), rdp(fit, cut = 47))
  }
}

invisible(main_job(licensure_like(1000, 1))())
table_head("Task", "Time", "Peak beyond the input (MB)")
for (n in c(1e5, 1e6)) {
  exam <- licensure_like(n, 1)
  size <- format(n, big.mark = ",", scientific = FALSE)
  measure(paste("Fit, indices, reliability, profiles:", size), main_job(exam))
}
exam <- sim_dcm(2000, simple_qmatrix(rep(5, 15)), seed = 1)
measure(
  "Fit and profiles: 2,000 \u00d7 75, 15 attributes, saturated",
  function() {
    rdp(dcm_fit(exam$responses, exam$qmatrix), cut = 40, band = 2)
  }
)
exam <- licensure_like(1e5, 1)
measure("Fit: 100,000 in 200 groups", function() {
  dcm_fit(exam$responses, exam$qmatrix, group = rep_len(1:200, 1e5))
})
timss <- CDM::data.timss07.G4.lee
measure("Fit and score: TIMSS, 15 attributes, DINA, higher-order", function() {
  dcm_mastery(dcm_fit(timss$data, timss$q.matrix,
    model = "dina", structure = "higher_order"
  ))
})
