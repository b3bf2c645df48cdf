# Reads the tables of effects that simulators plant.

check_planted <- function(dif, keys, effects, call) {
  usable <- is.data.frame(dif) && all(keys %in% names(dif)) &&
    all(names(dif) %in% c(keys, effects)) &&
    all(vapply(as.list(dif)[setdiff(names(dif), keys)], function(x) {
      is.numeric(x) && all(is.finite(x))
    }, TRUE))
  if (!usable) {
    abort_input(
      "{.arg dif} must be a data frame with {.field {keys}}, and numbers in any
       of {.field {effects}}.",
      call
    )
  }
}

planted_rows <- function(wanted, names, what, call) {
  rows <- match(wanted, if (is.numeric(wanted)) seq_along(names) else names)
  if (anyNA(rows)) {
    abort_input(
      c(
        "There is no {what} {.val {as.character(wanted[is.na(rows)][1])}}.",
        i = "There are: {list_some(names)}."
      ),
      call
    )
  }
  rows
}
