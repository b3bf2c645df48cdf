#' Score answers against a key
#'
#' Turns answers such as A, B, C and D into the 0 and 1 that [dcm_fit()] takes.
#' Letter case and outer spaces do not matter.
#'
#' A blank or `NA` is an omitted answer, unless `not_presented` includes `""`. A
#' candidate who answered nothing at all is unscored, not given 0. Several marks
#' on one item, such as `AC`, are wrong unless the key is `AC`. Any value that
#' is neither an option nor a declared code is an error.
#'
#' @param answers A data frame or matrix with a row for each candidate and a
#'   column for each item. Other columns, such as official scores and decisions,
#'   are kept as they are.
#' @param key A data frame with the columns `item`, `key` and, optionally,
#'   `status` (`"scored"`, `"pretest"` or `"withdrawn"`); a table of one row
#'   with a column for each item; or a vector or list named by item. Several
#'   accepted answers are separated by `|`, `/`, `,`, `;` or `or`, or have a row
#'   each. A key without names is matched by position, and needs an entry for
#'   every column but the identifiers.
#' @inheritParams dcm_fit
#' @param omitted A string: an omitted answer is `"wrong"` (0) or `"missing"`
#'   (`NA`). It must be given if over a third of 30 or more candidates left an
#'   item blank, since that suggests that they never saw it.
#' @param omit_codes,not_presented Vectors of the codes that mean that an item
#'   was omitted, and that it was not presented (always `NA`), such as `"-"` or
#'   `9`.
#' @param options A vector of the possible answers. With `NULL`, they are A to E
#'   for an item keyed with letters up to H, 1 to 5 for one keyed with digits
#'   (or up to the highest such key), and anything for other items.
#' @return `answers` as a data frame, with 0, 1 or `NA` in each item's column.
#'   Pretest and withdrawn items are `NA` throughout, so that they count in no
#'   model or score even if the Q-matrix lists them.
#' @examples
#' answers <- data.frame(
#'   id = c("007", "008"), Q1 = c("a", "B"), Q2 = c("C", ""),
#'   Q3 = c("D", "n/p"), Q4 = c("A", "B")
#' )
#' key <- c(Q1 = "A", Q2 = "B|C", Q3 = "D", Q4 = "pretest")
#' score_responses(answers, key, not_presented = "n/p")
#' @export
score_responses <- function(answers, key, id = NULL, omitted = "wrong",
                            omit_codes = NULL, not_presented = NULL,
                            options = NULL) {
  call <- environment()
  unsaid <- missing(omitted) && is.null(not_presented)
  check_choice(omitted, c("wrong", "missing"))
  sheet <- read_answer_sheet(answers, key, id, call)
  codes <- answer_codes(omit_codes, not_presented, options, sheet$key, call)
  scored <- which(sheet$key$status == "scored")
  marks <- lapply(scored, mark_item, sheet, codes, call)
  table <- sheet$table
  absent <- which(do.call(pmin.int, marks) > 2L)
  if (length(absent) > 0) marks <- lapply(marks, replace, absent, 4L)
  omissions <- vapply(marks, function(mark) tabulate(mark, 3L)[3], 0L)
  present <- nrow(table) - length(absent)
  if (unsaid) check_few_omissions(omissions, present, sheet, scored, call)
  values <- c(0L, 1L, if (omitted == "wrong") 0L else NA, NA)
  columns <- rep(list(rep(NA_integer_, nrow(table))), length(sheet$columns))
  columns[scored] <- lapply(marks, function(mark) values[mark])
  table[sheet$columns] <- columns
  report_scoring(sheet, sum(omissions), omitted, length(absent))
  table
}

read_answer_sheet <- function(answers, key, id, call) {
  check_table(answers, "answers", call)
  key <- read_key(key, call)
  id_column <- find_id_column(answers, id, call)
  ids <- read_identifiers(answers, id_column, call)
  table <- as.data.frame(answers)
  if (is.null(key$item)) {
    columns <- setdiff(seq_len(ncol(table)), id_column)
    check_key_length(length(key$status), length(columns), call)
    key$item <- names(table)[columns]
  } else {
    # The answer file may leave out items that are not scored.
    kept <- key$status == "scored" |
      !is.na(match_names(key$item, names(table), call))
    key <- lapply(key, `[`, kept)
    columns <- find_item_columns(key$item, table, "answers", call)
  }
  list(table = table, id = ids, key = key, columns = columns)
}

check_key_length <- function(keys, columns, call) {
  if (keys != columns) {
    abort_input(
      c(
        "{.arg key} has {keys} unnamed entr{?y/ies} for {columns} column{?s} of
         answers.",
        i = "Name each entry after its item."
      ),
      call
    )
  }
}

answer_codes <- function(omit_codes, not_presented, options, key, call) {
  given <- list(
    omit_codes = omit_codes, not_presented = not_presented, options = options
  )
  codes <- Map(function(x, arg) {
    if (!is.null(x) && !is.atomic(x)) abort_argument(x, "a vector", arg, call)
    if (!is.null(x)) answer_text(plain_vector(x))
  }, given, names(given))
  keys <- unlist(key$accepted[key$status == "scored"])
  meanings <- unlist(lapply(c(codes[1:2], list(keys)), unique))
  if (anyDuplicated(meanings) > 0) {
    abort_input(
      "{.val {meanings[anyDuplicated(meanings)]}} can be only one of: a right
       answer, a code in {.arg omit_codes}, a code in {.arg not_presented}.",
      call
    )
  }
  up_to_key <- function(all) all[seq_len(max(5, which(all %in% keys)))]
  usual <- list(letters = up_to_key(LETTERS[1:8]), digits = up_to_key(1:9))
  c(codes, usual)
}

