# The conventional mastery report beside the profile, for one candidate.

plot_comparison <- function(profile, rows, undecided, call) {
  if (length(rows) > 1) {
    abort_input("This plot is for one candidate, not {length(rows)}.", call)
  }
  attributes <- colnames(profile$mastery)
  panels <- factor(
    1:2,
    labels = c("Mastery report", "Relative diagnostic profile")
  )
  p <- profile$mastery[rows, ]
  report <- new_table(
    attribute = factor(attributes, attributes), x = seq_along(p), p = p,
    status = mastery_status(p, undecided), panel = panels[rep(1, length(p))]
  )
  ggplot2::ggplot(report, ggplot2::aes(fill = .data$attribute)) +
    mastery_layers(report, undecided) +
    self_bar_layers(profile, rows, panels[2]) +
    ggplot2::facet_wrap("panel", scales = "free") +
    ggplot2::scale_colour_identity() +
    attribute_fill(attributes) +
    ggplot2::labs(
      title = candidate_titles(profile, rows),
      subtitle = "Probabilities in the grey band are undecided"
    ) +
    theme_examlens() +
    ggplot2::theme(
      axis.text = ggplot2::element_blank(),
      axis.title = ggplot2::element_blank(),
      panel.grid = ggplot2::element_blank()
    )
}

mastery_layers <- function(report, undecided) {
  upright <- nrow(report) > 5
  report$label <- paste0(
    report$status, if (upright) " " else "\n", format_fixed(report$p, 2)
  )
  report$inside <- upright & report$p > 0.6
  report$ink <- ifelse(
    report$inside,
    ink_on(safe_colours(nrow(report))),
    "black"
  )
  list(
    ggplot2::geom_rect(
      data = report[1, ],
      xmin = -Inf,
      xmax = Inf,
      ymin = min(undecided),
      ymax = max(undecided),
      fill = "grey90"
    ),
    ggplot2::geom_col(ggplot2::aes(.data$x, .data$p), width = 0.8),
    ggplot2::geom_tile(
      ggplot2::aes(.data$x, -0.02),
      width = 0.8,
      height = 0.02
    ),
    ggplot2::geom_text(
      ggplot2::aes(
        .data$x,
        .data$p + ifelse(.data$inside, -0.01, 0.01),
        label = .data$label,
        colour = .data$ink,
        hjust = if (upright) as.double(.data$inside) else 0.5
      ),
      report,
      size = 3,
      angle = 90 * upright,
      vjust = 0.5 * upright
    ),
    ggplot2::expand_limits(y = c(0, 1.08))
  )
}

self_bar_layers <- function(profile, row, panel) {
  attributes <- colnames(profile$mastery)
  slices <- lay_out_profiles(profile, row, report_words(profile))
  slices <- slices[slices$bar == "self", ]
  slices$attribute <- factor(attributes, attributes)
  slices$panel <- panel
  slices$label <- paste(slices$label, strtrim(attributes, 16))
  slices$place <- spread_apart(slices$middle, 0.05)
  list(
    ggplot2::geom_rect(
      ggplot2::aes(xmin = 0, xmax = 1, ymin = .data$start, ymax = .data$end),
      slices,
      colour = "white"
    ),
    ggplot2::geom_segment(
      ggplot2::aes(1, .data$middle, xend = 1.15, yend = .data$place), slices,
      colour = "grey30", linewidth = 0.3
    ),
    ggplot2::geom_text(
      ggplot2::aes(1.18, .data$place, label = .data$label), slices,
      hjust = 0, size = 3.6
    ),
    ggplot2::geom_blank(ggplot2::aes(2.3, 0), slices)
  )
}
