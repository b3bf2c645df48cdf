# Draws candidates' pages through cairo, which shapes any script and embeds the
# fonts. Base graphics cost a small part of what a ggplot does.

# Runs `code` on a new device, and puts the caller's back.
with_device <- function(open, code) {
  before <- grDevices::dev.cur()
  force(open)
  opened <- grDevices::dev.cur()
  on.exit({
    grDevices::dev.off(opened)
    if (before > 1) grDevices::dev.set(before)
  })
  code
}

# A device reads % in a file's name as a format.
device_path <- function(folder, name) {
  file.path(gsub("%", "%%", folder, fixed = TRUE), name)
}

open_pdf <- function(pattern, size, onefile, call) {
  if (!capabilities("cairo")) {
    abort_input(
      "PDF reports need cairo, which this R lacks (on macOS, install XQuartz).
       {.code format = \"html\"} works without it.",
      call
    )
  }
  # The allowance keeps the device from rounding the size down a point.
  inches <- (size + 0.01) / 72
  grDevices::cairo_pdf(pattern, inches[1], inches[2],
    pointsize = 12, onefile = onefile, family = "sans"
  )
  graphics::par(mar = rep(0, 4), xaxs = "i", yaxs = "i")
}

draw_reports <- function(content, design, size, call) {
  pages <- typeset_pages(content, design, size, call)
  for (i in seq_along(pages)) {
    page <- pages[[i]]
    graphics::plot.new()
    graphics::plot.window(c(0, size[1]) - page_margin, c(size[2], 0))
    graphics::segments(0, page$rules, page$width, page$rules, "grey50")
    lines <- with_direction(page$text, design$direction)
    draw_text(0, page$y, lines, page$size, font = page$font)
    draw_key(page$key, page$rules[1], page$scale, design$domains)
    draw_bars(content, i, page, design$domains)
    if (!is.null(design$logo)) draw_logo(design$logo, page$width)
  }
}

# Cairo takes a line's direction from its first letter, so a sentence that
# starts with an Arabic name would be drawn back to front.
with_direction <- function(lines, direction) {
  mixed <- has_right_to_left(lines)
  mark <- c(ltr = "\u200e", rtl = "\u200f")[[direction]]
  replace(lines, mixed, paste0(mark, lines[mixed]))
}

# Text sits on its baseline: centring it would measure every character.
draw_text <- function(x, y, text, size, ink = "black", font = 1, across = 0) {
  graphics::text.default(rep_len(x, length(y)), y, text,
    adj = c(across, 0), cex = size / 12, col = ink, font = font
  )
}

draw_key <- function(key, top, scale, domains) {
  graphics::rect(
    key$left, top + key$top + 13 * scale, key$left + 16 * scale, top + key$top,
    col = domains$colour, border = NA
  )
  draw_text(
    key$left + 8 * scale, top + key$top + 9.7 * scale, domains$letter,
    9 * scale, domains$ink,
    across = 0.5
  )
  draw_text(key$x, top + key$y, key$text, key$size)
}

# Each label has its domain's letter, so that nothing rests on colour.
draw_bars <- function(content, candidate, page, domains) {
  shown <- content$shown[, candidate]
  if (!any(shown)) {
    return()
  }
  slices <- lapply(content$slices, function(x) c(x[, shown, candidate]))
  bottom <- rep(page$bar_ends[shown], each = length(domains$letter))
  top <- bottom - bar_height * page$scale
  graphics::rect(
    slices$start * page$width, bottom, slices$end * page$width, top,
    col = domains$colour, border = "white"
  )
  draw_labels(slices, top, bottom, page, domains)
}

draw_labels <- function(slices, top, bottom, page, domains) {
  thin <- slices$outside
  graphics::segments(
    slices$middle[thin] * page$width, top[thin],
    slices$label_at[thin] * page$width, top[thin] - 5 * page$scale, "grey30",
    lwd = 0.6
  )
  write <- function(x, y, text, ink) {
    draw_text(
      x * page$width, y - 6.8 * page$scale, text, 9 * page$scale, ink,
      across = 0.5
    )
  }
  write(
    slices$label_at, ifelse(thin, top, bottom),
    paste(domains$letter, slices$label), ifelse(thin, "black", domains$ink)
  )
  if (any(slices$lettered)) {
    letters <- ifelse(slices$lettered, domains$letter, NA)
    write(slices$middle, bottom, letters, domains$ink)
  }
}

draw_logo <- function(logo, right) {
  height <- min(40, 0.25 * right / logo$aspect)
  graphics::rasterImage(
    logo$raster, right - height * logo$aspect, page_margin + height, right,
    page_margin
  )
}
