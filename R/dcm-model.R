# What a user asks to be fitted, checked, and in the engine's form.

item_links <- c(
  lcdm = "logit", dina = "identity", dino = "identity", acdm = "identity",
  crum = "logit", rrum = "log"
)
item_model_labels <- c(
  lcdm = "LCDM", dina = "DINA", dino = "DINO", acdm = "A-CDM", crum = "C-RUM",
  rrum = "R-RUM"
)
structure_labels <- c(
  saturated = "saturated", independent = "independent",
  loglinear = "log-linear", higher_order = "higher-order"
)

read_model <- function(exam, model, structure, hierarchy, monotone, max_order,
                       prior, call) {
  q <- exam$qmatrix
  if (rlang::is_bool(prior)) prior <- as.double(prior)
  spec <- list(
    items = read_item_models(model, rownames(q), exam$listed_items, call),
    max_order = check_whole(max_order %||% max_attributes_on_item,
      min = 1, arg = "max_order", call = call
    ),
    structure = check_choice(structure, names(structure_labels), call = call),
    prerequisites = read_hierarchy(hierarchy, colnames(q), call),
    monotone = check_flag(monotone, call = call),
    prior = check_number(prior, min = 0, call = call)
  )
  if (structure == "higher_order") check_higher_order(spec, call)
  spec
}

# `listed` are the Q-matrix's rows as given, with any that were left out.
read_item_models <- function(model, items, listed, call) {
  if (!is.character(model)) {
    abort_argument(model, "the name of a model", "model", call)
  }
  types <- tolower(gsub("-", "", model))
  for (type in unique(types)) {
    check_choice(type, names(item_links), "model", call)
  }
  if (length(model) == 1 && is.null(names(model))) {
    return(rep(types, length(items)))
  }
  owners <- names(model) %||%
    if (length(model) == length(listed)) listed else items
  chosen <- types[match_names(items, owners, call)]
  if (anyNA(chosen) || length(owners) != length(model)) {
    abort_input(
      "{.arg model} needs one name, or one for each of the {length(listed)}
       items: in the Q-matrix's order, or named by item.",
      call
    )
  }
  unname(chosen)
}

check_higher_order <- function(model, call) {
  coefficients <- 2 * length(model$prerequisites)
  classes <- length(allowed_classes(model))
  if (coefficients >= classes) {
    abort_input(
      c(
        "A higher-order structure can't be identified here: it has
         {coefficients} coefficients for only {classes} classes.",
        i = "Use {.code structure = \"saturated\"}."
      ),
      call
    )
  }
}

allowed_classes <- function(model) {
  classes <- all_classes(length(model$prerequisites))
  classes[obeys_hierarchy(classes, model$prerequisites)]
}

# An imported model has no hierarchy to derive them from, and lists them.
reachable_cells <- function(q, model) {
  if (!is.null(model$reachable)) {
    return(model$reachable)
  }
  if (all(model$prerequisites == 0L)) {
    return(rep(TRUE, sum(2^rowSums(q))))
  }
  cells <- item_cells(q)
  scopes <- item_scopes(q)[cells$item]
  obeys_hierarchy(cells$mastered, model$prerequisites, scopes)
}

# In the order of ItemKind in src/dcm/model.h.
item_kinds <- c("saturated", "dina", "dino", "identity", "logit", "log")

kind_of_items <- function(q, model) {
  measured <- rowSums(q)
  types <- model$items
  kinds <- ifelse(types %in% item_kinds, types, item_links[types])
  full <- measured == 1 | (types == "lcdm" & measured <= model$max_order)
  replace(kinds, full, "saturated")
}

engine_model <- function(exam, model) {
  q <- exam$qmatrix
  kinds <- kind_of_items(q, model)
  linked <- kinds %in% item_links
  forms <- rep(list(list()), nrow(q))
  forms[linked] <- item_forms(q, model, which(linked))
  list(
    kinds = match(kinds, item_kinds) - 1L, forms = forms,
    reachable = reachable_cells(q, model), monotone = model$monotone,
    structure = structure_form(model), prior = prior_counts(exam, model)
  )
}

# `kind` is a StructureKind of src/dcm/model.h.
structure_form <- function(model) {
  classes <- all_classes(length(model$prerequisites))
  order <- c(independent = 1, loglinear = 2)[model$structure]
  kinds <- c(
    saturated = 0L, independent = 1L, loglinear = 1L, higher_order = 2L
  )
  list(
    kind = kinds[[model$structure]],
    allowed = obeys_hierarchy(classes, model$prerequisites),
    terms = if (is.na(order)) {
      integer()
    } else {
      terms_up_to(order, model$prerequisites)[-1]
    }
  )
}

# Imaginary candidates, spread evenly over the classes and over each item's
# cells, who answer each item at its observed pass rate.
prior_counts <- function(exam, model) {
  if (model$prior == 0) {
    return(list())
  }
  q <- exam$qmatrix
  item <- item_cells(q)$item
  reachable <- reachable_cells(q, model)
  seen <- model$prior * reachable / tabulate(item[reachable])[item]
  answers <- cpp_count_by_item(exam$codes)
  rate <- (answers$right + 0.5) / (answers$answered + 1)
  allowed <- rep(structure_form(model)$allowed, length(exam$sizes))
  list(
    right = seen * rate[item], seen = seen,
    classes = model$prior * allowed / sum(allowed)
  )
}

count_parameters <- function(fit) {
  q <- fit$exam$qmatrix
  kinds <- kind_of_items(q, fit$model)
  saturated <- rep.int(kinds == "saturated", 2^rowSums(q))
  reduced <- item_forms(q, fit$model, which(kinds != "saturated"))
  structural <- if (fit$model$structure == "saturated") {
    (length(allowed_classes(fit$model)) - 1L) * length(fit$exam$sizes)
  } else {
    sum(lengths(fit$parameters$structure))
  }
  sum(reachable_cells(q, fit$model) & saturated) + structural +
    sum(vapply(reduced, function(form) ncol(form$design), 0L))
}

describe_model <- function(fit) {
  model <- fit$model
  q <- fit$exam$qmatrix
  counts <- table(factor(item_model_labels[model$items], item_model_labels))
  counts <- counts[counts > 0]
  items <- if (length(counts) == 1) {
    names(counts)
  } else {
    paste(counts, names(counts))
  }
  capped <- any(model$items == "lcdm" & rowSums(q) > model$max_order)
  c(
    paste0(
      "Diagnostic classification model: ",
      toString(items),
      if (capped) paste(" with terms up to order", model$max_order),
      if (model$monotone) ", monotone; " else ", not monotone; ",
      structure_labels[[model$structure]],
      " classes",
      if (model$prior > 0) {
        paste("; a prior worth", model$prior, "in candidates")
      }
    ),
    if (any(model$prerequisites > 0)) {
      paste("Hierarchy:", describe_hierarchy(model$prerequisites, colnames(q)))
    }
  )
}
