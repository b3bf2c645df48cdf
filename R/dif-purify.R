max_purification_rounds <- 20L

# Repeats analyse(anchors), which returns a list with `tests`, without the
# flagged anchors.
purified <- function(settings, analyse) {
  tried <- list(settings$anchors)
  repeat {
    result <- c(analyse(tried[[1]]), list(anchors = tried[[1]]))
    if (!settings$purify) {
      return(result)
    }
    flagged <- result$tests$unit[is_flag(result$tests$verdict)]
    anchors <- setdiff(settings$anchors, flagged)
    ended <- purification_end(anchors, tried)
    if (!is.null(ended)) {
      result$purification <- list(rounds = length(tried), ended = ended)
      return(result)
    }
    tried <- c(list(anchors), tried)
  }
}

purification_end <- function(anchors, tried) {
  seen <- vapply(tried, identical, TRUE, anchors)
  if (seen[1]) {
    "settled"
  } else if (any(seen)) {
    "cycled"
  } else if (length(anchors) < 2) {
    "ran out of anchors"
  } else if (length(tried) == max_purification_rounds) {
    "reached its limit"
  }
}
