# A small bar chart for each item. They are laid out within one panel, as facets
# with axes of their own take ten times as long to draw.

plot_item_probabilities <- function(fit, items) {
  q <- fit$exam$qmatrix[items, , drop = FALSE]
  numbered <- any(nchar(measured_names(q), "width") > chart_room(q))
  charts <- item_charts(q, if (numbered) seq_len(ncol(q)) else colnames(q))
  bars <- item_bars(fit, charts, most_labels = chart_room(q) / 2)
  key <- toString(paste(seq_len(ncol(q)), colnames(q), sep = "\u00a0=\u00a0"))
  ggplot2::ggplot(bars, ggplot2::aes(.data$x, .data$floor)) +
    item_layers(q, charts) +
    item_scales(q, charts) +
    ggplot2::labs(
      title = "Item probabilities", subtitle = if (numbered) wrap_text(key, 80)
    ) +
    theme_examlens()
}

item_layers <- function(q, charts) {
  upright <- max(rowSums(q)) > 2
  list(
    ggplot2::geom_rect(
      ggplot2::aes(
        xmin = .data$x - .data$half, xmax = .data$x + .data$half,
        ymin = .data$floor, ymax = .data$floor + .data$probability
      ),
      fill = safe_colours(1)
    ),
    ggplot2::geom_text(
      ggplot2::aes(y = .data$floor - 0.06, label = .data$label),
      size = 2.7, colour = "grey30", angle = 90 * upright,
      hjust = if (upright) 1 else 0.5, vjust = if (upright) 0.5 else 1
    ),
    ggplot2::geom_text(
      ggplot2::aes(y = .data$floor + 1.06, label = .data$title), charts,
      size = 2.9, hjust = 0, vjust = 0, lineheight = 0.9
    )
  )
}

item_scales <- function(q, charts) {
  floors <- unique(charts$floor)
  list(
    ggplot2::scale_x_continuous(
      "Mastery of the item's attributes", NULL,
      limits = c(0, chart_columns(q) - 0.1), expand = c(0.01, 0)
    ),
    ggplot2::scale_y_continuous(
      "Success probability", c(outer(0:2 / 2, floors, "+")),
      labels = rep(c("0", "0.5", "1"), length(floors)), expand = c(0.01, 0),
      limits = c(min(floors), 1) + c(-1, 1) * 0.07 +
        c(-0.6, 0.45) * text_height(q)
    )
  )
}

chart_columns <- function(q) {
  min(ceiling(sqrt(nrow(q) * 1.5)), nrow(q))
}

# The characters that fit across one chart of a figure of the usual width.
chart_room <- function(q) {
  110 %/% chart_columns(q)
}

measured_names <- function(q, names = colnames(q)) {
  apply(q == 1L, 1, function(own) toString(names[own]))
}

# Each chart's lower left corner. Its bars have a width and a height of under 1,
# and the space between rows is for text.
item_charts <- function(q, attributes) {
  place <- seq_len(nrow(q)) - 1
  new_table(
    item = rownames(q), x = place %% chart_columns(q),
    floor = -(place %/% chart_columns(q)) * (1.2 + text_height(q)),
    title = paste0(
      cli::ansi_strtrim(rownames(q), chart_room(q)), "\n",
      measured_names(q, attributes)
    )
  )
}

# Text keeps its size, so it takes more of a chart's height as charts shrink.
text_height <- function(q) {
  0.06 * sqrt(nrow(q)) * (2 + max(rowSums(q), 2) / 2)
}

# Within an item, profiles that master more come later. Where there are too many
# to label, only the first and the last are.
item_bars <- function(fit, charts, most_labels) {
  q <- fit$exam$qmatrix
  cells <- cell_table(q, fit$parameters$success)
  cells <- cells[reachable_cells(q, fit$model) & cells$item %in% charts$item, ]
  chart <- match(cells$item, charts$item)
  ranked <- order(chart, nchar(gsub("0", "", cells$profile)))
  chart <- chart[ranked]
  counts <- tabulate(chart)
  width <- 0.88 / counts[chart]
  place <- sequence(counts)
  labelled <- counts[chart] <= most_labels | place == 1 | place == counts[chart]
  new_table(
    probability = cells$probability[ranked],
    label = ifelse(labelled, cells$profile[ranked], ""),
    x = charts$x[chart] + (place - 0.5) * width, half = 0.45 * width,
    floor = charts$floor[chart]
  )
}
