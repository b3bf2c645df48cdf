# Which strength and weakness a candidate may be told of.
#
# A weakness is right if the attribute is not mastered while another is; or, if
# ability is continuous, if it lies a quarter of a standard deviation below the
# candidate's own mean. A strength likewise. A claim_rule() says which reading
# holds, and how probable a claim must be.

# Columns for rdp_candidates(), with attributes as positions.
claims_of <- function(cohort) {
  extremes <- cpp_rdp_extremes(cohort$mastery, cohort$relative)
  rule <- if (!is.null(cohort$fit)) claim_rule(cohort$fit)
  if (is.null(rule)) {
    # The allowance keeps 0.95 less 0.25 from falling short by rounding.
    return(claims_by_extremes(extremes, 0.7 - 1e-12))
  }
  if (is.null(rule$least)) {
    return(claims_by_extremes(extremes, Inf))
  }
  best <- likeliest_claims(cohort$fit, rule, cohort)
  band <- score_band(share_right(cohort), rule$edges)
  list(
    strongest = data.table::fcoalesce(
      best$strength$attribute, extremes$strongest
    ),
    weakest = data.table::fcoalesce(best$weakness$attribute, extremes$weakest),
    contrast = extremes$contrast,
    strength_clear = clears(best$strength$chance, rule$least$strength[band]),
    weakness_clear = clears(best$weakness$chance, rule$least$weakness[band]),
    strength_probability = best$strength$chance,
    weakness_probability = best$weakness$chance
  )
}

clears <- function(x, least) {
  data.table::fcoalesce(x >= least, FALSE)
}

# The contrast is a lower bound on the probability that one attribute is
# mastered and another is not.
claims_by_extremes <- function(extremes, least_contrast) {
  clear <- clears(extremes$contrast, least_contrast)
  unknown <- rep(NA_real_, length(clear))
  c(extremes, list(
    strength_clear = clear, weakness_clear = clear,
    strength_probability = unknown, weakness_probability = unknown
  ))
}

# For each kind of claim, each candidate's likeliest `attribute` and its
# `chance`. Traits that lack two items of their own can be rotated almost
# freely, so there a claim is no more probable than the classes make it.
likeliest_claims <- function(fit, rule, candidates) {
  q <- fit$exam$qmatrix
  anchored <- all(colSums(q[rowSums(q) == 1, , drop = FALSE]) >= 2)
  classes <- if (rule$classes > 0 || !anchored) score_classes(fit, candidates)
  traits <- if (rule$classes < 1) score_traits(rule$traits, candidates, fit)
  cpp_rdp_claims(
    classes$mastery, classes$heights, traits$deviation, traits$error,
    rule$classes, anchored, candidates$answered
  )
}

# As ClassReading in src/rdp/claims.h describes. Another package's own
# probabilities are not used, since late candidates have none.
score_classes <- function(fit, candidates) {
  classes <- 2^ncol(fit$exam$qmatrix)
  only <- lapply(c(1, classes), function(class) {
    parameters <- fit$parameters
    kept <- seq_len(classes) == class
    parameters$proportions <- pmax(parameters$proportions, 1e-100) * kept
    parameters
  })
  sets <- c(list(fit$parameters), only)
  ours <- if (inherits(fit, "dcm_fit")) candidates$mastery
  list(
    mastery = ours %||% engine_score(fit, candidates, "mastery"),
    heights = engine_score(fit, candidates, "log_likelihood", sets)
  )
}
