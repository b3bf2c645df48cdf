# From an answer key as boards keep it to a list: `item` (NULL without names),
# `accepted` (each item's right answers) and `status`.

unscored_statuses <- c("pretest", "withdrawn")
key_headings <- c("key", "answer", "correct", "correct answer")

read_key <- function(key, call) {
  if (is.data.frame(key) || is.matrix(key)) {
    rows <- key_rows(check_table(key, "key", call), call)
  } else if (length(key) > 0 && (is.atomic(key) || rlang::is_bare_list(key))) {
    joined <- vapply(as.list(key), function(answers) {
      paste(answer_text(plain_vector(answers)), collapse = "|")
    }, "")
    rows <- list(item = names(key), key = joined)
  } else {
    abort_argument(key, "a table of items and keys, or a vector", "key", call)
  }
  rows$key <- answer_text(rows$key)
  rows$status <- read_statuses(rows, call)
  if (!"scored" %in% rows$status) {
    abort_input(
      "{.arg key} has no item to score: all are pretest or withdrawn.", call
    )
  }
  gather_key(rows, call)
}

key_rows <- function(key, call) {
  column <- function(names) {
    index <- stats::na.omit(match_names(names, colnames(key), call))
    if (length(index) > 0) table_column(key, index[1], call)
  }
  answers <- column(key_headings)
  if (is.null(answers) && nrow(key) == 1) {
    return(wide_key_rows(key, call))
  }
  items <- column(c("item", "question")) %||% chosen_row_names(key)
  if (ncol(key) == 2 && is.null(column("status"))) {
    items <- items %||% table_column(key, 1, call)
    answers <- answers %||% table_column(key, 2, call)
  }
  if (is.null(answers) || is.null(items)) {
    abort_input(
      c(
        "{.arg key} needs the columns {.val item} and {.val key}.",
        i = "Its columns are: {list_some(colnames(key))}."
      ),
      call
    )
  }
  check_key_columns(key, call)
  list(item = id_text(items), key = answers, status = column("status"))
}

# Such a column, if it were ignored, would change scores in silence.
check_key_columns <- function(key, call) {
  pattern <- "^(key|answer).?[0-9]|^alt|pretest|withdrawn|^scored$"
  headings <- tolower(trim_text(colnames(key)))
  used <- match_names(c("status", key_headings), colnames(key), call)
  has_statuses <- vapply(seq_along(headings), function(index) {
    any(
      tolower(trim_text(table_column(key, index, call))) %in% unscored_statuses
    )
  }, TRUE)
  suspect <- colnames(key)[
    grepl(pattern, headings) |
      (has_statuses & !seq_along(headings) %in% used & ncol(key) > 2)
  ]
  if (length(suspect) > 0) {
    abort_input(
      c(
        "Can't use the column {.val {suspect[1]}} of {.arg key}.",
        i = "Write several accepted answers as {.val A|C}, and mark items as
             {.val {unscored_statuses}} in a column called {.val status}."
      ),
      call
    )
  }
}

# One row, laid out like a candidate's answers.
wide_key_rows <- function(key, call) {
  columns <- setdiff(seq_len(ncol(key)), find_id_column(key, NULL, call))
  cells <- lapply(columns, table_column, table = key, call = call)
  list(item = colnames(key)[columns], key = vapply(cells, answer_text, ""))
}

# The word may also stand in place of the key.
read_statuses <- function(rows, call) {
  status <- tolower(answer_text(rows$status %||% character(length(rows$key))))
  status[status %in% c("", "operational")] <- "scored"
  instead <- tolower(rows$key) %in% unscored_statuses
  status[instead] <- tolower(rows$key[instead])
  check_each(
    rows$status, !status %in% c("scored", unscored_statuses), "key$status",
    "scored, pretest, withdrawn or blank", call
  )
  status
}

# An item may have a row for each accepted answer.
gather_key <- function(rows, call) {
  labels <- trim_text(rows$item %||% as.character(seq_along(rows$key)))
  check_each(rows$item, is_blank(labels), "key", "named by item", call)
  item <- factor(labels, unique(labels))
  answers <- strsplit(rows$key, "\\s*([|;/,]| OR )\\s*")
  accepted <- lapply(split(answers, item), function(x) setdiff(unlist(x), ""))
  status <- lapply(split(rows$status, item), unique)
  faulty <- lengths(status) > 1 | (status == "scored" & lengths(accepted) == 0)
  if (any(faulty)) {
    abort_input(
      c(
        "Item {.val {levels(item)[faulty][1]}} has no key, or two statuses.",
        i = "Give it a key, or mark it as {.val pretest} or {.val withdrawn}."
      ),
      call
    )
  }
  list(
    item = if (!is.null(rows$item)) levels(item), accepted = unname(accepted),
    status = unlist(status, use.names = FALSE)
  )
}

# Answers as they are compared: trimmed, in capitals, and "" for none.
answer_text <- function(x) {
  text <- toupper(trim_text(id_text(x)))
  replace(text, is.na(x), "")
}
