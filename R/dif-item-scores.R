# The matching scores that are made from items' responses.

# What every matching score on these anchors is made from.
score_basis <- function(sheet, anchors) {
  is_anchor <- sheet$units %in% anchors
  counts <- cpp_count_by_item(sheet$responses)
  total <- total_score(sheet, as.double(is_anchor), counts)
  list(is_anchor = is_anchor, counts = counts, total = total)
}

# Sheets for `units`, each with its matching score. Anchors share one score,
# unless they are left out of it. `basis` is a score_basis().
item_sheets <- function(sheet, match, basis, units = sheet$units) {
  tested <- sheet$units %in% units
  if (match == "supplied") {
    return(list(with_units(sheet, tested)))
  }
  worth <- if (match == "weighted") discriminations(sheet, basis) else 1
  scored <- function(units, counted) {
    score <- if (match == "total" && identical(counted, basis$is_anchor)) {
      basis$total
    } else {
      total_score(sheet, worth * counted, basis$counts)
    }
    part <- with_units(sheet, units)
    part$scores <- rlang::set_names(list(score), paste(match, "score"))
    if (anyNA(score)) take_candidates(part, which(!is.na(score))) else part
  }
  shares <- tested & basis$is_anchor & match != "rest"
  c(
    if (any(shares)) list(scored(shares, basis$is_anchor)),
    lapply(which(tested & !shares), function(item) {
      scored(item, replace(basis$is_anchor, item, match != "rest"))
    })
  )
}

with_units <- function(sheet, units) {
  sheet$responses <- NULL
  if (!isTRUE(all(units) && is.logical(units))) {
    sheet$units <- sheet$units[units]
    sheet$outcome <- sheet$outcome[, units, drop = FALSE]
  }
  sheet
}

# Whole numbers; NA for a candidate who answered none of the items that count.
total_score <- function(sheet, worth, counts) {
  score <- cpp_sum_over_items(sheet$responses, worth, 1L)
  if (any(counts$answered[worth > 0] < length(score))) {
    # The prior keeps an item that nobody got right from being worth nothing.
    expected <- worth * (counts$right + 0.5) / (counts$answered + 1) *
      (counts$answered > 0)
    taken <- sum(expected) - cpp_sum_over_items(sheet$responses, expected, 2L)
    score <- pmin(score * sum(expected) / taken, sum(worth))
    score[taken < 1e-9] <- NA
  }
  as.integer(score + 0.5)
}

# Counts of `wrong` and `right` answers: classes by items.
tally_items <- function(codes, classes, count, weights) {
  sums <- cpp_tally_by_class(codes, classes, count, weights)
  dim(sums) <- c(2, length(sums) / 2)
  list(wrong = matrix(sums[1, ], count), right = matrix(sums[2, ], count))
}

# In proportion to r / sqrt(1 - r^2), the slope of the normal ogive (Lord and
# Novick, 1968), where r is the biserial correlation with the other anchors.
discriminations <- function(sheet, basis) {
  is_anchor <- basis$is_anchor
  total <- basis$total
  if (anyNA(total)) total[is.na(total)] <- as.integer(mean(total, na.rm = TRUE))
  tally <- tally_items(
    sheet$responses, total + 1L, max(total) + 1L, sheet$weights
  )
  scores <- row(tally$wrong) - 1
  rests <- scores - rep(is_anchor, each = nrow(scores))
  n <- colSums(tally$wrong + tally$right)
  p <- colSums(tally$right) / n
  mean <- colSums(tally$wrong * scores + tally$right * rests) / n
  square <- colSums(tally$wrong * scores^2 + tally$right * rests^2) / n
  covariance <- colSums(tally$right * rests) / n - p * mean
  r <- covariance / sqrt(pmax(square - mean^2, 0)) /
    stats::dnorm(stats::qnorm(p))
  r <- pmin(pmax(r, 0.01, na.rm = TRUE), 0.9)
  slopes <- r / sqrt(1 - r^2)
  slopes / mean(slopes[is_anchor])
}
