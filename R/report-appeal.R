#' The analyst's worksheet for an appeal
#'
#' Follows one candidate from their scored answers, through their mastery
#' probabilities, to each share. It ends with a record of the analysis. It shows
#' probabilities, so it is not for the candidate.
#'
#' @param profile A result of [rdp()], made from a fit or a frozen model.
#' @param id One candidate's identifier.
#' @param files A character vector of the input files' paths, to be hashed.
#' @param x,object A result of `rdp_worksheet()`.
#' @param ... Not used.
#' @return `rdp_worksheet()`: a list of class `rdp_worksheet`, with the tables
#'   `candidate`, `items`, `domains`, `shares` and `record`. `tidy()` gives
#'   `shares`, in which each share is its `weight` over its bar's sum, and
#'   `summary()` gives `domains`.
#'
#'   `rdp_record()`: a data frame with `entry` and `value`: versions, SHA-256
#'   hashes, settings and exclusions.
#' @examples
#' profile <- rdp(dcm_fit(licensure$responses, licensure$qmatrix), cut = 47)
#' rdp_worksheet(profile, "C0091")
#' @export
rdp_worksheet <- function(profile, id, files = NULL) {
  call <- environment()
  check_profile(profile)
  if (length(id) != 1) abort_argument(id, "one identifier", "id", call)
  row <- plotted_rows(profile, id, call)
  if (is.null(profile$codes)) {
    abort_input("A profile made from a table holds no answers.", call)
  }
  q <- profile$fit$exam$qmatrix
  codes <- profile$codes[row, , drop = FALSE]
  counts <- count_by_attribute(codes, q)
  fields <- list(
    candidate = candidate_table(profile)[row, ],
    items = new_table(
      item = rownames(q), response = c(decode_responses(codes)),
      measures = apply(q == 1L, 1, function(own) toString(colnames(q)[own]))
    ),
    domains = new_table(
      attribute = colnames(q), answered = c(counts$answered),
      right = c(counts$right), mastery = profile$mastery[row, ]
    ),
    shares = share_steps(profile, row), record = rdp_record(profile, files)
  )
  new_result(fields, "rdp_worksheet")
}

share_steps <- function(profile, row) {
  shares <- share_table(profile, row)
  mastery <- rep_len(profile$mastery[row, ], nrow(shares))
  centers <- unlist(lapply(profile$references, `[[`, "center"))
  center <- c(rep(NA, ncol(profile$mastery)), centers)
  gap <- mastery - center
  weight <- if (profile$settings$transform == "exp") exp(gap) else gap + 1
  new_table(
    bar = shares$bar, attribute = shares$attribute, mastery = mastery,
    center = center, weight = ifelse(is.na(center), mastery, weight),
    share = shares$share
  )
}

#' @rdname rdp_worksheet
#' @export
rdp_record <- function(profile, files = NULL) {
  check_profile(profile)
  for (file in files) check_file(check_string(file, "files"), environment())
  exam <- profile$fit$exam
  hash <- function(x) if (!is.null(x)) cli::hash_sha256(toString(c(x)))
  entries <- c(
    examlens = format(utils::packageVersion("examlens")), R = R.version.string,
    vapply(rlang::set_names(as.character(files)), cli::hash_file_sha256, ""),
    responses = if (!is.null(exam)) cli::hash_raw_sha256(c(profile$codes)),
    qmatrix = hash(c(unlist(dimnames(exam$qmatrix)), exam$qmatrix)),
    scores = hash(c(id_text(profile$id), profile$score, profile$passed)),
    model = record_lines(profile$fit$model),
    control = record_lines(profile$fit$control),
    profile = record_lines(profile$settings),
    reference = vapply(profile$references, describe_reference, ""),
    left_out = record_lines(exam$left_out),
    left_out.candidates = toString(id_text(profile$id[!is_scored(profile)]))
  )
  new_table(entry = names(entries), value = entries)
}

# A setting that all items or attributes share is given once.
record_lines <- function(settings) {
  vapply(Filter(length, unclass(settings)), function(x) {
    toString(if (length(unique(c(x))) == 1) x[1] else x)
  }, "")
}

#' @rdname rdp_worksheet
#' @export
tidy.rdp_worksheet <- function(x, ...) {
  x$shares
}

#' @rdname rdp_worksheet
#' @export
summary.rdp_worksheet <- function(object, ...) {
  object$domains
}

#' @rdname rdp_worksheet
#' @export
print.rdp_worksheet <- function(x, ...) {
  print_table("Worksheet for the analyst, not for the candidate", x$candidate)
  print_table("1. Scored answers", x$items)
  print_table("2. Mastery probabilities, given all the answers", x$domains, 6)
  print_table("3. Shares: each weight over the sum for its bar", x$shares, 6)
  print_lines("", "Record", paste0(x$record$entry, ": ", x$record$value))
  invisible(x)
}
