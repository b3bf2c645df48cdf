# The simulated inputs of the tasks. Each is made when a task first needs it.

task_inputs <- function(n, exam = NULL) {
  exam <- exam %||%
    sim_dcm(n, complex_qmatrix(32, 4, 7), correlation = 0.6, seed = 7)
  inputs <- list2env(list(n = n, exam = exam))
  for (name in names(input_recipes)) {
    do.call(delayedAssign, list(name, input_recipes[[name]], inputs, inputs))
  }
  inputs
}

# GDINA's own object at our estimates, so that what it computes from them can be
# held against ours to rounding error.
as_gdina <- function(fit, items, q) {
  labels <- function(attributes) {
    apply(GDINA::attributepattern(attributes), 1, paste, collapse = "")
  }
  classes <- labels(ncol(q))
  success <- dcm_item_probabilities(fit)[, classes]
  cells <- GDINA::LC2LG(q)
  own <- lapply(seq_len(nrow(q)), function(item) {
    unname(success[item, match(seq_len(max(cells[item, ])), cells[item, ])])
  })
  proportions <- dcm_classes(fit)
  GDINA::GDINA(items, q,
    catprob.parm = own, verbose = 0, control = list(maxitr = 0),
    att.prior = proportions$proportion[match(classes, proportions$class)]
  )
}

input_recipes <- alist(
  q = as.matrix(exam$qmatrix),
  data = exam$responses,
  items = data[-1],
  x = as.matrix(items),
  total = rowSums(x, na.rm = TRUE),
  cut = round(median(total)),
  site = rep_len(1:2, n),
  fit = dcm_fit(data, q),
  dina = dcm_fit(data, q, model = "dina"),
  gdina = as_gdina(fit, items, q),
  gdina_dina = GDINA::GDINA(items, q, "DINA", verbose = 0),
  cdm = CDM::gdina(items, q, progress = FALSE),
  p = as.matrix(dcm_mastery(fit)[-1]),
  profile = rdp(fit, cut = cut, score = total),
  file = write_exam_file(data, tempfile(fileext = ".csv")),
  key = setNames(rep("A", ncol(items)), names(items)),
  answers = replace(data, -1, lapply(items, function(y) c("B", "A")[y + 1])),
  clinic = sim_osce(n, gaps = c(attempt = -0.5), seed = 7),
  people = transform(clinic$candidates, passed = status == "pass"),
  stations = clinic$stations,
  station = transform(
    subset(stations, station == "S01"),
    passed = status == "pass"
  ),
  model = passed ~ rapport + data_gathering + ethics + language + attempt + age,
  logit = logit_fit(model, people),
  plain = glm(model, binomial, people, control = list(epsilon = 1e-12)),
  scores = c("rapport", "ethics"),
  groups = c("language", "attempt"),
  study = dtf_exam(people, passed ~ rapport + ethics, ~ language + attempt),
  main = glm(reformulate(c(scores, groups), "passed"), binomial, people),
  cuts = osce_cuts(stations)
)
