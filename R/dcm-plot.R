#' Plot a diagnostic classification model
#'
#' @param object,x A fit from [dcm_fit()].
#' @param type A string:
#'   * `"items"`: each item's success probability in each profile of its
#'     attributes, in the Q-matrix's column order.
#'   * `"classes"`: the proportions of the 32 commonest classes.
#'   * `"residuals"`: the residual correlation of each pair of items, marked
#'     where it is significant at 0.05 after Holm's adjustment.
#' @param items A character vector of the items to show. `NULL` is the first 24
#'   for `"items"`, and the first 100 for `"residuals"`.
#' @param ... For `plot()`, passed to `autoplot()`.
#' @return A ggplot. `plot()` draws it and returns it invisibly.
#' @examples
#' fit <- dcm_fit(licensure$responses, licensure$qmatrix)
#' autoplot(fit, items = c("Q01", "Q10", "Q33"))
#' autoplot(fit, "classes")
#' autoplot(fit, "residuals")
#' @export
autoplot.dcm_fit <- function(object, type = "items", items = NULL, ...) {
  rlang::check_dots_empty()
  check_choice(type, c("items", "classes", "residuals"))
  known <- rownames(object$exam$qmatrix)
  default <- utils::head(known, if (type == "items") 24 else 100)
  items <- chosen_items(items, known, default)
  figure <- switch(type,
    items = plot_item_probabilities(object, items),
    classes = plot_classes(object),
    residuals = plot_residuals(object, items)
  )
  if (type != "classes" && length(items) < length(known)) {
    shown <- paste(length(items), "of", length(known), "items are shown.")
    figure <- figure + ggplot2::labs(caption = shown)
  }
  mark_if_unconverged(figure, object)
}

#' @rdname autoplot.dcm_fit
#' @export
plot.dcm_fit <- function(x, ...) {
  draw_autoplot(x, ...)
}

chosen_items <- function(items, known, default, call = caller_env()) {
  if (is.null(items)) {
    return(default)
  }
  if (!is.character(items) || length(items) == 0) {
    abort_argument(items, "items' names", "items", call)
  }
  check_each(items, !items %in% known, "items", "among the fit's items", call)
  unique(items)
}

plot_classes <- function(fit) {
  q <- fit$exam$qmatrix
  pooled <- pooled_proportions(fit)
  commonest <- utils::head(order(-pooled), min(32, sum(pooled > 0))) - 1L
  classes <- class_table(fit)
  classes$class <- factor(classes$class, rev(class_labels(commonest, ncol(q))))
  classes <- classes[!is.na(classes$class), ]
  ggplot2::ggplot(classes, ggplot2::aes(.data$proportion, .data$class)) +
    ggplot2::geom_col(fill = safe_colours(1)) +
    list(if (!is.null(fit$exam$group)) ggplot2::facet_wrap("group")) +
    ggplot2::labs(
      title = "Class proportions", x = "Proportion", y = NULL,
      subtitle = wrap_text(paste("Digits:", toString(colnames(q))), 80)
    ) +
    theme_examlens()
}

plot_residuals <- function(fit, items) {
  pairs <- tested_pairs(fit)
  items <- intersect(rownames(fit$exam$qmatrix), items)
  pairs <- pairs[pairs$item1 %in% items & pairs$item2 %in% items, ]
  pairs$item1 <- factor(pairs$item1, items)
  pairs$item2 <- factor(pairs$item2, rev(items))
  colours <- safe_colours(6)
  reach <- max(abs(pairs$residual), 0.1, na.rm = TRUE)
  ggplot2::ggplot(pairs, ggplot2::aes(.data$item1, .data$item2)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$residual)) +
    ggplot2::geom_point(
      data = pairs[which(pairs$p.adjusted < 0.05), ],
      size = 1
    ) +
    ggplot2::scale_fill_gradient2(
      NULL,
      low = colours[1],
      high = colours[6],
      limits = c(-reach, reach),
      na.value = "grey80"
    ) +
    ggplot2::scale_x_discrete(NULL, guide = ggplot2::guide_axis(angle = 90)) +
    ggplot2::labs(
      title = "Residual correlations",
      y = NULL,
      subtitle = "Observed less implied; a dot marks a significant pair"
    ) +
    theme_examlens() +
    ggplot2::theme(
      legend.position = "right",
      panel.grid = ggplot2::element_blank(),
      axis.text = ggplot2::element_text(size = min(10, 400 / length(items)))
    )
}
