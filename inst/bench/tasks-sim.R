# The simulators. tasks.R gives the form of a task.

sim_tasks <- alist(
  sim_dcm = c(
    sim_dcm(n, q),
    GDINA = GDINA::simGDINA(n, q, gs.parm = matrix(0.2, nrow(q), 2))
  ),
  sim_irt = c(
    sim_irt(n),
    `plain R` = rbinom(n * 60, 1, plogis(outer(rnorm(n), runif(60))))
  ),
  sim_osce = c(sim_osce(n)),
  sim_study = c(
    sim_study(
      list(size = 10), function(condition) rnorm(condition$size),
      function(data, condition) data.frame(estimate = mean(data)), n / 10,
      seed = 1
    ),
    `plain R` = do.call(rbind, lapply(seq_len(n / 10), function(replicate) {
      data.frame(replicate, estimate = mean(rnorm(10)))
    }))
  )
)
