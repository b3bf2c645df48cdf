# Steps 2 and 3 of Gong's (2012) procedure.

three_steps <- function(tests, sheets, settings, call) {
  tests$p_uniform_adjusted <- stats::p.adjust(tests$p_uniform, settings$adjust)
  tests$p_nonuniform_adjusted <- tests$p_nonuniform
  gated <- which(tests$p_uniform_adjusted < settings$alpha)
  if (length(gated) == 0) {
    return(list(tests = tests))
  }
  terms <- stack_tables(lapply(split(gated, tests$unit[gated]), function(rows) {
    sheet <- find_unit(sheets, tests$unit[rows[1]])
    pairs <- all_pairs(sheet, tests$indicator[rows])
    test <- rows[match(pairs$indicator, tests$indicator[rows])]
    fit <- fit_unit(sheet, pairs, settings, call)
    c(pairs, interaction_tests(fit, pairs), list(test = test))
  }), "unit")
  terms$p_adjusted <- stats::p.adjust(terms$p.value, settings$adjust)
  # Each indicator is represented by its most significant interaction.
  best <- terms[order(terms$p.value), ]
  best <- best[!duplicated(best$test), ]
  tests$statistic_nonuniform[best$test] <- best$statistic
  tests$df_nonuniform[best$test] <- best$df
  tests$p_nonuniform[best$test] <- best$p.value
  tests$p_nonuniform_adjusted[best$test] <- best$p_adjusted
  list(tests = tests, interactions = terms[names(terms) != "test"])
}

interaction_tests <- function(fit, pairs) {
  assign <- attr(fit$x, "assign")
  blocks <- lapply(pair_terms(fit, pairs), function(term) which(assign == term))
  tests <- test_columns(logit_problem(fit), blocks)
  tests[tests$test == "wald", c("statistic", "df", "p.value")]
}
