# Subscores and half tests, from response codes and a Q-matrix.

read_subscore_exam <- function(data, qmatrix, id, call, besides = NULL) {
  exam <- read_exam(data, qmatrix, id, call, besides)
  if (ncol(exam$qmatrix) < 2) {
    abort_input("Subscores need two attributes in {.arg qmatrix}.", call)
  }
  for (note in exam_notes(exam)) cli::cli_inform(c(i = "{note}"))
  exam
}

# Matrices `right` and `answered`, of candidates by the columns of `q`.
count_by_attribute <- function(codes, q) {
  lapply(cpp_count_by_attribute(codes, q), `colnames<-`, colnames(q))
}

# NaN where a candidate saw none of an attribute's items.
proportions_right <- function(codes, q) {
  counts <- count_by_attribute(codes, q)
  counts$right / counts$answered
}

scale_subscores <- function(scores, scale) {
  if (scale == "proportion") {
    return(scores)
  }
  spread <- apply(scores, 2, stats::sd)
  base::scale(scores, scale = ifelse(spread > 0, spread, 1))
}

# TRUE for the items of the first half. An item is in one half for all of its
# attributes, or the halves would share its error. Items of one attribute
# alternate; those of several go first, each to the half that lacks them more.
first_half <- function(q) {
  lead <- numeric(ncol(q))
  first <- logical(nrow(q))
  for (item in order(-rowSums(q))) {
    first[item] <- sum(lead * q[item, ] / colSums(q)) <= 0
    lead <- lead + q[item, ] * if (first[item]) 1 else -1
  }
  first
}

why_no_halves <- function(q, first) {
  short <- colnames(q)[colSums(q * first) == 0 | colSums(q * !first) == 0]
  if (length(short) > 0) {
    paste0("Too few items to split in two: ", list_some(short), ".")
  }
}
