# The folder that run.R fills.

result_files <- c(
  "summary.txt", "profiles.csv", "candidates.csv", "fit.rds", "profiles.png",
  "scores.png", "groups.png", "mastery.png", "manifest.csv", "record.csv"
)

input_files <- function(chosen) {
  c(chosen$files, chosen$key, chosen$wording)
}

results_folder <- function(chosen) {
  folder <- chosen$out %||% new_folder_name()
  results <- normalizePath(file.path(folder, result_files), mustWork = FALSE)
  for (input in input_files(chosen)) {
    if (normalizePath(input, mustWork = FALSE) %in% results) {
      stop("A result would replace ", input, ". Choose another --out.")
    }
  }
  if (utils::file_test("-f", folder)) {
    stop(folder, " is a file, not a folder.")
  }
  if (!isTRUE(chosen$overwrite) && any(file.exists(results))) {
    stop(folder, " holds results already. Add --overwrite to replace them.")
  }
  folder
}

new_folder_name <- function() {
  taken <- list.files(pattern = "^examlens-output")
  numbers <- paste0("-", seq_along(taken) + 1)
  setdiff(paste0("examlens-output", c("", numbers)), taken)[1]
}

write_reports <- function(profile, chosen, wording, folder) {
  examlens::rdp_report(profile, file.path(folder, "reports"),
    format = if (identical(chosen$format, "html")) "html" else "pdf",
    combine = identical(chosen$format, "combined"),
    language = chosen$language %||% "en", wording = wording,
    overwrite = isTRUE(chosen$overwrite)
  )
}

# An earlier run's reports go once the new ones are whole: one left for a
# candidate who now passes could be sent by mistake.
clear_results <- function(folder, manifest) {
  earlier <- file.path(folder, "manifest.csv")
  if (file.exists(earlier)) {
    listed <- basename(as.character(utils::read.csv(earlier)$file))
    stale <- setdiff(listed, basename(as.character(manifest$file)))
    unlink(file.path(folder, "reports", stale), expand = FALSE)
  }
  unlink(file.path(folder, result_files), expand = FALSE)
  dir.create(folder, recursive = TRUE, showWarnings = FALSE)
}

write_summary <- function(label, fit, profile, check, folder) {
  text <- c(
    label, "", utils::capture.output(summary(fit)),
    "", utils::capture.output(summary(profile)),
    if (!is.null(check)) utils::capture.output(check)
  )
  writeLines(text)
  writeLines(text, file.path(folder, "summary.txt"))
  saveRDS(fit, file.path(folder, "fit.rds"))
}

write_results <- function(profile, manifest, chosen, has_cut, folder) {
  write <- function(table, name) {
    examlens::write_exam_file(table, file.path(folder, name))
  }
  candidates <- examlens::rdp_candidates(profile)
  wanted <- candidates$passed %in% FALSE | all(is.na(candidates$passed))
  ids <- candidates$id[wanted & candidates$scored]
  record <- examlens::rdp_record(profile, input_files(chosen))
  command <- paste(chosen$words, collapse = " ")
  if (!is.null(manifest)) write(manifest, "manifest.csv")
  write(rbind(record, c("command", paste("run.R", command))), "record.csv")
  write(candidates, "candidates.csv")
  write(examlens::tidy(profile, id = ids), "profiles.csv")
  write_figures(profile, ids, has_cut, folder)
}

write_figures <- function(profile, ids, has_cut, folder) {
  save <- function(name, height, ...) {
    ggplot2::ggsave(name, examlens::autoplot(profile, ...),
      path = gsub("%", "%%", folder, fixed = TRUE), width = 8, height = height,
      dpi = 150
    )
  }
  shown <- utils::head(ids, 3)
  if (length(shown) > 0) {
    bar_height <- if (has_cut) 2.6 else 1
    save("profiles.png", 1.5 + bar_height * length(shown), id = shown)
  }
  save("scores.png", 5, type = "scores")
  if (has_cut) {
    save("groups.png", 5, type = "groups", id = utils::head(ids, 1))
    save("mastery.png", 5, type = "mastery")
  }
}
