# Which strength and weakness a report names, and whether it shows the self bar.

# Below this everywhere, the self bar is a ratio of negligible numbers.
faint_mastery <- 0.1

# For each of `candidates`, rows of candidate_table(): the positions of their
# `weakness` and `strength` or NA, and whether they are `faint` and get a
# `self_bar`.
report_claims <- function(candidates, mastery, slices, design) {
  attributes <- colnames(mastery)
  faint <- rowSums(mastery >= faint_mastery) == 0
  claims <- personal_claims(
    candidates, attributes, bar_of(slices$percent, 1), !faint
  )
  unshown <- candidates$weakness_clear & is.na(claims$weakness)
  overruling <- overruling_weakness(
    match(candidates$weakest, attributes), unshown, slices, faint, design
  )
  overruled <- !is.na(overruling)
  list(
    weakness = ifelse(overruled, overruling, claims$weakness),
    strength = replace(claims$strength, overruled, NA), faint = faint,
    self_bar = (!faint | design$layout == "paper") & !overruled
  )
}

# Positions of the domains to name, or NA. A claim is made only if the self bar
# bears it out, so that no rule behind the flags can set words against bars.
personal_claims <- function(candidates, attributes, percent, informative) {
  low <- column_extreme(percent, pmin)
  high <- column_extreme(percent, pmax)
  borne_out <- function(named, clear, extreme) {
    domain <- match(named, attributes)
    agrees <- percent[cbind(domain, seq_along(domain))] == extreme
    replace(domain, !(clear & agrees & informative & low < high) %in% TRUE, NA)
  }
  list(
    weakness = borne_out(candidates$weakest, candidates$weakness_clear, low),
    strength = borne_out(candidates$strongest, candidates$strength_clear, high)
  )
}

# A clear weakness that the self bar does not show is better evidence than that
# bar, whose smallest share mostly follows a domain's length. So the bar makes
# way, if other bars remain and none has the domain as its largest slice.
overruling_weakness <- function(domain, unshown, slices, faint, design) {
  named <- unshown & design$layout == "safe" & length(design$bars) > 1
  for (bar in seq_along(design$bars)[-1]) {
    percent <- bar_of(slices$percent, bar)
    own <- percent[cbind(domain, seq_along(domain))]
    named <- named & (faint | own < column_extreme(percent, pmax))
  }
  replace(domain, !named %in% TRUE, NA)
}
