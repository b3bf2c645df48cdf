# Times every method of every kind of result, with default arguments, on 1,000
# and 10,000 simulated candidates. Plots are drawn.
#
#   Rscript inst/bench/methods.R

script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "tasks.R"))
invisible(loadNamespace("CDM"))

results <- alist(
  dcm_fit = fit,
  summary.dcm_fit = summary(fit),
  dcm_frozen = dcm_freeze(fit),
  dcm_classification = dcm_classify(fit, cut),
  dcm_q_validation = dcm_validate_q(fit),
  rdp = profile,
  summary.rdp = summary(profile),
  rdp_check = rdp_check(profile),
  rdp_reference = rdp_reference(profile, "all"),
  rdp_worksheet = rdp_worksheet(profile, 1),
  subscore_criterion = subscore_criterion(data, q, p[, 1]),
  logit_fit = logit,
  summary.logit_fit = summary(logit),
  logit_exact = logit_exact(passed ~ language, people, strata = "attempt"),
  logit_influence = logit_influence(logit),
  logit_raters = logit_raters(
    logit_fit(passed ~ checklist, station, rater = "examiner")
  ),
  dif_study = study,
  summary.dif_study = summary(study),
  dif_bootstrap = dif_bootstrap(study, 20, seed = 1),
  dif_influence = dif_influence(study),
  dif_mantel_haenszel = dif_mantel_haenszel(data, names(items), site),
  dif_stack = dif_stack(a = study, b = study),
  dif_tables = dif_tables(study),
  osce_cuts = cuts,
  osce_decisions = osce_decide(stations, cuts),
  sim_study = eval(tasks$sim_study[[2]])
)

registered <- getNamespaceInfo("examlens", "S3methods")
generics <- split(as.character(registered[, 1]), as.character(registered[, 2]))
untimed <- setdiff(names(generics), names(results))
if (length(untimed) > 0) stop("No result of class ", toString(untimed))

method_call <- function(generic) {
  switch(generic,
    autoplot = quote(print(autoplot(result))),
    IRT.marginal_posterior = quote(CDM::IRT.marginal_posterior(result, 1)),
    update = quote(update(result, . ~ . - age)),
    if (startsWith(generic, "IRT.")) {
      as.call(list(getExportedValue("CDM", generic), quote(result)))
    } else {
      call(generic, quote(result))
    }
  )
}

time_methods <- function(class, inputs) {
  inputs$result <- quietly(as_call(results[[class]], inputs)())
  vapply(generics[[class]], function(generic) {
    call <- as_call(method_call(generic), inputs)
    quietly(call())
    quietly(seconds(call, budget = 0.1))
  }, 0)
}

small <- task_inputs(1000)
large <- task_inputs(10000)
table_head(
  "Result", "Methods", "Slowest but for plots", "At 10,000", "Growth", "Plot"
)
for (class in names(results)) {
  few <- time_methods(class, small)
  many <- time_methods(class, large)
  draws <- names(many) %in% c("plot", "autoplot")
  slowest <- names(which.max(many[!draws]))
  table_row(
    paste0("`", class, "`"), length(many), paste0("`", slowest, "`"),
    duration(many[[slowest]]),
    sprintf("%.1f", many[[slowest]] / few[[slowest]]),
    if (any(draws)) duration(max(many[draws])) else ""
  )
}
