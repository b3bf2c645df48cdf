#' @rdname read_exam_file
#' @export
write_exam_file <- function(x, path, overwrite = FALSE) {
  check_class(x, "data.frame", "a data frame")
  check_writable(check_string(path), check_flag(overwrite))
  cells <- lapply(x, function(column) {
    if (is.numeric(column) || is.logical(column)) column else inert_text(column)
  })
  names(cells) <- inert_text(names(x))
  data.table::fwrite(cells, path, bom = TRUE, scipen = 15, showProgress = FALSE)
  invisible(path)
}

inert_text <- function(text) {
  sub("^([-=+@\t\r])", "'\\1", enc2utf8(as.character(text)))
}
