# Each item model as a regression on the item's cells: the `link` of success is
# `offset` plus `design` times the coefficients. `inverse` leads back to the
# coefficients, from the cells that are `reachable`.

# Items alike in model, size and hierarchy share one form.
item_forms <- function(q, model, items = seq_len(nrow(q)),
                       types = model$items[items]) {
  shapes <- if (any(model$prerequisites > 0)) item_scopes(q) else rowSums(q)
  keys <- paste(types, shapes[items], recycle0 = TRUE)
  distinct <- which(!duplicated(keys))
  forms <- lapply(distinct, function(i) {
    needs <- prerequisites_within(q[items[i], ] == 1L, model$prerequisites)
    item_form(types[i], needs, model$max_order)
  })
  forms[match(keys, keys[distinct])]
}

# The hierarchy among an item's attributes, numbered as in its cells.
prerequisites_within <- function(measured, prerequisites) {
  own <- prerequisites[measured]
  if (all(own == 0L)) {
    return(own)
  }
  needs <- masters(own, length(measured))[, measured, drop = FALSE]
  as.integer(needs %*% attribute_bits(length(own)))
}

item_form <- function(type, prerequisites, max_order) {
  cells <- all_classes(length(prerequisites))
  form <- if (type %in% c("dina", "dino")) {
    able <- if (type == "dina") cells == max(cells) else cells > 0L
    list(design = cbind(1 - able, -able), offset = as.double(able))
  } else {
    terms <- terms_up_to(if (type == "lcdm") max_order else 1, prerequisites)
    design <- outer(cells, terms, bitwAnd) == rep(terms, each = length(cells))
    list(design = design + 0, offset = 0, terms = terms)
  }
  form$link <- stats::make.link(item_links[[type]])
  form$reachable <- obeys_hierarchy(cells, prerequisites)
  used <- form$design * form$reachable
  form$inverse <- zapsmall(solve(crossprod(used), t(used)), 9)
  form$steps <- cell_steps(form$reachable)
  form
}

# Two columns of cells: from each reachable one to those with one more
# attribute.
cell_steps <- function(reachable) {
  cells <- which(reachable) - 1L
  higher <- outer(cells, attribute_bits(log2(length(reachable))), bitwOr)
  steps <- cbind(cells[row(higher)], c(higher)) + 1L
  steps[steps[, 1] != steps[, 2] & reachable[steps[, 2]], , drop = FALSE]
}

# The empty set, then single attributes, then pairs, and so on.
terms_up_to <- function(order, prerequisites) {
  bits <- attribute_bits(length(prerequisites))
  terms <- latest <- 0L
  for (size in seq_len(min(order, length(bits)))) {
    grown <- outer(latest, bits, "+")
    latest <- grown[outer(latest, bits, "<")]
    terms <- c(terms, latest)
  }
  terms[is_distinct_term(terms, prerequisites)]
}

term_labels <- function(terms, attributes) {
  bits <- attribute_bits(length(attributes))
  vapply(terms, function(term) {
    has <- bitwAnd(term, bits) > 0L
    if (any(has)) paste(attributes[has], collapse = ":") else "(Intercept)"
  }, "")
}

form_labels <- function(form, attributes) {
  if (is.null(form$terms)) {
    return(c("guess", "slip"))
  }
  term_labels(form$terms, attributes)
}

form_coefficients <- function(form, success) {
  drop(form$inverse %*% (form$link$linkfun(success) - form$offset))
}

# The item coefficients of a fit: item, term and estimate.
coefficient_table <- function(fit) {
  q <- fit$exam$qmatrix
  forms <- item_forms(q, fit$model)
  success <- split(fit$parameters$success, item_cells(q)$item)
  terms <- lapply(seq_along(forms), function(item) {
    form_labels(forms[[item]], colnames(q)[q[item, ] == 1L])
  })
  new_table(
    item = rep(rownames(q), lengths(terms)), term = unlist(terms),
    estimate = unlist(Map(form_coefficients, forms, success))
  )
}
