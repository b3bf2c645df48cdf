#' Odds ratios
#'
#' Compares each level of a categorical predictor with its reference level, and
#' gives \eqn{\exp(c\beta)}{exp(c b)} for a rise of \eqn{c} units in a numeric
#' one. The odds ratios of a predictor inside an interaction depend on its
#' partners: they are given at each level of a categorical partner, and at the
#' mean of a numeric one, unless `at` says otherwise. A predictor that enters
#' through several columns, as in a polynomial or a spline, has no single odds
#' ratio and is left out.
#'
#' @inheritParams logit_tests
#' @param units A named vector or list of numbers, such as `c(age = 5)`, or
#'   `NULL`. Predictors that it does not name rise by 1.
#' @param interval `"wald"`, `"profile"`, or `NULL` for the profile under
#'   Firth's method and Wald's otherwise. An infinite estimate always gets the
#'   profile's one-sided limit.
#' @param level A confidence level between 0 and 1.
#' @param at A named list with one or more values for partners in interactions,
#'   or `NULL`.
#' @return A data frame with `term`, `contrast` ("a vs b", or "per 5"), `unit`,
#'   `at`, `odds_ratio`, `conf.low` and `conf.high`.
#' @examples
#' fit <- logit_fit(status ~ ethics * language + age, osce$candidates)
#' logit_odds_ratios(fit, units = c(age = 5, ethics = 10))
#' logit_odds_ratios(fit, at = list(ethics = c(300, 400)), interval = "profile")
#' @export
logit_odds_ratios <- function(fit, units = NULL, interval = "wald",
                              level = 0.95, at = NULL) {
  call <- environment()
  check_logit_fit(fit)
  interval <- choose_interval(interval, fit)
  check_level(level)
  plan <- plan_comparisons(fit, units, at, call)
  limits <- contrast_limits(fit, plan$contrasts, interval, level)
  limits <- lapply(limits, replace, !is_estimable(fit, plan$contrasts), NA)
  new_table(
    term = plan$term, contrast = plan$contrast, unit = plan$unit, at = plan$at,
    odds_ratio = exp(limits$estimate), conf.low = exp(limits$low),
    conf.high = exp(limits$high)
  )
}

# Labels, and a column of `contrasts` for each comparison. Each is the
# difference between two rows of the model matrix, whatever the coding.
plan_comparisons <- function(fit, units = NULL, at = NULL, call = NULL) {
  predictors <- simple_predictors(fit)
  numeric <- setdiff(predictors, names(fit$recipe$levels))
  units <- check_units(units, numeric, call)
  typical <- as_frame(lapply(fit$frame, typical_value), 1L)
  at <- read_partner_values(at, fit, call)
  plans <- lapply(predictors, plan_predictor, fit, typical, units, at)
  gather <- function(part, empty) c(empty, unlist(lapply(plans, `[[`, part)))
  list(
    term = gather("term", character()),
    contrast = gather("contrast", character()),
    unit = gather("unit", numeric()), at = gather("at", character()),
    contrasts = matrix(gather("contrasts", numeric()), ncol(fit$x))
  )
}

# Those with a term of their own, one column of data, and no twin such as x^2.
simple_predictors <- function(fit) {
  sources <- lapply(as.list(attr(fit$recipe$terms, "predvars"))[-1], all.vars)
  shared <- unlist(sources)[duplicated(unlist(sources))]
  simple <- vapply(fit$frame, NCOL, 0L) == 1 &
    !vapply(sources, function(names) any(names %in% shared), TRUE)
  intersect(unlist(term_variables(fit)), names(fit$frame)[simple])
}

typical_value <- function(values) {
  if (is.factor(values)) {
    return(values[1])
  }
  if (is.matrix(values)) t(colMeans(values)) else mean(values)
}

