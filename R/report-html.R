# A candidate's report as one self-contained HTML page.

# A string for each candidate, from pieces that run through the candidates.
paste_by_candidate <- function(pieces, count) {
  do.call(paste0, asplit(matrix(pieces, ncol = count), 1))
}

html_reports <- function(content, design) {
  words <- design$words
  section <- function(key, ...) {
    paste0("\n", html_element("h2", words[[paste0(key, "_heading")]]), ...)
  }
  result <- html_element("p", content$result)
  body <- paste0(
    html_header(design), "\n<main>\n<div class=\"result\">",
    paste_by_candidate(result, length(content$study)), "</div>",
    section("domains", html_domains(design$domains)),
    section("bars", html_element("p", words[["bars_guide"]])),
    html_bars(content, design),
    section("study", html_element("p", content$study)),
    section("limits", html_element("p", words[["limits"]])),
    "\n</main>", html_element("footer", words[["footer"]])
  )
  title <- paste0(words[["title"]], ". ", content$result[1, ])
  html_document(title, body, words[["language"]], design$direction)
}

# The logo has no text of its own, since the board's name stands beside it.
html_header <- function(design) {
  logo <- sprintf("<img alt=\"\" src=\"%s\">", as.character(design$logo$uri))
  paste0(
    "<header>", logo, html_element("p", design$words[["board"]]),
    html_element("h1", design$words[["title"]]),
    html_element("p", design$words[["exam"]]), "</header>"
  )
}

html_domains <- function(domains) {
  items <- paste0(
    "\n<li><span class=\"letter\" style=\"background:", domains$colour,
    ";color:", domains$ink, "\">", domains$letter, "</span> <span>",
    html_element("bdi", domains$name), " ",
    html_element("bdi", domains$description, " class=\"description\""),
    "</span></li>",
    collapse = ""
  )
  paste0("<ul class=\"domains\" role=\"list\">", items, "</ul>")
}

# A screen reader skips each drawing, and reads a list of its shares instead.
html_bars <- function(content, design) {
  slices <- content$slices
  count <- length(content$shown)
  raised <- 36 * (colSums(slices$outside) > 0)
  spoken <- paste0(
    "<li>", html_text(design$domains$mention), ": ", html_text(slices$label),
    "</li>"
  )
  bars <- paste0(
    "\n<svg aria-hidden=\"true\" width=\"100%\" height=\"", raised + 38, "\">",
    paste_by_candidate(svg_slices(slices, raised, design$domains), count),
    "</svg>\n<ul class=\"spoken\" role=\"list\">",
    paste_by_candidate(spoken, count), "</ul>\n"
  )
  parts <- paste0(
    "\n", html_element("h3", design$titles), ifelse(content$shown, bars, ""),
    html_element("p", content$readings)
  )
  paste_by_candidate(parts, length(content$study))
}

# Across, positions are percentages: the bar fits any screen, and its text
# keeps its size.
svg_slices <- function(slices, raised, domains) {
  top <- rep(raised, each = length(domains$letter))
  at <- function(x) sprintf("\"%.1f%%\"", 100 * x)
  label_at <- at(slices$label_at)
  label_top <- ifelse(slices$outside, 11, top + 16)
  leader <- paste0(
    "<line x1=", at(slices$middle), " x2=", label_at, " y1=\"36\" y2=\"27\"/>"
  )
  letter <- paste0(
    "<text x=", at(slices$middle), " y=\"", top + 23, "\" fill=\"", domains$ink,
    "\">", domains$letter, "</text>"
  )
  paste0(
    "<rect x=", at(slices$start), " width=", at(slices$share), " y=\"", top,
    "\" height=\"38\" fill=\"", domains$colour, "\"/>",
    ifelse(slices$outside, leader, ""), ifelse(slices$lettered, letter, ""),
    "<text x=", label_at, " y=\"", label_top, "\" fill=\"",
    ifelse(slices$outside, "black", domains$ink), "\">", domains$letter,
    "<tspan x=", label_at, " dy=\"14\">", html_text(slices$label),
    "</tspan></text>"
  )
}
