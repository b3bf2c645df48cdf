# The terms of a model, and names for them and their columns.

# The `term` of each column of a model matrix, and what it compares.
column_labels <- function(model) {
  assign <- attr(model$x, "assign")
  terms <- term_variables(model)
  contrast <- replace(dimnames(model$x)[[2]], assign == 0, "")
  for (k in seq_along(terms)) {
    own <- term_contrasts(terms[[k]], model)
    if (length(own) == sum(assign == k)) contrast[assign == k] <- own
  }
  list(
    term = c("(Intercept)", term_names(model, terms))[assign + 1],
    contrast = contrast
  )
}

# The first variable of an interaction varies fastest.
term_contrasts <- function(names, model) {
  if (length(names) == 1) {
    return(variable_contrasts(names, model, alone = TRUE))
  }
  Reduce(
    function(a, b) trimws(c(outer(a, b, paste))),
    lapply(names, variable_contrasts, model, alone = FALSE)
  )
}

# Under effect coding, a coefficient compares its level with the levels' mean.
variable_contrasts <- function(name, model, alone) {
  values <- .subset2(model$frame, name)
  if (is.matrix(values)) {
    return(as.character(seq_len(ncol(values))))
  }
  if (!is.factor(values)) {
    return(if (alone) "per 1" else "")
  }
  steps <- predictor_steps(name, model, NULL)
  if (model$recipe$coding == "effect" && nlevels(values) > 2) {
    return(paste(steps$to, "vs mean"))
  }
  steps$contrast
}

# The names of the variables in each term.
term_variables <- function(fit) {
  factors <- attr(fit$recipe$terms, "factors")
  lapply(seq_along(attr(fit$recipe$terms, "order")), function(term) {
    names(fit$frame)[factors[, term] > 0]
  })
}

# Without the backticks that R puts around names with spaces.
term_names <- function(fit, terms = term_variables(fit)) {
  vapply(terms, paste, "", collapse = ":")
}
