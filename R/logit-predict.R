# Predictions and residuals.

#' @rdname logit_methods
#' @export
predict.logit_fit <- function(object, newdata = NULL, type = "link",
                              se.fit = FALSE, ...) { # nolint: object_name.
  check_choice(type, c("link", "response"))
  check_flag(se.fit)
  frame <- object$frame
  x <- object$x
  if (!is.null(newdata)) {
    frame <- read_new_frame(object$recipe, newdata, caller_env(), environment())
    x <- model_columns(object$recipe, frame)
    if (any(object$aliased)) x[!is_estimable(object, t(x)), ] <- NA
  }
  log_odds <- drop(x %*% object$coefficients) +
    model_offset(object$recipe, frame) %||% 0
  fit <- if (type == "link") log_odds else stats::plogis(log_odds)
  if (!se.fit) {
    return(fit)
  }
  slope <- if (type == "link") 1 else stats::dlogis(log_odds)
  list(fit = fit, se.fit = slope * contrast_errors(object$covariance, t(x)))
}

# The predictors of new data, with the fit's levels. The model of a study's
# unit has `sources`, which make its variables from the user's columns.
read_new_frame <- function(recipe, newdata, environment, call) {
  check_table(newdata, call = call)
  environment(recipe$terms) <- environment
  attr(recipe$terms, "predvars") <- replace_names(
    attr(recipe$terms, "predvars"), recipe$sources
  )
  values <- formula_values(recipe$terms, newdata, "newdata", call)
  frame <- Map(function(values, name) {
    levels <- recipe$levels[[name]]
    if (is.null(levels)) {
      return(read_measurements(values, name, "The predictor", call))
    }
    known_levels(as_categories(values), levels, name, call)
  }, values, names(values))
  as_frame(frame, nrow(newdata))
}

known_levels <- function(values, levels, name, call) {
  unknown <- which(!values %in% c(levels, NA))
  if (length(unknown) > 0) {
    abort_input(
      c(
        "Row {unknown[1]} of {.arg newdata} has
         {.val {as.character(values[unknown[1]])}} for {.val {name}}, a level
         that the model has not seen.",
        i = "Its levels are: {list_some(levels)}."
      ),
      call
    )
  }
  factor(as.character(values), levels)
}

rated_log_odds <- function(fit) {
  fit$log_odds + if (fit$nodes > 0) fit$rater_effects[fit$raters] else 0
}

#' @rdname logit_methods
#' @export
fitted.logit_fit <- function(object, ...) {
  stats::plogis(rated_log_odds(object))
}

#' @rdname logit_methods
#' @export
residuals.logit_fit <- function(object, type = "deviance", ...) {
  check_choice(type, c("deviance", "pearson", "response"))
  sign <- 2 * object$outcome - 1
  margin <- sign * rated_log_odds(object)
  weights <- case_weights(object)
  sign * switch(type,
    deviance = sqrt(-2 * weights * stats::plogis(margin, log.p = TRUE)),
    pearson = sqrt(weights * exp(-margin)),
    response = stats::plogis(-margin)
  )
}
