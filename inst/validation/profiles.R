# Coverage of a profile's intervals, and how often its claims are right.

# Members are drawn from a population whose centre is known.
generate_members <- function(condition) {
  drawn <- sample.int(nrow(near_cut), condition$members + 1, replace = TRUE)
  near_cut[drawn, ]
}

near_cut <- local({
  exam <- examlens::licensure
  fit <- examlens::dcm_fit(exam$responses, exam$qmatrix)
  mastery <- as.matrix(examlens::dcm_mastery(fit)[-1])
  round(mastery[rowSums(exam$responses[-1]) %in% 47:50, ], 6)
})

analyse_intervals <- function(mastery, condition) {
  groups <- list(
    drawn = seq_len(nrow(mastery)) > 1,
    whole = apply(near_cut, 2, condition$center)
  )
  profile <- examlens::rdp(
    mastery,
    reference = groups,
    center = condition$center
  )
  shares <- examlens::tidy(profile, id = 1)
  truth <- shares$share[shares$bar == "whole"]
  data.frame(covered = covered(shares[shares$bar == "drawn", ], truth))
}

intervals_section <- function(run) {
  conditions <- list(members = c(30, 120, 500), center = c("mean", "median"))
  means <- run(
    "intervals",
    conditions,
    generate_members,
    analyse_intervals,
    1000
  )
  list(
    title = "A profile's intervals",
    text = "1,000 reference groups each, drawn from the bundled exam's
      candidates who scored 47 to 50, against one more of them. The truth is the
      share against all of those candidates.",
    table = data.frame(
      Centre = means$center, Members = means$members,
      `95% intervals cover` = percent(means$covered),
      check.names = FALSE
    )
  )
}

new_design <- function(lengths, n, failing, guessing = 0) {
  list(lengths = lengths, n = n, failing = failing, guessing = guessing)
}

claim_exams <- list(
  A = new_design(c(9, 23, 5, 8, 15), 8940, 0.09),
  B = new_design(rep(12, 5), 8940, 0.09),
  C = new_design(c(6, 30, 14, 10), 3000, 0.2),
  D = new_design(rep(15, 7), 1000, 0.3, guessing = 0.2),
  E = new_design(c(12, 18, 9, 14, 20, 7), 5000, 0.03)
)

# `weak` and `strong` say which claims would be right.
generate_claims <- function(condition) {
  design <- claim_exams[[condition$exam]]
  exam <- switch(condition$truth,
    classes = exam_of_classes(design, 0.9 - design$failing / 2),
    `classes, few masters` = exam_of_classes(design, 0.55),
    exam_of_traits(design, as.numeric(condition$truth))
  )
  if (design$guessing > 0) {
    for (item in rownames(exam$qmatrix)) {
      exam$responses[[item]][stats::runif(design$n) < design$guessing] <- 1L
    }
  }
  exam
}

exam_of_classes <- function(design, prevalence) {
  q <- diag(length(design$lengths))[
    rep(seq_along(design$lengths), design$lengths),
  ]
  exam <- examlens::sim_dcm(design$n, q,
    prevalence = prevalence, correlation = 0.6,
    low = c(0.45, 0.7), high = c(0.85, 0.97)
  )
  mastered <- as.matrix(exam$truth$mastery[-1]) == 1
  c(exam, list(
    weak = !mastered & rowSums(mastered) > 0,
    strong = mastered & rowSums(!mastered) > 0
  ))
}

exam_of_traits <- function(design, correlation) {
  exam <- examlens::sim_irt(design$n, design$lengths, correlation,
    slope = c(0.6, 1.8), difficulty = c(-2.5, 0.5)
  )
  traits <- as.matrix(exam$truth$traits[-1])
  deviation <- traits - rowMeans(traits)
  c(exam, list(weak = deviation <= -0.25, strong = deviation >= 0.25))
}

analyse_claims <- function(exam, condition) {
  fit <- examlens::dcm_fit(exam$responses, exam$qmatrix,
    control = examlens::dcm_control(starts = 1)
  )
  found <- examlens::rdp_candidates(examlens::rdp(fit))
  mastery <- examlens::dcm_mastery(fit)
  by_contrast <- examlens::rdp_candidates(examlens::rdp(mastery))
  failing <- found$score <=
    stats::quantile(found$score, claim_exams[[condition$exam]]$failing)
  is_true <- function(truth, named) {
    truth[cbind(seq_along(named), match(named, colnames(truth)))]
  }
  among_failing <- data.frame(
    has_weakness = rowSums(exam$weak) > 0,
    weakness = found$weakness_clear,
    strength = found$strength_clear,
    weakness_right = found$weakness_clear & is_true(exam$weak, found$weakest),
    strength_right = found$strength_clear &
      is_true(exam$strong, found$strongest),
    by_contrast = by_contrast$weakness_clear,
    by_contrast_right = by_contrast$weakness_clear &
      is_true(exam$weak, by_contrast$weakest)
  )[failing, ]
  data.frame(
    t(colMeans(among_failing)),
    anyone = mean(found$weakness_clear | found$strength_clear)
  )
}

design_row <- function(name, design) {
  data.frame(
    Exam = name, `Domains' items` = toString(design$lengths),
    Candidates = format(design$n, big.mark = ","),
    Failing = percent(design$failing),
    `Wrong answers guessed right` = percent(design$guessing),
    check.names = FALSE
  )
}

claims_section <- function(run) {
  conditions <- list(
    truth = c("classes", "classes, few masters", "0.5", "0.8", "1"),
    exam = names(claim_exams)
  )
  means <- run("claims", conditions, generate_claims, analyse_claims, 30)
  list(
    title = "Named strengths and weaknesses",
    text = c(
      "30 exams each, fitted from one start. The truth is a diagnostic model
       (`classes`; with few masters, 55% master each domain), or traits with the
       stated correlation. `?rdp_candidates` says when a claim is right and when
       it is clear. The rule's constants were chosen on other exams and seeds.",
      "Shares are of failing candidates, but for the last column. At least 80%
       of their claims should be right, and at a correlation of 1 at most 2%
       should get one. Under a diagnostic model, a candidate who masters nothing
       has no weakness to name. A report leaves out a clear claim that one of
       its bars would contradict.",
      "The contrast rule is what a table of probabilities gets. It has no
       responses from which to tell classes from traits, and misses both bounds
       where traits are highly correlated: give `rdp()` the fit."
    ),
    design = do.call(rbind, Map(design_row, names(claim_exams), claim_exams)),
    table = data.frame(
      Exam = means$exam, Truth = means$truth,
      `Have a weakness` = percent(means$has_weakness),
      `Clear weakness` = percent(means$weakness),
      Rightly = percent(means$weakness_right / means$weakness),
      `Clear strength` = percent(means$strength),
      Rightly = percent(means$strength_right / means$strength),
      `Contrast rule` = percent(means$by_contrast),
      Rightly = percent(means$by_contrast_right / means$by_contrast),
      `Either, of all candidates` = percent(means$anyone),
      check.names = FALSE
    )
  )
}