check_units <- function(units, numeric, call) {
  if (is.null(units)) {
    return(NULL)
  }
  if (!is.vector(units) || !rlang::is_named(units) ||
    !all(vapply(units, function(unit) is_number(unit) && unit != 0, TRUE))) {
    abort_argument(units, "named numbers, like c(age = 5)", "units", call)
  }
  unknown <- setdiff(names(units), numeric)
  if (length(unknown) > 0) {
    abort_input(
      c(
        "{.arg units} names {.val {unknown[1]}}, which is no numeric
         predictor.",
        i = if (length(numeric) > 0) "Those are: {list_some(numeric)}."
      ),
      call
    )
  }
  unlist(units)
}

read_partner_values <- function(at, fit, call) {
  if (is.null(at)) {
    return(NULL)
  }
  if (!is.vector(at) || !rlang::is_named(at) ||
    !all(names(at) %in% names(fit$frame))) {
    abort_input(
      "{.arg at} must be a list named after predictors:
       {list_some(names(fit$frame))}.",
      call
    )
  }
  Map(read_held_values, as.list(at), names(at), list(fit), list(call))
}

read_held_values <- function(values, name, fit, call) {
  levels <- fit$recipe$levels[[name]]
  read <- if (is.null(levels)) values else factor(values, levels)
  if (length(read) == 0 || !is.numeric(unclass(read)) || anyNA(read)) {
    abort_input(
      "{.arg at} must give {.val {name}}
       {if (is.null(levels)) 'numbers' else 'some of its levels'}.",
      call
    )
  }
  read
}

# Every combination of the values at which a predictor's partners are held.
partner_grid <- function(name, fit, typical, at) {
  terms <- Filter(function(term) name %in% term, term_variables(fit))
  partners <- setdiff(unlist(terms), name)
  partners <- partners[vapply(fit$frame[partners], NCOL, 0L) == 1]
  values <- lapply(rlang::set_names(partners), function(partner) {
    levels <- fit$recipe$levels[[partner]]
    held <- fit$recipe$centres[names(fit$recipe$centres) == partner]
    at[[partner]] %||% if (is.null(levels)) {
      c(held, typical[[partner]])[[1]]
    } else {
      factor(levels, levels)
    }
  })
  if (length(values) == 0) list2DF(nrow = 1) else expand.grid(values)
}

describe_partners <- function(grid) {
  if (ncol(grid) == 0) {
    return(NA_character_)
  }
  parts <- Map(function(values, name) {
    paste(name, "=", if (is.factor(values)) values else format_brief(values))
  }, grid, names(grid))
  do.call(paste, c(unname(parts), sep = ", "))
}

# The values that a predictor goes `from` and `to`.
predictor_steps <- function(name, fit, units) {
  levels <- fit$recipe$levels[[name]]
  if (is.null(levels)) {
    unit <- if (name %in% names(units)) units[[name]] else 1
    label <- paste("per", format_brief(unit))
    return(list(from = 0, to = unit, unit = unit, contrast = label))
  }
  reference <- levels == fit$recipe$references[[name]]
  list(
    from = new_factor(which(reference), levels),
    to = new_factor(which(!reference), levels), unit = NA_real_,
    contrast = paste(levels[!reference], "vs", levels[reference])
  )
}

plan_predictor <- function(name, fit, typical, units, at) {
  grid <- partner_grid(name, fit, typical, at)
  steps <- predictor_steps(name, fit, units)
  step <- rep(seq_along(steps$to), nrow(grid))
  place <- rep(seq_len(nrow(grid)), each = length(steps$to))
  count <- length(step)
  if (count == 0) {
    return(NULL)
  }
  frame <- typical[rep(1, 2 * count), , drop = FALSE]
  frame[names(grid)] <- lapply(grid, `[`, c(place, place))
  frame[[name]] <- c(steps$to[step], rep(steps$from, count))
  x <- model_columns(fit$recipe, frame)
  list(
    term = rep(name, count), contrast = steps$contrast[step],
    unit = rep(steps$unit, count), at = describe_partners(grid)[place],
    contrasts = t(x[seq_len(count), , drop = FALSE]) -
      t(x[-seq_len(count), , drop = FALSE])
  )
}
