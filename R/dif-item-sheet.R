# Reading items, and what their candidates are to be matched on. Such a
# sheet has `responses`, from which scores are made, beside the `outcome`.

# A list: the `sheet`; the kind of `match` ("total", "weighted", "rest" or
# "supplied"); and the `anchors` that make up the score.
read_item_sheet <- function(data, items, groups, call) {
  if (!is.character(items) || length(items) == 0 || anyNA(items)) {
    abort_argument(items, "the names of the items' columns", "items", call)
  }
  if (anyDuplicated(items)) {
    abort_input(
      "{.arg items} names {.val {items[duplicated(items)][1]}} twice.", call
    )
  }
  items <- unname(items)
  matching <- read_match(call$match, data, items, call)
  check_matching(matching, check_flag(call$purify, "purify", call), call)
  columns <- find_item_columns(items, data, "data", call)
  codes <- encode_responses(data, columns, items, "data", call)
  outcome <- c(item_outcome(codes, call$event, call), list(responses = codes))
  outcome$scores <- matching$scores
  outcome$sources <- matching$sources
  cohort <- read_cohort(data, groups, call)
  cohort$raters <- read_categories(call$rater, data, "rater", call)
  sheet <- new_sheet(items, outcome, cohort)
  if (matching$match != "supplied") {
    matching$anchors <- common_anchors(sheet, matching$anchors, call)
  }
  c(list(sheet = sheet), matching)
}

# Totals on different items are not comparable, however they are scaled. Where
# groups saw different items, that alone would flag the items that they share.
common_anchors <- function(sheet, anchors, call) {
  seen <- cpp_count_by_item(sheet$responses)$answered
  partial <- which(sheet$units %in% anchors & seen < nrow(sheet$responses))
  uneven <- sheet$units[Filter(function(item) {
    saw <- sheet$responses[, item] != as.raw(2)
    any(vapply(sheet$indicators, is_tied_to, TRUE, saw))
  }, partial)]
  if (length(uneven) == 0) {
    return(anchors)
  }
  if (length(anchors) - length(uneven) < min(5, length(anchors))) {
    abort_input(
      c(
        "The groups saw different items, and too few are common to match on.",
        i = "Give scores on a common scale in {.arg match}."
      ),
      call
    )
  }
  cli::cli_inform(c(i = "Not in the matching score, since the groups did not see
                         them equally often: {list_some(uneven)}."))
  setdiff(anchors, uneven)
}

# Beyond chance, and by enough to matter.
is_tied_to <- function(indicator, saw) {
  if (!is.factor(indicator)) {
    quartiles <- stats::quantile(indicator, 1:3 / 4)
    indicator <- factor(findInterval(indicator, quartiles))
  }
  sizes <- tabulate(indicator, nlevels(indicator))
  rates <- (tabulate(indicator[saw], nlevels(indicator)) / sizes)[sizes > 0]
  squares <- sum(sizes[sizes > 0] * (rates - mean(saw))^2) / stats::var(saw)
  p <- chi_square_p(squares, length(rates) - 1)
  isTRUE(diff(range(rates)) > 0.05 && p < 1e-4)
}

item_outcome <- function(codes, event, call) {
  if (event_key(event, c("0", "1"), 0:1, "items", call) == "1") {
    return(list(outcome = codes, labels = c("0", "1")))
  }
  codes[] <- as.raw(c(1, 0, 2))[as.integer(codes) + 1]
  list(outcome = codes, labels = c("1", "0"))
}

read_match <- function(match, data, items, call) {
  if (rlang::is_string(match) && match %in% c("total", "weighted", "rest")) {
    return(list(match = match, anchors = items))
  }
  if (is.character(match) && length(match) > 0 && all(match %in% items)) {
    return(list(match = "total", anchors = intersect(items, match)))
  }
  values <- supplied_scores(match, data, items, call)
  c(
    list(match = "supplied", anchors = character()),
    read_matching(values, attr(values, "sources"), call)
  )
}

supplied_scores <- function(match, data, items, call) {
  if (inherits(match, "formula")) {
    check_formula(match, 1, "~ theta", "match", call)
    terms <- additive_terms(match, data, "match", call)
    return(formula_values(terms, data, "match", call))
  }
  if (is.character(match) && length(match) > 0 && !any(match %in% items)) {
    return(named_columns(match, data, "match", call))
  }
  given_scores(match, data, call)
}

given_scores <- function(match, data, call) {
  if (!(is.numeric(match) || is.data.frame(match)) ||
    NROW(match) != nrow(data)) {
    wanted <- paste(
      "\"total\", \"weighted\", \"rest\", some of the items, the names of",
      "other columns, or a score for each row"
    )
    abort_argument(match, wanted, "match", call)
  }
  if (is.numeric(match)) list(score = match) else as.list(match)
}

check_matching <- function(matching, purify, call) {
  if (matching$match == "supplied" && purify) {
    abort_input(
      c(
        "Purification can't take items out of a supplied matching score.",
        i = "Match on the total or on anchors, or leave out {.arg purify}."
      ),
      call
    )
  }
  if (matching$match != "supplied" && length(matching$anchors) < 2) {
    abort_input(
      "A matching score needs two items or more. Add some, or supply a score in
       {.arg match}.",
      call
    )
  }
}
