# What run.R and test.R share. All that they install goes into .rlib/ in the
# checkout, so the user's own libraries stay as they are.

use_private_library <- function(root) {
  library <- file.path(root, ".rlib", getRversion()[, 1:2])
  dir.create(library, recursive = TRUE, showWarnings = FALSE)
  .libPaths(c(library, .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
}

# The least version of each package that the given DESCRIPTION fields name.
requirements <- function(root, fields) {
  listed <- read.dcf(file.path(root, "DESCRIPTION"), fields)
  entries <- trimws(unlist(strsplit(listed[!is.na(listed)], ",")))
  versions <- sub(".*>= *([0-9.-]+).*", "\\1", entries)
  versions[versions == entries] <- "0.0"
  stats::setNames(versions, sub("[ (].*", "", entries))
}

unmet <- function(required) {
  met <- vapply(seq_along(required), function(i) {
    package <- names(required)[i]
    nzchar(system.file(package = package)) &&
      utils::packageVersion(package) >= required[[i]]
  }, TRUE)
  unique(names(required)[!met])
}

install_missing <- function(required) {
  missing <- unmet(required)
  if (length(missing) == 0) {
    return(invisible())
  }
  if (identical(unname(getOption("repos")["CRAN"]), "@CRAN@")) {
    utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  }
  message("Installing ", toString(missing), ". This happens once.")
  # testthat needs fs, which otherwise looks for libuv among the system's
  # headers.
  Sys.setenv(USE_BUNDLED_LIBUV = "1")
  utils::install.packages(missing, Ncpus = cores(), quiet = TRUE)
  if (length(unmet(required)) > 0) {
    stop(
      "Could not install ", toString(unmet(required)),
      ". Run install.packages() on it to see why.",
      call. = FALSE
    )
  }
}

cores <- function() {
  max(1, parallel::detectCores(), na.rm = TRUE)
}

package_files <- function(root) {
  files <- unlist(lapply(c("R", "data", "inst", "man", "src"), function(dir) {
    file.path(dir, list.files(file.path(root, dir), recursive = TRUE))
  }))
  c("DESCRIPTION", "NAMESPACE", files[!grepl("[.](o|so|dll)$", files)])
}

# Builds from a clean copy, and only when a file has changed: objects left in
# src/ by pkgload are not optimised, and must not be linked.
install_examlens <- function(root) {
  files <- package_files(root)
  hashes <- paste(tools::md5sum(file.path(root, files)), files)
  stamp <- file.path(.libPaths()[1], "examlens", "source-hashes")
  if (file.exists(stamp) && identical(readLines(stamp), hashes)) {
    return(invisible())
  }
  message("Compiling examlens. This takes a minute or two.")
  copy <- file.path(tempfile(), "examlens", files)
  lapply(unique(dirname(copy)), dir.create,
    recursive = TRUE, showWarnings = FALSE
  )
  file.copy(file.path(root, files), copy)
  install_folder(dirname(copy[1]))
  writeLines(hashes, stamp)
}

install_folder <- function(folder) {
  if (Sys.getenv("MAKEFLAGS") == "") {
    Sys.setenv(MAKEFLAGS = paste0("-j", cores()))
  }
  log <- tempfile()
  status <- system2(
    file.path(R.home("bin"), "R"),
    c("CMD", "INSTALL", "-l", shQuote(c(.libPaths()[1], folder))),
    stdout = log, stderr = log
  )
  if (status != 0) {
    writeLines(utils::tail(readLines(log), 40), stderr())
    stop("Could not compile examlens: see the lines above.", call. = FALSE)
  }
}

install_needs <- function(root, also = character()) {
  use_private_library(root)
  install_missing(c(requirements(root, c("Imports", "LinkingTo")), also))
}

set_up <- function(root, also = character()) {
  install_needs(root, also)
  install_examlens(root)
}
