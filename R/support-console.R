# Numbers and tables as text for the console.

format_count <- function(x) {
  # Format "d" gives NA past the range of R's integers.
  formatC(x, format = "f", digits = 0, big.mark = ",", decimal.mark = ".")
}

format_fixed <- function(x, digits) {
  formatC(x, format = "f", digits = digits)
}

# "1 item", "1,200 items".
count_of <- function(n, singular, plural = paste0(singular, "s")) {
  paste(format_count(n), ifelse(round(n) == 1, singular, plural))
}

# The first few of some names, as plain text.
list_some <- function(names, most = 8) {
  shown <- paste(utils::head(names, most), collapse = ", ")
  if (length(names) <= most) {
    return(shown)
  }
  paste(shown, "and", format_count(length(names) - most), "more")
}

# Writes paragraphs to the console as they are: no markup is interpreted.
print_lines <- function(...) {
  writeLines(strwrap(c(...), exdent = 2))
}

# Four significant digits, with no exponent for numbers of ordinary size.
format_brief <- function(x) {
  text <- formatC(x, digits = 4, format = "fg")
  extreme <- which(is.finite(x) & x != 0 & (abs(x) >= 1e6 | abs(x) < 1e-5))
  text[extreme] <- formatC(x[extreme], digits = 2, format = "e")
  blank_missing(trimws(text), x)
}

format_decimals <- function(x, digits) {
  text <- trimws(format_fixed(round(x, digits) + 0, digits))
  huge <- which(abs(x) >= 1e6)
  blank_missing(replace(text, huge, format_brief(x[huge])), x)
}

format_p <- function(p) {
  replace(format_decimals(p, 4), which(p < 1e-4), "<.0001")
}

blank_missing <- function(text, x) {
  replace(as.character(text), is.na(x), "")
}

# `columns` is a named list of text. The first `labels` of them are set to the
# `left` and the rest to the right. Empty columns are left out.
text_table <- function(columns, labels = 1,
                       left = seq_along(columns) <= labels) {
  filled <- vapply(columns, function(text) any(nzchar(text)), TRUE)
  cells <- Map(function(text, name, left) {
    format(c(name, text), justify = if (left) "left" else "right")
  }, columns[filled], names(columns)[filled], left[filled])
  sub(" +$", "", do.call(paste, c(unname(cells), sep = "  ")))
}

print_block <- function(lines, title = NULL) {
  if (length(lines) > 1) writeLines(c("", strwrap(title, exdent = 2), lines))
}

# A data frame as it stands, with its own names, folded to the console's width.
print_table <- function(title, table, digits = 3) {
  columns <- lapply(table, function(x) {
    if (is.double(x)) format_decimals(x, digits) else blank_missing(x, x)
  })
  left <- !vapply(table, is.numeric, TRUE)
  parts <- lapply(fold_columns(columns), function(own) {
    text_table(columns[own], left = left[own])
  })
  print_block(unlist(parts, use.names = FALSE), title)
}

fold_columns <- function(columns) {
  widths <- 2 + unlist(Map(function(text, name) {
    max(nchar(c(name, text), "width"))
  }, columns, names(columns)))
  ends <- Reduce(function(used, width) {
    if (used + width > getOption("width") + 2) width else used + width
  }, widths, accumulate = TRUE)
  split(seq_along(columns), cumsum(ends == widths))
}

# Labels that repeat the one above are left blank.
unrepeated <- function(labels, within = labels) {
  replace(labels, duplicated(within), "")
}

# "1.25 (0.90, 1.74)".
format_limits <- function(estimate, low, high) {
  text <- sprintf(
    "%s (%s, %s)", format_decimals(estimate, 2), format_decimals(low, 2),
    format_decimals(high, 2)
  )
  blank_missing(text, estimate)
}
