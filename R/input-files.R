#' Read or write a table of exam data
#'
#' `read_exam_file()` goes by the file's extension: Excel (`.xlsx`, `.xlsm`,
#' `.xls`; needs readxl), SPSS (`.sav`, `.zsav`, `.por`), SAS (`.sas7bdat`,
#' `.xpt`) or Stata (`.dta`; these three need haven). Any other file is text
#' whose columns are separated by commas, semicolons or tabs.
#'
#' Names are kept as they are. A column becomes numbers only if nothing is lost
#' by that, so identifiers such as `007`, `1E5` or 18 digits stay text. Empty
#' rows, and columns with neither name nor values, are dropped; so, with a
#' message, is a last row labelled `Total`. Value labels and SPSS's codes for
#' missing are kept.
#'
#' `write_exam_file()` writes a CSV file for a spreadsheet, in UTF-8. Text that
#' begins with `=`, `+`, `-` or `@` gets an apostrophe in front, so that no
#' spreadsheet runs it as a formula.
#'
#' @param path A string: the file's path.
#' @param skip A whole number of lines above the header, in text or Excel.
#' @param encoding A string, `"UTF-8"` or `"Latin-1"`: that of a text file.
#' @param dec A string, `"."` or `","`: the decimal mark.
#' @param sheet A string or a whole number: the sheet of an Excel file. With
#'   `NULL` it is the first, which is named if there are others.
#' @param x A data frame.
#' @param overwrite `TRUE` or `FALSE`: may an existing file be replaced?
#' @return `read_exam_file()`: a data frame. `write_exam_file()`: `path`,
#'   invisibly.
#' @examples
#' path <- tempfile(fileext = ".csv")
#' write_exam_file(data.frame(id = c("007", "008"), Q1 = c(1, 0)), path)
#' read_exam_file(path)
#' @export
read_exam_file <- function(path, skip = 0, encoding = "UTF-8", dec = ".",
                           sheet = NULL) {
  call <- environment()
  check_string(path)
  check_whole(skip)
  check_choice(encoding, c("UTF-8", "Latin-1"))
  check_choice(dec, c(".", ","))
  if (!is.null(sheet) && !rlang::is_string(sheet)) check_whole(sheet, min = 1)
  check_file(path, call)
  extension <- tolower(tools::file_ext(path))
  if (extension %in% names(haven_readers)) {
    return(read_labelled_file(path, extension, call))
  }
  if (extension %in% c("xlsx", "xlsm", "xls")) {
    table <- take_header(read_sheet_cells(path, skip, sheet, call), path, call)
    # Cells that hold numbers come with a point, whatever Excel shows.
    return(typed_columns(table, unique(c(".", dec))))
  }
  cells <- read_text_cells(path, skip, encoding, call)
  check_nothing_passed_over(length(cells$top), path, skip, call)
  typed_columns(take_header(cells, path, call), dec)
}

check_file <- function(path, call) {
  if (!utils::file_test("-f", path)) {
    abort_input("There is no file {.file {path}}.", call)
  }
}

haven_readers <- c(
  sav = "read_sav", zsav = "read_sav", por = "read_por", sas7bdat = "read_sas",
  xpt = "read_xpt", dta = "read_dta"
)

read_labelled_file <- function(path, extension, call) {
  rlang::check_installed("haven", "to read SPSS, SAS and Stata files.")
  reader <- getExportedValue("haven", haven_readers[[extension]])
  spss <- if (extension %in% c("sav", "zsav", "por")) list(user_na = TRUE)
  table <- read_or_refuse(
    do.call(reader, c(list(path, .name_repair = "minimal"), spss)), path, call
  )
  columns <- lapply(table, function(column) {
    if (is.object(column)) {
      return(column)
    }
    column <- as.vector(column)
    whole <- is.double(column) && all(abs(column) < 2^31 & column %% 1 == 0,
      na.rm = TRUE
    )
    if (whole) as.integer(column) else replace(column, is_blank(column), NA)
  })
  list2DF(columns)
}

