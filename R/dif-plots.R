#' Plots of differential functioning
#'
#' @param object,x A result of [dtf_exam()], [dif_stations()], [dif_items()],
#'   [dif_mantel_haenszel()], [dif_bootstrap()] or [dif_stack()].
#' @param type `"odds_ratios"`, across the units; or for one unit's final model:
#'   `"curves"`, the probability of passing against the matching score by group,
#'   or `"roc"` or `"influence"`, as in [logit_plots]. Several matching scores
#'   are averaged as z-scores; other indicators are held at their mean or their
#'   commonest level.
#' @param unit The names of stations or items; one of them for a plot of a
#'   model. `NULL` is all.
#' @param indicator The names of indicators, or `NULL` for all. Curves take one:
#'   by default the most significant.
#' @param ... Unused.
#' @return `autoplot()` returns a ggplot. `plot()` draws it, and returns it
#'   invisibly.
#' @examples
#' study <- dif_stations(
#'   osce$stations, status ~ checklist + written + communication,
#'   groups = ~ gender + language, station = "station"
#' )
#' autoplot(study)
#' autoplot(study, "curves", unit = "S10")
#' @name dif_plots
NULL

#' @rdname dif_plots
#' @export
autoplot.dif_study <- function(object, type = "odds_ratios", unit = NULL,
                               indicator = NULL, ...) {
  call <- environment()
  check_choice(type, c("odds_ratios", "curves", "roc", "influence"))
  if (type == "odds_ratios") {
    table <- judged_contrasts(object)
    return(plot_verdicts(table, unit, indicator, object$settings$alpha, call))
  }
  unit <- check_one_unit(unit, object, call)
  fit <- unit_models(object, call, unit)[[1]]
  if (type != "curves") {
    return(autoplot(fit, type))
  }
  tests <- chosen_rows(object$tests, unit, indicator, call)
  p <- pmin(tests$p_uniform, tests$p_nonuniform, na.rm = TRUE)
  plot_curves(fit, tests[order(p)[1], ], final_sheets(object, unit))
}

chosen_rows <- function(table, unit, indicator, call) {
  keep <- function(chosen, column, arg) {
    is.null(chosen) | column %in% check_among(
      chosen %||% column, unique(column), arg, call
    )
  }
  table[
    keep(unit, table$unit, "unit") &
      keep(indicator, table$indicator, "indicator"),
  ]
}

estimated_rows <- function(table, unit, indicator, call) {
  table <- chosen_rows(as.data.frame(table), unit, indicator, call)
  check_estimates(table, call)
  table <- table[!is.na(table$odds_ratio), ]
  table$panel <- in_order(paste0(table$indicator, "\n", table$contrast))
  table$verdict <- factor(
    table$verdict, c("not detected", "uniform", "non-uniform")
  )
  table
}

verdict_mapping <- function() {
  ggplot2::aes(colour = .data$verdict, shape = .data$verdict)
}

# Shapes repeat what colours say, for print in grey.
verdict_scales <- function() {
  verdicts <- c("not detected", "uniform", "non-uniform")
  colours <- c("grey55", safe_colours(2))
  list(
    ggplot2::scale_colour_manual(
      NULL,
      values = rlang::set_names(colours, verdicts)
    ),
    ggplot2::scale_shape_manual(
      NULL,
      values = rlang::set_names(c(1, 16, 17), verdicts)
    )
  )
}

plot_verdicts <- function(table, unit, indicator, alpha, call) {
  table <- estimated_rows(table, unit, indicator, call)
  several <- length(unique(table$unit)) > 1
  table$row <- top_down(
    if (several) table$unit else sub("\n", ": ", table$panel, fixed = TRUE)
  )
  forest_plot(table, verdict_mapping()) +
    verdict_scales() +
    (if (several) ggplot2::facet_wrap("panel", ncol = 4, scales = "free_x")) +
    (if (nlevels(table$row) > 30) {
      ggplot2::theme(axis.text.y = ggplot2::element_text(size = 6))
    }) +
    ggplot2::labs(
      title = "Odds ratios at equal matching scores",
      caption = paste0(
        "Lines are unadjusted ", 100 * (1 - alpha), "% limits. ",
        "Above 1, the level named first has the event more often.",
        if (any(table$verdict %in% "non-uniform")) {
          "\nA non-uniform effect is drawn at its average over ability."
        }
      )
    )
}

