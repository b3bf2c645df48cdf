# Every result is a plain list that records the version of its layout.
format_version <- 1L

new_result <- function(fields, class) {
  structure(c(list(format_version = format_version), fields), class = class)
}

check_format <- function(x, arg, call) {
  if (is.list(x) && isTRUE(x[["format_version"]] > format_version)) {
    abort_input(
      "{.arg {arg}} was saved by a later version of examlens. Update the package
       to open it.",
      call
    )
  }
  x
}

# data.frame() without its checks, renaming and cost. Columns are equally long.
new_table <- function(...) {
  list2DF(lapply(list(...), unname))
}

matrix_columns <- function(x, names = colnames(x)) {
  stats::setNames(lapply(seq_len(ncol(x)), function(k) unname(x[, k])), names)
}
