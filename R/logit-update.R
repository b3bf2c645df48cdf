# A call that came through do.call() holds its data, not their names. The fit
# must not carry those, so it keeps NA in their place.
rerunnable_call <- function(call) {
  call$formula <- NULL
  call[[1]] <- quote(examlens::logit_fit)
  for (name in intersect(c("data", "rater", "weights"), names(call))) {
    given <- call[[name]]
    if (inherits(given, "formula")) attributes(call[[name]]) <- NULL
    if (!is.language(given) && !is.null(given) && !rlang::is_string(given)) {
      call[[name]] <- NA
    }
  }
  call
}

# nolint start: object_name_linter. This name is that of stats::update().
#' @rdname logit_methods
#' @importFrom stats update
#' @export
update.logit_fit <- function(object, formula. = NULL, ...) {
  # nolint end
  changes <- match.call(expand.dots = FALSE)$...
  check_update(object$call, formula., changes, environment())
  formula <- stats::update.formula(formula.logit_fit(object), formula. %||% ~.)
  environment(formula) <- parent.frame()
  call <- as.list(object$call)
  call[c("formula", names(changes))] <- c(list(formula), changes)
  eval(as.call(call), parent.frame())
}

check_update <- function(made_by, formula, changes, call) {
  if (is.null(made_by)) {
    abort_input(
      c(
        "The model of a study's unit follows its verdicts, and can't be
         updated.",
        i = "Run the study again, or fit a model of your own with
             {.fn logit_fit}."
      ),
      call
    )
  }
  if (!is.null(formula) && !inherits(formula, "formula")) {
    abort_argument(formula, "a formula like . ~ . + age", "formula.", call)
  }
  known <- setdiff(names(formals(logit_fit)), "formula")
  if (!all(rlang::names2(changes) %in% known)) {
    abort_input(
      "{.arg ...} must name arguments of {.fn logit_fit}: {list_some(known)}.",
      call
    )
  }
  lost <- vapply(as.list(made_by), identical, TRUE, NA)
  lost <- setdiff(names(which(lost)), names(changes))
  if (length(lost) > 0) {
    abort_input("The fit did not keep its {.arg {lost}}. Give it again.", call)
  }
}
