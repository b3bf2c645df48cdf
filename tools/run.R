# Installs what is missing, analyses an exam and writes the results to a folder.
#
#   Rscript tools/run.R --help

script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
root <- dirname(dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE))))
for (file in c("arguments", "setup", "inputs", "results", "analyse")) {
  source(file.path(root, "tools", paste0(file, ".R")))
}

options(warn = 1)
tryCatch(
  {
    chosen <- parse_arguments(commandArgs(trailingOnly = TRUE))
    if (isTRUE(chosen$help)) {
      writeLines(usage)
    } else {
      set_up(root)
      analyse(chosen)
    }
  },
  error = function(error) {
    message("Error: ", conditionMessage(error))
    quit(status = 1)
  }
)
