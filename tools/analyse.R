# The analysis that run.R does, through the package's public functions.

`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x

# The steps are in inputs.R and results.R, where lintr does not look.
# nolint start: object_usage_linter.
analyse <- function(chosen) {
  folder <- results_folder(chosen)
  exam <- read_inputs(chosen)
  fit <- examlens::dcm_fit(exam$responses, exam$qmatrix, id = exam$id)
  if (is.null(chosen$score)) check_all_counted(exam, fit)
  profile <- examlens::rdp(fit,
    cut = exam$cut, band = chosen$band,
    score = official_column(exam$responses, chosen$score, "--score"),
    passed = official_column(exam$responses, chosen$passed, "--passed")
  )
  several_domains <- ncol(examlens::dcm_mastery(fit)) > 2
  check <- if (several_domains) examlens::rdp_check(profile)
  reported <- several_domains && (check$reportable || isTRUE(chosen$force))
  manifest <- if (reported) {
    write_reports(profile, chosen, chosen$wording %||% exam$wording, folder)
  }
  clear_results(folder, manifest)
  write_summary(exam$label, fit, profile, check, folder)
  write_results(profile, manifest, chosen, !is.null(exam$cut), folder)
  conclude(manifest, check, normalizePath(folder))
}
# nolint end

conclude <- function(manifest, check, folder) {
  cat(
    "\nWrote ", NROW(manifest), " reports, with profiles and figures, to ",
    folder, "\n",
    sep = ""
  )
  if (is.null(check)) {
    writeLines("An exam of one domain has no profile to report.")
  } else if (is.null(manifest)) {
    stop(
      "The form is NOT fit for reporting: see summary.txt. Add --force to ",
      "write its reports all the same."
    )
  }
}
