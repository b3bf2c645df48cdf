#' Association of predicted probabilities with outcomes
#'
#' Of the \eqn{t} pairs of an event and a non-event among \eqn{N} observations,
#' \eqn{n_c} are concordant (the event has the higher probability) and \eqn{n_d}
#' discordant. Somers' D is \eqn{(n_c - n_d) / t}, gamma is
#' \eqn{(n_c - n_d) / (n_c + n_d)}, tau-a is
#' \eqn{(n_c - n_d) / (N (N - 1) / 2)}, and c, the area under the ROC curve,
#' is \eqn{(1 + D) / 2}. Observations count by their weights. Raters' effects
#' are left out of the probabilities.
#'
#' @inheritParams logit_tests
#' @param bin_width A number from 0 to 1. Probabilities in the same bin of this
#'   width are tied. 0 is exact; older versions of SAS used 0.002.
#' @return A data frame with one row: the percentages `concordant`, `discordant`
#'   and `tied`, then `pairs`, `somers_d`, `gamma`, `tau_a` and `c`.
#' @examples
#' logit_association(logit_fit(status ~ ethics + age, osce$candidates))
#' @export
logit_association <- function(fit, bin_width = 0) {
  check_logit_fit(fit)
  check_number(bin_width, 0, 1)
  ranks <- fit$log_odds
  if (bin_width > 0) ranks <- floor(stats::plogis(ranks) / bin_width)
  counts <- outcomes_by_rank(fit, ranks)
  below <- cumsum(counts$nonevents) - counts$nonevents
  above <- sum(counts$nonevents) - cumsum(counts$nonevents)
  concordant <- sum(counts$events * below)
  discordant <- sum(counts$events * above)
  pairs <- sum(counts$events) * sum(counts$nonevents)
  lead <- concordant - discordant
  new_table(
    concordant = 100 * concordant / pairs,
    discordant = 100 * discordant / pairs,
    tied = 100 * sum(counts$events * counts$nonevents) / pairs, pairs = pairs,
    somers_d = lead / pairs,
    gamma = if (lead == 0) 0 else lead / (concordant + discordant),
    tau_a = lead / choose(nobs.logit_fit(fit), 2), c = (1 + lead / pairs) / 2
  )
}

# The weight of `events` and `nonevents` at each distinct rank, lowest first.
outcomes_by_rank <- function(fit, ranks) {
  order <- order(ranks)
  last <- which(c(diff(ranks[order]) > 0, TRUE))
  weights <- case_weights(fit)[order]
  events <- weights * fit$outcome[order]
  list(
    events = diff(c(0, cumsum(events)[last])),
    nonevents = diff(c(0, cumsum(weights - events)[last]))
  )
}
