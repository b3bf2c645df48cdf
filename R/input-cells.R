# From a file's cells to a table with names and numbers. Cells come as two lists
# of columns: `top`, the first rows as text, and `body`, all rows but the first.

top_rows <- 100

take_header <- function(cells, path, call) {
  has_values <- function(x) length(x) > 0 && (!anyNA(x) || !all(is.na(x)))
  used <- vapply(cells$top, has_values, NA) | vapply(cells$body, has_values, NA)
  body <- cells$body[used]
  header <- header_row(cells$top[used])
  rows <- if (!is.na(header)) rows_with_values(body, header)
  if (length(rows) == 0) {
    abort_input("{.file {path}} has no rows below its header.", call)
  }
  names <- vapply(cells$top[used], `[`, "", header)
  check_header(names, path, call)
  note_title(cells$top, header, names, path)
  rows <- without_total(rows, body, path)
  stats::setNames(lapply(body, `[`, rows), replace(names, is.na(names), ""))
}

# The first row with two cells filled, but for a blank corner above row names.
# Rows above it hold no more than a title.
header_row <- function(top) {
  if (length(top) == 2) top <- top[2]
  match(TRUE, Reduce(`+`, lapply(top, Negate(is.na))) >= min(2, length(top)))
}

# A row that names only one of the columns looks just like a title.
note_title <- function(top, header, names, path) {
  above <- unlist(lapply(top, utils::head, header - 1))
  if (!all(is.na(above))) {
    cli::cli_inform(c(
      i = "Took {.val {above[!is.na(above)][1]}} for a title in {.file {path}},
           and these for the column names: {list_some(names, 4)}."
    ))
  }
}

rows_with_values <- function(body, first) {
  rows <- which(seq_along(body[[1]]) >= first)
  empty <- Reduce(function(rows, x) rows[is.na(x[rows])], body, rows)
  if (length(empty) > 0) setdiff(rows, empty) else rows
}

# A label that other rows have too is data, as in a table of scales.
without_total <- function(rows, columns, path) {
  last <- rows[length(rows)]
  column <- Find(function(column) !is.na(column[last]), columns)
  label <- column[last]
  pattern <- "^(grand )?tota(l|ls|ux)( g\u00e9n\u00e9ral)? ?:?$"
  if (length(rows) == 1 || !grepl(pattern, label, ignore.case = TRUE) ||
    sum(column[rows] %in% label) > 1) {
    return(rows)
  }
  cli::cli_inform(c(
    i = "Left out the last row of {.file {path}}, {.val {label}}."
  ))
  rows[-length(rows)]
}

check_header <- function(names, path, call) {
  if (mean(names %in% c("0", "1", NA)) > 0.5 ||
    ("0" %in% names && !"2" %in% names)) {
    abort_input(
      c(
        "Can't find the column names in {.file {path}}.",
        x = "Where they should be, it has: {list_some(names)}.",
        i = "It needs a row of names, and as many cells in every row below. Give
             the number of lines above the names in {.arg skip}."
      ),
      call
    )
  }
}

typed_columns <- function(table, dec) {
  identifies <- seq_along(table) == 1 | grepl("id$", tolower(names(table)))
  text <- vapply(table, is.character, TRUE)
  table[text] <- Map(function(column, identifies) {
    # fread() leaves the doubled quotes of a quoted cell as they are.
    lossless_numbers(column, dec, identifies) %||%
      gsub("\"\"", "\"", column, fixed = TRUE)
  }, table[text], identifies[text])
  list2DF(table)
}

# NULL if numbers would lose anything: among identifiers, 2024.10 is not 2024.1.
lossless_numbers <- function(column, dec, identifies) {
  distinct <- unique(column)
  pattern <- paste0(
    "^-?(0|[1-9][0-9]{0,14})([", paste(dec, collapse = ""), "][0-9]+",
    if (identifies) "(?<!0)", "(e-[0-9]+)?)?$"
  )
  if (!all(grepl(pattern, distinct, perl = TRUE) | is.na(distinct))) {
    return(NULL)
  }
  text <- if ("," %in% dec) chartr(",", ".", distinct) else distinct
  numbers <- utils::type.convert(text, as.is = TRUE)
  if (anyDuplicated(numbers) == 0) numbers[match(column, distinct)]
}
