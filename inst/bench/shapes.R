# Times what follows a fit on exams of unusual shape, beside the same rivals as
# functions.R. The cases are in cases.R.
#
#   Rscript inst/bench/shapes.R [CASE...]

script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(script), "tasks.R"))

chosen <- c(
  "dcm_mastery", "augment", "dcm_reliability", "dcm_person_fit", "tidy, fit",
  "rdp", "subscore_value", "score_responses", "read_exam_file"
)
cases <- commandArgs(trailingOnly = TRUE)
if (length(cases) == 0) cases <- c("short", "long", "weak", "booklets", "ten")

cells <- lapply(cases, function(name) {
  exam <- speed_case(name, seed = 11)
  inputs <- task_inputs(nrow(exam$responses), exam)
  vapply(tasks[chosen], function(task) {
    result <- race(task, inputs)
    paste0(duration(result$seconds), ", ", times(result$ratio))
  }, "")
})
table_head("Task", cases)
for (name in chosen) {
  table_row(paste0("`", name, "`"), vapply(cells, `[[`, "", name))
}
