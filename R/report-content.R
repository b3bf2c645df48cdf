# What candidates' reports say. The PDF and the HTML page only arrange this,
# and never see a probability.

standard_bars <- c("self", "minimum_passers", "passers", "all")

# What all reports of a batch have in common.
report_design <- function(profile, words, bars, layout, call) {
  attributes <- colnames(profile$mastery)
  colours <- safe_colours(length(attributes))
  domains <- list(
    letter = LETTERS[seq_along(attributes)],
    name = unname(words[paste("name:", attributes)]),
    description = unname(words[paste("description:", attributes)]),
    colour = colours, ink = unname(ink_on(colours))
  )
  domains$mention <- fill(words[["domain"]],
    name = domains$name, letter = domains$letter
  )
  list(
    words = words, domains = domains, bars = bars, layout = layout,
    titles = bar_titles(bars, words), logo = read_logo(words[["logo"]], call),
    direction = if (has_right_to_left(words[["limits"]])) "rtl" else "ltr"
  )
}

# Hebrew, Arabic and their neighbours in Unicode.
has_right_to_left <- function(text) {
  grepl("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]", text, perl = TRUE)
}

# `candidates` is candidate_table(), the only source of personal claims. The
# result has an element, or a last dimension, for each of `rows`: `slices` holds
# arrays of domains by bars by candidates.
report_content <- function(profile, candidates, rows, design) {
  slices <- report_slices(profile, rows, design)
  claims <- report_claims(
    candidates[rows, ], profile$mastery[rows, , drop = FALSE], slices, design
  )
  shown <- matrix(TRUE, length(design$bars), length(rows))
  shown[1, ] <- claims$self_bar
  readings <- lapply(seq_along(design$bars)[-1], read_group_bar,
    slices = slices, faint = claims$faint, design = design
  )
  list(
    result = result_lines(candidates[rows, ], profile$settings$cut, design),
    slices = slices, shown = shown,
    readings = do.call(rbind, c(list(read_self_bar(claims, design)), readings)),
    study = study_advice(claims, slices, design)
  )
}

# A report shows no interval, so a median's bootstrap samples are set aside.
report_slices <- function(profile, rows, design) {
  profile$references <- lapply(profile$references[design$bars[-1]], replace,
    "draws", list(NULL)
  )
  slices <- lay_out_profiles(profile, rows, design$words)
  lapply(slices[setdiff(names(slices), c("bar", "attribute"))], array,
    dim = c(ncol(profile$mastery), length(design$bars), length(rows))
  )
}

# A matrix of domains by candidates.
bar_of <- function(values, bar) {
  matrix(values[, bar, ], nrow(values))
}

column_extreme <- function(x, extreme) {
  c(do.call(extreme, asplit(x, 1)))
}

# Rows for the identifier, score, cut and decision; NA where there is none.
result_lines <- function(candidates, cut, design) {
  words <- design$words
  score <- candidates$score
  # Rounding must not carry a score onto the cut or across it.
  short <- signif(score, 6)
  moved <- which(sign(short - cut) != sign(score - cut))
  short[moved] <- score[moved]
  scores <- fill(words[["score"]], score = format_number(short, words))
  rbind(
    fill(words[["candidate"]], id = enc2utf8(id_text(candidates$id))),
    replace(scores, is.na(score), NA),
    if (!is.null(cut)) fill(words[["cut"]], cut = format_number(cut, words)),
    unname(words[c("failed", "passed")][candidates$passed + 1])
  )
}
