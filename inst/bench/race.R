# Times a task beside its rival, and checks that they agree.

quietly <- function(code) {
  withr::local_output_sink(nullfile())
  suppressMessages(suppressWarnings(code))
}

# Making the inputs is no part of a task.
as_call <- function(code, inputs) {
  quietly(mget(intersect(all.names(code), names(input_recipes)), inputs))
  function() eval(code, new.env(parent = inputs))
}

time_code <- function(code, inputs) {
  call <- as_call(code, inputs)
  quietly(timed(call, budget = 0.3))
}

# Our time, and where there is a rival its name, the ratio and the gap.
race <- function(task, inputs) {
  ours <- time_code(task[[2]], inputs)
  if (length(task) < 3) {
    return(list(seconds = ours$seconds))
  }
  theirs <- time_code(task[[3]], inputs)
  list(
    seconds = ours$seconds, rival = names(task)[3],
    ratio = theirs$seconds / ours$seconds,
    gap = checked_gap(task, ours$result, theirs$result, inputs)
  )
}

checked_gap <- function(task, ours, theirs, inputs) {
  if (is.null(task$gap)) {
    return(NULL)
  }
  gaps <- eval(task$gap, list(ours = ours, theirs = theirs), inputs)
  largest_gap(gaps, task$bound %||% 1e-6, deparse(task[[2]])[1])
}
