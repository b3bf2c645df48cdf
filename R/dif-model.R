#' The final model of one unit
#'
#' Refits an exam, station or item as the verdicts leave it: all main effects,
#' and the interactions that were flagged. Matching scores are centred at their
#' means inside interactions. Under `match_reliability` the model holds the
#' corrected scores and takes them as known, so `predict()` takes the scores of
#' new data to be free of error.
#'
#' @param x A result of [dtf_exam()], [dif_stations()] or [dif_items()].
#' @param unit The name of a station or item; `NULL` will do if there is only
#'   one.
#' @return A fit, as from [logit_fit()], whose `rows` are those of the study's
#'   data. New data for `predict()` have the columns that the study was given;
#'   an item's own matching score is `total score`, `weighted score` or
#'   `rest score`.
#' @inherit dtf_exam references
#' @examples
#' study <- dif_stations(
#'   osce$stations, status ~ checklist + written + communication, ~language,
#'   station = "station"
#' )
#' logit_odds_ratios(dif_model(study, "S01"), interval = "profile")
#' @export
dif_model <- function(x, unit = NULL) {
  call <- environment()
  check_study(x)
  unit_models(x, call, check_one_unit(unit, x, call))[[1]]
}

check_one_unit <- function(unit, x, call) {
  if (is.null(unit) && nrow(x$units) == 1) unit <- x$units$unit
  if (length(unit) != 1) {
    abort_input(
      "{.arg unit} must name one {x$kind}: {list_some(x$units$unit)}.", call
    )
  }
  check_unit_names(unit, x, call)
}

# Names of units that have a model; by default all of them.
check_unit_names <- function(unit, x, call) {
  tested <- unique(x$tests$unit[x$tests$verdict != "not testable"])
  if (is.null(unit)) {
    return(tested)
  }
  unit <- check_among(unit, x$units$unit, "unit", call)
  untested <- setdiff(unit, tested)
  if (length(untested) > 0) {
    abort_input(
      "{.val {untested[1]}} is not testable:
       {x$tests$reason[match(untested[1], x$tests$unit)]}.",
      call
    )
  }
  unit
}

check_among <- function(x, known, arg, call) {
  if (!is.atomic(x) || length(x) == 0) abort_argument(x, "names", arg, call)
  text <- id_text(plain_vector(x))
  if (!all(text %in% known)) {
    abort_input(
      c(
        "{.arg {arg}} asks for {.val {setdiff(text, known)[1]}}, which the study
         does not have.",
        i = "It has: {list_some(known)}."
      ),
      call
    )
  }
  unique(text)
}

# The sheets on which the verdicts were reached, for some units or all.
final_sheets <- function(x, units = x$units$unit) {
  if (x$kind != "item") {
    return(x$sheets)
  }
  sheet <- x$sheets[[1]]
  item_sheets(sheet, x$settings$match, score_basis(sheet, x$anchors), units)
}

# A sheet with one unit alone.
find_unit <- function(sheets, unit) {
  sheet <- Find(function(sheet) unit %in% sheet$units, sheets)
  sheet$outcome <- sheet$outcome[, sheet$units == unit, drop = FALSE]
  sheet$units <- unit
  sheet
}

unit_models <- function(x, call, units = check_unit_names(NULL, x, call)) {
  sheets <- final_sheets(x, units)
  lapply(rlang::set_names(units), function(unit) {
    sheet <- find_unit(sheets, unit)
    fit_unit(sheet, kept_pairs(x, sheet), x$settings, call)
  })
}

all_pairs <- function(sheet, indicators) {
  list(
    score = rep(names(sheet$scores), length(indicators)),
    indicator = rep(indicators, each = length(sheet$scores))
  )
}

kept_pairs <- function(x, sheet) {
  if (x$settings$procedure == "complete") {
    crossing <- x$tests$unit == sheet$units & x$tests$verdict == "non-uniform"
    return(all_pairs(sheet, x$tests$indicator[crossing]))
  }
  terms <- x$interactions
  kept <- which(terms$unit == sheet$units & terms$p_adjusted < x$settings$alpha)
  list(score = terms$score[kept], indicator = terms$indicator[kept])
}

# The number of each pair's term in the fit.
pair_terms <- function(fit, pairs) {
  terms <- term_variables(fit)
  unlist(use.names = FALSE, Map(function(score, indicator) {
    Position(function(term) setequal(term, c(score, indicator)), terms)
  }, pairs$score, pairs$indicator))
}

# The model of a sheet's one unit, with the interactions in `pairs`.
fit_unit <- function(sheet, pairs, settings, call) {
  scores <- calibrate_scores(sheet, settings$reliability, call)$scores %||%
    sheet$scores
  bends <- if (settings$match_form == "spline") {
    bend_calls(scores, sheet_weights(sheet))
  }
  predictors <- c(scores, lapply(bends, eval, scores), sheet$indicators)
  name <- utils::tail(make.unique(c(names(predictors), unit_name(sheet))), 1)
  outcome <- c(decode_responses(sheet$outcome))
  known <- !is.na(outcome)
  data <- as_frame(
    c(rlang::set_names(list(outcome), name), predictors), length(outcome)
  )
  rated <- !is.null(sheet$raters) &&
    raters_overlap(sheet$raters[known], sheet$weights[known], sheet$sampling)
  model <- read_logit_model(unit_formula(name, names(predictors), pairs), data,
    call = call, settings = list(
      coding = settings$coding, weights = sheet$weights,
      weight_type = if (sheet$sampling) "sampling" else "frequency",
      rater = if (rated) sheet$raters,
      reference = lapply(factors_among(sheet$indicators), function(x) {
        levels(x)[min(as.integer(x)[known])]
      }) |> non_empty(),
      centres = vapply(scores[unique(pairs$score)], function(score) {
        stats::weighted.mean(score[known], sheet_weights(sheet)[known])
      }, 0)
    )
  )
  fit_logit(in_terms_of_study(model, sheet, bends), "auto", call)
}

non_empty <- function(x) {
  if (length(x) > 0) x
}

unit_name <- function(sheet) {
  sheet$name %||% sheet$units
}

unit_formula <- function(outcome, predictors, pairs) {
  crossed <- Map(function(score, indicator) {
    call(":", as.name(score), as.name(indicator))
  }, pairs$score, pairs$indicator)
  terms <- Reduce(
    function(a, b) call("+", a, b), c(lapply(predictors, as.name), crossed)
  )
  stats::as.formula(call("~", as.name(outcome), terms), baseenv())
}

# Row numbers and counts are those of the user's data, and new data need only
# its columns, from which transformed scores and their bends follow.
in_terms_of_study <- function(model, sheet, bends) {
  model$rows <- sheet$rows[model$rows]
  model$read <- sheet$read
  model$missing <- c(sheet$missing, model$missing)
  model$labels <- sheet$labels
  variables <- as.list(attr(model$recipe$terms, "predvars"))
  variables[1 + match(names(bends), names(model$frame))] <- bends
  attr(model$recipe$terms, "predvars") <- as.call(variables)
  model$recipe$sources <- sheet$sources
  model
}
