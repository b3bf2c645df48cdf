#' Write candidates' score reports
#'
#' One page for each candidate: the overall result, the bars of their relative
#' diagnostic profile with a reading of each, what to study next, and what the
#' shares do not mean. Run [rdp_check()] on the form first.
#'
#' A report shows no probability, no mastery decision and nothing of another
#' candidate. It names a strength or a weakness only if [rdp_candidates()] calls
#' it clear, and never against the candidate's own bar. That bar is
#' left out where it would mislead: if its smallest slice is not the clear
#' weakness, or if every mastery probability is below 0.10. In that last case
#' other advice is drawn from the reference group.
#'
#' A file appears only once it is whole. Its name is `report-` and the
#' identifier, with a hash added unless that has only capitals, digits, `-` and
#' `_`. PDF text uses the system's sans-serif fonts, which must cover its
#' scripts. For screen readers, send HTML.
#'
#' @param profile A result of [rdp()], with two attributes or more.
#' @param dir A string: the folder for the reports. It is made if need be.
#' @param ids A vector of identifiers. With `NULL`, those who failed; or
#'   everyone, if the profile has no decisions. Unscored candidates get no
#'   report, and are named.
#' @param format A string, `"pdf"` or `"html"`.
#' @param language A string: `"en"`, `"fr"`, or a language in `wording`.
#' @param wording The board's name, logo, domain descriptions and own words: the
#'   path of a file, a data frame, or a list of strings named by their keys. See
#'   [rdp_wording()].
#' @param combine `TRUE` or `FALSE`: write one `reports.pdf`, for printing?
#' @param bars A character vector of the reference bars to show, or `NULL` for
#'   all. Advice is drawn from the first.
#' @param layout A string: `"safe"`, or `"paper"` to draw the candidate's own
#'   bar always, and drop any claim that it does not bear out.
#' @param paper A string, `"a4"` or `"letter"`.
#' @param overwrite `TRUE` or `FALSE`: may existing reports be replaced?
#' @return The manifest, invisibly: a data frame with `id` and `file`, and with
#'   `page` if the reports are combined.
#' @references *Relative Diagnostic Profile: A Subscore Reporting Framework*.
#'   \doi{10.1177/0013164417740170}
#' @examples
#' profile <- rdp(dcm_fit(licensure$responses, licensure$qmatrix), cut = 47)
#' manifest <- rdp_report(profile, tempfile(),
#'   ids = c("C0091", "C0143"), format = "html", language = "fr",
#'   wording = list(exam = "Examen simul\u00e9")
#' )
#' manifest
#' @export
rdp_report <- function(profile, dir, ids = NULL, format = "pdf",
                       language = "en", wording = NULL, combine = FALSE,
                       bars = NULL, layout = "safe", paper = "a4",
                       overwrite = FALSE) {
  call <- environment()
  check_reportable(profile, call)
  check_output(dir, format, combine, call)
  size <- paper_sizes[[check_choice(paper, names(paper_sizes))]]
  design <- report_design(
    profile, report_words(profile, check_string(language), wording, call),
    reported_bars(profile, bars, call),
    check_choice(layout, c("safe", "paper")), call
  )
  rows <- reported_rows(profile, ids, call)
  manifest <- report_manifest(profile$id[rows], dir, format, combine)
  prepare_folder(dir, manifest$file, check_flag(overwrite), call)
  if (length(rows) > 0) {
    job <- list(format = format, combine = combine, size = size, dir = dir)
    write_reports(profile, rows, design, manifest$file, job, call)
  }
  cli::cli_inform(c(
    v = "Wrote {count_of(length(rows), 'report')} to {.file {dir}}."
  ))
  invisible(manifest)
}

check_reportable <- function(profile, call) {
  check_class(profile, "rdp", "a result of rdp()", "profile", call)
  if (!profile$converged) {
    abort_input(c("Can't report these profiles.", x = unconverged_note), call)
  }
  if (!ncol(profile$mastery) %in% 2:26) {
    abort_input(
      "A report needs 2 to 26 domains, not {ncol(profile$mastery)}.", call
    )
  }
}

check_output <- function(dir, format, combine, call) {
  check_string(dir, call = call)
  check_choice(format, c("pdf", "html"), call = call)
  if (check_flag(combine, call = call) && format != "pdf") {
    abort_input("Only PDF reports can be combined.", call)
  }
}

# The standard groups keep one order, however a late candidate's were listed.
reported_bars <- function(profile, bars, call) {
  known <- bar_names(profile)
  for (bar in bars) check_choice(bar, known, "bars", call)
  union("self", bars %||% union(intersect(standard_bars, known), known))
}

reported_rows <- function(profile, ids, call) {
  scored <- is_scored(profile)
  leave_out <- function(rows, reason) {
    if (length(rows) > 0) {
      cli::cli_inform(c(
        i = "No report, {reason}: {list_some(id_text(profile$id[rows]))}."
      ))
    }
  }
  rows <- if (!is.null(ids)) {
    unique(find_candidates(ids, profile$id, "ids", call))
  } else if (all(is.na(profile$passed))) {
    seq_along(scored)
  } else {
    leave_out(which(scored & is.na(profile$passed)), "with no pass or fail")
    which(!profile$passed | (is.na(profile$passed) & !scored))
  }
  leave_out(rows[!scored[rows]], "with no responses")
  rows[scored[rows]]
}

report_manifest <- function(ids, dir, format, combine) {
  if (!combine) {
    file <- file.path(dir, report_names(ids, format))
    return(new_table(id = ids, file = file))
  }
  file <- rep(file.path(dir, "reports.pdf"), length(ids))
  new_table(id = ids, file = file, page = seq_along(ids))
}

# Reports are made this many at a time, so that memory does not grow with the
# batch.
reports_at_once <- 200

write_reports <- function(profile, rows, design, files, job, call) {
  candidates <- candidate_table(profile)
  staging <- local_staging(job$dir, call)
  progress <- progress_listener("Writing reports")
  each_chunk <- function(write) {
    places <- seq_along(rows)
    for (chunk in split(places, ceiling(places / reports_at_once))) {
      write(report_content(profile, candidates, rows[chunk], design), chunk)
      progress(max(chunk), length(rows))
    }
  }
  if (!job$combine) {
    return(each_chunk(function(content, chunk) {
      staged <- stage_reports(content, design, staging, job, call)
      publish(staged, files[chunk], call)
    }))
  }
  with_device(
    open_pdf(device_path(staging, "all.pdf"), job$size, TRUE, call),
    each_chunk(function(content, ...) {
      draw_reports(content, design, job$size, call)
    })
  )
  publish(file.path(staging, "all.pdf"), files[1], call)
}

stage_reports <- function(content, design, staging, job, call) {
  staged <- file.path(staging, seq_along(content$study))
  if (job$format == "html") {
    Map(write_utf8, html_reports(content, design), staged)
  } else {
    with_device(
      open_pdf(device_path(staging, "%d"), job$size, FALSE, call),
      draw_reports(content, design, job$size, call)
    )
  }
  staged
}
