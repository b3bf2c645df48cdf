#' Use a fit with the CDM package's tools
#'
#' A fit from [dcm_fit()] answers CDM's generics `IRT.data()`, `IRT.irfprob()`,
#' `IRT.likelihood()`, `IRT.posterior()`, `IRT.expectedCounts()`,
#' `IRT.factor.scores()`, `IRT.marginal_posterior()`, `IRT.itemfit()`,
#' `IRT.modelfit()` and `IRT.se()`. So functions built on them, such as
#' `IRT.RMSD()`, `IRT.classify()` and `cdm.est.class.accuracy()`, work on it.
#' In CDM 8.3 the last fails on any fit with groups or one attribute, and
#' crashes R on any with missing responses; [dcm_reliability()] has no such
#' limits.
#'
#' Rows are the candidates who count in the fit, in order. Some of these hold a
#' matrix of candidates by classes, and refuse where it would pass 2 GB.
#'
#' @return What CDM documents for each generic. `IRT.se()` gives each item's
#'   coefficients as [tidy()][coef.dcm_fit] does, with intervals.
#' @examplesIf requireNamespace("CDM", quietly = TRUE)
#' fit <- dcm_fit(CDM::data.ecpe$data, CDM::data.ecpe$q.matrix)
#' head(CDM::IRT.RMSD(fit)$RMSD)
#' @name examlens-cdm
#' @rawNamespace S3method(CDM::IRT.data, dcm_fit, irt_data)
#' @rawNamespace S3method(CDM::IRT.irfprob, dcm_fit, irt_irfprob)
#' @rawNamespace S3method(CDM::IRT.likelihood, dcm_fit, irt_likelihood)
#' @rawNamespace S3method(CDM::IRT.posterior, dcm_fit, irt_posterior)
#' @rawNamespace S3method(CDM::IRT.expectedCounts, dcm_fit, irt_counts)
#' @rawNamespace S3method(CDM::IRT.factor.scores, dcm_fit, irt_scores)
#' @rawNamespace S3method(CDM::IRT.marginal_posterior, dcm_fit, irt_marginal)
#' @rawNamespace S3method(CDM::IRT.itemfit, dcm_fit, irt_item_fit)
#' @rawNamespace S3method(CDM::IRT.modelfit, dcm_fit, irt_model_fit)
#' @rawNamespace S3method(CDM::IRT.se, dcm_fit, irt_se)
NULL

counted_candidates <- function(fit) {
  select_candidates(fit$exam, which(is_counted(fit$exam)))
}

class_patterns <- function(fit) {
  q <- fit$exam$qmatrix
  patterns <- masters(allowed_classes(fit$model), ncol(q)) + 0
  colnames(patterns) <- colnames(q)
  patterns
}

with_classes <- function(x, fit) {
  allowed <- allowed_classes(fit$model) + 1L
  structure(x,
    theta = class_patterns(fit),
    prob.theta = group_proportions(fit)[allowed, ],
    G = length(fit$exam$sizes)
  )
}

irt_data <- function(object, ...) {
  candidates <- counted_candidates(object)
  structure(decode_responses(candidates$codes),
    weights = counting_weights(candidates),
    group = if (!is.null(candidates$group)) as.integer(candidates$group)
  )
}

irt_irfprob <- function(object, ...) {
  right <- dcm_item_probabilities(object)
  both <- array(rbind(1 - right, right), c(nrow(right), 2, ncol(right)),
    dimnames = list(rownames(right), c("Cat0", "Cat1"), colnames(right))
  )
  with_classes(both, object)
}

irt_posterior <- function(object, ...) {
  check_memory(
    16 * nobs(object) * 2^ncol(object$exam$qmatrix),
    "A matrix of candidates by classes"
  )
  posterior <- engine_score(object, counted_candidates(object), "posterior")
  allowed <- allowed_classes(object$model) + 1L
  with_classes(posterior[, allowed, drop = FALSE], object)
}

# With equal class proportions the posterior is the likelihood, but for its sum.
irt_likelihood <- function(object, ...) {
  flat <- object
  flat$parameters$proportions[] <- 1
  total <- engine_score(flat, counted_candidates(flat), "log_likelihood")
  with_classes(irt_posterior(flat) * exp(c(total)), object)
}

irt_counts <- function(object, ...) {
  allowed <- allowed_classes(object$model) + 1L
  items <- rownames(object$exam$qmatrix)
  call <- environment()
  groups <- lapply(rows_by_group(object$exam), function(rows) {
    counts <- counts_by_class(object, rows, call)
    rbind(counts$seen - counts$right, counts$right)[, allowed]
  })
  shape <- c(length(items), 2, length(allowed), length(groups))
  with_classes(array(unlist(groups), shape, list(items)), object)
}

irt_scores <- function(object, type = "MLE", ...) {
  check_choice(type, c("MLE", "MAP", "EAP"))
  if (type == "MLE") object$parameters$proportions[] <- 1
  posterior <- irt_posterior(object)
  patterns <- class_patterns(object)
  scores <- if (type == "EAP") {
    posterior %*% patterns
  } else {
    patterns[max.col(posterior, "first"), , drop = FALSE]
  }
  colnames(scores) <- paste0(type, ".skill", seq_len(ncol(scores)))
  structure(scores, type = type)
}

irt_marginal <- function(object, dim, ...) {
  theta <- class_patterns(object)[, dim, drop = FALSE]
  labels <- apply(theta, 1, paste, collapse = "")
  margins <- t(rowsum(t(irt_posterior(object)), labels))
  theta <- theta[match(colnames(margins), labels), , drop = FALSE]
  rownames(theta) <- colnames(margins)
  list(
    marg_post = margins, map = colnames(margins)[max.col(margins, "first")],
    theta = theta
  )
}

irt_item_fit <- function(object, ...) {
  table <- dcm_item_fit(object)
  stats::setNames(table$rmsd, table$item)
}

irt_model_fit <- function(object, ...) {
  result <- CDM::modelfit.cor2(
    irt_data(object), irt_posterior(object), irt_irfprob(object)
  )
  result$IRT.IC <- CDM::IRT.IC(object)
  result$objname <- "dcm_fit"
  structure(result, class = "IRT.modelfit.gdina")
}

irt_se <- function(object, ...) {
  tidy(object, conf.int = TRUE)
}
