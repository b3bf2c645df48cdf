# Times the whole dcm_fit() call, from a data frame, beside the default calls of
# GDINA and CDM, and checks its log-likelihood against GDINA's monotone fit.
#
#   Rscript inst/bench/fit.R [--quick] [CASE...]
#
# The cases are in cases.R. --quick leaves out the monotone fit, which is slow.
# All three packages must be installed, and nothing else running.

script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "timing.R"))
source(file.path(dirname(script), "cases.R"))
invisible(lapply(c("examlens", "GDINA", "CDM"), loadNamespace))

# The peers work on one core, so their processor time is their time at best.
peer_run <- function(call, limit) {
  setTimeLimit(cpu = limit)
  on.exit(setTimeLimit())
  spent <- system.time(result <- tryCatch(call(), error = function(error) {
    if (!grepl("time limit", conditionMessage(error))) stop(error)
    NA
  }))
  list(seconds = sum(spent[1:2]), result = result)
}

time_peers <- function(exam, limit) {
  items <- exam$responses[-1]
  q <- as.matrix(exam$qmatrix)
  gdina <- function(...) {
    c(stats::logLik(GDINA::GDINA(items, q, verbose = 0, ...)))
  }
  GDINA::GDINA(GDINA::sim10GDINA$simdat, GDINA::sim10GDINA$simQ, verbose = 0)
  default <- peer_run(gdina, limit)
  # Only the faster matters, so CDM is stopped once it has lost.
  cdm <- peer_run(
    function() CDM::gdina(items, q, progress = FALSE)$loglike,
    default$seconds + 1
  )
  runs <- list(GDINA = default, CDM = cdm)
  name <- names(which.min(vapply(runs, `[[`, 0, "seconds")))
  list(
    name = name, fastest = runs[[name]],
    monotone = if (!quick) {
      peer_run(function() gdina(mono.constraint = TRUE), limit)
    }
  )
}

time_ours <- function(name) {
  exam <- speed_case(name)
  with_settings <- function(...) {
    control <- examlens::dcm_control(...)
    timed(budget = 2, function() {
      fit <- examlens::dcm_fit(exam$responses, exam$qmatrix, control = control)
      fit$log_likelihood
    })
  }
  list(
    default = with_settings(), one_thread = with_settings(threads = 1),
    baseline_kernel = with_settings(kernel = "baseline"),
    one_start = with_settings(starts = 1)
  )
}

describe_case <- function(exam) {
  sprintf(
    "%s \u00d7 %d, %d", format(nrow(exam$responses), big.mark = ","),
    nrow(exam$qmatrix), ncol(exam$qmatrix)
  )
}

against <- function(ours, run) {
  paste0(
    if (is.na(run$result)) "over ",
    c(duration(run$seconds), times(run$seconds / ours$seconds))
  )
}

against_monotone <- function(ours, run) {
  if (is.na(run$result)) {
    return(c(against(ours, run), ""))
  }
  c(against(ours, run), checked_gain(ours$result, run$result, "The fit"))
}

against_peers <- function(ours, peers) {
  c(
    duration(ours$seconds), peers$name, against(ours, peers$fastest),
    if (!quick) against_monotone(ours, peers$monotone)
  )
}

quick <- "--quick" %in% commandArgs()
cases <- setdiff(commandArgs(trailingOnly = TRUE), "--quick")
if (length(cases) == 0) {
  cases <- c(
    "ecpe", "complex5", "booklets", "licensure", "complex8", "nine", "million",
    "fraction", "timss07", "short", "long", "weak", "twelve"
  )
}
ours <- sapply(cases, time_ours, simplify = FALSE)

table_head(
  "Case", "Two threads", "One thread", "Gain", "Baseline kernel", "One start"
)
for (name in cases) {
  spent <- vapply(ours[[name]], `[[`, 0, "seconds")
  cells <- vapply(spent, duration, "")
  table_row(name, append(cells, times(spent[2] / spent[1]), 2))
}

cat("\n")
table_head(
  "Case", "Candidates \u00d7 items, attributes", "examlens", "Faster peer",
  "Its time", "Ratio",
  if (!quick) c("GDINA, monotone", "Ratio", "Log-likelihood above it")
)
for (name in cases) {
  exam <- speed_case(name)
  peers <- time_peers(exam, limit = if (name == "twelve") 45 else Inf)
  table_row(
    name, describe_case(exam), against_peers(ours[[name]]$default, peers)
  )
}
