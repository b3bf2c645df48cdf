#' Reliability of attributes and of whole profiles
#'
#' With \eqn{p} a candidate's mastery probability and \eqn{E} the mean over
#' candidates, the prevalence is \eqn{E[p]}. Templin and Bradshaw's reliability
#' is the tetrachoric correlation between two independent testings, whose table
#' is \eqn{E[p^2]}, \eqn{E[p(1-p)]}, \eqn{E[p(1-p)]} and \eqn{E[(1-p)^2]}.
#'
#' A candidate is classified as a master from \eqn{p > 0.5}, and as a whole into
#' their most probable class. Accuracy is the probability that this is right.
#' Consistency is the probability that a parallel test would classify them
#' alike: over classes, the proportion times the sum of the squared chances of
#' each classification (Johnson and Sinharay). It runs high where classes hold
#' only a few candidates each.
#'
#' @param fit A fit from [dcm_fit()], GDINA or CDM.
#' @param by A string: `"attribute"` or `"profile"`.
#' @return A data frame with `attribute`, `prevalence`, `templin_bradshaw`,
#'   `accuracy` and `consistency`; for whole profiles, one row with the last
#'   two.
#' @references Templin and Bradshaw (2013). Measuring the reliability of
#'   diagnostic classification model examinee estimates. *Journal of
#'   Classification*, 30, 251-275.
#'
#'   Johnson and Sinharay (2018). Measures of agreement to assess
#'   attribute-level classification accuracy and consistency for cognitive
#'   diagnostic assessments. *Journal of Educational Measurement*, 55, 635-664.
#' @examples
#' fit <- dcm_fit(licensure$responses, licensure$qmatrix)
#' dcm_reliability(fit)
#' dcm_reliability(fit, "profile")
#' @export
dcm_reliability <- function(fit, by = "attribute") {
  fit <- as_fit(fit)
  switch(check_choice(by, c("attribute", "profile")),
    attribute = attribute_reliability(fit),
    profile = profile_reliability(fit)
  )
}

attribute_reliability <- function(fit) {
  everyone <- mastery_matrix(fit)
  counted <- is_counted(fit$exam)
  p <- everyone[counted, , drop = FALSE]
  weights <- proportions(counting_weights(fit$exam)[counted])
  mean_of <- function(x) drop(weights %*% x)
  new_table(
    attribute = colnames(p), prevalence = mean_of(p),
    templin_bradshaw = tetrachoric(mean_of(p), mean_of(p * (1 - p))),
    accuracy = 0.5 + mean_of(abs(p - 0.5)),
    consistency = attribute_consistency(fit, counted & everyone > 0.5)
  )
}

# An E-step over those classified one way counts them in each class. The fewer
# of the two ways is the quicker.
attribute_consistency <- function(fit, classified) {
  everyone <- engine_counts(fit)$classes
  apply(classified, 2, function(is_master) {
    fewer <- if (mean(is_master) < 0.5) is_master else !is_master
    some <- engine_counts(fit, as.double(fewer))$classes
    alike <- (some^2 + (everyone - some)^2) / everyone
    sum(alike[everyone > 0]) / sum(everyone)
  })
}

profile_reliability <- function(fit) {
  modes <- modal_classes(fit)
  weights <- counting_weights(fit$exam)
  sizes <- matrix(engine_counts(fit)$classes, 2^ncol(fit$exam$qmatrix))
  groups <- rows_by_group(fit$exam)
  alike <- vapply(seq_along(groups), function(group) {
    profile_agreement(fit, groups[[group]], modes$class, sizes[, group])
  }, 0)
  new_table(
    accuracy = sum(weights * modes$probability, na.rm = TRUE) / sum(weights),
    consistency = sum(alike) / sum(weights)
  )
}

# Candidates come in the order of their classification, so only the last one's
# mass in each class has to be carried on to the next few.
profile_agreement <- function(fit, rows, modal, sizes) {
  weights <- counting_weights(fit$exam)
  inverse <- ifelse(sizes > 0, 1 / sizes, 0)
  add_rows <- function(total, posterior, rows) {
    mass <- rowsum(posterior * weights[rows], modal[rows])
    before <- if (identical(modal[rows[1]], total$class)) total$mass else 0
    mass[1, ] <- mass[1, ] + before
    list(
      sum = total$sum + sum(mass^2 %*% inverse) - sum(before^2 * inverse),
      class = modal[rows[length(rows)]], mass = mass[nrow(mass), ]
    )
  }
  fold_posterior(fit, rows[order(modal[rows])], list(sum = 0), add_rows)$sum
}

# Both margins equal the prevalence, so one off-diagonal cell decides it. That
# cell is concave in the correlation's arc cosine, so Newton's steps from 0 rise
# to the root without passing it.
tetrachoric <- function(prevalence, disagreement) {
  varies <- pmin(prevalence, 1 - prevalence) >= 1e-10
  threshold <- stats::qnorm(ifelse(varies, prevalence, 0.5))
  angle <- cell <- numeric(length(threshold))
  for (iteration in 1:100) {
    slope <- exp(-threshold^2 / (1 + cos(angle))) / (2 * pi)
    step <- (disagreement - cell) / slope
    angle <- pmin(angle + step, pi / 2)
    if (all(abs(step) < 1e-8)) break
    cell <- pbivnorm::pbivnorm(threshold, -threshold, -cos(angle))
  }
  ifelse(varies, cos(angle), NA_real_)
}
