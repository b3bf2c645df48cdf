# Pass or fail, however it is written.

# A list: `codes`, 1 for the event, 0 for the other outcome and NA for none; and
# the `labels` of 0 and 1, as the data write them.
read_outcome <- function(values, name, event, call) {
  if (!is.atomic(values) || NCOL(values) != 1) {
    abort_input(
      c(
        "The outcome {.val {name}} must hold one value in each row.",
        i = "For counts, give a row to each outcome, and use {.arg weights} with
             {.code weight_type = \"frequency\"}."
      ),
      call
    )
  }
  if (is.logical(values) && !is.object(values) && is.null(event)) {
    return(list(codes = as.integer(values), labels = c("FALSE", "TRUE")))
  }
  # match() would turn each value of a factor into text.
  bare <- if (is.factor(values)) as.integer(values) else values
  rows <- which(!duplicated(bare))
  written <- plain_vector(values[rows])
  text <- trim_text(written)
  keys <- outcome_keys(text, is.na(written))
  check_two_outcomes(keys, written, rows, name, event, call)
  codes <- as.integer(keys == event_key(event, keys, written, name, call))
  labels <- text[match(0:1, codes)]
  list(
    codes = codes[match(bare, bare[rows])],
    labels = ifelse(is.na(labels), c("other", event %||% "pass"), labels)
  )
}

# Every way to write a pass becomes "1", and a fail "0". `text` is trimmed.
outcome_keys <- function(text, missing = FALSE) {
  keys <- tolower(text)
  keys[keys %in% c("pass", "true", "1.0")] <- "1"
  keys[keys %in% c("fail", "false", "0.0")] <- "0"
  replace(keys, missing | keys %in% c("", "na"), NA)
}

# `labels` are those of read_outcome().
models_failure <- function(labels) {
  identical(outcome_keys(labels[2]), "0")
}

check_two_outcomes <- function(keys, written, rows, name, event, call) {
  numbers <- suppressWarnings(as.numeric(keys))
  odd <- which(numbers != round(numbers) | is.infinite(numbers))
  remedy <- "Turn scores into pass and fail first, as in {.code score >= 60}."
  if (length(odd) == 0 && is.null(event)) {
    odd <- which(!keys %in% c("0", "1", NA))
    remedy <- "Give {.arg event} if it has two values of another kind."
  } else if (length(odd) == 0) {
    odd <- which(!duplicated(keys) & !is.na(keys))[-(1:2)]
    remedy <- "It can have two values only; make any other {.code NA}."
  }
  if (length(odd) > 0) {
    abort_input(
      c(
        "The outcome {.val {name}} must be 0 or 1, TRUE or FALSE, or pass or
         fail.",
        x = "Row {rows[odd[1]]} has {describe_value(written[odd[1]])}.",
        i = remedy
      ),
      call
    )
  }
}

event_key <- function(event, keys, written, name, call) {
  if (is.null(event)) {
    return("1")
  }
  if (!is.atomic(event) || length(event) != 1 || is.na(event)) {
    abort_argument(event, "one value of the outcome", "event", call)
  }
  key <- outcome_keys(trim_text(plain_vector(event)))
  if (!key %in% c(keys, if (all(keys %in% c("0", "1", NA))) c("0", "1"))) {
    abort_input(
      c(
        "{.arg event} is {describe_value(event)}, which the outcome
         {.val {name}} never is.",
        i = "Its values are: {list_some(written[!is.na(keys)])}."
      ),
      call
    )
  }
  key
}

# A list: `values`, NULL or a weight for each row; and whether they are
# `sampling` weights. Equal sampling weights are the same as none.
read_case_weights <- function(weights, weight_type, data, call) {
  check_choice(weight_type, c("sampling", "frequency"), call = call)
  if (is.null(weights)) {
    return(list(values = NULL, sampling = FALSE))
  }
  values <- read_weights(weights, data, call)
  sampling <- weight_type == "sampling"
  fractions <- if (!sampling) which(values != round(values))
  if (length(fractions) > 0) {
    abort_input(
      c(
        "Frequency {.arg weights} must be whole numbers.",
        x = "Row {fractions[1]} has {values[fractions[1]]}."
      ),
      call
    )
  }
  if (sampling && all(values == values[1])) values <- NULL
  list(values = values, sampling = sampling && !is.null(values))
}
