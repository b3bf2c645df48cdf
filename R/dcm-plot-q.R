#' @rdname dcm_validate_q
#' @export
autoplot.dcm_q_validation <- function(object, items = NULL, ...) {
  rlang::check_dots_empty()
  table <- object$table
  gains <- order(!table$changed, table$pvaf - table$suggested_pvaf)
  default <- table$item[utils::head(gains, min(max(sum(table$changed), 4), 12))]
  items <- chosen_items(items, table$item, default)
  in_panels <- function(rows) {
    rows$item <- factor(rows$item, items)
    rows[!is.na(rows$item) & !is.na(rows$pvaf), ]
  }
  table$size <- nchar(gsub("0", "", table$current))
  mark_if_unconverged(
    plot_pvaf(in_panels(object$best), in_panels(table), object), object
  )
}

plot_pvaf <- function(best, current, validation) {
  attributes <- colnames(validation$qmatrix)
  colours <- safe_colours(2)
  ggplot2::ggplot(best, ggplot2::aes(.data$size, .data$pvaf)) +
    ggplot2::geom_hline(
      yintercept = validation$threshold,
      linetype = "dashed"
    ) +
    list(if (length(attributes) > 1) ggplot2::geom_line(colour = colours[1])) +
    ggplot2::geom_point(
      data = current,
      colour = colours[2],
      shape = 18,
      size = 5
    ) +
    ggplot2::geom_point(colour = colours[1]) +
    ggplot2::geom_text(
      ggplot2::aes(y = .data$pvaf - 0.06, label = .data$attributes),
      angle = 90,
      hjust = 1,
      size = 3
    ) +
    ggplot2::facet_wrap("item") +
    ggplot2::scale_x_continuous("Number of attributes", seq_along(attributes)) +
    ggplot2::expand_limits(y = 0) +
    ggplot2::labs(
      title = "Variance that the best attributes account for",
      y = "PVAF",
      subtitle = wrap_text(
        paste0(
          "The diamond is the current Q-matrix. Digits: ",
          toString(attributes)
        ),
        80
      )
    ) +
    theme_examlens()
}

#' @rdname dcm_validate_q
#' @export
plot.dcm_q_validation <- function(x, ...) {
  draw_autoplot(x, ...)
}
