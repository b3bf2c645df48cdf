# From a formula and a table to the rows of a logistic model.

# A list: the `recipe` that turns variables into columns; the `frame` of
# predictors, `outcome`, `weights` and `raters` in the `rows` used; and the
# number of rows `missing` each variable.
read_logit_model <- function(formula, data, settings, call,
                             rater_arg = "rater") {
  check_formula(formula, 2, "status ~ score + gender", "formula", call)
  terms <- formula_terms(formula, data, "formula", call)
  values <- formula_values(terms, data, "formula", call)
  outcome <- read_outcome(values[[1]], names(values)[1], settings$event, call)
  values[[1]] <- outcome$codes
  for (k in seq_along(values)[-1]) {
    values[[k]] <- read_predictor(values[[k]], names(values)[k], call)
  }
  weights <- read_case_weights(
    settings$weights, settings$weight_type, data, call
  )
  raters <- read_categories(settings$rater, data, rater_arg, call)
  usable <- usable_rows(
    c(values, rlang::set_names(list(raters), rater_arg)), weights$values
  )
  rows <- check_some_rows(usable, call)$rows
  frame <- lapply(values[-1], take_rows, rows)
  list(
    recipe = new_recipe(terms, frame, attr(values, "sources"), settings, call),
    frame = as_frame(frame, length(rows)),
    outcome = take_rows(values[[1]], rows), outcome_name = names(values)[1],
    labels = outcome$labels, weights = weights$values[rows],
    sampling = weights$sampling, raters = take_rows(raters, rows),
    rows = rows, read = nrow(data), missing = usable$missing
  )
}

# Unlike list2DF(), this allows a matrix as a column.
as_frame <- function(columns, rows) {
  attributes(columns) <- list(
    names = names(columns), class = "data.frame", row.names = c(NA, -rows)
  )
  columns
}

read_predictor <- function(values, name, call) {
  if (!is.numeric(values)) {
    return(predictor_categories(values, name, call))
  }
  if (is.integer(values)) {
    return(values)
  }
  read_measurements(values, name, "The predictor", call)
}

# The `rows` that have every variable and some weight, and how many rows are
# `missing` each of the variables that lack any.
usable_rows <- function(variables, weights) {
  gaps <- lapply(
    variables[vapply(variables, anyNA, TRUE)],
    function(variable) {
      !stats::complete.cases(variable)
    }
  )
  if (any(weights == 0)) gaps$`a positive weight` <- weights == 0
  if (length(gaps) == 0) {
    return(list(rows = seq_len(NROW(variables[[1]])), missing = integer()))
  }
  list(rows = which(!Reduce(`|`, gaps)), missing = vapply(gaps, sum, 0L))
}

check_some_rows <- function(usable, call) {
  if (length(usable$rows) == 0) {
    abort_input(
      c(
        "No row of {.arg data} is complete.",
        i = "{describe_missing(usable$missing)}."
      ),
      call
    )
  }
  invisible(usable)
}

describe_missing <- function(missing) {
  paste(
    format_count(missing), ifelse(missing == 1, "lacks", "lack"),
    names(missing),
    collapse = ", "
  )
}

# `rows` are in order. Factors lose the levels that fall out of use.
take_rows <- function(values, rows) {
  if (is.null(values) || length(rows) == NROW(values)) {
    return(values)
  }
  taken <- index_rows(values, rows)
  if (is.factor(taken)) as_categories(taken) else taken
}

index_rows <- function(values, rows) {
  if (is.matrix(values)) values[rows, , drop = FALSE] else values[rows]
}
