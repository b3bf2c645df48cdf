# Markdown for a page of sections, each with a title, a text, perhaps a table of
# its design, and a table of results.

percent <- function(share) {
  ifelse(is.finite(share), sprintf("%.1f%%", 100 * share), "")
}

# Each string is a paragraph.
wrap <- function(text) {
  lines <- lapply(strwrap(text, 80, simplify = FALSE), c, "")
  gsub("  ", " ", utils::head(unlist(lines), -1))
}

write_page <- function(title, text, sections) {
  writeLines(c(paste("#", title), "", wrap(text)))
  for (section in sections) {
    writeLines(c(
      "", paste("##", section$title), "", wrap(section$text), "",
      if (!is.null(section$design)) c(markdown_table(section$design), ""),
      markdown_table(section$table)
    ))
  }
}

markdown_table <- function(table) {
  rows <- rbind(names(table), "---", trimws(as.matrix(table)))
  paste("|", apply(rows, 1, paste, collapse = " | "), "|")
}
