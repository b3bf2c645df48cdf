#' Plots of a logistic fit
#'
#' @param object,x A result of [logit_fit()], [logit_influence()] or
#'   [logit_raters()].
#' @param type `"odds_ratios"`; `"roc"`, the share of events against the share
#'   of non-events above each threshold; or `"influence"`, each row's change in
#'   chi-square against its fitted probability.
#' @param labels A whole number: how many of the most influential rows to name.
#' @param ... For odds ratios, arguments of [logit_odds_ratios()]. Limits are
#'   by default those of `summary()`.
#' @return `autoplot()` returns a ggplot. `plot()` draws it, and returns it
#'   invisibly.
#' @examples
#' fit <- logit_fit(status ~ rapport + ethics + language, osce$candidates)
#' autoplot(fit, units = c(rapport = 50, ethics = 50))
#' autoplot(fit, "roc")
#' autoplot(logit_influence(fit))
#' @name logit_plots
NULL

#' @rdname logit_plots
#' @export
autoplot.logit_fit <- function(object, type = "odds_ratios", ...) {
  switch(check_choice(type, c("odds_ratios", "roc", "influence")),
    odds_ratios = plot_fit_odds_ratios(object, ...),
    roc = plot_roc(object),
    influence = autoplot(logit_influence(object), ...)
  )
}

in_order <- function(labels) {
  factor(labels, unique(labels))
}

# For a vertical axis that reads from the top.
top_down <- function(labels) {
  factor(labels, rev(unique(labels)))
}

plot_fit_odds_ratios <- function(fit, level = 0.95, interval = NULL, ...) {
  table <- logit_odds_ratios(fit, level = level, interval = interval, ...)
  check_estimates(table, caller_env())
  at <- ifelse(is.na(table$at), "", paste0("\nat ", wrap_text(table$at, 40)))
  table$row <- top_down(paste0(table$term, ": ", table$contrast, at))
  forest_plot(table) +
    ggplot2::labs(
      title = paste("Odds of", fit$outcome_name, "=", fit$labels[2]),
      caption = paste0("Lines are ", 100 * level, "% limits.")
    )
}

check_estimates <- function(table, call) {
  if (all(is.na(table$odds_ratio))) {
    abort_input("There is no odds ratio to plot.", call)
  }
}

# `table` has a `row`, an `odds_ratio` and its limits. Infinite values are drawn
# at the edge of the panel.
forest_plot <- function(table, mapping = NULL) {
  table <- table[!is.na(table$odds_ratio), ]
  limits <- ggplot2::aes(
    xmin = log(.data$conf.low), xmax = log(.data$conf.high)
  )
  limits$colour <- mapping$colour
  ggplot2::ggplot(table, ggplot2::aes(log(.data$odds_ratio), .data$row)) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey50") +
    ggplot2::geom_linerange(limits, na.rm = TRUE, show.legend = FALSE) +
    ggplot2::geom_point(mapping, size = 2.2) +
    ggplot2::scale_x_continuous(
      "Odds ratio",
      breaks = odds_breaks, labels = odds_labels,
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    ggplot2::labs(y = NULL) +
    theme_examlens()
}

# Round odds ratios, on an axis of log odds.
odds_breaks <- function(limits) {
  ticks <- grDevices::axisTicks(limits / log(10), log = TRUE, nint = 4)
  log(ticks[seq(1, length(ticks), by = ceiling(length(ticks) / 5))])
}

odds_labels <- function(breaks) {
  format_brief(exp(breaks))
}

plot_roc <- function(fit) {
  counts <- outcomes_by_rank(fit, -fit$log_odds)
  curve <- list2DF(lapply(counts, function(x) c(0, cumsum(x)) / sum(x)))
  # Only corners shape the curve.
  straight <- function(x) c(FALSE, x[-1] == 0 & x[-length(x)] == 0, FALSE)
  curve <- curve[!straight(counts$events) & !straight(counts$nonevents), ]
  ggplot2::ggplot(curve, ggplot2::aes(.data$nonevents, .data$events)) +
    ggplot2::geom_abline(colour = "grey60", linetype = "dashed") +
    ggplot2::geom_path(colour = safe_colours(1), linewidth = 0.9) +
    ggplot2::coord_equal() +
    ggplot2::labs(
      title = "ROC curve", x = "1 - specificity", y = "Sensitivity",
      subtitle = paste("c =", format_fixed(logit_association(fit)$c, 3))
    ) +
    theme_examlens()
}

#' @rdname logit_plots
#' @export
autoplot.logit_influence <- function(object, labels = 5, ...) {
  table <- as.data.frame(object)
  table <- table[is.finite(table$c), ]
  table$outcome <- factor(table$outcome, 1:0, c("Event", "Non-event"))
  named <- utils::head(table[order(-table$c), ], check_whole(labels))
  ggplot2::ggplot(table, ggplot2::aes(.data$fitted, .data$difchisq)) +
    ggplot2::geom_point(
      ggplot2::aes(size = .data$c, colour = .data$outcome),
      alpha = 0.6
    ) +
    ggplot2::geom_text(
      ggplot2::aes(label = paste0("  row ", .data$row, "  ")), named,
      hjust = "inward", size = 3.2, check_overlap = TRUE
    ) +
    ggplot2::scale_y_sqrt() +
    ggplot2::scale_size("Displacement (C)", range = c(0.5, 5)) +
    ggplot2::scale_colour_manual(NULL, values = safe_colours(2)) +
    ggplot2::labs(
      title = "Outliers and influence", x = "Fitted probability",
      y = "Fall in chi-square without the row"
    ) +
    theme_examlens()
}

#' @rdname logit_plots
#' @export
autoplot.logit_raters <- function(object, ...) {
  table <- object$effects
  table$unit <- in_order(table$unit)
  table$rank <- stats::ave(table$estimate, table$unit, FUN = function(x) {
    rank(x, ties.method = "first")
  })
  apart <- table$conf.low > 0 | table$conf.high < 0
  table$limits <- factor(apart, c(FALSE, TRUE), c("include 0", "exclude 0"))
  ggplot2::ggplot(table, ggplot2::aes(.data$rank, .data$estimate)) +
    ggplot2::geom_hline(yintercept = 0, colour = "grey50") +
    ggplot2::geom_pointrange(
      ggplot2::aes(
        ymin = .data$conf.low, ymax = .data$conf.high, colour = .data$limits
      ),
      size = 0.1
    ) +
    ggplot2::facet_wrap("unit", scales = "free_x") +
    ggplot2::scale_colour_manual(
      "Limits",
      values = c("include 0" = "grey55", "exclude 0" = safe_colours(1))
    ) +
    ggplot2::labs(
      title = "Raters' effects", x = "Raters, from the lowest effect",
      y = "Log odds"
    ) +
    theme_examlens()
}

#' @rdname logit_plots
#' @export
plot.logit_fit <- function(x, ...) draw_autoplot(x, ...)

#' @export
plot.logit_influence <- function(x, ...) draw_autoplot(x, ...)

#' @export
plot.logit_raters <- function(x, ...) draw_autoplot(x, ...)
