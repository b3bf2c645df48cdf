# From a formula and a table to the rows and columns of a logistic model.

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
    variables[vapply(variables, has_missing, TRUE)],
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

# anyNA() takes a slow path through a factor.
has_missing <- function(values) {
  anyNA(unclass(values))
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

new_recipe <- function(terms, frame, sources, settings, call) {
  terms <- stats::delete.response(terms)
  variables <- as.list(attr(terms, "variables"))
  made <- which(names(frame) %in% names(sources))
  variables[1 + made] <- sources[names(frame)[made]]
  attr(terms, "predvars") <- as.call(variables)
  environment(terms) <- baseenv()
  check_model_width(count_columns(terms, frame), call)
  levels <- lapply(factors_among(frame), levels)
  references <- reference_levels(
    frame, settings$reference, settings$coding, call
  )
  list(
    terms = terms, levels = levels, references = references,
    coding = settings$coding, centres = settings$centres
  )
}

count_columns <- function(terms, frame) {
  factors <- attr(terms, "factors")
  if (length(factors) == 0) {
    return(attr(terms, "intercept"))
  }
  widths <- vapply(frame, function(x) max(nlevels(x) - 1, NCOL(x)), 0)
  products <- exp(colSums((factors > 0) * log(widths)))
  attr(terms, "intercept") + round(sum(products))
}

# The model matrix. Variables with `centres` are centred inside interactions.
model_columns <- function(recipe, frame) {
  rows <- nrow(frame)
  frame <- c(frame)
  for (name in names(recipe$levels)) {
    frame[[name]] <- coded_factor(frame[[name]], name, recipe)
  }
  frame <- as_frame(frame, rows)
  attr(frame, "terms") <- recipe$terms
  x <- stats::model.matrix(recipe$terms, frame)
  if (length(recipe$centres) > 0) {
    crossed <- attr(x, "assign") %in% which(attr(recipe$terms, "order") > 1)
    centred <- names(recipe$centres)
    frame[centred] <- Map(`-`, frame[centred], recipe$centres)
    x[, crossed] <- stats::model.matrix(recipe$terms, frame)[, crossed]
  }
  rownames(x) <- NULL
  x
}

# A factor with one level gets an empty second, so that it is reported as
# aliased and stops nothing.
coded_factor <- function(values, name, recipe) {
  levels <- recipe$levels[[name]]
  if (length(levels) == 1) levels <- c(levels, paste0("not ", levels))
  reference <- match(recipe$references[[name]], levels)
  contrasts <- stats::contr.treatment(levels, reference)
  if (recipe$coding == "effect") contrasts[reference, ] <- -1
  coded <- new_factor(unclass(values), levels)
  attr(coded, "contrasts") <- contrasts
  coded
}

model_offset <- function(recipe, frame) {
  offsets <- attr(recipe$terms, "offset")
  if (length(offsets) > 0) as.double(Reduce(`+`, frame[offsets]))
}
