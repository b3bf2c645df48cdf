# The HTML that all reports share. Text is escaped by html_text() on its way in.

html_text <- function(text) {
  text[] <- htmltools::htmlEscape(text, attribute = TRUE)
  text
}

# Nothing for text that is missing or empty.
html_element <- function(name, text, attributes = "") {
  markup <- paste0("<", name, attributes, ">", html_text(text), "</", name, ">")
  ifelse(is.na(text) | text == "", "", markup)
}

html_document <- function(title, body, language = "en", direction = "ltr") {
  paste0(
    "<!DOCTYPE html>\n<html lang=\"", html_text(language), "\" dir=\"",
    direction, "\">\n<head>\n",
    "<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">",
    "\n", html_element("title", title), "\n<style>\n",
    paste(readLines(report_file("report.css")), collapse = "\n"),
    "\n</style>\n</head>\n<body>\n", body,
    "\n</body>\n</html>"
  )
}

# `inner` is markup already.
html_wrap <- function(name, inner, attributes = "") {
  inner <- paste(inner, collapse = "\n")
  paste0("<", name, attributes, ">", inner, "</", name, ">")
}

# For what is wider than a phone.
html_scrolling <- function(inner) {
  html_wrap("div", inner, " class=\"scroll\" tabindex=\"0\"")
}

# The first `labels` of the columns are set to the left.
html_table <- function(columns, labels) {
  kind <- ifelse(seq_along(columns) <= labels, "", " class=\"number\"")
  cells <- Map(function(column, kind) {
    paste0("<td", kind, ">", html_text(column), "</td>")
  }, columns, kind)
  head <- html_element("th", names(columns), paste0(" scope=\"col\"", kind))
  rows <- paste0("<tr>", Reduce(paste0, cells), "</tr>")
  html_scrolling(html_wrap("table", c(html_wrap("tr", head), rows)))
}
