# Learns from a fit's candidates how far its claims can be trusted.

# The traits are fitted to a matrix of items by items.
most_items_for_claims <- 2000

# A list with `classes`, the weight of the diagnostic model's reading; `traits`,
# the continuous model, unless that weight is 1; the `edges` of bands of scores;
# and the `least` probability of each kind of claim in each band. It is empty
# where nothing may be claimed, and NULL where the exam is too long to tell. It
# holds nothing of any candidate.
claim_rule <- function(fit) {
  q <- fit$exam$qmatrix
  if (!is.null(fit$rule) || nrow(q) > most_items_for_claims) {
    return(fit$rule)
  }
  if (ncol(q) == 1) {
    return(list())
  }
  ranked <- rank_candidates(fit)
  rows <- spread_over(ranked$rows, 1500)
  reading <- choose_reading(fit, rows, ranked$heights[rows])
  if (!has_distinct_traits(reading$pairs, q, reading$traits)) {
    return(list())
  }
  rule <- list(
    classes = reading$classes,
    traits = if (reading$classes < 1) reading$traits,
    edges = band_edges(ranked$shares)
  )
  c(rule, list(least = least_by_band(fit, rule, ranked)))
}

share_right <- function(candidates) {
  candidates$right / candidates$answered
}

# The counted `rows`, by their `shares` of right answers and then by likelihood,
# so that a selection does not depend on the order of the rows.
rank_candidates <- function(fit) {
  heights <- engine_score(fit, fit$exam, "log_likelihood")
  shares <- share_right(fit$exam)
  rows <- order(shares, heights)
  rows <- rows[is_counted(fit$exam)[rows]]
  list(rows = rows, shares = shares[rows], heights = heights)
}

spread_over <- function(rows, most) {
  if (length(rows) <= most) {
    rows
  } else {
    rows[ceiling(length(rows) * (seq_len(most) - 0.5) / most)]
  }
}

# Vuong's (1989) comparison, with Akaike's allowance for parameters. `heights`
# are the diagnostic model's log-likelihoods of the `rows`.
choose_reading <- function(fit, rows, heights) {
  q <- fit$exam$qmatrix
  sums <- engine_pairs(fit)
  candidates <- select_candidates(fit$exam, rows)
  weights <- proportions(counting_weights(candidates))
  surplus <- (class_parameters(fit) - nrow(q) - sum(q) - choose(ncol(q), 2)) /
    sum(fit$exam$sizes)
  best <- list(lead = Inf)
  for (guessing in c(0, 0.1, 0.2)) {
    pairs <- item_correlations(sums, guessing)
    traits <- fit_traits(pairs, q)
    rival <- score_traits(traits, candidates, fit)$log_likelihood
    leads <- heights - surplus - rival
    lead <- sum(weights * leads)
    if (lead >= best$lead) break
    error <- max(sqrt(sum((weights * (leads - lead))^2)), 1e-12)
    best <- list(
      lead = lead, classes = round(stats::pnorm(lead / error), 2),
      pairs = pairs, traits = traits
    )
    # No allowance for guessing makes up so much.
    if (lead > 0.1) break
  }
  best
}

# Another package's fit counts as saturated.
class_parameters <- function(fit) {
  if (inherits(fit, "dcm_fit")) {
    count_parameters(fit)
  } else {
    sum(lengths(fit$parameters))
  }
}

# The lowest scorers' claims are the least sure. Holding each band to the
# standard by itself keeps it among those who fail, wherever the cut lies.
band_edges <- function(sorted_shares) {
  unique(sorted_shares[ceiling(length(sorted_shares) / 2^(5:1))])
}

score_band <- function(shares, edges) {
  findInterval(shares, c(-Inf, edges), left.open = TRUE)
}

least_by_band <- function(fit, rule, ranked) {
  tops <- findInterval(c(-Inf, rule$edges, Inf), ranked$shares)
  members <- Map(function(below, count) {
    ranked$rows[below + spread_over(seq_len(count), 1000)]
  }, utils::head(tops, -1), diff(tops))
  candidates <- select_candidates(fit$exam, unlist(members))
  weights <- counting_weights(candidates)
  band <- rep(seq_along(members), lengths(members))
  Map(function(best, wanted) {
    vapply(seq_along(members), function(k) {
      least_chance(best$chance[band == k], weights[band == k], wanted)
    }, 1)
  }, likeliest_claims(fit, rule, candidates), wanted_chances(fit))
}

# What the claims' probabilities must average. It leaves room above 0.8 for
# models that are only nearly true, and for estimates from a small sample. The
# approximations flatter a weak candidate's strengths most.
wanted_chances <- function(fit) {
  thinness <- class_parameters(fit) / sum(fit$exam$sizes)
  c(strength = 0.86, weakness = 0.82) + min(0.1 * sqrt(thinness), 0.12)
}

# The lowest bar at which the claims that clear it are right often enough. No
# claim is more likely wrong than right.
least_chance <- function(chances, weights, wanted) {
  ranked <- order(-chances)
  mean <- cumsum((weights * chances)[ranked]) / cumsum(weights[ranked])
  max(min(chances[ranked][mean >= wanted], wanted), 0.5)
}
