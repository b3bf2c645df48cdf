#' Run a simulation study
#'
#' For each condition and replicate, makes data with `generate` and passes them
#' to `analyse`. Any package's methods can be compared. [summary.sim_study()]
#' gives bias, RMSE, coverage and rejection rates with their Monte Carlo errors.
#'
#' Each replicate runs on a seed of its own, drawn from `seed`, so the functions
#' should set none. An error or warning in a replicate is recorded, and the
#' study goes on. A progress bar appears after two seconds.
#'
#' @section Workers:
#' The study runs in this process, or on the workers of a [future::plan()], with
#' identical results. Workers get the variables and functions that `generate`
#' and `analyse` name, and the attached packages. Each worker uses one thread.
#' If a worker dies, its replicates are run again on the rest of a cluster that
#' you made, or else on restarted workers.
#'
#' @section Resuming:
#' With `dir`, each replicate is saved as it ends. The same call then runs only
#' those that are missing, and a call with more `replicates` extends the study.
#' The folder is refused if the conditions, the seed, the functions' code or a
#' variable that they use has changed. Changes in packages and in files are not
#' noticed.
#'
#' @param conditions A data frame with a row for each condition, or a named list
#'   of values to cross. A column may be a list, whose names label its values.
#' @param generate A function of a `condition` that returns data of any kind.
#'   The condition is a data frame of one row, with factors as text.
#' @param analyse A function of `data` and `condition` that returns a data
#'   frame, such as one with a row for each method and parameter. Columns called
#'   `estimate`, `truth`, `conf.low`, `conf.high` and `p.value` are summarised
#'   unasked.
#' @param replicates A whole number of replicates of each condition.
#' @param seed A whole number, or `NULL` to take the seed saved in `dir` or else
#'   draw one from R's random numbers.
#' @param dir A string, the folder in which to save the study, or `NULL`.
#' @param retry `TRUE` to run again the replicates saved in `dir` as failed.
#' @param ignore A character vector: variables or functions, `"generate"` and
#'   `"analyse"` among them, that may differ from those saved in `dir`.
#' @return A list of class `sim_study`. `as.data.frame()` and `tidy()` stack the
#'   analyses, after the condition's columns and `replicate`. Its `problems` is
#'   a data frame with a row for each error and warning: the row number of the
#'   `condition`, the `replicate`, its `seed`, the `type` and the `message`.
#'   `set.seed()` with that seed, then the two functions, repeats the replicate.
#' @inherit summary.sim_study references
#' @examples
#' study <- sim_study(
#'   conditions = list(n = c(10, 40), truth = c(0, 0.5)),
#'   generate = function(condition) rnorm(condition$n, condition$truth),
#'   analyse = function(data, condition) {
#'     test <- t.test(data)
#'     data.frame(
#'       estimate = mean(data), conf.low = test$conf.int[1],
#'       conf.high = test$conf.int[2], p.value = test$p.value
#'     )
#'   },
#'   replicates = 100, seed = 1
#' )
#' study
#' head(as.data.frame(study))
#' @export
sim_study <- function(conditions, generate, analyse, replicates = 100,
                      seed = NULL, dir = NULL, retry = FALSE,
                      ignore = character()) {
  call <- environment()
  study <- list(
    conditions = read_conditions(conditions, call),
    generate = check_function(generate, "condition"),
    analyse = check_function(analyse, c("data", "condition"))
  )
  replicates <- check_whole(replicates, min = 1)
  count <- as.double(replicates) * nrow(study$conditions)
  check_memory(1000 * count, "So many replicates")
  if (!is.null(seed)) seed <- check_whole(seed)
  if (!is.null(dir) && !nzchar(check_string(dir))) {
    abort_argument(dir, "the name of a folder", "dir", call)
  }
  check_flag(retry)
  check_class(ignore, "character", "a character vector")
  run <- simulate_study(study, count, seed, dir, retry, ignore, call)
  result <- new_sim_study(study$conditions, replicates, run)
  warn_of_failures(result, saved = !is.null(dir))
  result
}

