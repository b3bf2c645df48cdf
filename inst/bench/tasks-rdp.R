# Profiles, reports, subscores and files. tasks.R gives the form of a task.

rdp_tasks <- alist(
  rdp = c(
    tidy(rdp(fit, cut = cut, score = total)),
    `plain R` = list(
      plain_shares(GDINA::personparm(gdina, "mp", digits = 300), total, cut),
      plain_weaknesses(items, q)
    ),
    gap = ours$share - theirs[[1]]$Freq
  ),
  `rdp, table` = c(
    tidy(rdp(p, cut = cut, score = total)),
    `plain R` = plain_shares(p, total, cut),
    gap = c(ours$share - theirs$Freq, na.omit(ours$conf.low - theirs$low))
  ),
  `rdp, median` = c(
    tidy(rdp(p, cut = cut, score = total, center = "median")),
    `plain R` = plain_median_shares(p, total, cut),
    gap = ours$share - theirs$Freq
  ),
  rdp_candidates = c(
    list(rdp_candidates(profile), rdp_reference(profile, "all")),
    `plain R` = list(
      do.call(pmax, data.frame(p)) - do.call(pmin, data.frame(p)),
      colMeans(p), cov(p)
    ),
    gap = ours[[1]]$contrast - theirs[[1]]
  ),
  `autoplot, profile` = c(
    print(autoplot(profile, id = 1)),
    ggplot2 = print(plain_chart(tidy(profile, id = 1)))
  ),
  rdp_check = c(
    rdp_check(profile),
    peers = list(
      CDM::modelfit.cor.din(cdm), GDINA::CA(gdina), plain_alpha(x, q)
    )
  ),
  rdp_worksheet = c(list(
    rdp_worksheet(profile, 1), rdp_record(profile), rdp_wording()
  )),
  `rdp_report, HTML` = c(
    rdp_report(profile, tempfile(), seq_len(n / 500), "html"),
    ggsave = for (id in seq_len(n / 500)) {
      chart <- plain_chart(tidy(profile, id = id))
      ggplot2::ggsave(tempfile(fileext = ".svg"), chart, svg)
    }
  ),
  subscore_value = c(
    subscore_value(data, q),
    `plain R` = plain_alpha(as.matrix(items), q),
    gap = ifelse(is.na(theirs), !is.na(ours[[3]]), ours[[3]] - theirs)
  ),
  subscore_reliability = c(
    subscore_reliability(data, q),
    `plain R` = plain_split_half(items, q)
  ),
  subscore_criterion = c(
    subscore_criterion(data, q, p[, 1]),
    `plain R` = summary(lm(p[, 1] ~ plain_subscores(items, q))),
    gap = ours$tests$r.squared[1] - theirs$r.squared
  ),
  score_responses = c(
    score_responses(answers, key, omitted = "missing"),
    `plain R` = lapply(answers[-1], function(given) {
      as.integer(toupper(trimws(given)) == "A")
    }),
    gap = colSums(ours[names(key)], TRUE) - vapply(theirs, sum, 0, na.rm = TRUE)
  ),
  read_exam_file = c(
    read_exam_file(file),
    read.csv = read.csv(file),
    gap = !isTRUE(all.equal(ours[-1], theirs[-1]))
  ),
  `read_exam_file, against its library` = c(
    read_exam_file(file),
    fread = data.table::fread(file, data.table = FALSE),
    gap = !isTRUE(all.equal(ours[-1], theirs[-1]))
  ),
  write_exam_file = c(
    write_exam_file(data, file, TRUE),
    write.csv = write.csv(data, tempfile()),
    gap = !isTRUE(all.equal(read.csv(file)[-1], items))
  ),
  `write_exam_file, against its library` = c(
    write_exam_file(data, file, TRUE),
    fwrite = data.table::fwrite(data, tempfile())
  )
)