plot_curves <- function(fit, test, sheets) {
  scores <- names(find_unit(sheets, test$unit)$scores)
  weights <- case_weights(fit)
  ability <- if (length(scores) == 1) {
    fit$frame[[scores]]
  } else {
    composite_score(fit$frame[scores], weights)
  }
  curves <- group_curves(fit, test$indicator, scores, ability)
  colours <- safe_colours(nlevels(curves$group))
  ggplot2::ggplot(
    curves, ggplot2::aes(.data$ability, .data$rate, colour = .data$group)
  ) +
    observed_rates(fit, test$indicator, ability) +
    ggplot2::geom_line(linewidth = 0.9, na.rm = TRUE) +
    ggplot2::scale_colour_manual(test$indicator, values = colours) +
    ggplot2::expand_limits(y = 0:1) +
    ggplot2::labs(
      title = paste0(test$unit, ", by ", test$indicator, ": ", test$verdict),
      x = if (length(scores) == 1) scores else "Matching scores (SD from mean)",
      y = paste("Probability of", fit$outcome_name, "=", fit$labels[2])
    ) +
    theme_examlens()
}

# Each score moves along its regression on `ability`.
group_curves <- function(fit, indicator, scores, ability) {
  values <- fit$frame[[indicator]]
  groups <- if (is.factor(values)) {
    in_order(levels(values))
  } else {
    unique(stats::quantile(values, c(0.1, 0.5, 0.9), names = FALSE))
  }
  grid <- expand.grid(
    ability = seq(min(ability), max(ability), length.out = 101), group = groups
  )
  newdata <- lapply(Filter(Negate(is.matrix), fit$frame), function(x) {
    held <- if (is.factor(x)) levels(x)[which.max(tabulate(x))] else mean(x)
    rep(held, nrow(grid))
  })
  newdata[scores] <- lapply(fit$frame[scores], function(score) {
    slope <- stats::cov(score, ability) / max(stats::var(ability), 1e-200)
    mean(score) + slope * (grid$ability - mean(ability))
  })
  newdata[[indicator]] <- grid$group
  # These are the model's variables already, not the user's columns.
  fit$recipe$sources <- NULL
  grid$rate <- predict.logit_fit(fit, list2DF(newdata), "response")
  if (!is.factor(values)) grid$group <- in_order(format_brief(grid$group))
  grid
}

observed_rates <- function(fit, indicator, ability) {
  group <- fit$frame[[indicator]]
  if (!is.factor(group)) {
    return(NULL)
  }
  weights <- case_weights(fit)
  cells <- find_patterns(list(group, cut(ability, 15)), length(group))
  sums <- rowsum(weights * cbind(1, ability, fit$outcome), cells$number)
  points <- new_table(
    group = group[cells$first], n = sums[, 1],
    ability = sums[, 2] / sums[, 1], rate = sums[, 3] / sums[, 1]
  )
  list(
    ggplot2::geom_point(ggplot2::aes(size = .data$n), points, alpha = 0.45),
    ggplot2::scale_size(range = c(0.7, 5), guide = "none"),
    ggplot2::labs(caption = "Points are observed rates, sized by their counts.")
  )
}

#' @rdname dif_plots
#' @export
autoplot.dif_mantel_haenszel <- function(object, unit = NULL, indicator = NULL,
                                         ...) {
  alpha <- object$settings$alpha
  plot_verdicts(object$tests, unit, indicator, alpha, environment())
}

#' @rdname dif_plots
#' @export
autoplot.dif_bootstrap <- function(object, unit = NULL, indicator = NULL, ...) {
  table <- estimated_rows(object$tests, unit, indicator, environment())
  several <- length(unique(table$unit)) > 1
  table$row <- top_down(if (several) table$unit else table$indicator)
  table$indicator <- in_order(table$indicator)
  ggplot2::ggplot(table, ggplot2::aes(.data$flagged, .data$row)) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$flagged_low, xmax = .data$flagged_high),
      colour = "grey55"
    ) +
    ggplot2::geom_point(verdict_mapping(), size = 2.2) +
    verdict_scales() +
    (if (several) ggplot2::facet_wrap("indicator", ncol = 4)) +
    ggplot2::scale_x_continuous(limits = 0:1, breaks = c(0, 0.5, 1)) +
    ggplot2::labs(
      title = "How often each flag recurs", y = NULL,
      x = paste("Share of", format_count(object$replicates), "replicates")
    ) +
    theme_examlens()
}

#' @rdname dif_plots
#' @export
autoplot.dif_stack <- function(object, unit = NULL, indicator = NULL, ...) {
  table <- estimated_rows(object, unit, indicator, environment())
  table$row <- factor(table$administration, rev(levels(table$administration)))
  table$unit <- in_order(table$unit)
  forest_plot(table, verdict_mapping()) +
    verdict_scales() +
    ggplot2::facet_grid(unit ~ panel, scales = "free_x") +
    ggplot2::labs(title = "Odds ratios across administrations") +
    ggplot2::theme(strip.text.y = ggplot2::element_text(angle = 0))
}

#' @rdname dif_plots
#' @export
plot.dif_study <- function(x, ...) draw_autoplot(x, ...)

#' @export
plot.dif_mantel_haenszel <- function(x, ...) draw_autoplot(x, ...)

#' @export
plot.dif_bootstrap <- function(x, ...) draw_autoplot(x, ...)

#' @export
plot.dif_stack <- function(x, ...) draw_autoplot(x, ...)
