#' Simulate an OSCE
#'
#' A candidate's four domains scatter around one normal ability, and their mean
#' drives both components of every station. Examiners give a global rating from
#' the components, their own leniency and logistic noise, and a station is
#' passed at "borderline satisfactory" or better: so the logistic model holds
#' exactly at each station. The exam is decided by [osce_cuts()] and
#' [osce_decide()]. A third of the stations are couplets, with a written part in
#' place of communication.
#'
#' Effects are named after indicators. They apply to the second level of a
#' factor, and to each unit by which a number exceeds its mean.
#'
#' @param n A whole number of candidates, at least 50, whose seven indicators
#'   are drawn to the margins that Gong (2012) reports; or a data frame with a
#'   row for each candidate, of two-level factors and numbers.
#' @param stations,examiners Whole numbers: of stations, and of examiners at
#'   each. Where there is a `language`, each examiner works in one.
#' @param gaps Named numbers, or `NULL`: true differences in ability, in
#'   standard deviations within groups.
#' @param dif A data frame of bias in global ratings, or `NULL`. It has the
#'   `station`'s name or number and the `indicator`, and either or both of:
#'   `uniform`, in log odds; and `crossing`, the share by which the slope is
#'   steeper, around the score at which half pass.
#' @param dtf Named numbers, or `NULL`: bias in every station's score that no
#'   component or sub-score shows, in the units of `gaps`.
#' @param examiner_sd A number of 0 or more: the standard deviation of
#'   examiners' leniency, in log odds.
#' @param reliability A number above 0 and up to 1: that of the sub-scores and
#'   components as reported. Decisions follow their true values.
#' @param standard A number: the ability at which half pass a typical station.
#' @inheritParams sim_irt
#' @return A list like [osce]: `candidates`, `stations` and `truth`.
#' @inherit dtf_exam references
#' @examples
#' exam <- sim_osce(
#'   600,
#'   stations = 6, gaps = c(attempt = -0.5), seed = 1,
#'   dif = data.frame(station = 2, indicator = "gender", uniform = 1)
#' )
#' head(exam$stations)
#' @export
sim_osce <- function(n = 2644, stations = 12, examiners = 40, gaps = NULL,
                     dif = NULL, dtf = NULL, examiner_sd = 0.3, reliability = 1,
                     standard = -2, seed = NULL) {
  call <- environment()
  names <- sprintf("S%02d", seq_len(check_whole(stations, 2, 1000)))
  design <- list(
    examiners = check_whole(examiners, min = 2),
    examiner_sd = check_number(examiner_sd, min = 0),
    reliability = check_number(reliability, 1e-6, 1),
    standard = check_number(standard)
  )
  with_seed(seed, {
    people <- osce_people(n, call)
    check_memory(
      100 * nrow(people) * length(names),
      "So large an exam",
      call = call
    )
    design$dif <- read_station_dif(dif, names, people, call)
    design$pools <- split(
      seq_len(nrow(people)), people[["language"]] %||% 1, drop = TRUE
    )
    shift <- group_effect(gaps, people, "gaps", call)
    ability <- shift - mean(shift) + stats::rnorm(nrow(people))
    domains <- ability + replicate(4, stats::rnorm(nrow(people), sd = 0.7))
    bias <- group_effect(dtf, people, "dtf", call)
    drawn <- lapply(
      seq_along(names), draw_station, names, people, rowMeans(domains), bias,
      design
    )
    exam <- assemble_osce(people, domains, drawn, reliability)
    check_indicator_names(exam, call)
    exam$truth <- list(
      ability = ability, gaps = gaps, dif = design$dif, dtf = dtf,
      examiners = stack_tables(lapply(drawn, `[[`, "examiners")),
      reliability = reliability
    )
    exam
  })
}

osce_ratings <- c(
  "inferior", "poor", "borderline unsatisfactory", "borderline satisfactory",
  "good", "excellent"
)
# Station scores are percentages, with this many points to a unit of ability.
points_per_unit <- 6

effect_values <- function(indicator) {
  if (is.factor(indicator)) {
    return(as.integer(indicator) - 1)
  }
  indicator - mean(indicator)
}

group_effect <- function(effects, people, arg, call) {
  if (!is.null(effects) && !(is.numeric(effects) && rlang::is_named(effects) &&
    all(is.finite(effects)))) {
    abort_argument(effects, "named numbers, like c(age = 0.1)", arg, call)
  }
  columns <- planted_rows(names(effects), names(people), "indicator", call)
  parts <- Map(`*`, lapply(people[columns], effect_values), effects)
  Reduce(`+`, parts, 0)
}

