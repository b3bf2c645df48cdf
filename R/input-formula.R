# Formulas, and the columns that they name.

max_model_columns <- 1000L

check_model_width <- function(columns, call) {
  if (columns > max_model_columns) {
    abort_input(
      c(
        "The model would have {format_count(columns)} columns; the limit is
         {format_count(max_model_columns)}.",
        i = "Merge levels, give examiners or sites as {.arg rater}, or check for
             numbers that were read as text."
      ),
      call
    )
  }
}

check_formula <- function(formula, sides, example, arg, call) {
  if (!inherits(formula, "formula") || length(formula) != sides + 1) {
    abort_input("{.arg {arg}} must be a formula like {.code {example}}.", call)
  }
  formula
}

formula_terms <- function(formula, data, arg, call) {
  dotted <- if ("." %in% all.vars(formula)) as.data.frame(data)
  terms <- blame_formula(stats::terms(formula, data = dotted), arg, call)
  if (any(c("|", "||") %in% all.names(formula))) check_fixed(terms, arg, call)
  terms
}

check_fixed <- function(terms, arg, call) {
  predictors <- as.list(attr(terms, "variables"))[
    -seq_len(1 + attr(terms, "response"))
  ]
  if (any(vapply(predictors, rlang::is_call, TRUE, c("|", "||")))) {
    abort_input(
      c(
        "{.arg {arg}} can't hold a random effect. Name its column in
         {.arg rater}.",
        i = "If {.code |} means \"or\", put it inside {.code I()}."
      ),
      call
    )
  }
}

blame_formula <- function(code, arg, call) {
  withCallingHandlers(code, error = function(error) {
    cli::cli_abort(
      "Can't evaluate {.arg {arg}}.",
      class = "examlens_error", parent = error, call = call
    )
  })
}

# The columns that `terms` names, as a list. A name that is no column may be a
# variable of the formula's environment, as in any R model.
formula_columns <- function(terms, data, arg, call) {
  names <- all.vars(formula_calls(terms))
  outside <- !names %in% colnames(data)
  outside[outside] <- vapply(
    names[outside],
    is_variable,
    TRUE,
    environment(terms)
  )
  named_columns(names[!outside], data, arg, call)
}

named_columns <- function(names, data, arg, call) {
  names <- unique(names)
  columns <- match_names(names, colnames(data), call)
  for (k in which(is.na(columns))) {
    columns[k] <- find_column(names[k], data, arg, call)
  }
  names(columns) <- names
  lapply(columns, predictor_column, data = data, call = call)
}

is_variable <- function(name, environment) {
  value <- get0(name, environment %||% baseenv())
  !is.null(value) && !is.function(value)
}

# As table_column(), but factors keep their levels and matrices their shape.
predictor_column <- function(data, index, call) {
  column <- if (is.data.frame(data)) .subset2(data, index)
  if (is.factor(column) || (is.matrix(column) && is.numeric(column))) {
    return(column)
  }
  table_column(data, index, call)
}

# The value of each of the formula's variables, under its name, with their
# formula_sources() as the attribute `sources`.
formula_values <- function(terms, data, arg, call) {
  columns <- formula_columns(terms, data, arg, call)
  values <- blame_formula(
    eval(formula_calls(terms), columns, environment(terms)), arg, call
  )
  variables <- as.list(attr(terms, "variables"))[-1]
  names(values) <- vapply(variables, variable_name, "")
  rows <- nrow(data)
  odd <- vapply(values, function(x) NROW(x) != rows || is.list(x), TRUE)
  if (any(odd)) {
    abort_input(
      "{.val {names(values)[odd][1]}} in {.arg {arg}} must have a value for each
       row of the data.",
      call
    )
  }
  attr(values, "sources") <- formula_sources(terms, values, data)
  values
}

# A fit's terms have `predvars`, which repeat its transformations on new data.
formula_calls <- function(terms) {
  attr(terms, "predvars") %||% attr(terms, "variables")
}

# The calls that make the formula's transformed variables from new data, under
# their names. A scaling or a basis stays that of `values`.
formula_sources <- function(terms, values, data) {
  calls <- as.list(formula_calls(terms))[-1]
  made <- vapply(calls, is.call, TRUE)
  if (!any(made)) {
    return(NULL)
  }
  Map(function(value, call) {
    with_constants(stats::makepredictcall(value, call), terms, data)
  }, values[made], calls[made])
}

# Writes in the constants that an expression takes from the formula's
# environment. Results keep no environment, and by the time of a prediction the
# same name may mean something else.
with_constants <- function(expression, terms, data) {
  names <- all.vars(expression)
  names <- names[!names %in% colnames(data)]
  if (length(names) == 0) {
    return(expression)
  }
  values <- lapply(
    rlang::set_names(names), get0, environment(terms) %||% baseenv()
  )
  constant <- vapply(values, function(value) {
    (is.atomic(value) || is.vector(value)) && length(value) > 0 &&
      NROW(value) != nrow(data)
  }, TRUE)
  replace_names(expression, values[constant])
}

# As substitute(), but a function's name is left alone.
replace_names <- function(expression, values) {
  if (length(values) == 0) {
    return(expression)
  }
  if (is.call(expression)) {
    arguments <- lapply(as.list(expression)[-1], replace_names, values)
    return(as.call(c(expression[[1]], arguments)))
  }
  known <- is.name(expression) && as.character(expression) %in% names(values)
  if (known) values[[as.character(expression)]] else expression
}

variable_name <- function(expression) {
  if (is.name(expression)) as.character(expression) else deparse1(expression)
}

# Terms in which each variable stands alone.
additive_terms <- function(formula, data, arg, call) {
  terms <- formula_terms(formula, data, arg, call)
  labels <- attr(terms, "term.labels")
  variables <- length(attr(terms, "variables")) - 1 - attr(terms, "response")
  if (length(labels) == 0 || length(labels) != variables ||
    any(attr(terms, "order") > 1) || attr(terms, "intercept") == 0) {
    abort_input(
      c(
        "{.arg {arg}} must list one or more variables, joined by {.code +}.",
        i = "Interactions of groups with matching scores are added for you. To
             cross two groups, use {.code interaction(a, b)}."
      ),
      call
    )
  }
  terms
}

# Numbers, with NA for missing ones. `what` names their role.
read_measurements <- function(values, name, what, call) {
  plain <- if (is.matrix(values)) values else plain_vector(values)
  numbers <- as_numbers(plain)
  if (!is.numeric(numbers) && !is.logical(numbers)) {
    abort_input("{what} {.val {name}} must hold numbers.", call)
  }
  # A sum is finite only if its terms are, and takes no copy.
  finite <- !is.double(numbers) || is.finite(sum(numbers, na.rm = TRUE))
  odd <- if (!finite) which(is.infinite(numbers))
  if (length(odd) > 0) {
    abort_input(
      c(
        "{what} {.val {name}} must hold finite numbers.",
        x = "Row {(odd[1] - 1) %% NROW(values) + 1} has
             {describe_value(plain[odd[1]])}.",
        i = "Make missing values {.code NA}."
      ),
      call
    )
  }
  storage.mode(numbers) <- "double"
  numbers
}
