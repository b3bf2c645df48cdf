# Logistic models and DIF, side by side with glm, difR, fastglm and lme4, on one
# thread. difR and fastglm are no dependencies of the package: install them to
# compare.
#
#   Rscript inst/bench/dif.R [pattern of cases]

library(examlens)
source(system.file("bench", "timing.R", package = "examlens"))
options(examlens.threads = 1)

scores <- c("rapport", "data_gathering", "problem_solving", "ethics")
groups <- c(
  "gender", "age", "language", "attempt", "training", "university", "years"
)
components <- c("checklist", "written", "communication")
exam <- sim_osce(
  examiners = 120, examiner_sd = 0.5, gaps = c(university = -0.7), seed = 41
)
exam$candidates$passed <- exam$candidates$status == "pass"
exam$stations$passed <- exam$stations$status == "pass"

# The likelihood-ratio statistics of the complete procedure.
glm_tests <- function(data, outcome, scores, groups, bends = NULL) {
  fit <- function(terms) {
    model <- reformulate(c(terms, bends), outcome)
    suppressWarnings(glm(model, binomial, data))$deviance
  }
  main <- fit(c(scores, groups))
  vapply(groups, function(group) {
    c(
      fit(c(scores, setdiff(groups, group))) - main,
      main - fit(c(scores, groups, paste0(scores, ":", group)))
    )
  }, numeric(2))
}

statistics <- function(study) {
  c(t(tidy(study)[c("statistic_uniform", "statistic_nonuniform")]))
}

item_data <- function(n, count) {
  planted <- data.frame(item = c(3, 7), uniform = c(-0.6, 0.5))
  sim_irt(n, count, gap = 0.5, dif = planted, seed = 42)$responses
}

# Each case has `ours` and a `peer`, and the largest `difference` between their
# answers.
items_case <- function(n, count, form = "spline") {
  data <- item_data(n, count)
  items <- names(data)[-(1:2)]
  loop <- function(bends = NULL) {
    total <- rowSums(data[items])
    vapply(items, function(item) {
      one <- data.frame(y = data[[item]], total, group = data$group)
      c(glm_tests(one, "y", "total", "group", bends))
    }, numeric(2))
  }
  list(
    ours = function() dif_items(data, items, ~group, match_form = form),
    # The peer is spared the spline, which only the check needs.
    peer = loop,
    difference = function(ours, peer) {
      if (form == "spline") peer <- loop("splines::ns(total, 4)")
      statistics(ours) - peer
    }
  )
}

# difR's default is one test of both effects on a straight line, whose statistic
# is the sum of our two on that line.
difr_case <- function(n, count) {
  data <- item_data(n, count)
  items <- names(data)[-(1:2)]
  list(
    ours = function() dif_items(data, items, ~group),
    peer = function() difR::difLogistic(data[items], data$group, "focal"),
    difference = function(ours, peer) {
      linear <- dif_items(data, items, ~group, match_form = "linear")
      colSums(matrix(statistics(linear), 2)) - peer$Logistik
    }
  )
}

# Both sides start from a model matrix. Of fastglm's methods, 2 is the fastest.
solver_case <- function(rows) {
  fit <- logit_fit(reformulate(c(scores, groups), "passed"), exam$candidates)
  problem <- examlens:::logit_problem(fit)
  if (rows != nrow(problem$x)) {
    set.seed(43)
    problem$x <- problem$x[sample.int(nrow(problem$x), rows, TRUE), ]
    problem$outcome <- rbinom(rows, 1, plogis(problem$x %*% coef(fit)))
  }
  y <- as.double(problem$outcome)
  list(
    ours = function() examlens:::cpp_logit_fit(problem),
    peer = function() {
      suppressWarnings(
        fastglm::fastglmPure(problem$x, y, binomial(), method = 2)
      )
    },
    difference = function(ours, peer) ours$coefficients - peer$coefficients
  )
}

formula_case <- function() {
  model <- reformulate(c(scores, groups), "passed")
  list(
    ours = function() logit_fit(model, exam$candidates),
    peer = function() suppressWarnings(glm(model, binomial, exam$candidates)),
    difference = function(ours, peer) coef(ours) - coef(peer)
  )
}

exam_case <- function() {
  model <- reformulate(scores, "status")
  list(
    ours = function() dtf_exam(exam$candidates, model, reformulate(groups)),
    peer = function() glm_tests(exam$candidates, "passed", scores, groups),
    difference = function(ours, peer) statistics(ours) - peer
  )
}

stations_case <- function() {
  model <- reformulate(components, "status")
  list(
    ours = function() {
      dif_stations(exam$stations, model, reformulate(groups), "station")
    },
    peer = function() {
      lapply(split(exam$stations, ~station), function(data) {
        own <- components[!is.na(data[1, components])]
        glm_tests(data, "passed", own, groups)
      })
    },
    difference = function(ours, peer) statistics(ours) - unlist(peer)
  )
}

# glmer gets its default, the quicker Laplace approximation, and scaled scores.
rater_case <- function() {
  data <- exam$stations[exam$stations$station == "S01", ]
  numbers <- c("checklist", "written", "age", "years")
  data[numbers] <- scale(data[numbers])
  model <- reformulate(c(components[1:2], groups), "passed")
  list(
    ours = function() logit_fit(model, data, rater = "examiner"),
    peer = function() {
      suppressWarnings(
        lme4::glmer(update(model, ~ . + (1 | examiner)), data, binomial)
      )
    },
    difference = function(ours, peer) coef(ours) - lme4::fixef(peer),
    bound = 0.01
  )
}

cases <- alist(
  "dif_items(), 8,940 x 60 | glm loop" = items_case(8940, 60),
  "dif_items(), linear, 8,940 x 60 | glm loop" = items_case(8940, 60, "linear"),
  "dif_items(), 500 x 20 | glm loop" = items_case(500, 20),
  "dif_items(), 8,940 x 60 | difR" = difr_case(8940, 60),
  "dif_items(), 500 x 20 | difR" = difr_case(500, 20),
  "solver, 2,644 x 12 | fastglm" = solver_case(2644),
  "solver, 1,000,000 x 12 | fastglm" = solver_case(1e6),
  "logit_fit(), 2,644 x 12 | glm" = formula_case(),
  "dtf_exam(), 7 indicators | glm" = exam_case(),
  "dif_stations(), 12 stations | glm" = stations_case(),
  "logit_fit(), 120 raters | glmer" = rater_case()
)

table_head("Case", "Peer", "examlens", "Peer's time", "Ratio", "Gap")
for (name in grep(c(commandArgs(TRUE), "")[1], names(cases), value = TRUE)) {
  case <- eval(cases[[name]])
  difference <- largest_gap(
    case$difference(case$ours(), case$peer()), case$bound %||% 1e-6, name
  )
  spent <- c(seconds(case$ours), seconds(case$peer, 2))
  table_row(
    name, vapply(spent, duration, ""), times(spent[2] / spent[1]),
    sprintf("%.0e", difference)
  )
}
