# The stacked bars of one or more candidates.

plot_profiles <- function(profile, rows, digits) {
  attributes <- colnames(profile$mastery)
  bars <- bar_names(profile)
  words <- report_words(profile)
  slices <- profile_slices(profile, rows, digits, words)
  colours <- safe_colours(length(attributes))
  slices$ink <- ink_on(colours)[as.integer(slices$attribute)]
  ggplot2::ggplot(slices, ggplot2::aes(fill = .data$attribute)) +
    slice_layers(slices) +
    ggplot2::facet_wrap("candidate", ncol = ceiling(length(rows) / 4)) +
    ggplot2::scale_colour_identity() +
    attribute_fill(attributes) +
    ggplot2::scale_x_continuous(NULL, breaks = NULL, expand = c(0.01, 0)) +
    ggplot2::scale_y_continuous(
      NULL,
      breaks = -seq_along(bars),
      labels = wrap_text(bar_titles(bars, words), 18)
    ) +
    ggplot2::labs(title = "Relative diagnostic profile") +
    theme_examlens() +
    ggplot2::theme(panel.grid = ggplot2::element_blank())
}

profile_slices <- function(profile, rows, digits, words) {
  attributes <- colnames(profile$mastery)
  titles <- candidate_titles(profile, rows)
  slices <- lay_out_profiles(profile, rows, words, digits)
  slices$candidate <- factor(
    rep(titles, each = nrow(slices) / length(rows)),
    titles
  )
  slices$attribute <- factor(slices$attribute, attributes)
  slices$y <- -match(slices$bar, bar_names(profile))
  slices
}

# A thin slice's label sits above the bar on a chip of the slice's colour.
slice_layers <- function(slices) {
  label <- ggplot2::aes(
    x = .data$label_at, y = .data$y + 0.5 * .data$outside, label = .data$label,
    colour = .data$ink
  )
  list(
    ggplot2::geom_rect(
      ggplot2::aes(
        xmin = .data$start, xmax = .data$end,
        ymin = .data$y - 0.25, ymax = .data$y + 0.25
      ),
      colour = "white", linewidth = 0.3
    ),
    ggplot2::geom_text(label, slices[!slices$outside, ], size = 3.6),
    ggplot2::geom_segment(
      ggplot2::aes(
        x = .data$middle, xend = .data$label_at,
        y = .data$y + 0.25, yend = .data$y + 0.42
      ),
      slices[slices$outside, ],
      colour = "grey30", linewidth = 0.3
    ),
    ggplot2::geom_label(
      label, slices[slices$outside, ],
      size = 3, label.padding = ggplot2::unit(0.15, "lines"),
      show.legend = FALSE
    )
  )
}

group_titles <- function(bars) {
  known <- c(minimum_passers = "minimum passers", all = "all candidates")
  ifelse(bars %in% names(known), known[bars], bars)
}

candidate_titles <- function(profile, rows) {
  score <- profile$score[rows]
  passed <- profile$passed[rows]
  paste0(
    "Candidate ", id_text(profile$id[rows]),
    ifelse(is.na(score), "", paste0(", score ", id_text(signif(score, 7)))),
    ifelse(is.na(passed), "", ifelse(passed, ", passed", ", failed"))
  )
}