# For each candidate: 1 wrong, 2 right, 3 omitted or 4 not presented.
mark_item <- function(item, sheet, codes, call) {
  accepted <- sheet$key$accepted[[item]]
  given <- given_answers(sheet, item, codes, call)
  distinct <- unique(given)
  text <- answer_text(distinct)
  options <- codes$options %||% usual_options(accepted, codes)
  chosen <- as_marks(text, options)
  mark <- 1L + chosen %in% as_marks(accepted, options)
  mark[is.na(chosen)] <- NA
  mark[text %in% accepted] <- 2L
  mark[text %in% c("", codes$omit_codes)] <- 3L
  mark[text %in% codes$not_presented] <- 4L
  places <- match(given, distinct)
  marks <- mark[places]
  name <- sheet$key$item[item]
  if (anyNA(mark)) abort_answer(given, match(NA, marks), name, options, call)
  if (length(options) > 0 && all(nchar(options) == 1)) {
    counts <- tabulate(places, length(distinct)) * (mark <= 2L)
    several <- sum(counts[which(nchar(chosen) > 1)])
    check_key_form(accepted, several, sum(counts), name, call)
  }
  marks
}

# A labelled column is read by its labels where the key is written in them. Its
# codes for missing are omissions, unless they are declared as not presented.
given_answers <- function(sheet, item, codes, call) {
  column <- sheet$table[[sheet$columns[item]]]
  given <- table_column(sheet$table, sheet$columns[item], call)
  if (!inherits(column, "haven_labelled")) {
    return(given)
  }
  labels <- attr(column, "labels")
  if (all(sheet$key$accepted[[item]] %in% answer_text(names(labels)))) {
    labelled <- !is.na(given) & given %in% labels
    given[labelled] <- names(labels)[match(given[labelled], labels)]
  }
  stored <- answer_text(as.vector(unclass(column)))
  declared <- stored %in% c(codes$omit_codes, codes$not_presented)
  replace(given, declared, stored[declared])
}

usual_options <- function(accepted, codes) {
  if (all(grepl("^A?B?C?D?E?F?G?H?$", accepted))) {
    union(codes$letters, unlist(strsplit(accepted, "")))
  } else if (all(accepted %in% 1:9)) {
    as.character(codes$digits)
  }
}

# An option as it is, several marks in order ("C, A" is "AC"), or else NA.
as_marks <- function(text, options) {
  other <- !text %in% options
  if (is.null(options) || !any(other)) {
    return(text)
  }
  marks <- strsplit(gsub("[ ,;/|+]", "", text[other]), "")
  sorted <- vapply(marks, function(mark) {
    valid <- length(mark) > 0 && all(mark %in% options) && !anyDuplicated(mark)
    if (valid) paste(intersect(options, mark), collapse = "") else NA_character_
  }, "")
  replace(text, other, sorted)
}

abort_answer <- function(given, row, item, options, call) {
  abort_input(
    c(
      "Item {.val {item}} has {describe_value(given[row])} in row {row}, but its
       options are {list_some(options)}.",
      i = "If that is a code, give it in {.arg omit_codes} or
           {.arg not_presented}. If it is an answer, list the possible answers
           in {.arg options}."
    ),
    call
  )
}

# "AC" asks for both marks and "A,C" for either. The share of answers with
# `several` marks shows when a key means the other.
check_key_form <- function(accepted, several, answers, item, call) {
  share <- several / answers
  wants_several <- any(nchar(accepted) > 1)
  mistaken <- if (wants_several) share < 0.1 else share > 0.25
  if (answers >= 30 && mistaken) {
    abort_input(
      c(
        "The key of item {.val {item}} asks for
         {if (wants_several) 'several marks' else 'one mark'}, but
         {round(100 * share)}% of its answers have several.",
        i = "Write {.val A|C} to accept either answer, and {.val AC} to ask for
             both."
      ),
      call
    )
  }
}

check_few_omissions <- function(omissions, candidates, sheet, scored, call) {
  if (candidates >= 30 && any(omissions > candidates / 3)) {
    abort_input(
      c(
        "{max(omissions)} of {candidates} candidates left item
         {.val {sheet$key$item[scored[which.max(omissions)]]}} blank. Did they
         see it?",
        i = "Set {.arg omitted} to {.val wrong} if they did, or to
             {.val missing} if blanks are items that were not presented."
      ),
      call
    )
  }
}

report_scoring <- function(sheet, omissions, omitted, absent) {
  unscored <- Filter(length, split(sheet$key$item, sheet$key$status))
  unscored <- unscored[intersect(unscored_statuses, names(unscored))]
  notes <- c(
    sprintf(
      "Not scored, as %s: %s.", names(unscored), vapply(unscored, list_some, "")
    ),
    if (omissions > 0) {
      paste0(count_of(omissions, "omitted answer"), " taken as ", omitted, ".")
    },
    if (absent > 0) {
      paste(count_of(absent, "candidate"), "unscored, with no answers.")
    }
  )
  for (note in notes) cli::cli_inform(c(i = "{note}"))
}
