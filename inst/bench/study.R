# Times a study of the licensure case (simulate, fit, profile) beside GDINA's
# default fit of it, and on one and two workers.
#
#   Rscript inst/bench/study.R [REPLICATES [GDINA_FITS]]
#
# The defaults are 1000 and 30. GDINA and future must be installed, and nothing
# else running. Starting the workers is not timed; loading examlens on them is.

script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "timing.R"))
source(file.path(dirname(script), "cases.R"))
invisible(lapply(c("examlens", "GDINA", "future"), loadNamespace))

sizes <- c(replicates = 1000, fits = 30)
asked <- as.numeric(commandArgs(trailingOnly = TRUE))
sizes[seq_along(asked)] <- asked

generate <- function(condition) licensure_like(condition$n, seed = NULL)

analyse <- function(data, condition) {
  fit <- examlens::dcm_fit(data$responses, data$qmatrix)
  candidates <- examlens::rdp_candidates(examlens::rdp(fit, cut = 47))
  data.frame(
    log_likelihood = fit$log_likelihood,
    named = mean(candidates$weakness_clear[!candidates$passed])
  )
}

time_study <- function() {
  timed(function() {
    examlens::sim_study(
      list(n = 8940), generate, analyse, sizes[["replicates"]],
      seed = 1
    )
  })
}

time_gdina <- function(seed) {
  exam <- speed_case("licensure", seed)
  seconds(budget = 1e-9, function() {
    GDINA::GDINA(exam$responses[-1], exam$qmatrix, verbose = 0)
  })
}

runs <- list(default = time_study())
runs$one_thread <- withr::with_options(list(examlens.threads = 1), time_study())
future::plan(future::multisession, workers = 2)
runs$two_workers <- time_study()
future::plan(future::sequential)
gdina <- vapply(seq_len(sizes[["fits"]]), time_gdina, 1)

studies <- lapply(runs, `[[`, "result")
stopifnot(
  length(unique(studies)) == 1,
  nrow(studies$default$analyses) == sizes[["replicates"]]
)
spent <- vapply(runs, `[[`, 1, "seconds")
table_head("Run", "Time", "Speed")
table_row(paste(sizes[["fits"]], "GDINA fits"), duration(sum(gdina)), "")
table_row(
  paste(figure(sizes[["replicates"]]), "replicates in the calling process"),
  duration(spent[["default"]]),
  paste(times(sum(gdina) / spent[["default"]]), "as fast as those fits")
)
table_row("The same on one thread", duration(spent[["one_thread"]]), "")
table_row(
  "The same on two workers", duration(spent[["two_workers"]]),
  paste(times(spent[["one_thread"]] / spent[["two_workers"]]), "one thread's")
)
