# A small bar chart for each item. They are laid out within one panel, as facets
# with axes of their own take ten times as long to draw.

plot_item_probabilities <- function(fit, items) {
  q <- fit$exam$qmatrix[items, , drop = FALSE]
  charts <- item_charts(q)
  bars <- item_bars(fit, charts)
  upright <- max(rowSums(q)) > 2
  floors <- unique(charts$floor)
  ggplot2::ggplot(bars, ggplot2::aes(.data$x, .data$floor)) +
    ggplot2::geom_rect(
      ggplot2::aes(
        xmin = .data$x - .data$half,
        xmax = .data$x + .data$half,
        ymin = .data$floor,
        ymax = .data$floor + .data$probability
      ),
      fill = safe_colours(1)
    ) +
    ggplot2::geom_text(
      ggplot2::aes(y = .data$floor - 0.06, label = .data$profile),
      size = 2.7,
      colour = "grey30",
      angle = 90 * upright,
      hjust = if (upright) 1 else 0.5,
      vjust = if (upright) 0.5 else 1
    ) +
    ggplot2::geom_text(
      ggplot2::aes(y = .data$floor + 1.06, label = .data$title),
      charts,
      size = 2.9,
      hjust = 0,
      vjust = 0,
      lineheight = 0.9
    ) +
    ggplot2::expand_limits(
      x = max(charts$x) + 0.9,
      y = c(min(floors), 1) + c(-0.45, 0.45) * text_height(q)
    ) +
    ggplot2::scale_x_continuous(
      "Mastery of the item's attributes",
      NULL,
      expand = c(0.01, 0)
    ) +
    ggplot2::scale_y_continuous(
      "Success probability",
      c(outer(0:2 / 2, floors, "+")),
      labels = rep(c("0", "0.5", "1"), length(floors)),
      expand = c(0.01, 0)
    ) +
    ggplot2::labs(title = "Item probabilities") +
    theme_examlens()
}

# Each chart's lower left corner. Its bars have a width and a height of under 1,
# and the space between rows is for text.
item_charts <- function(q) {
  columns <- min(ceiling(sqrt(nrow(q) * 1.5)), nrow(q))
  place <- seq_len(nrow(q)) - 1
  room <- 120 %/% columns
  attributes <- apply(q == 1L, 1, function(own) {
    toString(cli::ansi_strtrim(colnames(q)[own], max(room %/% sum(own) - 1, 3)))
  })
  new_table(
    item = rownames(q), x = place %% columns,
    floor = -(place %/% columns) * (1.2 + text_height(q)),
    title = paste0(cli::ansi_strtrim(rownames(q), room), "\n", attributes)
  )
}

# Text keeps its size, so it takes more of a chart's height as charts shrink.
text_height <- function(q) {
  0.06 * sqrt(nrow(q)) * (2 + max(rowSums(q), 2) / 2)
}

# Within an item, profiles that master more come later.
item_bars <- function(fit, charts) {
  q <- fit$exam$qmatrix
  cells <- cell_table(q, fit$parameters$success)
  cells <- cells[reachable_cells(q, fit$model) & cells$item %in% charts$item, ]
  chart <- match(cells$item, charts$item)
  ranked <- order(chart, nchar(gsub("0", "", cells$profile)))
  chart <- chart[ranked]
  counts <- tabulate(chart)
  width <- 0.88 / counts[chart]
  cbind(cells[ranked, ],
    x = charts$x[chart] + (sequence(counts) - 0.5) * width,
    half = 0.45 * width, floor = charts$floor[chart]
  )
}
