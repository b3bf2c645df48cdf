# A study's records as tables.

new_sim_study <- function(conditions, replicates, run) {
  tasks <- order(task_condition(seq_along(run$seeds), nrow(conditions)))
  records <- run$records[tasks]
  origin <- new_table(
    condition = rep(seq_len(nrow(conditions)), each = replicates),
    replicate = rep(seq_len(replicates), nrow(conditions)),
    seed = run$seeds[tasks]
  )
  tables <- lapply(records, `[[`, "value")
  rows <- rep(seq_along(tables), vapply(tables, count_rows, 1L))
  new_result(
    list(
      conditions = conditions, replicates = replicates, seed = run$seed,
      origin = take_table_rows(origin[c("condition", "replicate")], rows),
      analyses = stack_analyses(tables[unique(rows)]),
      problems = list_problems(records, origin)
    ),
    "sim_study"
  )
}

count_rows <- function(columns) {
  if (length(columns) == 0) 0L else NROW(columns[[1]])
}

# A column that some tables lack is filled with NA. Classes that do not combine,
# such as dates and numbers, become text: that is no reason to lose a study.
stack_analyses <- function(tables) {
  shapes <- unique(lapply(tables, lapply, oldClass))
  classes <- c(list(), unlist(shapes, recursive = FALSE))
  kinds <- lengths(lapply(
    split(unname(classes), rlang::names2(classes)),
    unique
  ))
  mixed <- names(kinds)[kinds > 1]
  if (length(mixed) > 0) tables <- lapply(tables, with_objects_as_text, mixed)
  stacked <- data.table::rbindlist(tables, use.names = TRUE, fill = TRUE)
  list2DF(as.list(stacked)[names(stacked)])
}

with_objects_as_text <- function(table, columns) {
  Map(function(column, name) {
    if (name %in% columns && is.object(column)) as.character(column) else column
  }, table, names(table))
}

list_problems <- function(records, origin) {
  errors <- lapply(records, `[[`, "error")
  warnings <- lapply(records, `[[`, "warnings")
  counts <- c(lengths(errors), lengths(warnings))
  problems <- take_table_rows(origin, rep(rep(seq_along(records), 2), counts))
  problems$type <- rep(
    rep(c("error", "warning"), each = length(records)), counts
  )
  problems$message <- as.character(unlist(c(errors, warnings)))
  problems
}

# "3 of 200 replicates failed, most often with: ...", or NULL.
describe_problems <- function(study, type, verb) {
  problems <- study$problems[study$problems$type == type, ]
  if (nrow(problems) > 0) {
    total <- study$replicates * nrow(study$conditions)
    paste0(
      format_count(length(unique(problems$seed))), " of ",
      count_of(total, "replicate"), " ", verb, ", most often with: ",
      names(which.max(table(problems$message)))
    )
  }
}

warn_of_failures <- function(study, saved) {
  failures <- describe_problems(study, "error", "failed")
  if (!is.null(failures)) {
    cli::cli_warn(
      c(
        "{failures}",
        i = "The study's {.field problems} lists them.",
        i = if (saved) "{.code retry = TRUE} runs them again."
      ),
      class = "examlens_warning"
    )
  }
}

#' @export
as.data.frame.sim_study <- function(x, ...) {
  design <- c(
    take_table_rows(x$conditions, x$origin$condition), x$origin["replicate"]
  )
  columns <- c(design, x$analyses)
  # An analysis may repeat its condition. A mere namesake is kept, renamed.
  repeats <- vapply(names(x$analyses), function(name) {
    name %in% names(design) &&
      identical(as.character(design[[name]]), as.character(x$analyses[[name]]))
  }, TRUE)
  columns <- columns[c(rep(TRUE, length(design)), !repeats)]
  list2DF(stats::setNames(columns, make.unique(names(columns))))
}

#' @export
tidy.sim_study <- function(x, ...) {
  as.data.frame(x)
}

#' @export
print.sim_study <- function(x, ...) {
  print_lines(
    paste0(
      "A simulation study of ", count_of(nrow(x$conditions), "condition"),
      " with ", count_of(x$replicates, "replicate"), " each, from seed ",
      x$seed, "."
    ),
    describe_problems(x, "error", "failed"),
    describe_problems(x, "warning", "warned")
  )
  measures <- summary(x)
  if (nrow(measures) > 0) {
    shown <- utils::head(measures, 24)
    keys <- seq_len(ncol(shown) - 4)
    shown[keys] <- lapply(shown[keys], value_labels)
    print_table("Performance, with Monte Carlo errors", shown)
    left <- nrow(measures) - nrow(shown)
    if (left > 0) {
      print_lines(paste0("summary() has ", count_of(left, "more row"), "."))
    }
  }
  invisible(x)
}

# Short text for each value of a column, which may be a list of anything.
value_labels <- function(column) {
  if (!is.list(column)) {
    return(as.character(if (is.numeric(column)) signif(column, 7) else column))
  }
  if (all(rlang::have_name(column))) {
    return(names(column))
  }
  distinct <- unique(column)
  labels <- vapply(distinct, function(value) {
    if (is.atomic(value)) toString(value, width = 24) else class(value)[1]
  }, "")
  make.unique(labels)[vapply(column, function(value) {
    Position(function(other) identical(other, value), distinct)
  }, 1L)]
}
