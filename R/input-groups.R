# Group indicators and raters.

# A factor without unused levels, in which blank text and SAS's "." are missing,
# and outer spaces do not count.
as_categories <- function(values) {
  if (inherits(values, "haven_labelled")) values <- labelled_factor(values)
  if (!is.factor(values)) values <- plain_factor(plain_vector(values))
  labels <- attr(values, "levels")
  labels[tabulate(values, length(labels)) == 0] <- NA
  if (anyNA(labels) || anyDuplicated(labels) ||
    any(grepl("^\\W|\\W$|^$", labels, perl = TRUE))) {
    text <- trim_text(labels)
    text[text %in% c("", ".")] <- NA
    labels <- unique(text[!is.na(text)])
    return(new_factor(match(text, labels)[values], labels))
  }
  bare <- length(attributes(values)) == 2 && length(class(values)) == 1
  if (bare) values else new_factor(unclass(values), labels)
}

plain_factor <- function(values) {
  distinct <- unique(values)
  distinct <- distinct[order(distinct, na.last = NA)]
  new_factor(match(values, distinct), id_text(distinct))
}

new_factor <- function(codes, levels) {
  attributes(codes) <- list(levels = levels, class = "factor")
  codes
}

# Measurements that came as text or dates would get a level for each value.
predictor_categories <- function(values, name, call) {
  categories <- as_categories(values)
  levels <- levels(categories)
  if (length(levels) > 9 && (
    inherits(values, c("Date", "POSIXt", "difftime")) ||
      is.character(values) && mean(is.finite(as_numbers(levels))) > 0.8
  )) {
    abort_input(
      c(
        "{.val {name}} has {length(levels)} different numbers or dates, but is
         not numeric: {list_some(levels, 4)}.",
        i = "Make it numeric if it is a measurement, or a factor if these are
             categories."
      ),
      call
    )
  }
  categories
}

labelled_factor <- function(values, labels = attr(values, "labels")) {
  plain <- plain_vector(values)
  codes <- sort(unique(plain))
  text <- names(labels)[match(codes, labels)]
  factor(plain, codes, ifelse(is.na(text), codes, text))
}

# A named list with a factor or numbers for each indicator. It keeps the
# `sources` of a formula's values.
read_groups <- function(groups, data, call) {
  values <- group_values(groups, data, call)
  for (name in names(values)) {
    given <- if (is.data.frame(data)) .subset2(data, name)
    labelled <- inherits(given, "haven_labelled")
    if (labelled) values[[name]] <- given
    values[[name]] <- read_indicator(values[[name]], name, call)
    if (labelled && is.factor(values[[name]])) {
      source <- list(labelled_factor, as.name(name), attr(given, "labels"))
      attr(values, "sources")[name] <- list(as.call(source))
    }
  }
  values
}

# `groups` is a formula, column names, or one vector.
group_values <- function(groups, data, call) {
  if (inherits(groups, "formula")) {
    check_formula(groups, 1, "~ gender + age", "groups", call)
    terms <- additive_terms(groups, data, "groups", call)
    return(formula_values(terms, data, "groups", call))
  }
  if (is.character(groups) && length(groups) %in% seq_len(ncol(data)) &&
    (length(groups) != nrow(data) || all(groups %in% colnames(data)))) {
    return(named_columns(groups, data, "groups", call))
  }
  if (!is.atomic(groups) || length(groups) != nrow(data)) {
    wanted <- "a formula, column names, or a value for each row"
    abort_argument(groups, wanted, "groups", call)
  }
  list(group = groups)
}

# Numbers are codes for categories if there are two of them, or up to nine
# whole ones, unless I() says that they are measurements.
read_indicator <- function(values, name, call) {
  if (!is.atomic(values) || NCOL(values) != 1) {
    abort_input("The group {.val {name}} must be a single column.", call)
  }
  if (!is.numeric(values) || length(attr(values, "labels")) %in% 2:9 &&
    all(plain_vector(values) %in% c(attr(values, "labels"), NA))) {
    return(predictor_categories(values, name, call))
  }
  numbers <- as.vector(read_measurements(values, name, "The group", call))
  if (inherits(values, "AsIs") || !are_codes(numbers)) {
    return(numbers)
  }
  as_categories(numbers)
}

are_codes <- function(numbers) {
  if (length(unique(utils::head(numbers, 100))) > 10) {
    return(FALSE)
  }
  distinct <- unique(numbers[!is.na(numbers)])
  length(distinct) <= if (all(distinct == round(distinct))) 9 else 2
}

# The reference level of each factor among `variables`: as `reference` names
# it, or else the first level, or under effect coding the last.
reference_levels <- function(variables, reference, coding, call) {
  factors <- factors_among(variables)
  check_reference_names(reference, names(factors), call)
  vapply(names(factors), function(name) {
    levels <- levels(factors[[name]])
    if (!name %in% names(reference)) {
      return(levels[if (coding == "effect") max(length(levels), 1) else 1])
    }
    chosen <- id_text(plain_vector(reference[[name]]))
    if (length(chosen) != 1 || !chosen %in% levels) {
      abort_input(
        c(
          "{.arg reference} asks for {.val {chosen}}, which is not one level of
           {.val {name}} in the rows used.",
          i = "Its levels are: {list_some(levels)}."
        ),
        call
      )
    }
    chosen
  }, "")
}

factors_among <- function(variables) {
  variables[vapply(variables, is.factor, TRUE)]
}

check_reference_names <- function(reference, factors, call) {
  if (is.null(reference)) {
    return()
  }
  if (!is.vector(reference) || !rlang::is_named(reference)) {
    wanted <- "a named vector or list, like c(language = \"French\")"
    abort_argument(reference, wanted, "reference", call)
  }
  unknown <- setdiff(names(reference), factors)
  if (length(unknown) > 0) {
    abort_input(
      c(
        "{.arg reference} names {.val {unknown[1]}}, which is no categorical
         variable of the model.",
        i = if (length(factors) > 0) "Those are: {list_some(factors)}."
      ),
      call
    )
  }
}

# A factor, from a column name, a formula like ~ examiner or a vector; or NULL.
read_categories <- function(x, data, arg, call) {
  if (is.null(x)) {
    return(NULL)
  }
  values <- x <- formula_as_name(x)
  if (rlang::is_string(x) && is.data.frame(data)) {
    values <- named_columns(x, data, arg, call)[[1]]
  }
  if (!is.factor(values) || length(values) != nrow(data)) {
    values <- column_or_vector(x, data, arg, call)
  }
  as_categories(values)
}

formula_as_name <- function(x) {
  one_name <- inherits(x, "formula") && length(x) == 2 && is.name(x[[2]])
  if (one_name) as.character(x[[2]]) else x
}

# Whether raters' variance can be told from that of candidates.
raters_overlap <- function(raters, weights, sampling) {
  count <- length(unique(raters))
  heads <- if (is.null(weights) || sampling) length(raters) else sum(weights)
  count > 1 && count < heads
}
