# A study's folder: `study.rds` says which study it is, and a journal beside it
# holds the replicates. docs/studies.md describes the format.

folder_version <- 1L

# What decides a study's results, apart from its seed.
study_identity <- function(study, variables) {
  list(
    parts = comparable(study),
    variables = comparable(fixed_values(variables, study))
  )
}

# Returns the study's `seed` and the path of its `journal`.
open_study_folder <- function(dir, identity, seed, ignore, call) {
  file <- file.path(dir, "study.rds")
  if (file.exists(file)) {
    saved <- read_study_file(file, call)
    check_same_study(saved, identity, seed, ignore, dir, call)
    add_new_variables(saved, identity$variables, file, call)
  } else {
    saved <- c(
      list(format_version = folder_version, seed = seed %||% new_seed()),
      identity
    )
    start_study_folder(dir, saved, file, call)
  }
  journal <- file.path(normalizePath(dir), "replicates")
  if (!dir.exists(journal)) write_or_abort(journal, dir.create(journal), call)
  list(seed = saved$seed, journal = journal)
}

start_study_folder <- function(dir, saved, file, call) {
  if (length(setdiff(list.files(dir), basename(draft_of(file)))) > 0) {
    abort_input(
      c(
        "{.file {dir}} holds other files, and no study.",
        i = "Give {.arg dir} a new or empty folder."
      ),
      call
    )
  }
  if (!dir.exists(dir)) {
    write_or_abort(dir, dir.create(dir, recursive = TRUE), call)
  }
  write_study_file(saved, file, call)
}

# A variable that was forgotten at first decides results from now on.
add_new_variables <- function(saved, variables, file, call) {
  new <- variables[setdiff(names(variables), names(saved$variables))]
  if (length(new) > 0) {
    saved$variables <- c(saved$variables, new)
    write_study_file(saved, file, call)
  }
}

draft_of <- function(file) {
  paste0(file, ".part")
}

write_study_file <- function(saved, file, call) {
  write_or_abort(file, saveRDS(saved, draft_of(file)), call)
  write_or_abort(file, file.rename(draft_of(file), file), call)
}

read_study_file <- function(file, call) {
  saved <- tryCatch(readRDS(file), condition = function(problem) NULL)
  if (!is.list(saved) || !is_number(saved[["format_version"]]) ||
    (saved$format_version == folder_version && is.null(saved[["parts"]]))) {
    abort_input("{.file {file}} is damaged, or is not from a study.", call)
  }
  if (saved$format_version != folder_version) {
    abort_input(
      c(
        "{.file {file}} is in format {saved$format_version}, and this version of
         examlens reads format {folder_version}.",
        i = "Update examlens, or give {.arg dir} a new folder."
      ),
      call
    )
  }
  saved
}

check_same_study <- function(saved, identity, seed, ignore, dir, call) {
  code <- c(
    changed_names(saved$parts, identity$parts),
    changed_names(saved$variables, identity$variables)
  )
  changed <- c(
    if (!is.null(seed) && seed != saved$seed) "seed",
    setdiff(code, setdiff(ignore, "conditions"))
  )
  if (length(changed) > 0) {
    abort_input(
      c(
        "{.file {dir}} holds a different study.",
        x = "{.code {changed}} {?has/have} changed.",
        i = "Give {.arg dir} a new folder.",
        i = if (!any(c("seed", "conditions") %in% changed)) {
          "If the change alters no result, name it in {.arg ignore}."
        }
      ),
      call
    )
  }
}

# Only names on both sides count: `x` in `y ~ x` is taken for a variable in any
# session that happens to have one.
changed_names <- function(before, now) {
  shared <- intersect(names(before), names(now))
  shared[!vapply(shared, function(k) identical(before[[k]], now[[k]]), TRUE)]
}
