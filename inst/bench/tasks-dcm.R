# Diagnostic models. tasks.R gives the form of a task.

# A fit may end above its rival, but not below.
shortfall <- function(ours, theirs) {
  max(c(logLik(theirs)) - c(logLik(ours)), 0)
}

# GDINA's default fit is not monotone, so it is checked against ours without
# that constraint.
dcm_tasks <- alist(
  dcm_fit = c(
    dcm_fit(data, q, control = dcm_control()),
    GDINA = GDINA::GDINA(items, q, verbose = 0),
    gap = shortfall(dcm_fit(data, q, monotone = FALSE), theirs)
  ),
  `dcm_fit, 8 groups` = c(
    dcm_fit(data, q, group = rep_len(1:8, n), monotone = FALSE),
    GDINA = GDINA::GDINA(items, q, group = rep_len(1:8, n), verbose = 0),
    gap = shortfall(ours, theirs)
  ),
  `dcm_fit, higher-order` = c(
    dcm_fit(data, q, structure = "higher_order", monotone = FALSE),
    GDINA = GDINA::GDINA(items, q, att.dist = "higher.order", verbose = 0),
    gap = shortfall(ours, theirs)
  ),
  dcm_mastery = c(
    dcm_mastery(fit),
    GDINA = GDINA::personparm(gdina, "mp", digits = 10),
    gap = as.matrix(ours[-1]) - theirs
  ),
  `dcm_mastery, new` = c(
    dcm_mastery(fit, data),
    CDM = CDM::eval_likelihood(x, CDM::IRT.irfprob(cdm)),
    gap = as.matrix(ours[-1]) - GDINA::personparm(gdina, "mp", digits = 10)
  ),
  `dcm_mastery, GDINA's fit` = c(
    dcm_mastery(gdina),
    GDINA = GDINA::personparm(gdina, "mp", digits = 10),
    gap = as.matrix(ours[-1]) - theirs
  ),
  dcm_classes = c(
    dcm_classes(fit),
    GDINA = coef(gdina, "lambda", digits = 10),
    gap = sort(ours$proportion) - sort(theirs)
  ),
  dcm_item_probabilities = c(
    dcm_item_probabilities(fit),
    GDINA = coef(gdina, "LCprob", digits = 10),
    gap = ours[, colnames(theirs)] - theirs
  ),
  dcm_fit_indices = c(
    dcm_fit_indices(fit),
    GDINA = GDINA::modelfit(gdina),
    gap = ours$srmsr - theirs$SRMSR,
    bound = 1e-5
  ),
  dcm_reliability = c(
    dcm_reliability(fit),
    GDINA = GDINA::CA(gdina, "EAP"),
    gap = ours$accuracy - theirs$tau_k,
    bound = 1e-4
  ),
  dcm_item_fit = c(
    dcm_item_fit(fit),
    CDM = list(CDM::IRT.RMSD(cdm), cor(x)),
    gap = ours$rmsd - plain_rmsd(x, gdina)
  ),
  dcm_person_fit = c(
    dcm_person_fit(fit),
    `plain R` = plain_person_fit(x, gdina),
    gap = ours$lz - theirs
  ),
  dcm_item_tests = c(dcm_item_tests(fit), GDINA = GDINA::modelcomp(gdina)),
  dcm_validate_q = c(
    dcm_validate_q(fit),
    GDINA = GDINA::Qval(gdina),
    gap = ours$qmatrix - as.matrix(theirs$sug.Q)
  ),
  dcm_dif = c(
    dcm_dif(dcm_fit(data, q, group = site)),
    GDINA = GDINA::dif(items, q, site)
  ),
  dcm_classify = c(
    dcm_classify(fit),
    GDINA = apply(
      GDINA::personparm(gdina, "mp", digits = 10),
      2,
      base::cut,
      c(-1, 0.4, 0.6, 1),
      c("non-master", "undecided", "master")
    ),
    gap = as.matrix(ours[-1]) != theirs
  ),
  dcm_freeze = c(dcm_freeze(fit)),
  `tidy, fit` = c(
    tidy(fit),
    GDINA = coef(gdina, "delta", withSE = TRUE, SE.type = 3)
  ),
  `summary, fit` = c(
    summary(fit),
    GDINA = list(summary(gdina), GDINA::CA(gdina), GDINA::itemfit(gdina)),
    gap = ours$reliability$prevalence -
      theirs[[1]]$`Attribute Prevalence`$all[,
        2
      ],
    bound = 1e-4
  ),
  `glance, fit` = c(
    glance(fit),
    GDINA = summary(gdina),
    gap = ours$logLik - logLik(gdina)
  ),
  `anova, fit` = c(
    anova(dina, fit),
    GDINA = anova(gdina_dina, gdina),
    gap = ours$statistic[2] - 2 * c(logLik(gdina) - logLik(gdina_dina)),
    bound = 0.1
  ),
  augment = c(
    augment(fit),
    GDINA = GDINA::personparm(gdina, "MAP"),
    gap = ours$.probability - exp(apply(GDINA::indlogPost(gdina), 1, max))
  ),
  simulate = c(simulate(fit), CDM = CDM::sim_model(cdm)),
  `autoplot, fit` = c(
    print(autoplot(fit, "residuals")),
    GDINA = plot(GDINA::itemfit(gdina))
  )
)
