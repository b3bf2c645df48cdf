# Times the reduced models and the diagnostics beside GDINA's.
#
#   Rscript inst/bench/models.R [complex5] [complex8] [licensure]
#
# Both packages must be installed, and nothing else running.

script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "timing.R"))
source(file.path(dirname(script), "cases.R"))
invisible(lapply(c("examlens", "GDINA"), loadNamespace))

compare_models <- function(name) {
  exam <- speed_case(name)
  models <- c(
    dina = "DINA", dino = "DINO", acdm = "ACDM", crum = "LLM", rrum = "RRUM"
  )
  for (model in names(models)) {
    ours <- timed(function() {
      examlens::dcm_fit(exam$responses, exam$qmatrix, model = model)
    })
    peer <- timed(function() {
      GDINA::GDINA(
        exam$responses[-1],
        exam$qmatrix,
        models[[model]],
        verbose = 0
      )
    })
    gain <- checked_gain(logLik(ours$result), logLik(peer$result), model)
    comparison(name, model, ours, peer, paste("log-likelihood", gain))
  }
}

compare_diagnostics <- function(name) {
  exam <- speed_case(name)
  fit <- examlens::dcm_fit(exam$responses, exam$qmatrix)
  gdina <- GDINA::GDINA(exam$responses[-1], exam$qmatrix, verbose = 0)
  side_by_side <- function(task, ours, peer) {
    ours <- timed(ours)
    peer <- timed(peer)
    gap <- largest_gap(ours$result - peer$result, 1e-3, task)
    comparison(name, task, ours, peer, sprintf("largest gap %.1g", gap))
  }
  side_by_side(
    "fit indices",
    function() examlens::dcm_fit_indices(fit)$srmsr,
    function() GDINA::modelfit(gdina)$SRMSR
  )
  side_by_side(
    "standard errors",
    function() examlens::tidy(fit, "probabilities")$std.error,
    function() unlist(GDINA::extract(gdina, "catprob.se", SE.type = 3))
  )
  side_by_side(
    "Q-matrix validation",
    function() examlens::dcm_validate_q(fit)$qmatrix,
    function() as.matrix(GDINA::extract(GDINA::Qval(gdina), "sug.Q"))
  )
}

comparison <- function(case, task, ours, peer, check) {
  table_row(
    case, task, duration(ours$seconds), duration(peer$seconds),
    times(peer$seconds / ours$seconds), check
  )
}

cases <- commandArgs(trailingOnly = TRUE)
if (length(cases) == 0) cases <- c("complex5", "complex8", "licensure")
table_head("Case", "Task", "examlens", "GDINA", "Ratio", "Check")
for (name in cases) {
  if (name == "licensure") compare_diagnostics(name) else compare_models(name)
}