read_station_dif <- function(dif, stations, people, call) {
  dif <- dif %||% new_table(station = character(), indicator = character())
  check_planted(dif, c("station", "indicator"), c("uniform", "crossing"), call)
  indicators <- names(people)
  new_table(
    station = stations[planted_rows(dif$station, stations, "station", call)],
    indicator = indicators[
      planted_rows(dif$indicator, indicators, "indicator", call)
    ],
    uniform = dif$uniform %||% numeric(nrow(dif)),
    crossing = dif$crossing %||% numeric(nrow(dif))
  )
}

# The station's `marks`, and its `examiners`.
draw_station <- function(number, names, people, level, bias, design) {
  n <- nrow(people)
  # Stations differ in how many points are typical, and in how many are enough.
  typical <- 62 + 4 * sin(2 * number)
  enough <- typical + points_per_unit * (design$standard + 0.25 * cos(number))
  performance <- level + stats::rnorm(n, sd = 0.8) +
    matrix(stats::rnorm(2 * n, sd = 0.8), n)
  parts <- as_percent(typical + points_per_unit * performance)
  panel <- draw_examiners(names[number], design)
  score <- rowMeans(parts)
  margin <- 2.5 * (score - enough) / points_per_unit
  own <- design$dif[design$dif$station == names[number], ]
  planted <- function(effect) {
    group_effect(non_empty(rlang::set_names(effect, own$indicator)), people)
  }
  judgement <- margin * (1 + planted(own$crossing)) + planted(own$uniform) +
    panel$leniency[panel$of] + stats::rlogis(n)
  shown <- as_percent(with_error(parts, design$reliability))
  couplet <- number <= length(names) / 3
  list(
    marks = list(
      station = rep(names[number], n),
      type = rep(if (couplet) "couplet" else "ten-minute", n),
      examiner = panel$examiner[panel$of], checklist = shown[, 1],
      written = if (couplet) shown[, 2] else rep(NA_real_, n),
      communication = if (couplet) rep(NA_real_, n) else shown[, 2],
      score = as_percent(score + points_per_unit * bias),
      rating = findInterval(judgement, c(-5, -2, 0, 2, 6)) + 1L
    ),
    examiners = panel[c("examiner", "leniency")]
  )
}

as_percent <- function(x) {
  x <- floor(10 * x + 0.5) / 10
  if (min(x) < 0 || max(x) > 100) pmin(pmax(x, 0), 100) else x
}

with_error <- function(scores, reliability) {
  spread <- sqrt(diag(stats::var(scores)) * (1 / reliability - 1))
  scores + stats::rnorm(length(scores)) * rep(spread, each = nrow(scores))
}

# Each `examiner` and their `leniency`, and the examiner `of` each candidate. An
# examiner works within one of the `pools` of candidates.
draw_examiners <- function(station, design) {
  pools <- design$pools
  of <- integer(sum(lengths(pools)))
  sizes <- pmax(round(design$examiners * lengths(pools) / length(of)), 1)
  storage.mode(sizes) <- "integer"
  for (k in seq_along(pools)) {
    of[pools[[k]]] <- sum(sizes[seq_len(k - 1)]) + 1L +
      sample.int(length(pools[[k]])) %% sizes[k]
  }
  list(
    examiner = sprintf("%s-%02d", station, seq_len(sum(sizes))),
    leniency = design$examiner_sd * stats::rnorm(sum(sizes)), of = of
  )
}

assemble_osce <- function(people, domains, drawn, reliability) {
  ids <- seq_len(nrow(people))
  marks <- stack_tables(lapply(drawn, `[[`, "marks"))
  marks$rating <- structure(
    marks$rating,
    levels = osce_ratings, class = c("ordered", "factor")
  )
  marks <- list2DF(c(list(id = rep(ids, length(drawn))), marks))
  decisions <- osce_decide(marks, osce_cuts(marks), passing = osce_ratings[4:6])
  marks$status <- decisions$stations$status
  scores <- round(osce_standardize(with_error(domains, reliability)))
  colnames(scores) <- c(
    "rapport", "data_gathering", "problem_solving", "ethics"
  )
  list(
    candidates = list2DF(c(
      decisions$candidates["id"], people, as.data.frame(scores),
      decisions$candidates[-1]
    )),
    stations = list2DF(c(marks, lapply(people, rep, length(drawn))))
  )
}

check_indicator_names <- function(tables, call) {
  for (columns in lapply(tables, names)) {
    if (anyDuplicated(columns) > 0) {
      abort_input(
        "The exam would have two columns called
         {.val {columns[anyDuplicated(columns)]}}. Rename or remove the one in
         {.arg n}.",
        call
      )
    }
  }
}
