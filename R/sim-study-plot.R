#' Plot a simulation study
#'
#' Draws each measure of [summary.sim_study()] against one column of the
#' conditions, with 95% Monte Carlo limits (Wilson's, for coverage and
#' rejection). Methods differ in colour, and the other conditions in panel.
#' Dashed lines mark no bias, `level` and `alpha`.
#'
#' @param object,x A study from [sim_study()].
#' @param along A string: the column of the conditions for the horizontal axis.
#'   By default, the one with the most values.
#' @param measures A character vector of the measures to draw. By default, all.
#' @param level The intervals' nominal coverage, between 0 and 1.
#' @param alpha A significance level between 0 and 1.
#' @param ... Passed to [summary.sim_study()], and by `plot()` to `autoplot()`.
#' @return A ggplot, which `plot()` draws and returns invisibly.
#' @examples
#' study <- sim_study(
#'   list(n = c(10, 20, 40)),
#'   function(condition) rnorm(condition$n),
#'   function(data, condition) {
#'     squares <- sum((data - mean(data))^2)
#'     data.frame(
#'       divisor = c("n", "n - 1"), estimate = squares / (condition$n - 0:1)
#'     )
#'   },
#'   seed = 1
#' )
#' plot(study, truth = 1)
#' @export
autoplot.sim_study <- function(object, along = NULL, measures = NULL,
                               level = 0.95, alpha = 0.05, ...) {
  check_level(level)
  table <- summary(object, alpha = alpha, ...)
  if (all(is.na(table$value))) {
    abort_input("The study has no numeric result to plot.", environment())
  }
  known <- unique(table$measure)
  measures <- unique(check_choices(measures %||% known, known, "measures"))
  variety <- lengths(lapply(object$conditions, unique))
  along <- along %||% names(which.max(variety))
  check_choice(along, names(variety))
  table <- table[table$measure %in% measures & is.finite(table$value), ]
  points <- study_points(table, variety, along, measures)
  targets <- c(bias = 0, coverage = level, rejection = alpha)
  draw_study(points, targets[names(targets) %in% measures]) +
    ggplot2::labs(
      x = along, y = NULL,
      caption = paste0(
        "Bars are 95% Monte Carlo limits, from up to ",
        count_of(max(table$replicates), "replicate"), "."
      )
    )
}

#' @rdname autoplot.sim_study
#' @export
plot.sim_study <- function(x, ...) {
  draw_autoplot(x, ...)
}

# `variety` counts the values in each column of the conditions.
study_points <- function(table, variety, along, measures) {
  design <- stats::setNames(table[seq_along(variety)], names(variety))
  panels <- design[variety > 1 & names(variety) != along]
  series <- table[-c(seq_along(variety), ncol(table) - 0:3)]
  limits <- monte_carlo_limits(table)
  new_table(
    x = joint_label(design[along]), series = joint_label(series),
    panel = joint_label(panels, named = TRUE),
    measure = factor(table$measure, measures, measure_titles(measures)),
    value = table$value, low = limits$low, high = limits$high,
    joined = rep(is.numeric(design[[along]]), nrow(table))
  )
}

# Rates get Wilson's limits, which stay between 0 and 1 and do not vanish there.
monte_carlo_limits <- function(table) {
  z <- stats::qnorm(0.975)
  center <- table$value
  margin <- z * table$mc_error
  rate <- which(
    table$measure %in% c("coverage", "rejection") & center >= 0 & center <= 1
  )
  p <- center[rate]
  pull <- z^2 *
    ifelse(
      p %in% 0:1,
      1 / table$replicates[rate],
      table$mc_error[rate]^2 / (p * (1 - p))
    )
  center[rate] <- (p + pull / 2) / (1 + pull)
  margin[rate] <- sqrt(margin[rate]^2 + pull^2 / 4) / (1 + pull)
  list(low = center - margin, high = center + margin)
}

# One factor from several columns: numbers in order, and text as it comes.
joint_label <- function(columns, named = FALSE) {
  if (length(columns) == 0) {
    return(factor(character(nrow(columns))))
  }
  parts <- Map(function(column, name) {
    text <- paste0(if (named) paste(name, "= "), value_labels(column))
    sortable <- is.numeric(column) || is.factor(column)
    factor(text, unique(if (sortable) text[order(column)] else text))
  }, columns, names(columns))
  separator <- if (named) "\n" else ", "
  interaction(parts, sep = separator, drop = TRUE, lex.order = TRUE)
}

measure_titles <- function(measures) {
  titles <- c(
    bias = "Bias", rmse = "RMSE", coverage = "Coverage",
    rejection = "Rejection rate"
  )
  unname(ifelse(measures %in% names(titles), titles[measures], measures))
}

draw_study <- function(points, targets) {
  dodge <- ggplot2::position_dodge(0.4)
  lines <- new_table(
    measure = factor(measure_titles(names(targets)), levels(points$measure)),
    target = targets
  )
  ggplot2::ggplot(points, ggplot2::aes(
    .data$x, .data$value,
    colour = .data$series, group = .data$series
  )) +
    ggplot2::geom_hline(
      ggplot2::aes(yintercept = .data$target), lines,
      linetype = "dashed", colour = "grey45"
    ) +
    list(if (points$joined[1] && nlevels(points$x) > 1) {
      ggplot2::geom_line(position = dodge)
    }) +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$low, ymax = .data$high),
      position = dodge, na.rm = TRUE
    ) +
    ggplot2::geom_point(position = dodge, size = 2) +
    ggplot2::facet_grid(measure ~ panel, scales = "free_y", switch = "y") +
    series_colour(levels(points$series)) +
    theme_examlens() +
    ggplot2::theme(
      strip.placement = "outside",
      strip.text.y.left = ggplot2::element_text(hjust = 0.5)
    )
}

series_colour <- function(series) {
  legend <- ggplot2::guide_legend(ncol = legend_columns(series), byrow = TRUE)
  ggplot2::scale_colour_manual(
    NULL,
    values = safe_colours(length(series)), labels = wrap_text(series, 24),
    guide = if (length(series) > 1) legend else "none"
  )
}
