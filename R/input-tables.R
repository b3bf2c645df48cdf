# Access to a user's table, be it a matrix or any kind of data frame.

check_table <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!is.data.frame(x) && !(is.matrix(x) && is.atomic(x))) {
    abort_argument(x, "a data frame or a matrix", arg, call)
  }
  if (nrow(x) == 0 || ncol(x) == 0) {
    abort_input(
      "{.arg {arg}} has no {if (nrow(x) == 0) 'rows' else 'columns'}.", call
    )
  }
  x
}

# One column, as a plain logical, numeric or character vector.
table_column <- function(table, index, call) {
  column <- if (is.data.frame(table)) {
    .subset2(table, index)
  } else {
    unname(table[, index])
  }
  if (!is.atomic(column) || length(column) != nrow(table)) {
    abort_input(
      "Column {.val {colnames(table)[index]}} must hold one value in each row.",
      call
    )
  }
  plain_vector(column)
}

plain_vector <- function(x) {
  if (inherits(x, "integer64")) {
    return(bit64::as.character.integer64(x))
  }
  if (inherits(x, c("haven_labelled", "labelled", "AsIs")) && !is.factor(x)) {
    # is.na() knows the codes that an SPSS file declares as missing.
    return(replace(as.vector(unclass(x)), is.na(x), NA))
  }
  if (is.object(x) || is.complex(x) || is.raw(x)) {
    return(as.character(x))
  }
  as.vector(x)
}

# NULL where they are only the rows' numbers in order.
chosen_row_names <- function(table) {
  names <- if (is.data.frame(table)) {
    attr(table, "row.names")
  } else {
    rownames(table)
  }
  if (!identical(names, seq_len(nrow(table)))) names
}

# R's text functions stop at bytes that are invalid in their encoding.
readable <- function(x) {
  broken <- !validEnc(x)
  if (any(broken)) x[broken] <- iconv(x[broken], "UTF-8", "UTF-8", sub = "byte")
  x
}

trim_text <- function(x) {
  gsub("^[\\h\\v]+|[\\h\\v]+$", "", readable(as.character(x)), perl = TRUE)
}

is_blank <- function(x) {
  if (!is.character(x)) {
    return(is.na(x))
  }
  !grepl("[^\\h\\v]", readable(x), perl = TRUE)
}

# Numbers from a plain vector. Blank text is NA, and text that is no number is
# Inf, which no caller accepts.
as_numbers <- function(x) {
  if (!is.character(x)) {
    return(x)
  }
  distinct <- unique(x)
  text <- trim_text(distinct)
  numbers <- suppressWarnings(as.numeric(text))
  truths <- match(toupper(text), c("FALSE", "TRUE")) - 1
  numbers[!is.na(truths)] <- truths[!is.na(truths)]
  numbers[is.na(numbers) & !text %in% c(NA, "", "NA")] <- Inf
  numbers[match(x, distinct)]
}

# A column name, or a vector with a value for each row, as a plain vector.
column_or_vector <- function(x, table, arg = caller_arg(x),
                             call = caller_env()) {
  if (rlang::is_string(x) && (nrow(table) > 1 || x %in% colnames(table))) {
    return(table_column(table, find_column(x, table, arg, call), call))
  }
  if (!is.atomic(x) || length(x) != nrow(table)) {
    wanted <- paste(
      "a column name or a vector of", count_of(nrow(table), "value")
    )
    abort_argument(x, wanted, arg, call)
  }
  plain_vector(x)
}

find_column <- function(name, table, arg, call) {
  index <- match_names(name, colnames(table), call)
  if (is.na(index)) {
    abort_input(
      c(
        "{.arg {arg}} names the column {.val {name}}, which is not there.",
        i = "The columns are: {list_some(colnames(table))}."
      ),
      call
    )
  }
  index
}
