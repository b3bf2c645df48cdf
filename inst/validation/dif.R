# False flags and power of the DIF procedures.

library(examlens)

seven_groups <- ~ gender + age + language + attempt + training + university +
  years
sub_scores <- status ~ rapport + data_gathering + problem_solving + ethics
components <- status ~ checklist + written + communication

any_flag <- function(study) {
  any(tidy(study)$verdict %in% c("uniform", "non-uniform"))
}

# A case runs either its main analysis, or the others that it is compared with.
unbiased_items <- function(gap) {
  function(main) {
    exam <- sim_irt(8940, 60, gap = gap)
    test <- function(...) {
      any_flag(dif_items(exam$responses, rownames(exam$qmatrix), ~group, ...))
    }
    if (main) {
      return(c(default = test()))
    }
    c(unconfirmed = test(confirm = FALSE), linear = test(match_form = "linear"))
  }
}

unbiased_exam <- function(gaps = NULL, reliability = 1) {
  function(main) {
    exam <- sim_osce(gaps = gaps, reliability = reliability)
    test <- function(...) {
      any_flag(dtf_exam(exam$candidates, sub_scores, seven_groups, ...))
    }
    if (main && reliability < 1) {
      return(c(corrected = test(match_reliability = reliability)))
    }
    if (main) {
      return(c(default = test()))
    }
    c(
      default = if (reliability < 1) test(),
      three_step = test(procedure = "three_step")
    )
  }
}

unbiased_stations <- function(main) {
  exam <- sim_osce(examiner_sd = 0)
  c(default = any_flag(
    dif_stations(exam$stations, components, seven_groups, station = "station")
  ))
}

# Examiners differ, and each works in one language.
nested_examiners <- function(main) {
  exam <- sim_osce(stations = 2, examiner_sd = 0.8)
  station <- exam$stations[exam$stations$station == "S01", ]
  test <- function(...) {
    any_flag(
      dif_stations(station, components, ~language, station = "station", ...)
    )
  }
  c(default = test(), rater = test(rater = "examiner"))
}

# Slopes of 1.5 and 0.75 on curves that cross at the mean.
crossing <- function(main) {
  planted <- data.frame(item = 1, slope = 1.5, crossing = -0.75, difficulty = 0)
  exam <- sim_irt(2644, 60, focal = 0.15, dif = planted)
  data <- cbind(exam$responses, ability = exam$truth$traits$Trait1)
  found <- function(study) tidy(study)$verdict[1] == "non-uniform"
  as_exam <- function(...) found(dtf_exam(data, Item1 ~ ability, ~group, ...))
  among_items <- function(...) {
    found(dif_items(data, rownames(exam$qmatrix), ~group, ...))
  }
  c(
    exam = as_exam(), three_step = as_exam(procedure = "three_step"),
    among_60_items = among_items(), unconfirmed = among_items(confirm = FALSE)
  )
}

dif_cases <- list(
  "Items, no gap" = unbiased_items(0),
  "Items, gap of 0.5 SD" = unbiased_items(0.5),
  "Items, gap of 1 SD" = unbiased_items(1),
  "Exam, equal groups" = unbiased_exam(),
  "Exam, gap of 1 SD, reliability 0.8" = unbiased_exam(c(university = -1), 0.8),
  "12 stations, equal groups" = unbiased_stations,
  "One station, examiners nested in language" = nested_examiners,
  "Crossing DIF" = crossing
)

dif_analyses <- c(
  default = "Defaults", unconfirmed = "`confirm = FALSE`",
  linear = "`match_form = \"linear\"`", three_step = "Three steps",
  corrected = "`match_reliability` given", rater = "`rater` given",
  exam = "`dtf_exam()`, matched on ability",
  among_60_items = "`dif_items()`, as one of 60 items"
)

dif_rates <- function(run, case, main, replicates) {
  simulate <- dif_cases[[case]]
  means <- run(
    make.names(paste(case, main)), list(case = case),
    function(condition) simulate(main),
    function(found, condition) data.frame(t(found)), replicates
  )
  data.frame(
    Condition = case, Analysis = dif_analyses[names(means)[-1]],
    Exams = format(replicates, big.mark = ","),
    Flagged = percent(unlist(means[-1]))
  )
}

dif_section <- function(run) {
  cases <- names(dif_cases)[c(rep(1:5, each = 2), 6:8)]
  main <- !duplicated(cases)
  replicates <- c(rep(c(2000, 300), 5), 300, 300, 300)
  list(
    title = "False flags and power of DIF tests",
    text = "The share of exams with any flag. None is biased but the last: there
      an item has slopes of 1.5 and 0.75, with 15% of 2,644 candidates focal,
      and the share is of exams where it is found so. Item exams are 8,940
      by 60, from `sim_irt()`; the others, from `sim_osce()`, have 2,644
      candidates, four sub-scores and seven indicators. The Monte Carlo error of
      a 5% rate is 0.5 points on 2,000 exams, and 1.3 on 300.",
    table = do.call(
      rbind, Map(dif_rates, list(run), cases, main, replicates)
    )
  )
}

station_biases <- list(
  none = list(uniform = 0), uniform = list(uniform = -0.7),
  crossing = list(crossing = -0.4)
)

generate_station <- function(condition) {
  planted <- data.frame(
    station = 1, indicator = "language", station_biases[[condition$bias]]
  )
  exam <- sim_osce(
    stations = 2, gaps = c(language = -condition$gap), dif = planted,
    examiner_sd = condition$examiner_sd
  )
  exam$stations[exam$stations$station == "S01", ]
}

analyse_station <- function(station, condition) {
  found <- function(procedure) {
    study <- dif_stations(station, components, ~language,
      station = "station", procedure = procedure,
      rater = if (condition$examiner_sd > 0) "examiner"
    )
    any_flag(study)
  }
  data.frame(complete = found("complete"), three_step = found("three_step"))
}

stations_section <- function(run) {
  conditions <- list(
    gap = 0:1, examiner_sd = c(0, 0.8), bias = names(station_biases)
  )
  means <- run("stations", conditions, generate_station, analyse_station, 300)
  list(
    title = "Both procedures at one station",
    text = "The share of 300 stations, from `sim_osce()`, at which language is
      flagged. Of 2,644 candidates 15% are French-speaking, and lie below the
      others by the gap. Uniform bias lowers their log odds by 0.7, and crossing
      bias their slope by 40%. Examiners work in one language; where their
      leniency varies, in log odds, `rater` is given. The Monte Carlo error is
      1.3 points at 5%, and 2.9 at most.",
    table = data.frame(
      Bias = means$bias, `Gap (SD)` = means$gap,
      `Examiners' SD` = means$examiner_sd,
      Complete = percent(means$complete),
      `Three steps` = percent(means$three_step),
      check.names = FALSE
    )
  )
}