# Returns the study's `seed`, and each replicate's in `seeds` with its record.
simulate_study <- function(study, count, seed, dir, retry, ignore, call) {
  study$conditions <- factors_as_text(study$conditions)
  variables <- if (!is.null(dir) || plan_has_workers()) {
    study_variables(study)
  }
  run <- if (is.null(dir)) {
    list(seed = seed %||% new_seed())
  } else {
    identity <- study_identity(study, variables)
    open_study_folder(dir, identity, seed, ignore, call)
  }
  records <- read_journal(run$journal, count)
  if (retry) records[has_failed(records)] <- list(NULL)
  seeds <- replicate_seeds(count, run$seed)
  rows <- seq_len(nrow(study$conditions))
  study$conditions <- lapply(rows, take_table_rows, table = study$conditions)
  records <- run_replicates(
    seeds, study_replicate, study, "Simulating",
    worker_globals(variables), run$journal, records
  )
  list(seed = run$seed, seeds = seeds, records = records)
}

new_seed <- function() {
  sample.int(.Machine$integer.max, 1)
}

# Tasks pass through all conditions before the next replicate, so that adding
# replicates renumbers none, and every batch has slow and quick conditions.
task_condition <- function(task, condition_count) {
  (task - 1L) %% condition_count + 1L
}

# Here `conditions` is a list of one-row tables.
study_replicate <- function(task, study) {
  condition <- study$conditions[[task_condition(
    task,
    length(study$conditions)
  )]]
  # Made first, since `analyse` may draw numbers before it reads its data.
  data <- study$generate(condition)
  check_analysis(study$analyse(data, condition))
}

# Returns the bare list of its columns.
check_analysis <- function(table) {
  if (!is.data.frame(table)) {
    stop(
      "`analyse` must return a data frame, not ", describe_value(table), "."
    )
  }
  if (!has_plain_columns(table)) {
    stop("`analyse` must return distinctly named columns, none a matrix.")
  }
  .subset(table, TRUE)
}

has_plain_columns <- function(table) {
  for (column in table) {
    if (is.data.frame(column) || NCOL(column) != 1) {
      return(FALSE)
    }
  }
  rlang::is_dictionaryish(table)
}

read_conditions <- function(conditions, call) {
  if (!is.data.frame(conditions) && !rlang::is_bare_list(conditions)) {
    wanted <- "a data frame or a named list"
    abort_argument(conditions, wanted, "conditions", call)
  }
  if (!has_plain_columns(conditions) || "replicate" %in% names(conditions)) {
    abort_input(
      "The columns of {.arg conditions} must be vectors or lists with distinct
       names, none of them {.val replicate}.",
      call
    )
  }
  if (!is.data.frame(conditions)) {
    conditions <- expand.grid(conditions, stringsAsFactors = FALSE)
  }
  if (any(dim(conditions) == 0)) {
    abort_input("{.arg conditions} holds no condition.", call)
  }
  take_table_rows(conditions, seq_len(nrow(conditions)))
}

# Only a list keeps its names, which label its values.
take_table_rows <- function(table, rows) {
  take <- function(x) if (is.list(x)) x[rows] else unname(x[rows])
  list2DF(lapply(table, take), length(rows))
}

# switch() and `[` would read a factor from expand.grid() as its code.
factors_as_text <- function(table) {
  factors <- vapply(table, is.factor, TRUE)
  table[factors] <- lapply(table[factors], as.character)
  table
}

check_function <- function(x, arguments, arg = caller_arg(x),
                           call = caller_env()) {
  wanted <- paste0("a function(", toString(arguments), ")")
  if (!is.function(x)) abort_argument(x, wanted, arg, call)
  takes <- names(formals(args(x) %||% c))
  if (!"..." %in% takes && length(takes) < length(arguments)) {
    abort_input(
      "{.arg {arg}} must be {wanted}, not a function({toString(takes)}).", call
    )
  }
  x
}
