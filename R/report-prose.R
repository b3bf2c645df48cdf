# The sentences of a report: a reading of each bar, and what to study next.

# A template filled with each candidate's domains, or NA where they have none.
say <- function(design, key, domains, ...) {
  text <- fill(design$words[[key]], domains = domains, ...)
  replace(text, is.na(domains), NA)
}

join_sentences <- function(...) {
  spaced <- lapply(list(...), function(x) ifelse(is.na(x), "", paste0(x, " ")))
  trimws(do.call(paste0, spaced))
}

read_self_bar <- function(claims, design) {
  mention <- design$domains$mention
  named <- join_sentences(
    say(design, "self_weakness", mention[claims$weakness]),
    say(design, "self_strength", mention[claims$strength])
  )
  words <- design$words
  shown <- ifelse(nzchar(named), named, words[["self_unclear"]])
  left_out <- ifelse(nzchar(named),
    paste(named, words[["self_overruled"]]), words[["self_left_out"]]
  )
  ifelse(claims$self_bar, shown, left_out)
}

# Slices that differ by under 15% of an even share look alike, and are.
is_even <- function(slices, bar) {
  shares <- bar_of(slices$share, bar)
  spread <- column_extreme(shares, pmax) - column_extreme(shares, pmin)
  spread < max(0.15 / nrow(shares), 0.01)
}

read_group_bar <- function(bar, slices, faint, design) {
  percent <- bar_of(slices$percent, bar)
  smallest <- percent == column_extreme(percent, pmin)[col(percent)]
  named <- mention_domains(percent, smallest, Inf, design)
  text <- say(design, "group_smallest", named)
  text[is_even(slices, bar)] <- design$words[["group_even"]]
  replace(text, faint, design$words[["group_pattern"]])
}

# For each column, up to `most` of the `chosen` domains, smallest first.
mention_domains <- function(sizes, chosen, most, design) {
  sorted <- order(col(sizes), sizes)
  sorted <- sorted[chosen[sorted]]
  lists <- split(
    row(sizes)[sorted], factor(col(sizes)[sorted], seq_len(ncol(sizes)))
  )
  distinct <- unique(lists)
  phrases <- vapply(distinct, function(domains) {
    domains <- domains[seq_along(domains) <= most]
    if (length(domains) <= 3) {
      return(join_words(design$domains$mention[domains], design$words))
    }
    letters <- join_words(design$domains$letter[domains], design$words)
    fill(design$words[["several_domains"]], letters = letters)
  }, "")
  phrases[match(lists, distinct)]
}

study_advice <- function(claims, slices, design) {
  faint <- claims$faint
  weakness <- design$domains$mention[claims$weakness]
  gaps <- study_gaps(claims, slices, design)
  group <- design$words[paste("group:", design$bars[2])]
  then <- ifelse(is.na(weakness),
    say(design, "study_gaps", gaps, group = group),
    say(design, "study_next", gaps, group = group)
  )
  then[faint] <- say(design, "study_pattern", gaps, group = group)[faint]
  then[faint & !is.na(weakness)] <- NA
  then[is.na(weakness) & is.na(gaps)] <- design$words[["study_evenly"]]
  join_sentences(
    say(design, "study_weakness", weakness), then, design$words[["study_all"]]
  )
}

# The domains well under an even share on the first reference bar, apart from
# those that the report has named already.
study_gaps <- function(claims, slices, design) {
  if (length(design$bars) == 1) {
    return(rep(NA_character_, length(claims$weakness)))
  }
  shares <- bar_of(slices$share, 2)
  middle <- (column_extreme(shares, pmin) + 1 / nrow(shares)) / 2
  small <- shares <= middle[col(shares)] & !is_even(slices, 2)[col(shares)]
  for (named in claims[c("weakness", "strength")]) {
    small[stats::na.omit(cbind(named, seq_along(named)))] <- FALSE
  }
  mention_domains(shares, small, 3, design)
}
