# A task is our call; the named call that it is set against; and the `gap`
# between the two results, `ours` and `theirs`, which must be within `bound`.
# There is no gap for plots, for draws of random numbers, or where the rival
# answers the same question by another method; the tests check those. A task has
# no rival where no peer does the job and plain R would be our own code again.

bench_folder <- dirname(
  sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
)
for (part in c(
  "timing", "cases", "inputs", "race", "plain", "tasks-dcm", "tasks-rdp",
  "tasks-dif", "tasks-sim"
)) {
  source(file.path(bench_folder, paste0(part, ".R")))
}
library(examlens)
grDevices::pdf(NULL)

tasks <- c(dcm_tasks, rdp_tasks, dif_tasks, sim_tasks)
