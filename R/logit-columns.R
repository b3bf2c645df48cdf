# A recipe turns a frame of predictors into the columns of a model.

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
  products <- exp(log(widths) %*% (factors > 0))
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