read_sheet_cells <- function(path, skip, sheet, call) {
  rlang::check_installed("readxl", "to read Excel files.")
  sheets <- read_or_refuse(readxl::excel_sheets(path), path, call)
  if (is.null(sheet) && length(sheets) > 1) {
    cli::cli_inform(c(i = "Reading {.val {sheets[1]}}, the first of
                           {length(sheets)} sheets in {.file {path}}."))
  }
  cells <- read_or_refuse(
    readxl::read_excel(path, sheet,
      col_names = FALSE, col_types = "text", na = c("", "NA"), skip = skip,
      progress = FALSE, .name_repair = "minimal"
    ),
    path, call
  )
  cells <- unname(as.list(cells))
  list(
    top = lapply(cells, utils::head, top_rows), body = lapply(cells, `[`, -1)
  )
}

# Columns that begin with 0 and 1 alone are read as numbers, which is three
# times as fast as text.
read_text_cells <- function(path, skip, encoding, call) {
  text <- plain_lines(read_utf8(path, encoding, call))
  read <- function(...) {
    cells <- data.table::fread(
      text = text, skip = skip, na.strings = c("", "NA"), encoding = "UTF-8",
      blank.lines.skip = TRUE, keepLeadingZeros = TRUE, integer64 = "character",
      logical01 = FALSE, data.table = FALSE, showProgress = FALSE, ...
    )
    unname(as.list(cells))
  }
  top <- read_or_refuse(
    read(header = FALSE, colClasses = "character", nrows = top_rows), path, call
  )
  as_text <- union(1L, which(!vapply(top, begins_scored, TRUE)))
  body <- read_or_refuse(
    read(header = TRUE, colClasses = list(character = as_text)), path, call
  )
  list(top = top, body = body)
}

begins_scored <- function(top) {
  values <- stats::na.omit(top[-1])
  length(values) > 0 && all(values %in% c("0", "1"))
}

# fread() takes text without a line break for a command, and a line of spaces
# for a short row.
plain_lines <- function(text) {
  text <- paste0(text, "\n")
  text <- gsub("\r(?!\n)", "\n", text, perl = TRUE, useBytes = TRUE)
  gsub("\n[ \t]+(?=\r?\n)", "\n", text, perl = TRUE, useBytes = TRUE)
}

read_utf8 <- function(path, encoding, call) {
  bytes <- read_or_refuse(readBin(path, "raw", file.size(path)), path, call)
  # R's strings can't hold the zero bytes of UTF-16.
  has_zeros <- length(grepRaw(as.raw(0), bytes, fixed = TRUE)) > 0
  text <- if (has_zeros) NA_character_ else rawToChar(bytes)
  if (encoding == "Latin-1") text <- iconv(text, "CP1252", "UTF-8")
  if (is.na(text) || !validUTF8(text)) {
    abort_input(
      c(
        "{.file {path}} is not in {encoding}.",
        i = "Save it as CSV in UTF-8, or give its {.arg encoding}:
             {.val UTF-8} or {.val Latin-1}."
      ),
      call
    )
  }
  text
}

# A reader's warning is an error here: fread() only warns when it stops early.
# It is left to finish first, or it would not clean up after itself.
read_or_refuse <- function(reading, path, call) {
  problem <- NULL
  note <- function(condition) {
    problem <<- problem %||% conditionMessage(condition)
    tryInvokeRestart("muffleWarning")
  }
  result <- tryCatch(withCallingHandlers(reading, warning = note), error = note)
  if (!is.null(problem)) {
    problem <- iconv(problem, "UTF-8", "UTF-8", sub = "?")
    abort_input(c("Can't read {.file {path}}.", x = "{problem}"), call)
  }
  result
}

# fread() starts, without a word, where the rows become equally long. That is
# right after a title, but a short row near the top makes it drop the header.
check_nothing_passed_over <- function(width, path, skip, call) {
  lines <- readLines(path, skip + top_rows, warn = FALSE, skipNul = TRUE)
  text <- paste(lines, collapse = "\n")
  # A quoted cell may hold separators and line breaks.
  text <- gsub("\"[^\"]*\"", "x", text, useBytes = TRUE)
  rows <- strsplit(text, "\n", useBytes = TRUE)[[1]]
  cells <- nchar(gsub("[^,;\t]", "", rows, useBytes = TRUE), "bytes") + 1
  below <- seq_along(rows) > skip
  header <- match(TRUE, below & cells == width)
  short <- seq_along(rows) > header & cells < width &
    grepl("[[:alnum:]]", rows, useBytes = TRUE)
  if (any(utils::head(short, -1), na.rm = TRUE)) {
    abort_input(
      c(
        "Row {which(short)[1]} of {.file {path}} has too few cells.",
        i = "Every row needs as many as the header, even if they are empty."
      ),
      call
    )
  }
}
