# The variables that a study's functions use from outside themselves. Workers
# need them, and they are part of what makes one study differ from another.

# A list with the `name`, `value` and `home` of each variable that the functions
# in `x` reach, directly or through others. Packages' own are left out.
outside_variables <- function(x, found = list()) {
  for (fun in functions_in(x)) {
    for (name in globals::findGlobals(fun, dotdotdot = "return")) {
      variable <- find_variable(name, environment(fun))
      if (is.null(variable) || is_among(variable, found)) next
      found <- outside_variables(variable$value, c(found, list(variable)))
    }
  }
  found
}

functions_in <- function(x) {
  if (is.list(x)) {
    return(unlist(lapply(unclass(x), functions_in), use.names = FALSE))
  }
  if (typeof(x) == "closure" && !isNamespace(environment(x))) list(x)
}

# Reading a variable also settles a lazy argument, which a worker could not.
find_variable <- function(name, home) {
  while (!identical(home, emptyenv())) {
    if (exists(name, home, inherits = FALSE)) {
      if (belongs_to_package(home)) break
      code <- if (name == "...") quote(list(...)) else as.name(name)
      return(tryCatch(
        list(name = name, value = eval(code, home), home = home),
        error = function(error) NULL
      ))
    }
    home <- parent.env(home)
  }
}

belongs_to_package <- function(home) {
  isNamespace(home) || identical(home, baseenv()) ||
    grepl("^(package|imports):", environmentName(home))
}

is_among <- function(variable, found) {
  any(vapply(found, function(other) {
    other$name == variable$name && identical(other$home, variable$home)
  }, TRUE))
}

# Two kinds of the user's functions are called though no code names them: S3
# methods, and those that a condition names for do.call().
study_variables <- function(study) {
  text <- unlist(Filter(is.character, study$conditions))
  own <- as.character(utils::lsf.str(globalenv()))
  hidden <- own[own %in% text | vapply(own, is_s3_method, TRUE)]
  hidden <- lapply(hidden, find_variable, globalenv())
  outside_variables(list(study, variable_values(hidden)), hidden)
}

is_s3_method <- function(name) {
  tryCatch(
    utils::isS3method(name, envir = globalenv()),
    condition = function(problem) FALSE
  )
}

variable_values <- function(variables) {
  names <- vapply(variables, `[[`, "", "name")
  stats::setNames(lapply(variables, `[[`, "value"), names)
}

# A function travels with its enclosing frames, but not with the search path.
worker_globals <- function(variables) {
  search_path <- lapply(seq_along(search()), as.environment)
  variable_values(Filter(function(variable) {
    any(vapply(search_path, identical, TRUE, variable$home))
  }, variables))
}

# The variables' values, but for those that the functions themselves set with
# `<<-`: a counter differs after every run.
fixed_values <- function(variables, study) {
  values <- variable_values(variables)
  bodies <- lapply(functions_in(list(study, values)), body)
  values <- values[!names(values) %in% unlist(lapply(bodies, set_outside))]
  stats::setNames(lapply(values, open_environment), make.unique(names(values)))
}

# Settings are often kept in an environment. Those that other objects carry, as
# a formula does, hold whatever else was nearby, and stay closed.
open_environment <- function(x) {
  if (!is.environment(x) || nzchar(environmentName(x))) {
    return(x)
  }
  as.list.environment(x, all.names = TRUE, sorted = TRUE)
}

set_outside <- function(code) {
  if (is.call(code)) {
    own <- if (identical(code[[1]], quote(`<<-`))) all.vars(code[[2]])[1]
    c(own, unlist(lapply(as.list(code), set_outside)))
  }
}

# A form of `x` that is identical in another session: code becomes text, without
# its comments and layout, and whatever is a mere address becomes its type.
comparable <- function(x) {
  if (is.function(x) || is.language(x)) {
    return(deparse(x, control = c("keepInteger", "keepNA", "niceNames")))
  }
  if (typeof(x) %in% c("environment", "externalptr", "weakref")) {
    return(typeof(x))
  }
  if (is.list(x)) {
    return(lapply(unclass(x), comparable))
  }
  if (is.null(attributes(x))) {
    return(x)
  }
  list(if (is.atomic(x)) as.vector(x), comparable(attributes(x)))
}
