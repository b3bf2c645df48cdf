# Runs the simulations behind docs/validation.md, and prints that page.
#
#   Rscript inst/validation/make.R [FOLDER [SECTION...]] > docs/validation.md
#
# It takes about half an hour on one core. With a folder, the replicates are
# saved there, and a run that was stopped resumes.

script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
for (part in c("page.R", "dcm.R", "profiles.R", "dif.R")) {
  source(file.path(dirname(script), part))
}
arguments <- commandArgs(trailingOnly = TRUE)

# The mean of each column of the analyses, for each condition.
run <- function(name, conditions, generate, analyse, replicates) {
  study <- examlens::sim_study(conditions, generate, analyse, replicates,
    seed = 1, dir = if (length(arguments) > 0) file.path(arguments[1], name)
  )
  stopifnot(!any(study$problems$type == "error"))
  table <- as.data.frame(study)
  keys <- lapply(table[names(conditions)], function(x) factor(x, unique(x)))
  measures <- setdiff(names(table), c(names(keys), "replicate"))
  stats::aggregate(table[measures], keys, mean)
}

sections <- list(
  dcm = dcm_section, starts = starts_section, intervals = intervals_section,
  claims = claims_section, dif = dif_section, stations = stations_section
)
if (length(arguments) > 1) sections <- sections[arguments[-1]]
write_page(
  "Validation",
  "How the defaults behave on simulated data, where the truth is known. This
   page is the output of `Rscript inst/validation/make.R`. Agreement with other
   software and with published figures is checked by the tests.",
  lapply(sections, function(section) section(run))
)
