# Where a stacked bar's slices and labels go, on a scale from 0 to 1, and what
# they say. The plot, the PDF and the HTML page all draw this.

# share_table() with each slice's place and label.
lay_out_profiles <- function(profile, rows, words, digits = 0) {
  shares <- share_table(profile, rows)
  slices <- layout_bars(
    matrix(shares$share, ncol(profile$mastery)), digits,
    label_width = 0.07 + 0.025 * digits
  )
  slices$label <- format_percent(slices$percent, words, digits)
  list2DF(c(shares[c("bar", "attribute", "share")], slices))
}

bar_titles <- function(bars, words) {
  against <- fill(words[["group_title"]], group = words[paste("group:", bars)])
  ifelse(bars == "self", words[["self_title"]], against)
}

# `shares` is a matrix with a column for each bar. A slice narrower than
# `label_width` has its label outside the bar, moved clear of the others,
# and is `lettered` if it still has room for its domain's letter.
layout_bars <- function(shares, digits = 0, label_width = 0.06) {
  end <- shares
  for (k in seq_len(nrow(end))[-1]) end[k, ] <- end[k - 1, ] + end[k, ]
  middle <- end - shares / 2
  outside <- shares < label_width
  label_at <- middle
  for (bar in which(colSums(outside) > 0)) {
    thin <- outside[, bar]
    label_at[thin, bar] <- spread_apart(middle[thin, bar], label_width)
  }
  new_table(
    start = c(end - shares), end = c(end), middle = c(middle),
    percent = round_to_hundred(shares, digits), outside = c(outside),
    label_at = c(label_at), lettered = c(outside & shares >= 0.03)
  )
}

# Largest remainders: each column's percentages sum to 100, each is less than
# one unit off, and a larger share never gets a smaller percentage.
round_to_hundred <- function(shares, digits) {
  units <- 100 * 10^digits
  exact <- round(as.matrix(shares) * units, 9)
  whole <- floor(exact)
  by_remainder <- order(col(whole), whole - exact)
  raised <- by_remainder[row(whole) <= (units - colSums(whole))[col(whole)]]
  whole[raised] <- whole[raised] + 1
  c(whole) / 10^digits
}

# The nearest positions, by least squares, that are a gap apart and in bounds.
spread_apart <- function(positions, gap) {
  gap <- min(gap, 1 / length(positions))
  steps <- gap * (seq_along(positions) - 0.5)
  slack <- positions - steps
  if (is.unsorted(slack)) slack <- stats::isoreg(slack)$yf
  steps + pmin.int(pmax.int(slack, 0), 1 - gap * length(positions))
}
