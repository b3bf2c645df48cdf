# The terms of a model, and names for them and their columns.

# The `term` of each column of a model matrix, and what it compares.
column_labels <- function(model) {
  assign <- attr(model$x, "assign")
  contrasts <- lapply(term_variables(model), function(names) {
    # The first variable of an interaction varies fastest.
    Reduce(
      function(a, b) trimws(c(outer(a, b, paste))),
      lapply(names, variable_contrasts, model, length(names) == 1)
    )
  })
  plain <- lengths(contrasts) == tabulate(assign, length(contrasts))
  contrast <- ifelse(assign == 0, "", colnames(model$x))
  contrast[assign %in% which(plain)] <- as.character(unlist(contrasts[plain]))
  new_table(
    term = c("(Intercept)", term_names(model))[assign + 1], contrast = contrast
  )
}

# Under effect coding, a coefficient compares its level with the levels' mean.
variable_contrasts <- function(name, model, alone) {
  values <- model$frame[[name]]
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
term_names <- function(fit) {
  vapply(term_variables(fit), paste, "", collapse = ":")
}
