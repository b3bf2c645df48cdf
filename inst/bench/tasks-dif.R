# Logistic models, DIF and the OSCE rules. tasks.R gives the form of a task.

dif_tasks <- alist(
  logit_fit = c(
    logit_fit(model, people),
    glm = glm(model, binomial, people),
    gap = coef(ours) - coef(plain)
  ),
  `logit_fit, Firth` = c(
    logit_fit(model, people, "firth"),
    brglm2 = glm(model, binomial, people, method = brglm2::brglmFit),
    gap = coef(ours) - coef(theirs),
    bound = 1e-5
  ),
  logit_tests = c(
    logit_tests(logit),
    glm = drop1(plain, test = "LRT"),
    gap = ours$statistic[ours$test == "lr"][-1] - theirs$LRT[-1]
  ),
  logit_odds_ratios = c(
    logit_odds_ratios(logit, interval = "profile"),
    glm = confint(plain),
    gap = log(ours$conf.low) - theirs[-1, 1],
    bound = 1e-3
  ),
  logit_association = c(
    logit_association(logit),
    survival = survival::concordance(plain),
    gap = ours$c - theirs$concordance
  ),
  logit_hosmer_lemeshow = c(
    logit_hosmer_lemeshow(logit),
    `plain R` = plain_hosmer_lemeshow(plain),
    gap = ours$statistic - theirs
  ),
  logit_influence = c(
    logit_influence(logit),
    glm = influence.measures(plain),
    gap = ours$leverage - theirs$infmat[, "hat"]
  ),
  logit_exact = c(
    logit_exact(passed ~ language, people, strata = "attempt"),
    mantelhaen.test = with(
      people,
      mantelhaen.test(language, passed, attempt, exact = TRUE)
    ),
    gap = tidy(ours)$odds_ratio - theirs$estimate,
    bound = 1e-3
  ),
  logit_raters = c(
    logit_raters(logit_fit(passed ~ checklist, station, rater = "examiner")),
    lme4 = lme4::ranef(lme4::glmer(
      passed ~ scale(checklist) + (1 | examiner),
      station,
      binomial
    )),
    gap = tidy(ours)$estimate - theirs$examiner[tidy(ours)$rater, ],
    bound = 0.01
  ),
  dtf_exam = c(
    dtf_exam(people, passed ~ rapport + ethics, ~ language + attempt),
    glm = plain_dif(people, scores, groups),
    gap = dif_statistics(ours) - theirs
  ),
  dif_stations = c(
    dif_stations(stations, status ~ checklist, ~ language + attempt, "station"),
    glm = lapply(
      split(transform(stations, passed = status == "pass"), ~station),
      plain_dif,
      "checklist",
      groups
    ),
    gap = dif_statistics(ours) - do.call(rbind, theirs)
  ),
  dif_items = c(
    dif_items(data, names(items), site),
    glm = lapply(items, function(passed) {
      plain_dif(data.frame(passed, total, site), "total", "site")
    }),
    gap = dif_statistics(ours) - do.call(rbind, lapply(items, function(passed) {
      one <- data.frame(passed, total, site)
      plain_dif(one, "total", "site", "splines::ns(total, 4)")
    }))
  ),
  dif_mantel_haenszel = c(
    dif_mantel_haenszel(data, names(items), site),
    mantelhaen.test = lapply(items, function(y) {
      shared <- ave(total, total, FUN = length) > 1
      mantelhaen.test(y[shared], site[shared], total[shared])
    }),
    gap = tidy(ours)$odds_ratio - vapply(theirs, `[[`, 0, "estimate")
  ),
  dif_bootstrap = c(
    dif_bootstrap(study, 20, seed = 1),
    glm = replicate(20, {
      plain_dif(people[sample.int(n, n, TRUE), ], scores, groups)
    })
  ),
  dif_influence = c(
    dif_influence(study),
    glm = lapply(4:5, function(term) {
      plain_dif(people[-order(dfbetas(main)[, term])[1:5], ], scores, groups)
    })
  ),
  dif_tables = c(
    list(dif_tables(study), dif_model(study), dif_stack(a = study, b = study)),
    glm = list(
      summary(main),
      drop1(main, test = "LRT"),
      drop1(main, test = "Rao"),
      survival::concordance(main)
    )
  ),
  dif_report = c(dif_report(study, tempfile())),
  `autoplot, study` = c(
    print(autoplot(study)),
    ggplot2 = print(
      ggplot2::ggplot(tidy(study), ggplot2::aes(odds_ratio, indicator)) +
        ggplot2::geom_pointrange(ggplot2::aes(
          xmin = conf.low,
          xmax = conf.high
        ))
    )
  ),
  osce_cuts = c(
    osce_cuts(stations),
    `plain R` = with(stations, {
      borderline <- grepl("borderline", rating)
      list(
        tapply(score[borderline], station[borderline], mean),
        cov(tapply(score, list(id, station), c))
      )
    }),
    gap = tidy(ours)$cut - theirs[[1]]
  ),
  osce_decide = c(
    osce_decide(stations, cuts),
    `plain R` = with(stations, {
      passed <- score >= tidy(cuts)$cut[factor(station)]
      list(rowsum(cbind(score, passed), id), c("fail", "pass")[passed + 1])
    }),
    gap = as.matrix(tidy(ours)[c("total", "stations_passed")]) - theirs[[1]]
  ),
  osce_standardize = c(
    osce_standardize(people$total),
    `plain R` = 500 + 100 * scale(people$total),
    gap = ours - theirs
  )
)
