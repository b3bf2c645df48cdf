# A study's design and notes in words, for the console and the HTML report.

describe_study <- function(x) {
  sheet <- x$sheets[[1]]
  sizes <- unique(format_count(range(x$units$n)))
  c(
    paste0(
      "Differential functioning of ",
      if (x$kind == "exam") "the exam" else count_of(nrow(x$units), x$kind),
      ", on ", paste(sizes, collapse = " to "), " candidates"
    ),
    paste0(
      "Event: ", paste(c(sheet$name, sheet$labels[2]), collapse = " = "),
      ". Matched on ", describe_matching(x), "."
    ),
    describe_references(study_references(x)),
    describe_exclusions(count_excluded(x), study_missing(x)),
    if (sheet$sampling) "Standard errors and tests allow for sampling weights.",
    describe_raters(x), describe_purification(x),
    paste0(
      if (x$settings$procedure == "complete") "Complete" else "Three-step",
      " procedure: ", describe_flags(x$tests$verdict, x$settings), "."
    )
  )
}

describe_matching <- function(x) {
  settings <- x$settings
  scores <- unique(unlist(lapply(x$sheets, function(s) names(s$scores))))
  paste0(
    if (settings$match_form == "spline") "a spline of ",
    if (length(scores) > 0) {
      list_some(scores)
    } else {
      paste(
        "the", settings$match, "score over", count_of(length(x$anchors), "item")
      )
    },
    if (!is.null(settings$reliability)) ", corrected for unreliability"
  )
}

study_references <- function(x) {
  levels <- x$contrasts[!is.na(x$contrasts$level), ]
  seen <- unique(levels[levels$n > 0, c("indicator", "level")])
  slots <- level_slots(x$sheets[[1]]$indicators)
  kept <- paste(slots$indicator, slots$level) %in% do.call(paste, seen)
  first <- which(kept)[!duplicated(slots$indicator[kept])]
  rlang::set_names(slots$level[first], slots$indicator[first])
}

study_missing <- function(x) {
  counts <- unlist(lapply(x$sheets, `[[`, "missing"))
  vapply(split(counts, factor(names(counts), unique(names(counts)))), sum, 0)
}

describe_raters <- function(x) {
  if (is.null(x$sheets[[1]]$raters)) {
    return(NULL)
  }
  sds <- x$units$rater_sd
  lacking <- intersect(x$units$unit[is.na(sds)], check_unit_names(NULL, x))
  c(
    if (!all(is.na(sds))) {
      sizes <- unique(format_fixed(range(sds, na.rm = TRUE), 2))
      paste0(
        "Raters have a random intercept, with a standard deviation of ",
        paste(sizes, collapse = " to "), "."
      )
    },
    if (length(lacking) > 0) {
      paste0(
        "No random intercept, for want of two raters with several candidates: ",
        list_some(lacking), "."
      )
    }
  )
}

describe_purification <- function(x) {
  if (!is.null(x$purification)) {
    paste0(
      "Purification ", x$purification$ended, " after ",
      count_of(x$purification$rounds, "round"),
      if (x$purification$ended != "settled") {
        " and was stopped; these results of the last round may not hold"
      },
      "."
    )
  }
}

describe_flags <- function(verdict, settings) {
  paste0(
    format_count(sum(is_flag(verdict))), " of ",
    count_of(sum(verdict != "not testable"), "comparison"), " flagged at ",
    settings$alpha, ", ",
    if (settings$adjust == "none") {
      "with no adjustment"
    } else {
      paste0("with p adjusted (", settings$adjust, ")")
    }
  )
}

study_notes <- function(x) {
  tests <- x$tests
  firth <- unique(tests$unit[tests$method %in% "firth"])
  c(
    describe_reasons(tests), describe_sparse(sparse_levels(x), x$kind),
    if (length(firth) > 0) {
      paste0("Firth's method, for separation: ", list_some(firth), ".")
    },
    paste0(
      "Bias inside the matching scores can't be seen.",
      if (is.null(x$settings$reliability) &&
        !isTRUE(x$settings[["match"]] %in% c("total", "weighted"))) {
        paste(
          " Where groups differ in ability, error in the scores can create",
          "flags: see match_reliability."
        )
      }
    )
  )
}

describe_reasons <- function(tests) {
  vapply(unique(tests$reason[!is.na(tests$reason)]), function(reason) {
    own <- tests[tests$reason %in% reason, ]
    whole <- table(own$unit)[own$unit] == table(tests$unit)[own$unit]
    names <- ifelse(whole, own$unit, paste(own$indicator, "in", own$unit))
    lead <- if (own$verdict[1] == "not testable") "Not testable" else "Note"
    paste0(lead, " (", list_some(unique(names)), "): ", reason, ".")
  }, "")
}

describe_sparse <- function(sparse, kind) {
  if (nrow(sparse) == 0) {
    return(NULL)
  }
  names <- paste(sparse$indicator, "=", sparse$level)
  names[sparse$n == 0] <- paste(names[sparse$n == 0], "with no candidates")
  units <- split(sparse$unit, factor(names, unique(names)))
  where <- paste0(" (", vapply(units, list_some, "", 3), ")")
  paste0(
    "Sparse levels, with fewer than five passes or fails: ",
    list_some(paste0(names(units), if (kind != "exam") where)), "."
  )
}
