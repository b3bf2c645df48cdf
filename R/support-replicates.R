# The one way in which studies and bootstraps repeat random work.

# Distinct seeds. A longer draw begins with the shorter one, so a study can be
# extended.
replicate_seeds <- function(count, seed, call = caller_env()) {
  with_seed(seed, sample.int(.Machine$integer.max, count), call)
}

# Calls `work(task, input)` on the seed of each task, and returns a record for
# each: its `task`, `value`, `error` and `warnings`. Workers receive `work`,
# `input` and the list `globals`. `journal` keeps records as they are made, and
# `records` holds those that an earlier run made.
run_replicates <- function(seeds, work, input, name, globals = list(),
                           journal = NULL,
                           records = vector("list", length(seeds))) {
  job <- list(work = work, input = input, journal = journal)
  tasks <- which(lengths(records) == 0)
  done <- length(seeds) - length(tasks)
  show_progress <- progress_listener(name)
  receive <- function(record) {
    records[[record$task]] <<- record
    done <<- done + 1
    show_progress(done, length(seeds))
  }
  if (plan_has_workers()) {
    run_on_workers(job, tasks, seeds, globals, receive)
  } else {
    run_tasks(job, tasks, seeds[tasks], receive)
  }
  records
}

run_tasks <- function(job, tasks, seeds, receive = identity) {
  local_serial_blas()
  local_generator(0L)
  keep <- journal_writer(job$journal)
  lapply(seq_along(tasks), function(k) {
    record <- run_task(job, tasks[k], seeds[k])
    keep(record)
    receive(record)
  })
}

run_task <- function(job, task, seed) {
  warnings <- character()
  note_warning <- function(warning) {
    warnings <<- union(warnings, plain_message(warning))
    tryInvokeRestart("muffleWarning")
  }
  tryCatch(
    {
      restart_generator(seed)
      value <- withCallingHandlers(
        job$work(task, job$input),
        warning = note_warning
      )
      new_record(task, value, warnings = warnings)
    },
    error = function(error) {
      new_record(task, error = plain_message(error), warnings = warnings)
    }
  )
}

new_record <- function(task, value = NULL, error = NULL,
                       warnings = character()) {
  list(task = task, value = value, error = error, warnings = warnings)
}

has_failed <- function(records) {
  vapply(records, function(record) !is.null(record$error), TRUE)
}

# The same text on a console as on a worker, which has no colours or width.
plain_message <- function(condition) {
  withr::local_options(cli.unicode = FALSE, cli.num_colors = 1)
  text <- paste(conditionMessage(condition), collapse = " ")
  text <- iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "byte")
  trimws(gsub("[[:space:]]+", " ", cli::ansi_strip(text)))
}

# A threaded BLAS rounds differently for each number of threads, so it gets one
# under every plan. Our own engine's results do not depend on its threads.
local_serial_blas <- function(frame = caller_env()) {
  blas <- RhpcBLASctl::blas_get_num_procs()
  if (blas > 1) {
    withr::local_options(
      examlens.threads = default_threads(), .local_envir = frame
    )
    RhpcBLASctl::blas_set_num_threads(1)
    withr::defer(RhpcBLASctl::blas_set_num_threads(blas), frame)
  }
}
