# A sheet holds units (an exam, a station, or items) that share their candidates
# and matching scores. It has only complete rows:
#   units, outcome       names, and a column of response codes for each
#   scores, indicators   named lists; a factor's first level is its reference
#   sources              the calls that made any of those from the user's
#   columns weights, sampling, raters rows                 the candidates' rows
#   in the user's data read, missing, given how many rows there were, how many
#   lacked what, and how
#                        many each level had
#
# The readers take the frame of the user's call, whose arguments they check.

read_dif_settings <- function(call) {
  procedure <- check_choice(
    call$procedure, c("complete", "three_step"), "procedure", call
  )
  adjust <- call$adjust %||% if (procedure == "complete") "holm" else "none"
  list(
    procedure = procedure, alpha = check_level(call$alpha, "alpha", call),
    adjust = check_choice(adjust, stats::p.adjust.methods, "adjust", call),
    coding = check_choice(
      call$coding, c("reference", "effect"), "coding", call
    ),
    match_form = check_choice(
      call$match_form, c("spline", "linear"), "match_form", call
    ),
    reliability = check_reliability(call$match_reliability, call)
  )
}

check_reliability <- function(reliability, call) {
  usable <- is.numeric(reliability) && length(reliability) > 0 &&
    isTRUE(all(reliability > 0 & reliability <= 1))
  if (!is.null(reliability) && !usable) {
    wanted <- "numbers above 0 and up to 1"
    abort_argument(reliability, wanted, "match_reliability", call)
  }
  reliability
}

# What is known of the candidates, before any row is left out.
read_cohort <- function(data, groups, call) {
  indicators <- read_groups(groups, data, call)
  references <- reference_levels(
    indicators, call$reference, call$coding %||% "reference", call
  )
  for (name in names(references)) {
    indicators[[name]] <- put_first(indicators[[name]], references[[name]])
  }
  weights <- read_case_weights(
    call$weights, call$weight_type %||% "frequency", data, call
  )
  list(
    indicators = indicators, weights = weights$values,
    sampling = weights$sampling, rows = seq_len(nrow(data)),
    group_sources = attr(indicators, "sources")
  )
}

put_first <- function(values, level) {
  if (is.na(level) || level == levels(values)[1]) {
    return(values)
  }
  stats::relevel(values, level)
}

# Rows may repeat. Factors keep all their levels.
take_candidates <- function(sheet, rows) {
  for (part in c("outcome", "responses", "weights", "raters", "rows")) {
    sheet[[part]] <- index_rows(sheet[[part]], rows)
  }
  for (part in intersect(c("scores", "indicators"), names(sheet))) {
    sheet[[part]] <- lapply(sheet[[part]], `[`, rows)
  }
  sheet
}

new_sheet <- function(units, outcome, cohort) {
  sheet <- c(list(units = units), outcome, cohort)
  sheet$sources <- c(outcome$sources, cohort$group_sources)
  sheet$group_sources <- NULL
  sheet$read <- length(sheet$rows)
  sheet$given <- unlist(
    lapply(sheet$indicators, sum_by_level, if (!sheet$sampling) sheet$weights),
    use.names = FALSE
  )
  variables <- c(sheet$scores, sheet$indicators)
  if (length(units) == 1 && is.null(sheet$responses) &&
    any(sheet$outcome == as.raw(2))) {
    variables[[sheet$name]] <- decode_responses(sheet$outcome)
  }
  usable <- usable_rows(c(variables, list(rater = sheet$raters)), sheet$weights)
  sheet$missing <- usable$missing
  keep_candidates(sheet, usable$rows)
}

keep_candidates <- function(sheet, rows) {
  if (length(rows) < length(sheet$rows)) take_candidates(sheet, rows) else sheet
}

# A continuous indicator counts as one level.
sum_by_level <- function(indicator, values = NULL) {
  if (!is.factor(indicator)) {
    known <- !is.na(indicator)
    return(sum(if (is.null(values)) known else values[known]))
  }
  if (is.null(values)) {
    return(tabulate(indicator, nlevels(indicator)))
  }
  vapply(split(values, indicator), sum, 0)
}

sheet_weights <- function(sheet) {
  sheet$weights %||% rep(1, length(sheet$rows))
}

# The `indicator` and `level` of each slot: a level, or a continuous indicator.
level_slots <- function(indicators) {
  levels <- lapply(indicators, function(x) levels(x) %||% NA_character_)
  list(
    indicator = rep(names(indicators), lengths(levels)),
    level = unlist(levels, use.names = FALSE)
  )
}

check_sheet <- function(sheet, settings, call) {
  both <- intersect(names(sheet$scores), names(sheet$indicators))
  if (length(both) > 0) {
    abort_input(
      "{.val {both[1]}} can't be both a matching score and a group.", call
    )
  }
  levels <- vapply(sheet$indicators, nlevels, 0L)
  empty <- levels == 0 & vapply(sheet$indicators, is.factor, TRUE)
  if (any(empty)) {
    abort_input(
      "The group {.val {names(levels)[empty][1]}} is missing in every row.",
      call
    )
  }
  scores <- max(length(sheet$scores), 1)
  contrasts <- pmax(levels - 1, 1)
  check_model_width(1 + scores + sum(contrasts) + max(contrasts) * scores, call)
  check_memory(
    8 * length(sheet$rows) * sum(contrasts) * (scores + 1), "These groups",
    "Merge some of their levels.", call
  )
}
